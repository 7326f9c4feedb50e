//! `package.json`, `tsconfig.json` and the files of workspaces, as far as they say where imports lead.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::distribution::{Distribution, Ecosystem, Required};
use crate::npm_ranges::is_range;
use crate::paths;
use crate::project::{Export, Package, PathMap, Source, TsConfig, Workspace};

/// Stands for the folder of the config that a chain of `extends` starts from.
pub(super) const CONFIG_DIR: &str = "${configDir}";
const PNPM_LINKS: &str = "link-workspace-packages";

/// Whether the project file at `path` is worth reading.
pub(in crate::languages) fn matters(path: &str, bytes: &[u8]) -> bool {
    let name = paths::file_name(path);
    if name == ".npmrc" {
        return String::from_utf8_lossy(bytes).contains(PNPM_LINKS);
    }
    let is_known = matches!(name, "package.json" | "lerna.json")
        || name.starts_with("tsconfig")
        || name.starts_with("jsconfig");
    if is_known || paths::extension(path) != "json" {
        return true;
    }
    // Any JSON file can be the target of `extends`. Searching the text spares most from being parsed.
    let text = String::from_utf8_lossy(bytes);
    if !text.contains("\"compilerOptions\"") && !text.contains("\"extends\"") {
        return false;
    }
    read_tsconfig(path, &text).is_some_and(|config| config != TsConfig::default())
}

/// Reads JSON with comments and trailing commas, as TypeScript does.
pub(super) fn parse(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
}

/// The one string that `value` is, or those that it lists.
pub(super) fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().into_iter().flatten().chain([value]);
    items.filter_map(Value::as_str).map(str::to_owned).collect()
}

pub(super) fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// `None` if `text` is not JSON.
pub(in crate::languages) fn read_package(
    path: &str,
    text: &str,
) -> Option<(Package, Distribution)> {
    let json = parse(text)?;
    let folder = paths::folder_of(path);
    let string_at = |key: &str| json[key].as_str().unwrap_or_default().to_owned();
    let mut entry_points = BTreeMap::new();
    for field in ["source", "module", "main", "types", "typings"] {
        if json[field].is_string() {
            entry_points.insert(field.to_owned(), string_at(field));
        }
    }
    let mut dependencies = BTreeMap::new();
    for (name, _) in entries(&json["peerDependencies"]) {
        dependencies.insert(name.clone(), Source::Peer);
    }
    for field in ["devDependencies", "dependencies", "optionalDependencies"] {
        dependencies.extend(sources(folder, &json[field]));
    }
    let overrides = [
        &json["overrides"],
        &json["resolutions"],
        &json["pnpm"]["overrides"],
    ];
    let workspaces = &json["workspaces"];
    let is_old_pnpm = ["pnpm@6.", "pnpm@7.", "pnpm@8."]
        .iter()
        .any(|old| string_at("packageManager").starts_with(old));
    let package = Package {
        name: string_at("name"),
        version: string_at("version"),
        is_module: json["type"] == "module",
        subpaths: subpaths(&json),
        entry_points,
        dependencies,
        workspace: Workspace {
            members: strings(workspaces.get("packages").unwrap_or(workspaces)),
            // Linking was pnpm's default until version 9.
            links_ranges: is_old_pnpm.then_some(true),
            overrides: overrides
                .into_iter()
                .flat_map(|table| sources(folder, table))
                .collect(),
        },
    };
    Some((package, distribution(&json)))
}

fn distribution(package: &Value) -> Distribution {
    const LISTS: [&str; 4] = [
        "dependencies",
        "devDependencies",
        "optionalDependencies",
        "peerDependencies",
    ];
    let name = package["name"].as_str().unwrap_or_default();
    let mut distribution = Distribution::new(Ecosystem::Npm, name);
    distribution.version = package["version"].as_str().unwrap_or_default().to_owned();
    for (name, written) in LISTS.iter().flat_map(|list| entries(&package[list])) {
        let written = written.as_str().unwrap_or_default();
        match (source("", name, written), written.split_once('#')) {
            (Source::Range(range), _) => distribution.require(name, Required::Versions(range)),
            (Source::Alias { name, range }, _) => {
                distribution.require(&name, Required::Versions(range));
            }
            (_, Some((_, revision))) => {
                let required = match revision.strip_prefix("semver:") {
                    Some(range) => Required::Versions(range.to_owned()),
                    None => Required::Revision(revision.to_owned()),
                };
                distribution.require(name, required);
            }
            _ => {}
        }
    }
    distribution
}

fn subpaths(package: &Value) -> PathMap<Export> {
    let exports = &package["exports"];
    let mut subpaths: PathMap<Export> = entries(exports)
        .filter(|(subpath, _)| subpath.starts_with('.'))
        .chain(entries(&package["imports"]))
        .map(|(subpath, value)| (subpath.clone(), export(value)))
        .collect();
    let has_subpaths = entries(exports).any(|(subpath, _)| subpath.starts_with('.'));
    if !has_subpaths && !exports.is_null() {
        subpaths.push((".".to_owned(), export(exports)));
    }
    subpaths
}

fn export(value: &Value) -> Export {
    let choice = |condition: &str, value| (condition.to_owned(), export(value));
    match value {
        Value::String(target) => Export::Target(target.clone()),
        Value::Array(items) => {
            Export::Conditional(items.iter().map(|item| choice("default", item)).collect())
        }
        Value::Object(map) => {
            Export::Conditional(map.iter().map(|(key, item)| choice(key, item)).collect())
        }
        _ => Export::Hidden,
    }
}

fn sources(folder: &str, table: &Value) -> Vec<(String, Source)> {
    entries(table)
        .filter_map(|(name, written)| Some((name.clone(), source(folder, name, written.as_str()?))))
        .collect()
}

/// Where the dependency `name` comes from, given what stands for its version.
fn source(folder: &str, name: &str, written: &str) -> Source {
    let at_path = |path| paths::follow(folder, path).map_or(Source::Outside, Source::Folder);
    match written.split_once(':') {
        Some(("file" | "link" | "portal", path)) => at_path(path),
        Some(("workspace", path)) if path.starts_with('.') => at_path(path),
        Some(("workspace", wanted)) => match wanted.rsplit_once('@') {
            Some((other, _)) if !other.is_empty() => Source::Workspace(other.to_owned()),
            _ if is_range(wanted) => Source::Workspace(name.to_owned()),
            _ => Source::Workspace(wanted.to_owned()),
        },
        Some(("npm", range)) if is_range(range) => Source::Range(range.to_owned()),
        Some(("npm", wanted)) => {
            let versioned = wanted
                .rsplit_once('@')
                .filter(|(other, _)| !other.is_empty());
            let (other, range) = versioned.unwrap_or((wanted, ""));
            Source::Alias {
                name: other.to_owned(),
                range: range.to_owned(),
            }
        }
        None if written.starts_with('.') => at_path(written),
        None if is_range(written) => Source::Range(written.to_owned()),
        _ => Source::Outside,
    }
}

/// `None` if a `lerna.json` is not JSON.
pub(in crate::languages) fn read_workspace(path: &str, text: &str) -> Option<Workspace> {
    let mut workspace = Workspace::default();
    match paths::file_name(path) {
        "lerna.json" => workspace.members = strings(&parse(text)?["packages"]),
        ".npmrc" => {
            for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
                if key.trim() == PNPM_LINKS {
                    workspace.links_ranges = Some(value.trim() != "false");
                }
            }
        }
        _ => read_pnpm_workspace(&mut workspace, paths::folder_of(path), text),
    }
    Some(workspace)
}

/// Reads the little YAML that this takes: keys at the top, each with a value, a list or a map.
fn read_pnpm_workspace(workspace: &mut Workspace, folder: &str, text: &str) {
    let unquoted = |text: &str| text.trim().trim_matches(['"', '\'']).to_owned();
    let mut key = "";
    for line in text.lines() {
        let mut value = line.split_once(" #").map_or(line, |(code, _)| code);
        if line.starts_with(char::is_alphabetic) {
            (key, value) = value.split_once(':').unwrap_or_default();
        }
        let value = value.trim();
        match key {
            _ if value.is_empty() || value.starts_with('#') => {}
            "packages" => {
                let globs = match value.strip_prefix('-') {
                    Some(glob) => vec![glob],
                    None => value.trim_matches(['[', ']']).split(',').collect(),
                };
                let globs = globs.into_iter().map(unquoted);
                workspace
                    .members
                    .extend(globs.filter(|glob| !glob.is_empty()));
            }
            "linkWorkspacePackages" => workspace.links_ranges = Some(value != "false"),
            "overrides" if let Some((name, written)) = value.split_once(": ") => {
                let name = unquoted(name);
                let source = source(folder, &name, &unquoted(written));
                workspace.overrides.insert(name, source);
            }
            _ => {}
        }
    }
}

/// `None` if `text` is not JSON.
pub(in crate::languages) fn read_tsconfig(path: &str, text: &str) -> Option<TsConfig> {
    let json = parse(text)?;
    let folder = paths::folder_of(path);
    let options = &json["compilerOptions"];
    let from_root = |written: &str| {
        if written.starts_with(CONFIG_DIR) {
            return Some(written.to_owned());
        }
        paths::follow(folder, written)
    };
    let place = |value: &Value| from_root(value.as_str()?);
    let places = |value: &Value| Some(value.as_array()?.iter().filter_map(place).collect());
    let references = json["references"].as_array().into_iter().flatten();
    let patterns = entries(&options["paths"]).map(|(pattern, to)| (pattern.clone(), strings(to)));
    let conditions = options.get("customConditions");
    Some(TsConfig {
        extends: strings(&json["extends"]),
        references: references.filter_map(|one| place(&one["path"])).collect(),
        files: places(&json["files"]),
        include: places(&json["include"]),
        exclude: places(&json["exclude"]),
        base_url: place(&options["baseUrl"]),
        paths: options["paths"]
            .is_object()
            .then(|| (folder.to_owned(), patterns.collect())),
        root_dirs: places(&options["rootDirs"]),
        root_dir: place(&options["rootDir"]),
        out_dir: place(&options["outDir"]),
        declaration_dir: place(&options["declarationDir"]),
        is_composite: options["composite"].as_bool(),
        module: options["module"].as_str().map(str::to_lowercase),
        resolution: options["moduleResolution"].as_str().map(str::to_lowercase),
        custom_conditions: conditions.map(strings),
    })
}

//! `package.json` and `tsconfig.json`, as far as they say where imports lead.

use serde_json::Value;

use crate::paths;
pub(crate) use crate::project::{Package, PathMap, TsConfig};

/// Whether the JSON file at `path` is one of the two, or something a tsconfig could extend.
pub(crate) fn is_project_file(path: &str, bytes: &[u8]) -> bool {
    let name = paths::file_name(path);
    if name == "package.json" || name.starts_with("tsconfig") || name.starts_with("jsconfig") {
        return true;
    }
    let text = String::from_utf8_lossy(bytes);
    // Searching the text spares most JSON files from being parsed.
    if !text.contains("\"compilerOptions\"") && !text.contains("\"extends\"") {
        return false;
    }
    TsConfig::read(&text).is_some_and(|config| {
        !config.extends.is_empty() || config.base_url.is_some() || config.paths.is_some()
    })
}

/// Reads JSON with comments and trailing commas, as TypeScript does.
fn parse(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
}

/// The strings in a string, a list, or an object of conditions.
fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(map) => map.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn path_map(value: &Value) -> Option<PathMap> {
    let mut map = PathMap::new();
    for (pattern, targets) in value.as_object()? {
        map.push((pattern.clone(), strings(targets)));
    }
    Some(map)
}

impl Package {
    /// `None` if `text` is not JSON.
    pub fn read(text: &str) -> Option<Self> {
        let json = parse(text)?;
        let by_subpath = path_map(&json["exports"])
            .filter(|map| map.iter().any(|(subpath, _)| subpath.starts_with('.')));
        let mut subpaths =
            by_subpath.unwrap_or_else(|| vec![(".".into(), strings(&json["exports"]))]);
        subpaths.extend(path_map(&json["imports"]).unwrap_or_default());
        let entry_points = ["source", "module", "main", "types"].map(|key| strings(&json[key]));
        Some(Self {
            name: json["name"].as_str().unwrap_or_default().to_owned(),
            subpaths,
            entry_points: entry_points.concat(),
        })
    }
}

impl TsConfig {
    /// `None` if `text` is not JSON.
    pub fn read(text: &str) -> Option<Self> {
        let json = parse(text)?;
        let options = &json["compilerOptions"];
        Some(Self {
            extends: strings(&json["extends"]),
            references: strings(&json["references"]),
            base_url: options["baseUrl"].as_str().map(str::to_owned),
            paths: path_map(&options["paths"]),
        })
    }
}

/// An entry of a [`PathMap`] that fits a specifier.
struct Match<'a> {
    /// The length of the pattern's prefix. An exact entry has the greatest strength.
    strength: usize,
    /// What the pattern's `*` stands for.
    wildcard: &'a str,
    targets: &'a [String],
}

impl<'a> Match<'a> {
    fn of(pattern: &str, targets: &'a [String], specifier: &'a str) -> Option<Self> {
        match pattern.split_once('*') {
            Some((prefix, suffix)) => Some(Self {
                strength: prefix.len(),
                wildcard: specifier.strip_prefix(prefix)?.strip_suffix(suffix)?,
                targets,
            }),
            None if pattern == specifier => Some(Self {
                strength: usize::MAX,
                wildcard: "",
                targets,
            }),
            None => None,
        }
    }
}

/// Where `map` sends `specifier`: by an exact entry, else by the pattern with the longest prefix.
pub(super) fn mapped(map: &PathMap, specifier: &str) -> Vec<String> {
    let matches = map
        .iter()
        .filter_map(|(pattern, targets)| Match::of(pattern, targets, specifier));
    let Some(best) = matches.max_by_key(|found| found.strength) else {
        return Vec::new();
    };
    best.targets
        .iter()
        .map(|target| target.replace('*', best.wildcard))
        .collect()
}

//! The commands, libraries and tasks that manifests name.

use graph::paths::{child, extension, file_name, folder_of, follow, without_extension};
use graph::sqlite::SqliteCodeGraph;
use graph::{CodeGraph, NodeId};
use serde_json::Value as Json;
use toml::{Table, Value as Toml};

use super::{Entry, EntryKind};
use crate::failure::Result;
use crate::roles::Roles;

/// Builds write to these. Their files stand for those in `src`.
const OUTPUT_FOLDERS: [&str; 5] = ["dist", "lib", "build", "out", "esm"];
const SCRIPT_EXTENSIONS: [&str; 7] = ["ts", "tsx", "mts", "js", "jsx", "mjs", "cjs"];

/// Reads the manifests in one folder.
struct Reading<'a> {
    roles: &'a Roles,
    folder: &'a str,
    entries: &'a mut Vec<Entry>,
}

/// The entries of all manifests. One that can't be parsed gives none, and `status` lists it.
pub(super) fn entries(store: &SqliteCodeGraph, roles: &Roles) -> Result<Vec<Entry>> {
    let mut texts = store.project_texts()?;
    for file in roles.files() {
        if file_name(&file.path) == "setup.py"
            && let Some(text) = store.source(&file.path)?
        {
            texts.push((file.path.clone(), text));
        }
    }
    let mut entries = Vec::new();
    for (path, text) in &texts {
        let mut reading = Reading {
            roles,
            folder: folder_of(path),
            entries: &mut entries,
        };
        match file_name(path) {
            "Cargo.toml" => reading.cargo(&text.parse().unwrap_or_default()),
            "package.json" => reading.npm(&serde_json::from_str(text).unwrap_or_default()),
            "pyproject.toml" => reading.pyproject(&text.parse().unwrap_or_default()),
            "setup.cfg" | "setup.py" => reading.setuptools(text),
            _ => {}
        }
    }
    // A module may only import the function that a manifest names. Its file then stands for it.
    let named: Vec<_> = entries.iter().map(|entry| entry.node.clone()).collect();
    let defined = store.symbols(&named)?;
    for entry in &mut entries {
        if !defined.iter().any(|symbol| symbol.id == entry.node) {
            entry.node = NodeId::file(entry.node.path.clone());
        }
    }
    Ok(entries)
}

fn toml_at<'t>(table: &'t Table, keys: &[&str]) -> Option<&'t Toml> {
    let (first, rest) = keys.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, key| value.get(*key))
}

fn command(name: &str) -> String {
    format!("the command `{name}`")
}

impl Reading<'_> {
    /// The source file at `relative` from the manifest.
    fn file(&self, relative: &str) -> Option<String> {
        follow(self.folder, relative).filter(|path| self.roles.number_of(path).is_some())
    }

    fn add(&mut self, kind: EntryKind, path: Option<String>, symbol: &str, why: String) {
        if let Some(path) = path {
            self.entries
                .push(Entry::new(kind, NodeId::new(path, symbol), why));
        }
    }

    fn cargo(&mut self, manifest: &Table) {
        let text = |keys: &[&str]| toml_at(manifest, keys).and_then(Toml::as_str);
        let Some(package) = text(&["package", "name"]) else {
            return;
        };
        let library = self.file(text(&["lib", "path"]).unwrap_or("src/lib.rs"));
        self.add(
            EntryKind::Library,
            library,
            "",
            format!("the crate `{package}`"),
        );

        let mut binaries = Vec::new();
        for binary in manifest
            .get("bin")
            .and_then(Toml::as_array)
            .into_iter()
            .flatten()
        {
            let name = binary.get("name").and_then(Toml::as_str).unwrap_or(package);
            let path = binary.get("path").and_then(Toml::as_str);
            binaries.push((name.to_owned(), self.file(path.unwrap_or("src/main.rs"))));
        }
        if binaries.is_empty() {
            binaries.push((package.to_owned(), self.file("src/main.rs")));
        }
        let folder = child(self.folder, "src/bin");
        for file in &self.roles.files()[self.roles.below(&folder)] {
            let inside = &file.path[folder.len() + 1..];
            let name = inside
                .strip_suffix("/main.rs")
                .or(inside.strip_suffix(".rs"));
            if let Some(name) = name.filter(|name| !name.contains('/')) {
                binaries.retain(|(listed, _)| listed != name);
                binaries.push((name.to_owned(), Some(file.path.to_string())));
            }
        }
        for (name, path) in binaries {
            self.add(EntryKind::Command, path, "main", command(&name));
        }
    }

    fn npm(&mut self, manifest: &Json) {
        let package = manifest["name"].as_str().unwrap_or(file_name(self.folder));
        if let Some(target) = manifest["bin"].as_str() {
            self.add(
                EntryKind::Command,
                self.script(target),
                "",
                command(file_name(package)),
            );
        }
        for (name, target) in manifest["bin"].as_object().into_iter().flatten() {
            let path = target.as_str().and_then(|target| self.script(target));
            self.add(EntryKind::Command, path, "", command(name));
        }
        let start = manifest["scripts"]["start"].as_str().unwrap_or_default();
        for (name, line) in manifest["scripts"].as_object().into_iter().flatten() {
            let is_start = matches!(name.as_str(), "start" | "serve")
                || start.split_whitespace().any(|word| word == name);
            let kind = if is_start {
                EntryKind::Command
            } else {
                EntryKind::Task
            };
            for word in line.as_str().unwrap_or_default().split_whitespace() {
                let word = word.trim_matches(['"', '\'']);
                let is_setting = word.contains("config") || word.contains('*');
                if !extension(word).is_empty() && !is_setting {
                    let path = self.file(word).or_else(|| self.script(word));
                    self.add(kind, path, "", format!("run by `npm run {name}`"));
                }
            }
        }
        let mut targets = Vec::new();
        for field in ["source", "module", "main"] {
            targets.extend(manifest[field].as_str());
        }
        let exports = &manifest["exports"];
        push_strings(exports.get(".").unwrap_or(exports), &mut targets);
        if targets.is_empty() {
            let usual = ["src/main", "src/index", "index"];
            let path = usual.iter().find_map(|stem| self.script_with_stem(stem));
            return self.add(
                EntryKind::Program,
                path,
                "",
                format!("the start of `{package}`"),
            );
        }
        // A bundle's name says nothing of its source.
        targets.extend(["src/index", "index"]);
        let path = targets.iter().find_map(|target| self.script(target));
        self.add(
            EntryKind::Library,
            path,
            "",
            format!("the package `{package}`"),
        );
    }

    /// The source of the script `target`, which may be a built file.
    fn script(&self, target: &str) -> Option<String> {
        let target = target.trim_start_matches("./");
        let stem = without_extension(target);
        if let Some((first, inside)) = stem.split_once('/')
            && OUTPUT_FOLDERS.contains(&first)
            && let Some(source) = self.script_with_stem(&format!("src/{inside}"))
        {
            return Some(source);
        }
        self.file(target).or_else(|| self.script_with_stem(stem))
    }

    fn script_with_stem(&self, stem: &str) -> Option<String> {
        let mut extensions = SCRIPT_EXTENSIONS.iter();
        extensions.find_map(|extension| self.file(&format!("{stem}.{extension}")))
    }

    fn pyproject(&mut self, manifest: &Table) {
        let table = |keys: &[&str]| toml_at(manifest, keys).and_then(Toml::as_table);
        let lists: [&[&str]; 3] = [
            &["project", "scripts"],
            &["project", "gui-scripts"],
            &["tool", "poetry", "scripts"],
        ];
        for (name, target) in lists.into_iter().filter_map(table).flatten() {
            let target = target.as_str().unwrap_or_default();
            self.python_object(EntryKind::Command, target, command(name));
        }
        for (group, plugins) in table(&["project", "entry-points"]).into_iter().flatten() {
            for target in plugins.as_table().into_iter().flat_map(Table::values) {
                let target = target.as_str().unwrap_or_default();
                self.python_object(EntryKind::Plugin, target, format!("a plugin for `{group}`"));
            }
        }
        if table(&["project"]).or(table(&["tool", "poetry"])).is_some() {
            self.python_packages();
        }
    }

    /// Finds each `name = module:function` in a `setup.cfg`, or in the strings of a `setup.py`.
    fn setuptools(&mut self, text: &str) {
        if text.contains("setup(") {
            self.python_packages();
        }
        let Some((before, after)) = text.split_once("entry_points") else {
            return;
        };
        let kind = if before.contains("_scripts") || after.contains("_scripts") {
            EntryKind::Command
        } else {
            EntryKind::Plugin
        };
        for piece in after.split(['\n', '"', '\'']) {
            if let Some((name, target)) = piece.rsplit_once('=')
                && target.contains(':')
            {
                let name = name.rsplit('=').next().unwrap_or(name).trim();
                let why = match kind {
                    EntryKind::Command => command(name),
                    _ => format!("the plugin `{name}`"),
                };
                self.python_object(kind, target, why);
            }
        }
    }

    /// Adds what `target`, such as `shop.cli:main [extra]`, names.
    fn python_object(&mut self, kind: EntryKind, target: &str, why: String) {
        let target = target.split('[').next().unwrap_or(target);
        let (module, object) = target.split_once(':').unwrap_or((target, ""));
        let module = module.trim().replace('.', "/");
        let path = [".", "src", "lib"].iter().find_map(|root| {
            let plain = self.file(&format!("{root}/{module}.py"));
            plain.or_else(|| self.file(&format!("{root}/{module}/__init__.py")))
        });
        self.add(kind, path, object.trim(), why);
    }

    /// Adds the packages that lie beside the manifest, or in its `src`.
    fn python_packages(&mut self) {
        let source_folder = child(self.folder, "src");
        for file in &self.roles.files()[self.roles.below(self.folder)] {
            let Some(package) = file.path.strip_suffix("/__init__.py") else {
                continue;
            };
            if [self.folder, &source_folder].contains(&folder_of(package)) {
                let why = format!("the package `{}`", file_name(package));
                self.add(EntryKind::Library, Some(file.path.to_string()), "", why);
            }
        }
    }
}

/// Adds the strings of `value` at any depth, as in the conditions of an export.
fn push_strings<'v>(value: &'v Json, strings: &mut Vec<&'v str>) {
    strings.extend(value.as_str());
    for (condition, inner) in value.as_object().into_iter().flatten() {
        if condition != "types" && !condition.starts_with('.') {
            push_strings(inner, strings);
        }
    }
}

//! `Cargo.toml`: which crates there are, and what each calls its dependencies.

use toml::{Table, Value};

use crate::paths;
pub(crate) use crate::project::{Dependency, Manifest};

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

impl Manifest {
    /// `None` if `text` is not TOML.
    pub fn read(path: &str, text: &str) -> Option<Self> {
        let root = Value::Table(text.parse::<Table>().ok()?);
        let folder = paths::folder_of(path);
        let string_at = |table: &str, key: &str| root.get(table)?.get(key)?.as_str();
        let names = [string_at("package", "name"), string_at("lib", "name")];
        let targets = root.get("target").and_then(Value::as_table).into_iter();
        let sections = [&root].into_iter().chain(targets.flat_map(Table::values));
        Some(Self {
            names: names.into_iter().flatten().map(crate_name).collect(),
            lib_root: paths::follow(folder, string_at("lib", "path").unwrap_or("src/lib.rs")),
            features: root
                .get("features")
                .and_then(Value::as_table)
                .map(usual_features)
                .unwrap_or_default(),
            dependencies: sections
                .flat_map(|section| dependencies(folder, section))
                .collect(),
            workspace_dependencies: root
                .get("workspace")
                .map(|workspace| dependencies(folder, workspace))
                .unwrap_or_default(),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }
}

fn usual_features(table: &Table) -> Vec<String> {
    let turned_on = |name: &str| {
        table
            .get(name)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
    };
    let mut found = std::collections::BTreeSet::new();
    let mut waiting: Vec<_> = turned_on("default").collect();
    while let Some(name) = waiting.pop() {
        if found.insert(name.to_owned()) {
            waiting.extend(turned_on(name));
        }
    }
    if found.is_empty() {
        table.keys().cloned().collect()
    } else {
        found.into_iter().collect()
    }
}

fn dependencies(folder: &str, section: &Value) -> Vec<Dependency> {
    let tables = DEPENDENCY_TABLES
        .iter()
        .filter_map(|name| section.get(name)?.as_table());
    let read = |(name, details): (&String, &Value)| {
        let string_at = |key| details.get(key).and_then(Value::as_str);
        let path = string_at("path").and_then(|path| paths::follow(folder, path));
        Dependency {
            name: crate_name(name),
            package: crate_name(string_at("package").unwrap_or(name)),
            manifest: path.map(|path| paths::child(&path, "Cargo.toml")),
            is_inherited: details.get("workspace").is_some(),
        }
    };
    tables.flatten().map(read).collect()
}

fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

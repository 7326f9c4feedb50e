//! `Cargo.toml`: which crates there are, and what each calls its dependencies.

use toml::{Table, Value};

use crate::distribution::{Distribution, Ecosystem, Required};
use crate::paths;
use crate::project::{CargoWorkspace, Dependencies, Dependency, Manifest};

/// The spellings with `_` are those of the editions before 2024.
const DEPENDENCY_TABLES: [&str; 5] = [
    "dependencies",
    "dev-dependencies",
    "dev_dependencies",
    "build-dependencies",
    "build_dependencies",
];

/// `None` if `text` is not TOML.
pub(in crate::languages) fn read_manifest(
    path: &str,
    text: &str,
) -> Option<(Manifest, Distribution)> {
    let root = Value::Table(text.parse::<Table>().ok()?);
    let folder = paths::folder_of(path);
    let string_at = |table: &str, key: &str| root.get(table)?.get(key)?.as_str();
    let lib_name = string_at("lib", "name").or(string_at("package", "name"));
    let sections = [&root].into_iter().chain(values_in(&root, "target"));
    let patch_tables = values_in(&root, "patch").chain(root.get("replace"));
    let manifest = Manifest {
        lib_name: crate_name(lib_name.unwrap_or_default()),
        lib_root: paths::follow(folder, string_at("lib", "path").unwrap_or("src/lib.rs")),
        is_2015: is_2015(&root),
        features: root
            .get("features")
            .and_then(Value::as_table)
            .map(usual_features)
            .unwrap_or_default(),
        dependencies: sections
            .flat_map(|section| dependencies(folder, section))
            .collect(),
        workspace: root.get("workspace").map(|workspace| CargoWorkspace {
            is_2015: is_2015(workspace) == Some(true),
            dependencies: dependencies(folder, workspace),
        }),
        patches: patch_tables
            .filter_map(Value::as_table)
            .flatten()
            .map(|(key, details)| dependency(folder, key, details))
            .collect(),
    };
    Some((manifest, distribution(&root)))
}

fn distribution(root: &Value) -> Distribution {
    const SHARED_VERSION: &str = "workspace.version";
    let name = package_setting(root, "name").and_then(Value::as_str);
    let name = crate_name(name.unwrap_or_default());
    let mut distribution = Distribution::new(Ecosystem::Cargo, &name);
    distribution.version = match package_setting(root, "version") {
        Some(Value::String(version)) => version.clone(),
        Some(_) => format!("${{{SHARED_VERSION}}}"),
        None => String::new(),
    };
    let workspace = root.get("workspace");
    if let Some(Value::String(shared)) = workspace.and_then(|it| package_setting(it, "version")) {
        let variables = &mut distribution.variables;
        variables.insert(SHARED_VERSION.to_owned(), shared.clone());
    }
    let sections = [root].into_iter().chain(workspace);
    let sections = sections.chain(values_in(root, "target"));
    for (key, details) in sections.flat_map(listed_dependencies) {
        let string_at = |key| details.get(key).and_then(Value::as_str);
        let package = crate_name(string_at("package").unwrap_or(key));
        if let Some(revision) = string_at("rev").or(string_at("tag")) {
            distribution.require(&package, Required::Revision(revision.to_owned()));
        } else if let Some(range) = details.as_str().or(string_at("version")) {
            distribution.require(&package, Required::Versions(range.to_owned()));
        }
    }
    distribution
}

fn package_setting<'a>(section: &'a Value, key: &str) -> Option<&'a Value> {
    section.get("package")?.get(key)
}

fn values_in<'a>(root: &'a Value, table: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    let table = root.get(table).and_then(Value::as_table);
    table.into_iter().flat_map(Table::values)
}

/// A package that names no edition has that of 2015. `None` if it inherits one, or is no package.
fn is_2015(section: &Value) -> Option<bool> {
    match section.get("package")?.get("edition") {
        Some(edition) => Some(edition.as_str()? == "2015"),
        None => Some(true),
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

fn listed_dependencies(section: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let tables = DEPENDENCY_TABLES.iter();
    tables
        .filter_map(|name| section.get(name)?.as_table())
        .flatten()
}

fn dependencies(folder: &str, section: &Value) -> Dependencies {
    listed_dependencies(section)
        .map(|(key, details)| (crate_name(key), dependency(folder, key, details)))
        .collect()
}

fn dependency(folder: &str, key: &str, details: &Value) -> Dependency {
    let string_at = |key| details.get(key).and_then(Value::as_str);
    let path = string_at("path").and_then(|path| paths::follow(folder, path));
    // A key of `[replace]` has a version after the name.
    let name = key.split([':', '@']).next().unwrap_or(key);
    Dependency {
        package: crate_name(string_at("package").unwrap_or(name)),
        manifest: path.map(|path| paths::child(&path, "Cargo.toml")),
        is_inherited: details.get("workspace").is_some(),
    }
}

fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

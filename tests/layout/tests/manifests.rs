//! What cargo finds when it reads this repository by git. It looks at every manifest in a visible
//! folder, whichever workspace that is in.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};

/// The package names that programs depend on by git, from before the crates had a prefix.
const SHORT_NAMES: &str = "documents extract fingerprint flow graph heal history models neo4j \
                           query ranking serve settings setup staleness tui";

fn workspace_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn manifest_in(folder: &Path) -> toml::Table {
    let text = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
    text.parse().unwrap()
}

fn package_name(manifest: &toml::Table) -> &str {
    manifest["package"]["name"].as_str().unwrap()
}

fn manifest_folders() -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = vec![workspace_root()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            let is_passed_over =
                name.starts_with('.') || name == "target" || name == "node_modules";
            if name == "Cargo.toml" {
                found.push(folder.clone());
            } else if entry.file_type().unwrap().is_dir() && !is_passed_over {
                pending.push(entry.path());
            }
        }
    }
    found
}

#[test]
fn cargo_install_finds_one_package_with_a_binary() {
    let mut with_binaries = Vec::new();
    for folder in manifest_folders() {
        let manifest = manifest_in(&folder);
        let has_binary = manifest.contains_key("bin")
            || folder.join("src/main.rs").exists()
            || folder.join("src/bin").exists();
        if has_binary {
            with_binaries.push(package_name(&manifest).to_owned());
        }
    }
    assert_eq!(with_binaries, ["intel-query"]);
}

#[test]
fn each_short_name_leads_to_its_crate() {
    for name in SHORT_NAMES.split_whitespace() {
        let folder = workspace_root().join("compat").join(name);
        let shim = manifest_in(&folder);
        assert_eq!(package_name(&shim), name);

        let dependency = &shim["dependencies"]["renamed"];
        let renamed = manifest_in(&folder.join(dependency["path"].as_str().unwrap()));
        assert_eq!(package_name(&renamed), format!("intel-query-{name}"));
        assert_eq!(dependency["package"].as_str(), Some(package_name(&renamed)));
    }
}

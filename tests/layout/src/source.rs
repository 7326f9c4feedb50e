//! Finds and parses a workspace's files. Every path here is relative to the workspace's root.

use std::fs;
use std::path::{Path, PathBuf};

/// A value, or a message that names the file that could not be read or parsed.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn read(root: &Path, file: &Path) -> Result<String> {
    let path = root.join(file);
    fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()).into())
}

pub(crate) fn parse(root: &Path, file: &Path) -> Result<syn::File> {
    syn::parse_file(&read(root, file)?).map_err(|error| {
        let line = error.span().start().line;
        format!("{}:{line}: {error}", file.display()).into()
    })
}

/// Lists the `lib.rs` and `main.rs` of the root package and of each member.
pub(crate) fn crate_roots(root: &Path) -> Result<Vec<PathBuf>> {
    let manifest: toml::Table = read(root, Path::new("Cargo.toml"))?.parse()?;
    let members = manifest
        .get("workspace")
        .and_then(|workspace| workspace.get("members")?.as_array())
        .ok_or("Cargo.toml lists no workspace members")?;

    let mut packages = Vec::new();
    if manifest.contains_key("package") {
        packages.push("");
    }
    packages.extend(members.iter().filter_map(toml::Value::as_str));

    let mut files = Vec::new();
    for package in packages {
        let mut found = vec![
            Path::new(package).join("src/lib.rs"),
            Path::new(package).join("src/main.rs"),
        ];
        found.retain(|file| root.join(file).is_file());
        // A package that was passed over in silence would look as if it had no cycles.
        if found.is_empty() {
            return Err(format!("`{package}` has neither src/lib.rs nor src/main.rs").into());
        }
        files.append(&mut found);
    }
    Ok(files)
}

/// Lists every Rust file in order, except those in hidden folders, `target` and `node_modules`.
pub(crate) fn rust_files(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name == "target" || name == "node_modules" {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(folder.join(name));
            } else if name.ends_with(".rs") {
                files.push(folder.join(name));
            }
        }
    }
    files.sort();
    Ok(files)
}

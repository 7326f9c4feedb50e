//! For build scripts: a digest of the code that decides what a store holds, so that no one has to
//! remember to raise a version number.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The code behind every store: the model, how it is written, and how files are listed and decoded.
const SHARED_FOLDERS: [&str; 2] = ["graph/src", "staleness/src/tree"];

/// Sets the variable `FINGERPRINT` for the crate that is being built.
///
/// The digest covers all but the tests in `folders` and in the code behind every store, and the
/// versions of the libraries that their crates use. A folder is given from the workspace's root,
/// and its first part is the name of its crate.
pub fn emit(folders: &[&str]) -> io::Result<()> {
    // A build script runs in the folder of its crate.
    let root = Path::new("..");
    let manifest = read_watched(&root.join("Cargo.toml"))?;
    let lock_file = read_watched(&root.join("Cargo.lock"))?;

    let mut files = Vec::new();
    let mut libraries = BTreeSet::new();
    for folder in folders.iter().chain(&SHARED_FOLDERS) {
        let path = root.join(folder);
        watch(&path);
        collect_files(&path, &mut files)?;
        let crate_name = folder.split('/').next().unwrap_or(folder);
        let crate_manifest = read_watched(&root.join(crate_name).join("Cargo.toml"))?;
        libraries.extend(dependencies(&crate_manifest).map(str::to_owned));
    }
    files.sort();

    let mut content = Vec::new();
    for file in files {
        content.extend(fs::read(file)?);
    }
    for library in libraries {
        content.extend(version_of(&library, &manifest, &lock_file).bytes());
    }
    let digest = xxhash_rust::xxh3::xxh3_64(&content);
    println!("cargo::rustc-env=FINGERPRINT={digest:016x}");
    Ok(())
}

/// Has the build script run again when `path`, or anything in it, changes.
fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn read_watched(path: &Path) -> io::Result<String> {
    watch(path);
    fs::read_to_string(path)
}

fn collect_files(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.ends_with("tests") || path.ends_with("tests.rs") {
        return Ok(());
    }
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        collect_files(&entry?.path(), files)?;
    }
    Ok(())
}

/// The names under `[dependencies]` in a crate's manifest.
fn dependencies(crate_manifest: &str) -> impl Iterator<Item = &str> {
    crate_manifest
        .lines()
        .skip_while(|line| *line != "[dependencies]")
        .skip(1)
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.split(['.', ' ']).next())
        .filter(|name| name.starts_with(char::is_alphabetic))
}

/// The line of the workspace's manifest that asks for `library`, and the versions that are locked.
fn version_of(library: &str, manifest: &str, lock_file: &str) -> String {
    let requirement = format!("{library} = ");
    let mut version: String = manifest
        .lines()
        .filter(|line| line.starts_with(&requirement))
        .collect();
    let name_line = format!("name = \"{library}\"");
    for (line, version_line) in lock_file.lines().zip(lock_file.lines().skip(1)) {
        if line == name_line {
            version += version_line;
        }
    }
    version
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_libraries_of_the_product_count() {
        let manifest = "[package]\nname = \"a\"\n\n[dependencies]\n# Why.\ngraph.workspace = true\n\
                        tree-sitter = { workspace = true }\n\n[dev-dependencies]\ntempfile.workspace = true\n";
        let names: Vec<_> = dependencies(manifest).collect();
        assert_eq!(names, ["graph", "tree-sitter"]);
    }

    #[test]
    fn a_library_has_its_requirement_and_its_locked_version() {
        let manifest = "toml = \"1\"\ntoml_edit = \"0.25\"\n";
        let lock_file =
            "name = \"toml\"\nversion = \"1.0.3\"\n\nname = \"toml_edit\"\nversion = \"0.25.1\"\n";
        assert_eq!(
            version_of("toml", manifest, lock_file),
            "toml = \"1\"version = \"1.0.3\""
        );
    }
}

//! For build scripts: a digest of the code that decides what a store holds, so that no one has to
//! remember to raise a version number.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The code behind every store: how files are listed and decoded, and what each class writes.
const SHARED_FOLDERS: [&str; 2] = ["staleness/src/tree", "heal/src/classes"];

/// What a fingerprint covers.
struct Inputs {
    /// The folders of source, from the workspace's root.
    folders: BTreeSet<String>,
    /// The names of the libraries that they use.
    libraries: BTreeSet<String>,
}

impl Inputs {
    /// The inputs of `crate_name` in the workspace at `root`: its source, that of each crate of the
    /// workspace that it builds on, and the shared folders.
    fn of(root: &Path, crate_name: &str) -> io::Result<Self> {
        let mut inputs = Self {
            folders: BTreeSet::new(),
            libraries: BTreeSet::new(),
        };
        let mut crates = vec![crate_name.to_owned()];
        while let Some(name) = crates.pop() {
            if inputs.folders.insert(format!("{name}/src")) {
                crates.extend(inputs.add_libraries(root, &name)?);
            }
        }
        for folder in SHARED_FOLDERS {
            inputs.folders.insert(folder.to_owned());
            inputs.add_libraries(root, folder.split('/').next().unwrap_or(folder))?;
        }
        Ok(inputs)
    }

    /// Adds the libraries that a crate uses, and returns the crates of the workspace that it uses.
    fn add_libraries(&mut self, root: &Path, crate_name: &str) -> io::Result<Vec<String>> {
        let manifest = read_watched(&root.join(crate_name).join("Cargo.toml"))?;
        let mut own_crates = Vec::new();
        for name in dependencies(&manifest) {
            if root.join(name).join("Cargo.toml").is_file() {
                own_crates.push(name.to_owned());
            } else {
                self.libraries.insert(name.to_owned());
            }
        }
        Ok(own_crates)
    }

    /// The files of source, tests aside, sorted.
    fn files(&self, root: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for folder in &self.folders {
            let path = root.join(folder);
            watch(&path);
            collect_files(&path, &mut files)?;
        }
        files.sort();
        Ok(files)
    }
}

/// Sets the variable `FINGERPRINT` for the crate `crate_name`, which is being built.
///
/// The digest covers its source, that of the workspace's crates that it builds on, the code behind
/// every store, and the versions of the libraries that all of these use.
pub fn emit(crate_name: &str) -> io::Result<()> {
    // A build script runs in the folder of its crate.
    let root = Path::new("..");
    let manifest = read_watched(&root.join("Cargo.toml"))?;
    let lock_file = read_watched(&root.join("Cargo.lock"))?;
    let inputs = Inputs::of(root, crate_name)?;

    let mut content = Vec::new();
    for file in inputs.files(root)? {
        content.extend(fs::read(file)?);
    }
    for library in &inputs.libraries {
        content.extend(version_of(library, &manifest, &lock_file).bytes());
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

    const FINGERPRINTED_CRATES: [&str; 2] = ["extract", "documents"];

    /// The product's files of source that hold `text`. Tests run in the folder of their crate.
    fn sources_with(text: &str) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for entry in fs::read_dir("..").unwrap() {
            let source = entry.unwrap().path().join("src");
            if source.is_dir() {
                collect_files(&source, &mut files).unwrap();
            }
        }
        // This file names the texts too.
        files.retain(|file| !file.starts_with("../fingerprint"));
        files.retain(|file| fs::read_to_string(file).unwrap().contains(text));
        files
    }

    #[test]
    fn each_fingerprint_covers_all_that_writes_a_store_or_chooses_its_files() {
        let root = Path::new("..");
        let mut deciding = sources_with("Transaction::");
        deciding.extend(sources_with("Selector for"));
        deciding.extend(sources_with("gix_index::"));
        assert!(deciding.len() > 5, "{deciding:?}");
        for name in FINGERPRINTED_CRATES {
            let covered = Inputs::of(root, name).unwrap().files(root).unwrap();
            for file in &deciding {
                assert!(covered.contains(file), "{name} lacks {}", file.display());
            }
        }
    }

    #[test]
    fn a_fingerprint_covers_what_its_crate_builds_on_at_any_distance() {
        let inputs = Inputs::of(Path::new(".."), "extract").unwrap();
        for folder in ["extract/src", "documents/src", "flow/src", "graph/src"] {
            assert!(inputs.folders.contains(folder), "{folder}");
        }
        for library in ["tree-sitter-go", "pulldown-cmark", "postcard", "gix-ignore"] {
            assert!(inputs.libraries.contains(library), "{library}");
        }
    }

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

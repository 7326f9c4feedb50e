//! The digest of one crate's source, and of the versions of its libraries.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Where a crate's lock file is: a package has its own, a member of the workspace has that of the
/// workspace, and a vendored checkout has that of the program.
const LOCK_FOLDERS: [&str; 3] = [".", "..", "../.."];

/// Sets the variable `FINGERPRINT` for the crate that is being built.
///
/// The digest covers the source in the crate's `folder`, tests aside, and the versions of the
/// crate's libraries.
pub fn emit(folder: &str) -> io::Result<()> {
    // A build script runs in the folder of its crate.
    let digest = digest(Path::new("."), folder)?;
    println!("cargo::rustc-env=FINGERPRINT={digest:016x}");
    Ok(())
}

fn digest(crate_folder: &Path, folder: &str) -> io::Result<u64> {
    let source = crate_folder.join(folder);
    watch(&source);
    let mut files = Vec::new();
    collect_files(&source, &mut files)?;
    files.sort();

    let mut content = Vec::new();
    for file in files {
        content.extend(fs::read(file)?);
    }
    content.extend(library_versions(crate_folder)?.bytes());
    Ok(xxhash_rust::xxh3::xxh3_64(&content))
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

/// A text that changes when the crate asks for, or is locked to, another version of a library.
fn library_versions(crate_folder: &Path) -> io::Result<String> {
    // In a package, the crate's own manifest has the requirements.
    let crate_manifest = read_watched(&crate_folder.join("Cargo.toml"))?;
    let mut versions = crate_manifest.clone();

    let mut folders = LOCK_FOLDERS.iter().map(|folder| crate_folder.join(folder));
    if let Some(root) = folders.find(|folder| folder.join("Cargo.lock").is_file()) {
        let root_manifest = read_watched(&root.join("Cargo.toml"))?;
        let lock_file = read_watched(&root.join("Cargo.lock"))?;
        for library in dependencies(&crate_manifest) {
            versions += &version_of(library, &root_manifest, &lock_file);
        }
    }
    Ok(versions)
}

/// The names of a crate's dependencies. Packaging turns each line into a table of its own.
fn dependencies(crate_manifest: &str) -> impl Iterator<Item = &str> {
    let lines = crate_manifest
        .lines()
        .skip_while(|line| *line != "[dependencies]")
        .skip(1)
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.split(['.', ' ']).next())
        .filter(|name| name.starts_with(char::is_alphabetic));
    let tables = crate_manifest
        .lines()
        .filter_map(|line| line.strip_prefix("[dependencies.")?.strip_suffix(']'));
    lines.chain(tables)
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
    use tempfile::TempDir;

    use super::*;

    const MEMBER: &str = "[dependencies]\n# Why.\ntoml.workspace = true\n\n\
                          [dev-dependencies]\ntempfile.workspace = true\n";
    const PACKAGED: &str = "[dependencies.toml]\nversion = \"1\"\n\n\
                            [dev-dependencies.tempfile]\nversion = \"3\"\n";
    const LOCK_FILE: &str = "name = \"tempfile\"\nversion = \"3.1\"\n\n\
                             name = \"toml\"\nversion = \"1.0.3\"\n";

    /// Files of which those in `tea` are a crate.
    struct Tree {
        root: TempDir,
        tea: PathBuf,
    }

    impl Tree {
        fn new(tea: &str, files: &[(&str, &str)]) -> Self {
            let root = TempDir::new().unwrap();
            let tea = root.path().join(tea);
            fs::create_dir_all(tea.join("src")).unwrap();
            fs::write(tea.join("src/lib.rs"), "mod leaf;").unwrap();
            fs::write(tea.join("src/tests.rs"), "fn brews() {}").unwrap();
            for (path, text) in files {
                fs::write(root.path().join(path), text).unwrap();
            }
            Self { root, tea }
        }

        /// Whether the crate's digest changes when `old` becomes `new` in the file at `path`.
        fn notices(&self, path: &str, old: &str, new: &str) -> bool {
            let before = digest(&self.tea, "src").unwrap();
            let path = self.root.path().join(path);
            let text = fs::read_to_string(&path).unwrap();
            assert!(text.contains(old), "{text}");
            fs::write(path, text.replace(old, new)).unwrap();
            digest(&self.tea, "src").unwrap() != before
        }
    }

    #[test]
    fn a_member_follows_its_source_and_the_libraries_of_the_product() {
        let files = [
            ("Cargo.toml", "toml = \"1\"\ntoml_edit = \"0.25\"\n"),
            ("Cargo.lock", LOCK_FILE),
            ("tea/Cargo.toml", MEMBER),
        ];
        let tree = Tree::new("tea", &files);
        assert!(tree.notices("tea/src/lib.rs", "leaf", "pot"));
        assert!(tree.notices("Cargo.toml", "\"1\"", "\"=1.0.3\""));
        assert!(tree.notices("Cargo.lock", "1.0.3", "1.0.4"));

        assert!(!tree.notices("tea/src/tests.rs", "brews", "steeps"));
        assert!(!tree.notices("Cargo.toml", "0.25", "0.26"));
        assert!(!tree.notices("Cargo.lock", "3.1", "3.2"));
    }

    #[test]
    fn a_package_needs_nothing_outside_its_folder() {
        let files = [("tea/Cargo.toml", PACKAGED), ("tea/Cargo.lock", LOCK_FILE)];
        let tree = Tree::new("tea", &files);
        assert!(tree.notices("tea/src/lib.rs", "leaf", "pot"));
        assert!(tree.notices("tea/Cargo.toml", "\"1\"", "\"=1.0.3\""));
        assert!(tree.notices("tea/Cargo.lock", "1.0.3", "1.0.4"));
    }

    #[test]
    fn a_vendored_checkout_follows_the_lock_file_of_its_program() {
        let files = [
            ("Cargo.toml", ""),
            ("Cargo.lock", LOCK_FILE),
            ("vendor/tea/Cargo.toml", PACKAGED),
        ];
        let tree = Tree::new("vendor/tea", &files);
        assert!(tree.notices("vendor/tea/src/lib.rs", "leaf", "pot"));
        assert!(tree.notices("Cargo.lock", "1.0.3", "1.0.4"));
    }

    #[test]
    fn a_crate_with_no_lock_file_still_follows_its_source_and_requirements() {
        let tree = Tree::new(
            "third/party/tea",
            &[("third/party/tea/Cargo.toml", PACKAGED)],
        );
        assert!(tree.notices("third/party/tea/src/lib.rs", "leaf", "pot"));
        assert!(tree.notices("third/party/tea/Cargo.toml", "\"1\"", "\"2\""));
    }
}

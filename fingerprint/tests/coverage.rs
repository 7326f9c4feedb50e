//! The fingerprints that a store records cover all the code that decides what it holds.
//!
//! Tests run in the folder of their crate, so the workspace is `..`.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};

/// The one file that makes the fingerprints of stores from those of the crates.
const JOINING_FILE: &str = "heal/src/fingerprints.rs";

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new("..").join(path)).unwrap()
}

fn crate_names() -> Vec<String> {
    let entries = fs::read_dir("..").unwrap().map(Result::unwrap);
    entries
        .filter(|entry| entry.path().join("src/lib.rs").is_file())
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect()
}

/// The folder whose source the crate's build script hashes, if it hashes any.
fn hashed_folder(crate_name: &str) -> Option<PathBuf> {
    let script = fs::read_to_string(format!("../{crate_name}/build.rs")).ok()?;
    let (_, rest) = script.split_once("fingerprint::emit(\"")?;
    let (folder, _) = rest.split_once('"')?;
    Some(Path::new(crate_name).join(folder))
}

/// The product's files of source that hold `text`.
fn sources_with(text: &str) -> Vec<PathBuf> {
    let folders = crate_names().into_iter();
    let mut pending: Vec<_> = folders.map(|name| Path::new(&name).join("src")).collect();
    let mut found = Vec::new();
    while let Some(path) = pending.pop() {
        if path.ends_with("tests") || path.ends_with("tests.rs") {
            continue;
        }
        if let Ok(entries) = fs::read_dir(Path::new("..").join(&path)) {
            pending.extend(entries.map(|entry| path.join(entry.unwrap().file_name())));
        } else if path.extension() == Some("rs".as_ref()) && read(&path).contains(text) {
            found.push(path);
        }
    }
    found
}

#[test]
fn all_that_writes_a_store_or_chooses_its_files_is_hashed() {
    let names = crate_names();
    let hashed: Vec<_> = names.iter().filter_map(|it| hashed_folder(it)).collect();
    let mut deciding = sources_with("Transaction::");
    deciding.extend(sources_with("Selector for"));
    deciding.extend(sources_with("gix_index::"));
    assert!(deciding.len() > 5, "{deciding:?}");
    for file in deciding {
        let is_hashed = hashed.iter().any(|folder| file.starts_with(folder));
        assert!(is_hashed, "no fingerprint covers {}", file.display());
    }
}

#[test]
fn a_fingerprint_joins_those_of_the_crates_that_it_builds_on() {
    let mut joined_count = 0;
    for name in ["extract", "documents", "flow", "graph", "staleness"] {
        let manifest = read(format!("{name}/Cargo.toml"));
        let source = read(format!("{name}/src/lib.rs"));
        for other in crate_names() {
            if other != "fingerprint" && manifest.contains(&format!("\n{other}.workspace")) {
                let is_joined = source.contains(&format!("{other}::FINGERPRINT"));
                assert!(is_joined, "the fingerprint of {name} lacks that of {other}");
                joined_count += 1;
            }
        }
    }
    assert!(joined_count >= 5);
}

#[test]
fn no_store_is_marked_with_the_fingerprint_of_one_crate_alone() {
    let mut files = sources_with("::FINGERPRINT");
    assert!(files.contains(&JOINING_FILE.into()));
    files.retain(|file| file != Path::new(JOINING_FILE) && !file.ends_with("src/lib.rs"));
    assert!(files.is_empty(), "{files:?} should use {JOINING_FILE}");
}

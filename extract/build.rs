//! Fingerprints the code that decides what a stored graph holds, so that no one has to remember
//! to raise a version number.

use std::path::{Path, PathBuf};
use std::{fs, io};

const INPUTS: [&str; 12] = [
    "src",
    "../graph/src/flow.rs",
    "../graph/src/model.rs",
    "../graph/src/naming.rs",
    "../graph/src/plan_model.rs",
    "../graph/src/sqlite",
    "../graph/src/words.rs",
    "../staleness/src/tree/lazy.rs",
    "../staleness/src/tree/manifest.rs",
    "../staleness/src/tree/stamp.rs",
    "../staleness/src/tree/text.rs",
    "../Cargo.toml",
];

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
        collect(Path::new(input), &mut files)?;
    }
    files.sort();
    let mut content = Vec::new();
    for file in files {
        content.extend(fs::read(file)?);
    }
    let fingerprint = xxhash_rust::xxh3::xxh3_64(&content);
    println!("cargo::rustc-env=EXTRACTOR_FINGERPRINT={fingerprint:016x}");
    Ok(())
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
    } else if !path.ends_with("tests") {
        for entry in fs::read_dir(path)? {
            collect(&entry?.path(), files)?;
        }
    }
    Ok(())
}

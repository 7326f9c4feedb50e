//! Files in the state folder that keep what history has taught. Losing one only costs time.

use std::path::Path;

use graph::sqlite::Blob;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The value in the file at `path`, unless that is missing, damaged or no plain file.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    if !path.symlink_metadata().ok()?.is_file() {
        return None;
    }
    Blob::from(std::fs::read(path).ok()?).unpack().ok()
}

/// Replaces the file at `path` with `value`. A failure only makes the next run slower.
pub fn save(path: &Path, value: &impl Serialize) {
    let Ok(packed) = Blob::pack(value) else {
        return;
    };
    if let Err(error) = staleness::write_privately(path, packed.as_bytes()) {
        tracing::debug!("{} was not written: {error}", path.display());
    }
}

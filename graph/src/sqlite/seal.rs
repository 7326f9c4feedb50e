//! Ties a store to the very file that it was made in.
//!
//! A manifest says which files a store was built from, but nothing proves it. A store that comes
//! with a clone can claim the real files and hold anything. git makes a new file for whatever it
//! checks out, and nobody can foresee to the nanosecond when. So a store keeps a digest of the time
//! at which its file was made, in SQLite's `application_id`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::UNIX_EPOCH;

use rusqlite::Connection;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Result, StoreError};

/// Where a store was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// In the file that holds it now.
    Here,
    /// In another file, of which this one is a copy.
    Elsewhere,
    /// It doesn't say, as those of earlier versions don't.
    Unknown,
}

fn seal_of(path: &Path) -> Result<i32> {
    let file = fs::symlink_metadata(path).map_err(|error| StoreError::Failed(error.to_string()))?;
    let born = file.created().unwrap_or(UNIX_EPOCH);
    let nanos = born
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_nanos();
    // Some file systems keep no time of birth.
    let identity = if nanos == 0 { file.ino().into() } else { nanos };
    // Zero stands for no seal.
    Ok(xxh3_64(&identity.to_le_bytes()) as i32 | 1)
}

/// Seals the store that `connection` is writing to the file at `path`.
pub(super) fn apply(connection: &Connection, path: &Path) -> Result<()> {
    Ok(connection.pragma_update(None, "application_id", seal_of(path)?)?)
}

/// Where the store was made that `connection` reads from the file at `path`.
pub(super) fn provenance(connection: &Connection, path: &Path) -> Result<Provenance> {
    let seal: i32 = connection.query_row("PRAGMA application_id", [], |row| row.get(0))?;
    Ok(if seal == 0 {
        Provenance::Unknown
    } else if seal == seal_of(path)? {
        Provenance::Here
    } else {
        Provenance::Elsewhere
    })
}

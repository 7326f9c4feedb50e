//! Every vector ever computed, by model and exact text. Unlike the graphs it is costly to make
//! again, so it is kept across versions.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, OptionalExtension, params};

use super::Blob;
use super::database::connect;
use crate::{Result, StoreError, Vector};

const FORMAT: i32 = 1;

/// A digest of a model's identity and a text.
pub type VectorKey = [u8; 16];

/// The open cache. Several processes may share it.
#[derive(Debug)]
pub struct VectorCache(Connection);

impl VectorCache {
    /// Opens the cache at `path`, or creates it.
    pub fn open(path: &Path) -> Result<Self> {
        let connection = connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        match connection.query_row("PRAGMA user_version", [], |row| row.get(0))? {
            FORMAT => {}
            0 => connection.execute_batch(&format!(
                "BEGIN IMMEDIATE;
                 CREATE TABLE IF NOT EXISTS vectors (key BLOB NOT NULL UNIQUE, value BLOB NOT NULL);
                 PRAGMA user_version = {FORMAT};
                 COMMIT"
            ))?,
            later => {
                return Err(StoreError::Failed(format!(
                    "{} has format {later}, from a later version of intel-query",
                    path.display()
                )));
            }
        }
        Ok(Self(connection))
    }

    /// Whether the cache at `path` is provably damaged.
    pub fn is_damaged(path: &Path) -> bool {
        let verdict = Self::open(path).and_then(|cache| {
            Ok(cache.0.query_row("PRAGMA integrity_check(1)", [], |row| {
                row.get::<_, String>(0)
            })?)
        });
        verdict.map_or_else(
            |error| matches!(error, StoreError::Damaged(_)),
            |verdict| verdict != "ok",
        )
    }

    /// The vector filed under `key`. One that fails its checksum counts as absent.
    pub fn get(&self, key: &VectorKey) -> Result<Option<Vector>> {
        let mut select = self
            .0
            .prepare_cached("SELECT value FROM vectors WHERE key = ?")?;
        let found = select
            .query_row([&key[..]], |row| row.get::<_, Blob>(0))
            .optional()?;
        Ok(found.and_then(|blob| blob.unpack().ok()).map(Vector))
    }

    /// Commits `vectors`, so that a build that is killed later keeps them.
    pub fn put(&mut self, vectors: impl Iterator<Item = (VectorKey, Vector)>) -> Result<()> {
        let transaction = self.0.transaction()?;
        for (key, vector) in vectors {
            let mut insert =
                transaction.prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?, ?)")?;
            insert.execute(params![&key[..], Blob::pack(&vector.0)?])?;
        }
        Ok(transaction.commit()?)
    }
}

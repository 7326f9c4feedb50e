//! Results of costly work, by a digest of its input. Each batch is committed on its own, so a build
//! that is killed resumes. `vectors.db` is one, and is kept across versions.

use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Blob;
use super::database::connect_by;
use crate::{Result, StoreError};

const FORMAT: i32 = 1;

/// A digest of all that a value was made from.
pub type CacheKey = [u8; 16];

/// The open cache. Several processes may share it.
#[derive(Debug)]
pub struct Cache(Connection);

impl Cache {
    /// Opens the cache at `path`, or creates it.
    pub fn open(path: &Path) -> Result<Self> {
        // SQLite would let everyone read a file that it creates.
        let mut private_file = File::options();
        private_file.write(true).create_new(true).mode(0o600);
        if let Err(error) = private_file.open(path)
            && error.kind() != ErrorKind::AlreadyExists
        {
            return Err(StoreError::Failed(format!("{}: {error}", path.display())));
        }
        // Its pages go unchecked, so that a garbled byte costs one entry and not all of them.
        let open = |flags| Connection::open_with_flags(path, flags);
        Self::prepare(connect_by(path, open)?, path)
    }

    /// Opens another checkout's cache at `path`, so that nothing can be written to it. `None` if it
    /// is empty or has another format.
    pub fn open_read_only(path: &Path) -> Result<Option<Self>> {
        let read_only = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = connect_by(path, |_| Connection::open_with_flags(path, read_only))?;
        let format: i32 = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        Ok((format == FORMAT).then_some(Self(connection)))
    }

    /// A cache that ends with the process.
    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?, Path::new(""))
    }

    fn prepare(connection: Connection, path: &Path) -> Result<Self> {
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        match connection.query_row("PRAGMA user_version", [], |row| row.get(0))? {
            FORMAT => {}
            0 => connection.execute_batch(&format!(
                "BEGIN IMMEDIATE;
                 CREATE TABLE IF NOT EXISTS entries (key BLOB NOT NULL UNIQUE, value BLOB NOT NULL);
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
        match Self::open(path).and_then(|cache| cache.integrity_verdict()) {
            Ok(verdict) => verdict != "ok",
            Err(error) => matches!(error, StoreError::Damaged(_)),
        }
    }

    fn integrity_verdict(&self) -> Result<String> {
        // A look-up finds a missing table or column, which SQLite's own check does not mind.
        self.get::<()>(&CacheKey::default())?;
        let check = "PRAGMA integrity_check(1)";
        Ok(self.0.query_row(check, [], |row| row.get(0))?)
    }

    /// The value filed under `key`. One that fails its checksum counts as absent.
    pub fn get<T: DeserializeOwned>(&self, key: &CacheKey) -> Result<Option<T>> {
        let mut select = self
            .0
            .prepare_cached("SELECT value FROM entries WHERE key = ?")?;
        let found = select
            .query_row([&key[..]], |row| row.get::<_, Blob>(0))
            .optional()?;
        let Some(blob) = found else {
            return Ok(None);
        };
        let value = blob
            .unpack()
            .inspect_err(|error| tracing::debug!("a cached value is passed over: {error}"));
        Ok(value.ok())
    }

    /// Commits `entries`.
    pub fn put(&mut self, entries: impl Iterator<Item = (CacheKey, impl Serialize)>) -> Result<()> {
        let transaction = self.0.transaction()?;
        for (key, value) in entries {
            let mut insert =
                transaction.prepare_cached("INSERT OR REPLACE INTO entries VALUES (?, ?)")?;
            insert.execute(params![&key[..], Blob::pack(&value)?])?;
        }
        Ok(transaction.commit()?)
    }
}

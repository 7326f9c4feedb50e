//! The store of a class that is derived file by file: a stamp and a record for each.

use std::collections::BTreeMap;
use std::time::SystemTime;

use rusqlite::{OptionalExtension, params};
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::database::{nanos_of, time_from_nanos};
use super::names::name_at;
use super::{Blob, Schema, Snapshot, Transaction};
use crate::{Name, Result, StoreError};

/// The schema of `embedding.db` and `cpg.db`.
pub static DERIVED_SCHEMA: Schema = Schema {
    version: 2,
    page_size: 65536,
    // `bulk` is apart and unpacked, so that a scan reads nothing else and copies nothing.
    tables: "
        CREATE TABLE stamps (path TEXT PRIMARY KEY, stamp BLOB NOT NULL) WITHOUT ROWID;
        CREATE TABLE records (path TEXT PRIMARY KEY, indexed_at INTEGER NOT NULL, value BLOB NOT NULL);
        CREATE TABLE bulk (path TEXT PRIMARY KEY, entries INTEGER NOT NULL, checksum INTEGER NOT NULL, bytes BLOB NOT NULL);",
    blobs: &[("records", "value")],
};

/// A digest of all that a file's record was made from.
pub type FileStamp = [u8; 16];

pub(super) const BULK: &str = "SELECT path, entries, checksum, bytes FROM bulk";

/// How many entries a row of [`BULK`] has, and their bytes.
pub(super) fn checked_bulk<'row>(row: &'row rusqlite::Row<'_>) -> Result<(usize, &'row [u8])> {
    let bytes = row.get_ref(3)?.as_blob().unwrap_or_default();
    if xxh3_64(bytes) as i64 != row.get::<_, i64>(2)? {
        return Err(StoreError::Damaged(
            "a record fails its checksum".to_owned(),
        ));
    }
    Ok((row.get::<_, u32>(1)? as usize, bytes))
}

impl Snapshot {
    /// In a derived store: reads what [`Snapshot::check_integrity`] can't check.
    pub fn check_bulk(&self) -> Result<()> {
        let mut select = self.connection.prepare(BULK)?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            checked_bulk(row)?;
        }
        Ok(())
    }

    /// In a derived store: the stamp of each file.
    pub fn stamps(&self) -> Result<BTreeMap<Name, FileStamp>> {
        let mut select = self.connection.prepare("SELECT path, stamp FROM stamps")?;
        let rows = select.query_map([], |row| Ok((name_at(row, 0)?, row.get(1)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// In a derived store: the record of the file at `path`, and when it was made.
    pub fn record<T: DeserializeOwned>(&self, path: &str) -> Result<Option<(T, SystemTime)>> {
        let mut select = self
            .connection
            .prepare_cached("SELECT value, indexed_at FROM records WHERE path = ?")?;
        let row = select
            .query_row([path], |row| Ok((row.get::<_, Blob>(0)?, row.get(1)?)))
            .optional()?;
        let Some((blob, at)) = row else {
            return Ok(None);
        };
        Ok(Some((blob.unpack()?, time_from_nanos(at))))
    }
}

impl Transaction {
    /// In a derived store: writes the record of the file at `path`.
    pub fn put_record(&self, path: &str, stamp: &FileStamp, record: &Blob) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO stamps VALUES (?, ?)",
            params![path, &stamp[..]],
        )?;
        self.execute(
            "INSERT OR REPLACE INTO records VALUES (?, ?, ?)",
            params![path, nanos_of(SystemTime::now()), record],
        )
    }

    pub(super) fn put_bulk(&self, path: &str, entries: usize, bytes: &[u8]) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO bulk VALUES (?, ?, ?, ?)",
            params![path, entries as i64, xxh3_64(bytes) as i64, bytes],
        )
    }

    /// In a derived store: forgets the file at `path`.
    pub fn remove_record(&self, path: &str) -> Result<()> {
        for table in ["stamps", "records", "bulk"] {
            let delete = format!("DELETE FROM {table} WHERE path = ?");
            self.execute(&delete, params![path])?;
        }
        Ok(())
    }
}

//! Changes a class's database from one revision to the next.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, params};
use serde::Serialize;

use super::database::{connect, nanos_of};
use super::draft::Draft;
use super::{Blob, Revision, Schema, Snapshot, checked_pages, idle, seal};
use crate::{Result, StoreError};

/// Each new process reads the whole log first, so it is kept short. Emptying it costs an fsync.
const LONGEST_LOG: u64 = 1 << 20;

const DEPARTURES_KEPT: i64 = 1000;

const COMMON_TABLES: &str = "
    CREATE TABLE revision (
        serial INTEGER NOT NULL, generation INTEGER NOT NULL, head TEXT NOT NULL, git_sha TEXT,
        indexed_at INTEGER NOT NULL, extractor TEXT NOT NULL, selection TEXT NOT NULL,
        basis TEXT NOT NULL
    );
    CREATE TABLE departures (head TEXT NOT NULL UNIQUE, at INTEGER NOT NULL);
    CREATE TABLE folders (path TEXT PRIMARY KEY, record BLOB NOT NULL) WITHOUT ROWID;";

/// One refresh's writes: all of them or none. The caller holds the class's lock.
#[derive(Debug)]
pub struct Transaction {
    pub(crate) connection: Connection,
    path: PathBuf,
    starts_empty: bool,
    /// Where it is written, if there is no store yet.
    pub(super) draft: Option<Draft>,
}

impl Transaction {
    /// Begins a change to the existing store at `path`.
    pub fn begin(path: &Path) -> Result<Self> {
        Self::start(path, None)
    }

    /// Begins with empty tables. Readers keep the old content, if any, until the commit.
    pub fn begin_empty(path: &Path, schema: &Schema) -> Result<Self> {
        let transaction = Self::start(path, Some(schema))?;
        let connection = &transaction.connection;
        let listing = "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY sql LIKE \
                       'CREATE VIRTUAL%' DESC";
        let tables: Vec<String> = connection
            .prepare(listing)?
            .query_map([], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        for table in tables.iter().filter(|name| !name.starts_with("sqlite_")) {
            let quoted = table.replace('"', "\"\"");
            connection.execute_batch(&format!("DROP TABLE IF EXISTS \"{quoted}\""))?;
        }
        connection.execute_batch(COMMON_TABLES)?;
        connection.execute_batch(schema.tables)?;
        connection.pragma_update(None, "user_version", schema.version)?;
        let file = transaction.draft.as_ref().map_or(path, Draft::path);
        seal::apply(connection, file)?;
        Ok(transaction)
    }

    /// Fills empty tables with the content of `other`, a store of the same schema, but not its past.
    pub fn copy_from(&self, other: &Snapshot) -> Result<()> {
        let listing = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('revision', 'departures')";
        let tables: Vec<String> = self
            .connection
            .prepare(listing)?
            .query_map([], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        for table in tables {
            let mut select = other
                .connection
                .prepare(&format!("SELECT * FROM {table}"))?;
            let columns = select.column_count();
            let mut insert = self.connection.prepare(&format!(
                "INSERT INTO {table} VALUES ({})",
                vec!["?"; columns].join(",")
            ))?;
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                for column in 0..columns {
                    insert.raw_bind_parameter(column + 1, row.get_ref(column)?)?;
                }
                insert.raw_execute()?;
            }
        }

        Ok(())
    }

    fn start(path: &Path, new_schema: Option<&Schema>) -> Result<Self> {
        let starts_empty = new_schema.is_some();
        let draft = if starts_empty && is_absent(path) {
            // The log of a deleted store would be applied to the new one.
            Self::remove_store(path)?;
            Some(Draft::of(path)?)
        } else {
            None
        };
        let connection = connect(draft.as_ref().map_or(path, Draft::path))?;
        if let Some(schema) = new_schema {
            connection.pragma_update(None, "page_size", schema.page_size)?;
        }
        connection.execute_batch(match draft {
            // Without `secure_delete`, a freed page may be left as a hole, which has no checksum.
            Some(_) => {
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON"
            }
            None => "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
        })?;
        connection.execute_batch(
            "PRAGMA wal_autocheckpoint = 0;
             PRAGMA cache_size = -16000;
             BEGIN IMMEDIATE;",
        )?;
        checked_pages::require_room(&connection)?;
        Ok(Self {
            connection,
            path: path.to_owned(),
            starts_empty,
            draft,
        })
    }

    pub(super) fn execute(&self, statement: &str, values: &[&dyn rusqlite::ToSql]) -> Result<()> {
        self.connection.prepare_cached(statement)?.execute(values)?;
        Ok(())
    }

    /// Empties a damaged store.
    ///
    /// It is emptied in place if SQLite can do that: a process that opened the file just before it
    /// was unlinked would pair it with the new file's log.
    pub fn discard_damaged(path: &Path) -> Result<()> {
        idle::close_all(path);
        let Err(error) = Self::reset(path) else {
            return Ok(());
        };
        tracing::debug!(
            "{} can't be emptied, and is deleted: {error}",
            path.display()
        );
        Self::remove_store(path)
    }

    fn reset(path: &Path) -> Result<()> {
        let connection = connect(path)?;
        // Reading first keeps the store in WAL mode. The reset is tried even if that fails.
        let _ = connection.prepare("SELECT 1 FROM sqlite_schema");
        checked_pages::require_room(&connection)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        // A damaged header can turn on `auto_vacuum`, under which SQLite reads pages it never wrote.
        Ok(connection.execute_batch("PRAGMA auto_vacuum = NONE; VACUUM")?)
    }

    /// Deletes a store that no other process can have open.
    pub fn remove_store(path: &Path) -> Result<()> {
        idle::close_all(path);
        for suffix in ["", "-wal", "-shm"] {
            match fs::remove_file(with_suffix(path, suffix)) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(StoreError::Failed(error.to_string()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Writes one folder of the manifest, or deletes it.
    pub fn put_folder(&self, path: &str, record: Option<&impl Serialize>) -> Result<()> {
        match record {
            Some(record) => self.execute(
                "INSERT OR REPLACE INTO folders VALUES (?, ?)",
                params![path, Blob::pack(record)?],
            ),
            None => self.execute("DELETE FROM folders WHERE path = ?", params![path]),
        }
    }

    /// Records when the content moved on from `head`, for what was derived from that.
    pub fn put_departure(&self, head: &str, at: SystemTime) -> Result<()> {
        let connection = &self.connection;
        connection.execute(
            "INSERT OR REPLACE INTO departures VALUES (?, ?)",
            params![head, nanos_of(at)],
        )?;
        let oldest_kept = connection.last_insert_rowid() - DEPARTURES_KEPT;
        connection.execute("DELETE FROM departures WHERE rowid < ?", [oldest_kept])?;
        Ok(())
    }

    /// Commits everything as `revision`.
    pub fn commit(self, revision: &Revision) -> Result<()> {
        self.connection.execute_batch("DELETE FROM revision")?;
        self.connection.execute(
            "INSERT INTO revision VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                revision.serial,
                i64::try_from(revision.generation).unwrap_or(i64::MAX),
                revision.head,
                revision.git_sha,
                nanos_of(revision.indexed_at),
                revision.extractor,
                revision.selection,
                revision.basis,
            ],
        )?;
        self.connection.execute_batch("COMMIT")?;
        if let Some(draft) = self.draft {
            return draft.publish(self.connection, &self.path);
        }
        let log = fs::metadata(with_suffix(&self.path, "-wal"));
        if self.starts_empty || log.is_ok_and(|log| log.len() > LONGEST_LOG) {
            // The commit stands without a checkpoint. If a reader is in the way, a later refresh
            // makes it.
            self.connection.busy_timeout(Duration::from_millis(20))?;
            let emptied = self
                .connection
                .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
            if let Err(error) = emptied {
                tracing::debug!("the log of {} stays: {error}", self.path.display());
            }
        }
        Ok(())
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn is_absent(path: &Path) -> bool {
    fs::symlink_metadata(path).is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

//! What every class's database has: a format version, a revision, and the manifest's folders.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blob::{self, Blob};
use crate::{Result, StoreError};

/// The class's lock keeps writers apart, so SQLite is busy only for moments, as in a recovery.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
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

/// The tables of one class.
#[derive(Debug)]
pub struct Schema {
    /// Kept in `user_version`. A store of another version is rebuilt.
    pub(crate) version: i32,
    pub(crate) tables: &'static str,
    /// Large pages suit a store that is read whole, and small ones a store that is often edited.
    pub(crate) page_size: u32,
    /// Each table and column that holds a [`Blob`].
    pub(crate) blobs: &'static [(&'static str, &'static str)],
}

/// Which state of a class a store holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    /// Differs after every write, also one that only stored new stamps.
    pub serial: i64,
    /// Goes up by one with each refresh.
    pub generation: u64,
    /// The digest of the indexed content.
    pub head: String,
    /// The commit that was checked out at the last refresh.
    pub git_sha: Option<String>,
    /// When the last refresh began to look at the files.
    pub indexed_at: SystemTime,
    /// The fingerprint of the code that built it.
    pub extractor: String,
    /// The fingerprint of the settings that chose its files.
    pub selection: String,
    /// What it took from the classes that it depends on.
    pub basis: String,
}

impl Revision {
    /// The revision of something that is kept elsewhere, and has only a head and a time.
    pub fn bare(head: String, indexed_at: SystemTime) -> Self {
        Self {
            serial: 0,
            generation: 0,
            head,
            git_sha: None,
            indexed_at,
            extractor: String::new(),
            selection: String::new(),
            basis: String::new(),
        }
    }
}

/// What was found at a store's path.
#[derive(Debug)]
pub enum Opened {
    /// Nothing has been committed there.
    Empty,
    /// A store of this other format version.
    OtherFormat(i32),
    /// A store that can be read.
    Ready(Box<Snapshot>),
}

/// One committed state of a store, unmoved by later writes.
#[derive(Debug)]
pub struct Snapshot {
    pub(crate) connection: Connection,
    schema: &'static Schema,
    revision: Revision,
}

impl Snapshot {
    /// Opens the store at `path`, creating nothing.
    pub fn open(path: &Path, schema: &'static Schema) -> Result<Opened> {
        match fs::symlink_metadata(path) {
            Ok(metadata) if metadata.is_file() && metadata.len() == 0 => {
                return Err(StoreError::Damaged("its file is empty".to_owned()));
            }
            Ok(_) => {}
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(Opened::Empty);
            }
            Err(error) => return Err(StoreError::Failed(error.to_string())),
        }
        let connection = connect(path, OpenFlags::empty())?;
        connection.execute_batch("BEGIN")?;
        match connection.query_row("PRAGMA user_version", [], |row| row.get(0))? {
            0 => return Ok(Opened::Empty),
            version if version != schema.version => return Ok(Opened::OtherFormat(version)),
            _ => {}
        }
        let revision = connection.query_row("SELECT * FROM revision", [], |row| {
            Ok(Revision {
                serial: row.get(0)?,
                generation: row.get::<_, i64>(1)?.unsigned_abs(),
                head: row.get(2)?,
                git_sha: row.get(3)?,
                indexed_at: time_from_nanos(row.get(4)?),
                extractor: row.get(5)?,
                selection: row.get(6)?,
                basis: row.get(7)?,
            })
        })?;
        Ok(Opened::Ready(Box::new(Self {
            connection,
            schema,
            revision,
        })))
    }

    /// Which state this is.
    pub fn revision(&self) -> &Revision {
        &self.revision
    }

    /// The manifest's folders, by path.
    pub fn folders<T: DeserializeOwned>(&self) -> Result<Vec<(String, T)>> {
        let mut statement = self
            .connection
            .prepare("SELECT path, record FROM folders")?;
        let mut rows = statement.query([])?;
        let mut folders = Vec::new();
        while let Some(row) = rows.next()? {
            let record = row.get_ref(1)?.as_blob().unwrap_or_default();
            folders.push((row.get(0)?, blob::unpack(record)?));
        }
        Ok(folders)
    }

    /// When the content first moved on from the earlier `head`, if that is still known.
    pub fn departure_from(&self, head: &str) -> Result<Option<SystemTime>> {
        let select = "SELECT at FROM departures WHERE head = ?";
        let at = self.connection.query_row(select, [head], |row| row.get(0));
        Ok(at.optional()?.map(time_from_nanos))
    }

    /// Reads every page and record, to prove or rule out damage.
    pub fn check_integrity(&self) -> Result<()> {
        let check = "PRAGMA integrity_check(1)";
        let verdict: String = self.connection.query_row(check, [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(StoreError::Damaged(verdict.replace('\n', " ")));
        }
        for (table, column) in self.schema.blobs {
            let mut statement = self
                .connection
                .prepare(&format!("SELECT {column} FROM {table}"))?;
            for blob in statement.query_map([], |row| row.get::<_, Blob>(0))? {
                blob?.open()?;
            }
        }
        Ok(())
    }
}

/// One refresh's writes: all of them or none. The caller holds the class's lock.
#[derive(Debug)]
pub struct Transaction {
    pub(crate) connection: Connection,
    path: PathBuf,
    starts_empty: bool,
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
        let tables: Vec<String> = (connection.prepare(listing)?)
            .query_map([], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        for table in tables.iter().filter(|name| !name.starts_with("sqlite_")) {
            let quoted = table.replace('"', "\"\"");
            connection.execute_batch(&format!("DROP TABLE IF EXISTS \"{quoted}\""))?;
        }
        connection.execute_batch(COMMON_TABLES)?;
        connection.execute_batch(schema.tables)?;
        connection.pragma_update(None, "user_version", schema.version)?;
        Ok(transaction)
    }

    /// Fills empty tables with the content of `other`, a store of the same schema, but not its past.
    pub fn copy_from(&self, other: &Snapshot) -> Result<()> {
        let listing = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('revision', 'departures')";
        let tables: Vec<String> = (self.connection.prepare(listing)?)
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
        let creation = match starts_empty {
            true => OpenFlags::SQLITE_OPEN_CREATE,
            false => OpenFlags::empty(),
        };
        let connection = connect(path, creation)?;
        if let Some(schema) = new_schema {
            connection.pragma_update(None, "page_size", schema.page_size)?;
        }
        connection.execute_batch(
            "PRAGMA journal_mode = WAL;
             PRAGMA synchronous = NORMAL;
             PRAGMA wal_autocheckpoint = 0;
             PRAGMA cache_size = -16000;
             BEGIN IMMEDIATE;",
        )?;
        Ok(Self {
            connection,
            path: path.to_owned(),
            starts_empty,
        })
    }

    pub(super) fn execute(&self, statement: &str, values: &[&dyn rusqlite::ToSql]) -> Result<()> {
        self.connection.prepare_cached(statement)?.execute(values)?;
        Ok(())
    }

    /// Empties a damaged store.
    ///
    /// In place where SQLite can: a process that opened the file just before it was unlinked
    /// would pair it with the new file's log.
    pub fn discard_damaged(path: &Path) -> Result<()> {
        let reset = || -> Result<()> {
            let connection = connect(path, OpenFlags::empty())?;
            // Reading first keeps the store in WAL mode, if it can be read that far.
            drop(connection.prepare("SELECT 1 FROM sqlite_schema"));
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
            Ok(connection.execute_batch("VACUUM")?)
        };
        if reset().is_ok() {
            return Ok(());
        }
        Self::remove_store(path)
    }

    /// Deletes a store that no other process can have open.
    pub fn remove_store(path: &Path) -> Result<()> {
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
            Some(record) => (self.connection)
                .prepare_cached("INSERT OR REPLACE INTO folders VALUES (?, ?)")?
                .execute(params![path, Blob::pack(record)?])?,
            None => (self.connection)
                .prepare_cached("DELETE FROM folders WHERE path = ?")?
                .execute([path])?,
        };
        Ok(())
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
        let log = fs::metadata(with_suffix(&self.path, "-wal"));
        if self.starts_empty || log.is_ok_and(|log| log.len() > LONGEST_LOG) {
            // The commit stands without it, so a reader in the way is left to a later refresh.
            self.connection.busy_timeout(Duration::from_millis(20))?;
            drop(
                self.connection
                    .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"),
            );
        }
        Ok(())
    }
}

pub(super) fn connect(path: &Path, extra: OpenFlags) -> Result<Connection> {
    // A clone can bring a state folder with it, and a link there must not steer our writes.
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(StoreError::Failed(format!(
            "{} is not a plain file",
            path.display()
        )));
    }
    // SQLite falls back to reading when it may not write.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | extra;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    // Readers then never write, and the side files stay, which a read-only folder needs.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(connection)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub(crate) fn nanos_of(time: SystemTime) -> i64 {
    let age = time
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default();
    i64::try_from(age.as_nanos()).unwrap_or(i64::MAX)
}

pub(crate) fn time_from_nanos(nanos: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_nanos(nanos.max(0).unsigned_abs())
}

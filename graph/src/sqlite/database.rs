//! What every class's database has: a format version, a revision, and the manifest's folders.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use rustc_hash::FxHashMap;

use super::edge_index::EdgeIndex;
use super::idle::ReadConnection;
use super::reopened_links::ReopenedLinks;
use super::{Blob, Provenance, checked_pages, seal};
use crate::{Name, Result, StoreError, WorkItem};

/// The class's lock keeps writers apart, so SQLite is busy only for moments, as in a recovery.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// The tables of one class.
#[derive(Debug)]
pub struct Schema {
    /// This is kept in `user_version`. A store of another version is rebuilt.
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
    /// This differs after every write, also one that only stored new stamps.
    pub serial: i64,
    /// This goes up by one with each refresh.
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

pub(super) type ItemsBySection = FxHashMap<Name, Vec<WorkItem>>;

/// One committed state of a store, unmoved by later writes.
#[derive(Debug)]
pub struct Snapshot {
    pub(crate) connection: ReadConnection,
    schema: &'static Schema,
    revision: Revision,
    /// In `code.db`, the edges, once a walk has reached so far that loading them all pays.
    pub(super) edges: OnceLock<Option<EdgeIndex>>,
    pub(super) reopened: Mutex<ReopenedLinks>,
    /// In `plan.db`, the work items of the plan whose section was last asked about.
    pub(super) items: Mutex<Option<(Name, ItemsBySection)>>,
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
        let connection = ReadConnection::to(path, || connect(path))?;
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
            edges: OnceLock::new(),
            reopened: Mutex::default(),
            items: Mutex::default(),
        })))
    }

    /// Which state this is.
    pub fn revision(&self) -> &Revision {
        &self.revision
    }

    /// Whether it was made in the file that holds it, and so can be believed.
    pub fn provenance(&self) -> Result<Provenance> {
        seal::provenance(&self.connection, self.connection.path())
    }

    /// The manifest's folders, by path, still packed.
    pub fn folders(&self) -> Result<Vec<(String, Blob)>> {
        let mut statement = self
            .connection
            .prepare("SELECT path, record FROM folders")?;
        let rows = statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// When the content first moved on from the earlier `head`, if that is still known.
    pub fn departure_from(&self, head: &str) -> Result<Option<SystemTime>> {
        let select = "SELECT at FROM departures WHERE head = ?";
        let at = self.connection.query_row(select, [head], |row| row.get(0));
        Ok(at.optional()?.map(time_from_nanos))
    }

    /// Reads every page and record, to prove or rule out damage.
    pub fn check_integrity(&self) -> Result<()> {
        // Pages that an earlier read left in the cache say nothing of the file.
        self.connection.execute_batch("PRAGMA shrink_memory")?;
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

/// Opens the store of a class.
pub(super) fn connect(path: &Path) -> Result<Connection> {
    let vfs = checked_pages::vfs()?;
    let connection = connect_by(path, |flags| {
        Connection::open_with_flags_and_vfs(path, flags, vfs)
    })?;
    checked_pages::reserve_room(&connection)?;
    Ok(connection)
}

/// Opens any of our databases with `open`, and gives it the settings that all of them share.
pub(super) fn connect_by(
    path: &Path,
    open: impl FnOnce(OpenFlags) -> rusqlite::Result<Connection>,
) -> Result<Connection> {
    // A clone can bring a state folder with it, and a link there must not steer our writes.
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(StoreError::Failed(format!(
            "{} is not a plain file",
            path.display()
        )));
    }
    // SQLite falls back to reading when it may not write.
    let connection = open(OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    // Readers then never write, and the side files stay, which a read-only folder needs.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(connection)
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

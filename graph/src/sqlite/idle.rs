//! Keeps readers' connections open between reads, for a process that reads many times.
//!
//! Opening one costs more than a small query: SQLite reads the whole log, and parses the schema and
//! each statement again. A connection is used again only while no file of its store has been touched.

use std::fs;
use std::ops::Deref;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;

use crate::Result;

/// Enough for each class of a repository, and some clients at once.
const MOST_IDLE: usize = 8;

/// These are oldest first.
static IDLE: Mutex<Vec<(Identity, Connection)>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<(Identity, Connection)>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A store's files at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Identity {
    path: PathBuf,
    /// The inode, size and time of last change of the store and of its log.
    stamps: [Option<(u64, u64, i64, i64)>; 2],
    /// The inode of the log's index, which readers themselves write to.
    index: Option<u64>,
}

impl Identity {
    fn of(path: &Path) -> Self {
        let metadata = |suffix: &str| {
            let mut name = path.as_os_str().to_owned();
            name.push(suffix);
            fs::symlink_metadata(name).ok()
        };
        let by_any_change =
            |file: fs::Metadata| (file.ino(), file.len(), file.ctime(), file.ctime_nsec());
        // SQLite sets the log's owner whenever root opens it, so only writes can count there.
        let by_writes =
            |file: fs::Metadata| (file.ino(), file.len(), file.mtime(), file.mtime_nsec());
        Self {
            path: path.to_owned(),
            stamps: [
                metadata("").map(by_any_change),
                metadata("-wal").map(by_writes),
            ],
            index: metadata("-shm").map(|file| file.ino()),
        }
    }
}

/// A connection for reading, which is kept for the next reader when it is dropped.
#[derive(Debug)]
pub(crate) struct ReadConnection {
    identity: Identity,
    /// This holds the connection until it is dropped.
    connection: Vec<Connection>,
}

impl ReadConnection {
    /// An idle connection to the store at `path`, else one from `connect`.
    pub fn to(path: &Path, connect: impl FnOnce() -> Result<Connection>) -> Result<Self> {
        let identity = Identity::of(path);
        let kept = {
            let mut idle = idle();
            idle.retain(|(old, _)| old.path != identity.path || *old == identity);
            let position = idle.iter().rposition(|(old, _)| *old == identity);
            position.map(|at| idle.remove(at).1)
        };
        let connection = match kept {
            Some(connection) => connection,
            None => connect()?,
        };
        Ok(Self {
            identity,
            connection: vec![connection],
        })
    }

    /// The store's path.
    pub fn path(&self) -> &Path {
        &self.identity.path
    }
}

/// Closes the idle connections to the store at `path`, before it is replaced.
pub(super) fn close_all(path: &Path) {
    idle().retain(|(identity, _)| identity.path != path);
}

impl Deref for ReadConnection {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection[0]
    }
}

impl Drop for ReadConnection {
    fn drop(&mut self) {
        let Some(connection) = self.connection.pop() else {
            return;
        };
        // An open transaction would keep the log from being emptied.
        let has_ended = connection.execute_batch("ROLLBACK").is_ok();
        if has_ended && Identity::of(&self.identity.path) == self.identity {
            let mut idle = idle();
            if idle.len() == MOST_IDLE {
                idle.remove(0);
            }
            idle.push((self.identity.clone(), connection));
        }
    }
}

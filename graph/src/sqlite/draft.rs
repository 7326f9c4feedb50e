//! A first build is written beside its place and renamed into it. Nobody can be reading it, so it
//! needs no log, which would have every page written twice.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::thread::{self, JoinHandle};

use rusqlite::Connection;
use tempfile::TempPath;

use super::database::connect;
use crate::{Result, StoreError};

/// A file that is deleted unless it is published. Only its owner may read it.
#[derive(Debug)]
pub(super) struct Draft {
    path: TempPath,
    flush: Option<JoinHandle<io::Result<()>>>,
}

fn failed(error: io::Error) -> StoreError {
    StoreError::Failed(error.to_string())
}

impl Draft {
    /// An empty draft of the absent `store`, whose lock the caller holds.
    pub fn of(store: &Path) -> Result<Self> {
        let folder = store.parent().unwrap_or(Path::new("."));
        let prefix = format!("{}-draft", store.file_name().unwrap_or_default().display());

        for entry in fs::read_dir(folder).map_err(failed)?.flatten() {
            let is_old_draft = entry.file_name().to_string_lossy().starts_with(&prefix);
            if is_old_draft && let Err(error) = fs::remove_file(entry.path()) {
                tracing::debug!("the old draft {} stays: {error}", entry.path().display());
            }
        }
        // Each draft has a name of its own, because a second build can take a new lock if the state
        // folder is deleted.
        let file = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder);
        Ok(Self {
            path: file.map_err(failed)?.into_temp_path(),
            flush: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Has the disk take what is written so far, so that publishing waits only for the rest.
    pub fn start_flush(&mut self) {
        if self.flush.is_some() {
            return;
        }
        let path = self.path.to_path_buf();
        let flush = thread::Builder::new().spawn(move || File::open(path)?.sync_data());
        // Without the thread, publishing waits for all of it.
        self.flush = flush.ok();
    }

    /// Makes what `connection` has committed to it the `store`.
    pub fn publish(self, connection: Connection, store: &Path) -> Result<()> {
        connection.execute_batch("PRAGMA journal_mode = WAL")?;
        connection.close().map_err(|(_, error)| error)?;
        // The flush must end first: closing any handle of a file drops the process's locks on it.
        if let Some(Ok(flushed)) = self.flush.map(JoinHandle::join) {
            flushed.map_err(failed)?;
        }
        File::open(&self.path)
            .and_then(|file| file.sync_data())
            .map_err(failed)?;
        self.path
            .persist(store)
            .map_err(|error| failed(error.error))?;
        // This read creates the side files, without which a read-only folder can't be read.
        Ok(connect(store)?.execute_batch("SELECT 1 FROM revision")?)
    }
}

//! How a heal fails.

use std::io;
use std::path::{Path, PathBuf};

/// A class could not be opened, compared or refreshed.
#[derive(Debug, thiserror::Error)]
pub enum HealError {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] graph::StoreError),
    /// The work tree could not be read.
    #[error(transparent)]
    Scan(#[from] staleness::ScanError),
    /// Something in the state folder could not be made or opened.
    #[error("cannot write {}: {source}", path.display())]
    State {
        /// What we tried to write.
        path: PathBuf,
        /// Why it failed.
        source: io::Error,
    },
    /// The deadline passed, and the work was undone.
    #[error("the refresh ran out of time")]
    OutOfTime,
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

impl HealError {
    pub(crate) fn state(path: &Path) -> impl FnOnce(io::Error) -> Self {
        let path = path.to_owned();
        move |source| Self::State { path, source }
    }
}

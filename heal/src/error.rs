//! How a heal fails.

use std::io;
use std::path::{Path, PathBuf};

/// A class could not be opened, compared or refreshed.
#[derive(Debug, thiserror::Error)]
pub enum HealError {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] graph::StoreError),
    /// The store of a class that this one is built from is damaged. This one's is not.
    #[error("a store that it is built from is damaged ({0})")]
    DamagedDependency(String),
    /// A model failed.
    #[error(transparent)]
    Model(#[from] models::ModelError),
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
    /// An error from reading another class's store, which must not get this one's replaced.
    pub(crate) fn of_dependency(error: graph::StoreError) -> Self {
        match error {
            graph::StoreError::Damaged(cause) => Self::DamagedDependency(cause),
            error => error.into(),
        }
    }

    pub(crate) fn state(path: &Path) -> impl FnOnce(io::Error) -> Self {
        let path = path.to_owned();
        move |source| Self::State { path, source }
    }
}

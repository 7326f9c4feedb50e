//! How a scan fails.

use std::io;
use std::path::{Path, PathBuf};

/// The work tree could not be read, for a reason that may pass.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {source}", location.display())]
pub struct ScanError {
    location: PathBuf,
    source: io::Error,
}

impl ScanError {
    pub(crate) fn new(location: &Path, source: io::Error) -> Self {
        Self {
            location: location.to_owned(),
            source,
        }
    }
}

//! The work tree: which files there are, and which of them have changed.
//!
//! [`Scan`] compares a stored [`Manifest`] with the files, by content. A [`Watch`] spares a
//! resident process most of that work.

mod atomic_write;
mod error;
mod file_system;
mod git;
mod ignore_rules;
mod lazy;
mod listing;
mod manifest;
mod reading;
mod scan;
mod selector;
mod stamp;
mod sweep;
mod text;
mod watch;

pub use atomic_write::{PRIVATE_FILE, write_atomically, write_atomically_with, write_privately};
pub use error::ScanError;
pub use file_system::is_on_shared_file_system;
pub use git::WorkTree;
pub use manifest::{Content, Digest, FileEntry, Folder, Manifest, SkipReason};
pub use reading::{Reading, read_file, read_text};
pub use scan::{Change, Scan};
pub use selector::{Role, Selector};
pub use text::decode_text;
pub use watch::{Moment, Watch, WatchReport};

#[cfg(test)]
mod tests;

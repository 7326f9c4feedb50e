//! What changed in a work tree, since when, and what to do about it.
//!
//! [`Scan`] compares a stored [`Manifest`] with the files, by content. [`decide`] turns what was
//! observed into an action. This crate knows no store and writes nothing.

mod class;
mod decision;
mod git;
mod ignore_rules;
mod lazy;
mod listing;
mod manifest;
pub mod parallel;
mod reading;
mod scan;
mod selector;
mod stamp;
mod sweep;
mod text;
mod watch;

pub use class::{Class, Latency};
pub use decision::{Decision, Observation, StaleReason, decide, window_start};
pub use git::WorkTree;
pub use manifest::{Content, Digest, FileEntry, Folder, Manifest, SkipReason};
pub use reading::{Reading, read_file};
pub use scan::{Change, Scan, ScanError};
pub use selector::{Role, Selector};
pub use text::decode_text;
pub use watch::{Moment, Watch, WatchReport};

#[cfg(test)]
mod tests;

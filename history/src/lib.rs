//! What git's history says of files. This is the only crate that runs git.
//!
//! [`History`] comes from one pass over the whole log. [`narrow`] looks inside commits, for the
//! questions that a list of file names can't answer.

mod ancestry;
mod error;
mod git;
pub mod kept;
mod log;
mod objects;
mod precise;
mod renames;
mod submodules;
mod timeline;
mod unpacking;
mod versions;

pub use ancestry::Ancestry;
pub use error::HistoryError;
pub use git::Repository;
pub use log::{Commit, History};
pub use precise::{Question, narrow};
pub use renames::Lineage;
pub use timeline::{BlobId, BlobReader, CommitId, FileChange, Revision, Scan, Timeline};
pub use unpacking::Unpacked;
pub use versions::{Span, Stored, Version};

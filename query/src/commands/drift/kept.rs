//! What has been learned from history, and the file that keeps it.
//!
//! Every entry is a fact about commits and blobs, which never change. So none has to be withdrawn
//! when HEAD moves, and what was learned bit by bit equals what is learned from nothing.

use std::path::Path;

use graph::{Name, NodeId, Symbol};
use history::{BlobId, CommitId, Scan};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::words::WordFilter;

/// The name of the file in the state folder.
pub(crate) const KEPT_FILE: &str = "drift.bin";

/// Raise this when the types below change, or the rules that fill them.
const FORMAT_VERSION: u32 = 1;

/// A symbol in one version of a file.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Definition {
    /// It has no doc comment.
    pub symbol: Symbol,
    /// A digest of its code and its members', without its own name.
    pub code: u64,
    /// The names in that code, and those of its members. They are not saved.
    #[serde(skip)]
    pub words: Vec<Name>,
}

/// What a mention meant at some commit.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Meaning {
    /// The files, folders or symbols that it could mean, which may be none.
    Known(Vec<NodeId>),
    /// So many files had the name that they were not parsed.
    Widespread,
}

/// Answers that cost a read of old files. None rests on the work tree or on a missing blob.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Learned {
    pub words: FxHashMap<BlobId, WordFilter>,
    /// By content, path and name.
    pub definitions: FxHashMap<(BlobId, Name, Name), Vec<Definition>>,
    /// Whether a content has the function head with this digest.
    pub heads: FxHashMap<(BlobId, u64), bool>,
    /// By commit, and a digest of the page's folder and the mention.
    pub meanings: FxHashMap<(CommitId, u64), Meaning>,
    /// What became of a node in the commit that removed it.
    pub successors: FxHashMap<(CommitId, NodeId), Option<NodeId>>,
    /// The commits that wrote a line, by its page's last commit and a digest of the page and line.
    pub edits: FxHashMap<(CommitId, u64), Vec<CommitId>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Kept {
    version: String,
    pub scan: Scan,
    pub learned: Learned,
}

impl Kept {
    /// Nothing learned yet, for files of at most `size_limit` bytes.
    pub fn empty(size_limit: u64) -> Self {
        let code = heal::CODE_FINGERPRINT;
        let pages = heal::PLAN_FINGERPRINT;
        Self {
            version: format!("{FORMAT_VERSION} {code} {pages} {size_limit}"),
            ..Self::default()
        }
    }

    /// What the file at `path` keeps, or nothing if it is absent, damaged or of another version.
    pub fn load(path: &Path, size_limit: u64) -> Self {
        let empty = Self::empty(size_limit);
        match history::kept::load::<Self>(path) {
            Some(kept) if kept.version == empty.version => kept,
            _ => {
                tracing::debug!("{} is absent or unusable", path.display());
                empty
            }
        }
    }
}

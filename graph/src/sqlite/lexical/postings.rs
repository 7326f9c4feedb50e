//! The form of a row of `postings`.

use serde::{Deserialize, Serialize};

use crate::sqlite::blob::decode;
use crate::terms::{Field, Term};
use crate::{Result, StoreError};

/// How many files share the rows of a block. A writer does best with this many at a time.
pub const FILES_PER_BLOCK: usize = 512;

/// The `id` of a row of `files`.
pub(super) type FileId = u32;

pub(super) fn block_of(file: FileId) -> u32 {
    file / FILES_PER_BLOCK as u32
}

/// The file's number within its block.
pub(super) fn slot_of(file: FileId) -> u32 {
    file % FILES_PER_BLOCK as u32
}

pub(super) fn key_of(block: u32, term: Term) -> i64 {
    (u64::from(block) << Term::BITS | term.bits()) as i64
}

/// A term's occurrences in one field of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Posting {
    /// The file's position in the catalog.
    pub file: usize,
    /// The unit's position in the catalog. It means nothing in a field of the whole file.
    pub unit: usize,
    /// Where the term stands.
    pub field: Field,
    /// How often it stands there.
    pub count: u32,
}

/// A posting as it is stored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    /// The unit's position in its file.
    pub unit: u32,
    pub field: Field,
    pub count: u32,
}

impl Entry {
    pub fn append_to(self, bytes: &mut Vec<u8>) -> Result<()> {
        append(&self, bytes)
    }

    /// Takes the first entry off `bytes`.
    pub fn take_from(bytes: &mut &[u8]) -> Result<Self> {
        let (entry, rest) = postcard::take_from_bytes(bytes)
            .map_err(|error| StoreError::Damaged(error.to_string()))?;
        *bytes = rest;
        Ok(entry)
    }
}

/// One file's part of a row. A row is a list of these, sorted by slot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Run<'a> {
    pub slot: u32,
    /// Its entries, one after another.
    pub entries: &'a [u8],
}

pub(super) fn runs_of(row: &[u8]) -> Result<Vec<Run<'_>>> {
    decode(row)
}

pub(super) fn append<T: Serialize + ?Sized>(value: &T, bytes: &mut Vec<u8>) -> Result<()> {
    match postcard::to_io(value, bytes) {
        Ok(_) => Ok(()),
        Err(error) => Err(StoreError::Failed(error.to_string())),
    }
}

//! The full-text index: for each term, the symbols and passages that have it.
//!
//! Files are numbered, and each [`FILES_PER_BLOCK`] of them form a block. One row holds the postings
//! of one term in one block. So a first build only appends, an edit stays within one block, and a
//! search reads a few rows for each term. No count is kept for the whole index, so none can drift
//! from that of a rebuilt one.

mod catalog;
mod packing;
mod postings;
mod reader;
mod writer;

pub use catalog::{Catalog, CatalogFile, UnitDetails, UnitKind, UnitRow, UnitShape};
pub use packing::PackedUnits;
pub use postings::{FILES_PER_BLOCK, Posting};
pub use reader::{LexicalIndex, LexicalUnit};
pub use writer::{Addition, LexicalWriter};

use super::Schema;

/// The schema of `lexical.db`.
pub static LEXICAL_SCHEMA: Schema = Schema {
    version: 3,
    page_size: 4096,
    // Every search reads all of `files`, so what only a few files are asked for is kept apart.
    // `terms` says which rows of `postings` to change when a file is taken out.
    tables: "
        CREATE TABLE files (
            id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, language TEXT NOT NULL,
            stamp INTEGER NOT NULL, is_generated INTEGER NOT NULL, shapes BLOB NOT NULL
        );
        CREATE TABLE details (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE terms (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE postings (key INTEGER PRIMARY KEY, value BLOB NOT NULL);",
    blobs: &[("details", "value"), ("terms", "value")],
};

#[cfg(test)]
mod tests;

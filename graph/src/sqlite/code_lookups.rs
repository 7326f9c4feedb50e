//! The reads of `code.db` that only a checkout has: what the linker works from, the rules of reach,
//! and the files that are not parsed.

use std::collections::BTreeSet;

use rusqlite::params;

use super::code_reader::{file_blob, posted_paths, posted_sources};
use super::code_rows::{
    FACTS, LINK_DETAILS, REACH, posting_of_lookup, posting_of_unresolved, posting_of_word,
};
use super::names::name_at;
use super::{Blob, SqliteCodeGraph, Transaction};
use crate::{Name, Result};

impl SqliteCodeGraph {
    /// The packed facts of the source file at `path`.
    pub fn facts(&self, path: &str) -> Result<Option<Blob>> {
        file_blob(self.connection(), FACTS, path)
    }

    /// What is declared under `key`, packed, and by which file.
    pub fn declarations(&self, key: u64) -> Result<Vec<(Name, Blob)>> {
        super::code_reader::declarations(self.connection(), key)
    }

    /// The files whose links rest on one of `keys`, and perhaps a few more.
    pub fn files_looking_up(&self, keys: impl IntoIterator<Item = u64>) -> Result<BTreeSet<Name>> {
        posted_sources(self.connection(), keys.into_iter().map(posting_of_lookup))
    }

    /// The unparsed text files that have `word` in them, and perhaps a few more.
    pub fn text_files_with(&self, word: &str) -> Result<BTreeSet<Name>> {
        posted_paths(self.connection(), [posting_of_word(word)])
    }

    /// How many files have an unresolved use of `name`, or perhaps a few more.
    pub fn count_files_with_unresolved(&self, name: &str) -> Result<usize> {
        let select = "SELECT count(*) FROM postings WHERE key = ?";
        let mut statement = self.connection().prepare_cached(select)?;
        let count: u32 = statement.query_row([posting_of_unresolved(name)], |row| row.get(0))?;
        Ok(count as usize)
    }

    /// The packed [`crate::reach::Reach`] of each source file whose path is to `keep`, by path.
    pub fn packed_reach(&self, keep: impl Fn(&str) -> bool) -> Result<Vec<(Name, Blob)>> {
        let select = format!("SELECT path, value FROM {REACH} JOIN files ON id = file");
        let mut statement = self.connection().prepare(&select)?;
        let mut rows = statement.query([])?;
        let mut found = Vec::<(Name, Blob)>::new();
        while let Some(row) = rows.next()? {
            let path = name_at(row, 0)?;
            if keep(&path) {
                found.push((path, row.get(1)?));
            }
        }
        found.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        Ok(found)
    }

    /// The records of the file at `path` that no export shows, packed. They are equal in two
    /// stores of the same files.
    pub fn link_records(&self, path: &str) -> Result<[Option<Blob>; 2]> {
        let details = file_blob(self.connection(), LINK_DETAILS, path)?;
        Ok([details, file_blob(self.connection(), REACH, path)?])
    }

    /// The source files that were skipped, sorted by path. Each has its size, unless it may not be read.
    pub fn skipped_files(&self) -> Result<Vec<(Name, Option<u64>)>> {
        let select = "SELECT path, size FROM skipped ORDER BY path";
        let mut statement = self.connection().prepare_cached(select)?;
        let rows = statement.query_map([], |row| {
            let size: Option<i64> = row.get(1)?;
            Ok((name_at(row, 0)?, size.map(i64::unsigned_abs)))
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

impl Transaction {
    /// In `code.db`, replaces the list of the files in `folder` that were skipped.
    pub fn put_skipped_files(&self, folder: &str, files: &[(String, Option<u64>)]) -> Result<()> {
        self.execute("DELETE FROM skipped WHERE folder = ?", params![folder])?;
        for (path, size) in files {
            let insert = "INSERT INTO skipped VALUES (?, ?, ?)";
            let size = size.map(u64::cast_signed);
            self.execute(insert, params![folder, path, size])?;
        }
        Ok(())
    }
}

//! The reads of `code.db` that only a checkout has: what the linker works from, the rules of reach,
//! and the files that are not parsed.

use std::collections::BTreeSet;

use rusqlite::params;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::code_reader::{file_blob, posted_paths, posted_sources};
use super::code_rows::{
    FACTS, LINK_DETAILS, REACH, posting_of_lookup, posting_of_routes, posting_of_unresolved,
    posting_of_word,
};
use super::names::{name_at, paths_for};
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

    /// The paths of the source files in `language`, sorted.
    pub fn paths_in(&self, language: &str) -> Result<Vec<Name>> {
        let select = "SELECT path FROM files WHERE language = ?";
        let paths = paths_for(self.connection(), select, [language])?;
        Ok(paths.into_iter().collect())
    }

    /// Whether some file defines a route, or perhaps does.
    pub fn has_routes(&self) -> Result<bool> {
        let select = "SELECT 1 FROM postings WHERE key = ?";
        let mut statement = self.connection().prepare_cached(select)?;
        Ok(statement.exists([posting_of_routes()])?)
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
    pub fn link_records(&self, path: &str) -> Result<[Option<Blob>; 3]> {
        let details = file_blob(self.connection(), LINK_DETAILS, path)?;
        let reach = file_blob(self.connection(), REACH, path)?;
        let select = "SELECT name FROM wanted JOIN files ON id = file WHERE path = ?";
        let wanted = paths_for(self.connection(), select, [path])?;
        Ok([details, reach, Some(Blob::pack(&wanted)?)])
    }

    /// The packages from outside the repository that some file's links could rest on, sorted.
    pub fn wanted_packages(&self) -> Result<Vec<Name>> {
        let select = "SELECT DISTINCT name FROM wanted ORDER BY name";
        let mut statement = self.connection().prepare_cached(select)?;
        let rows = statement.query_map([], |row| name_at(row, 0))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The files whose links could rest on one of `packages`.
    pub fn files_wanting(&self, packages: &[Name]) -> Result<BTreeSet<Name>> {
        let select = "SELECT path FROM wanted JOIN files ON id = file WHERE name = ?";
        paths_for(self.connection(), select, packages.iter().map(Name::as_str))
    }

    /// A hash of all declarations. Edits that only change bodies or move lines keep it.
    pub fn declarations_digest(&self) -> Result<u64> {
        let select = "SELECT path, declared FROM files WHERE declared != 0";
        let mut statement = self.connection().prepare_cached(select)?;
        let mut rows = statement.query([])?;
        let mut sum = 0_u64;
        while let Some(row) = rows.next()? {
            let declared = row.get::<_, i64>(1)?.cast_unsigned();
            sum = sum.wrapping_add(xxh3_64_with_seed(name_at(row, 0)?.as_bytes(), declared));
        }
        Ok(sum)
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

//! The text that `code.db` keeps of its files, from which another store can be built.

use rusqlite::OptionalExtension;

use super::code_reader::file_blob;
use super::code_rows::{DECLARED_KEYS, SOURCES};
use super::names::name_at;
use super::{Blob, PackedFile, SqliteCodeGraph};
use crate::{Name, Result};

impl PackedFile {
    /// Keeps the `text` of a project file.
    pub fn with_project_text(mut self, text: &str) -> Result<Self> {
        self.rows.push((SOURCES, Blob::pack(text)?));
        Ok(self)
    }
}

impl SqliteCodeGraph {
    /// The path of every file in the store, sorted, also of those that are no source.
    pub fn stored_paths(&self) -> Result<Vec<Name>> {
        let select = "SELECT path FROM files ORDER BY path";
        let mut statement = self.connection().prepare(select)?;
        let rows = statement.query_map([], |row| name_at(row, 0))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The text of the source file or project file at `path`, if it is kept.
    pub fn kept_text(&self, path: &str) -> Result<Option<String>> {
        let blob = file_blob(self.connection(), SOURCES, path)?;
        blob.map(|blob| blob.unpack()).transpose()
    }

    pub(super) fn source_text(&self, path: &str) -> Result<Option<String>> {
        let select = "SELECT value FROM sources JOIN files ON id = file
                      WHERE path = ? AND language IS NOT NULL";
        let mut statement = self.connection().prepare_cached(select)?;
        let blob: Option<Blob> = statement.query_row([path], |row| row.get(0)).optional()?;
        blob.map(|blob| blob.unpack()).transpose()
    }

    /// Each project file whose text is kept, with that text, sorted by path.
    pub fn project_texts(&self) -> Result<Vec<(Name, String)>> {
        let mut texts = Vec::new();
        for (path, blob) in self.rows_of_other_files(SOURCES)? {
            texts.push((path, blob.unpack()?));
        }
        Ok(texts)
    }

    /// The project files that links rest on, and whose text is not kept. They are sorted.
    pub fn withheld_project_files(&self) -> Result<Vec<Name>> {
        let mut withheld = Vec::new();
        for (path, blob) in self.rows_of_other_files(DECLARED_KEYS)? {
            if file_blob(self.connection(), SOURCES, &path)?.is_some() {
                continue;
            }
            let declared: Vec<(u64, u64)> = blob.unpack()?;
            let keys = declared.into_iter().map(|(key, _)| key);
            if !self.files_looking_up(keys)?.is_empty() {
                withheld.push(path);
            }
        }
        Ok(withheld)
    }

    /// The rows of `table` that belong to files which are no source.
    fn rows_of_other_files(&self, table: &str) -> Result<Vec<(Name, Blob)>> {
        // A cross join makes SQLite start from the files, and so read none of the sources' rows.
        let select = format!(
            "SELECT path, value FROM files CROSS JOIN {table} ON id = file
             WHERE language IS NULL ORDER BY path"
        );
        let mut statement = self.connection().prepare_cached(&select)?;
        let rows = statement.query_map([], |row| Ok((name_at(row, 0)?, row.get(1)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

//! Puts files into the index, and takes them out.

use std::collections::{BTreeMap, HashMap, HashSet};

use rusqlite::{OptionalExtension, params};

use super::packing::{FilePostings, PackedUnits};
use super::postings::{FileId, Run, append, block_of, key_of, runs_of, slot_of};
use crate::sqlite::names::name_at;
use crate::sqlite::{Blob, Transaction};
use crate::terms::{Term, Vocabulary};
use crate::{Name, Result};

/// A refresh of `lexical.db` under way.
#[derive(Debug)]
pub struct LexicalWriter(pub Transaction);

/// A file to put into the index.
#[derive(Clone, Copy, Debug)]
pub struct Addition<'a> {
    /// Its path from the root.
    pub path: &'a str,
    /// Its language.
    pub language: &'a str,
    /// What [`LexicalWriter::stamps`] will give for it.
    pub stamp: i64,
    /// What it holds.
    pub units: &'a PackedUnits,
}

/// What is to change in one block.
#[derive(Default)]
struct BlockChange<'a> {
    /// The slots whose old runs go.
    emptied: HashSet<u32>,
    /// Each term whose row may change, with a run to add to it.
    edits: Vec<(Term, Option<Run<'a>>)>,
}

type Changes<'a> = BTreeMap<u32, BlockChange<'a>>;

impl LexicalWriter {
    /// The stamp that each indexed file was put with.
    pub fn stamps(&self) -> Result<HashMap<Name, i64>> {
        let mut select = self.0.connection.prepare("SELECT path, stamp FROM files")?;
        let rows = select.query_map([], |row| Ok((name_at(row, 0)?, row.get(1)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Takes the indexed file at `path` out.
    pub fn remove(&self, path: &str) -> Result<()> {
        self.remove_all(&[path])
    }

    /// Adds the file at `path`, in place of any that is indexed there.
    pub fn add(&self, path: &str, language: &str, stamp: i64, file: &PackedUnits) -> Result<()> {
        self.add_all(&[Addition {
            path,
            language,
            stamp,
            units: file,
        }])
    }

    /// Takes these files out. Files share rows, so this is much faster than one at a time.
    pub fn remove_all(&self, paths: &[&str]) -> Result<()> {
        let mut changes = Changes::new();
        for path in paths {
            self.take_out(path, &mut changes)?;
        }
        self.apply(changes)
    }

    /// Adds these files, each in place of any that is indexed at its path.
    pub fn add_all(&self, additions: &[Addition<'_>]) -> Result<()> {
        let mut vocabulary = Vocabulary::default();
        let mut path_postings = Vec::new();
        for addition in additions {
            path_postings.push(FilePostings::of_path(addition.path, &mut vocabulary)?);
        }
        let mut changes = Changes::new();
        let mut free_ids = self.free_ids()?;
        for (addition, of_path) in additions.iter().zip(&path_postings) {
            // A file keeps its id, so that the rows of the terms that it still has stay as they are.
            let old_id = self.take_out(addition.path, &mut changes)?;
            let id = old_id.unwrap_or_else(|| free_ids.take());
            let change = changes.entry(block_of(id)).or_default();
            let mut terms = Vec::new();
            for (term, entries) in addition.units.postings.iter().chain(of_path.iter()) {
                let slot = slot_of(id);
                change.edits.push((term, Some(Run { slot, entries })));
                terms.push(term);
            }
            self.put_file(id, addition, &terms)?;
        }
        self.apply(changes)
    }

    fn put_file(&self, id: FileId, addition: &Addition<'_>, terms: &[Term]) -> Result<()> {
        let Addition {
            path,
            language,
            stamp,
            units,
        } = addition;
        self.0.execute(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)",
            params![id, path, language, stamp, units.is_generated, units.shapes],
        )?;
        let insert_details = "INSERT INTO details VALUES (?, ?)";
        self.0.execute(insert_details, params![id, units.details])?;
        let insert_terms = "INSERT INTO terms VALUES (?, ?)";
        self.0
            .execute(insert_terms, params![id, Blob::pack(terms)?])
    }

    /// Deletes the file at `path`, if there is one, and notes that its postings must go.
    fn take_out(&self, path: &str, changes: &mut Changes<'_>) -> Result<Option<FileId>> {
        let connection = &self.0.connection;
        let mut delete_file =
            connection.prepare_cached("DELETE FROM files WHERE path = ? RETURNING id")?;
        let Some(id) = delete_file.query_row([path], |row| row.get(0)).optional()? else {
            return Ok(None);
        };
        self.0
            .execute("DELETE FROM details WHERE file = ?", params![id])?;
        let mut delete_terms =
            connection.prepare_cached("DELETE FROM terms WHERE file = ? RETURNING value")?;
        let terms: Blob = delete_terms.query_row([id], |row| row.get(0))?;

        let change = changes.entry(block_of(id)).or_default();
        change.emptied.insert(slot_of(id));
        for term in terms.unpack::<Vec<Term>>()? {
            change.edits.push((term, None));
        }
        Ok(Some(id))
    }

    fn free_ids(&self) -> Result<FreeIds> {
        let mut select = self.0.connection.prepare_cached("SELECT id FROM files")?;
        let used = select.query_map([], |row| row.get(0))?;
        Ok(FreeIds {
            used: used.collect::<rusqlite::Result<_>>()?,
            next: 0,
        })
    }

    fn apply(&self, changes: Changes<'_>) -> Result<()> {
        for (block, mut change) in changes {
            change.edits.sort_unstable_by_key(|(term, _)| *term);
            let is_new = self.is_empty(block)?;
            for of_term in change.edits.chunk_by(|left, right| left.0 == right.0) {
                let key = key_of(block, of_term[0].0);
                let old_row = if is_new { None } else { self.row(key)? };
                let mut runs = Vec::new();
                if let Some(old_row) = &old_row {
                    runs = runs_of(old_row)?;
                    runs.retain(|run| !change.emptied.contains(&run.slot));
                }
                runs.extend(of_term.iter().filter_map(|(_, run)| *run));
                self.replace_row(key, old_row.as_deref(), runs)?;
            }
        }
        Ok(())
    }

    fn is_empty(&self, block: u32) -> Result<bool> {
        let select = "SELECT 1 FROM postings WHERE key >= ?1 << ?2 AND key < (?1 + 1) << ?2";
        let mut select = self.0.connection.prepare_cached(select)?;
        Ok(!select.exists([block, Term::BITS])?)
    }

    fn row(&self, key: i64) -> Result<Option<Vec<u8>>> {
        let select = "SELECT value FROM postings WHERE key = ?";
        let mut select = self.0.connection.prepare_cached(select)?;
        Ok(select.query_row([key], |row| row.get(0)).optional()?)
    }

    fn replace_row(&self, key: i64, old_row: Option<&[u8]>, mut runs: Vec<Run<'_>>) -> Result<()> {
        if runs.is_empty() {
            let delete = "DELETE FROM postings WHERE key = ?";
            return self.0.execute(delete, params![key]);
        }
        // A file has two runs if the term is in its path too, and their order must not vary.
        runs.sort_unstable_by_key(|run| (run.slot, run.entries));
        let mut row = Vec::new();
        append(&runs, &mut row)?;
        if old_row == Some(&row) {
            return Ok(());
        }
        let insert = "INSERT OR REPLACE INTO postings VALUES (?, ?)";
        self.0.execute(insert, params![key, row])
    }
}

/// Hands out the lowest ids that no file has, so that blocks stay few however files come and go.
struct FreeIds {
    used: HashSet<FileId>,
    next: FileId,
}

impl FreeIds {
    fn take(&mut self) -> FileId {
        while !self.used.insert(self.next) {
            self.next += 1;
        }
        self.next
    }
}

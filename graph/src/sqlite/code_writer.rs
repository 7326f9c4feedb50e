//! Writes a refresh of the code class, touching only the rows that differ.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::SystemTime;

use rusqlite::types::ValueRef;
use rusqlite::{OptionalExtension, ToSql, params};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;

use super::code_reader::{declarations, file_blob, posted_sources};
use super::code_rows::{
    DECLARED_KEYS, FACTS, FileRow, LINK_DETAILS, LINKS, POSTED_KEYS, Posting, REACH, SOURCES,
    SYMBOLS, WANTED, posting_of_lookup,
};
use super::database::nanos_of;
use super::declaration_table::DeclarationRows;
use super::name_index::NameGroups;
use super::names::name_at;
use super::{Blob, DeclarationTable, PackedFile, PackedLinks, Transaction, index_rows};
use crate::{Name, Result, Symbol};

/// From one file in this many on, loading every declaration beats asking the store for each.
const SHARE_WORTH_LOADING: usize = 20;

/// What is left to do once the files are in.
#[derive(Debug)]
pub struct Linking {
    /// The files that were put, and each that looked up a key whose declarations have changed.
    pub paths: Vec<Name>,
    /// Every declaration, if the files are many. Otherwise ask [`CodeWriter::declarations`].
    pub declarations: Option<Arc<DeclarationTable>>,
}

/// Sorted rows for `names` and `declarations`. A first build has so many that it writes a share
/// with each file's links, while the other cores are linking.
#[derive(Debug)]
struct Backlog {
    names: Vec<(Name, FileRow)>,
    declarations: Arc<DeclarationTable>,
    shares: usize,
    shares_written: usize,
}

impl Backlog {
    /// Writes `count` more shares, or what is left.
    fn write(&mut self, transaction: &Transaction, count: usize) -> Result<()> {
        let from = self.shares_written;
        let to = self.shares.min(from + count);
        self.shares_written = to;
        let share_of = |rows: usize| rows * from / self.shares..rows * to / self.shares;
        let connection = &transaction.connection;
        let names = &self.names;
        index_rows::insert(connection, "names", share_of(names.len()), |at| {
            [(*names[at].0).into(), ValueRef::Integer(names[at].1.into())]
        })?;
        index_rows::insert(
            connection,
            "declarations",
            share_of(self.declarations.len()),
            |at| {
                let (key, file, value) = self.declarations.row(at);
                [
                    ValueRef::Integer(key),
                    ValueRef::Integer(file.into()),
                    value.into(),
                ]
            },
        )
    }
}

/// A refresh of `code.db` under way: put and remove files, ask which to link, put their links.
///
/// New index rows wait in memory and go in sorted, which is several times faster.
#[derive(Debug)]
pub struct CodeWriter {
    transaction: Transaction,
    has_earlier_files: bool,
    to_link: BTreeSet<Name>,
    changed_keys: FxHashSet<u64>,
    new_names: Vec<(Name, FileRow)>,
    new_declarations: DeclarationRows,
    backlog: Option<Backlog>,
    new_postings: Vec<(Posting, FileRow)>,
}

impl CodeWriter {
    /// Writes within `transaction`, which was begun with [`super::CODE_SCHEMA`].
    pub fn new(transaction: Transaction) -> Result<Self> {
        let has_earlier_files = transaction
            .connection
            .prepare("SELECT 1 FROM files")?
            .exists([])?;
        Ok(Self {
            transaction,
            has_earlier_files,
            to_link: BTreeSet::new(),
            changed_keys: FxHashSet::default(),
            new_names: Vec::new(),
            new_declarations: DeclarationRows::default(),
            backlog: None,
            new_postings: Vec::new(),
        })
    }

    /// Adds or replaces the file at `path`.
    pub fn put_file(&mut self, path: &str, file: PackedFile, indexed_at: SystemTime) -> Result<()> {
        let row = self.transaction.connection
            .prepare_cached(
                "INSERT INTO files (path, language, indexed_at, is_partial, symbols, line_count, outline, declared)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (path) DO UPDATE
                 SET language = ?2, indexed_at = ?3, is_partial = ?4, symbols = ?5, line_count = ?6,
                     outline = ?7, declared = ?8
                 RETURNING id",
            )?
            .query_row(
                params![
                    path,
                    file.language,
                    nanos_of(indexed_at),
                    file.is_partial,
                    file.symbol_count as i64,
                    file.line_count as i64,
                    file.outline as i64,
                    file.declared as i64
                ],
                |row| row.get(0),
            )?;
        self.replace_names(row, file.names, &file.name_groups)?;
        self.replace_declarations(row, file.declarations)?;
        if self.has_earlier_files && file.rows.is_empty() {
            // It may have been a project file, whose text was kept.
            self.execute("DELETE FROM sources WHERE file = ?", params![row])?;
        }
        for (table, blob) in &file.rows {
            self.put_row(table, row, blob)?;
        }
        if file.language.is_some() {
            self.to_link.insert(path.into());
        } else {
            self.replace_postings(row, &file.words)?;
            self.replace_wanted(row, &[])?;
        }
        Ok(())
    }

    /// Removes the file at `path`, if it is there.
    pub fn remove_file(&mut self, path: &str) -> Result<()> {
        let Some(row) = self.file_row(path)? else {
            return Ok(());
        };
        self.replace_names(row, BTreeSet::new(), &NameGroups::default())?;
        self.replace_declarations(row, Vec::new())?;
        self.replace_postings(row, &[])?;
        for table in [
            SOURCES,
            SYMBOLS,
            FACTS,
            LINKS,
            LINK_DETAILS,
            REACH,
            DECLARED_KEYS,
            POSTED_KEYS,
            WANTED,
        ] {
            self.execute(&format!("DELETE FROM {table} WHERE file = ?"), params![row])?;
        }
        self.execute("DELETE FROM files WHERE id = ?", params![row])
    }

    /// Ends the changes to files.
    pub fn files_to_link(&mut self) -> Result<Linking> {
        let mut paths = std::mem::take(&mut self.to_link);
        let keys = self.changed_keys.drain().map(posting_of_lookup);
        paths.extend(posted_sources(&self.transaction.connection, keys)?);

        let mut names = std::mem::take(&mut self.new_names);
        names.sort_unstable();
        // Only a first build links against the new rows, and so needs their paths.
        let owners = if self.has_earlier_files {
            FxHashMap::default()
        } else {
            self.paths_by_row()?
        };
        let new = Arc::new(std::mem::take(&mut self.new_declarations).into_table(owners));
        let mut backlog = Backlog {
            names,
            declarations: Arc::clone(&new),
            shares: paths.len().max(1),
            shares_written: 0,
        };
        let declarations = if self.has_earlier_files {
            backlog.write(&self.transaction, backlog.shares)?;
            self.declarations_if_worth_loading(paths.len())?
        } else {
            if let Some(draft) = &mut self.transaction.draft {
                draft.start_flush();
            }
            self.backlog = Some(backlog);
            Some(new)
        };
        Ok(Linking {
            paths: paths.into_iter().collect(),
            declarations,
        })
    }

    /// Every declaration, if so many files are to be linked that loading them all pays.
    fn declarations_if_worth_loading(
        &self,
        files_to_link: usize,
    ) -> Result<Option<Arc<DeclarationTable>>> {
        let connection = &self.transaction.connection;
        let last_row = "SELECT ifnull(max(id), 0) FROM files";
        let files: FileRow = connection.query_row(last_row, [], |row| row.get(0))?;
        if files_to_link * SHARE_WORTH_LOADING <= files as usize {
            return Ok(None);
        }
        Ok(Some(Arc::new(self.all_declarations()?)))
    }

    /// The facts of the file at `path`.
    pub fn facts(&self, path: &str) -> Result<Option<Blob>> {
        file_blob(&self.transaction.connection, FACTS, path)
    }

    /// What is declared under `key`, and by which file.
    pub fn declarations(&self, key: u64) -> Result<Vec<(Name, Blob)>> {
        declarations(&self.transaction.connection, key)
    }

    fn paths_by_row(&self) -> Result<FxHashMap<FileRow, Name>> {
        let mut statement = self
            .transaction
            .connection
            .prepare("SELECT id, path FROM files")?;
        let rows = statement.query_map([], |row| Ok((row.get(0)?, name_at(row, 1)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    fn all_declarations(&self) -> Result<DeclarationTable> {
        let select = "SELECT key, file, value FROM declarations";
        let mut statement = self.transaction.connection.prepare(select)?;
        let mut rows = statement.query([])?;
        let mut all = DeclarationRows::default();
        while let Some(row) = rows.next()? {
            let value = row.get_ref(2)?.as_blob().unwrap_or_default();
            all.push(row.get::<_, i64>(0)? as u64, row.get(1)?, value);
        }
        Ok(all.into_table(self.paths_by_row()?))
    }

    /// Replaces the links of the file at `path`.
    pub fn put_links(&mut self, path: &str, links: &PackedLinks) -> Result<()> {
        let row = self
            .file_row(path)?
            .ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        self.execute(
            "UPDATE files SET edges = ?, unresolved_calls = ?, links_hash = ? WHERE id = ?",
            params![
                links.edge_count as i64,
                links.unresolved_count as i64,
                links.links.hash() as i64,
                row
            ],
        )?;
        self.put_row(LINKS, row, &links.links)?;
        for (table, blob) in &links.rows {
            self.put_row(table, row, blob)?;
        }
        self.replace_wanted(row, &links.wanted)?;
        if let Some(backlog) = &mut self.backlog {
            backlog.write(&self.transaction, 1)?;
        }
        self.replace_postings(row, &links.postings)
    }

    /// Writes what is still waiting, and hands the transaction back to be committed.
    pub fn finish(mut self) -> Result<Transaction> {
        if let Some(mut backlog) = self.backlog.take() {
            backlog.write(&self.transaction, backlog.shares)?;
        }
        let mut postings = self.new_postings;
        // Key and file are compared as one number.
        postings.sort_unstable_by_key(|&(key, file)| i64::from(key) << 32 | i64::from(file));
        index_rows::insert(
            &self.transaction.connection,
            "postings",
            0..postings.len(),
            |at| {
                let (key, file) = postings[at];
                [key.into(), file.into()].map(ValueRef::Integer)
            },
        )?;
        Ok(self.transaction)
    }

    fn replace_names(
        &mut self,
        row: FileRow,
        mut names: BTreeSet<Name>,
        groups: &NameGroups,
    ) -> Result<()> {
        let old: Vec<Symbol> = self.stored(SYMBOLS, row)?;
        let old_names: BTreeSet<_> = old.into_iter().map(|symbol| symbol.name).collect();
        if names == old_names {
            return Ok(());
        }
        groups.store(&self.transaction, row)?;
        for name in old_names {
            if !names.remove(&name) {
                let delete = "DELETE FROM names WHERE name = ? AND file = ?";
                self.execute(delete, params![&*name, row])?;
            }
        }
        // The names are copied, because keeping a parsing thread's memory scatters its later
        // allocations.
        self.new_names
            .extend(names.iter().map(|name| (Name::new(name), row)));
        Ok(())
    }

    fn replace_declarations(&mut self, row: FileRow, new: Vec<(u64, Blob)>) -> Result<()> {
        let old: Vec<(u64, u64)> = self.stored(DECLARED_KEYS, row)?;
        let summary: Vec<_> = new
            .iter()
            .map(|(key, value)| (*key, value.hash()))
            .collect();
        if summary == old {
            return Ok(());
        }
        let mut outdated: FxHashSet<_> = old.into_iter().collect();
        for ((key, value), entry) in new.into_iter().zip(&summary) {
            if !outdated.remove(entry) {
                self.note_change(key);
                self.new_declarations.push(key, row, value.as_bytes());
            }
        }
        for (key, _) in outdated {
            self.note_change(key);
            let delete = "DELETE FROM declarations WHERE key = ? AND file = ?";
            self.execute(delete, params![key as i64, row])?;
        }
        self.put_row(DECLARED_KEYS, row, &Blob::pack(&summary)?)
    }

    fn replace_wanted(&self, row: FileRow, names: &[Name]) -> Result<()> {
        if self.has_earlier_files {
            self.execute("DELETE FROM wanted WHERE file = ?", params![row])?;
        }
        for name in names {
            self.execute("INSERT INTO wanted VALUES (?, ?)", params![row, &**name])?;
        }
        Ok(())
    }

    fn note_change(&mut self, key: u64) {
        if self.has_earlier_files {
            self.changed_keys.insert(key);
        }
    }

    /// Replaces the postings of a file with `new`, which is sorted.
    fn replace_postings(&mut self, row: FileRow, new: &[Posting]) -> Result<()> {
        let old: Vec<Posting> = self.stored(POSTED_KEYS, row)?;
        if old == new {
            return Ok(());
        }
        for key in old.iter().filter(|key| new.binary_search(key).is_err()) {
            let delete = "DELETE FROM postings WHERE key = ? AND file = ?";
            self.execute(delete, params![key, row])?;
        }
        let added = new.iter().filter(|key| old.binary_search(key).is_err());
        self.new_postings.extend(added.map(|key| (*key, row)));
        self.put_row(POSTED_KEYS, row, &Blob::pack(new)?)
    }

    fn file_row(&self, path: &str) -> Result<Option<FileRow>> {
        let select = "SELECT id FROM files WHERE path = ?";
        let mut statement = self.transaction.connection.prepare_cached(select)?;
        Ok(statement.query_row([path], |row| row.get(0)).optional()?)
    }

    fn stored<T: DeserializeOwned + Default>(&self, table: &str, row: FileRow) -> Result<T> {
        let select = format!("SELECT value FROM {table} WHERE file = ?");
        let mut statement = self.transaction.connection.prepare_cached(&select)?;
        let blob: Option<Blob> = statement.query_row([row], |row| row.get(0)).optional()?;
        match blob {
            Some(blob) => blob.unpack(),
            None => Ok(T::default()),
        }
    }

    fn put_row(&self, table: &str, row: FileRow, blob: &Blob) -> Result<()> {
        let insert = format!("INSERT OR REPLACE INTO {table} VALUES (?, ?)");
        self.execute(&insert, params![row, blob])
    }

    fn execute(&self, statement: &str, values: &[&dyn ToSql]) -> Result<()> {
        self.transaction.execute(statement, values)
    }
}

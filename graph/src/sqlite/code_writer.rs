//! Writes a refresh of the code class, touching only the rows that differ.

use std::collections::BTreeSet;
use std::time::SystemTime;

use rusqlite::{OptionalExtension, ToSql, params};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::code_reader::{file_blob, name_at, posted_paths};
use super::code_rows::{
    DECLARED_KEYS, FACTS, LINKS, LinkRows, POSTED_KEYS, Posting, SOURCES, SYMBOLS,
    posting_of_lookup, posting_of_target, posting_of_unresolved,
};
use super::database::nanos_of;
use super::{Blob, Transaction};
use crate::{Links, Name, Result, Symbol};

type FileRow = i64;

/// One extracted file, ready to store. Packing is the costly part, and needs no store.
#[derive(Debug)]
pub struct PackedFile {
    language: Option<&'static str>,
    is_partial: bool,
    symbol_count: usize,
    line_count: usize,
    /// A hash of the symbols' ids and kinds.
    outline: u64,
    names: BTreeSet<Name>,
    declarations: Vec<(u64, Blob)>,
    rows: Vec<(&'static str, Blob)>,
}

impl PackedFile {
    /// A file that only declares things for the linker, such as `Cargo.toml`.
    pub fn project_file(declarations: &[(u64, impl Serialize)], is_partial: bool) -> Result<Self> {
        let packed = declarations
            .iter()
            .map(|(key, value)| Ok((*key, Blob::pack(value)?)));
        Ok(Self {
            language: None,
            is_partial,
            symbol_count: 0,
            line_count: 0,
            outline: 0,
            names: BTreeSet::new(),
            declarations: packed.collect::<Result<_>>()?,
            rows: Vec::new(),
        })
    }

    /// Makes it a source file of the graph, with the `facts` from which it is linked.
    pub fn with_source(
        mut self,
        language: &'static str,
        text: &str,
        symbols: &[Symbol],
        facts: &impl Serialize,
    ) -> Result<Self> {
        self.language = Some(language);
        self.symbol_count = symbols.len();
        self.outline = Blob::pack(
            &symbols
                .iter()
                .map(|symbol| (&symbol.id, symbol.kind))
                .collect::<Vec<_>>(),
        )?
        .hash();
        self.line_count = text.lines().count();
        self.names = symbols.iter().map(|symbol| symbol.name.clone()).collect();
        self.rows = vec![
            (SOURCES, Blob::pack(text)?),
            (SYMBOLS, Blob::pack(symbols)?),
            (FACTS, Blob::pack(facts)?),
        ];
        Ok(self)
    }
}

/// One linked file, ready to store.
#[derive(Debug)]
pub struct PackedLinks {
    links: Blob,
    edge_count: usize,
    unresolved_count: usize,
    postings: Vec<Posting>,
}

impl PackedLinks {
    /// Packs the links of the file at `path`, and the keys that the linker looked up for them.
    pub fn new(path: &str, links: &Links, lookups: &[u64]) -> Result<Self> {
        let targets = links.edges.iter().map(|edge| posting_of_target(&edge.to));
        let unresolved = links.unresolved.iter();
        let mut postings: Vec<_> = targets
            .chain(unresolved.map(|call| posting_of_unresolved(&call.name)))
            .chain(lookups.iter().copied().map(posting_of_lookup))
            .collect();
        postings.sort_unstable();
        postings.dedup();
        Ok(Self {
            links: Blob::pack(&LinkRows::new(path, links))?,
            edge_count: links.edges.len(),
            unresolved_count: links.unresolved.len(),
            postings,
        })
    }
}

/// A refresh of `code.db` under way: put and remove files, ask which to link, put their links.
///
/// New index rows wait in memory and go in sorted, which is several times faster.
#[derive(Debug)]
pub struct CodeWriter {
    transaction: Transaction,
    to_link: BTreeSet<Name>,
    changed_keys: FxHashSet<u64>,
    new_names: Vec<(Name, FileRow)>,
    new_declarations: Vec<(i64, FileRow, Blob)>,
    new_postings: Vec<(Posting, FileRow)>,
}

impl CodeWriter {
    /// Writes within `transaction`, which was begun with [`super::CODE_SCHEMA`].
    pub fn new(transaction: Transaction) -> Self {
        Self {
            transaction,
            to_link: BTreeSet::new(),
            changed_keys: FxHashSet::default(),
            new_names: Vec::new(),
            new_declarations: Vec::new(),
            new_postings: Vec::new(),
        }
    }

    /// Adds or replaces the file at `path`.
    pub fn put_file(&mut self, path: &str, file: PackedFile, indexed_at: SystemTime) -> Result<()> {
        let row = (self.transaction.connection)
            .prepare_cached(
                "INSERT INTO files (path, language, indexed_at, is_partial, symbols, line_count, outline)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (path) DO UPDATE
                 SET language = ?2, indexed_at = ?3, is_partial = ?4, symbols = ?5, line_count = ?6,
                     outline = ?7
                 RETURNING id",
            )?
            .query_row(
                params![
                    path,
                    file.language,
                    nanos_of(indexed_at),
                    file.is_partial,
                    file.symbol_count as i64,
                    file.line_count as i64, file.outline as i64
                ],
                |row| row.get(0),
            )?;
        self.replace_names(row, file.names)?;
        self.replace_declarations(row, file.declarations)?;
        for (table, blob) in &file.rows {
            self.put_row(table, row, blob)?;
        }
        if file.language.is_some() {
            self.to_link.insert(path.into());
        }
        Ok(())
    }

    /// Removes the file at `path`, if it is there.
    pub fn remove_file(&mut self, path: &str) -> Result<()> {
        let Some(row) = self.file_row(path)? else {
            return Ok(());
        };
        self.replace_names(row, BTreeSet::new())?;
        self.replace_declarations(row, Vec::new())?;
        self.replace_postings(row, &[])?;
        for table in [SOURCES, SYMBOLS, FACTS, LINKS, DECLARED_KEYS, POSTED_KEYS] {
            self.execute(&format!("DELETE FROM {table} WHERE file = ?"), params![row])?;
        }
        self.execute("DELETE FROM files WHERE id = ?", params![row])
    }

    /// Ends the changes to files. Returns those that were put, and each file that looked up a
    /// key whose declarations have changed.
    pub fn files_to_link(&mut self) -> Result<Vec<Name>> {
        let mut names = std::mem::take(&mut self.new_names);
        names.sort_unstable();
        let connection = &self.transaction.connection;
        let mut insert = connection.prepare("INSERT INTO names VALUES (?, ?)")?;
        for (name, row) in names {
            insert.execute(params![&*name, row])?;
        }
        let mut declarations = std::mem::take(&mut self.new_declarations);
        declarations.sort_unstable_by_key(|(key, row, _)| (*key, *row));
        let mut insert = connection.prepare("INSERT INTO declarations VALUES (?, ?, ?)")?;
        for (key, row, value) in declarations {
            insert.execute(params![key, row, value])?;
        }

        let mut to_link = std::mem::take(&mut self.to_link);
        if connection.prepare("SELECT 1 FROM postings")?.exists([])? {
            let keys = self.changed_keys.drain().map(posting_of_lookup);
            to_link.extend(posted_paths(connection, keys)?);
        }
        Ok(to_link.into_iter().collect())
    }

    /// The facts of the file at `path`.
    pub fn facts(&self, path: &str) -> Result<Option<Blob>> {
        file_blob(&self.transaction.connection, FACTS, path)
    }

    /// What is declared under `key`, and by which file.
    pub fn declarations(&self, key: u64) -> Result<Vec<(Name, Blob)>> {
        let select = "SELECT path, value FROM declarations JOIN files ON id = file WHERE key = ?";
        let mut statement = self.transaction.connection.prepare_cached(select)?;
        let rows = statement.query_map([key as i64], |row| Ok((name_at(row, 0)?, row.get(1)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Every declaration with its key and file, sorted by key, for linking many files at once.
    pub fn all_declarations(&self) -> Result<Vec<(u64, Name, Blob)>> {
        let connection = &self.transaction.connection;
        let paths: FxHashMap<FileRow, Name> = (connection.prepare("SELECT id, path FROM files")?)
            .query_map([], |row| Ok((row.get(0)?, name_at(row, 1)?)))?
            .collect::<rusqlite::Result<_>>()?;
        let mut statement = connection.prepare("SELECT key, file, value FROM declarations")?;
        let rows = statement.query_map([], |row| {
            let path = paths
                .get(&row.get(1)?)
                .ok_or(rusqlite::Error::QueryReturnedNoRows)?;
            Ok((row.get::<_, i64>(0)? as u64, path.clone(), row.get(2)?))
        })?;
        let mut all: Vec<_> = rows.collect::<rusqlite::Result<_>>()?;
        all.sort_by_key(|(key, _, _)| *key);
        Ok(all)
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
        self.replace_postings(row, &links.postings)
    }

    /// Writes what is still waiting, and hands the transaction back to be committed.
    pub fn finish(mut self) -> Result<Transaction> {
        self.new_postings.sort_unstable();
        let connection = &self.transaction.connection;
        let mut insert = connection.prepare("INSERT INTO postings VALUES (?, ?)")?;
        for (key, row) in self.new_postings {
            insert.execute(params![key, row])?;
        }
        drop(insert);
        Ok(self.transaction)
    }

    fn replace_names(&mut self, row: FileRow, mut names: BTreeSet<Name>) -> Result<()> {
        let old: Vec<Symbol> = self.stored(SYMBOLS, row)?;
        for name in old
            .into_iter()
            .map(|symbol| symbol.name)
            .collect::<BTreeSet<_>>()
        {
            if !names.remove(&name) {
                let delete = "DELETE FROM names WHERE name = ? AND file = ?";
                self.execute(delete, params![&*name, row])?;
            }
        }
        self.new_names
            .extend(names.into_iter().map(|name| (name, row)));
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
                self.changed_keys.insert(key);
                self.new_declarations.push((key as i64, row, value));
            }
        }
        for (key, _) in outdated {
            self.changed_keys.insert(key);
            let delete = "DELETE FROM declarations WHERE key = ? AND file = ?";
            self.execute(delete, params![key as i64, row])?;
        }
        self.put_row(DECLARED_KEYS, row, &Blob::pack(&summary)?)
    }

    /// `new` is sorted.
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
        blob.map_or_else(|| Ok(T::default()), |blob| blob.unpack())
    }

    fn put_row(&self, table: &str, row: FileRow, blob: &Blob) -> Result<()> {
        let insert = format!("INSERT OR REPLACE INTO {table} VALUES (?, ?)");
        self.execute(&insert, params![row, blob])
    }

    fn execute(&self, statement: &str, values: &[&dyn ToSql]) -> Result<()> {
        self.transaction
            .connection
            .prepare_cached(statement)?
            .execute(values)?;
        Ok(())
    }
}

//! Answers [`CodeGraph`] reads from a snapshot of `code.db`.

use std::collections::BTreeSet;
use std::sync::PoisonError;

use rusqlite::{Connection, OptionalExtension, Row};
use rustc_hash::FxHashSet;

use super::Blob;
use super::blob::decode;
use super::code_rows::{
    LINK_DETAILS, LINKS, Posting, SYMBOLS, posting_of_overrider, posting_of_routes,
    posting_of_target, posting_of_unresolved,
};
use super::database::{Snapshot, time_from_nanos};
use super::detail_rows::{DetailHead, DetailRows};
use super::edge_index::EdgeIndex;
use super::link_rows::{LinkRows, NodeRef};
use super::names::{name_at, paths_for};
use super::reopened_links::IndexedLinks;
use crate::routes::Route;
use crate::{
    CodeGraph, Counts, Edge, EdgeKind, File, FileGraph, InheritedUse, Links, Name, NodeId, Result,
    SpecialImport, Symbol, UnresolvedCall, UnresolvedUse,
};

/// A read about this many nodes is a step of a walk that will open most files several times.
const NODES_WORTH_AN_INDEX: usize = 400;
const MOST_EDGES_IN_MEMORY: u64 = 2_000_000;

const FILES: &str =
    "SELECT path, language, indexed_at, line_count FROM files WHERE language IS NOT NULL";

/// The code graph in a snapshot that was opened with [`super::CODE_SCHEMA`].
#[derive(Debug)]
pub struct SqliteCodeGraph(pub Box<Snapshot>);

impl SqliteCodeGraph {
    /// For each source file, in path order: a number that differs whenever it has been parsed
    /// again, and a hash of its links. A mirror compares these.
    pub fn digests(&self) -> Result<Vec<(Name, [i64; 2])>> {
        let select = "SELECT path, indexed_at, links_hash FROM files WHERE language IS NOT NULL ORDER BY path";
        let mut statement = self.connection().prepare(select)?;
        let rows =
            statement.query_map([], |row| Ok((name_at(row, 0)?, [row.get(1)?, row.get(2)?])))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// A hash of which symbols there are. Edits that only change bodies or move lines keep it.
    pub fn outline(&self) -> Result<u64> {
        let mut statement = self
            .connection()
            .prepare("SELECT outline FROM files WHERE symbols > 0")?;
        let mut sum = 0_u64;
        for hash in statement.query_map([], |row| row.get::<_, i64>(0))? {
            sum = sum.wrapping_add(hash? as u64);
        }
        Ok(sum)
    }

    /// Each file that has symbols, with its share of [`Self::outline`].
    pub fn file_outlines(&self) -> Result<Vec<(Name, u64)>> {
        let select = "SELECT path, outline FROM files WHERE symbols > 0";
        let mut statement = self.connection().prepare(select)?;
        let rows = statement.query_map([], |row| {
            let path = row.get_ref(0)?.as_str()?;
            Ok((Name::from(path), row.get::<_, i64>(1)? as u64))
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The first `most` files of which a syntax error or a limit may have left part out, sorted.
    pub fn partial_files(&self, most: usize) -> Result<Vec<Name>> {
        let select = "SELECT path FROM files WHERE is_partial ORDER BY path LIMIT ?";
        let most = i64::try_from(most).unwrap_or(i64::MAX);
        let paths = paths_for(self.connection(), select, [most])?;
        Ok(paths.into_iter().collect())
    }

    /// The files that declare something under `key`.
    pub fn files_declaring(&self, key: u64) -> Result<BTreeSet<Name>> {
        let select = "SELECT path FROM declarations JOIN files ON id = file WHERE key = ?";
        paths_for(self.connection(), select, [key as i64])
    }

    /// Whether any file does.
    pub fn is_declared(&self, key: u64) -> Result<bool> {
        let select = "SELECT 1 FROM declarations WHERE key = ?";
        let mut statement = self.connection().prepare_cached(select)?;
        Ok(statement.exists([key as i64])?)
    }

    /// The imports in the file at `path` that don't take effect when it is loaded, sorted.
    pub fn special_imports(&self, path: &str) -> Result<Vec<SpecialImport>> {
        Ok(self.detail_head(path)?.special_imports)
    }

    pub(super) fn connection(&self) -> &Connection {
        &self.0.connection
    }

    /// All edges in memory, if they are there already or `node_count` nodes make that worth it.
    fn edge_index(&self, node_count: usize) -> Result<Option<&EdgeIndex>> {
        if self.0.edges.get().is_none() && node_count >= NODES_WORTH_AN_INDEX {
            let mut index = None;
            if self.counts()?.edges <= MOST_EDGES_IN_MEMORY {
                index = Some(EdgeIndex::load(self.connection(), LINKS)?);
            }
            self.0.edges.get_or_init(|| index);
        }
        Ok(self.0.edges.get().and_then(Option::as_ref))
    }

    /// Adds the links of the file at `path` that pass the filters `into` a list.
    fn collect_links(
        &self,
        path: &Name,
        keep_edge: impl Fn(NodeRef<'_>, EdgeKind, NodeRef<'_>) -> bool,
        keep_call: impl Fn(NodeRef<'_>, &str) -> bool,
        into: &mut Links,
    ) -> Result<()> {
        let Some(blob) = file_blob(self.connection(), LINKS, path)? else {
            return Ok(());
        };
        let bytes = blob.open()?;
        let rows = LinkRows::read(&bytes)?;
        into.edges.extend(rows.edges(path, keep_edge));
        into.unresolved.extend(rows.unresolved(keep_call));
        Ok(())
    }

    fn detail_head(&self, path: &str) -> Result<DetailHead> {
        match file_blob(self.connection(), LINK_DETAILS, path)? {
            Some(blob) => blob.unpack(),
            None => Ok(DetailHead::default()),
        }
    }

    fn all_links(&self, path: &Name) -> Result<Links> {
        let mut links = Links::default();
        self.collect_links(path, |_, _, _| true, |_, _| true, &mut links)?;
        Ok(links)
    }

    /// Hands `read` the links of the file at `path`, if it is read so often for a few `nodes` that
    /// they are kept in memory. Returns whether it did.
    fn read_kept_links(
        &self,
        path: &Name,
        nodes: &[NodeId],
        read: impl FnOnce(&IndexedLinks),
    ) -> Result<bool> {
        if nodes.len() >= NODES_WORTH_AN_INDEX {
            return Ok(false);
        }
        let reopened = self.0.reopened.lock();
        let mut reopened = reopened.unwrap_or_else(PoisonError::into_inner);
        let kept = reopened.read(path, || self.all_links(path))?;
        Ok(kept.map(read).is_some())
    }

    fn symbols_where<'p>(
        &self,
        paths: impl IntoIterator<Item = &'p Name>,
        keep: impl Fn(&Symbol) -> bool,
    ) -> Result<Vec<Symbol>> {
        let mut found = Vec::new();
        for path in paths.into_iter().collect::<BTreeSet<_>>() {
            if let Some(blob) = file_blob(self.connection(), SYMBOLS, path)? {
                found.extend(blob.unpack::<Vec<Symbol>>()?.into_iter().filter(&keep));
            }
        }
        Ok(found)
    }
}

impl CodeGraph for SqliteCodeGraph {
    fn counts(&self) -> Result<Counts> {
        let sums = "SELECT count(language), total(symbols), total(edges), total(unresolved_calls)
                    FROM files";
        Ok(self.connection().query_row(sums, [], |row| {
            let count = |column| row.get::<_, f64>(column).map(|count| count as u64);
            Ok(Counts {
                files: count(0)?,
                symbols: count(1)?,
                edges: count(2)?,
                unresolved_calls: count(3)?,
            })
        })?)
    }

    fn all_files(&self) -> Result<Vec<File>> {
        let mut statement = self
            .connection()
            .prepare(&format!("{FILES} ORDER BY path"))?;
        Ok(statement
            .query_map([], file_of)?
            .collect::<rusqlite::Result<_>>()?)
    }

    fn files(&self, paths: &[Name]) -> Result<Vec<File>> {
        let mut statement = self
            .connection()
            .prepare_cached(&format!("{FILES} AND path = ?"))?;
        let mut files = Vec::new();
        for path in paths {
            if let Some(file) = statement.query_row([&**path], file_of).optional()? {
                files.push(file);
            }
        }
        Ok(files)
    }

    fn source(&self, path: &str) -> Result<Option<String>> {
        self.source_text(path)
    }

    fn symbol_names(&self, keep: &mut dyn FnMut(&str) -> bool) -> Result<Vec<Name>> {
        let mut statement = self
            .connection()
            .prepare("SELECT name FROM names ORDER BY name")?;
        let mut rows = statement.query([])?;
        let mut names: Vec<Name> = Vec::new();
        while let Some(row) = rows.next()? {
            let name = row.get_ref(0)?.as_str().map_err(rusqlite::Error::from)?;
            if keep(name) && names.last().is_none_or(|last| last != name) {
                names.push(name.into());
            }
        }
        Ok(names)
    }

    fn symbol_names_with(
        &self,
        pieces: &[&str],
        keep: &mut dyn FnMut(&str) -> bool,
    ) -> Result<Vec<Name>> {
        super::name_index::names_with(self.connection(), pieces, keep)
    }

    fn symbols_named(&self, names: &[Name]) -> Result<Vec<Symbol>> {
        let select = "SELECT path FROM names JOIN files ON id = file WHERE name = ?";
        let wanted: FxHashSet<&str> = names.iter().map(|name| &**name).collect();
        let paths = paths_for(self.connection(), select, wanted.iter())?;
        self.symbols_where(&paths, |symbol| wanted.contains(&*symbol.name))
    }

    fn symbols_in(&self, paths: &[Name]) -> Result<Vec<Symbol>> {
        self.symbols_where(paths, |_| true)
    }

    fn symbols(&self, ids: &[NodeId]) -> Result<Vec<Symbol>> {
        let wanted: FxHashSet<_> = ids.iter().filter(|id| !id.is_file()).collect();
        let paths = wanted.iter().map(|id| &id.path);
        self.symbols_where(paths, |symbol| wanted.contains(&symbol.id))
    }

    fn edges_into(&self, targets: &[NodeId], kinds: &[EdgeKind]) -> Result<Vec<Edge>> {
        if let Some(index) = self.edge_index(targets.len())? {
            return Ok(index.edges_into(targets, kinds));
        }
        let wanted = node_refs(targets);
        let mut found = Links::default();
        for owner in posted_paths(self.connection(), targets.iter().map(posting_of_target))? {
            let collect = |kept: &IndexedLinks| {
                let edges = kept.edges_into(targets);
                let edges = edges.filter(|edge| kinds.contains(&edge.kind));
                found.edges.extend(edges.cloned());
            };
            if self.read_kept_links(&owner, targets, collect)? {
                continue;
            }
            self.collect_links(
                &owner,
                |_, kind, to| kinds.contains(&kind) && wanted.contains(&to),
                |_, _| false,
                &mut found,
            )?;
        }
        Ok(found.edges)
    }

    fn edges_from(&self, sources: &[NodeId], kind: EdgeKind) -> Result<Vec<Edge>> {
        if kind == EdgeKind::Overrides
            && let Some(index) = self.edge_index(sources.len())?
        {
            return Ok(index.overrides_from(sources));
        }
        let wanted = node_refs(sources);
        let mut found = Links::default();
        let mut owners: BTreeSet<_> = distinct_paths(sources).into_iter().cloned().collect();
        if kind == EdgeKind::Overrides {
            let keys = sources.iter().map(posting_of_overrider);
            owners.extend(posted_paths(self.connection(), keys)?);
        }
        for owner in &owners {
            let collect = |kept: &IndexedLinks| {
                let edges = kept.edges_from(sources).filter(|edge| edge.kind == kind);
                found.edges.extend(edges.cloned());
            };
            if self.read_kept_links(owner, sources, collect)? {
                continue;
            }
            self.collect_links(
                owner,
                |from, own_kind, _| own_kind == kind && wanted.contains(&from),
                |_, _| false,
                &mut found,
            )?;
        }
        Ok(found.edges)
    }

    fn calls_from(&self, callers: &[NodeId]) -> Result<Links> {
        let wanted = node_refs(callers);
        let mut found = Links::default();
        for owner in distinct_paths(callers) {
            let collect = |kept: &IndexedLinks| {
                let edges = kept.edges_from(callers);
                let calls = edges.filter(|edge| edge.kind == EdgeKind::Calls);
                found.edges.extend(calls.cloned());
                found
                    .unresolved
                    .extend(kept.unresolved_from(callers).cloned());
            };
            if self.read_kept_links(owner, callers, collect)? {
                continue;
            }
            self.collect_links(
                owner,
                |from, kind, _| kind == EdgeKind::Calls && wanted.contains(&from),
                |from, _| wanted.contains(&from),
                &mut found,
            )?;
        }
        Ok(found)
    }

    fn unresolved_calls_named(&self, name: &str) -> Result<Vec<UnresolvedCall>> {
        let mut found = Links::default();
        for owner in posted_paths(self.connection(), [posting_of_unresolved(name)])? {
            self.collect_links(
                &owner,
                |_, _, _| false,
                |_, called| called == name,
                &mut found,
            )?;
        }
        Ok(found.unresolved)
    }

    fn unresolved_uses_named(&self, name: &str) -> Result<Vec<UnresolvedUse>> {
        let mut found = Vec::new();
        for path in posted_paths(self.connection(), [posting_of_unresolved(name)])? {
            if let Some(blob) = file_blob(self.connection(), LINK_DETAILS, &path)? {
                decode::<DetailRows<'_>>(&blob.open()?)?.collect_uses(&path, name, &mut found);
            }
        }
        Ok(found)
    }

    fn other_builds(&self, path: &str) -> Result<Vec<NodeId>> {
        Ok(self.detail_head(path)?.other_builds)
    }

    fn routes(&self) -> Result<Vec<Route>> {
        let mut found = Vec::new();
        for path in posted_paths(self.connection(), [posting_of_routes()])? {
            found.extend(self.detail_head(&path)?.routes);
        }
        Ok(found)
    }

    fn inherited_uses(&self, path: &str) -> Result<Vec<InheritedUse>> {
        Ok(self.detail_head(path)?.inherited_uses)
    }

    fn count_users(&self, target: &NodeId) -> Result<usize> {
        let select = "SELECT count(*) FROM postings WHERE key = ?";
        let mut select = self.connection().prepare_cached(select)?;
        let count: u32 = select.query_row([posting_of_target(target)], |row| row.get(0))?;
        Ok(count as usize)
    }

    fn file_graphs(&self, paths: &[Name]) -> Result<Vec<FileGraph>> {
        let part_of = |file: File| {
            let links = self.all_links(&file.path)?;
            let symbols = self.symbols_where([&file.path], |_| true)?;
            Ok(FileGraph {
                file,
                symbols,
                links,
            })
        };
        self.files(paths)?.into_iter().map(part_of).collect()
    }
}

fn node_refs(ids: &[NodeId]) -> FxHashSet<NodeRef<'_>> {
    ids.iter().map(|id| (&*id.path, &*id.symbol)).collect()
}

fn distinct_paths(ids: &[NodeId]) -> BTreeSet<&Name> {
    ids.iter().map(|id| &id.path).collect()
}

/// The row of `table` for the file at `path`.
pub(crate) fn file_blob(connection: &Connection, table: &str, path: &str) -> Result<Option<Blob>> {
    let select = format!("SELECT value FROM {table} JOIN files ON id = file WHERE path = ?");
    let mut statement = connection.prepare_cached(&select)?;
    Ok(statement.query_row([path], |row| row.get(0)).optional()?)
}

/// The files that posted one of `keys`.
pub(crate) fn posted_paths(
    connection: &Connection,
    keys: impl IntoIterator<Item = Posting>,
) -> Result<BTreeSet<Name>> {
    let select = "SELECT path FROM postings JOIN files ON id = file WHERE key = ?";
    paths_for(connection, select, keys)
}

/// The source files among those that posted one of `keys`. A text file's word may share a key.
pub(crate) fn posted_sources(
    connection: &Connection,
    keys: impl IntoIterator<Item = Posting>,
) -> Result<BTreeSet<Name>> {
    let select =
        "SELECT path FROM postings JOIN files ON id = file WHERE key = ? AND language IS NOT NULL";
    paths_for(connection, select, keys)
}

/// What is declared under `key`, and by which file.
pub(crate) fn declarations(connection: &Connection, key: u64) -> Result<Vec<(Name, Blob)>> {
    let select = "SELECT path, value FROM declarations JOIN files ON id = file WHERE key = ?";
    let mut statement = connection.prepare_cached(select)?;
    let rows = statement.query_map([key as i64], |row| Ok((name_at(row, 0)?, row.get(1)?)))?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

fn file_of(row: &Row<'_>) -> rusqlite::Result<File> {
    Ok(File {
        path: name_at(row, 0)?,
        language: name_at(row, 1)?,
        line_count: row.get(3)?,
        indexed_at: time_from_nanos(row.get(2)?),
    })
}

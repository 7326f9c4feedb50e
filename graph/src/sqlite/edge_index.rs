//! All of a store's edges in memory, by their ends, for walks that reach much of the graph.

use rusqlite::Connection;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::Blob;
use super::link_rows::LinkRows;
use super::names::name_at;
use crate::{Confidence, Edge, EdgeKind, Name, NodeId, Result};

/// Ends a chain of entries.
const NONE: u32 = u32::MAX;

/// An edge. Its nodes, and the file that owns it, are positions in [`EdgeIndex::nodes`].
#[derive(Debug)]
struct Entry {
    from: u32,
    owner: u32,
    line: u32,
    kind: EdgeKind,
    confidence: Confidence,
    /// The entry before it that has the same target.
    previous: u32,
}

#[derive(Debug, Default)]
pub(super) struct EdgeIndex {
    nodes: Vec<NodeId>,
    /// Each file's node, by its path.
    files: FxHashMap<Name, u32>,
    /// Each symbol's node, by its [`symbol_key`].
    symbols: FxHashMap<u128, u32>,
    entries: Vec<Entry>,
    /// For each node, the last entry that ends at it.
    last_into: Vec<u32>,
    /// The overrides that start at a node, each as its target and its entry.
    overrides: FxHashMap<u32, Vec<(u32, u32)>>,
}

/// Tells the symbol `id` of a file from all others, without a copy of its text.
fn symbol_key(file: u32, id: &str) -> u128 {
    xxh3_128_with_seed(id.as_bytes(), file.into())
}

impl EdgeIndex {
    /// Reads each file's links from `table`.
    pub fn load(connection: &Connection, table: &str) -> Result<Self> {
        let mut index = Self::default();
        let select = format!("SELECT path, value FROM {table} JOIN files ON id = file");
        let mut statement = connection.prepare(&select)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let blob: Blob = row.get(1)?;
            let bytes = blob.open()?;
            index.add_file(&name_at(row, 0)?, &LinkRows::read_edges(&bytes)?);
        }
        Ok(index)
    }

    fn add_file(&mut self, path: &str, links: &LinkRows<'_>) {
        let owner = self.file(path);
        let files: Vec<_> = links.paths.iter().map(|path| self.file(path)).collect();
        let node_of = |(file, id): &(u32, &str)| self.symbol(files[*file as usize], id);
        let nodes: Vec<_> = links.nodes.iter().map(node_of).collect();
        for edge in &links.edges {
            let from = nodes[edge.from as usize];
            let to = nodes[edge.to as usize];
            let position = self.entries.len() as u32;
            if edge.kind == EdgeKind::Overrides {
                self.overrides.entry(from).or_default().push((to, position));
            }
            self.entries.push(Entry {
                from,
                owner,
                line: edge.line,
                kind: edge.kind,
                confidence: edge.confidence,
                previous: std::mem::replace(&mut self.last_into[to as usize], position),
            });
        }
    }

    fn file(&mut self, path: &str) -> u32 {
        if let Some(known) = self.files.get(path) {
            return *known;
        }
        let node = NodeId::file(path);
        self.files
            .insert(node.path.clone(), self.nodes.len() as u32);
        self.add_node(node)
    }

    fn symbol(&mut self, file: u32, id: &str) -> u32 {
        if id.is_empty() {
            return file;
        }
        let next = self.nodes.len() as u32;
        let position = *self.symbols.entry(symbol_key(file, id)).or_insert(next);
        if position == next {
            self.add_node(NodeId::new(self.nodes[file as usize].path.clone(), id));
        }
        position
    }

    fn add_node(&mut self, node: NodeId) -> u32 {
        self.nodes.push(node);
        self.last_into.push(NONE);
        self.nodes.len() as u32 - 1
    }

    /// The positions of those of `nodes` that have edges, each once.
    fn positions(&self, nodes: &[NodeId]) -> Vec<u32> {
        let position = |node: &NodeId| {
            let file = *self.files.get(&node.path)?;
            if node.is_file() {
                return Some(file);
            }
            self.symbols.get(&symbol_key(file, &node.symbol)).copied()
        };
        let mut positions: Vec<_> = nodes.iter().filter_map(position).collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    fn edge(&self, entry: &Entry, to: u32) -> Edge {
        Edge {
            from: self.nodes[entry.from as usize].clone(),
            path: self.nodes[entry.owner as usize].path.clone(),
            line: entry.line,
            kind: entry.kind,
            to: self.nodes[to as usize].clone(),
            confidence: entry.confidence,
        }
    }

    pub fn edges_into(&self, targets: &[NodeId], kinds: &[EdgeKind]) -> Vec<Edge> {
        let mut found = Vec::new();
        for to in self.positions(targets) {
            let mut next = self.last_into[to as usize];
            while let Some(entry) = self.entries.get(next as usize) {
                if kinds.contains(&entry.kind) {
                    found.push(self.edge(entry, to));
                }
                next = entry.previous;
            }
        }
        found
    }

    pub fn overrides_from(&self, sources: &[NodeId]) -> Vec<Edge> {
        let mut found = Vec::new();
        for from in self.positions(sources) {
            for (to, entry) in self.overrides.get(&from).into_iter().flatten() {
                found.push(self.edge(&self.entries[*entry as usize], *to));
            }
        }
        found
    }
}

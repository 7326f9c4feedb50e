//! The form in which a file's links are stored. Each path and node is spelled once, and the text is
//! borrowed, so a read allocates only for the rows that it keeps.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::blob::decode;
use crate::{Confidence, Edge, EdgeKind, Links, Name, NodeId, Result, StoreError, UnresolvedCall};

/// A path and a symbol id.
pub(super) type NodeRef<'a> = (&'a str, &'a str);

#[derive(Serialize, Deserialize)]
pub(super) struct LinkRows<'a> {
    #[serde(borrow)]
    pub paths: Vec<&'a str>,
    /// A position in `paths`, and a symbol id.
    pub nodes: Vec<(u32, &'a str)>,
    pub edges: Vec<EdgeRow>,
    /// The caller's position in `nodes`, the line and the called name.
    unresolved: Vec<(u32, u32, &'a str)>,
}

/// Its ends are positions in `nodes`.
#[derive(Serialize, Deserialize)]
pub(super) struct EdgeRow {
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
    pub confidence: Confidence,
    pub line: u32,
}

/// A list that holds each item once.
#[derive(Default)]
struct Interner<T> {
    items: Vec<T>,
    positions: FxHashMap<T, u32>,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    /// Adds `item` if it is new, and returns its position.
    fn intern(&mut self, item: T) -> u32 {
        *self.positions.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u32 - 1
        })
    }
}

impl<'a> LinkRows<'a> {
    pub fn new(links: &'a Links) -> Self {
        let mut paths = Interner::default();
        let mut nodes = Interner::default();
        let mut position = |node: &'a NodeId| {
            let path = paths.intern(&*node.path);
            nodes.intern((path, &*node.symbol))
        };
        let edges = Vec::from_iter(links.edges.iter().map(|edge| EdgeRow {
            from: position(&edge.from),
            to: position(&edge.to),
            kind: edge.kind,
            confidence: edge.confidence,
            line: edge.line,
        }));
        let calls = links.unresolved.iter();
        let unresolved =
            Vec::from_iter(calls.map(|call| (position(&call.from), call.line, &*call.name)));
        Self {
            paths: paths.items,
            nodes: nodes.items,
            edges,
            unresolved,
        }
    }

    /// Decodes `bytes`, and checks every position in them.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        Self::checked(decode(bytes)?)
    }

    /// The same without the unresolved calls, which come last.
    pub fn read_edges(bytes: &'a [u8]) -> Result<Self> {
        let (paths, nodes, edges) = decode(bytes)?;
        Self::checked(Self {
            paths,
            nodes,
            edges,
            unresolved: Vec::new(),
        })
    }

    fn checked(rows: Self) -> Result<Self> {
        let ends = rows.edges.iter().flat_map(|edge| [edge.from, edge.to]);
        let mut ends = ends.chain(rows.unresolved.iter().map(|(caller, _, _)| *caller));
        let has_all_nodes = ends.all(|end| (end as usize) < rows.nodes.len());
        let has_all_paths = rows
            .nodes
            .iter()
            .all(|(path, _)| (*path as usize) < rows.paths.len());
        if !has_all_nodes || !has_all_paths {
            return Err(StoreError::Damaged("a link ends nowhere".to_owned()));
        }
        Ok(rows)
    }

    fn node(&self, position: u32) -> NodeRef<'a> {
        let (path, symbol) = self.nodes[position as usize];
        (self.paths[path as usize], symbol)
    }

    fn id(&self, position: u32) -> NodeId {
        let (path, symbol) = self.node(position);
        NodeId::new(path, symbol)
    }

    /// The edges to `keep`, going by their start, kind and end. They are the file `owner`'s.
    pub fn edges(
        &self,
        owner: &Name,
        keep: impl Fn(NodeRef<'_>, EdgeKind, NodeRef<'_>) -> bool,
    ) -> impl Iterator<Item = Edge> {
        let rows = self.edges.iter();
        rows.filter(move |row| keep(self.node(row.from), row.kind, self.node(row.to)))
            .map(|row| Edge {
                from: self.id(row.from),
                path: owner.clone(),
                line: row.line,
                kind: row.kind,
                to: self.id(row.to),
                confidence: row.confidence,
            })
    }

    /// The unresolved calls to `keep`, going by their caller and name.
    pub fn unresolved(
        &self,
        keep: impl Fn(NodeRef<'_>, &str) -> bool,
    ) -> impl Iterator<Item = UnresolvedCall> {
        let rows = self.unresolved.iter();
        rows.filter(move |(from, _, name)| keep(self.node(*from), name))
            .map(|&(from, line, name)| UnresolvedCall {
                from: self.id(from),
                line,
                name: name.into(),
            })
    }
}

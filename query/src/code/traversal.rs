//! Follows edges outward from some nodes, nearest first.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use graph::naming::is_test;
use graph::{CodeGraph, Confidence, Edge, EdgeKind, Name, NodeId};

use super::dispatch::{Link, links_to_callers};

#[derive(Clone, Copy)]
pub(crate) enum Direction<'a> {
    /// Against edges of these kinds.
    Inward(&'a [EdgeKind]),
    /// The same, and against those that reach a method through its interface or its class.
    Callers(&'a [EdgeKind]),
    /// Along calls.
    Calling,
}

/// A node, and the edges by which it was first reached.
pub(crate) struct Reached {
    pub node: NodeId,
    pub depth: usize,
    /// The file that `lines` are in. Edges written in other files count for the rest.
    pub path: Name,
    pub lines: BTreeSet<u32>,
    pub kinds: BTreeSet<EdgeKind>,
    pub confidence: Confidence,
    /// The nodes one step nearer to the start, each with its share of `lines`.
    pub via: BTreeMap<NodeId, BTreeSet<u32>>,
    /// The overridden methods that its edges really end at.
    pub through: BTreeSet<NodeId>,
    /// Whether all its edges end at those.
    pub is_dispatched: bool,
}

impl Reached {
    /// The node, before any edge is added. `first` is the first that will be.
    fn new(node: NodeId, depth: usize, first: &Link) -> Self {
        Self {
            node,
            depth,
            path: first.edge.path.clone(),
            lines: BTreeSet::new(),
            kinds: BTreeSet::new(),
            confidence: first.edge.confidence,
            via: BTreeMap::new(),
            through: BTreeSet::new(),
            is_dispatched: true,
        }
    }

    fn add(&mut self, Link { edge, through }: Link, via: NodeId) {
        let lines_via = self.via.entry(via).or_default();
        if self.path == edge.path {
            self.lines.insert(edge.line);
            lines_via.insert(edge.line);
        }
        self.kinds.insert(edge.kind);
        self.confidence = self.confidence.min(edge.confidence);
        self.is_dispatched &= through.is_some();
        self.through.extend(through);
    }
}

pub(crate) struct Walk<'a> {
    pub direction: Direction<'a>,
    pub depth: usize,
    /// Test code is neither listed nor passed through.
    pub skips_tests: bool,
    /// The walk ends with the level that has one of these.
    pub goals: &'a [NodeId],
    /// Edges into start nodes that the graph doesn't have.
    pub extra_edges: &'a [Edge],
}

impl<'a> Walk<'a> {
    pub fn new(direction: Direction<'a>, depth: usize, skips_tests: bool) -> Self {
        Self {
            direction,
            depth,
            skips_tests,
            goals: &[],
            extra_edges: &[],
        }
    }

    /// Each node within reach of `start`, once, ordered by distance and then by the place of its
    /// edges. A start node is listed only if an edge leads back to it.
    pub fn from(&self, graph: &dyn CodeGraph, start: Vec<NodeId>) -> graph::Result<Vec<Reached>> {
        let mut expanded: HashSet<_> = start.iter().cloned().collect();
        let mut listed = HashSet::new();
        let mut frontier = start;
        let mut all = Vec::new();
        for depth in 1..=self.depth {
            let mut links = self.links(graph, &frontier)?;
            if depth == 1 {
                links.extend(self.extra_edges.iter().cloned().map(Link::direct));
            }
            links.sort_unstable();
            let mut level = BTreeMap::<NodeId, Reached>::new();
            for link in links {
                let Edge { from, to, .. } = &link.edge;
                let (node, via) = match self.direction {
                    Direction::Calling => (to.clone(), from.clone()),
                    _ => (from.clone(), to.clone()),
                };
                let is_left_out = self.skips_tests && is_test(&node) && !self.goals.contains(&node);
                if is_left_out || listed.contains(&node) {
                    continue;
                }
                let reached = level
                    .entry(node.clone())
                    .or_insert_with(|| Reached::new(node, depth, &link));
                reached.add(link, via);
            }
            let has_arrived = self.goals.iter().any(|goal| level.contains_key(goal));
            listed.extend(level.keys().cloned());
            frontier.clear();
            for node in level.keys() {
                if expanded.insert(node.clone()) {
                    frontier.push(node.clone());
                }
            }
            let mut level: Vec<_> = level.into_values().collect();
            level.sort_by(|a, b| (&a.path, a.lines.first()).cmp(&(&b.path, b.lines.first())));
            all.extend(level);
            if has_arrived || frontier.is_empty() {
                break;
            }
        }
        Ok(all)
    }

    fn links(&self, graph: &dyn CodeGraph, frontier: &[NodeId]) -> graph::Result<Vec<Link>> {
        if frontier.is_empty() {
            return Ok(Vec::new());
        }
        let edges = match self.direction {
            Direction::Callers(kinds) => return links_to_callers(graph, frontier, kinds),
            Direction::Inward(kinds) => graph.edges_into(frontier, kinds)?,
            Direction::Calling => graph.calls_from(frontier)?.edges,
        };
        Ok(edges.into_iter().map(Link::direct).collect())
    }
}

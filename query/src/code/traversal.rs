//! Follows edges outward from some nodes, nearest first.

use std::collections::{BTreeMap, BTreeSet};

use graph::naming::is_test;
use graph::{CodeGraph, Confidence, Edge, EdgeKind, Name, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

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
    /// Set if it is only possible that it depends on the start.
    pub why: Option<String>,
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
            why: None,
        }
    }

    fn add(&mut self, Link { edge, through }: Link, via: NodeId) {
        // Of several files, the first by path is shown, in whatever order a store gives them.
        if edge.path < self.path {
            self.path.clone_from(&edge.path);
            self.lines.clear();
            for lines in self.via.values_mut() {
                lines.clear();
            }
        }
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
    /// Edges that the graph doesn't have, each with the depth at which it is met.
    pub extra_edges: &'a [(usize, Edge)],
    /// Nodes that an earlier walk has listed. They are neither listed nor passed through.
    pub known: &'a [Reached],
}

impl<'a> Walk<'a> {
    pub fn new(direction: Direction<'a>, depth: usize, skips_tests: bool) -> Self {
        Self {
            direction,
            depth,
            skips_tests,
            goals: &[],
            extra_edges: &[],
            known: &[],
        }
    }

    /// Each node within reach of `start`, once, ordered by distance and then by the place of its
    /// edges. A start node is listed only if an edge leads back to it.
    pub fn from(&self, graph: &dyn CodeGraph, start: Vec<NodeId>) -> graph::Result<Vec<Reached>> {
        let mut expanded: FxHashSet<_> = start.iter().cloned().collect();
        let mut listed: FxHashSet<_> = self.known.iter().map(|known| known.node.clone()).collect();
        let last_extra = self.extra_edges.iter().map(|(depth, _)| *depth).max();
        let mut frontier = start;
        let mut all = Vec::new();
        for depth in 1..=self.depth {
            let mut links = self.links(graph, &frontier)?;
            let extra = self.extra_edges.iter().filter(|(at, _)| *at == depth);
            links.extend(extra.map(|(_, edge)| Link::direct(edge.clone())));
            let level = self.level(links, depth, &listed);
            let has_arrived = self.goals.iter().any(|goal| level.contains_key(goal));
            listed.extend(level.keys().cloned());
            frontier.clear();
            for node in level.keys() {
                if expanded.insert(node.clone()) {
                    frontier.push(node.clone());
                }
            }
            let mut level: Vec<_> = level.into_values().collect();
            level.sort_by_cached_key(|one| {
                (
                    one.path.clone(),
                    one.lines.first().copied(),
                    one.node.clone(),
                )
            });
            all.extend(level);
            if has_arrived || frontier.is_empty() && last_extra.is_none_or(|last| last <= depth) {
                break;
            }
        }
        Ok(all)
    }

    /// The nodes that `links` lead to, but for those that are `listed`.
    fn level(
        &self,
        mut links: Vec<Link>,
        depth: usize,
        listed: &FxHashSet<NodeId>,
    ) -> FxHashMap<NodeId, Reached> {
        links.retain(|link| {
            let (node, _) = self.ends(link);
            let is_left_out = self.skips_tests && is_test(node) && !self.goals.contains(node);
            !is_left_out && !listed.contains(node)
        });
        let mut level = FxHashMap::<NodeId, Reached>::default();
        for link in links {
            let (node, via) = self.ends(&link);
            let via = via.clone();
            let reached = level
                .entry(node.clone())
                .or_insert_with(|| Reached::new(node.clone(), depth, &link));
            reached.add(link, via);
        }
        level
    }

    /// The end of `link` that is reached, and the end that it is reached from.
    fn ends<'l>(&self, link: &'l Link) -> (&'l NodeId, &'l NodeId) {
        match self.direction {
            Direction::Calling => (&link.edge.to, &link.edge.from),
            _ => (&link.edge.from, &link.edge.to),
        }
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

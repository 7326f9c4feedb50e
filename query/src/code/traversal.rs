//! Follows edges outward from some nodes, nearest first.

use std::collections::BTreeSet;
use std::rc::Rc;

use graph::naming::is_test;
use graph::repository_paths::{node_shown_in, shown_in, text_shown_in};
use graph::{Confidence, Edge, EdgeKind, Name, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dispatch::{Link, ReadFiles, links_to_callers};
use super::heirs::Heirs;
use super::walkable::Walkable;

#[derive(Clone, Copy)]
pub(crate) enum Direction<'a> {
    /// Against edges of these kinds.
    Inward(&'a [EdgeKind]),
    /// The same, and against those that reach a method through its interface or its class.
    Callers(&'a [EdgeKind]),
    /// Along calls.
    Calling,
}

/// A node, and the edges by which it was first reached. A walk may reach far more nodes than are
/// shown, so all else is worked out on demand.
pub(crate) struct Reached {
    pub node: NodeId,
    pub depth: usize,
    links: Vec<Link>,
    /// Set if it is only possible that it depends on the start.
    pub why: Option<String>,
}

impl Reached {
    fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.links.iter().map(|link| &link.edge)
    }

    fn other_end<'e>(&self, edge: &'e Edge) -> &'e NodeId {
        if edge.from == self.node {
            &edge.to
        } else {
            &edge.from
        }
    }

    /// The file that [`Self::lines`] are in. Edges written in other files count for the rest.
    pub fn path(&self) -> &Name {
        let paths = self.edges().map(|edge| &edge.path);
        paths.min().unwrap_or(&self.node.path)
    }

    pub fn lines(&self) -> BTreeSet<u32> {
        self.each_line().collect()
    }

    fn each_line(&self) -> impl Iterator<Item = u32> {
        let path = self.path();
        let edges = self.edges().filter(move |edge| edge.path == *path);
        edges.map(|edge| edge.line)
    }

    pub fn kinds(&self) -> BTreeSet<EdgeKind> {
        self.edges().map(|edge| edge.kind).collect()
    }

    /// That of its surest edge.
    pub fn confidence(&self) -> Confidence {
        let each = self.edges().map(|edge| edge.confidence);
        each.min().unwrap_or(Confidence::Inferred)
    }

    /// The nodes one step nearer to the start.
    pub fn via(&self) -> BTreeSet<&NodeId> {
        let ends = self.edges().map(|edge| self.other_end(edge));
        let lists = self
            .links
            .iter()
            .filter_map(|link| link.overriders.as_deref());
        // A method that calls what it overrides is among these, and is no way to itself.
        let overriders = lists.flatten().filter(|method| **method != self.node);
        ends.chain(overriders).collect()
    }

    /// Keeps only the edges of the first of [`Self::via`], and returns that node.
    pub fn keep_first_way(&mut self) -> Option<NodeId> {
        let first = self.edges().map(|edge| self.other_end(edge)).min()?.clone();
        let mut links = std::mem::take(&mut self.links);
        links.retain(|link| *self.other_end(&link.edge) == first);
        for link in &mut links {
            link.overriders = None;
        }
        self.links = links;
        Some(first)
    }

    /// The overridden methods that its edges really end at.
    pub fn through(&self) -> BTreeSet<&NodeId> {
        self.links
            .iter()
            .filter_map(|link| link.through.as_ref())
            .collect()
    }

    /// Whether all its edges end at those.
    pub fn is_dispatched(&self) -> bool {
        self.links.iter().all(|link| link.through.is_some())
    }

    /// Writes the qualified paths in `all` as an answer about `repository` does.
    pub fn show_in(repository: &str, all: &mut [Self]) {
        let shown = |node: &NodeId| node_shown_in(repository, node);
        // Many links share one list, which is kept here so that its address is not used again.
        let mut lists = FxHashMap::<_, (Rc<[NodeId]>, Rc<[NodeId]>)>::default();
        for found in all {
            found.node = shown(&found.node);
            if let Some(why) = &mut found.why {
                *why = text_shown_in(repository, why);
            }
            for link in &mut found.links {
                link.edge.from = shown(&link.edge.from);
                link.edge.path = shown_in(repository, &link.edge.path);
                link.edge.to = shown(&link.edge.to);
                link.through = link.through.as_ref().map(shown);
                if let Some(list) = &mut link.overriders {
                    let rewrite = || (Rc::clone(list), list.iter().map(shown).collect());
                    let (_, rewritten) = lists.entry(list.as_ptr()).or_insert_with(rewrite);
                    *list = Rc::clone(rewritten);
                }
            }
        }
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
    ///
    /// `nearest` is the same graph in the local store, which has details that a server lacks.
    pub fn from(
        &self,
        graph: &dyn Walkable,
        nearest: &dyn Walkable,
        start: Vec<NodeId>,
    ) -> graph::Result<Vec<Reached>> {
        let starts: FxHashSet<_> = start.iter().cloned().collect();
        let known: FxHashSet<_> = self.known.iter().map(|known| &known.node).collect();
        let last_extra = self.extra_edges.iter().map(|(depth, _)| *depth).max();
        let mut positions = FxHashMap::<NodeId, usize>::default();
        let mut files = ReadFiles::default();
        let mut heirs = Heirs::new(nearest);
        let mut frontier = start;
        let mut all = Vec::<Reached>::new();
        for depth in 1..=self.depth {
            crate::stopping::check()?;
            let is_listed = |node: &NodeId| positions.contains_key(node) || known.contains(node);
            let mut links = self.links(graph, &frontier, is_listed, &mut files, &mut heirs)?;
            let extra = self.extra_edges.iter().filter(|(at, _)| *at == depth);
            links.extend(extra.map(|(_, edge)| Link::direct(edge.clone())));
            let level_start = all.len();
            for link in links {
                let node = self.end_of(&link);
                match positions.get(node) {
                    Some(&at) if at >= level_start => all[at].links.push(link),
                    Some(_) => {}
                    None if known.contains(node) || self.leaves_out(node) => {}
                    None => {
                        positions.insert(node.clone(), all.len());
                        all.push(Reached {
                            node: node.clone(),
                            depth,
                            links: vec![link],
                            why: None,
                        });
                    }
                }
            }
            let level = &mut all[level_start..];
            level.sort_by_cached_key(|one| {
                (one.path().clone(), one.each_line().min(), one.node.clone())
            });
            let nodes = level.iter().map(|reached| &reached.node);
            frontier = nodes
                .filter(|node| !starts.contains(node))
                .cloned()
                .collect();
            let has_arrived = self.goals.iter().any(|goal| positions.contains_key(goal));
            if has_arrived || frontier.is_empty() && last_extra.is_none_or(|last| last <= depth) {
                break;
            }
        }
        Ok(all)
    }

    fn leaves_out(&self, node: &NodeId) -> bool {
        self.skips_tests && is_test(node) && !self.goals.contains(node)
    }

    /// The end of `link` that is reached.
    fn end_of<'l>(&self, link: &'l Link) -> &'l NodeId {
        match self.direction {
            Direction::Calling => &link.edge.to,
            _ => &link.edge.from,
        }
    }

    fn links(
        &self,
        graph: &dyn Walkable,
        frontier: &[NodeId],
        is_listed: impl Fn(&NodeId) -> bool,
        files: &mut ReadFiles,
        heirs: &mut Heirs<'_>,
    ) -> graph::Result<Vec<Link>> {
        if frontier.is_empty() {
            return Ok(Vec::new());
        }
        let edges = match self.direction {
            Direction::Callers(kinds) => {
                return links_to_callers(graph, frontier, kinds, is_listed, files, heirs);
            }
            Direction::Inward(kinds) => graph.edges_into(frontier, kinds)?,
            Direction::Calling => graph.edges_from(frontier, EdgeKind::Calls)?,
        };
        Ok(edges.into_iter().map(Link::direct).collect())
    }
}

//! Follows edges outward from some nodes, nearest first.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use graph::{CodeGraph, Confidence, Edge, EdgeKind, Name, NodeId};

#[derive(Clone, Copy)]
pub(crate) enum Direction<'a> {
    /// Against edges of these kinds.
    Inward(&'a [EdgeKind]),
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
    pub via: BTreeSet<NodeId>,
}

/// Each node within `depth` edges of `start`, once, ordered by distance and then by the place of
/// its edges. A start node is listed only if an edge leads back to it.
pub(crate) fn traverse(
    graph: &dyn CodeGraph,
    start: Vec<NodeId>,
    direction: Direction<'_>,
    depth: usize,
) -> graph::Result<Vec<Reached>> {
    let mut expanded: HashSet<_> = start.iter().cloned().collect();
    let mut listed = HashSet::new();
    let (mut frontier, mut all) = (start, Vec::new());
    for depth in 1..=depth {
        if frontier.is_empty() {
            break;
        }
        let mut edges = match direction {
            Direction::Inward(kinds) => graph.edges_into(&frontier, kinds)?,
            Direction::Calling => graph.calls_from(&frontier)?.edges,
        };
        edges.sort_unstable();
        let mut level = BTreeMap::<NodeId, Reached>::new();
        for Edge {
            from,
            path,
            line,
            kind,
            to,
            confidence,
        } in edges
        {
            let (node, via) = match direction {
                Direction::Inward(_) => (from, to),
                Direction::Calling => (to, from),
            };
            if listed.contains(&node) {
                continue;
            }
            let reached = level.entry(node.clone()).or_insert_with(|| Reached {
                node,
                depth,
                path: path.clone(),
                lines: BTreeSet::new(),
                kinds: BTreeSet::new(),
                confidence,
                via: BTreeSet::new(),
            });
            reached.lines.extend((reached.path == path).then_some(line));
            reached.kinds.insert(kind);
            reached.confidence = reached.confidence.min(confidence);
            reached.via.insert(via);
        }
        listed.extend(level.keys().cloned());
        frontier = level
            .keys()
            .filter(|node| expanded.insert((*node).clone()))
            .cloned()
            .collect();
        let mut level: Vec<_> = level.into_values().collect();
        level.sort_by(|a, b| (&a.path, a.lines.first()).cmp(&(&b.path, b.lines.first())));
        all.extend(level);
    }
    Ok(all)
}

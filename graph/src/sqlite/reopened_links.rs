//! The links of the files that a walk keeps coming back to, in memory and by their ends. A chain of
//! calls within one file would otherwise have that file decoded once for each call.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{Edge, Links, Name, NodeId, Result, UnresolvedCall};

/// Indexing a file costs about as much as reading it this many times.
const READS_WORTH_AN_INDEX: usize = 16;
/// Once this many are kept, further files are read each time.
const MOST_KEPT_LINKS: usize = 200_000;

type Positions = FxHashMap<NodeId, Vec<usize>>;

fn positions_by<T>(items: &[T], node_of: fn(&T) -> &NodeId) -> Positions {
    let mut positions = Positions::default();
    for (position, item) in items.iter().enumerate() {
        let node = node_of(item).clone();
        positions.entry(node).or_default().push(position);
    }
    positions
}

/// Those of `items` that are filed under one of `nodes`, in their own order.
fn filed_under<'a, T>(
    items: &'a [T],
    positions: &Positions,
    nodes: &[NodeId],
) -> impl Iterator<Item = &'a T> + use<'a, T> {
    let lists = nodes.iter().filter_map(|node| positions.get(node));
    let found: BTreeSet<usize> = lists.flatten().copied().collect();
    found.into_iter().map(|position| &items[position])
}

/// One file's links.
#[derive(Debug)]
pub(super) struct IndexedLinks {
    links: Links,
    edges_by_start: Positions,
    edges_by_end: Positions,
    calls_by_caller: Positions,
}

impl IndexedLinks {
    fn new(links: Links) -> Self {
        Self {
            edges_by_start: positions_by(&links.edges, |edge| &edge.from),
            edges_by_end: positions_by(&links.edges, |edge| &edge.to),
            calls_by_caller: positions_by(&links.unresolved, |call| &call.from),
            links,
        }
    }

    pub fn edges_from(&self, nodes: &[NodeId]) -> impl Iterator<Item = &Edge> {
        filed_under(&self.links.edges, &self.edges_by_start, nodes)
    }

    pub fn edges_into(&self, nodes: &[NodeId]) -> impl Iterator<Item = &Edge> {
        filed_under(&self.links.edges, &self.edges_by_end, nodes)
    }

    pub fn unresolved_from(&self, nodes: &[NodeId]) -> impl Iterator<Item = &UnresolvedCall> {
        filed_under(&self.links.unresolved, &self.calls_by_caller, nodes)
    }
}

/// What one snapshot has kept.
#[derive(Debug, Default)]
pub(super) struct ReopenedLinks {
    reads: FxHashMap<Name, usize>,
    kept: FxHashMap<Name, IndexedLinks>,
    kept_count: usize,
}

impl ReopenedLinks {
    /// Counts a read of the file at `path`. Returns its links if they are worth keeping by now.
    pub fn read(
        &mut self,
        path: &Name,
        load: impl FnOnce() -> Result<Links>,
    ) -> Result<Option<&IndexedLinks>> {
        let reads = self.reads.entry(path.clone()).or_default();
        *reads += 1;
        if *reads == READS_WORTH_AN_INDEX && self.kept_count < MOST_KEPT_LINKS {
            let links = load()?;
            self.kept_count += links.edges.len() + links.unresolved.len();
            self.kept.insert(path.clone(), IndexedLinks::new(links));
        }
        Ok(self.kept.get(path))
    }
}

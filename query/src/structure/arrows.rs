//! Directed graphs with weights, on nodes that are numbers.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

/// One node depends on another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
    /// What cutting it costs. It is at least 1.
    pub weight: usize,
}

/// The groups of nodes that all reach each other. Each comes after those that it depends on.
pub(crate) fn bottom_up(node_count: usize, arrows: impl Iterator<Item = Arrow>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), (), usize>::default();
    for _ in 0..node_count {
        graph.add_node(());
    }
    for arrow in arrows {
        graph.add_edge(NodeIndex::new(arrow.from), NodeIndex::new(arrow.to), ());
    }
    // Unlike Tarjan's, this one doesn't recurse, so no chain of imports is too long for it.
    let groups = kosaraju_scc(&graph).into_iter();
    groups
        .map(|group| group.into_iter().map(NodeIndex::index).collect())
        .collect()
}

/// For each group of nodes that form circles, the positions of the arrows within it, in order.
pub(crate) fn tangles(node_count: usize, arrows: &[Arrow]) -> Vec<Vec<usize>> {
    let groups = bottom_up(node_count, arrows.iter().copied());
    let mut group_of = vec![0; node_count];
    for (group, nodes) in groups.iter().enumerate() {
        for node in nodes {
            group_of[*node] = group;
        }
    }
    let mut within = vec![Vec::new(); groups.len()];
    for (position, arrow) in arrows.iter().enumerate() {
        if group_of[arrow.from] == group_of[arrow.to] {
            within[group_of[arrow.from]].push(position);
        }
    }
    within.retain(|arrows| !arrows.is_empty());
    within
}

/// Arrows that can be searched, with their nodes numbered anew from 0. It counts its steps.
pub(crate) struct Network {
    pub(super) arrows: Vec<Arrow>,
    /// For each node, the positions of the arrows that leave it.
    pub(super) leaving: Vec<Vec<usize>>,
    pub(super) entering: Vec<Vec<usize>>,
    pub(super) steps: usize,
    /// For each node, the last search that reached it, and by which arrow.
    reached: Vec<(usize, usize)>,
    searches: usize,
    queue: Vec<(usize, usize)>,
}

impl Network {
    /// None of the `arrows` may lead from a node to itself. They keep their positions.
    pub fn new(arrows: impl Iterator<Item = Arrow>) -> Self {
        let mut numbers = FxHashMap::default();
        let mut renumber = |node: usize| {
            let next = numbers.len();
            *numbers.entry(node).or_insert(next)
        };
        let arrows = Vec::from_iter(arrows.map(|arrow| Arrow {
            from: renumber(arrow.from),
            to: renumber(arrow.to),
            weight: arrow.weight,
        }));
        let mut leaving = vec![Vec::new(); numbers.len()];
        let mut entering = leaving.clone();
        for (position, arrow) in arrows.iter().enumerate() {
            leaving[arrow.from].push(position);
            entering[arrow.to].push(position);
        }
        Self {
            reached: vec![(0, 0); leaving.len()],
            arrows,
            leaving,
            entering,
            steps: 0,
            searches: 0,
            queue: Vec::new(),
        }
    }

    pub(super) fn node_count(&self) -> usize {
        self.leaving.len()
    }

    /// The shortest way from the end of the arrow at `position` to its start, over the arrows that
    /// `is_usable` admits.
    pub fn way_back(
        &mut self,
        position: usize,
        is_usable: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let arrow = self.arrows[position];
        self.shortest_way(arrow.to, arrow.from, usize::MAX, is_usable)
    }

    /// The arrows of a shortest way with at most `longest` of them. It is a circle if its ends are
    /// the same.
    pub(super) fn shortest_way(
        &mut self,
        start: usize,
        goal: usize,
        longest: usize,
        is_usable: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        self.searches += 1;
        self.queue.clear();
        self.queue.push((start, 0));
        let mut next = 0;
        while let Some(&(node, length)) = self.queue.get(next) {
            next += 1;
            self.steps += 1 + self.leaving[node].len();
            for &position in &self.leaving[node] {
                let to = self.arrows[position].to;
                if self.reached[to].0 == self.searches || !is_usable(position) {
                    continue;
                }
                self.reached[to] = (self.searches, position);
                if to == goal {
                    return Some(self.way_to(goal, start));
                }
                if length + 1 < longest && to != start {
                    self.queue.push((to, length + 1));
                }
            }
        }
        None
    }

    /// The way by which the last search came from `start` to `goal`.
    fn way_to(&self, goal: usize, start: usize) -> Vec<usize> {
        let mut way = Vec::new();
        let mut node = goal;
        while way.is_empty() || node != start {
            let position = self.reached[node].1;
            way.push(position);
            node = self.arrows[position].from;
        }
        way.reverse();
        way
    }
}

//! What waits for what.

use std::collections::{BTreeSet, VecDeque};

use graph::{Dependency, PlanIndex};
use petgraph::Direction;
use petgraph::graphmap::DiGraphMap;

use super::{MOST_PROBLEMS, PlanReader};

/// The blocking dependencies of all plans. An edge leads from a part to one that it waits for.
pub(crate) struct Dependencies<'a> {
    index: &'a PlanIndex<'a>,
    edges: DiGraphMap<&'a str, &'a Dependency>,
}

/// A part on a chain of dependencies.
pub(crate) struct Reached<'a> {
    pub id: &'a str,
    /// How many dependencies away it is.
    pub depth: usize,
    /// The id of the part before it on the chain.
    pub via: &'a str,
    /// The dependency between the two.
    pub dependency: &'a Dependency,
}

impl<'a> Dependencies<'a> {
    pub fn new(index: &'a PlanIndex<'a>) -> Self {
        let mut edges = DiGraphMap::new();
        for dependency in index.blocking() {
            edges.add_edge(dependency.from.as_str(), dependency.to.as_str(), dependency);
        }
        Self { index, edges }
    }

    fn neighbours(&self, id: &str, direction: Direction) -> Vec<&'a str> {
        let Some(place) = self.index.get(id) else {
            return Vec::new();
        };
        let id = place.id().as_str();
        self.edges.neighbors_directed(id, direction).collect()
    }

    /// What `id` waits for directly.
    pub fn needed_by(&self, id: &str) -> Vec<&'a str> {
        self.neighbours(id, Direction::Outgoing)
    }

    /// What waits for `id` directly.
    pub fn waiting_for(&self, id: &str) -> Vec<&'a str> {
        self.neighbours(id, Direction::Incoming)
    }

    /// The unfinished parts that `id` waits for directly.
    pub fn open_blockers(&self, id: &str) -> Vec<&'a str> {
        let mut blockers = self.needed_by(id);
        blockers.retain(|other| self.index.get(other).is_some_and(|place| place.is_open()));
        blockers
    }

    /// How many open parts wait for `id`, directly or through other open ones.
    pub fn count_held_up_by(&self, id: &str) -> usize {
        let mut held_up = BTreeSet::new();
        let mut pending = self.waiting_for(id);
        while let Some(other) = pending.pop() {
            let is_open = self.index.get(other).is_some_and(|place| place.is_open());
            if is_open && other != id && held_up.insert(other) {
                pending.extend(self.waiting_for(other));
            }
        }
        held_up.len()
    }

    /// Every other part that one of `start` waits for, directly or not, nearest first.
    pub fn all_needed_by(&self, start: &[&'a str]) -> Vec<Reached<'a>> {
        self.reach(start, Direction::Outgoing)
    }

    /// Every other part that waits for one of `start`, directly or not, nearest first.
    pub fn all_waiting_for(&self, start: &[&'a str]) -> Vec<Reached<'a>> {
        self.reach(start, Direction::Incoming)
    }

    fn reach(&self, start: &[&'a str], direction: Direction) -> Vec<Reached<'a>> {
        let mut seen: BTreeSet<_> = start.iter().copied().collect();
        let mut queue: VecDeque<_> = start.iter().map(|id| (*id, 0)).collect();
        let mut reached = Vec::new();
        while let Some((via, via_depth)) = queue.pop_front() {
            let depth = via_depth + 1;
            for id in self.neighbours(via, direction) {
                let edge = match direction {
                    Direction::Outgoing => self.edges.edge_weight(via, id),
                    Direction::Incoming => self.edges.edge_weight(id, via),
                };
                if let Some(&dependency) = edge
                    && seen.insert(id)
                {
                    reached.push(Reached {
                        id,
                        depth,
                        via,
                        dependency,
                    });
                    queue.push_back((id, depth));
                }
            }
        }
        reached
    }

    /// The groups of parts that wait for each other, and have one of `among` in them.
    fn cycles(&self, among: &BTreeSet<&str>) -> Vec<Vec<String>> {
        let waits_for_itself = |id: &&str| self.edges.contains_edge(id, id);
        let mut cycles = Vec::new();
        for group in petgraph::algo::kosaraju_scc(&self.edges) {
            let is_cycle = group.len() > 1 || group.iter().any(waits_for_itself);
            if is_cycle && group.iter().any(|id| among.contains(id)) {
                let mut cycle: Vec<_> = group.into_iter().map(str::to_owned).collect();
                cycle.sort_unstable();
                cycles.push(cycle);
            }
        }
        cycles.sort();
        cycles
    }
}

impl PlanReader<'_> {
    /// The cycles that pass through `among`, each with a warning.
    pub fn cycles(
        &self,
        dependencies: &Dependencies<'_>,
        among: &BTreeSet<&str>,
    ) -> Vec<Vec<String>> {
        let cycles = dependencies.cycles(among);
        for cycle in cycles.iter().take(MOST_PROBLEMS) {
            let ids = cycle.join(", ");
            self.warn(format!(
                "a cycle of dependencies: {ids} wait for each other"
            ));
        }
        cycles
    }
}

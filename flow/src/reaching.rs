//! Reaching definitions: which writes each read may see.

use std::collections::BTreeSet;

use graph::flow::Branch;

use crate::node::{Node, Operation};

/// Pairs of a read and a write in one function. Past this many, later reads see nothing.
const MOST_PAIRS: usize = 1_000_000;

/// A set of writes, by their number.
#[derive(Clone, Default)]
struct Writes(Vec<u64>);

impl Writes {
    fn has(&self, write: usize) -> bool {
        self.0[write / 64] >> (write % 64) & 1 == 1
    }

    fn set(&mut self, write: usize, is_in: bool) {
        let word = &mut self.0[write / 64];
        let bit = write % 64;
        *word = (*word & !(1 << bit)) | (u64::from(is_in) << bit);
    }

    /// Adds the writes of `other`, and returns whether any was new.
    fn add(&mut self, other: &Self) -> bool {
        let mut has_grown = false;
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            has_grown |= other & !*own != 0;
            *own |= other;
        }
        has_grown
    }
}

pub(crate) struct Reached {
    /// For each node, whether it can run.
    pub is_live: Vec<bool>,
    pub is_cut: bool,
}

/// The writes of a function, numbered in the order of its nodes.
struct Numbering {
    /// For each variable, the number and value of each of its writes.
    writes: Vec<Vec<(usize, u32)>>,
    /// For each node, the number of its first write.
    first: Vec<usize>,
    /// How many writes there are.
    count: usize,
}

impl Numbering {
    fn new(nodes: &[Node], variables: usize) -> Self {
        let mut numbering = Self {
            writes: vec![Vec::new(); variables],
            first: Vec::new(),
            count: 0,
        };
        for node in nodes {
            numbering.first.push(numbering.count);
            for operation in &node.operations {
                if let Operation::Write { variable, value } = *operation {
                    numbering.writes[variable].push((numbering.count, value));
                    numbering.count += 1;
                }
            }
        }
        numbering
    }

    /// Takes `state` through `operations`, whose first write has the number `next`. Each operation
    /// that is no write goes to `on_other`, with the state there and the number of the next write.
    fn run(
        &self,
        operations: &[Operation],
        mut next: usize,
        state: &mut Writes,
        mut on_other: impl FnMut(Operation, &Writes, usize),
    ) {
        for &operation in operations {
            if let Operation::Write { variable, .. } = operation {
                for &(write, _) in &self.writes[variable] {
                    state.set(write, write == next);
                }
                next += 1;
            } else {
                on_other(operation, state, next);
            }
        }
    }

    /// The state on an edge of the kind `branch` out of the node `at`.
    fn after(&self, node: &Node, at: usize, branch: Branch, before: &Writes) -> Writes {
        let mut operations = &node.operations[..];
        if branch == Branch::False {
            operations = &operations[..node.bound_from.min(operations.len())];
        }
        let mut state = before.clone();
        if branch != Branch::Exception {
            self.run(operations, self.first[at], &mut state, |_, _, _| {});
            return state;
        }
        // The node can fail at any operation that is no write.
        let mut at_failure = before.clone();
        self.run(operations, self.first[at], &mut state, |_, state, _| {
            at_failure.add(state);
        });
        at_failure
    }

    /// For each node, the writes that can be in force before it. `None` if it can't run.
    fn states_before(&self, nodes: &[Node]) -> Vec<Option<Writes>> {
        let mut before = vec![None; nodes.len()];
        before[0] = Some(Writes(vec![0; self.count.div_ceil(64)]));
        let mut outdated = BTreeSet::from([0]);
        let mut last = 0;
        // This goes in sweeps from top to bottom. Going back at each `continue` would take
        // quadratic time.
        while let Some(&at) = outdated.range(last..).next().or(outdated.first()) {
            outdated.remove(&at);
            last = at;
            for &(next, branch) in &nodes[at].successors {
                let Some(state) = &before[at] else { continue };
                let state = self.after(&nodes[at], at, branch, state);
                let has_changed = match &mut before[next] {
                    Some(known) => known.add(&state),
                    None => {
                        before[next] = Some(state);
                        true
                    }
                };
                if has_changed {
                    outdated.insert(next);
                }
            }
        }
        before
    }
}

/// Fills in `reads` for the reads in `nodes`, of which the first is the entry. A late read also sees
/// the writes after it whose values `is_read_late`.
pub(crate) fn resolve_reads(
    nodes: &[Node],
    variables: usize,
    is_read_late: impl Fn(u32) -> bool,
    reads: &mut [Vec<u32>],
) -> Reached {
    let numbering = Numbering::new(nodes, variables);
    let before = numbering.states_before(nodes);
    let is_live = before.iter().map(Option::is_some).collect();
    let mut pairs = 0;
    for (at, state) in before.into_iter().enumerate() {
        let Some(mut state) = state else { continue };
        numbering.run(
            &nodes[at].operations,
            numbering.first[at],
            &mut state,
            |operation, state, next| {
                if let Operation::Read {
                    variable,
                    read,
                    is_late,
                } = operation
                    && pairs <= MOST_PAIRS
                {
                    let seen = numbering.writes[variable]
                        .iter()
                        .filter(|&&(write, value)| {
                            state.has(write) || (is_late && write >= next && is_read_late(value))
                        });
                    reads[read] = seen.map(|(_, value)| *value).collect();
                    pairs += reads[read].len();
                }
            },
        );
    }
    Reached {
        is_live,
        is_cut: pairs > MOST_PAIRS,
    }
}

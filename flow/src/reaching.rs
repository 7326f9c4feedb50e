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
        self.0[write / 64] =
            self.0[write / 64] & !(1 << (write % 64)) | u64::from(is_in) << (write % 64);
    }

    /// Whether that added any.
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

struct Numbering {
    /// For each variable, the number and value of each of its writes.
    writes: Vec<Vec<(usize, u32)>>,
    /// For each node, the number of its first write.
    first: Vec<usize>,
}

impl Numbering {
    /// Takes `state` through `operations`, whose first write has the number `next`.
    fn run(
        &self,
        operations: &[Operation],
        mut next: usize,
        state: &mut Writes,
        mut on_other: impl FnMut(Operation, &Writes, usize),
    ) -> usize {
        for &operation in operations {
            if let Operation::Write { variable, .. } = operation {
                self.writes[variable]
                    .iter()
                    .for_each(|&(write, _)| state.set(write, write == next));
                next += 1;
            } else {
                on_other(operation, state, next);
            }
        }
        next
    }

    /// The state on an edge of the kind `branch` out of the node `at`.
    fn after(&self, node: &Node, at: usize, branch: Branch, before: &Writes) -> Writes {
        let (mut state, mut failing) = (before.clone(), before.clone());
        let end = if branch == Branch::False {
            node.bound_from
        } else {
            usize::MAX
        };
        self.run(
            &node.operations[..end.min(node.operations.len())],
            self.first[at],
            &mut state,
            |_, state, _| {
                if branch == Branch::Exception {
                    failing.add(state);
                }
            },
        );
        if branch == Branch::Exception {
            failing
        } else {
            state
        }
    }
}

/// Fills in `reads` for the reads in `nodes`, of which the first is the entry.
pub(crate) fn resolve_reads(nodes: &[Node], variables: usize, reads: &mut [Vec<u32>]) -> Reached {
    let (mut numbering, mut count) = (
        Numbering {
            writes: vec![Vec::new(); variables],
            first: Vec::new(),
        },
        0_usize,
    );
    for node in nodes {
        numbering.first.push(count);
        for operation in &node.operations {
            if let Operation::Write { variable, value } = *operation {
                numbering.writes[variable].push((count, value));
                count += 1;
            }
        }
    }
    let mut before = vec![None; nodes.len()];
    before[0] = Some(Writes(vec![0; count.div_ceil(64)]));
    let (mut outdated, mut last) = (BTreeSet::from([0]), 0);
    // In sweeps from top to bottom: going back at each `continue` would take quadratic time.
    while let Some(&at) = outdated.range(last..).next().or(outdated.first()) {
        outdated.remove(&at);
        last = at;
        for &(next, branch) in &nodes[at].successors {
            let Some(state) = before[at]
                .as_ref()
                .map(|state| numbering.after(&nodes[at], at, branch, state))
            else {
                continue;
            };
            if before[next]
                .as_mut()
                .is_none_or(|known: &mut Writes| known.add(&state))
            {
                before[next].get_or_insert(state);
                outdated.insert(next);
            }
        }
    }
    let (is_live, mut pairs) = (before.iter().map(Option::is_some).collect(), 0);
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
                        .filter(|(write, _)| state.has(*write) || (is_late && *write >= next));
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

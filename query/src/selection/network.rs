//! All files' rules of reach, joined, and cut down to those that can lead to a change.

use graph::Name;
use graph::reach::{Fact, Reach, Reason};
use graph::sqlite::Blob;
use rustc_hash::FxHashMap;

/// Stands for no fact, or no file.
pub(super) const NONE: u32 = u32::MAX;

/// `when` leads to `then`, if `and` is [`NONE`] or holds too.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub when: u32,
    pub and: u32,
    pub then: u32,
    pub reason: Reason,
}

/// A node of the graph: a position in [`Network::paths`], and 0 or a symbol's position from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub file: u32,
    pub node: u32,
}

/// A test, and the fact that it runs.
#[derive(Clone, Copy)]
pub(super) struct Case {
    pub place: Place,
    pub fact: u32,
}

/// Lists of rules, one for each fact.
pub(super) struct RuleLists {
    starts: Vec<u32>,
    rules: Vec<Rule>,
}

impl RuleLists {
    /// Puts each of `rules` in the list of the fact that `key` gives, unless that is [`NONE`].
    pub fn new(fact_count: usize, rules: &[Rule], key: impl Fn(&Rule) -> u32) -> Self {
        let keyed = || rules.iter().filter(|rule| key(rule) != NONE);
        let mut starts = vec![0; fact_count + 1];
        for rule in keyed() {
            starts[key(rule) as usize] += 1;
        }
        // Each entry is first the end of its list, and moves to its start as the list is filled.
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut sorted: Vec<_> = keyed().copied().collect();
        for rule in keyed() {
            let start = &mut starts[key(rule) as usize];
            *start -= 1;
            sorted[*start as usize] = *rule;
        }
        Self {
            starts,
            rules: sorted,
        }
    }

    pub fn of(&self, fact: u32) -> &[Rule] {
        let fact = fact as usize;
        &self.rules[self.starts[fact] as usize..self.starts[fact + 1] as usize]
    }
}

#[derive(Default)]
pub(super) struct Network {
    /// These are sorted.
    pub paths: Vec<Name>,
    pub rules: Vec<Rule>,
    /// Those of one file stand together.
    pub cases: Vec<Case>,
    /// For each fact, the node whose use it is. The file is [`NONE`] for other facts.
    pub places: Vec<Place>,
    positions: FxHashMap<Fact, u32>,
}

impl Network {
    pub fn join(files: Vec<(Name, Blob)>) -> graph::Result<Self> {
        let mut network = Self::default();
        for (path, blob) in files {
            let reach: Reach = blob.unpack()?;
            if network.add_file(&reach).is_none() {
                let problem = format!("a rule of {path} is about no fact");
                return Err(graph::StoreError::Damaged(problem));
            }
            network.paths.push(path);
        }
        network.drop_idle_fallbacks();
        Ok(network)
    }

    fn add_file(&mut self, reach: &Reach) -> Option<()> {
        let file = self.paths.len() as u32;
        let facts: Vec<_> = reach
            .facts
            .iter()
            .map(|fact| self.add_fact(*fact))
            .collect();
        let fact = |position: u32| facts.get(position as usize).copied();
        for node in 0..=reach.symbol_count {
            self.places[fact(node)? as usize] = Place { file, node };
        }
        for rule in &reach.rules {
            self.rules.push(Rule {
                when: fact(rule.when)?,
                and: rule.and.map_or(Some(NONE), fact)?,
                then: fact(rule.then)?,
                reason: rule.reason,
            });
        }
        for test in &reach.tests {
            self.cases.push(Case {
                place: Place {
                    file,
                    node: test.node,
                },
                fact: fact(test.fact)?,
            });
        }
        Some(())
    }

    fn add_fact(&mut self, fact: Fact) -> u32 {
        *self.positions.entry(fact).or_insert_with(|| {
            self.places.push(Place {
                file: NONE,
                node: 0,
            });
            self.places.len() as u32 - 1
        })
    }

    /// The position of `fact`, if any rule is about it.
    pub fn position(&self, fact: Fact) -> Option<u32> {
        self.positions.get(&fact).copied()
    }

    /// Drops the [`Reason::Unreferenced`] rules for what the repository does refer to.
    fn drop_idle_fallbacks(&mut self) {
        // A name leads to a definition by one rule, or by two of the same reason.
        let mut is_written = vec![false; self.places.len()];
        let is_node = |fact: u32| self.places[fact as usize].file != NONE;
        for rule in &self.rules {
            is_written[rule.then as usize] |= is_node(rule.when);
        }
        let mut can_hold = is_written.clone();
        for rule in &self.rules {
            can_hold[rule.then as usize] |= is_written[rule.when as usize];
        }
        let mut is_referenced = vec![false; self.places.len()];
        for rule in &self.rules {
            let is_named = rule.reason == Reason::Namesake && can_hold[rule.when as usize];
            is_referenced[rule.then as usize] |= rule.reason == Reason::Certain || is_named;
        }
        self.rules.retain(|rule| {
            rule.reason != Reason::Unreferenced || !is_referenced[rule.then as usize]
        });
    }

    /// The facts that can help to lead to `goals`. But for cycles, each comes after those that lead
    /// to it, so that work in this order needs few passes.
    pub fn causes_of(&self, goals: &[u32], by_result: &RuleLists) -> Vec<u32> {
        let mut is_seen = vec![false; self.places.len()];
        let mut order = Vec::new();
        // Each entry is a fact, and whether its causes have been taken up.
        let mut stack: Vec<_> = goals.iter().map(|goal| (*goal, false)).collect();
        while let Some((fact, is_expanded)) = stack.pop() {
            if is_expanded {
                order.push(fact);
                continue;
            }
            if std::mem::replace(&mut is_seen[fact as usize], true) {
                continue;
            }
            stack.push((fact, true));
            for rule in by_result.of(fact) {
                for cause in [rule.and, rule.when] {
                    if cause != NONE && !is_seen[cause as usize] {
                        stack.push((cause, false));
                    }
                }
            }
        }
        order
    }
}

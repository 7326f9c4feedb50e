//! Works out which tests lead to a change.
//!
//! A search back from the change finds the cases that may lead to it. But a rule's condition holds
//! for some test files and not for others, so the rules are then run forward from those cases, with
//! one bit for each file. A case is chosen if its file's bit arrives.

use std::collections::VecDeque;

use graph::reach::Reason;
use rustc_hash::FxHashSet;

use super::network::{Case, Lists, NONE, Network, Rule};

/// How many test files are run at once.
const FILES_PER_BATCH: usize = u64::BITS as usize;

/// A test that leads to a goal.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub case: Case,
    pub is_certain: bool,
    /// How many rules away the nearest goal is.
    pub distance: u32,
    /// Its file's position in [`Solution::files`].
    file: usize,
}

impl Found {
    /// The batch that its file is run in.
    pub fn batch(&self) -> usize {
        self.file / FILES_PER_BATCH
    }
}

/// A rule, as seen from one of the facts that it needs.
#[derive(Clone, Copy, Default)]
struct Step {
    /// The other fact that it needs, or the same one again.
    other: u32,
    then: u32,
}

/// For each fact, the files of one batch that reach it.
pub(super) struct Reached(Vec<u64>);

pub(super) struct Solution {
    steps: Lists<Step>,
    /// How many rules away from a goal each fact is, whatever their conditions.
    distances: Vec<u32>,
    /// The facts that start the cases of each test file that may lead to a goal.
    files: Vec<Vec<u32>>,
    /// The goals that some test reaches.
    reached_goals: FxHashSet<u32>,
    pub found: Vec<Found>,
}

/// Searches back from `goals` through the facts that `causes` gives for each rule, and returns how
/// far each fact is.
fn search_back(
    network: &Network,
    by_result: &Lists<u32>,
    goals: &[u32],
    causes: impl Fn(&Rule) -> [u32; 2],
) -> Vec<u32> {
    let mut distances = vec![NONE; network.places.len()];
    for goal in goals {
        distances[*goal as usize] = 0;
    }
    let mut queue: VecDeque<_> = goals.iter().copied().collect();
    while let Some(fact) = queue.pop_front() {
        for rule in by_result.of(fact) {
            for cause in causes(&network.rules[*rule as usize]) {
                if cause != NONE && distances[cause as usize] == NONE {
                    distances[cause as usize] = distances[fact as usize] + 1;
                    queue.push_back(cause);
                }
            }
        }
    }
    distances
}

impl Solution {
    /// A test is certain if certain rules lead from it to one of `certain_goals`.
    pub fn new(network: &Network, certain_goals: &[u32], other_goals: &[u32]) -> Self {
        let goals = [certain_goals, other_goals].concat();
        let fact_count = network.places.len();
        let results = network.rules.iter().map(|rule| rule.then);
        let by_result = Lists::new(fact_count, results.zip(0..));
        let distances = search_back(network, &by_result, &goals, |rule| [rule.when, NONE]);
        let certain = search_back(network, &by_result, certain_goals, |rule| {
            match rule.reason {
                Reason::Certain => [rule.when, NONE],
                _ => [NONE, NONE],
            }
        });
        let helpful = search_back(network, &by_result, &goals, |rule| [rule.when, rule.and]);
        let rules = network
            .rules
            .iter()
            .filter(|rule| helpful[rule.then as usize] != NONE);

        let may_lead = |case: &Case| distances[case.fact as usize] != NONE;
        let by_file = network.cases.chunk_by(|a, b| a.place.file == b.place.file);
        let files: Vec<_> = by_file.filter(|cases| cases.iter().any(may_lead)).collect();
        let mut solution = Self {
            steps: Lists::new(fact_count, rules.flat_map(steps_of)),
            files: files
                .iter()
                .map(|cases| cases.iter().map(|case| case.fact).collect())
                .collect(),
            distances: Vec::new(),
            reached_goals: FxHashSet::default(),
            found: Vec::new(),
        };
        let mut reached = Reached(vec![0; fact_count]);
        for (batch, files) in files.chunks(FILES_PER_BATCH).enumerate() {
            let arrived = solution.arrivals(batch, &goals, &mut reached);
            for (bit, cases) in files
                .iter()
                .enumerate()
                .filter(|(bit, _)| arrived >> bit & 1 == 1)
            {
                for case in cases.iter().filter(|case| may_lead(case)) {
                    solution.found.push(Found {
                        case: *case,
                        is_certain: certain[case.fact as usize] != NONE,
                        distance: distances[case.fact as usize],
                        file: batch * FILES_PER_BATCH + bit,
                    });
                }
            }
        }
        solution.distances = distances;
        solution
    }

    /// The files of `batch` that reach one of `goals`, as bits.
    fn arrivals(&mut self, batch: usize, goals: &[u32], reached: &mut Reached) -> u64 {
        let file_count = self.files.len().saturating_sub(batch * FILES_PER_BATCH);
        let all = u64::MAX >> FILES_PER_BATCH.saturating_sub(file_count);
        let arrived = |bits: &[u64]| goals.iter().fold(0, |all, goal| all | bits[*goal as usize]);
        let is_settled = |bits: &[u64]| {
            let is_reached =
                |goal: &u32| bits[*goal as usize] != 0 || self.reached_goals.contains(goal);
            arrived(bits) == all && goals.iter().all(is_reached)
        };
        self.run(batch, reached, is_settled);
        let bits = &reached.0;
        self.reached_goals
            .extend(goals.iter().filter(|goal| bits[**goal as usize] != 0));
        arrived(bits)
    }

    /// Runs the rules for the files of `batch`, until nothing changes or the answer `is_settled`.
    fn run(&self, batch: usize, reached: &mut Reached, is_settled: impl Fn(&[u64]) -> bool) {
        let bits = &mut reached.0;
        bits.fill(0);
        let mut is_waiting = vec![false; bits.len()];
        let mut waiting = Vec::new();
        let files = self.files.iter().skip(batch * FILES_PER_BATCH);
        for (bit, cases) in files.take(FILES_PER_BATCH).enumerate() {
            for case in cases {
                bits[*case as usize] |= 1 << bit;
                waiting.push(*case);
            }
        }
        while !waiting.is_empty() && !is_settled(bits) {
            for fact in std::mem::take(&mut waiting) {
                is_waiting[fact as usize] = false;
                let own = bits[fact as usize];
                for step in self.steps.of(fact) {
                    let then = step.then as usize;
                    let new = own & bits[step.other as usize] & !bits[then];
                    if new != 0 {
                        bits[then] |= new;
                        if !std::mem::replace(&mut is_waiting[then], true) {
                            waiting.push(step.then);
                        }
                    }
                }
            }
        }
    }

    /// Whether any test reaches `goal`.
    pub fn is_reached(&self, goal: u32) -> bool {
        self.reached_goals.contains(&goal)
    }

    /// All that the files of `batch` reach.
    pub fn reached_by(&self, batch: usize) -> Reached {
        let mut reached = Reached(vec![0; self.distances.len()]);
        self.run(batch, &mut reached, |_| false);
        reached
    }

    /// A short chain of rules from the test to a goal. `reached` is that of its batch, and
    /// `by_trigger` has the positions of the rules that each fact sets off.
    pub fn chain_from(
        &self,
        found: &Found,
        network: &Network,
        by_trigger: &Lists<u32>,
        reached: &Reached,
    ) -> Vec<Rule> {
        let holds = |fact: u32| reached.0[fact as usize] >> (found.file % FILES_PER_BATCH) & 1 == 1;
        let distance = |fact: u32| self.distances[fact as usize];
        let mut seen = FxHashSet::from_iter([found.case.fact]);
        let mut chain = Vec::<Rule>::new();
        loop {
            let fact = chain.last().map_or(found.case.fact, |rule| rule.then);
            if distance(fact) == 0 {
                return chain;
            }
            let leads_on = |rule: &Rule| {
                distance(rule.then) != NONE
                    && (rule.and == NONE || holds(rule.and))
                    && !seen.contains(&rule.then)
            };
            let rules = by_trigger
                .of(fact)
                .iter()
                .map(|at| network.rules[*at as usize]);
            match rules
                .filter(leads_on)
                .min_by_key(|rule| (distance(rule.then), rule.reason))
            {
                Some(rule) => {
                    seen.insert(rule.then);
                    chain.push(rule);
                }
                None if chain.pop().is_none() => return chain,
                None => {}
            }
        }
    }
}

/// `rule` as a step from each fact that it needs.
fn steps_of(rule: &Rule) -> impl Iterator<Item = (u32, Step)> + Clone + use<> {
    let step = |other| Step {
        other,
        then: rule.then,
    };
    let (first, second) = match rule.and {
        NONE => ((rule.when, step(rule.when)), None),
        and => ((rule.when, step(and)), Some((and, step(rule.when)))),
    };
    std::iter::once(first).chain(second)
}

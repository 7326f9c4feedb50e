//! Works out which tests lead to a change.
//!
//! A rule's condition holds for some test files and not for others, so each fact has a bit for each
//! test file. One pass forward finds what each file reaches. Passes backward from the change then
//! find the cases through which it does.

use std::collections::{HashSet, VecDeque};

use graph::reach::Reason;

use super::network::{Case, NONE, Network, Rule, RuleLists};

/// For each fact that matters, a set of test files.
struct Sets {
    words_per_set: usize,
    words: Vec<u64>,
}

impl Sets {
    fn new(set_count: usize, bit_count: usize) -> Self {
        let words_per_set = bit_count.div_ceil(64);
        Self {
            words_per_set,
            words: vec![0; set_count * words_per_set],
        }
    }

    fn of(&self, fact: u32) -> &[u64] {
        &self.words[fact as usize * self.words_per_set..][..self.words_per_set]
    }

    fn has(&self, fact: u32, bit: usize) -> bool {
        self.of(fact)[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// Adds `bits` to the set of `fact`, and returns whether any was new.
    fn add(&mut self, fact: u32, bits: &[u64]) -> bool {
        let set = &mut self.words[fact as usize * self.words_per_set..][..self.words_per_set];
        let mut new = 0;
        for (word, bits) in set.iter_mut().zip(bits) {
            new |= bits & !*word;
            *word |= bits;
        }
        new != 0
    }

    /// Leaves in `bits` only those that are in the set of `fact` too, unless that is [`NONE`].
    fn restrict(&self, fact: u32, bits: &mut [u64]) {
        if fact != NONE {
            for (bits, word) in bits.iter_mut().zip(self.of(fact)) {
                *bits &= word;
            }
        }
    }
}

/// A test that leads to a goal.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub case: Case,
    pub is_certain: bool,
    /// How many rules away the nearest goal is.
    pub distance: u32,
    /// Its file's bit.
    bit: usize,
}

/// The network's facts are numbered anew here, in the order of [`Network::causes_of`].
pub(super) struct Solution {
    /// The network's position of each fact here.
    facts: Vec<u32>,
    /// The position here of each of the network's facts, or [`NONE`].
    numbers: Vec<u32>,
    by_trigger: RuleLists,
    by_result: RuleLists,
    /// The test files that reach each fact.
    reached: Sets,
    /// Those of them for which it leads on to a goal.
    leading: Sets,
    distances: Vec<u32>,
    pub found: Vec<Found>,
}

impl Solution {
    /// A test is certain if certain rules lead from it to one of `certain_goals`.
    pub fn new(network: &Network, certain_goals: &[u32], other_goals: &[u32]) -> Self {
        let goals = [certain_goals, other_goals].concat();
        let all_by_result = RuleLists::new(network.places.len(), &network.rules, |rule| rule.then);
        let facts = network.causes_of(&goals, &all_by_result);
        let mut numbers = vec![NONE; network.places.len()];
        for (number, fact) in (0..).zip(&facts) {
            numbers[*fact as usize] = number;
        }
        let number = |fact: u32| numbers.get(fact as usize).copied().unwrap_or(NONE);
        let rules = facts.iter().flat_map(|fact| all_by_result.of(*fact));
        let renumbered = |rule: &Rule| Rule {
            when: number(rule.when),
            and: number(rule.and),
            then: number(rule.then),
            reason: rule.reason,
        };
        let rules: Vec<_> = rules.map(renumbered).collect();
        let mut cases = network.cases.clone();
        cases.retain(|case| number(case.fact) != NONE);
        let files: Vec<_> = cases
            .chunk_by(|a, b| a.place.file == b.place.file)
            .collect();
        let goals: Vec<_> = goals.into_iter().map(number).collect();

        let mut solution = Self {
            by_trigger: RuleLists::new(facts.len(), &rules, |rule| rule.when),
            by_result: RuleLists::new(facts.len(), &rules, |rule| rule.then),
            reached: Sets::new(facts.len(), files.len()),
            leading: Sets::new(0, 0),
            distances: Vec::new(),
            found: Vec::new(),
            facts,
            numbers,
        };
        solution.run_forward(&files, &rules);
        solution.leading = solution.run_backward(&goals, files.len(), |_| true);
        let certain_goals = &goals[..certain_goals.len()];
        let certain = solution.run_backward(certain_goals, files.len(), |rule| {
            rule.reason == Reason::Certain
        });
        solution.measure_distances(&goals);
        for (bit, cases) in files.into_iter().enumerate() {
            for case in cases {
                let fact = solution.numbers[case.fact as usize];
                if solution.leading.has(fact, bit) {
                    solution.found.push(Found {
                        case: *case,
                        is_certain: certain.has(fact, bit),
                        distance: solution.distances[fact as usize],
                        bit,
                    });
                }
            }
        }
        solution
    }

    fn run_forward(&mut self, files: &[&[Case]], rules: &[Rule]) {
        let by_condition = RuleLists::new(self.facts.len(), rules, |rule| rule.and);
        let mut is_new = vec![false; self.facts.len()];
        let mut bits = vec![0; self.reached.words_per_set];
        for (bit, cases) in files.iter().enumerate() {
            bits.fill(0);
            bits[bit / 64] = 1 << (bit % 64);
            for case in *cases {
                let fact = self.numbers[case.fact as usize];
                is_new[fact as usize] |= self.reached.add(fact, &bits);
            }
        }
        while is_new.contains(&true) {
            for fact in 0..self.facts.len() as u32 {
                if !std::mem::take(&mut is_new[fact as usize]) {
                    continue;
                }
                for rule in self.by_trigger.of(fact).iter().chain(by_condition.of(fact)) {
                    bits.copy_from_slice(self.reached.of(rule.when));
                    self.reached.restrict(rule.and, &mut bits);
                    is_new[rule.then as usize] |= self.reached.add(rule.then, &bits);
                }
            }
        }
    }

    /// For each fact, the test files for which rules that `count` lead from it to one of `goals`.
    fn run_backward(
        &self,
        goals: &[u32],
        file_count: usize,
        counts: impl Fn(&Rule) -> bool,
    ) -> Sets {
        let mut leading = Sets::new(self.facts.len(), file_count);
        let mut is_new = vec![false; self.facts.len()];
        for goal in goals {
            is_new[*goal as usize] |= leading.add(*goal, self.reached.of(*goal));
        }
        let mut bits = vec![0; leading.words_per_set];
        while is_new.contains(&true) {
            for fact in (0..self.facts.len() as u32).rev() {
                if !std::mem::take(&mut is_new[fact as usize]) {
                    continue;
                }
                for rule in self.by_result.of(fact).iter().filter(|rule| counts(rule)) {
                    bits.copy_from_slice(leading.of(fact));
                    self.reached.restrict(rule.when, &mut bits);
                    self.reached.restrict(rule.and, &mut bits);
                    is_new[rule.when as usize] |= leading.add(rule.when, &bits);
                }
            }
        }
        leading
    }

    fn measure_distances(&mut self, goals: &[u32]) {
        self.distances = vec![NONE; self.facts.len()];
        let mut queue: VecDeque<_> = goals.iter().copied().collect();
        for goal in goals {
            self.distances[*goal as usize] = 0;
        }
        while let Some(fact) = queue.pop_front() {
            for rule in self.by_result.of(fact) {
                if self.distances[rule.when as usize] == NONE {
                    self.distances[rule.when as usize] = self.distances[fact as usize] + 1;
                    queue.push_back(rule.when);
                }
            }
        }
    }

    /// Whether any test reaches the network's `fact`, which must be a goal.
    pub fn is_reached(&self, fact: u32) -> bool {
        let number = self.numbers[fact as usize];
        number != NONE && self.reached.of(number).iter().any(|word| *word != 0)
    }

    /// A short chain of the network's rules from the test to a goal.
    pub fn chain_from(&self, found: &Found) -> Vec<Rule> {
        let start = self.numbers[found.case.fact as usize];
        let mut seen = HashSet::from([start]);
        let mut chain = Vec::<Rule>::new();
        loop {
            let fact = chain.last().map_or(start, |rule| rule.then);
            if self.distances[fact as usize] == 0 {
                break;
            }
            let leads_on = |rule: &&Rule| {
                self.leading.has(rule.then, found.bit)
                    && (rule.and == NONE || self.reached.has(rule.and, found.bit))
                    && !seen.contains(&rule.then)
            };
            let options = self.by_trigger.of(fact).iter().filter(leads_on);
            match options.min_by_key(|rule| (self.distances[rule.then as usize], rule.reason)) {
                Some(rule) => {
                    seen.insert(rule.then);
                    chain.push(*rule);
                }
                None if chain.pop().is_none() => break,
                None => {}
            }
        }
        let original = |rule: Rule| Rule {
            when: self.facts[rule.when as usize],
            then: self.facts[rule.then as usize],
            ..rule
        };
        chain.into_iter().map(original).collect()
    }
}

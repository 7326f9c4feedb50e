//! How surely each fact of the rules of reach holds, while roots and further rules are added.

use rustc_hash::FxHashMap;

use crate::selection::network::{Lists, NONE, Rule};

/// Why something stays, from the surest reason to none. A chain of rules is as weak as its weakest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// A program, a route or a framework reaches it, or the code needs it to compile.
    #[default]
    Used,
    /// A library's public interface reaches it.
    Public,
    /// A name that is tied to no definition may mean it.
    Unresolved,
    /// A file that is not wholly read may use it.
    Unread,
    /// A test reaches it.
    Tests,
    /// A test has its name.
    NamedInTests,
    Unused,
}

/// A rule, as seen from one of the facts that it needs.
#[derive(Clone, Copy, Default)]
struct Step {
    /// The other fact that it needs, or the same one again.
    other: u32,
    then: u32,
    level: Level,
}

/// The levels are up to date after each call.
pub(super) struct Liveness {
    stored: Lists<Step>,
    stored_fact_count: usize,
    added: FxHashMap<u32, Vec<Step>>,
    levels: Vec<Level>,
}

impl Liveness {
    /// Nothing holds yet. Each of `rules` comes with the best level that it can give.
    pub fn new(fact_count: usize, rules: &[(Rule, Level)]) -> Self {
        let steps = rules.iter().flat_map(|&(rule, level)| {
            let step = |other| Step {
                other,
                then: rule.then,
                level,
            };
            if rule.and == NONE {
                [Some((rule.when, step(rule.when))), None]
            } else {
                [
                    Some((rule.when, step(rule.and))),
                    Some((rule.and, step(rule.when))),
                ]
            }
        });
        Self {
            stored: Lists::new(fact_count, steps.flatten()),
            stored_fact_count: fact_count,
            added: FxHashMap::default(),
            levels: vec![Level::Unused; fact_count],
        }
    }

    pub fn level(&self, fact: u32) -> Level {
        self.levels[fact as usize]
    }

    /// A fact that no stored rule is about.
    pub fn add_fact(&mut self) -> u32 {
        self.levels.push(Level::Unused);
        self.levels.len() as u32 - 1
    }

    /// Adds that `then` holds at `level` if `when` does, or in any case if there is no `when`.
    pub fn keep(&mut self, when: Option<u32>, then: u32, level: Level) {
        match when {
            Some(when) => self.keep_if_both([when, when], then, level),
            None => self.spread(then, level),
        }
    }

    /// Adds that `then` holds at `level` if two facts do.
    pub fn keep_if_both(&mut self, [first, second]: [u32; 2], then: u32, level: Level) {
        if self.level(then) <= level {
            return;
        }
        let step = |other| Step { other, then, level };
        self.added.entry(first).or_default().push(step(second));
        if first != second {
            self.added.entry(second).or_default().push(step(first));
        }
        self.spread(then, level.max(self.level(first)).max(self.level(second)));
    }

    fn spread(&mut self, fact: u32, level: Level) {
        if self.level(fact) <= level {
            return;
        }
        self.levels[fact as usize] = level;
        let mut waiting = vec![fact];
        while let Some(fact) = waiting.pop() {
            let mut stored: &[Step] = &[];
            if (fact as usize) < self.stored_fact_count {
                stored = self.stored.of(fact);
            }
            let added = self.added.get(&fact).map_or(&[][..], Vec::as_slice);
            let own = self.levels[fact as usize];
            for step in stored.iter().chain(added) {
                let level = own.max(step.level).max(self.levels[step.other as usize]);
                if level < self.levels[step.then as usize] {
                    self.levels[step.then as usize] = level;
                    waiting.push(step.then);
                }
            }
        }
    }
}

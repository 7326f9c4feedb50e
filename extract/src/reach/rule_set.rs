//! Collects one file's rules, and names the facts that they are about.

use graph::reach::{Fact, Reach, Reason, Rule, TestCase};
use rustc_hash::FxHashMap;

use crate::facts::Facts;

/// The kinds of fact besides the use of a node.
pub(super) mod fact {
    use graph::reach::Fact;

    /// A member of this name is used, on a value of unknown type.
    pub fn member_named(name: &str) -> Fact {
        Fact::of_kind("member").about(name)
    }

    /// The same, where that value may be known to be no module.
    pub fn method_named(name: &str) -> Fact {
        Fact::of_kind("method").about(name)
    }

    /// The same, where it is called with no arguments.
    pub fn getter_named(name: &str) -> Fact {
        Fact::of_kind("getter").about(name)
    }

    /// This name is used from a Go package that was not found.
    pub fn package_member(package: &str, name: &str) -> Fact {
        Fact::of_kind("package").about(package).about(name)
    }

    /// Compiled code looks something up by a name in a string.
    pub fn reflects() -> Fact {
        Fact::of_kind("reflects")
    }

    /// This name is used alone, and nothing explains it.
    pub fn global_named(name: &str) -> Fact {
        Fact::of_kind("global").about(name)
    }

    /// A name is built that starts like this.
    pub fn prefix(start: &str) -> Fact {
        Fact::of_kind("prefix").about(start)
    }

    /// A module whose name ends like this is imported, and was not found.
    pub fn module_named(name: &str) -> Fact {
        Fact::of_kind("module").about(name)
    }

    /// A value is made of the type whose use is `used`.
    pub fn made(used: Fact) -> Fact {
        used.about("\0made")
    }

    /// Code that we can't see uses the values of that type, and so those of its subtypes.
    pub fn exposed(used: Fact) -> Fact {
        used.about("\0exposed")
    }

    /// Any member that the type has or inherits may be used.
    pub fn any_member(used: Fact) -> Fact {
        used.about("\0members")
    }

    /// A runner starts that node as a test.
    pub fn started(used: Fact) -> Fact {
        used.about("\0started")
    }

    /// A test in that class or file is about to run.
    pub fn set_up(used: Fact) -> Fact {
        used.about("\0set-up")
    }

    /// The tests that the class has or inherits are run.
    pub fn all_cases(used: Fact) -> Fact {
        used.about("\0cases")
    }

    /// A test in this folder is about to run.
    pub fn folder_set_up(folder: &str) -> Fact {
        Fact::of_kind("folder").about(folder)
    }

    /// Code is loaded by a name that is computed.
    pub fn loads_by_name() -> Fact {
        Fact::of_kind("loads by name")
    }

    /// The same, by code in the same top folder as the file at `path`.
    pub fn loads_near(path: &str) -> Fact {
        let (top, _) = path.split_once('/').unwrap_or_default();
        loads_by_name().about(top)
    }

    /// A container starts, which finds its parts by their annotations.
    pub fn container_starts() -> Fact {
        Fact::of_kind("container")
    }

    /// A test starts a process.
    pub fn spawns() -> Fact {
        Fact::of_kind("spawns")
    }
}

pub(super) struct RuleSet {
    reach: Reach,
    positions: FxHashMap<Fact, u32>,
}

impl RuleSet {
    pub fn new(path: &str, facts: &Facts) -> Self {
        let mut reach = Reach::default();
        reach.symbol_count = facts.owners.len() as u32;
        reach.facts.push(Fact::symbol_used(path, ""));
        for symbol in &facts.owners {
            reach.facts.push(Fact::symbol_used(path, &symbol.id));
        }
        let positions = reach.facts.iter().copied().zip(0..).collect();
        Self { reach, positions }
    }

    /// The fact that the file's own node at `owner` is used.
    pub fn used(&self, owner: u32) -> Fact {
        let own = self.reach.facts.get(owner as usize);
        own.copied().unwrap_or(self.reach.facts[0])
    }

    /// The file's own node whose use `fact` is, if any.
    pub fn owner_of(&self, fact: Fact) -> Option<u32> {
        let position = *self.positions.get(&fact)?;
        (position <= self.reach.symbol_count).then_some(position)
    }

    /// Adds that `when` leads to `then`.
    pub fn add(&mut self, when: Fact, then: Fact, reason: Reason) {
        self.add_if(when, None, then, reason);
    }

    /// Adds that `when` leads to `then` if the `condition` holds too.
    pub fn add_if(&mut self, when: Fact, condition: Option<Fact>, then: Fact, reason: Reason) {
        if when == then {
            return;
        }
        let rule = Rule {
            when: self.position(when),
            and: condition.map(|condition| self.position(condition)),
            then: self.position(then),
            reason,
        };
        self.reach.rules.push(rule);
    }

    /// Makes the node at `owner` a test, and returns the fact that it runs.
    pub fn add_test(&mut self, owner: u32) -> Fact {
        let started = fact::started(self.used(owner));
        let fact = self.position(started);
        self.reach.tests.push(TestCase { node: owner, fact });
        started
    }

    fn position(&mut self, fact: Fact) -> u32 {
        *self.positions.entry(fact).or_insert_with(|| {
            self.reach.facts.push(fact);
            self.reach.facts.len() as u32 - 1
        })
    }

    pub fn finish(mut self) -> Reach {
        let rules = &mut self.reach.rules;
        rules.sort_unstable();
        // Of rules that differ only in their reason, the first has the surest one.
        rules.dedup_by_key(|rule| (rule.when, rule.and, rule.then));
        self.reach
    }
}

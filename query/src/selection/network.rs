//! All files' rules of reach, joined.

use graph::Name;
use graph::reach::{Fact, Reach, Reason};
use graph::repository_paths::qualified;
use graph::sqlite::Blob;
use rustc_hash::FxHashMap;

use super::providers::{Crossings, fact_in};

/// The packed rules of a repository's files, by path.
pub(crate) type Rules = Vec<(Name, Blob)>;

/// Stands for no fact, or no file.
pub(crate) const NONE: u32 = u32::MAX;

const FEWEST_BYTES_PER_RULE: usize = 5;
const USUAL_BYTES_PER_FACT: usize = 32;

/// `when` leads to `then`, if `and` is [`NONE`] or holds too.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub when: u32,
    pub and: u32,
    pub then: u32,
    pub reason: Reason,
}

/// A node of the graph: a position in [`Network::paths`], and 0 or a symbol's position from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub file: u32,
    pub node: u32,
}

/// A test, and the fact that it runs.
#[derive(Clone, Copy)]
pub(crate) struct Case {
    pub place: Place,
    pub fact: u32,
}

/// A list for each fact, all in one array.
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Puts each of `entries` in the list of the fact that it comes with.
    pub fn new(fact_count: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; fact_count + 1];
        for (fact, _) in entries.clone() {
            starts[fact as usize] += 1;
        }
        // Each entry is first the end of its list, and moves to its start as the list is filled.
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut items = vec![T::default(); end as usize];
        for (fact, item) in entries {
            let start = &mut starts[fact as usize];
            *start -= 1;
            items[*start as usize] = item;
        }
        Self { starts, items }
    }

    pub fn of(&self, fact: u32) -> &[T] {
        let fact = fact as usize;
        &self.items[self.starts[fact] as usize..self.starts[fact + 1] as usize]
    }
}

#[derive(Default)]
pub(crate) struct Network {
    /// These are sorted. Those of other repositories follow, and are qualified.
    pub paths: Vec<Name>,
    pub rules: Vec<Rule>,
    /// Those of one file stand together.
    pub cases: Vec<Case>,
    /// For each fact, the node whose use it is. The file is [`NONE`] for other facts.
    pub places: Vec<Place>,
    positions: FxHashMap<Fact, u32>,
}

impl Network {
    /// All the rules of `files`, as they are stored.
    pub fn of(files: Rules) -> graph::Result<Self> {
        // Growing these in steps would touch twice the memory.
        let bytes: usize = files.iter().map(|(_, blob)| blob.as_bytes().len()).sum();
        let mut network = Self::default();
        network.rules.reserve(bytes / FEWEST_BYTES_PER_RULE);
        network.places.reserve(bytes / FEWEST_BYTES_PER_RULE);
        network.positions.reserve(bytes / USUAL_BYTES_PER_FACT);
        for (path, blob) in files {
            network.add_checked(path, &blob.unpack()?)?;
        }
        Ok(network)
    }

    /// The rules of one repository's `files`, with those of the repositories that it may run.
    pub(super) fn join(
        files: Rules,
        provided: Vec<(Name, Rules)>,
        crossings: &Crossings,
    ) -> graph::Result<Self> {
        let mut network = Self::of(files)?;
        let mut own_names = FxHashMap::<Name, Vec<Fact>>::default();
        for (name, files) in provided {
            let facts = own_names.entry(name.clone()).or_default();
            for (path, blob) in files {
                let mut reach: Reach = blob.unpack()?;
                facts.extend(&reach.facts);
                for fact in &mut reach.facts {
                    *fact = fact_in(Some(&name), *fact);
                }
                reach.tests.clear();
                network.add_checked(qualified(&name, &path), &reach)?;
            }
            facts.sort_unstable();
            facts.dedup();
        }
        network.drop_idle_fallbacks();
        for (when, then, reason) in &crossings.rules {
            network.add_crossing(*when, *then, *reason);
        }
        for (user, provider) in &crossings.pairs {
            let facts = own_names.get(provider).map_or(&[][..], Vec::as_slice);
            network.hand_on_names(user.as_deref(), provider, facts);
        }
        Ok(network)
    }

    /// Lets a name that `user` leaves unresolved, or spells, mean something in `provider`. `facts`
    /// are all of that one's, as it names them itself.
    fn hand_on_names(&mut self, user: Option<&str>, provider: &str, facts: &[Fact]) {
        for fact in facts {
            let when = fact_in(user, *fact);
            let is_of_no_node = |at: u32| self.places[at as usize].file == NONE;
            if self.position(when).is_some_and(is_of_no_node) {
                self.add_crossing(when, fact_in(Some(provider), *fact), Reason::Namesake);
            }
        }
    }

    fn add_crossing(&mut self, when: Fact, then: Fact, reason: Reason) {
        if let Some(when) = self.position(when)
            && let Some(then) = self.position(then)
        {
            self.rules.push(Rule {
                when,
                and: NONE,
                then,
                reason,
            });
        }
    }

    fn add_checked(&mut self, path: Name, reach: &Reach) -> graph::Result<()> {
        if self.add_file(reach).is_none() {
            let problem = format!("a rule of {path} is about no fact");
            return Err(graph::StoreError::Damaged(problem));
        }
        self.paths.push(path);
        Ok(())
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
        let mut can_hold: Vec<_> = self.places.iter().map(|place| place.file != NONE).collect();
        let of_names = self
            .rules
            .iter()
            .filter(|rule| matches!(rule.reason, Reason::Namesake | Reason::Spelled));
        // A prefix leads to a name, and that to a method's name.
        for _ in 0..3 {
            for rule in of_names.clone() {
                can_hold[rule.then as usize] |= can_hold[rule.when as usize];
            }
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
}

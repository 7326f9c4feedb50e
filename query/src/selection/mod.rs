//! Chooses the tests that a change can affect: safe first, and small second.
//!
//! Linking leaves each file with rules of what may run once something else has (see
//! [`graph::reach`]). A test is chosen if those lead from it to the change.

mod describing;
pub(crate) mod network;
mod providers;
mod solution;
mod widening;

use std::collections::{BTreeSet, HashMap};

use graph::naming::{is_test, is_test_path};
use graph::reach::Fact;
use graph::repository_paths::split;
use graph::sqlite::SqliteCodeGraph;
use graph::{Name, NodeId};
use heal::GapKind;

use network::{Network, Place, Rules};
pub(crate) use providers::Providers;
use providers::{Crossings, use_of};
use solution::{Found, Solution};
use widening::{Widening, is_loaded_by_tools};

use crate::code::{Reader, language_family};
use crate::diff::Changes;
use crate::failure::Result;
use crate::text::counted;

/// What a selection starts from. It has no tie to a store, so another thread can work on it.
pub(crate) struct Question {
    rules: Rules,
    /// The rules of the other repositories that the tests may run, by their names.
    provided: Vec<(Name, Rules)>,
    crossings: Crossings,
    /// The nodes that behave differently.
    certain: Vec<NodeId>,
    /// The nodes that may, each with the reason.
    possible: Vec<(NodeId, String)>,
    widenings: Vec<Widening>,
}

/// Why a test is chosen.
#[derive(Clone, Copy)]
enum Cause {
    Rules(Found),
    /// The position of a [`Widening`].
    Widening(usize),
}

/// A chosen test case.
#[derive(Clone, Copy)]
pub(crate) struct Chosen {
    place: Place,
    cause: Cause,
}

pub(crate) struct Selection {
    network: Network,
    solution: Solution,
    /// The reason of each goal that is only possible.
    doubts: HashMap<u32, String>,
    widenings: Vec<Widening>,
    /// Certain ones come first, and among those the nearest.
    pub cases: Vec<Chosen>,
}

/// The nodes that behave differently after `changes`, and those that may, each with the reason.
/// `named` gives a node the name that it has for the tests.
fn goals_of(
    changes: &Changes,
    named: impl Fn(&NodeId) -> NodeId,
) -> (Vec<NodeId>, Vec<(NodeId, String)>) {
    let users = changes.redirected.iter().map(|edge| &edge.from);
    let certain = changes.changed.iter().chain(users).map(&named).collect();
    let mut possible = Vec::new();
    for file in changes.reloaded.iter().map(&named) {
        let why = format!("it loads `{file}`, whose imports have changed");
        possible.push((file, why));
    }
    for symbol in changes.removed() {
        // A member can be used without an edge, by anything that has a value of its type.
        if let Some((holder, _)) = symbol.id.symbol.rsplit_once('.') {
            let why = format!("it uses `{holder}`, which no longer has `{}`", symbol.name);
            possible.push((named(&NodeId::new(symbol.id.path.clone(), holder)), why));
        }
    }
    (certain, possible)
}

impl Question {
    /// Asks which tests `changes` can affect, and notes the files that make that a guess.
    pub fn new(code: &Reader<'_>, store: &SqliteCodeGraph, changes: &Changes) -> Result<Self> {
        Self::among(code, store, changes, Providers::default())
    }

    /// The same, where the changes of its `providers` can affect the tests too.
    pub fn among(
        code: &Reader<'_>,
        store: &SqliteCodeGraph,
        changes: &Changes,
        providers: Providers<'_>,
    ) -> Result<Self> {
        let (mut certain, mut possible) = goals_of(changes, NodeId::clone);
        for provider in &providers.all {
            let (more_certain, more_possible) =
                goals_of(provider.changes, |node| provider.member.node(node));
            certain.extend(more_certain);
            possible.extend(more_possible);
        }
        let mut widenings = Vec::new();
        for file in &changes.unread {
            let why = format!("`{}` has changed, and can't be read as code", file.path);
            widenings.push(Widening::around(&file.path, why));
        }
        let count = changes.unread.len();
        let hint = format!(
            "what depends on {} can't be told, so tests are chosen widely; see `unread`",
            counted(count, "changed file")
        );
        code.note_gap(GapKind::Unread, count, hint);

        let nodes = certain.iter().chain(possible.iter().map(|(node, _)| node));
        let paths = nodes.map(|node| &node.path).chain(providers.ends);
        let families: BTreeSet<_> = paths.map(|path| language_family(path)).collect();
        // A script with no extension has no family by its name, and any test may start it.
        let all_matter = !widenings.is_empty() || families.contains(&None);
        let matters = |path: &str| {
            let family = language_family(path);
            all_matter || family.is_none() || families.contains(&family)
        };
        let mut provided = Vec::new();
        for provider in providers.all {
            let can_be_run = |path: &str| matters(path) && !is_test_path(path);
            let rules = provider.store.packed_reach(can_be_run)?;
            provided.push((provider.member.name.clone(), rules));
        }
        Ok(Self {
            rules: store.packed_reach(matters)?,
            provided,
            crossings: providers.crossings,
            certain,
            possible,
            widenings,
        })
    }

    pub fn answer(self) -> graph::Result<Selection> {
        let network = Network::join(self.rules, self.provided, &self.crossings)?;
        let position = |node: &NodeId| network.position(use_of(node));
        let certain: Vec<_> = self.certain.iter().filter_map(position).collect();
        let mut doubts = HashMap::new();
        for (node, why) in &self.possible {
            if let Some(fact) = position(node) {
                doubts.entry(fact).or_insert_with(|| why.clone());
            }
        }
        let mut possible: Vec<_> = doubts.keys().copied().collect();
        possible.sort_unstable();
        let mut selection = Selection {
            solution: Solution::new(&network, &certain, &possible),
            network,
            doubts,
            widenings: self.widenings,
            cases: Vec::new(),
        };
        let mut own = self.certain;
        own.retain(|node| split(&node.path).is_none());
        selection.widen_for_tools(&own);
        selection.choose();
        Ok(selection)
    }
}

impl Selection {
    /// Whether a test can reach `node`, which must be one of the changes. It may be a provider's.
    pub fn is_tested(&self, node: &NodeId) -> bool {
        let fact = self.network.position(use_of(node));
        is_test(node) || fact.is_some_and(|fact| self.solution.is_reached(fact))
    }

    /// How many test files the changed languages have.
    pub fn test_file_count(&self) -> usize {
        self.network
            .cases
            .chunk_by(|a, b| a.place.file == b.place.file)
            .count()
    }

    fn path_of(&self, place: Place) -> &Name {
        &self.network.paths[place.file as usize]
    }

    /// Chooses widely for each file that a tool loads by itself, such as a runner's set-up script.
    fn widen_for_tools(&mut self, changed: &[NodeId]) {
        let is_reached = |node: &&NodeId| {
            let fact = self.network.position(Fact::used(node));
            fact.is_some_and(|fact| self.solution.is_reached(fact))
        };
        let reached: BTreeSet<_> = changed
            .iter()
            .filter(is_reached)
            .map(|node| &node.path)
            .collect();
        let test_files: BTreeSet<_> = self
            .network
            .cases
            .iter()
            .map(|case| self.path_of(case.place))
            .collect();
        let paths: BTreeSet<_> = changed.iter().map(|node| &node.path).collect();
        let mut more = Vec::new();
        for path in paths {
            let is_script = extract::language_name(path).is_some_and(extract::runs_on_load);
            let is_unused_helper = is_script
                && is_test_path(path)
                && !test_files.contains(path)
                && !reached.contains(path);
            if is_unused_helper || is_loaded_by_tools(path) {
                let why = format!("a test runner or build tool may load `{path}` by itself");
                more.push(Widening::around(path, why));
            }
        }
        let test_files: Vec<Name> = test_files.into_iter().cloned().collect();
        self.widenings.extend(more);
        for widening in &mut self.widenings {
            widening.ensure_some(test_files.iter().map(|path| &**path));
        }
    }

    fn choose(&mut self) {
        let mut found = self.solution.found.clone();
        found.sort_by_key(|one| (!one.is_certain, one.distance, one.case.place));
        let by_rules = |one: Found| Chosen {
            place: one.case.place,
            cause: Cause::Rules(one),
        };
        let mut cases: Vec<_> = found.into_iter().map(by_rules).collect();
        if !self.widenings.is_empty() {
            let chosen: BTreeSet<_> = cases.iter().map(|case| case.place).collect();
            for case in self
                .network
                .cases
                .iter()
                .filter(|case| !chosen.contains(&case.place))
            {
                let path = self.path_of(case.place);
                if let Some(at) = self
                    .widenings
                    .iter()
                    .position(|widening| widening.covers(path))
                {
                    cases.push(Chosen {
                        place: case.place,
                        cause: Cause::Widening(at),
                    });
                }
            }
        }
        self.cases = cases;
    }

    /// The surest case of each chosen file, and how many of that file's are chosen.
    pub fn files(&self) -> Vec<(Chosen, usize)> {
        let mut files = Vec::<(Chosen, usize)>::new();
        let mut positions = HashMap::new();
        for case in &self.cases {
            let at = *positions.entry(case.place.file).or_insert(files.len());
            match files.get_mut(at) {
                Some((_, count)) => *count += 1,
                None => files.push((*case, 1)),
            }
        }
        files
    }
}

//! What surrounds the symbols that are shown: their calls, callers, tests, docs and plan sections.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use graph::naming::is_test;
use graph::{Edge, EdgeKind, NodeId};

use super::lists::Listing;
use crate::code::{Direction, Reached, Reader, Single, Walk};
use crate::failure::Result;
use crate::plans::{PlanReader, Topics, pages_about};
use crate::search::{Ranked, Search};

/// Only this many of the best symbols have their callers looked up.
const SYMBOLS_WITH_CALLERS: usize = 5;
const CALLERS_OF_EACH: usize = 3;
const TESTS_OF_EACH: usize = 2;
/// Reading the callers in more files takes long, and a few of them would say little.
const MOST_CALLING_FILES: usize = 40;
const MOST_PAGES: usize = 5;

/// The calls from one of `nodes` to another, sorted.
pub(super) fn calls_among(code: &Reader<'_>, nodes: &[NodeId]) -> Result<Vec<Edge>> {
    let mut calls = code.view.nearest().calls_from(nodes)?.edges;
    calls.retain(|call| call.from != call.to && nodes.contains(&call.to));
    calls.sort();
    Ok(calls)
}

/// The lists for `nodes`, which are shown and have these `calls` among them.
pub(super) fn listings(
    search: &Search<'_>,
    plans: &PlanReader<'_>,
    nodes: &[NodeId],
    calls: &[Edge],
) -> Result<Vec<Listing>> {
    let mut users = Users {
        code: &plans.code,
        nodes,
        callers: Vec::new(),
        tests: Vec::new(),
        listed_tests: BTreeSet::new(),
        more_tests: 0,
    };
    let symbols = nodes.iter().filter(|node| !node.is_file());
    for (rank, node) in symbols.clone().take(SYMBOLS_WITH_CALLERS).enumerate() {
        users.add(node)?;
        // Gaps for every symbol would be on nearly every answer, and so say nothing.
        if rank == 0 {
            users.add_possible_tests(node)?;
        }
    }
    users.add_matching_tests(&search.tests);

    let topics = Topics {
        symbols: symbols.cloned().collect(),
        files: nodes.iter().map(|node| node.path.clone()).collect(),
        deleted_names: BTreeSet::new(),
    };
    let (docs, sections) = page_listings(search, plans, &topics)?;
    let mut tests = Listing::new("Tests", users.tests);
    tests.more = users.more_tests;
    Ok(vec![
        Listing::new("Calls among these", call_lines(nodes, calls)),
        Listing::new("Callers", users.callers),
        tests,
        docs,
        sections,
    ])
}

/// The name of `node` within its file, unless another of `nodes` has that too.
fn short_name(node: &NodeId, nodes: &[NodeId]) -> String {
    let is_namesake = |other: &NodeId| other != node && other.symbol == node.symbol;
    if node.is_file() || nodes.iter().any(is_namesake) {
        node.to_string()
    } else {
        node.symbol.to_string()
    }
}

fn call_lines(nodes: &[NodeId], calls: &[Edge]) -> Vec<String> {
    let mut lines = Vec::new();
    for caller in nodes {
        let mut first_lines = BTreeMap::new();
        for call in calls.iter().filter(|call| call.from == *caller) {
            first_lines.entry(&call.to).or_insert(call.line);
        }
        let describe = |(callee, line)| format!("{} (line {line})", short_name(callee, nodes));
        let callees: Vec<_> = first_lines.into_iter().map(describe).collect();
        if !callees.is_empty() {
            let caller = short_name(caller, nodes);
            lines.push(format!("{caller} -> {}", callees.join(", ")));
        }
    }
    lines
}

/// Collects the callers and the tests of some symbols.
struct Users<'a> {
    code: &'a Reader<'a>,
    /// All that are shown.
    nodes: &'a [NodeId],
    callers: Vec<String>,
    tests: Vec<String>,
    listed_tests: BTreeSet<NodeId>,
    more_tests: usize,
}

impl Users<'_> {
    fn add(&mut self, node: &NodeId) -> Result<()> {
        let name = short_name(node, self.nodes);
        let Some(found) = self.callers_of(node)? else {
            let files = self.code.view.nearest().count_users(node)?;
            let line = format!("{name} is used in {files} files, which `callers` lists");
            self.callers.push(line);
            return Ok(());
        };
        let (tests, mut callers): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|caller| is_test(&caller.node));
        // Its main callers are sure ones, and those that reach it from other files.
        callers.sort_by_cached_key(|caller| {
            let is_nearby = caller.node.path == node.path;
            let call_count = Reverse(caller.lines().len());
            (caller.is_dispatched(), is_nearby, call_count)
        });
        self.add_tests(tests.iter().map(site_of), &format!("calls {name}"));
        // An inner function is often tested only through what calls it.
        if tests.is_empty() {
            for caller in callers.iter().take(CALLERS_OF_EACH) {
                let mut tests = self.callers_of(&caller.node)?.unwrap_or_default();
                tests.retain(|test| is_test(&test.node));
                let relation = format!("reaches {name} through {}", caller.node.symbol);
                self.add_tests(tests.iter().map(site_of), &relation);
            }
        }

        callers.retain(|caller| !self.nodes.contains(&caller.node));
        let mut described: Vec<_> = callers.iter().take(CALLERS_OF_EACH).map(place_of).collect();
        if callers.len() > described.len() {
            described.push(format!("and {} more", callers.len() - described.len()));
        }
        if !described.is_empty() {
            self.callers
                .push(format!("{name} <- {}", described.join(", ")));
        }
        Ok(())
    }

    /// The direct callers of `node`, unless they are too many to read.
    fn callers_of(&self, node: &NodeId) -> Result<Option<Vec<Reached>>> {
        let graph = self.code.view.nearest();
        if node.is_file() {
            return Ok(Some(Vec::new()));
        }
        if graph.count_users(node)? > MOST_CALLING_FILES {
            return Ok(None);
        }
        let walk = Walk::new(Direction::Callers(&[EdgeKind::Calls]), 1, false);
        Ok(Some(walk.from(
            &Single(graph),
            &Single(graph),
            vec![node.clone()],
        )?))
    }

    /// Notes the gaps among the users of `node`, and adds the tests that have its name.
    fn add_possible_tests(&mut self, node: &NodeId) -> Result<()> {
        let mut uses = self.code.note_unseen_users(node)?;
        uses.retain(|used| is_test(&used.from));
        let relation = format!("may call {}", short_name(node, self.nodes));
        self.add_tests(uses.iter().map(|used| (&used.from, used.line)), &relation);
        Ok(())
    }

    fn add_tests<'t>(&mut self, tests: impl Iterator<Item = Site<'t>>, relation: &str) {
        let mut added = 0;
        for (test, line) in tests {
            if self.nodes.contains(test) || !self.listed_tests.insert(test.clone()) {
                continue;
            }
            if added < TESTS_OF_EACH {
                self.tests.push(format!("{test} (line {line}) {relation}"));
                added += 1;
            } else {
                self.more_tests += 1;
            }
        }
    }

    fn add_matching_tests(&mut self, matching: &[Ranked]) {
        for test in matching {
            let Some(node) = test.node() else {
                continue;
            };
            if !self.nodes.contains(&node) && self.listed_tests.insert(node) {
                self.tests.push(matching_line(test));
            }
        }
    }
}

/// A user of a symbol, and the line of its first use.
type Site<'a> = (&'a NodeId, u32);

fn site_of(caller: &Reached) -> Site<'_> {
    (&caller.node, caller.lines().first().copied().unwrap_or(1))
}

fn place_of(caller: &Reached) -> String {
    let (node, line) = site_of(caller);
    format!("{node} (line {line})")
}

fn matching_line(ranked: &Ranked) -> String {
    let details = &ranked.details;
    format!("{} (line {}) has the same words", details.id, details.line)
}

/// The pages outside plans, and the plan sections, that mention `topics` or match the question.
fn page_listings(
    search: &Search<'_>,
    plans: &PlanReader<'_>,
    topics: &Topics,
) -> Result<(Listing, Listing)> {
    let (pages, parts) = pages_about(plans, topics)?;
    let mut docs = Listing::new("Docs", Vec::new());
    let mut sections = Listing::new("Plan sections", Vec::new());
    let mut section_ids = BTreeSet::new();
    for mentioner in parts.results.iter().take(MOST_PAGES) {
        let part = &mentioner.part;
        section_ids.insert(part.id.clone());
        sections.lines.push(format!(
            "{} {} [{}] ({}:{}) mentions {}",
            part.id, part.title, part.status, part.mark.path, part.line, mentioner.text
        ));
    }
    sections.more = parts.total - sections.lines.len();

    for passage in &search.passages {
        let Some(place) = plans.index.at(&passage.path, passage.details.line) else {
            docs.lines.push(matching_line(passage));
            continue;
        };
        let part = plans.part(place)?;
        if section_ids.insert(part.id.clone()) {
            sections.lines.push(format!(
                "{} {} [{}] ({}:{}) has the same words",
                part.id, part.title, part.status, passage.path, passage.details.line
            ));
        }
    }
    for page in pages.results.iter().take(MOST_PAGES) {
        let line = format!("{}:{} points at {}", page.referrer, page.line, page.target);
        docs.lines.push(line);
    }
    docs.more = pages.total - pages.results.len().min(MOST_PAGES);
    Ok((docs, sections))
}

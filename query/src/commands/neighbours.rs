//! `neighbours`.

use std::collections::BTreeMap;

use clap::Args;
use graph::naming::is_test;
use graph::paths::lies_in;
use graph::{EdgeKind, NodeId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::callees::note_namesakes;
use super::importers::unseen_imports;
use crate::code::{Direction, Reached, Reader, Searched, Targets, Walk};
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::List;
use crate::plans::{Topics, pages_about};
use crate::report::{Lookup, MergeRule, Report};
use crate::results::gaps::{Unread, UnresolvedSite, write_unread, write_unresolved};
use crate::results::plans::{Mentioner, Touch};
use crate::results::relations::{Call, Use};
use crate::results::symbols::{Hit, write_targets};
use crate::text::{BOLD, Writer};

const USES: [EdgeKind; 6] = [
    EdgeKind::Calls,
    EdgeKind::References,
    EdgeKind::Extends,
    EdgeKind::Implements,
    EdgeKind::Overrides,
    EdgeKind::Imports,
];
/// Folders are split into those below them until there are this many groups.
const FEWEST_GROUPS: usize = 4;

/// List all that is one step from a symbol or file: users, callees, tests, docs and plans
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NeighboursCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    pub symbol: String,
    /// Only the code in this folder or file
    #[arg(long, value_name = "PATH")]
    #[serde(default)]
    pub within: Option<String>,
}

impl NeighboursCommand {
    /// Asks what is around `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
            within: None,
        }
    }
}

/// How many of a list's entries lie in one folder or file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Group {
    /// The folder or file.
    pub path: String,
    /// How many entries.
    pub count: usize,
}

/// What is one step from a symbol or file. Each list is paged on its own.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Neighbours {
    /// What the name matched: the first fifty.
    pub targets: Vec<Hit>,
    /// What calls, names, extends, overrides or imports it, outside tests.
    pub users: List<Use>,
    /// All of those by folder, the largest group first.
    pub user_groups: Vec<Group>,
    /// What it calls. For a type or a file, that is what its members call outside it.
    pub callees: List<Call>,
    /// All of those by folder.
    pub callee_groups: Vec<Group>,
    /// The test code that uses it directly. `affected-tests` finds the rest.
    pub tests: List<Use>,
    /// The pages outside plans that mention it.
    pub docs: List<Touch>,
    /// The parts of plans that do.
    pub plans: List<Mentioner>,
    /// The uses of its name that are tied to nothing.
    pub unresolved: List<UnresolvedSite>,
    /// Its own calls that are tied to nothing, and have the name of a function of the repository.
    pub unresolved_calls: List<UnresolvedSite>,
    /// The files that have the name in them, and that the graph doesn't describe.
    pub unread: List<Unread>,
}

impl CommandDefinition for NeighboursCommand {
    const NAME: &'static str = "neighbours";
    const OFFERED: Offered = Offered::Http;
    type Output = Lookup<Neighbours>;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)?;
        limits::text("path", self.within.as_deref().unwrap_or_default())
    }

    fn run(&self, context: &Context<'_>) -> Result<Lookup<Neighbours>> {
        let code = context.code()?;
        let targets = code.targets(&self.symbol)?;
        let ids = targets.ids();
        if ids.is_empty() {
            return Ok(Lookup::NoMatch(code.no_match(&self.symbol, &targets)?));
        }
        let users = code.walk(&Walk::new(Direction::Callers(&USES), 1, false), ids.clone())?;
        let unseen = if targets.symbols.is_empty() {
            unseen_imports(&code, &targets.files, &users)?
        } else {
            let unresolved = code.unresolved_uses(&targets.symbols, None)?;
            code.unseen(&targets.names(), unresolved, |path| self.admits(path))?
        };
        let users = users
            .into_iter()
            .filter(|found| self.admits(&found.node.path));
        let (tests, users): (Vec<_>, Vec<_>) = users.partition(|found| is_test(&found.node));

        let members = members_of(&code, &targets)?;
        let callers = [&ids[..], &members[..]].concat();
        let untied = code.graph.calls_from(&callers)?.unresolved;
        let doubtful = note_namesakes(&code, &untied, "unresolved_calls")?;
        let doubtful = doubtful.into_iter().map(Into::into).collect();
        let mut callees = code.walk(&Walk::new(Direction::Calling, 1, false), callers)?;
        callees.retain(|found| !members.contains(&found.node) && self.admits(&found.node.path));

        let topics = Topics {
            symbols: targets.symbols.iter().map(|one| one.id.clone()).collect(),
            files: targets.files.iter().cloned().collect(),
            deleted_names: Default::default(),
        };
        let (docs, plans) = context.with_plans(|plans| pages_about(plans, &topics))?;
        Ok(Lookup::Found(Neighbours {
            targets: code.target_hits(ids)?.0,
            user_groups: groups_of(&users),
            users: code.use_list(users)?,
            callee_groups: groups_of(&callees),
            callees: code.call_list(callees)?,
            tests: code.use_list(tests)?,
            docs,
            plans,
            unresolved: unseen.unresolved,
            unresolved_calls: code.unresolved_sites(doubtful)?,
            unread: unseen.unread,
        }))
    }
}

impl NeighboursCommand {
    fn admits(&self, path: &str) -> bool {
        let folder = self.within.as_deref().unwrap_or_default();
        lies_in(path, folder.trim_end_matches('/'))
    }
}

/// All that is written in `targets`.
fn members_of(code: &Reader<'_>, targets: &Targets) -> Result<Vec<NodeId>> {
    let holders = targets.ids();
    let paths: Vec<_> = holders.iter().map(|node| node.path.clone()).collect();
    let is_inside = |inner: &NodeId, outer: &NodeId| {
        let rest = inner.symbol.strip_prefix(&*outer.symbol);
        inner.path == outer.path
            && (outer.is_file() || rest.is_some_and(|rest| rest.starts_with('.')))
    };
    let mut members = code.view.nearest().symbols_in(&paths)?;
    members.retain(|symbol| holders.iter().any(|outer| is_inside(&symbol.id, outer)));
    Ok(members.into_iter().map(|symbol| symbol.id).collect())
}

/// `reached` by the highest folders that tell enough of them apart.
fn groups_of(reached: &[Reached]) -> Vec<Group> {
    let paths = || reached.iter().map(|found| found.node.path.as_str());
    let deepest = paths().map(|path| path.matches('/').count()).max();
    let mut counts = BTreeMap::<&str, usize>::new();
    for depth in 0..=deepest.unwrap_or(0) {
        counts.clear();
        for path in paths() {
            let end = path.match_indices('/').nth(depth);
            *counts
                .entry(end.map_or(path, |(end, _)| &path[..end]))
                .or_default() += 1;
        }
        if counts.len() >= FEWEST_GROUPS {
            break;
        }
    }
    let group = |(path, count): (&str, usize)| Group {
        path: path.to_owned(),
        count,
    };
    let mut groups: Vec<_> = counts.into_iter().map(group).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    groups
}

fn write_list<T>(
    out: &mut Writer<'_>,
    title: &str,
    list: &List<T>,
    write: fn(&T, &mut Writer<'_>),
) {
    if list.total == 0 {
        return;
    }
    out.blank_line();
    out.put(BOLD, title).end();
    for entry in &list.results {
        write(entry, out);
    }
    out.page_end(list.results.len(), list.total);
}

impl Report for Neighbours {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        match &self.targets[..] {
            [only] => only.write(out).end(),
            all => write_targets(out, all, all.len()),
        }
        write_list(out, "Used by", &self.users, Use::write);
        write_list(out, "Calls", &self.callees, |call, out| {
            call.write(out, false)
        });
        write_list(out, "Tests", &self.tests, Use::write);
        write_list(out, "Docs", &self.docs, |page, out| page.write(out).end());
        write_list(out, "Plans", &self.plans, Mentioner::write);
        write_unresolved(out, &self.unresolved.results, self.unresolved.total);
        let calls = &self.unresolved_calls;
        write_unresolved(out, &calls.results, calls.total);
        write_unread(out, &self.unread.results, self.unread.total);
    }
}

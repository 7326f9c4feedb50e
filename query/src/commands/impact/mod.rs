//! `impact`.

mod changes;
mod pages;
mod report;

use std::collections::{BTreeSet, HashSet};

use clap::Args;
use graph::naming::is_test;
use graph::{Confidence, Edge, EdgeKind, NodeId, Symbol};
use schemars::JsonSchema;
use serde::Deserialize;

use changes::{Changes, changes_since};
use pages::{Topics, pages_about};
pub use report::{Deleted, Impact};

use crate::code::{Direction, PathGlobs, Reached, Reader, Walk, call_diagram};
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked, MOST_NAMES};
use crate::options::View;
use crate::page::Matches;
use crate::plans::PlanReader;
use crate::unavailable::Unavailable;
use crate::values;

/// Passing a function on, or extending a class, depends on it as a call does.
const DEPENDENCIES: [EdgeKind; 4] = [
    EdgeKind::Calls,
    EdgeKind::References,
    EdgeKind::Extends,
    EdgeKind::Implements,
];

/// List the callers, tests, docs and plans that a change touches
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct ImpactCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    #[schemars(extend("x-one-text" = true))]
    pub symbol: Vec<String>,
    /// Take the changes since the branch left REF, committed or not; HEAD for the uncommitted ones
    #[arg(long, value_name = "REF", num_args = 0..=1, default_missing_value = "HEAD")]
    pub diff: Option<String>,
    /// Follow calls at most this many steps [default: all]
    #[arg(long, value_name = "N", value_parser = values::at_least_one)]
    #[serde(deserialize_with = "values::depth")]
    pub depth: Option<usize>,
    /// Only results in files that match this glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub path: Vec<String>,
    /// Which calls count, and how they are shown.
    #[command(flatten)]
    #[serde(flatten)]
    pub view: View,
}

impl ImpactCommand {
    /// Asks what a change to `symbol` touches.
    pub fn of_symbol(symbol: impl Into<String>) -> Self {
        Self {
            symbol: vec![symbol.into()],
            ..Self::default()
        }
    }

    /// Asks what the changes since the branch left `revision` touch.
    pub fn of_diff(revision: impl Into<String>) -> Self {
        Self {
            diff: Some(revision.into()),
            ..Self::default()
        }
    }
}

impl CommandDefinition for ImpactCommand {
    const NAME: &'static str = "impact";
    const OFFERED: Offered = Offered::Tool(
        "Find what a change touches: callers by distance, tests to run, docs and plans to reread. \
         Give `symbol`, or `diff` = \"HEAD\" for your uncommitted edits.",
    );
    type Output = Impact;

    fn check_limits(&self) -> Checked {
        limits::list("symbol", &self.symbol, MOST_NAMES)?;
        limits::text("revision", self.diff.as_deref().unwrap_or_default())?;
        limits::walk(self.depth, &self.path)
    }

    fn needs_checkout(&self) -> bool {
        self.diff.is_some()
    }

    fn run(&self, context: &Context<'_>) -> Result<Impact> {
        context.with_plans(|plans| self.impact(&context.code()?, plans))
    }
}

impl ImpactCommand {
    fn impact(&self, code: &Reader<'_>, plans: &PlanReader<'_>) -> Result<Impact> {
        let globs = PathGlobs::new(&self.path)?;
        let (changes, suggestions) = self.changes_meant(code)?;
        let reached = self.dependents(code, &changes, &globs)?;
        let mut tests = Vec::new();
        if !self.view.no_tests {
            let dependents = reached.iter().map(|found| &found.node);
            let affected = changes.changed.iter().chain(dependents);
            tests.extend(affected.filter(|node| is_test(node)).cloned());
        }
        let tests = code.page.cut(tests);
        let (docs, sections) = pages_about(plans, &topics_of(&changes, &reached))?;
        let unresolved_count = count_unresolved_namesakes(code, &changes.changed)?;
        let list = code.call_list(reached)?;
        let (targets, target_count) = code.target_hits(changes.changed)?;
        let deleted = code.page.cut(changes.deleted);
        Ok(Impact {
            diagram: call_diagram(self.view.format, &targets, &list.results, true),
            matches: Matches { list, suggestions },
            targets,
            target_count,
            deleted: deleted.results.iter().map(Deleted::new).collect(),
            deleted_count: deleted.total,
            tests: code.hits(&tests.results)?,
            test_count: tests.total,
            docs: docs.results,
            doc_count: docs.total,
            plans: sections.results,
            plan_count: sections.total,
            unresolved_count,
        })
    }

    /// The changes, and suggestions if names were given and none matches.
    fn changes_meant(&self, code: &Reader<'_>) -> Result<(Changes, Option<Vec<String>>)> {
        if self.diff.is_none() && self.symbol.is_empty() {
            let hint = "give some symbols, or --diff";
            return Err(Unavailable::usage("no change was named", hint).into());
        }
        let mut changes = match &self.diff {
            Some(revision) => changes_since(code, revision)?,
            None => Changes::default(),
        };
        let mut unknown = Vec::new();
        for name in &self.symbol {
            let targets = code.targets(name)?;
            let ids = targets.ids();
            if ids.is_empty() {
                unknown.push(name);
            }
            changes.changed.extend(ids);
            // A file is named for all that it defines.
            for symbol in code.graph.symbols_in(&targets.files)? {
                changes.changed.push(symbol.id);
            }
        }
        let mut seen = HashSet::new();
        changes.changed.retain(|node| seen.insert(node.clone()));
        if changes.changed.is_empty()
            && let Some(name) = unknown.first()
        {
            return Ok((changes, Some(code.suggest_symbols(name)?)));
        }
        for name in unknown {
            code.warn(format!("nothing is named `{name}`"));
        }
        Ok((changes, None))
    }

    /// What depends on `changes` and is not among them, nearest first.
    fn dependents(
        &self,
        code: &Reader<'_>,
        changes: &Changes,
        globs: &PathGlobs,
    ) -> Result<Vec<Reached>> {
        let extra_edges = calls_of_deleted(code, &changes.deleted)?;
        let depth = self.depth.unwrap_or(usize::MAX);
        let mut walk = Walk::new(Direction::Callers(&DEPENDENCIES), depth, self.view.no_tests);
        walk.extra_edges = &extra_edges;
        let mut reached = walk.from(code.graph, changes.changed.clone())?;
        let changed: HashSet<_> = changes.changed.iter().collect();
        reached.retain(|found| !changed.contains(&found.node) && globs.admit(&found.node.path));
        Ok(reached)
    }
}

/// Calls of what is gone are tied to nothing now, so only their name can find them.
fn calls_of_deleted(code: &Reader<'_>, deleted: &[Symbol]) -> Result<Vec<Edge>> {
    let mut edges = Vec::new();
    for symbol in deleted {
        let family = language_family(&symbol.id.path);
        for call in code.graph.unresolved_calls_named(&symbol.name)? {
            if language_family(&call.from.path) != family {
                continue;
            }
            edges.push(Edge {
                path: call.from.path.clone(),
                from: call.from,
                line: call.line,
                kind: EdgeKind::Calls,
                to: symbol.id.clone(),
                confidence: Confidence::Inferred,
            });
        }
    }
    Ok(edges)
}

/// Files of one family can call each other's functions by name.
fn language_family(path: &str) -> Option<&'static str> {
    match extract::language_name(path)? {
        "typescript" => Some("javascript"),
        "cpp" => Some("c"),
        language => Some(language),
    }
}

fn topics_of(changes: &Changes, reached: &[Reached]) -> Topics {
    let direct = reached.iter().filter(|found| found.depth == 1);
    let nodes = changes
        .changed
        .iter()
        .chain(direct.map(|found| &found.node));
    let changed_paths = changes.changed.iter().map(|node| &node.path);
    Topics {
        symbols: nodes.filter(|node| !node.is_file()).cloned().collect(),
        files: changed_paths.chain(&changes.files).cloned().collect(),
        deleted_names: changes.deleted.iter().map(|old| old.name.clone()).collect(),
    }
}

/// How many calls have the name of a function among `changed`, and are tied to nothing.
fn count_unresolved_namesakes(code: &Reader<'_>, changed: &[NodeId]) -> Result<usize> {
    let mut functions = code.graph.symbols(changed)?;
    functions.retain(|symbol| symbol.kind.is_function());
    let names: BTreeSet<_> = functions.into_iter().map(|symbol| symbol.name).collect();
    let mut count = 0;
    for name in names {
        count += code.graph.unresolved_calls_named(&name)?.len();
    }
    Ok(count)
}

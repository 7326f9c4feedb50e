//! `impact`.

mod dependents;
mod markdown;
mod report;

use std::collections::BTreeSet;
use std::thread;

use clap::{Args, ValueEnum};
use graph::naming::is_test;
use graph::routes::split_route;
use graph::sqlite::SqliteCodeGraph;
use graph::{CodeGraph, NodeId, Symbol};
use heal::GapKind;
use schemars::JsonSchema;
use serde::Deserialize;
use staleness::Class;

use dependents::Search;
pub use report::{Deleted, Impact};

use crate::code::{PathGlobs, Reached, Reader, Searched, Unseen, call_diagram};
use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::diff::Changes;
use crate::failure::{Result, view_of};
use crate::joined::{Elsewhere, Joined};
use crate::limits::{self, Checked};
use crate::options::Drawing;
use crate::page::{List, Matches, Page};
use crate::plans::{PlanReader, Topics, pages_about};
use crate::repositories::Repositories;
use crate::results::changes::ChangeKind;
use crate::results::symbols::Hit;
use crate::selection::{Providers, Question, Selection};
use crate::subject::{Meant, Subject};
use crate::values;

/// In a larger graph, choosing tests by the rules of reach takes seconds, which `impact` won't.
const MOST_EDGES_FOR_SELECTION: u64 = 5_000_000;
/// How many changed symbols have their names searched for what the graph lacks.
const MOST_SEARCHED_TARGETS: usize = 200;

/// How the impact is written: as text, drawn for Graphviz or Mermaid, or for a pull request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "a comment here would be printed in --help")]
pub enum ImpactFormat {
    #[default]
    Text,
    Dot,
    Mermaid,
    Markdown,
}

impl From<Drawing> for ImpactFormat {
    fn from(drawing: Drawing) -> Self {
        match drawing {
            Drawing::Text => Self::Text,
            Drawing::Dot => Self::Dot,
            Drawing::Mermaid => Self::Mermaid,
        }
    }
}

impl ImpactFormat {
    fn drawing(self) -> Drawing {
        match self {
            Self::Text | Self::Markdown => Drawing::Text,
            Self::Dot => Drawing::Dot,
            Self::Mermaid => Drawing::Mermaid,
        }
    }
}

/// List what a change breaks, and the callers, tests, docs and plans that it touches
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct ImpactCommand {
    /// The change.
    #[command(flatten)]
    #[serde(flatten)]
    pub subject: Subject,
    /// Follow calls at most this many steps [default: all]
    #[arg(long, value_name = "N", value_parser = values::at_least_one)]
    #[serde(deserialize_with = "values::depth")]
    pub depth: Option<usize>,
    /// Only results in files that match this glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub path: Vec<String>,
    /// Leave out test code, and calls that pass through it
    #[arg(long)]
    pub no_tests: bool,
    /// How to write it
    #[arg(long, default_value = "text")]
    pub format: ImpactFormat,
}

impl ImpactCommand {
    /// Asks what a change to `symbol` touches.
    pub fn of_symbol(symbol: impl Into<String>) -> Self {
        Self {
            subject: Subject::of_symbol(symbol),
            ..Self::default()
        }
    }

    /// Asks what the changes since the branch left `revision` touch.
    pub fn of_diff(revision: impl Into<String>) -> Self {
        Self {
            subject: Subject::of_diff(revision),
            ..Self::default()
        }
    }
}

impl CommandDefinition for ImpactCommand {
    const NAME: &'static str = "impact";
    const OFFERED: Offered = Offered::Tool(
        "Find what a change breaks and touches: callers by distance, tests to run, docs and plans \
         to reread. Give `symbol`, or `diff` = \"HEAD\" for your uncommitted edits.",
    );
    type Output = Impact;

    fn check_limits(&self) -> Checked {
        self.subject.check_limits()?;
        limits::walk(self.depth, &self.path)
    }

    fn needs_checkout(&self) -> bool {
        self.subject.has_diff()
    }

    fn prefers_text(&self) -> bool {
        self.format == ImpactFormat::Markdown
    }

    fn run(&self, context: &Context<'_>) -> Result<Impact> {
        context.with_plans(|plans| {
            let answer = |code: &Reader<'_>, meant| self.impact(code, plans, meant);
            self.subject.with_changes(&context.code()?, answer)
        })
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_together(repositories, page, |asked| {
            for one in asked {
                one.or_leave_out(view_of(Class::Plan, one.context.session.plan()))?;
            }
            let answer = |joined: &Joined<'_>, meant| self.in_each(joined, meant);
            let each = self.subject.with_all_changes(asked, answer)?;
            let drawing = self.format.drawing();
            if drawing == Drawing::Text {
                return Ok(Combined::each(each, page));
            }
            Ok(Combined::merged(each, page, |all: &mut Impact| {
                all.diagram = call_diagram(drawing, &all.targets, &all.matches.list.results, true);
            }))
        })
    }
}

/// What a change has been found to touch in one repository.
struct Touched<'a> {
    /// The changed and removed symbols whose names are searched.
    targets: Vec<Symbol>,
    reached: Vec<Reached>,
    selection: Option<&'a Selection>,
    /// Whether a test of another repository reaches one of its changes.
    is_tested_elsewhere: &'a dyn Fn(&NodeId) -> bool,
    elsewhere: Elsewhere<'a>,
    /// All the repositories that are asked, if they are several.
    joined: Option<&'a Joined<'a>>,
}

impl ImpactCommand {
    fn impact(&self, code: &Reader<'_>, plans: &PlanReader<'_>, meant: Meant) -> Result<Impact> {
        let targets = searched_targets(code, &meant.changes)?;
        let (reached, selection) = self.search(code, &meant.changes, &targets)?;
        let touched = Touched {
            targets,
            reached,
            selection: selection.as_ref(),
            is_tested_elsewhere: &|_| false,
            elsewhere: Elsewhere::default(),
            joined: None,
        };
        self.describe(code, plans, &meant, touched)
    }

    /// The impact in each of the `joined` repositories, of what is `meant` in them all.
    fn in_each(&self, joined: &Joined<'_>, meant: Vec<Meant>) -> Result<Vec<(String, Impact)>> {
        let changes: Vec<_> = meant.iter().map(|one| &one.changes).collect();
        let mut all = Changes::default();
        let mut all_targets = Vec::new();
        let mut own_targets = Vec::new();
        for (member, own) in joined.members.iter().zip(&changes) {
            all.changed.extend(member.nodes(&own.changed));
            let redirected = own.redirected.iter().map(|edge| member.edge(edge));
            all.redirected.extend(redirected);
            let targets = searched_targets(&member.code, own)?;
            all_targets.extend(targets.iter().map(|one| member.symbol(one.clone())));
            own_targets.push(targets);
        }
        let mut reached = Vec::new();
        if let Some(first) = changes.iter().position(|own| own.touch_code()) {
            let search = self.search_in(joined, &joined.members[first].code);
            reached = search.dependents(&all, &all_targets)?;
        }
        let mut routes: Vec<_> = reached.iter().map(|found| found.node.clone()).collect();
        routes.retain(|node| split_route(&node.symbol).is_some());
        let routes = joined.definitions(&routes)?;

        let selections = selections_in_each(joined, &changes)?;
        let shares = joined.share_out(reached).into_iter().zip(own_targets);
        let mut each = Vec::new();
        for (position, (reached, targets)) in shares.enumerate() {
            let member = &joined.members[position];
            let code = &member.code;
            let is_tested_elsewhere = |node: &NodeId| {
                let node = member.node(node);
                selections
                    .iter()
                    .flatten()
                    .any(|other| other.is_tested(&node))
            };
            let touched = Touched {
                targets,
                reached,
                selection: selections[position].as_ref(),
                is_tested_elsewhere: &is_tested_elsewhere,
                elsewhere: joined.elsewhere(position, &all_targets, &routes)?,
                joined: Some(joined),
            };
            let describe =
                |plans: &PlanReader<'_>| self.describe(code, plans, &meant[position], touched);
            each.push((
                member.name.to_string(),
                member.context.with_plans(describe)?,
            ));
        }
        Ok(each)
    }

    fn describe(
        &self,
        code: &Reader<'_>,
        plans: &PlanReader<'_>,
        meant: &Meant,
        touched: Touched<'_>,
    ) -> Result<Impact> {
        let changes = &meant.changes;
        let Touched {
            targets,
            mut reached,
            selection,
            is_tested_elsewhere,
            elsewhere,
            joined,
        } = touched;
        let globs = PathGlobs::new(&self.path)?;
        reached.retain(|found| globs.admit(&found.node.path));
        // A name that matches nothing here may match in a repository that this one uses.
        let mut suggestions = None;
        if reached.is_empty() && selection.is_none_or(|chosen| chosen.cases.is_empty()) {
            suggestions.clone_from(&meant.suggestions);
        }
        let tests = self.tests(code, changes, &reached, selection, joined)?;
        let untested = untested(code, changes, selection, is_tested_elsewhere)?;
        let (docs, sections) = pages_about(plans, &topics_of(changes, &reached))?;
        let unseen = unseen(code, changes, &targets, &reached, elsewhere, &globs)?;
        let list = code.call_list(reached)?;
        let (targets, target_count) = code.target_hits(changes.changed.clone())?;
        let deleted = code.page.cut(changes.removed().map(Deleted::new).collect());
        let changed = report::change_list(code, changes);
        let broken = report::broken_list(code, changes)?;
        let mut impact = Impact {
            diagram: call_diagram(self.format.drawing(), &targets, &list.results, true),
            markdown: None,
            matches: Matches { list, suggestions },
            targets,
            target_count,
            changes: changed.results,
            change_count: changed.total,
            broken: broken.results,
            broken_count: broken.total,
            untested: untested.results,
            untested_count: untested.total,
            deleted: deleted.results,
            deleted_count: deleted.total,
            tests: tests.results,
            test_count: tests.total,
            docs: docs.results,
            doc_count: docs.total,
            plans: sections.results,
            plan_count: sections.total,
            unresolved: unseen.unresolved.results,
            unresolved_count: unseen.unresolved.total,
            unread: unseen.unread.results,
            unread_count: unseen.unread.total,
        };
        if self.format == ImpactFormat::Markdown {
            impact.markdown = Some(markdown::summary(&impact));
        }
        Ok(impact)
    }

    fn search_in<'a>(&self, searched: &'a dyn Searched, code: &'a Reader<'a>) -> Search<'a> {
        Search {
            searched,
            code,
            depth: self.depth.unwrap_or(usize::MAX),
            skips_tests: self.no_tests,
        }
    }

    /// Finds the dependents, and on another core the tests, where they can be chosen by reach.
    fn search(
        &self,
        code: &Reader<'_>,
        changes: &Changes,
        targets: &[Symbol],
    ) -> Result<(Vec<Reached>, Option<Selection>)> {
        let search = self.search_in(code, code);
        let mut question = None;
        if let Some(store) = if_small_enough(code.view.local())? {
            question = Some(Question::new(code, store, changes)?);
        }
        let (reached, selection) = thread::scope(|scope| {
            let selecting = scope.spawn(|| question.map(Question::answer).transpose());
            let reached = search.dependents(changes, targets);
            let selection = selecting
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            (reached, selection)
        });
        Ok((reached?, selection?))
    }

    fn tests(
        &self,
        code: &Reader<'_>,
        changes: &Changes,
        reached: &[Reached],
        selection: Option<&Selection>,
        joined: Option<&Joined<'_>>,
    ) -> Result<List<Hit>> {
        if self.no_tests {
            return Ok(code.page.cut(Vec::new()));
        }
        let Some(selection) = selection else {
            let hint = "`tests` has only the test code among the results; run `affected-tests` in a checkout";
            code.note_gap(GapKind::Limit, 1, hint.to_owned());
            let affected = changes
                .changed
                .iter()
                .chain(reached.iter().map(|found| &found.node));
            let tests = affected.filter(|node| is_test(node)).cloned().collect();
            return code.page.cut(tests).convert(|tests| code.hits(&tests));
        };
        let globs = PathGlobs::new(&self.path)?;
        let mut describer = selection.describer(code.view.nearest(), joined);
        let mut cases = selection.cases.clone();
        cases.retain(|case| globs.admit(&describer.path(case)));
        code.page.cut(cases).convert(|cases| {
            let nodes = cases.iter().map(|case| describer.node(case));
            let mut hits = code.hits(&nodes.collect::<graph::Result<Vec<_>>>()?)?;
            for (hit, case) in hits.iter_mut().zip(&cases) {
                hit.doubt(describer.why(case)?);
            }
            Ok(hits)
        })
    }
}

/// The tests of each of the `joined` repositories, where they can be chosen by reach.
fn selections_in_each(joined: &Joined<'_>, changes: &[&Changes]) -> Result<Vec<Option<Selection>>> {
    let mut selections = Vec::new();
    for (position, member) in joined.members.iter().enumerate() {
        let code = &member.code;
        let providers = Providers::of(joined, position, changes)?;
        // With providers, a repository that is only on the server already has its replica.
        let mut store = code.view.local();
        if !providers.is_empty() {
            store = member.store();
        }
        let mut selection = None;
        if let Some(store) = if_small_enough(store)? {
            let question = Question::among(code, store, changes[position], providers)?;
            selection = Some(question.answer()?);
        }
        selections.push(selection);
    }
    Ok(selections)
}

/// `store`, if tests can be chosen by its rules of reach in little time.
fn if_small_enough(store: Option<&SqliteCodeGraph>) -> Result<Option<&SqliteCodeGraph>> {
    match store {
        Some(store) if store.counts()?.edges <= MOST_EDGES_FOR_SELECTION => Ok(Some(store)),
        _ => Ok(None),
    }
}

/// The changed and removed symbols whose names are searched for uses that the graph lacks.
fn searched_targets(code: &Reader<'_>, changes: &Changes) -> Result<Vec<Symbol>> {
    let mut targets: Vec<_> = changes.removed().cloned().collect();
    targets.extend(code.view.nearest().symbols(&changes.changed)?);
    targets
        .retain(|symbol| !is_test(&symbol.id) || !symbol.name.to_lowercase().starts_with("test"));
    let left_out = targets.len().saturating_sub(MOST_SEARCHED_TARGETS);
    let hint = format!(
        "only the first {MOST_SEARCHED_TARGETS} changed symbols were searched for unresolved and unread uses; ask about the others by name"
    );
    code.note_gap(GapKind::Limit, left_out, hint);
    targets.truncate(MOST_SEARCHED_TARGETS);
    Ok(targets)
}

/// The gaps about `targets`. The changed files that can't be read come first among the unread ones.
fn unseen(
    code: &Reader<'_>,
    changes: &Changes,
    targets: &[Symbol],
    reached: &[Reached],
    elsewhere: Elsewhere<'_>,
    globs: &PathGlobs,
) -> Result<Unseen> {
    let names = targets.iter().map(|symbol| &*symbol.name).collect();
    let mut unresolved = code.unresolved_uses(targets, None)?;
    let names = elsewhere.add_to(names, &mut unresolved);
    // A change reaches a page through a route, so a request that is tied to none may hide one.
    unresolved.extend(code.untied_requests(reached.iter().map(|found| &found.node))?);
    // What a diff has broken is unresolved too, and is reported as broken.
    let known: BTreeSet<_> = changes
        .redirected
        .iter()
        .map(|edge| (&edge.path, edge.line))
        .collect();
    unresolved.retain(|used| !known.contains(&(&used.from.path, used.line)));
    let mut unseen = code.unseen(&names, unresolved, |path| globs.admit(path))?;
    let changed = code.page.cut(changes.unread.clone());
    unseen.unread.results.splice(..0, changed.results);
    unseen.unread.total += changed.total;
    Ok(unseen)
}

/// The symbols that a diff edits or adds, and that no test can reach.
fn untested(
    code: &Reader<'_>,
    changes: &Changes,
    selection: Option<&Selection>,
    is_tested_elsewhere: &dyn Fn(&NodeId) -> bool,
) -> Result<List<Hit>> {
    let edited = changes
        .symbols
        .iter()
        .filter(|change| change.kind != ChangeKind::Cosmetic);
    let mut nodes: Vec<NodeId> = edited
        .filter_map(|change| Some(change.after.as_ref()?.id.clone()))
        .collect();
    nodes.retain(|node| selection.is_some_and(|selection| !selection.is_tested(node)));
    nodes.retain(|node| !is_tested_elsewhere(node));
    code.page.cut(nodes).convert(|nodes| code.hits(&nodes))
}

fn topics_of(changes: &Changes, reached: &[Reached]) -> Topics {
    let direct = reached
        .iter()
        .filter(|found| found.depth == 1 && found.why.is_none());
    let nodes = changes
        .changed
        .iter()
        .chain(direct.map(|found| &found.node));
    let changed_paths = changes.changed.iter().map(|node| &node.path);
    Topics {
        symbols: nodes.filter(|node| !node.is_file()).cloned().collect(),
        files: changed_paths.chain(&changes.files).cloned().collect(),
        deleted_names: changes.removed().map(|old| old.name.clone()).collect(),
    }
}

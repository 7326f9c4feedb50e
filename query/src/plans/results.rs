//! The results of questions about plans and documents.

use std::collections::BTreeMap;

use graph::{EdgeClass, Layout, Stage};
use heal::{Package, PackageChange, State, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Hit, List, Mark, Matches};

/// A plan, in figures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlanSummary {
    /// Its name.
    pub plan: String,
    /// The same, for readers of lists.
    pub name: String,
    /// Its full title.
    pub title: String,
    /// How it is laid out.
    pub layout: Layout,
    /// Its status as written, else as its sections suggest.
    pub status: String,
    /// What that comes down to.
    pub stage: Stage,
    /// How many sections it has.
    pub section_count: usize,
    /// How many are complete.
    pub completed_sections: usize,
    /// How many are neither complete nor dropped.
    pub open_sections: usize,
    /// How many unfinished sections or plans its open sections directly wait for.
    pub blocker_count: usize,
    /// How many bugs it tracks, fixed or not.
    pub bug_count: usize,
    /// How many of those are open.
    pub open_bugs: usize,
    /// Its main file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// A section, or a whole plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlanPart {
    /// `PLAN#SECTION`, or the plan's name.
    pub id: String,
    /// The plan's name.
    pub plan: String,
    /// The section's id within the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// Its title.
    pub title: String,
    /// Its status as written, else as its work items suggest.
    pub status: String,
    /// What that comes down to.
    pub stage: Stage,
    /// The line that matters in its file.
    pub line: u32,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// A section, with what remains and what is in its way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct SectionStatus {
    /// The section.
    #[serde(flatten)]
    pub part: PlanPart,
    /// How many work items it has.
    pub item_count: u32,
    /// How many are open.
    pub open_items: u32,
    /// The ids of all that it depends on directly.
    pub depends_on: Vec<String>,
    /// Those of them that are unfinished, if it is itself.
    pub blocked_by: Vec<String>,
}

/// How far a plan is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlanStatus {
    /// The figures.
    #[serde(flatten)]
    pub summary: PlanSummary,
    /// Its sections in order: all of them, unless `--limit` or `--offset` is given.
    pub sections: Vec<SectionStatus>,
    /// How many mentions of code mean one thing.
    pub resolved_mentions: usize,
    /// How many are ambiguous or not built yet.
    pub unresolved_mentions: usize,
}

/// A section on a chain of dependencies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Link {
    /// The section.
    #[serde(flatten)]
    pub part: PlanPart,
    /// How many dependencies away it is.
    pub depth: usize,
    /// The id of the one before it on the chain.
    pub via: String,
}

/// What blocks a section, and what it blocks.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Blocks {
    /// All that it depends on, directly or not, nearest first. `stage` says which still block.
    #[serde(flatten)]
    pub blockers: List<Link>,
    /// The section or plan that was asked about.
    pub target: PlanPart,
    /// All that depends on it, directly or not. Paged like the results.
    pub dependents: Vec<Link>,
    /// How many those are.
    pub dependent_count: usize,
    /// Each group of sections among all these that wait for each other.
    pub cycles: Vec<Vec<String>>,
    /// For a work item, the ids of the items that it would go better after. They don't block.
    pub hints: Vec<String>,
}

/// A bug.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct BugEntry {
    /// Such as `BUG-04-074`.
    pub id: String,
    /// What is wrong.
    pub title: String,
    /// As written, or nothing.
    pub severity: String,
    /// `open` or `fixed`.
    pub status: &'static str,
    /// The id of its section, else its plan's name.
    pub section: String,
    /// Its line.
    pub line: u32,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// A part of a plan that mentions something. Its `line` is that of the first mention.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Mentioner {
    /// The section, or the plan if the mention is in no section.
    #[serde(flatten)]
    pub part: PlanPart,
    /// The first mention, as written.
    pub text: String,
    /// How many mentions it has.
    pub mention_count: usize,
    /// If the mention is ambiguous, the ids of the first few things that it could mean.
    pub candidates: Vec<String>,
}

/// The plans that mention a symbol.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SymbolPlans {
    /// One result for each section, open ones first.
    #[serde(flatten)]
    pub matches: Matches<Mentioner>,
    /// The definitions that the name matched: the first fifty.
    pub targets: Vec<Hit>,
    /// How many it matched.
    pub target_count: usize,
    /// The sections that use the name with no single meaning: it is ambiguous, not built yet, or
    /// gone. Paged like the results.
    pub unresolved: Vec<Mentioner>,
    /// How many those are.
    pub unresolved_count: usize,
}

/// A plan's dependencies as a picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Dag {
    /// The plan's name.
    pub plan: String,
    /// `ascii`, `dot` or `mermaid`.
    pub format: &'static str,
    /// The picture. Its arrows lead from a section to those that wait for it.
    pub diagram: String,
    /// Each group of sections that wait for each other.
    pub cycles: Vec<Vec<String>>,
}

/// A sidecar, and what this call did to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct SidecarReport {
    /// The sidecar file: from the root if it is inside, else absolute.
    pub path: String,
    /// The head of the graph that it was made from.
    pub generated_at_sha: String,
    /// Whether this call changed its content, only its stamp, or nothing.
    pub changed: PackageChange,
}

/// One section's package.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SectionPackage {
    /// Its file.
    #[serde(flatten)]
    pub sidecar: SidecarReport,
    /// The package.
    pub package: Package,
    /// Code that is like the symbols it mentions, if there are vectors. The sidecar leaves it out,
    /// as its stamp doesn't cover them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similar: Option<Vec<crate::SearchHit>>,
}

/// The package of one of a plan's open sections.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PackageEntry {
    /// The section's id.
    pub id: String,
    /// Its file.
    #[serde(flatten)]
    pub sidecar: SidecarReport,
    /// Whether it is fresh.
    pub state: State,
    /// The same, as a flag.
    pub stale: bool,
    /// When it was written.
    pub indexed_at: Timestamp,
}

/// A page's pointer to a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Touch {
    /// The page.
    pub referrer: String,
    /// The line of the pointer.
    pub line: u32,
    /// The file.
    pub target: String,
    /// How it points: a class of edge, or `mention` for a plan's partial path.
    pub class: &'static str,
    /// The id of the plan section that the pointer is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// The page again, and its freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// A page that its target has left behind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct StalePage {
    /// The pointer.
    #[serde(flatten)]
    pub touch: Touch,
    /// How many commits the target has had since the page last changed.
    pub score: usize,
    /// Whether the target has been deleted.
    pub broken: bool,
    /// The newest twenty of those commits.
    pub commits: Vec<CommitEntry>,
}

/// A commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct CommitEntry {
    /// Its hash.
    pub sha: String,
    /// Its author time.
    pub at: Timestamp,
    /// The first line of its message.
    pub subject: String,
}

/// How common staleness is among the edges of one class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct BaseRate {
    /// How many edges were examined.
    pub edges: usize,
    /// How many of them are broken or have a score.
    pub stale: usize,
    /// The share of those, from 0 to 1.
    pub rate: f64,
}

/// The pages that have gone stale.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct StaleReport {
    /// Broken ones first, then by score.
    #[serde(flatten)]
    pub list: List<StalePage>,
    /// For every class, so that a quiet report can be told from an empty index.
    pub base_rates: BTreeMap<EdgeClass, BaseRate>,
}

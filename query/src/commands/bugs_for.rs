//! `bugs-for`.

use clap::Args;
use graph::{Bug, Plan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::List;
use crate::plans::PlanReader;
use crate::report::{Lookup, MergeRule, Report, entry};
use crate::results::mark::Mark;
use crate::text::{BOLD, DIM, Writer};

/// List a plan's bugs
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BugsForCommand {
    /// The plan's name or path
    pub plan: String,
    /// Leave out those that are fixed
    #[arg(long)]
    #[serde(default)]
    pub open: bool,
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

impl BugsForCommand {
    /// Asks for all the bugs of `plan`, fixed or not.
    pub fn new(plan: impl Into<String>) -> Self {
        Self {
            plan: plan.into(),
            ..Self::default()
        }
    }

    /// Open bugs come first.
    fn bugs(&self, plans: &PlanReader<'_>, plan: &Plan) -> Result<List<BugEntry>> {
        let mut bugs: Vec<_> = plan.bugs.iter().collect();
        if self.open {
            bugs.retain(|bug| bug.is_open);
        }
        bugs.sort_by_key(|bug| !bug.is_open);
        let list = plans.page.cut(bugs);
        list.convert(|shown| shown.into_iter().map(|bug| bug_entry(plans, bug)).collect())
    }
}

impl CommandDefinition for BugsForCommand {
    const NAME: &'static str = "bugs-for";
    const OFFERED: Offered = Offered::Http;
    type Output = Lookup<List<BugEntry>>;

    fn check_limits(&self) -> Checked {
        limits::text("plan", &self.plan)
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        context.with_plans(|plans| plans.about_plan(&self.plan, |plan| self.bugs(plans, plan)))
    }
}

fn bug_entry(plans: &PlanReader<'_>, bug: &Bug) -> Result<BugEntry> {
    Ok(BugEntry {
        id: bug.key.clone(),
        title: bug.title.clone(),
        severity: bug.severity.clone(),
        status: if bug.is_open { "open" } else { "fixed" },
        section: bug.section.to_string(),
        line: bug.line,
        mark: plans.mark(&bug.path)?,
    })
}

entry!(BugEntry, mark.repo);

impl Report for List<BugEntry> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for bug in &self.results {
            let labels = format!("{} {}", bug.status, bug.severity);
            out.stale_tag(bug.mark.stale)
                .place(&bug.mark.path, bug.line)
                .put(BOLD, &format!("  {} ", bug.id))
                .put(DIM, &format!("[{}] ", labels.trim_end()))
                .line(&bug.title);
        }
        out.list_end_or(self, "No bugs.");
    }
}

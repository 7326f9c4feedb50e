//! `plan-status`.

use clap::Args;
use graph::{Place, Plan, Section};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::plans::{Dependencies, PlanReader};
use crate::report::{Lookup, MergeRule, Report};
use crate::results::plans::{PlanPart, PlanSummary};
use crate::text::{PLAIN, Writer, counted};

/// Show a plan's sections, blockers and bugs in figures
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PlanStatusCommand {
    /// The plan's name or path
    pub plan: String,
}

/// How far a plan is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlanStatus {
    /// The figures.
    #[serde(flatten)]
    pub summary: PlanSummary,
    /// Its sections in order: all of them, unless `--limit` or `--offset` is given.
    pub sections: Vec<SectionStatus>,
    /// Whether more sections follow these.
    pub truncated: bool,
    /// How many mentions of code mean one thing.
    pub resolved_mentions: usize,
    /// How many are ambiguous or not built yet.
    pub unresolved_mentions: usize,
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

impl PlanStatusCommand {
    /// Asks how far `plan` is.
    pub fn new(plan: impl Into<String>) -> Self {
        Self { plan: plan.into() }
    }
}

impl CommandDefinition for PlanStatusCommand {
    const NAME: &'static str = "plan-status";
    const OFFERED: Offered = Offered::Http;
    type Output = Lookup<PlanStatus>;

    fn check_limits(&self) -> Checked {
        limits::text("plan", &self.plan)
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        context.with_plans(|plans| plans.about_plan(&self.plan, |plan| plan_status(plans, plan)))
    }
}

fn plan_status(plans: &PlanReader<'_>, plan: &Plan) -> Result<PlanStatus> {
    let dependencies = Dependencies::new(&plans.index);
    let page = plans.page.by_default(usize::MAX);
    let mut sections = Vec::new();
    let shown = page.cut(plan.sections.iter().collect());
    for section in shown.results {
        sections.push(section_status(plans, &dependencies, plan, section)?);
    }
    let mentions = plans.graph.mentions_in(&plan.documents)?;
    let resolved = mentions.iter().filter(|mention| mention.target.is_some());
    let resolved_mentions = resolved.count();
    Ok(PlanStatus {
        summary: plans.summary(plan, &dependencies)?,
        sections,
        truncated: shown.truncated,
        resolved_mentions,
        unresolved_mentions: mentions.len() - resolved_mentions,
    })
}

fn section_status(
    plans: &PlanReader<'_>,
    dependencies: &Dependencies<'_>,
    plan: &Plan,
    section: &Section,
) -> Result<SectionStatus> {
    let place = Place {
        plan,
        section: Some(section),
    };
    let depends_on = dependencies.needed_by(&section.id);
    let blocked_by = if section.stage.is_open() {
        dependencies.open_blockers(&section.id)
    } else {
        Vec::new()
    };
    Ok(SectionStatus {
        part: plans.part(place)?,
        item_count: section.item_count,
        open_items: section.open_items,
        depends_on: depends_on.into_iter().map(str::to_owned).collect(),
        blocked_by: blocked_by.into_iter().map(str::to_owned).collect(),
    })
}

impl Report for PlanStatus {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        self.summary.write(out);
        let resolved = self.resolved_mentions;
        let mentions = counted(resolved + self.unresolved_mentions, "mention");
        out.line(&format!("    {resolved} of {mentions} of code resolved"));
        out.blank_line();
        for section in &self.sections {
            section.write(out);
        }
        out.page_end(self.sections.len(), self.summary.section_count);
    }
}

impl SectionStatus {
    fn write(&self, out: &mut Writer<'_>) {
        self.part.write(out);
        if self.open_items > 0 {
            let items = format!("  {} of {} open", self.open_items, self.item_count);
            out.put(PLAIN, &items);
        }
        if !self.blocked_by.is_empty() {
            let blockers = self.blocked_by.join(", ");
            out.put(PLAIN, &format!("  blocked by {blockers}"));
        }
        out.end();
    }
}

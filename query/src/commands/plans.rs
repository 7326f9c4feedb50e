//! `plans`.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::Checked;
use crate::page::List;
use crate::plans::{Dependencies, PlanReader};
use crate::report::{MergeRule, Report};
use crate::results::plans::PlanSummary;
use crate::text::Writer;

/// List the plans, and how far each is
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PlansCommand {}

impl CommandDefinition for PlansCommand {
    const NAME: &'static str = "plans";
    const OFFERED: Offered = Offered::Http;
    type Output = List<PlanSummary>;

    fn check_limits(&self) -> Checked {
        Ok(())
    }

    fn run(&self, context: &Context<'_>) -> Result<List<PlanSummary>> {
        context.with_plans(summaries)
    }
}

/// Open plans come first.
fn summaries(plans: &PlanReader<'_>) -> Result<List<PlanSummary>> {
    warn_of_missing_folders(plans);
    plans.warn_if_there_are_none();
    let mut all: Vec<_> = plans.index.plans.iter().collect();
    all.sort_by_key(|plan| !plan.stage.is_open());
    let list = plans.page.cut(all);
    plans.warn_of_problems(list.results.iter().copied())?;
    let dependencies = Dependencies::new(&plans.index);
    let summary = |plan| plans.summary(plan, &dependencies);
    list.convert(|shown| shown.into_iter().map(summary).collect())
}

fn warn_of_missing_folders(plans: &PlanReader<'_>) {
    let settings = plans.settings();
    if !settings.has_checkout {
        return;
    }
    for folder in &settings.plan_dirs {
        if !settings.root.join(folder).is_dir() {
            plans.warn(format!("`plans.dirs` names `{folder}`, which is no folder"));
        }
    }
}

impl Report for List<PlanSummary> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for plan in &self.results {
            plan.write(out);
        }
        out.list_end_or(
            self,
            "No plans were found. For an unusual folder, set `plans.dirs` in intel.toml.",
        );
    }
}

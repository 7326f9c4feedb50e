//! `dag-ascii`: a plan's dependencies as a tree, or for Graphviz or Mermaid.

mod picture;

use clap::Args;
use graph::Plan;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::diagram::DiagramFormat;
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::plans::{Dependencies, PlanReader};
use crate::report::{Lookup, MergeRule, Report};
use crate::text::Writer;
use picture::Picture;

/// Draw a plan's dependencies
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DagAsciiCommand {
    /// The plan's name or path
    pub plan: String,
    /// The kind of picture
    #[arg(long, default_value = "ascii")]
    #[serde(default)]
    pub format: DiagramFormat,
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

impl DagAsciiCommand {
    /// Asks for the dependencies of `plan` as an indented tree.
    pub fn new(plan: impl Into<String>) -> Self {
        Self {
            plan: plan.into(),
            ..Self::default()
        }
    }

    fn draw(&self, plans: &PlanReader<'_>, plan: &Plan) -> Dag {
        let dependencies = Dependencies::new(&plans.index);
        let picture = Picture::of(plan, &plans.index, &dependencies);
        let sections = plan.sections.iter();
        let own_ids = sections.map(|section| section.id.as_str()).collect();
        Dag {
            plan: plan.name.to_string(),
            format: match self.format {
                DiagramFormat::Ascii => "ascii",
                DiagramFormat::Dot => "dot",
                DiagramFormat::Mermaid => "mermaid",
            },
            diagram: picture.drawn(self.format),
            cycles: plans.cycles(&dependencies, &own_ids),
        }
    }
}

impl CommandDefinition for DagAsciiCommand {
    const NAME: &'static str = "dag-ascii";
    const OFFERED: Offered = Offered::Http;
    type Output = Lookup<Dag>;

    fn check_limits(&self) -> Checked {
        limits::text("plan", &self.plan)
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        context.with_plans(|plans| plans.about_plan(&self.plan, |plan| Ok(self.draw(plans, plan))))
    }
}

impl Report for Dag {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        out.lines(&self.diagram);
    }
}

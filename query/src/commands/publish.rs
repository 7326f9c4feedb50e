//! `publish`.

use clap::Args;
use heal::{Demand, PublishOptions, ReadOptions};
pub use heal::{PublishOutcome, PublishReport};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::report::{MergeRule, Report};
use crate::text::{Writer, counted};
use crate::unavailable::Unavailable;

/// In bytes.
const LONGEST_REVISION: usize = 1024;

/// Send a commit's graph to Neo4j, unless it has a newer one
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct PublishCommand {
    /// The commit, branch or tag [default: HEAD]
    #[arg(long = "ref", value_name = "REF")]
    #[serde(rename = "ref")]
    pub revision: Option<String>,
    /// Send all of it, even over a newer commit
    #[arg(long)]
    pub force: bool,
}

impl PublishCommand {
    fn revision(&self) -> &str {
        self.revision.as_deref().unwrap_or("HEAD")
    }
}

impl CommandDefinition for PublishCommand {
    const NAME: &'static str = "publish";
    const OFFERED: Offered = Offered::CommandLine;
    type Output = PublishReport;

    fn check_limits(&self) -> Checked {
        limits::within("revision", self.revision(), LONGEST_REVISION)
    }

    fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::from(Demand::Fresh);
        options.is_repeatable = false;
        options
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<PublishReport> {
        let mut options = PublishOptions::new(self.revision());
        options.is_forced = self.force;
        options.environment = context.environment;
        let published = context.session.publish(options);
        published.map_err(|error| Unavailable::new(error.reason, error.hint).into())
    }
}

impl Report for PublishReport {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        let Some(reason) = &self.reason else {
            return out.line(&format!(
                "Published {}: sent {} and {}, and removed {}.",
                self.commit,
                counted(self.sent_files, "file"),
                counted(self.sent_plan_parts, "plan part"),
                counted(self.removed_files, "file"),
            ));
        };
        out.line(&format!("Nothing was sent of {}: {reason}.", self.commit));
        if self.outcome == PublishOutcome::Skipped {
            out.note("`intel-query publish --force` sends it all the same.");
        }
    }
}

//! `refresh`.

use std::collections::BTreeMap;

use clap::Args;
use heal::{Demand, ReadOptions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use staleness::{Action, Class, Freshness, StaleReason, State};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::{Result, not_ready};
use crate::limits::Checked;
use crate::report::{MergeRule, Report};
use crate::text::{Writer, write_classes};
use crate::values;

/// Refresh now, whatever the TTL
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct RefreshCommand {
    /// A class to refresh; may be repeated [default: code and plan]
    #[arg(long, value_parser = values::one_of(&Class::ALL, Class::name), value_delimiter = ',')]
    #[serde(deserialize_with = "values::comma_separated")]
    pub class: Vec<Class>,
    /// Refresh every class
    #[arg(long)]
    pub all: bool,
    /// Process every file anew, changed or not
    #[arg(long)]
    pub force: bool,
    /// Claim this repository's name on the server from the checkout that has it
    #[arg(long)]
    pub take_over: bool,
}

/// What `refresh` did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Refreshed {
    /// The classes that it built or brought up to date.
    pub refreshed: Vec<Class>,
}

impl RefreshCommand {
    fn classes(&self) -> Vec<Class> {
        if self.all {
            Class::ALL.to_vec()
        } else if self.class.is_empty() {
            Class::inline().collect()
        } else {
            self.class.clone()
        }
    }
}

impl CommandDefinition for RefreshCommand {
    const NAME: &'static str = "refresh";
    const OFFERED: Offered = Offered::CommandLine;
    type Output = Refreshed;

    fn check_limits(&self) -> Checked {
        Ok(())
    }

    fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::from(Demand::Refresh { force: self.force });
        options.takes_over = self.take_over;
        options
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Refreshed> {
        let mut refreshed = Vec::new();
        for (class, freshness) in context.session.refresh(&self.classes()) {
            let is_being_built = freshness.reason == Some(StaleReason::LockBusy);
            if freshness.state == State::Missing && !is_being_built {
                return Err(not_ready(class, &freshness).into());
            }
            if freshness.action != Action::None {
                refreshed.push(class);
            }
        }
        if let Some(trouble) = context.session.server_trouble()
            && trouble.is_conflict
        {
            return Err(trouble.into());
        }
        Ok(Refreshed { refreshed })
    }
}

impl Report for Refreshed {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    /// All that there is to say is how fresh each class now is.
    fn write_text(&self, _: &mut Writer<'_>) {}

    fn write_freshness(&self, out: &mut Writer<'_>, classes: &BTreeMap<Class, Freshness>) {
        write_classes(out, classes);
    }
}

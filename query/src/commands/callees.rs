//! `callees`.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::Direction;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::Checked;
use crate::options::CallWalk;
use crate::results::relations::Calls;

/// List what a symbol calls
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CalleesCommand {
    /// The symbol, and how far to go from it.
    #[command(flatten)]
    #[serde(flatten)]
    pub walk: CallWalk,
}

impl CalleesCommand {
    /// Asks what `symbol` itself calls.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            walk: CallWalk::new(symbol.into()),
        }
    }
}

impl CommandDefinition for CalleesCommand {
    const NAME: &'static str = "callees";
    const OFFERED: Offered = Offered::Tool("List what a symbol calls.");
    const SCHEMA: &'static str = "calls";
    type Output = Calls;

    fn check_limits(&self) -> Checked {
        self.walk.check_limits()
    }

    fn run(&self, context: &Context<'_>) -> Result<Calls> {
        let code = context.code()?;
        let targets = code.targets(&self.walk.symbol)?;
        let unresolved = code.graph.calls_from(&targets.ids())?.unresolved;
        code.calls(&self.walk, &targets, Direction::Calling, unresolved)
    }
}

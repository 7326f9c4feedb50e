//! `callers`.

use std::collections::BTreeSet;

use clap::Args;
use graph::EdgeKind;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::Direction;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::Checked;
use crate::options::CallWalk;
use crate::results::relations::Calls;

/// List what calls a symbol
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CallersCommand {
    /// The symbol, and how far to go from it.
    #[command(flatten)]
    #[serde(flatten)]
    pub walk: CallWalk,
}

impl CallersCommand {
    /// Asks for the direct callers of `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            walk: CallWalk::new(symbol.into()),
        }
    }
}

impl CommandDefinition for CallersCommand {
    const NAME: &'static str = "callers";
    const OFFERED: Offered = Offered::Tool(
        "List what calls a symbol, with the line of each call. Check `unresolved` before you \
         conclude that nothing does.",
    );
    const SCHEMA: &'static str = "calls";
    type Output = Calls;

    fn check_limits(&self) -> Checked {
        self.walk.check_limits()
    }

    fn run(&self, context: &Context<'_>) -> Result<Calls> {
        let code = context.code()?;
        let targets = code.targets(&self.walk.symbol)?;
        let mut names: BTreeSet<_> = targets.symbols.iter().map(|symbol| &symbol.name).collect();
        names.extend(&targets.name);
        let mut unresolved = Vec::new();
        for name in names {
            unresolved.extend(code.graph.unresolved_calls_named(name)?);
        }
        let direction = Direction::Callers(&[EdgeKind::Calls]);
        code.calls(&self.walk, &targets, direction, unresolved)
    }
}

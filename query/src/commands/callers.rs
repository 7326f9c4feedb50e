//! `callers`.

use clap::Args;
use graph::EdgeKind;
use graph::naming::{is_test, is_test_path};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::{Direction, PathGlobs, Reached};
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
        "List what calls a symbol, with the line of each call. Check `other_uses` and `gaps` \
         before you conclude that nothing does.",
    );
    const SCHEMA: &'static str = "calls";
    type Output = Calls;

    fn check_limits(&self) -> Checked {
        self.walk.check_limits()
    }

    fn run(&self, context: &Context<'_>) -> Result<Calls> {
        let code = context.code()?;
        let targets = code.targets(&self.walk.symbol)?;
        let globs = PathGlobs::new(&self.walk.path)?;
        let skips_tests = self.walk.view.no_tests;
        let depth = self.walk.depth.unwrap_or(1);
        let unseen = |reached: &[Reached]| {
            // A caller is missing too if it uses one of the nearer callers in a way that we can't see.
            let passed = reached.iter().filter(|found| found.depth < depth);
            let passed: Vec<_> = passed.map(|found| found.node.clone()).collect();
            let symbols = [
                targets.symbols.clone(),
                code.view.nearest().symbols(&passed)?,
            ]
            .concat();
            let mut unresolved = code.unresolved_uses(&symbols, targets.name.as_ref())?;
            unresolved.retain(|used| !skips_tests || !is_test(&used.from));
            let admit = |path: &str| globs.admit(path) && !(skips_tests && is_test_path(path));
            code.unseen(&targets.names(), unresolved, admit)
        };
        let direction = Direction::Callers(&[EdgeKind::Calls]);
        code.calls(&self.walk, &targets, direction, unseen)
    }
}

//! `callees`.

use std::collections::BTreeSet;

use clap::Args;
use graph::UnresolvedCall;
use heal::GapKind;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::{CallsReached, Direction, PathGlobs, Reader, Unseen};
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::Checked;
use crate::options::CallWalk;
use crate::results::relations::Calls;
use crate::text::counted;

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
        let globs = PathGlobs::new(&self.walk.path)?;
        let reached = CallsReached::find(&code, &self.walk, Direction::Calling, targets.ids())?;
        let mut calls = code.graph.calls_from(&targets.ids())?.unresolved;
        calls.retain(|call| globs.admit(&call.from.path));
        note_namesakes(&code, &calls, "unresolved")?;
        let unseen = Unseen {
            unresolved: code.unresolved_sites(calls.into_iter().map(Into::into).collect())?,
            unread: code.page.cut(Vec::new()),
        };
        code.calls(&self.walk, &targets, reached, unseen)
    }
}

/// Notes a gap for those of `calls` that have the name of one of the repository's functions, and
/// returns them. The answer must have them in its field `list`.
pub(super) fn note_namesakes(
    code: &Reader<'_>,
    calls: &[UnresolvedCall],
    list: &str,
) -> Result<Vec<UnresolvedCall>> {
    let names: BTreeSet<_> = calls.iter().map(|call| call.name.clone()).collect();
    let namesakes = code.view.nearest().symbols_named(&Vec::from_iter(names))?;
    let functions = namesakes.iter().filter(|symbol| symbol.kind.is_function());
    let known: BTreeSet<_> = functions
        .map(|function| (&function.name, code.family_of(&function.id.path)))
        .collect();
    let is_known =
        |call: &&UnresolvedCall| known.contains(&(&call.name, code.family_of(&call.from.path)));
    let doubtful: Vec<_> = calls.iter().filter(is_known).cloned().collect();
    let count = doubtful.len();
    let hint = format!(
        "{} with the name of a function here could not be tied to a definition; see `{list}`",
        counted(count, "call")
    );
    code.note_gap(GapKind::Unresolved, count, hint);
    Ok(doubtful)
}

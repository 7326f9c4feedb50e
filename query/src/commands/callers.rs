//! `callers`.

use clap::Args;
use graph::naming::{is_test, is_test_path};
use graph::{EdgeKind, NodeId, Symbol};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::{CallsReached, Direction, PathGlobs, Reader, Searched, Targets, call_diagram};
use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::joined::{Elsewhere, Joined, Member};
use crate::limits::Checked;
use crate::options::{CallWalk, Drawing};
use crate::page::Page;
use crate::repositories::Repositories;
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
        let reached = self.reach(&code, targets.ids())?;
        let passed = code.definitions(&self.passed(&reached))?;
        self.describe(&code, &targets, reached, &passed, Elsewhere::default())
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_together(repositories, page, |asked| {
            let each = self.in_each(&Joined::open(asked)?)?;
            let format = self.walk.view.format;
            if format == Drawing::Text {
                return Ok(Combined::each(each, page));
            }
            Ok(Combined::merged(each, page, |all: &mut Calls| {
                all.diagram = call_diagram(format, &all.targets, &all.matches.list.results, true);
            }))
        })
    }
}

impl CallersCommand {
    fn reach(&self, searched: &dyn Searched, start: Vec<NodeId>) -> Result<CallsReached> {
        let direction = Direction::Callers(&[EdgeKind::Calls]);
        CallsReached::find(searched, &self.walk, direction, start)
    }

    /// The callers whose own callers are listed. A caller is missing too if it uses one of those in
    /// a way that we can't see.
    fn passed(&self, reached: &CallsReached) -> Vec<NodeId> {
        let depth = self.walk.depth.unwrap_or(1);
        let passed = reached.calls.iter().filter(|found| found.depth < depth);
        passed.map(|found| found.node.clone()).collect()
    }

    fn describe(
        &self,
        code: &Reader<'_>,
        targets: &Targets,
        reached: CallsReached,
        passed: &[Symbol],
        elsewhere: Elsewhere<'_>,
    ) -> Result<Calls> {
        let globs = PathGlobs::new(&self.walk.path)?;
        let skips_tests = self.walk.view.no_tests;
        let symbols = [&targets.symbols, passed].concat();
        let mut unresolved = code.unresolved_uses(&symbols, targets.name.as_ref())?;
        let names = elsewhere.add_to(targets.names(), &mut unresolved);
        unresolved.retain(|used| !skips_tests || !is_test(&used.from));
        let admit = |path: &str| globs.admit(path) && !(skips_tests && is_test_path(path));
        let unseen = code.unseen(&names, unresolved, admit)?;
        code.calls(&self.walk, targets, reached, unseen)
    }

    fn in_each(&self, joined: &Joined<'_>) -> Result<Vec<(String, Calls)>> {
        let targets = joined.each(|code| code.targets(&self.walk.symbol))?;
        let (start, named) = joined.all_targets(&targets);
        let reached = self.reach(joined, start)?;
        let passed = joined.definitions(&self.passed(&reached))?;
        let calls = joined.share_out(reached.calls);
        let other_uses = joined.share_out(reached.other_uses);
        let mut each = Vec::new();
        for (position, (calls, other_uses)) in calls.into_iter().zip(other_uses).enumerate() {
            let Member { name, code, .. } = &joined.members[position];
            let share = CallsReached {
                calls,
                other_uses,
                are_callers: true,
            };
            let own_passed = code.definitions(&self.passed(&share))?;
            let elsewhere = joined.elsewhere(position, &named, &passed)?;
            let calls = self.describe(code, &targets[position], share, &own_passed, elsewhere)?;
            each.push((name.to_string(), calls));
        }
        Ok(each)
    }
}

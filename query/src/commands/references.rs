//! `references`.

use clap::Args;
use graph::EdgeKind::{self, Calls, Extends, Implements, References};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::{Direction, PathGlobs, Searched, Walk};
use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::joined::{Joined, Member};
use crate::limits::{self, Checked};
use crate::page::Page;
use crate::repositories::Repositories;
use crate::results::relations::Uses;

const KINDS: [EdgeKind; 4] = [References, Calls, Extends, Implements];

/// List the uses of a type or value
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReferencesCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    pub symbol: String,
    /// Only results in files that match this glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    #[serde(default)]
    pub path: Vec<String>,
    /// How many uses to follow, if not one. Only a Rust program can set it.
    #[arg(skip)]
    #[serde(skip)]
    pub depth: Option<usize>,
}

impl ReferencesCommand {
    /// Asks for all uses of `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
            ..Self::default()
        }
    }
}

impl CommandDefinition for ReferencesCommand {
    const NAME: &'static str = "references";
    const OFFERED: Offered = Offered::Tool(
        "List every use of a type or value, not only calls. Use it before you rename or remove one.",
    );
    const SCHEMA: &'static str = "uses";
    type Output = Uses;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)?;
        limits::walk(self.depth, &self.path)
    }

    fn run(&self, context: &Context<'_>) -> Result<Uses> {
        let depth = self.depth.unwrap_or(1);
        let code = context.code()?;
        code.uses_of_symbol(&self.symbol, &KINDS, depth, &self.path)
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_together(repositories, page, |asked| {
            Ok(Combined::each(self.in_each(&Joined::open(asked)?)?, page))
        })
    }
}

impl ReferencesCommand {
    fn in_each(&self, joined: &Joined<'_>) -> Result<Vec<(String, Uses)>> {
        let globs = PathGlobs::new(&self.path)?;
        let targets = joined.each(|code| code.targets(&self.symbol))?;
        let (start, named) = joined.all_targets(&targets);
        let walk = Walk::new(Direction::Inward(&KINDS), self.depth.unwrap_or(1), false);
        let shares = joined.share_out(joined.walk(&walk, start)?);
        let mut each = Vec::new();
        for (position, (share, own)) in shares.into_iter().zip(&targets).enumerate() {
            let Member { name, code, .. } = &joined.members[position];
            let mut unresolved = code.unresolved_uses(&own.symbols, own.name.as_ref())?;
            let elsewhere = joined.elsewhere(position, &named, &[])?;
            let names = elsewhere.add_to(own.names(), &mut unresolved);
            let unseen = code.unseen(&names, unresolved, |path| globs.admit(path))?;
            let mut suggestions = None;
            if share.is_empty() {
                suggestions = code.suggestions_unless(&own.ids(), &self.symbol)?;
            }
            let mut uses = code.uses_reached(own.ids(), share, &self.path, unseen)?;
            uses.matches.suggestions = suggestions;
            each.push((name.to_string(), uses));
        }
        Ok(each)
    }
}

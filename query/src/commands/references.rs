//! `references`.

use clap::Args;
use graph::EdgeKind::{Calls, Extends, Implements, References};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::joined::Joined;
use crate::limits::{self, Checked};
use crate::page::Page;
use crate::repositories::Repositories;
use crate::results::relations::Uses;
use crate::uses::UsesOf;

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

    fn uses(&self) -> UsesOf<'_> {
        UsesOf {
            symbol: &self.symbol,
            kinds: &[References, Calls, Extends, Implements],
            depth: self.depth.unwrap_or(1),
            paths: &self.path,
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
        self.uses().in_one(&context.code()?)
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_together(repositories, page, |asked| {
            let each = self.uses().in_each(&Joined::open(asked)?)?;
            Ok(Combined::each(each, page))
        })
    }
}

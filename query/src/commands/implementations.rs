//! `implementations`.

use clap::Args;
use graph::EdgeKind::{Extends, Implements, Overrides};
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
use crate::values;

/// List what implements, extends or overrides a symbol
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ImplementationsCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    pub symbol: String,
    /// Only results in files that match this glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    #[serde(default)]
    pub path: Vec<String>,
    /// Go down at most this many levels [default: all]
    #[arg(long, value_name = "N", value_parser = values::at_least_one)]
    #[serde(default, deserialize_with = "values::depth")]
    pub depth: Option<usize>,
}

impl ImplementationsCommand {
    /// Asks for all that is below `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
            ..Self::default()
        }
    }

    fn uses(&self) -> UsesOf<'_> {
        UsesOf {
            symbol: &self.symbol,
            kinds: &[Extends, Implements, Overrides],
            depth: self.depth.unwrap_or(usize::MAX),
            paths: &self.path,
        }
    }
}

impl CommandDefinition for ImplementationsCommand {
    const NAME: &'static str = "implementations";
    const OFFERED: Offered = Offered::Tool(
        "List what implements, extends or overrides a trait, interface, class or method.",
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

//! `file-symbols`.

use clap::Args;
use graph::export::all_paths;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::sort_by_place;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked, not_blank};
use crate::page::Matches;
use crate::results::symbols::Hit;

/// List the symbols of the files whose paths contain a text
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FileSymbolsCommand {
    /// Part of a path
    pub fragment: String,
}

impl FileSymbolsCommand {
    /// Asks for the symbols of the files that have `fragment` in their paths.
    pub fn new(fragment: impl Into<String>) -> Self {
        Self {
            fragment: fragment.into(),
        }
    }
}

impl CommandDefinition for FileSymbolsCommand {
    const NAME: &'static str = "file-symbols";
    const OFFERED: Offered = Offered::Tool(
        "Outline files: the definitions in each file whose path contains a fragment.",
    );
    const SCHEMA: &'static str = "symbols";
    type Output = Matches<Hit>;

    fn check_limits(&self) -> Checked {
        limits::text("path", &self.fragment)
    }

    fn run(&self, context: &Context<'_>) -> Result<Matches<Hit>> {
        let code = context.code()?;
        let fragment = code.relative_path(not_blank("path", &self.fragment)?);
        code.warn_of_partial_files(&fragment)?;
        let mut paths = all_paths(code.graph)?;
        paths.retain(|path| path.contains(&fragment));
        let mut symbols = code.graph.symbols_in(&paths)?;
        sort_by_place(&mut symbols);
        let mut matches = code.symbol_matches(symbols, None)?;
        if paths.is_empty() {
            matches.suggestions = Some(code.suggest_paths(&fragment)?);
        }
        Ok(matches)
    }
}

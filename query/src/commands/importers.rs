//! `importers`.

use clap::Args;
use graph::{EdgeKind, NodeId};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked, not_blank};
use crate::results::relations::Uses;

/// List the files that import a file
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ImportersCommand {
    /// The file's path, or the end of it
    pub path: String,
}

impl ImportersCommand {
    /// Asks which files import the one at `path`.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into() }
    }
}

impl CommandDefinition for ImportersCommand {
    const NAME: &'static str = "importers";
    const OFFERED: Offered = Offered::Http;
    const SCHEMA: &'static str = "uses";
    type Output = Uses;

    fn check_limits(&self) -> Checked {
        limits::text("path", &self.path)
    }

    fn run(&self, context: &Context<'_>) -> Result<Uses> {
        let code = context.code()?;
        let files = code.files_named(not_blank("path", &self.path)?)?;
        let start = files.into_iter().map(NodeId::file).collect();
        let mut uses = code.uses(start, &[EdgeKind::Imports], 1, &[])?;
        if uses.target_count == 0 {
            uses.matches.suggestions = Some(code.suggest_paths(&self.path)?);
        }
        Ok(uses)
    }
}

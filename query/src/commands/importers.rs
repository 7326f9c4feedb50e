//! `importers`.

use clap::Args;
use graph::paths::{file_name, folder_of, without_extension};
use graph::{EdgeKind, Name, NodeId, Origin};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::{Reader, Unseen};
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
    const OFFERED: Offered = Offered::Tool("List the files that import a file.");
    const SCHEMA: &'static str = "uses";
    type Output = Uses;

    fn check_limits(&self) -> Checked {
        limits::text("path", &self.path)
    }

    fn run(&self, context: &Context<'_>) -> Result<Uses> {
        let code = context.code()?;
        let files = code.files_named(not_blank("path", &self.path)?)?;
        let unseen = unseen_imports(&code, &files)?;
        let start = files.into_iter().map(NodeId::file).collect();
        let mut uses = code.uses(start, &[EdgeKind::Imports], 1, &[], unseen)?;
        if uses.target_count == 0 {
            uses.matches.suggestions = Some(code.suggest_paths(&self.path)?);
        }
        Ok(uses)
    }
}

/// The imports that may mean one of `files`, and the unread files that have its name.
fn unseen_imports(code: &Reader<'_>, files: &[Name]) -> Result<Unseen> {
    let graph = code.view.nearest();
    let mut names = Vec::new();
    let mut unresolved = Vec::new();
    for path in files {
        let name = match without_extension(file_name(path)) {
            "index" | "__init__" | "mod" => file_name(folder_of(path)),
            stem => stem,
        };
        names.push(name);
        let mut imports = graph.unresolved_uses_named(name)?;
        imports.retain(|import| {
            import.origin == Origin::Module(name.into())
                && import.from.is_file()
                && code.family_of(&import.from.path) == code.family_of(path)
        });
        unresolved.extend(imports);
        unresolved.extend(graph.unresolved_uses_named(&extract::name_of_capped_import(path))?);
    }
    code.unseen(&names, unresolved, |_| true)
}

//! `importers`.

use clap::Args;
use graph::paths::imported_name;
use graph::{EdgeKind, Name, NodeId, Origin};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::{Direction, Reached, Reader, Searched, Unseen, Walk};
use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::joined::Joined;
use crate::limits::{self, Checked, not_blank};
use crate::page::Page;
use crate::repositories::Repositories;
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
        let files = self.files_in(&code)?;
        let start: Vec<_> = files.iter().cloned().map(NodeId::file).collect();
        let reached = code.walk(&along_imports(), start)?;
        self.describe(&code, &files, &files, reached)
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_together(repositories, page, |asked| {
            Ok(Combined::each(self.in_each(&Joined::open(asked)?)?, page))
        })
    }
}

impl ImportersCommand {
    fn files_in(&self, code: &Reader<'_>) -> Result<Vec<Name>> {
        code.files_named(not_blank("path", &self.path)?)
    }

    fn in_each(&self, joined: &Joined<'_>) -> Result<Vec<(String, Uses)>> {
        let files = joined.each(|code| self.files_in(code))?;
        let mut start = Vec::new();
        for (member, own) in joined.members.iter().zip(&files) {
            start.extend(
                own.iter()
                    .map(|path| member.node(&NodeId::file(path.clone()))),
            );
        }
        let shares = joined.share_out(joined.walk(&along_imports(), start)?);
        let named = files.concat();
        let mut each = Vec::new();
        for ((member, own), share) in joined.members.iter().zip(&files).zip(shares) {
            let uses = self.describe(&member.code, own, &named, share)?;
            each.push((member.name.to_string(), uses));
        }
        Ok(each)
    }

    /// The answer of one repository, given its own `files` and those that are `named` in any.
    fn describe(
        &self,
        code: &Reader<'_>,
        files: &[Name],
        named: &[Name],
        reached: Vec<Reached>,
    ) -> Result<Uses> {
        let unseen = unseen_imports(code, named, &reached)?;
        let start = files.iter().cloned().map(NodeId::file).collect();
        let mut uses = code.uses(start, reached, &[], unseen)?;
        if uses.target_count + uses.matches.list.total == 0 {
            uses.matches.suggestions = Some(code.suggest_paths(&self.path)?);
        }
        Ok(uses)
    }
}

fn along_imports() -> Walk<'static> {
    Walk::new(Direction::Inward(&[EdgeKind::Imports]), 1, false)
}

/// The imports that may mean one of `files`, and the unread files that have its name.
pub(super) fn unseen_imports(
    code: &Reader<'_>,
    files: &[Name],
    reached: &[Reached],
) -> Result<Unseen> {
    let graph = code.view.nearest();
    let mut names = Vec::new();
    let mut unresolved = Vec::new();
    for path in files {
        let name = imported_name(path);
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
    // An import that leads into another repository is unresolved in its own.
    unresolved.retain(|import| {
        let is_found =
            |found: &Reached| found.node == import.from && found.lines().contains(&import.line);
        import.origin == Origin::Limit || !reached.iter().any(is_found)
    });
    code.unseen(&names, unresolved, |_| true)
}

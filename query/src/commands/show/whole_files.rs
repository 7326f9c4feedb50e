//! Files, pages and passages as definitions. `search` finds them too, and each id that it gives can
//! be shown.

use extract::{is_document, passage_units};
use graph::paths::file_name;
use graph::{Name, NodeId, SymbolKind, TextUnit};
use staleness::Class;

use super::Definition;
use crate::code::{Reader, split_line};
use crate::context::Context;
use crate::failure::{Result, view_of};
use crate::results::mark::Mark;
use crate::results::symbols::Hit;
use crate::search::text::lines_between;

/// The whole text of each source file at `paths`.
pub(super) fn file_definitions(code: &Reader<'_>, paths: &[Name]) -> Result<Vec<Definition>> {
    let nodes: Vec<_> = paths.iter().cloned().map(NodeId::file).collect();
    let mut definitions = Vec::new();
    for hit in code.hits(&nodes)? {
        let source = code
            .view
            .nearest()
            .source(&hit.mark.path)?
            .unwrap_or_default();
        definitions.push(Definition::new(hit, String::new(), 1, source));
    }
    Ok(definitions)
}

/// The page at the path `id`, or the passage that has this id or spans this `path:line`.
pub(super) fn page_definition(context: &Context<'_>, id: &str) -> Result<Option<Definition>> {
    // A server doesn't have the text of pages.
    if !context.settings().has_checkout {
        return Ok(None);
    }
    let at_line = split_line(id);
    let before_heading = id.rsplit_once('#').map(|(path, _)| path);
    let mut paths = [Some(id), at_line.map(|(path, _)| path), before_heading].into_iter();
    let Some(path) = paths.find_map(|path| path.filter(|path| is_document(path))) else {
        return Ok(None);
    };
    let plan = context.session.plan();
    let view = view_of(Class::Plan, plan)?;
    let mut pages = view.graph().documents()?.into_iter();
    let Some(page) = pages.find(|page| page.path == path) else {
        return Ok(None);
    };
    let text = view.source(path)?;
    let mut hit = Hit {
        id: path.to_owned(),
        name: file_name(path).to_owned(),
        qualified_name: path.to_owned(),
        kind: SymbolKind::File,
        line: 1,
        end_line: text.lines().count().max(1) as u32,
        signature: String::new(),
        mark: Mark::new(path, page.indexed_at, plan),
        possible: false,
        why: None,
    };
    if path != id {
        let is_meant = |passage: &TextUnit| match at_line {
            Some((_, line)) => line <= passage.end_line,
            None => passage.id == id,
        };
        let Some(passage) = passage_units(path, &text).into_iter().find(is_meant) else {
            return Ok(None);
        };
        hit.id = passage.id;
        hit.name = passage.name;
        hit.line = passage.line;
        hit.end_line = passage.end_line;
    }
    let first = hit.line;
    let source = Vec::from_iter(lines_between(&text, first, hit.end_line)).join("\n");
    Ok(Some(Definition::new(hit, String::new(), first, source)))
}

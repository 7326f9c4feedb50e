//! What the commands about code share: naming symbols, following edges and making results.

mod dispatch;
mod drawing;
mod hits;
mod likeness;
mod naming;
mod relations;
mod suggestions;
mod traversal;

use std::collections::BTreeMap;
use std::path::Path;

use graph::CodeGraph;
use heal::{CodeView, Healed, Session};
use staleness::{Class, Content, Manifest};

pub(crate) use drawing::call_diagram;
pub(crate) use likeness::{lower_case, most_alike};
pub(crate) use naming::{relative_path, sort_by_place, split_line};
pub(crate) use relations::PathGlobs;
pub(crate) use traversal::{Direction, Reached, Walk};

use crate::failure::{Result, view_of};
use crate::page::Page;

/// Reads one healed state of the code graph for one request.
pub(crate) struct Reader<'a> {
    session: &'a Session<'a>,
    pub root: &'a Path,
    pub healed: &'a Healed<CodeView>,
    pub view: &'a CodeView,
    pub graph: &'a dyn CodeGraph,
    pub page: Page,
}

impl<'a> Reader<'a> {
    pub fn new(session: &'a Session<'a>, page: Page) -> Result<Self> {
        let healed = session.code();
        let view = view_of(Class::Code, healed)?;
        Ok(Self {
            session,
            root: &session.workspace().settings().root,
            healed,
            view,
            graph: view.graph(),
            page,
        })
    }

    pub fn warn(&self, warning: String) {
        self.session.warn(warning);
    }
}

/// How many files there are in each language that we don't read.
pub(crate) fn unread_languages(manifest: &Manifest) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for (path, content) in manifest.files() {
        if content == Content::Noted
            && let Some(language) = extract::unread_language(&path)
        {
            *counts.entry(language.to_owned()).or_default() += 1;
        }
    }
    counts
}

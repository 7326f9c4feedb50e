//! Questions about code.

mod chain;
mod changes;
mod definitions;
mod dispatch;
mod drawing;
mod hits;
mod impact;
pub(crate) mod impact_results;
mod likeness;
mod naming;
mod relations;
mod suggestions;
mod traversal;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use graph::CodeGraph;
use heal::{CodeView, Healed, Workspace};
use staleness::{Class, Content, Manifest};

use drawing::call_diagram;
pub(crate) use impact::Topics;
pub(crate) use likeness::most_alike;
pub(crate) use naming::{relative_path, split_line};
pub(crate) use relations::PathGlobs;

use crate::failure::{Result, view_of};
use crate::{Page, Unavailable};

/// Reads one healed state of the code graph for one request.
pub(crate) struct Reader<'a> {
    root: &'a Path,
    healed: &'a Healed<CodeView>,
    view: &'a CodeView,
    graph: &'a dyn CodeGraph,
    page: Page,
    warnings: RefCell<Vec<String>>,
}

impl<'a> Reader<'a> {
    pub fn new(workspace: &'a Workspace, healed: &'a Healed<CodeView>, page: Page) -> Result<Self> {
        let view = view_of(Class::Code, healed)?;
        Ok(Self {
            root: &workspace.settings().root,
            healed,
            view,
            graph: view.graph(),
            page,
            warnings: RefCell::default(),
        })
    }

    pub fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner()
    }
}

/// `text` without the space around it, unless it is blank.
pub(crate) fn argument<'t>(what: &str, text: &'t str) -> Result<&'t str> {
    match text.trim() {
        "" => Err(
            Unavailable::usage(format!("the {what} is empty"), "give one that is not blank").into(),
        ),
        text => Ok(text),
    }
}

/// How many files there are in each language that we don't read.
pub(crate) fn unread_languages(manifest: &Manifest) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for (path, _) in manifest
        .files()
        .filter(|(_, content)| *content == Content::Noted)
    {
        if let Some(language) = extract::unread_language(&path) {
            *counts.entry(language.to_owned()).or_default() += 1;
        }
    }
    counts
}

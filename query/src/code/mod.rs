//! What the commands about code share: naming symbols, following edges and making results.

mod dispatch;
mod drawing;
mod gaps;
mod heirs;
mod hits;
mod likeness;
mod naming;
mod relations;
mod routes;
mod searched;
mod suggestions;
mod traversal;
mod unread;
mod unresolved;
mod walkable;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;

use graph::routes::Route;
use graph::sqlite::SqliteCodeGraph;
use graph::{CodeGraph, Name, StoreError, UnresolvedUse};
use heal::{CodeView, Gap, GapKind, Healed, Session, Workspace};
use staleness::{Class, Manifest};

pub(crate) use dispatch::is_constructor;
pub(crate) use drawing::call_diagram;
pub(crate) use gaps::Unseen;
pub(crate) use likeness::{lower_case, most_alike};
pub(crate) use naming::{Targets, relative_path, sort_by_place, split_line};
pub(crate) use relations::{CallsReached, PathGlobs};
pub(crate) use searched::{Searched, last_name};
pub(crate) use traversal::{Direction, Reached, Walk};
pub(crate) use unread::is_whole_word;
pub(crate) use unresolved::language_family;
pub(crate) use walkable::{Single, Walkable};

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
    /// The name that it is asked by, among several repositories.
    pub repository: Option<&'a Name>,
    /// The unresolved uses of each name that has been asked about.
    unresolved: RefCell<HashMap<Name, Rc<[UnresolvedUse]>>>,
    /// By file, the line and name of each such use that has been tied to another repository.
    settled: RefCell<HashMap<Name, BTreeSet<(u32, Name)>>>,
    routes: OnceCell<Rc<[Route]>>,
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
            repository: None,
            unresolved: RefCell::default(),
            settled: RefCell::default(),
            routes: OnceCell::new(),
        })
    }

    pub fn warn(&self, warning: String) {
        self.session.warn(warning);
    }

    /// Says that the answer may lack something at `count` places, unless those are none.
    pub fn note_gap(&self, kind: GapKind, count: usize, hint: String) {
        if count > 0 {
            self.session.note_gap(Gap::new(kind, count, hint));
        }
    }

    pub fn workspace(&self) -> &'a Workspace {
        self.session.workspace()
    }

    /// The local store of the graph. Without a checkout that is a replica, which may have to be
    /// built first.
    pub fn store(&self) -> Result<&'a SqliteCodeGraph> {
        if let Some(own) = self.view.local() {
            return Ok(own);
        }
        let replica = view_of(Class::Code, self.session.local_code())?;
        let no_store = || StoreError::Failed("a replica has no store".to_owned());
        Ok(replica.local().ok_or_else(no_store)?)
    }

    /// The same reader, on the graph of another version of the files.
    pub fn on<'b>(&'b self, view: &'b CodeView) -> Reader<'b>
    where
        'a: 'b,
    {
        Reader {
            session: self.session,
            root: self.root,
            healed: self.healed,
            view,
            graph: view.graph(),
            page: self.page,
            repository: self.repository,
            unresolved: RefCell::default(),
            settled: RefCell::default(),
            routes: OnceCell::new(),
        }
    }
}

/// How many files there are in each language that we don't read.
pub(crate) fn unread_languages(manifest: &Manifest) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for (path, _) in manifest.files() {
        if let Some(language) = extract::unread_language(&path) {
            *counts.entry(language.to_owned()).or_default() += 1;
        }
    }
    counts
}

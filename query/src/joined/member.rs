//! One of the repositories that are read together.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;

use extract::{Declarations, Offer};
use graph::repository_paths::{qualified, qualified_node};
use graph::sqlite::SqliteCodeGraph;
use graph::{Edge, Name, NodeId, Symbol};
use heal::{Boundary, BoundarySummary, GapKind, StoredDeclarations};
use history::Repository;

use crate::code::Reader;
use crate::context::{Asked, Context};
use crate::unavailable::Unavailable;

/// A repository, and what has been learned of it. Each part is read when it is first needed.
pub(crate) struct Member<'a> {
    pub name: &'a Name,
    pub context: &'a Context<'a>,
    pub code: Reader<'a>,
    has_noted_no_store: Cell<bool>,
    boundary: OnceCell<Boundary>,
    summary_on_server: OnceCell<Option<BoundarySummary>>,
    tags: OnceCell<Vec<String>>,
    shape_keys: OnceCell<Vec<u64>>,
    shape_files: OnceCell<BTreeSet<Name>>,
}

/// What `cell` holds, or else what `fill` gives.
pub(super) fn filled<T>(
    cell: &OnceCell<T>,
    fill: impl FnOnce() -> graph::Result<T>,
) -> graph::Result<&T> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let value = fill()?;
    Ok(cell.get_or_init(|| value))
}

impl<'a> Member<'a> {
    pub fn new(asked: &'a Asked<'a>, mut code: Reader<'a>) -> Self {
        code.repository = Some(&asked.name);
        Self {
            name: &asked.name,
            context: &asked.context,
            code,
            has_noted_no_store: Cell::new(false),
            boundary: OnceCell::new(),
            summary_on_server: OnceCell::new(),
            tags: OnceCell::new(),
            shape_keys: OnceCell::new(),
            shape_files: OnceCell::new(),
        }
    }

    /// See [`Reader::store`]. If there is none, the answer does without and has a gap.
    pub fn store(&self) -> Option<&'a SqliteCodeGraph> {
        let failure = match self.code.store() {
            Ok(store) => return Some(store),
            Err(failure) => Unavailable::from(failure),
        };
        if !self.has_noted_no_store.replace(true) {
            let Unavailable { reason, hint, .. } = failure;
            let hint = format!(
                "its tests, and edges between it and other repositories, may be missing: {reason}; {hint}"
            );
            self.code.note_gap(GapKind::Unread, 1, hint);
        }
        None
    }

    pub(super) fn boundary(&self) -> graph::Result<&Boundary> {
        filled(&self.boundary, || match self.store() {
            Some(store) => Boundary::of(store),
            None => Ok(Boundary::default()),
        })
    }

    /// Has what it offered before a diff count too. That must come before any other question.
    pub fn offer_too(&self, earlier: Vec<Offer>) -> graph::Result<()> {
        if let Some(store) = self.store() {
            let mut boundary = Boundary::of(store)?;
            boundary.add_lost_offers(earlier);
            self.boundary.get_or_init(|| boundary);
        }
        Ok(())
    }

    /// Notes its manifests that can't be read, and so provide and require nothing.
    pub(super) fn note_unread_manifests(&self) -> graph::Result<()> {
        let mut unread = self.code.view.partial_files(usize::MAX)?;
        unread.retain(|path| extract::is_manifest(path));
        if let Some(first) = unread.first() {
            let hint = format!(
                "{first} can't be read, so edges across repositories that rest on it are missing; mend it"
            );
            self.code.note_gap(GapKind::Unread, unread.len(), hint);
        }
        Ok(())
    }

    pub(super) fn summary(&self) -> graph::Result<&BoundarySummary> {
        let on_server = filled(&self.summary_on_server, || {
            self.code.view.boundary_on_server()
        })?;
        match on_server {
            Some(summary) => Ok(summary),
            None => Ok(&self.boundary()?.summary),
        }
    }

    /// Its git repository, if it has a checkout in one.
    pub(super) fn repository(&self) -> Option<Repository> {
        if !self.context.settings().has_checkout {
            return None;
        }
        Repository::around(self.code.root).ok()
    }

    /// The tags of the commit that is checked out. It takes a process to learn them.
    pub(super) fn tags(&self) -> &[String] {
        self.tags.get_or_init(|| {
            let tags = self.repository().map(|git| git.tags_at_head());
            tags.and_then(Result::ok).unwrap_or_default()
        })
    }

    /// See [`extract::keys_of_shapes`].
    pub(super) fn shape_keys(&self) -> graph::Result<&Vec<u64>> {
        filled(&self.shape_keys, || {
            let Some(declarations) = self.store().map(StoredDeclarations::new) else {
                return Ok(Vec::new());
            };
            let keys = extract::keys_of_shapes(|key| declarations.lookup(key));
            declarations.finish()?;
            Ok(keys)
        })
    }

    /// Whether one of its `nodes` is in a file with an interface that a type can satisfy by shape.
    pub(super) fn has_shape_among(&self, nodes: &[NodeId]) -> graph::Result<bool> {
        if !self.summary()?.has_shapes {
            return Ok(false);
        }
        let files = filled(&self.shape_files, || match self.store() {
            Some(store) => store.files_declaring(extract::key_of_shapes()),
            None => Ok(BTreeSet::new()),
        })?;
        Ok(nodes.iter().any(|node| files.contains(&node.path)))
    }

    /// One of its nodes, with a qualified path.
    pub fn node(&self, node: &NodeId) -> NodeId {
        qualified_node(self.name, node)
    }

    pub fn nodes<'n>(&self, nodes: impl IntoIterator<Item = &'n NodeId>) -> Vec<NodeId> {
        nodes.into_iter().map(|node| self.node(node)).collect()
    }

    /// One of its edges, with qualified paths.
    pub fn edge(&self, edge: &Edge) -> Edge {
        Edge {
            from: self.node(&edge.from),
            path: qualified(self.name, &edge.path),
            to: self.node(&edge.to),
            ..*edge
        }
    }

    /// One of its symbols, with a qualified path.
    pub fn symbol(&self, symbol: Symbol) -> Symbol {
        Symbol {
            id: self.node(&symbol.id),
            ..symbol
        }
    }
}

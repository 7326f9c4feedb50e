//! What a walk reads: one repository's graph, or several that are joined.

use graph::{CodeGraph, Edge, EdgeKind, InheritedUse, Name, NodeId, Result, Symbol};

/// The reads of [`CodeGraph`] that a walk needs.
pub(crate) trait Walkable {
    fn edges_into(&self, targets: &[NodeId], kinds: &[EdgeKind]) -> Result<Vec<Edge>>;
    fn edges_from(&self, sources: &[NodeId], kind: EdgeKind) -> Result<Vec<Edge>>;
    fn symbols(&self, ids: &[NodeId]) -> Result<Vec<Symbol>>;
    fn symbols_named(&self, names: &[Name]) -> Result<Vec<Symbol>>;
    fn source(&self, path: &str) -> Result<Option<String>>;
    fn inherited_uses(&self, path: &str) -> Result<Vec<InheritedUse>>;
}

/// The graph of one repository.
pub(crate) struct Single<'a>(pub &'a dyn CodeGraph);

impl Walkable for Single<'_> {
    fn edges_into(&self, targets: &[NodeId], kinds: &[EdgeKind]) -> Result<Vec<Edge>> {
        self.0.edges_into(targets, kinds)
    }

    fn edges_from(&self, sources: &[NodeId], kind: EdgeKind) -> Result<Vec<Edge>> {
        if kind == EdgeKind::Calls {
            return Ok(self.0.calls_from(sources)?.edges);
        }
        self.0.edges_from(sources, kind)
    }

    fn symbols(&self, ids: &[NodeId]) -> Result<Vec<Symbol>> {
        self.0.symbols(ids)
    }

    fn symbols_named(&self, names: &[Name]) -> Result<Vec<Symbol>> {
        self.0.symbols_named(names)
    }

    fn source(&self, path: &str) -> Result<Option<String>> {
        self.0.source(path)
    }

    fn inherited_uses(&self, path: &str) -> Result<Vec<InheritedUse>> {
        self.0.inherited_uses(path)
    }
}

//! What a search for users runs on: one repository, or several that are joined.

use graph::{NodeId, Symbol, UnresolvedUse};

use super::Reader;
use super::traversal::{Reached, Walk};
use super::unresolved::is_likely;
use super::walkable::Single;
use crate::failure::Result;

pub(crate) trait Searched {
    /// What `walk` reaches from `start`.
    fn walk(&self, walk: &Walk<'_>, start: Vec<NodeId>) -> graph::Result<Vec<Reached>>;

    /// The symbols with these ids.
    fn definitions(&self, ids: &[NodeId]) -> graph::Result<Vec<Symbol>>;

    /// About how many files have an unresolved use of the name of `node`. A server can't say.
    fn count_files_with_unresolved(&self, node: &NodeId) -> graph::Result<Option<usize>>;

    /// The unresolved uses that are likely to mean `symbol`.
    fn likely_uses(&self, symbol: &Symbol) -> Result<Vec<UnresolvedUse>>;
}

/// The name of the symbol `node`, going by its id. A file has none.
pub(crate) fn last_name(node: &NodeId) -> &str {
    graph::flow::last_name(&node.symbol)
}

impl Searched for Reader<'_> {
    fn walk(&self, walk: &Walk<'_>, start: Vec<NodeId>) -> graph::Result<Vec<Reached>> {
        walk.from(&Single(self.graph), &Single(self.view.nearest()), start)
    }

    fn definitions(&self, ids: &[NodeId]) -> graph::Result<Vec<Symbol>> {
        self.view.nearest().symbols(ids)
    }

    fn count_files_with_unresolved(&self, node: &NodeId) -> graph::Result<Option<usize>> {
        let store = self.view.local();
        let count = store.map(|store| store.count_files_with_unresolved(last_name(node)));
        count.transpose()
    }

    fn likely_uses(&self, symbol: &Symbol) -> Result<Vec<UnresolvedUse>> {
        let mut uses = self.unresolved_named(&symbol.name)?.to_vec();
        uses.retain(|used| is_likely(self, used, symbol));
        Ok(uses)
    }
}

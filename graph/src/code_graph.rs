//! The reads that every store answers.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::routes::{Route, split_route};
use crate::{
    Edge, EdgeKind, File, InheritedUse, Links, Name, NodeId, Result, Symbol, UnresolvedCall,
    UnresolvedUse,
};

/// The size of a code graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Counts {
    /// Source files.
    pub files: u64,
    /// Definitions.
    pub symbols: u64,
    /// Resolved references of every kind.
    pub edges: u64,
    /// Calls tied to no definition.
    pub unresolved_calls: u64,
}

/// The part of the graph that one file owns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileGraph {
    /// The file.
    pub file: File,
    /// Its definitions, in source order.
    pub symbols: Vec<Symbol>,
    /// The references that it holds.
    pub links: Links,
}

/// One consistent state of a code graph.
///
/// Reads take batches, so that a store behind a network answers each in one round trip. They leave
/// out what doesn't exist, and promise no order unless they say so.
pub trait CodeGraph {
    /// How much it holds.
    fn counts(&self) -> Result<Counts>;

    /// Every source file, sorted by path.
    fn all_files(&self) -> Result<Vec<File>>;

    /// The files at `paths`.
    fn files(&self, paths: &[Name]) -> Result<Vec<File>>;

    /// The text of a file as it was indexed.
    fn source(&self, path: &str) -> Result<Option<String>>;

    /// Every symbol name to `keep`, once. There can be millions to choose from.
    fn symbol_names(&self, keep: &mut dyn FnMut(&str) -> bool) -> Result<Vec<Name>>;

    /// The same, but a store may pass over the names that in lower case have none of the pieces.
    fn symbol_names_with(
        &self,
        _pieces: &[&str],
        keep: &mut dyn FnMut(&str) -> bool,
    ) -> Result<Vec<Name>> {
        self.symbol_names(keep)
    }

    /// The symbols that have exactly one of these names.
    fn symbols_named(&self, names: &[Name]) -> Result<Vec<Symbol>>;

    /// The symbols of the files at `paths`.
    fn symbols_in(&self, paths: &[Name]) -> Result<Vec<Symbol>>;

    /// The symbols with these ids.
    fn symbols(&self, ids: &[NodeId]) -> Result<Vec<Symbol>>;

    /// The edges of these kinds that end at one of `targets`: callers, importers and so on.
    fn edges_into(&self, targets: &[NodeId], kinds: &[EdgeKind]) -> Result<Vec<Edge>>;

    /// The edges of `kind` that start at `sources`. Overrides may be written in any file; other
    /// kinds count only if they are written in the file of their source.
    fn edges_from(&self, sources: &[NodeId], kind: EdgeKind) -> Result<Vec<Edge>>;

    /// The calls that `callers` make.
    fn calls_from(&self, callers: &[NodeId]) -> Result<Links>;

    /// The calls of `name` that are tied to nothing.
    fn unresolved_calls_named(&self, name: &str) -> Result<Vec<UnresolvedCall>>;

    /// The uses of `name`, called or not, that are tied to nothing and may mean a symbol. A store
    /// that keeps no more gives the calls.
    fn unresolved_uses_named(&self, name: &str) -> Result<Vec<UnresolvedUse>> {
        let calls = self.unresolved_calls_named(name)?;
        Ok(calls.into_iter().map(UnresolvedUse::from).collect())
    }

    /// Those targets of the edges in the file at `path` that belong to another build, sorted.
    fn other_builds(&self, _path: &str) -> Result<Vec<NodeId>> {
        Ok(Vec::new())
    }

    /// Every route. A store that keeps no full paths gives those in the names of the symbols.
    fn routes(&self) -> Result<Vec<Route>> {
        let names = self.symbol_names(&mut |name| split_route(name).is_some())?;
        let mut routes = Vec::new();
        for symbol in self.symbols_named(&names)? {
            if let Some((method, path)) = split_route(&symbol.name) {
                routes.push(Route::new(symbol.id, method, path.to_owned()));
            }
        }
        Ok(routes)
    }

    /// The uses of inherited methods in the file at `path`, sorted. A store need not keep them.
    fn inherited_uses(&self, _path: &str) -> Result<Vec<InheritedUse>> {
        Ok(Vec::new())
    }

    /// How many files refer to `target`, in any way. A store may know that without reading them.
    fn count_users(&self, target: &NodeId) -> Result<usize> {
        let edges = self.edges_into(std::slice::from_ref(target), EdgeKind::ALL)?;
        let paths: BTreeSet<_> = edges.into_iter().map(|edge| edge.path).collect();
        Ok(paths.len())
    }

    /// All that the files at `paths` own, in the order given.
    fn file_graphs(&self, paths: &[Name]) -> Result<Vec<FileGraph>>;
}

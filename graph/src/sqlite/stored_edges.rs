//! A file's edges as they are stored, for questions about a whole repository. Unpacking needs no
//! store, so it can be spread over all cores, and it copies no text.

use super::code_reader::file_blob;
use super::code_rows::LINKS;
use super::link_rows::LinkRows;
use super::{Blob, SqliteCodeGraph};
use crate::{Confidence, EdgeKind, Result};

/// The edges that one file owns, still packed.
#[derive(Debug)]
pub struct StoredEdges(Blob);

/// One of the [`StoredEdges`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StoredEdge<'a> {
    /// The id of the symbol that refers. It is empty for a file.
    pub from_symbol: &'a str,
    /// The file that is referred to.
    pub to_path: &'a str,
    /// The id of the symbol in it, or nothing.
    pub to_symbol: &'a str,
    /// A small number that only the file's edges to the same path have.
    pub path_number: usize,
    /// A small number that only the file's edges to the same node have.
    pub node_number: usize,
    /// The line of the reference.
    pub line: u32,
    /// The relation.
    pub kind: EdgeKind,
    /// How it was found.
    pub confidence: Confidence,
}

impl StoredEdges {
    /// Hands each edge to `visit`.
    pub fn for_each(&self, mut visit: impl FnMut(StoredEdge<'_>)) -> Result<()> {
        let bytes = self.0.open()?;
        let rows = LinkRows::read_edges(&bytes)?;
        for row in &rows.edges {
            let (path_number, to_symbol) = rows.nodes[row.to as usize];
            visit(StoredEdge {
                from_symbol: rows.nodes[row.from as usize].1,
                to_path: rows.paths[path_number as usize],
                to_symbol,
                path_number: path_number as usize,
                node_number: row.to as usize,
                line: row.line,
                kind: row.kind,
                confidence: row.confidence,
            });
        }
        Ok(())
    }
}

impl SqliteCodeGraph {
    /// The edges that the source file at `path` owns.
    pub fn stored_edges(&self, path: &str) -> Result<Option<StoredEdges>> {
        Ok(file_blob(self.connection(), LINKS, path)?.map(StoredEdges))
    }
}

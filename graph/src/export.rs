//! The graph as JSON Lines: sorted and free of times, so equal content gives equal bytes.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{CodeGraph, Confidence, EdgeKind, FileGraph, Name, NodeId, Result, SymbolKind};

/// Files read from the store at once.
const BATCH: usize = 200;

/// One line of an export.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are those of the model")]
pub enum Record {
    /// A source file.
    File {
        id: String,
        path: String,
        language: String,
    },
    /// A definition.
    Symbol {
        id: String,
        name: String,
        qualified_name: String,
        kind: SymbolKind,
        path: String,
        line: u32,
        end_line: u32,
        /// The symbol or file that holds it.
        parent: String,
        signature: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        doc: String,
    },
    /// A resolved reference.
    Edge {
        kind: EdgeKind,
        from: String,
        to: String,
        line: u32,
        confidence: Confidence,
        /// The file that `line` is in, where that is not the file of `from`.
        #[serde(skip_serializing_if = "Option::is_none")]
        path: Option<String>,
    },
}

/// One line of an export, with what only some edges have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Line {
    /// The file, symbol or edge.
    #[serde(flatten)]
    pub record: Record,
    /// The edge's target belongs to another platform, `#if` branch or `cfg`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub other_build: bool,
}

/// The lines of one file, given those of its edges' targets that belong to `other_builds`.
pub fn lines(part: FileGraph, other_builds: &[NodeId]) -> impl Iterator<Item = Line> + use<> {
    let other_builds: BTreeSet<_> = other_builds.iter().map(NodeId::to_string).collect();
    records(part).map(move |record| Line {
        other_build: matches!(&record, Record::Edge { to, .. } if other_builds.contains(to)),
        record,
    })
}

/// Calls `visit` with each file's part of `graph`, in path order.
pub fn for_each_file<E: From<crate::StoreError>>(
    graph: &dyn CodeGraph,
    mut visit: impl FnMut(FileGraph) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let paths: Vec<Name> = all_paths(graph)?;
    for batch in paths.chunks(BATCH) {
        for part in graph.file_graphs(batch)? {
            visit(part)?;
        }
    }
    Ok(())
}

/// The path of every source file, sorted.
pub fn all_paths(graph: &dyn CodeGraph) -> Result<Vec<Name>> {
    let files = graph.all_files()?;
    Ok(files.into_iter().map(|file| file.path).collect())
}

/// The records of one file: the file, its symbols, then its edges.
pub fn records(part: FileGraph) -> impl Iterator<Item = Record> {
    let file = Record::File {
        id: part.file.path.to_string(),
        path: part.file.path.to_string(),
        language: part.file.language.to_string(),
    };
    let symbols = part.symbols.into_iter().map(|symbol| Record::Symbol {
        id: symbol.id.to_string(),
        name: symbol.name.to_string(),
        qualified_name: symbol.qualified_name,
        kind: symbol.kind,
        path: symbol.id.path.to_string(),
        line: symbol.line,
        end_line: symbol.end_line,
        parent: NodeId::new(symbol.id.path, symbol.parent).to_string(),
        signature: symbol.signature,
        doc: symbol.doc,
    });
    let edges = part.links.edges.into_iter().map(|edge| Record::Edge {
        kind: edge.kind,
        from: edge.from.to_string(),
        to: edge.to.to_string(),
        line: edge.line,
        confidence: edge.confidence,
        path: (edge.path != edge.from.path).then(|| edge.path.to_string()),
    });
    [file].into_iter().chain(symbols).chain(edges)
}

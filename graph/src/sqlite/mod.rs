//! The embedded store: one SQLite file for each class.
//!
//! A file's symbols, edges and facts are one row each, and small index tables say which files to
//! open for a name or a target. An edit therefore rewrites a handful of rows.

mod blob;
mod cache;
mod checked_pages;
mod code_lookups;
mod code_packing;
mod code_reader;
mod code_rows;
mod code_writer;
mod database;
mod declaration_table;
mod derived;
mod detail_rows;
mod draft;
mod edge_index;
mod flow_index;
mod idle;
mod index_rows;
mod kept_texts;
mod lexical;
mod link_rows;
mod name_index;
mod names;
mod plan_reader;
mod plan_writer;
mod reopened_links;
mod seal;
mod stored_edges;
mod transaction;
mod vector_index;

pub use blob::Blob;
pub use cache::{Cache, CacheKey};
pub use code_packing::{PackedFile, PackedLinks};
pub use code_reader::SqliteCodeGraph;
pub use code_rows::CODE_SCHEMA;
pub use code_writer::{CodeWriter, Linking};
pub use database::{Opened, Revision, Schema, Snapshot};
pub use declaration_table::DeclarationTable;
pub use derived::{DERIVED_SCHEMA, FileStamp};
pub use flow_index::{CalledNames, FlowIndex, PackedFlow};
pub use lexical::{
    Addition, Catalog, CatalogFile, FILES_PER_BLOCK, LEXICAL_SCHEMA, LexicalIndex, LexicalUnit,
    LexicalWriter, PackedUnits, Posting, UnitDetails, UnitKind, UnitRow, UnitShape,
};
pub use plan_reader::{PLAN_SCHEMA, SqlitePlanGraph};
pub use plan_writer::{PackedDocument, PlanWriter};
pub use seal::Provenance;
pub use stored_edges::{StoredEdge, StoredEdges};
pub use transaction::Transaction;
pub use vector_index::{Embedded, Nearest, Neighbour, ScanFilter, VectorIndex};

#[cfg(test)]
mod tests;

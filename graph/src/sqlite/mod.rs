//! The embedded store: one SQLite file for each class.
//!
//! A file's symbols, edges and facts are one row each, and small index tables say which files to
//! open for a name or a target. An edit therefore rewrites a handful of rows.

mod blob;
mod cache;
mod code_reader;
mod code_rows;
mod code_writer;
mod database;
mod derived;
mod flow_index;
mod lexical;
mod plan_reader;
mod plan_writer;
mod vector_index;

pub use blob::Blob;
pub use cache::{Cache, CacheKey};
pub use code_reader::SqliteCodeGraph;
pub use code_rows::CODE_SCHEMA;
pub use code_writer::{CodeWriter, PackedFile, PackedLinks};
pub use database::{Opened, Revision, Schema, Snapshot, Transaction};
pub use derived::{DERIVED_SCHEMA, FileStamp};
pub use flow_index::{CalledNames, FlowIndex, PackedFlow};
pub use lexical::{LEXICAL_SCHEMA, LexicalIndex, LexicalUnit, LexicalWriter, PackedUnits, UnitRow};
pub use plan_reader::{PLAN_SCHEMA, SqlitePlanGraph};
pub use plan_writer::{PackedDocument, PlanWriter};
pub use vector_index::{Embedded, Nearest, Neighbour, ScanFilter, VectorIndex};

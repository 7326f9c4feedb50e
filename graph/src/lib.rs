//! The graph model, and its stores behind one trait.
//!
//! [`CodeGraph`] holds the reads that a store must answer. [`sqlite`] implements it, and also
//! keeps what healing needs: the manifest, each file's facts, and the linker's lookups.

mod code_graph;
mod error;
pub mod export;
mod model;
pub mod sqlite;

pub use code_graph::{CodeGraph, Counts, FileGraph};
pub use error::{Result, StoreError};
pub use model::{
    Confidence, Edge, EdgeKind, File, Links, Name, NodeId, Symbol, SymbolKind, UnresolvedCall,
};

//! The graph model, and its stores behind one trait.
//!
//! [`CodeGraph`] and [`PlanGraph`] hold the reads that a store must answer. [`sqlite`] implements
//! them, and also keeps what healing needs: the manifest, each file's facts, and the linker's lookups.

mod code_graph;
mod error;
pub mod export;
pub mod flow;
mod model;
pub mod naming;
pub mod paths;
pub mod plan_export;
mod plan_graph;
mod plan_model;
pub mod reach;
pub mod repository_paths;
pub mod routes;
pub mod sqlite;
pub mod terms;
mod uses;
mod vector;
pub mod words;

pub use code_graph::{CodeGraph, Counts, FileGraph};
pub use error::{Result, StoreError};
pub use model::{
    Confidence, Edge, EdgeKind, File, Links, Name, NodeId, Symbol, SymbolKind, UnresolvedCall,
};
pub use plan_graph::{DocumentGraph, Place, PlanGraph, PlanIndex};
pub use plan_model::{
    Bug, Dependency, DependencyKind, Document, DocumentEdge, DocumentLinks, EdgeClass, Layout,
    Mention, Plan, Problem, Section, Stage, WorkItem,
};
pub use uses::{ImportKind, InheritedUse, LinkDetails, Origin, SpecialImport, UnresolvedUse};
pub use vector::Vector;
pub use words::TextUnit;

/// A digest of the code and libraries that decide how a graph is stored.
pub const FINGERPRINT: &str = env!("FINGERPRINT");

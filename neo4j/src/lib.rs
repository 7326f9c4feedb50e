//! The graph kept in a Neo4j server.
//!
//! The server holds a mirror of each checkout's local stores, or the graph of a published commit.
//! [`Mirror`] sends it the difference, and [`ServerGraph`] answers the same reads as the local
//! store does. Every value travels as a parameter: the only things spliced into Cypher are our own
//! labels and relationship types.

mod administration;
mod code_mirror;
mod code_reader;
mod columns;
mod mirror;
mod plan_mirror;
mod plan_parts;
mod plan_reader;
mod publishing;
mod repo;
mod schema;
mod server;
mod temporal;
mod texts;
mod values;

pub use code_reader::ServerGraph;
pub use mirror::{Mirror, Sent};
pub use publishing::{Lineage, Publication, Standing};
pub use repo::{PUBLISHED, RepoState, Stamp};
pub use server::{Address, Server, ServerError, Table};
pub use texts::text_digest;

//! The one entry that generates or refreshes what a query reads.
//!
//! A [`Healer`] looks at a class, decides, takes the class's lock if there is work, looks again,
//! and does it. What it returns, a [`Healed`], is the only way to read a graph, and always says how
//! fresh that graph is. Each class only supplies how to open, compare and refresh itself.

mod classes;
mod code;
mod cpg;
mod derived;
mod embedding;
mod entry;
mod error;
mod file_store;
mod freshness;
mod ingest;
mod lexical;
mod lock;
mod look;
mod main_checkout;
mod manifest;
mod notes;
mod package;
mod plan;
mod progress;
mod resident;
mod server;
mod state;
mod stores;
mod target;
mod worker;
mod workspace;

pub use code::CodeView;
pub use embedding::{embedding_model, endpoint_of};
pub use entry::{Demand, Healer};
pub use error::HealError;
pub use freshness::{Action, Freshness, Healed, State, Timestamp, Work};
pub use package::{
    HealedPackage, Package, PackageChange, PackageError, Sidecar, content, heal_section_package,
};
pub use plan::PlanView;
pub use progress::{Phase, Progress};
pub use resident::Keeper;
pub use server::ServerTrouble;
pub use worker::{WorkerCommand, run_worker};
pub use workspace::Workspace;

#[cfg(test)]
mod tests;

//! The classes: a file or folder each, what they share, and the registry that leads to them.

mod borrowing;
mod code;
mod cpg;
mod derived;
mod embedding;
mod file_store;
mod healer;
mod ingest;
mod lexical;
mod location;
mod package;
mod plan;
mod plan_links;
mod registry;

pub use code::{CodeVariant, CodeView};
pub use embedding::{embedding_model, embedding_prefixes, endpoint_of};
pub use healer::{Healer, run_worker};
pub use package::{HealedPackage, Package, PackageChange, Sidecar, content};
pub use plan::PlanView;
pub(crate) use registry::Registry;

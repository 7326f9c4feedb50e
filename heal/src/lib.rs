//! The one way to read a graph, and the one entry that generates or refreshes it.
//!
//! [`Workspace::read`] opens a [`Session`]. The session heals each class that is asked for, once,
//! and keeps a [`Receipt`] of how fresh it was. Behind it, the entry inspects a class, has
//! [`staleness::decision::decide`] say what to do, and does that under the class's lock. Each class
//! only supplies how to open, compare and refresh itself.

mod boundary;
mod classes;
mod entry;
mod error;
mod fingerprints;
mod healed;
mod mirror;
mod progress;
mod publish;
mod receipt;
mod released;
mod resident;
mod section_package;
mod session;
mod state;
mod stores;
mod watch;
mod workspace;

pub use boundary::{Boundary, BoundarySummary, StoredDeclarations};
pub use classes::{
    CodeVariant, CodeView, HealedPackage, Healer, Package, PackageChange, PlanView, Sidecar,
    content, embedding_model, embedding_prefixes, endpoint_of, run_worker,
};
pub use error::HealError;
pub use fingerprints::{CODE_FINGERPRINT, PLAN_FINGERPRINT};
pub use healed::Healed;
pub use mirror::ServerTrouble;
pub use progress::{Phase, Progress};
pub use publish::{PublishError, PublishOptions, PublishOutcome, PublishReport};
pub use receipt::{Answered, Gap, GapKind, Gathering, PublishedCommit, Receipt};
#[allow(deprecated, reason = "released programs use this path")]
pub use released::heal_section_package;
pub use resident::Keeper;
pub use section_package::{PackageError, read_section_package};
pub use session::{ReadError, ReadOptions, Session, Setback};
pub use staleness::{Action, Demand, Freshness, State, Timestamp, Work};
pub use workspace::{WorkerCommand, Workspace};

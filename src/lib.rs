//! A graph of a repository's code, plans and docs whose every answer is fresh, or says how it isn't.
//!
//! Open a [`Repository`] and ask it one of the [`commands`]. There is nothing to index first: each
//! question checks the files, and brings the graph up to date if it has to.
//!
//! ```
//! use intel_query::Repository;
//! use intel_query::commands::callers::CallersCommand;
//!
//! let folder = tempfile::tempdir()?;
//! let source = "def tax(): pass\ndef total(): return tax()\n";
//! std::fs::write(folder.path().join("shop.py"), source)?;
//!
//! let repository = Repository::open(folder.path())?;
//! let answer = repository.ask(&CallersCommand::new("tax"))?;
//!
//! assert!(!answer.stale);
//! assert_eq!(answer.data.matches.list.results[0].hit.name, "total");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Plan tooling that needs only a section's package can call [`heal_section_package`].

mod package;
mod repository;

pub use heal::{HealedPackage, PackageError, Sidecar};
pub use package::heal_section_package;
pub use query::{
    Answer, Class, Data, Envelope, Freshness, Gap, GapKind, Page, PublishedCommit, Question,
    Request, StaleReason, State, TextOptions, Unavailable, commands,
};
pub use repository::{OpenOptions, Repository};

/// The arguments that several commands share.
pub mod options {
    pub use query::{CallWalk, DiagramFormat, Drawing, SearchFilter, SearchMode, Subject, View};
}

/// What the answers of several commands hold. A result that one command has to itself is in that
/// command's module.
pub mod results {
    pub use query::{
        Action, Branch, Broken, Call, Calls, Change, ChangeKind, Confidence, Counts, EdgeClass,
        EdgeKind, FlowAnswer, Hit, List, Lookup, Mark, Matches, Mentioner, NoMatch, Package,
        PackageChange, Placing, PlanPart, PlanSummary, Retrieval, ScoreExplanation, SearchHit,
        SearchResults, SkipReason, Stage, StaleCause, StatementKind, Step, SymbolKind, Timestamp,
        Touch, UnfollowedPlace, UnfollowedReason, Unread, UnresolvedSite, Use, Uses,
        WeightedSignal, content,
    };
}

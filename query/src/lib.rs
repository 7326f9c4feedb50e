//! The query service: one typed request in, one envelope out. Every front end calls it.

mod across;
mod code;
mod cypher;
mod diagram;
mod envelope;
mod export;
mod failure;
mod flow;
mod limits;
mod page;
mod plans;
mod repos;
mod request;
mod results;
mod schemas;
mod search;
mod service;
mod status;
mod verify;
mod wording;

pub use across::Across;
pub use code::impact_results::{Chain, Deleted, Impact};
pub use cypher::Table;
pub use envelope::{Answer, Data, Envelope, SCHEMA_VERSION, Unavailable, json_line};
pub use export::ExportError;
pub use extract::languages;
pub use flow::results::*;
pub use graph::TextUnit;
pub use graph::flow::{Branch, StatementKind};
pub use graph::{Confidence, Counts, EdgeKind, SymbolKind};
pub use graph::{EdgeClass, Stage};
pub use heal::{
    Action, Freshness, Keeper, Phase, Progress, State, Timestamp, WorkerCommand, Workspace,
    run_worker,
};
pub use heal::{Package, PackageChange, content};
pub use page::{List, Page};
pub use plans::results::*;
pub use repos::RepoEntry;
pub use request::{
    CallView, ChainOptions, Command, DiagramFormat, FlowOptions, ImpactOptions, ReposChange,
    Request, SearchFilter, SearchMode, SearchOptions, StaleOptions, Traversal,
};
pub use results::{
    Call, Calls, Definition, Hit, Mark, Matches, StaleCause, UnresolvedSite, Use, Uses,
};
pub use schemas::schemas;
pub use search::results::{Citation, Explanation, Placing, Retrieval, SearchHit, SearchResults};
pub use search::similar::Example;
pub use service::Service;
pub use staleness::{Class, SkipReason, StaleReason};
pub use status::{PlanCounts, Refreshed, Skipped, Status};
pub use verify::{Difference, Side, Verification};
pub use wording::{counted, explanation, printable, why_skipped};

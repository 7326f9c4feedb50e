//! The query service: one typed request in, one envelope out. Every front end calls it.
//!
//! [`commands`] has a module for each command, and [`command_list`] is made from it.

pub mod commands;

mod code;
mod context;
mod data;
mod definition;
mod diagram;
mod diff;
mod entry_points;
mod envelope;
mod export;
mod failure;
mod flow;
mod joined;
mod json_arguments;
mod limits;
mod list;
mod options;
mod page;
mod plans;
mod report;
mod repositories;
mod request;
mod results;
mod roles;
mod schemas;
mod search;
mod selection;
mod service;
mod stopping;
mod structure;
mod subject;
mod text;
mod unavailable;
mod uses;
mod values;

pub use data::{Across, Data, OtherData};
pub use definition::{Offered, OutputForm};
pub use diagram::DiagramFormat;
pub use envelope::{Answer, Envelope, SCHEMA_VERSION, TextOptions, json_line};
pub use export::ExportError;
pub use limits::LONGEST_QUESTION;
pub use list::{CommandEntry, command_list};
pub use options::{CallWalk, Drawing, SearchFilter, SearchMode, View};
pub use page::{List, Matches, Page};
pub use report::{Lookup, NoMatch};
pub use request::{
    CallView, ChainOptions, Command, DefinedCommand, FlowOptions, ImpactOptions, Question,
    ReposChange, Request, RequestOptions, SearchOptions, StaleOptions, Traversal,
};
pub use results::changes::{Broken, Change, ChangeKind};
pub use results::flow::{FlowAnswer, Step, UnfollowedPlace, UnfollowedReason};
pub use results::gaps::{Unread, UnresolvedSite};
pub use results::mark::{Mark, StaleCause};
pub use results::plans::{Mentioner, PlanPart, PlanSummary, Touch};
pub use results::relations::{Call, Calls, Use, Uses};
pub use results::search::{
    Placing, Retrieval, ScoreExplanation, SearchHit, SearchResults, WeightedSignal,
};
pub use results::symbols::Hit;
pub use schemas::schemas;
pub use search::neighbours::Example;
pub use service::Service;
pub use subject::Subject;
pub use text::{counted, explanation, printable, why_skipped};
pub use unavailable::Unavailable;

// Version 0.1 had these at the root. A new command's types need no line here.
pub use commands::ask::{Citation, Explanation};
pub use commands::blocks::{Blocks, Link};
pub use commands::bugs_for::BugEntry;
pub use commands::cfg::{ControlNode, Reaching, Successor};
pub use commands::cypher::Table;
pub use commands::dag_ascii::Dag;
pub use commands::flows::Flow;
pub use commands::impact::{Deleted, Impact};
pub use commands::package::{PackageEntry, SectionPackage, SidecarReport};
pub use commands::path::Chain;
pub use commands::plan_status::{PlanStatus, SectionStatus};
pub use commands::refresh::Refreshed;
pub use commands::repos::RepoEntry;
pub use commands::show::Definition;
pub use commands::stale::{BaseRate, CommitEntry, StalePage, StaleReport};
pub use commands::status::{LimitHit, PlanCounts, Skipped, Status};
pub use commands::symbol_plans::SymbolPlans;
pub use commands::verify::{Difference, Side, Verification};

// Answers hold these, so a front end needs no other crate.
pub use extract::languages;
pub use graph::flow::{Branch, StatementKind};
pub use graph::{Confidence, Counts, EdgeClass, EdgeKind, Stage, SymbolKind, TextUnit};
pub use heal::{
    Action, Freshness, Gap, GapKind, Keeper, Package, PackageChange, Phase, Progress,
    PublishedCommit, State, Timestamp, WorkerCommand, Workspace, content, run_worker,
};
pub use staleness::{Class, SkipReason, StaleReason, decode_text};

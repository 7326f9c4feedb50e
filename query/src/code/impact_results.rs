//! What `impact` and `path` answer.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Call, Hit, Matches, Mentioner, SymbolKind, Touch};

/// The shortest chain of calls between two symbols.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Chain {
    /// The callers in order, each with its calls of the next. Empty if there is no chain.
    #[serde(flatten)]
    pub matches: Matches<Call>,
    /// What the last of them calls.
    pub end: Option<Hit>,
    /// With `--format`, the chain as a diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
}

/// A symbol that a diff removes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Deleted {
    /// The id that it had.
    pub id: String,
    /// Its name.
    pub name: String,
    /// What it was.
    pub kind: SymbolKind,
}

/// What a change touches. Each list is paged like the results, and has its own count.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Impact {
    /// What calls or uses the change, nearest first.
    #[serde(flatten)]
    pub matches: Matches<Call>,
    /// The symbols that were named, or that the diff edits or adds: the first fifty.
    pub targets: Vec<Hit>,
    /// How many those are.
    pub target_count: usize,
    /// The symbols that the diff removes.
    pub deleted: Vec<Deleted>,
    /// How many those are.
    pub deleted_count: usize,
    /// The test code among the targets and results, nearest first.
    pub tests: Vec<Hit>,
    /// How much that is.
    pub test_count: usize,
    /// The pages outside plans that mention the change or its direct callers.
    pub docs: Vec<Touch>,
    /// How many those are.
    pub doc_count: usize,
    /// The plan sections that do, open ones first.
    pub plans: Vec<Mentioner>,
    /// How many those are.
    pub plan_count: usize,
    /// How many calls have the name of a target and are tied to nothing. They are not followed.
    pub unresolved_count: usize,
    /// With `--format`, the results as a diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
}

//! How a publish ends.

use schemars::JsonSchema;
use serde::Serialize;

/// What a publish did to the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PublishOutcome {
    /// It sent the difference, and the server now holds the commit.
    Sent,
    /// The server held the commit already.
    Unchanged,
    /// The server holds a commit that is, or may be, newer. It keeps that one.
    Skipped,
}

/// What came of a publish.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PublishReport {
    /// What it did.
    pub outcome: PublishOutcome,
    /// The commit that was to be published.
    pub commit: String,
    /// Why nothing was sent, if nothing was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How many source files and project files were sent.
    pub sent_files: usize,
    /// How many were removed.
    pub removed_files: usize,
    /// How many plans, sections and pages were sent.
    pub sent_plan_parts: usize,
}

impl PublishReport {
    pub(super) fn of_nothing_sent(outcome: PublishOutcome, commit: &str, reason: String) -> Self {
        Self {
            outcome,
            commit: commit.to_owned(),
            reason: Some(reason),
            sent_files: 0,
            removed_files: 0,
            sent_plan_parts: 0,
        }
    }
}

/// Why a publish failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}; {hint}")]
#[non_exhaustive]
pub struct PublishError {
    /// The cause.
    pub reason: String,
    /// The next step.
    pub hint: String,
}

impl PublishError {
    pub(super) fn new(reason: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            hint: hint.into(),
        }
    }

    pub(super) fn of_server(reason: String) -> Self {
        let hint = "check the server, NEO4J_URI, NEO4J_USER and NEO4J_PASSWORD, then publish again";
        Self::new(reason, hint)
    }
}

impl From<history::HistoryError> for PublishError {
    fn from(error: history::HistoryError) -> Self {
        Self::new(error.to_string(), error.hint())
    }
}

//! What a heal reports.

use std::borrow::Cow;
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use staleness::{Change, StaleReason};

/// A time, written as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(pub SystemTime);

impl std::fmt::Display for Timestamp {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        humantime::format_rfc3339_millis(self.0.max(SystemTime::UNIX_EPOCH)).fmt(formatter)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl JsonSchema for Timestamp {
    fn schema_name() -> Cow<'static, str> {
        "Timestamp".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "format": "date-time" })
    }
}

/// Whether a class matches the work tree, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It reflects every change that was complete when the query began.
    Fresh,
    /// There is no checkout here to compare it with.
    Unverified,
    /// It may not; `reason` says why.
    Stale,
    /// It has not been built.
    Missing,
}

/// What this very call did to a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Nothing.
    None,
    /// Brought it up to date.
    Refreshed,
    /// Built it from nothing.
    Generated,
}

/// How much a refresh did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Work {
    /// Files that were parsed.
    pub extracted_files: usize,
    /// Files whose references were resolved.
    pub linked_files: usize,
    /// For `embedding`: texts that had no vector yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub embedded_texts: Option<usize>,
    /// For `cpg`: functions whose text was new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysed_functions: Option<usize>,
}

/// How fresh one class is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Freshness {
    /// Whether it matches the work tree.
    pub state: State,
    /// What this call did about it.
    pub action: Action,
    /// Goes up by one with each refresh. Only a counter: `head` is the identity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generation: Option<u64>,
    /// A digest of the indexed content, equal in any clone of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// The commit that was checked out at the last refresh.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git_sha: Option<String>,
    /// When the last refresh was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indexed_at: Option<Timestamp>,
    /// Why it is not fresh.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<StaleReason>,
    /// What went wrong, with `refresh_failed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// When it stopped being fresh.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale_since: Option<Timestamp>,
    /// How many files differ from what was indexed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_files: Option<usize>,
    /// What the refresh did, if this process ran one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work: Option<Work>,
}

impl Freshness {
    /// This class as a reader sees it when the answer also rests on `other`, which may be behind.
    pub fn seen_through(&self, other: &Self) -> Self {
        let mut seen = self.clone();
        if self.state <= State::Unverified && other.state > State::Unverified {
            (seen.state, seen.reason, seen.error) =
                (State::Stale, other.reason, other.error.clone());
        }
        seen
    }

    /// The order in which one entry stands for several: by state, and of equals the one that did most.
    pub fn is_worse_than(&self, other: &Self) -> bool {
        (self.state, self.action) > (other.state, other.action)
    }

    /// A class that has not been built.
    pub const MISSING: Self = Self {
        state: State::Missing,
        action: Action::None,
        generation: None,
        head: None,
        git_sha: None,
        indexed_at: None,
        reason: None,
        error: None,
        stale_since: None,
        changed_files: None,
        work: None,
    };
}

/// What the heal entry returns: something to read, and how far to trust it.
#[derive(Debug)]
pub struct Healed<View> {
    /// `None` if the class is missing.
    pub view: Option<View>,
    /// How fresh the view is.
    pub freshness: Freshness,
    /// The files that differ from the view, sorted by path. Empty if it is fresh.
    pub changes: Vec<Change>,
    /// What the user should know besides, such as that a damaged store was rebuilt.
    pub warnings: Vec<String>,
    /// For an unverified view: what was indexed before this time is stale by age.
    pub aged_before: Option<SystemTime>,
}

impl<View> Healed<View> {
    /// A class that can't be looked at, because one that it depends on is missing.
    pub(crate) fn lacking(dependency: &Freshness) -> Self {
        Self {
            view: None,
            freshness: Freshness {
                reason: dependency.reason,
                error: dependency.error.clone(),
                ..Freshness::MISSING
            },
            changes: Vec::new(),
            warnings: Vec::new(),
            aged_before: None,
        }
    }

    /// Nothing is fresh while what it depends on is stale.
    pub(crate) fn resting_on<Other>(mut self, dependency: &Healed<Other>) -> Self {
        let (own, other) = (&mut self.freshness, &dependency.freshness);
        if own.state == State::Missing || other.state <= State::Unverified {
            return self;
        }
        *own = own.seen_through(other);
        own.stale_since = own.stale_since.into_iter().chain(other.stale_since).min();
        self.changes.extend(dependency.changes.iter().cloned());
        self.changes
            .sort_by(|left, right| left.path.cmp(&right.path));
        self.changes.dedup_by(|later, kept| later.path == kept.path);
        own.changed_files = Some(self.changes.len());
        self
    }

    /// The report alone.
    pub(crate) fn without_view(&self) -> Healed<()> {
        Healed {
            view: self.view.as_ref().map(drop),
            freshness: self.freshness.clone(),
            changes: self.changes.clone(),
            warnings: self.warnings.clone(),
            aged_before: self.aged_before,
        }
    }

    /// How the file at `path` differs from the view, if it does.
    pub fn change_of(&self, path: &str) -> Option<&Change> {
        let position = self
            .changes
            .binary_search_by(|change| (*change.path).cmp(path));
        self.changes.get(position.ok()?)
    }
}

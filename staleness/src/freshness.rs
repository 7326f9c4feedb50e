//! How fresh a class is, and how the freshness of several things combines.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::class::Class;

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

impl State {
    /// Whether an answer that draws on a class in this state is flagged `stale`. Every such flag
    /// comes from here.
    pub fn is_stale(self) -> bool {
        matches!(self, Self::Stale | Self::Missing)
    }
}

/// Why an answer is served stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StaleReason {
    /// The TTL has not run out.
    WithinTtl,
    /// The class is too costly to refresh inside a query.
    HighLatency,
    /// Another process held the lock until the timeout.
    LockBusy,
    /// The refresh did not finish before the timeout, and goes on in the background.
    Timeout,
    /// The refresh failed.
    RefreshFailed,
    /// The next query will refresh. Only `status`, which never does, reports this.
    RefreshDue,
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

    /// A class that is missing, because of `error`.
    pub fn missing_because(error: String) -> Self {
        Self {
            error: Some(error),
            ..Self::MISSING
        }
    }

    /// This class as a reader sees it when the answer also rests on `other`, which may be behind.
    pub fn seen_through(&self, other: &Self) -> Self {
        let mut seen = self.clone();
        if other.state.is_stale() && !self.state.is_stale() {
            seen.state = State::Stale;
            seen.reason = other.reason;
            seen.error.clone_from(&other.error);
        }
        seen
    }

    /// This class, given that it is built from `dependency`. Nothing is fresh while what it depends
    /// on is stale, and its stale window opens no later than that one's.
    pub fn resting_on(&self, dependency: &Self) -> Self {
        if self.state == State::Missing || !dependency.state.is_stale() {
            return self.clone();
        }
        let windows = [self.stale_since, dependency.stale_since];
        Self {
            stale_since: windows.into_iter().flatten().min(),
            ..self.seen_through(dependency)
        }
    }

    /// The order in which one entry stands for several: by state, and of equals the one that did most.
    pub fn is_worse_than(&self, other: &Self) -> bool {
        (self.state, self.action) > (other.state, other.action)
    }
}

/// Enters `freshness` for `class`, unless the entry that is there is at least as bad.
pub fn keep_worst(classes: &mut BTreeMap<Class, Freshness>, class: Class, freshness: &Freshness) {
    let known = classes.get(&class);
    if known.is_none_or(|known| freshness.is_worse_than(known)) {
        classes.insert(class, freshness.clone());
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn in_state(state: State) -> Freshness {
        Freshness {
            state,
            ..Freshness::MISSING
        }
    }

    fn stale_since(seconds: u64) -> Freshness {
        let since = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        Freshness {
            reason: Some(StaleReason::WithinTtl),
            stale_since: Some(Timestamp(since)),
            ..in_state(State::Stale)
        }
    }

    #[test]
    fn nothing_is_fresh_while_what_it_depends_on_is_stale() {
        let fresh = in_state(State::Fresh);
        assert_eq!(fresh.resting_on(&stale_since(5)), stale_since(5));
        assert_eq!(stale_since(9).resting_on(&stale_since(5)), stale_since(5));
        assert_eq!(fresh.resting_on(&in_state(State::Unverified)), fresh);
        assert_eq!(
            Freshness::MISSING.resting_on(&stale_since(5)),
            Freshness::MISSING
        );
    }

    #[test]
    fn the_worst_stands_for_all() {
        let mut classes = BTreeMap::new();
        for state in [State::Fresh, State::Stale, State::Unverified] {
            keep_worst(&mut classes, Class::Code, &in_state(state));
        }
        assert_eq!(classes[&Class::Code].state, State::Stale);
    }
}

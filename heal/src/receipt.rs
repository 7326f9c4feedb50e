//! The record of what a read drew on. Only a session writes one, so an answer can't lose any of it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use staleness::{Class, Freshness, Timestamp, keep_worst};

/// Why an answer may lack something, though it is fresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GapKind {
    /// Uses of the name are tied to no definition, or a value goes into something that isn't modelled.
    Unresolved,
    /// The name stands in a file that is not parsed, parsed in part or skipped; or such a file has changed.
    Unread,
    /// A cap may have dropped something.
    Limit,
    /// git lacks a blob or commit, or the checkout is sparse.
    History,
}

impl GapKind {
    /// The name used in JSON and text.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unresolved => "unresolved",
            Self::Unread => "unread",
            Self::Limit => "limit",
            Self::History => "history",
        }
    }
}

/// Something that an answer may lack, though it is fresh.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Gap {
    /// Why.
    pub kind: GapKind,
    /// How many places it concerns.
    pub count: usize,
    /// What it is in words, and where to learn more.
    pub hint: String,
}

impl Gap {
    /// A gap at `count` places.
    pub fn new(kind: GapKind, count: usize, hint: impl Into<String>) -> Self {
        Self {
            kind,
            count,
            hint: hint.into(),
        }
    }
}

/// The commit of a repository that is published on the server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PublishedCommit {
    /// Its hash.
    pub commit: String,
    /// When it was committed.
    pub committed_at: Timestamp,
    /// How long ago that was.
    pub age_seconds: u64,
    /// When it was last published.
    pub published_at: Timestamp,
}

impl PublishedCommit {
    pub(crate) fn of(publication: neo4j::Publication) -> Self {
        let age = publication.committed_at.elapsed().unwrap_or_default();
        Self {
            commit: publication.commit,
            committed_at: Timestamp(publication.committed_at),
            age_seconds: age.as_secs(),
            published_at: Timestamp(publication.published_at),
        }
    }
}

/// How fresh and how whole a read was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    pub(crate) freshness: BTreeMap<Class, Freshness>,
    pub(crate) repositories: BTreeMap<String, BTreeMap<Class, Freshness>>,
    pub(crate) published: BTreeMap<String, PublishedCommit>,
    pub(crate) warnings: Vec<String>,
    pub(crate) gaps: Vec<Gap>,
}

impl Receipt {
    pub(crate) fn blank() -> Self {
        Self {
            freshness: BTreeMap::new(),
            repositories: BTreeMap::new(),
            published: BTreeMap::new(),
            warnings: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// Adds `warning`, unless it is there already.
    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Whether a class that the read drew on is stale or missing.
    pub fn is_stale(&self) -> bool {
        self.freshness.values().any(|class| class.state.is_stale())
    }

    /// Each class that the read drew on. Across repositories, the worst of them stands for all.
    pub fn freshness(&self) -> &BTreeMap<Class, Freshness> {
        &self.freshness
    }

    /// Across repositories: the detail for each.
    pub fn repositories(&self) -> &BTreeMap<String, BTreeMap<Class, Freshness>> {
        &self.repositories
    }

    /// The commit of each published repository that was read, by name.
    pub fn published(&self) -> &BTreeMap<String, PublishedCommit> {
        &self.published
    }

    /// What else the reader should know.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What the answer may lack, though it is fresh.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }
}

/// What a read gave, with its receipt.
#[derive(Clone, Debug)]
#[must_use = "the receipt says whether the value is stale"]
pub struct Answered<T> {
    pub(crate) value: T,
    pub(crate) receipt: Receipt,
}

impl<T> Answered<T> {
    /// What was read.
    pub fn value(&self) -> &T {
        &self.value
    }

    /// How far to trust it.
    pub fn receipt(&self) -> &Receipt {
        &self.receipt
    }

    /// The value in another form, with the same receipt.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Answered<U> {
        Answered {
            value: convert(self.value),
            receipt: self.receipt,
        }
    }

    /// The two apart. They can't be put together again.
    pub fn into_parts(self) -> (T, Receipt) {
        (self.value, self.receipt)
    }
}

/// Joins the receipts of several repositories into one.
#[derive(Debug)]
pub struct Gathering(Receipt);

impl Default for Gathering {
    fn default() -> Self {
        Self(Receipt::blank())
    }
}

impl Gathering {
    /// Takes in the receipt of a read in the repository `name`, and hands out what was read.
    pub fn include<T>(&mut self, name: &str, answered: Answered<T>) -> T {
        let Answered { value, receipt } = answered;
        for (class, freshness) in &receipt.freshness {
            self.record(name, *class, freshness);
        }
        for commit in receipt.published.into_values() {
            self.0.published.insert(name.to_owned(), commit);
        }
        for warning in receipt.warnings {
            self.warn(format!("{name}: {warning}"));
        }
        for mut gap in receipt.gaps {
            gap.hint = format!("{name}: {}", gap.hint);
            if !self.0.gaps.contains(&gap) {
                self.0.gaps.push(gap);
            }
        }
        value
    }

    /// Records that the repository `name` gave no answer, which makes the whole stale.
    pub fn leave_out(&mut self, name: &str, reason: &str, hint: &str) {
        let missing = Freshness::missing_because(reason.to_owned());
        self.record(name, Class::Code, &missing);
        self.warn(format!("{name} is left out: {reason}; {hint}"));
    }

    /// Adds a warning that is about no one repository.
    pub fn warn(&mut self, warning: String) {
        self.0.warn(warning);
    }

    /// Adds a gap that is about no one repository.
    pub fn note_gap(&mut self, gap: Gap) {
        self.0.gaps.push(gap);
    }

    /// `value`, as resting on all that was taken in.
    pub fn finish<T>(self, value: T) -> Answered<T> {
        Answered {
            value,
            receipt: self.0,
        }
    }

    fn record(&mut self, name: &str, class: Class, freshness: &Freshness) {
        let own = self.0.repositories.entry(name.to_owned()).or_default();
        keep_worst(own, class, freshness);
        keep_worst(&mut self.0.freshness, class, freshness);
    }
}

//! One inspection of a class: what is stored, how it compares, and how to report that.

use graph::StoreError;
use graph::sqlite::Revision;
use staleness::{Action, Freshness, StaleReason, State, Timestamp, Work};

use super::target::{Check, Comparison, Found, Target};
use crate::error::HealError;
use crate::healed::Healed;

/// The states in which a class can be found.
pub(super) enum Inspection<Detail> {
    Missing,
    OtherFormat,
    Foreign,
    /// The store must be discarded, for this cause.
    Damaged(String),
    /// The store could not be opened, and is left alone.
    Unreadable(String),
    /// The store is open, and has not been compared. With an error, its inputs could not be read.
    Opened(Revision, Option<String>),
    Compared(Revision, Comparison<Detail>),
}

impl<Detail> Inspection<Detail> {
    pub fn revision(&self) -> Option<&Revision> {
        match self {
            Self::Opened(revision, _) | Self::Compared(revision, _) => Some(revision),
            _ => None,
        }
    }

    pub fn comparison(&self) -> Option<&Comparison<Detail>> {
        match self {
            Self::Compared(_, comparison) => Some(comparison),
            _ => None,
        }
    }

    /// Why the store or its inputs could not be read, damage aside.
    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Unreadable(error) | Self::Opened(_, Some(error)) => Some(error),
            _ => None,
        }
    }

    pub fn is_damaged(&self) -> bool {
        matches!(self, Self::Damaged(_))
    }

    /// What the user is told if this state is no use.
    fn error(&self) -> Option<String> {
        match self {
            Self::Damaged(cause) => Some(StoreError::Damaged(cause.clone()).to_string()),
            _ => self.failure().map(str::to_owned),
        }
    }
}

/// How a heal ended.
pub(super) enum Outcome {
    Fresh(Action, Option<Work>),
    Stale(StaleReason),
    Failed(String),
    /// It is missing, and no build was tried.
    Missing,
}

/// An inspection, with the store that it opened.
pub(super) struct Inspected<T: Target> {
    stored: Option<T::Stored>,
    pub inspection: Inspection<T::Detail>,
}

impl<T: Target> Inspected<T> {
    /// Opens the class, and compares nothing.
    pub fn open(target: &T, check: Check) -> Self {
        let inspection = match target.open(check) {
            Ok(Found::Stored(stored, revision)) => {
                return Self {
                    stored: Some(stored),
                    inspection: Inspection::Opened(revision, None),
                };
            }
            Ok(Found::Nothing) => Inspection::Missing,
            Ok(Found::OtherFormat) => Inspection::OtherFormat,
            Ok(Found::Foreign) => Inspection::Foreign,
            Err(HealError::Store(StoreError::Damaged(cause))) => Inspection::Damaged(cause),
            Err(error) => Inspection::Unreadable(error.to_string()),
        };
        Self {
            stored: None,
            inspection,
        }
    }

    /// Opens the class and compares it with its inputs. The comparison of an `earlier` inspection
    /// serves again if nothing has been written since.
    pub fn take(target: &T, check: Check, earlier: Option<Inspection<T::Detail>>) -> Self {
        let opened = Self::open(target, check);
        let Self {
            stored: Some(stored),
            inspection: Inspection::Opened(revision, _),
        } = opened
        else {
            return opened;
        };
        let compared = match earlier {
            Some(Inspection::Compared(then, comparison)) if then == revision => Ok(comparison),
            _ => target.compare(&stored, check),
        };
        let inspection = match compared {
            Ok(comparison) => Inspection::Compared(revision, comparison),
            Err(HealError::Store(StoreError::Damaged(cause))) => {
                return Self {
                    stored: None,
                    inspection: Inspection::Damaged(cause),
                };
            }
            Err(error) => Inspection::Opened(revision, Some(error.to_string())),
        };
        Self {
            stored: Some(stored),
            inspection,
        }
    }

    /// Gives a store that was just written the comparison that the refresh brought up to date.
    pub fn with_comparison_of(self, earlier: Inspection<T::Detail>) -> Self {
        let inspection = match (self.inspection, earlier) {
            (Inspection::Opened(revision, _), Inspection::Compared(_, comparison)) => {
                Inspection::Compared(revision, comparison)
            }
            (inspection, _) => inspection,
        };
        Self { inspection, ..self }
    }

    /// Closes the store before a wait or a write: an open snapshot keeps its log from shrinking.
    pub fn close(self) -> Inspection<T::Detail> {
        self.inspection
    }

    /// The result of a heal that ended so. `stale_since` is used if it is stale.
    pub fn report(
        self,
        target: &T,
        outcome: Outcome,
        stale_since: Option<Timestamp>,
    ) -> Healed<T::View> {
        let mut freshness = self.freshness(outcome);
        let (mut changes, detail) = match self.inspection {
            Inspection::Compared(_, comparison) => {
                (Some(comparison.changes), Some(comparison.detail))
            }
            _ => (None, None),
        };
        if freshness.state == State::Stale {
            freshness.stale_since = stale_since;
            freshness.changed_files = changes.as_ref().map(Vec::len);
        } else {
            changes = None;
        }
        let view = self.stored.map(|stored| target.view(stored, detail));
        Healed {
            changes: changes.unwrap_or_default(),
            ..Healed::new(view, freshness)
        }
    }

    fn freshness(&self, outcome: Outcome) -> Freshness {
        let mut freshness = Freshness::MISSING;
        if let Some(revision) = self.inspection.revision() {
            freshness.state = State::Stale;
            freshness.generation = Some(revision.generation);
            freshness.head = Some(revision.head.clone());
            freshness.git_sha.clone_from(&revision.git_sha);
            freshness.indexed_at = Some(Timestamp(revision.indexed_at));
        }
        match outcome {
            Outcome::Fresh(action, work) if self.stored.is_some() => {
                freshness.state = State::Fresh;
                freshness.action = action;
                freshness.work = work;
            }
            Outcome::Fresh(..) => {
                let vanished = || "the store vanished after it was written".to_owned();
                freshness.reason = Some(StaleReason::RefreshFailed);
                freshness.error = Some(self.inspection.error().unwrap_or_else(vanished));
            }
            Outcome::Stale(reason) => freshness.reason = Some(reason),
            Outcome::Failed(error) => {
                freshness.reason = Some(StaleReason::RefreshFailed);
                freshness.error = Some(error);
            }
            Outcome::Missing => freshness.error = self.inspection.error(),
        }
        freshness
    }
}

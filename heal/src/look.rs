//! One look at a class: what is stored, how it compares, and how to report that.

use graph::StoreError;
use graph::sqlite::Revision;
use staleness::StaleReason;

use crate::target::{Comparison, Found, Target};
use crate::{Action, Freshness, HealError, Healed, State, Timestamp, Work};

pub(crate) struct Look<T: Target> {
    /// Dropped before any wait or write: an open snapshot keeps the store's log from shrinking.
    pub stored: Option<T::Stored>,
    pub revision: Option<Revision>,
    pub comparison: Option<Comparison<T::Detail>>,
    /// Why the store or the inputs could not be read.
    pub failure: Option<String>,
    /// Why the store must be discarded.
    pub damage: Option<String>,
    pub is_other_format: bool,
}

/// How a heal ended.
pub(crate) enum Ending {
    Fresh(Action, Option<Work>),
    Stale(StaleReason),
    Failed(String),
    /// Missing, and no build was tried.
    Missing,
}

impl<T: Target> Look<T> {
    /// Opens the class, and compares nothing.
    pub fn open(target: &T) -> Self {
        let mut look = Self {
            stored: None,
            revision: None,
            comparison: None,
            failure: None,
            damage: None,
            is_other_format: false,
        };
        match target.open() {
            Ok(Found::Stored(stored, revision)) => {
                (look.stored, look.revision) = (Some(stored), Some(revision));
            }
            Ok(Found::Nothing) => {}
            Ok(Found::OtherFormat) => look.is_other_format = true,
            Err(error) => look.fail(error),
        }
        look
    }

    /// Opens the class and compares it with its inputs. An `earlier` comparison serves again if
    /// nothing has been written since.
    pub fn take(target: &T, earlier: Option<Self>) -> Self {
        let mut look = Self::open(target);
        let earlier = earlier.filter(|earlier| earlier.revision == look.revision);
        look.comparison = earlier.and_then(|earlier| earlier.comparison);
        if let Some(stored) = look.stored.as_ref().filter(|_| look.comparison.is_none()) {
            match target.compare(stored) {
                Ok(comparison) => look.comparison = Some(comparison),
                Err(error) => look.fail(error),
            }
        }
        look
    }

    pub fn fail(&mut self, error: HealError) {
        match error {
            HealError::Store(StoreError::Damaged(cause)) => {
                (self.stored, self.revision, self.comparison) = (None, None, None);
                self.damage = Some(cause);
            }
            error => self.failure = Some(error.to_string()),
        }
    }

    pub fn is_current(&self) -> bool {
        self.comparison.as_ref().is_some_and(Comparison::is_current)
    }

    /// The result of a heal that ended so. `stale_since` is used if it is stale.
    pub fn report(
        self,
        target: &T,
        ending: Ending,
        stale_since: Option<Timestamp>,
    ) -> Healed<T::View> {
        let (mut changes, detail) = match self.comparison {
            Some(comparison) => (Some(comparison.changes), Some(comparison.detail)),
            None => (None, None),
        };
        let mut freshness = Freshness::MISSING;
        let mut is_fresh = false;
        let damage = (self.damage).map(|cause| StoreError::Damaged(cause).to_string());
        match ending {
            Ending::Fresh(action, work) if self.stored.is_some() => {
                (freshness.action, freshness.work) = (action, work);
                (is_fresh, changes) = (true, None);
            }
            Ending::Fresh(..) => {
                freshness.reason = Some(StaleReason::RefreshFailed);
                freshness.error = (self.failure.or(damage))
                    .or(Some("the store vanished after it was written".to_owned()));
            }
            Ending::Stale(reason) => freshness.reason = Some(reason),
            Ending::Failed(error) => {
                (freshness.reason, freshness.error) =
                    (Some(StaleReason::RefreshFailed), Some(error));
            }
            Ending::Missing => freshness.error = self.failure.or(damage),
        }
        if let Some(revision) = self.revision {
            freshness.state = if is_fresh { State::Fresh } else { State::Stale };
            freshness.generation = Some(revision.generation);
            freshness.head = Some(revision.head);
            freshness.git_sha = revision.git_sha;
            freshness.indexed_at = Some(Timestamp(revision.indexed_at));
            freshness.stale_since = stale_since.filter(|_| !is_fresh);
            freshness.changed_files = changes.as_ref().map(Vec::len);
        }
        Healed {
            view: self.stored.map(|stored| target.view(stored, detail)),
            freshness,
            changes: changes.unwrap_or_default(),
            warnings: Vec::new(),
            aged_before: None,
        }
    }
}

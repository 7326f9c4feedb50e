//! What a class supplies to the heal entry. None of these methods decides anything.

use std::time::{Duration, Instant, SystemTime};

use graph::sqlite::Revision;
use serde::{Deserialize, Serialize};
use staleness::{Change, Class};

use crate::{HealError, Progress, Work};

/// Before any refresh, so a window that opens then counts from the last one.
pub(crate) const SOME_TIME_AGO: SystemTime = SystemTime::UNIX_EPOCH;

/// Which part of a class a target is. All but the store follow that store: they have no TTL, and a
/// lock of their own, so that a long build of one holds up no other heal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Part {
    Store,
    /// The copy on the server.
    Mirror,
    /// The full-text index.
    Lexical,
}

impl Part {
    pub fn name(self, class: Class) -> &'static str {
        match self {
            Self::Store => class.name(),
            Self::Mirror => "neo4j",
            Self::Lexical => "lexical",
        }
    }
}

/// What is stored for a class.
pub(crate) enum Found<Stored> {
    Nothing,
    /// Something in a format that this version doesn't read.
    OtherFormat,
    Stored(Stored, Revision),
}

/// How a stored class compares with its inputs.
pub(crate) struct Comparison<Detail> {
    /// Sorted by path.
    pub changes: Vec<Change>,
    /// Since when it is stale for another cause than its own files, such as new settings or a
    /// change in what it depends on. [`SOME_TIME_AGO`] if that is not known.
    pub outdated_since: Option<SystemTime>,
    /// A generous guess at how long a refresh takes.
    pub cost: Duration,
    /// Not stale, but [`Target::tidy`] would make later comparisons cheaper.
    pub is_untidy: bool,
    pub detail: Detail,
}

impl<Detail> Comparison<Detail> {
    pub fn is_current(&self) -> bool {
        self.changes.is_empty() && self.outdated_since.is_none()
    }

    /// `None` where the time of a change is not known.
    pub fn earliest_change(&self) -> Option<SystemTime> {
        let times = self.changes.iter().map(|change| change.at);
        times.chain(self.outdated_since.map(Some)).min().flatten()
    }
}

/// One refresh to carry out, under the class's lock.
pub(crate) struct Job<'a, Detail> {
    /// The state that it replaces, if there is one.
    pub previous: Option<&'a Revision>,
    /// How that state compares with the inputs. `None` asks for a build from nothing.
    pub comparison: Option<&'a mut Comparison<Detail>>,
    /// When that state stopped being fresh.
    pub stale_since: Option<SystemTime>,
    pub pace: Pace<'a>,
}

/// Where a refresh reports its steps, and when it must give up.
#[derive(Clone, Copy)]
pub(crate) struct Pace<'a> {
    pub deadline: Option<Instant>,
    pub progress: &'a dyn Progress,
}

impl Pace<'_> {
    /// Counts a step, and fails with [`HealError::OutOfTime`] once the deadline has passed.
    pub fn step(self) -> Result<(), HealError> {
        self.progress.advance();
        match self.deadline {
            Some(deadline) if Instant::now() > deadline => Err(HealError::OutOfTime),
            _ => Ok(()),
        }
    }
}

/// What a refresh reports.
pub(crate) struct Refreshed {
    pub work: Work,
    pub warning: Option<String>,
}

pub(crate) trait Target {
    /// An open, unchanging state of the class.
    type Stored;
    /// What a comparison hands on to a refresh and to the view.
    type Detail;
    /// What a query reads.
    type View;

    fn class(&self) -> Class;

    /// Whether a detached worker, which knows only the class, can carry out a refresh.
    fn is_detachable(&self) -> bool {
        true
    }

    fn part(&self) -> Part {
        Part::Store
    }

    /// The name of its lock and notes in the state folder.
    fn name(&self) -> &'static str {
        self.part().name(self.class())
    }

    fn open(&self) -> Result<Found<Self::Stored>, HealError>;

    fn compare(&self, stored: &Self::Stored) -> Result<Comparison<Self::Detail>, HealError>;

    /// Whether `stored` was made from the views that the caller holds of other classes. A worker
    /// opens those for itself, and may find them moved on.
    fn rests_on_views_in_use(&self, _stored: &Revision) -> bool {
        true
    }

    /// Removes a store that was found damaged. What can simply be written over needs nothing here.
    fn discard(&self) -> Result<(), HealError> {
        Ok(())
    }

    /// Commits a new state, or nothing.
    fn refresh(&self, job: Job<'_, Self::Detail>) -> Result<Refreshed, HealError>;

    /// Stores what makes the next comparison cheaper, and changes no content.
    fn tidy(&self, _stored: &Revision, _detail: &Self::Detail) -> Result<(), HealError> {
        Ok(())
    }

    /// `detail` is missing where this process made no comparison that still holds.
    fn view(&self, stored: Self::Stored, detail: Option<Self::Detail>) -> Self::View;
}

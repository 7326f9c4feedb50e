//! What a class supplies to the heal entry. None of these methods decides anything.

use std::time::{Duration, Instant, SystemTime};

use graph::sqlite::Revision;
use staleness::{Change, Class};

use crate::{HealError, Progress, Work};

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
    /// Stale for another cause than changed files, such as new settings.
    pub is_outdated: bool,
    /// A generous guess at how long a refresh takes.
    pub cost: Duration,
    /// Not stale, but [`Target::tidy`] would make later comparisons cheaper.
    pub is_untidy: bool,
    pub detail: Detail,
}

impl<Detail> Comparison<Detail> {
    pub fn is_current(&self) -> bool {
        self.changes.is_empty() && !self.is_outdated
    }

    /// `None` where the time of a change is not known.
    pub fn earliest_change(&self) -> Option<SystemTime> {
        let times = self.changes.iter().map(|change| change.at);
        times.min().flatten().filter(|_| !self.is_outdated)
    }
}

/// One refresh to carry out, under the class's lock.
pub(crate) struct Job<'a, Detail> {
    /// The state that it replaces, if there is one.
    pub previous: Option<&'a Revision>,
    /// How that state compares with the inputs. `None` asks for a build from nothing.
    pub comparison: Option<&'a mut Comparison<Detail>>,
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

    fn open(&self) -> Result<Found<Self::Stored>, HealError>;

    fn compare(&self, stored: &Self::Stored) -> Result<Comparison<Self::Detail>, HealError>;

    /// Removes a store that was found damaged.
    fn discard(&self) -> Result<(), HealError>;

    /// Commits a new state, or nothing.
    fn refresh(&self, job: Job<'_, Self::Detail>) -> Result<Refreshed, HealError>;

    /// Stores what makes the next comparison cheaper, and changes no content.
    fn tidy(&self, _stored: &Revision, _detail: &Self::Detail) -> Result<(), HealError> {
        Ok(())
    }

    /// `detail` is missing where this process made no comparison that still holds.
    fn view(&self, stored: Self::Stored, detail: Option<Self::Detail>) -> Self::View;
}

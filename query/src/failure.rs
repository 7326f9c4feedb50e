//! Why a query stopped short of an answer.

use graph::StoreError;
use heal::{Freshness, Healed, ReadError, Setback, State};
use staleness::{Class, Latency, StaleReason};

use crate::unavailable::Unavailable;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Why a command's work stopped.
#[derive(Debug)]
pub enum Failure {
    /// This is kept apart, because damage is worth a heal and a second try.
    Store(StoreError),
    /// The files changed during a rebuild that was to be compared with the stored graph.
    FilesChanged,
    /// Anything else.
    Unavailable(Unavailable),
}

impl ReadError for Failure {
    fn setback(&self) -> Setback<'_> {
        match self {
            Self::Store(error) => Setback::Store(error),
            Self::FilesChanged => Setback::FilesChanged,
            Self::Unavailable(_) => Setback::Final,
        }
    }
}

impl From<history::HistoryError> for Failure {
    fn from(error: history::HistoryError) -> Self {
        Self::Unavailable(error.into())
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<Unavailable> for Failure {
    fn from(unavailable: Unavailable) -> Self {
        Self::Unavailable(unavailable)
    }
}

impl From<heal::ServerTrouble> for Failure {
    fn from(trouble: heal::ServerTrouble) -> Self {
        Self::Unavailable(trouble.into())
    }
}

impl From<Failure> for Unavailable {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Unavailable(unavailable) => unavailable,
            Failure::FilesChanged => Self::new(
                "files kept changing during the rebuild",
                "try again when they rest",
            ),
            Failure::Store(error) => Self::new(
                format!("the graph can't be read: {error}"),
                "try again, or rebuild it with `intel-query refresh --force`",
            ),
        }
    }
}

/// What there is to read in `healed`, stale or not.
pub(crate) fn view_of<View>(class: Class, healed: &Healed<View>) -> Result<&View> {
    healed
        .view
        .as_ref()
        .ok_or_else(|| not_ready(class, &healed.freshness).into())
}

/// The view of `healed`, which must be fresh.
pub(crate) fn fresh_view_of<View>(class: Class, healed: &Healed<View>) -> Result<&View> {
    if healed.freshness.state != State::Fresh {
        return Err(not_ready(class, &healed.freshness).into());
    }
    view_of(class, healed)
}

/// Why `class` could not be made fresh.
pub(crate) fn not_ready(class: Class, freshness: &Freshness) -> Unavailable {
    match (&freshness.error, freshness.reason) {
        (Some(error), None) if class.latency() == Latency::High => Unavailable::new(
            format!("the {class} class can't be read: {error}"),
            format!("intel-query refresh --class {class}"),
        ),
        (Some(error), _) if class == Class::Embedding => Unavailable::new(
            format!("there are no embeddings: {error}"),
            "remove that cause, then run `intel-query refresh --class embedding`",
        ),
        (Some(error), _) => Unavailable::new(
            format!("the {class} class could not be built: {error}"),
            "remove that cause, or keep the state elsewhere with --state-dir",
        ),
        (None, Some(StaleReason::LockBusy | StaleReason::Timeout)) => Unavailable::new(
            format!("the {class} class is still being built"),
            "ask again in a moment, or allow a longer timeout",
        ),
        (None, _) => Unavailable::new(
            match class {
                Class::Embedding => "no embeddings yet".to_owned(),
                _ => format!("the {class} class has not been built"),
            },
            format!("intel-query refresh --class {class}"),
        ),
    }
}

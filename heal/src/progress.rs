//! How a front end hears of a long heal.

use std::time::Duration;

use staleness::Action;

/// A stretch of a heal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Another process is doing the work.
    Waiting,
    /// Parsing files.
    Extracting,
    /// Resolving references.
    Linking,
    /// Sending files to the server.
    Sending,
    /// Fetching a model. A step is a megabyte.
    Downloading,
    /// Computing vectors. A step is a byte of text.
    Embedding,
    /// Working out control and data flow.
    Analysing,
}

/// Receives progress. The unit type ignores it.
pub trait Progress: Send + Sync {
    /// A phase of `steps` steps begins, and any earlier one ends. A wait has no steps.
    fn begin(&self, _phase: Phase, _steps: usize) {}

    /// Some steps are done.
    fn advance_by(&self, _steps: usize) {}

    /// One step is done.
    fn advance(&self) {
        self.advance_by(1);
    }

    /// A class was generated or refreshed, or with no `action`, that failed.
    fn healed(&self, _name: &str, _action: Option<Action>, _took: Duration) {}

    /// The heal is over.
    fn end(&self) {}
}

impl Progress for () {}

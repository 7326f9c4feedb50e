//! When a request stops waiting.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// One deadline for all of a request's waiting. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct Deadline {
    at: Rc<Cell<Instant>>,
    timeout: Duration,
}

impl Deadline {
    pub fn after(timeout: Duration) -> Self {
        Self {
            at: Rc::new(Cell::new(Instant::now() + timeout)),
            timeout,
        }
    }

    pub fn at(&self) -> Instant {
        self.at.get()
    }

    pub fn time_left(&self) -> Duration {
        self.at().saturating_duration_since(Instant::now())
    }

    /// Counts the timeout from `start`, for a request that began with another repository.
    pub fn count_from(&self, start: Instant) {
        self.at.set(start + self.timeout);
    }

    /// Starts the timeout anew, after a wait that it did not bound.
    pub fn restart(&self) {
        self.count_from(Instant::now());
    }

    /// Moves the deadline back if less than `time` is left.
    pub fn allow_at_least(&self, time: Duration) {
        self.at.set(self.at().max(Instant::now() + time));
    }
}

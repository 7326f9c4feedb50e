//! How far the heal that is under way has come, for the page that waits for a first build.

use std::sync::{Mutex, MutexGuard, PoisonError};

use query::{Phase, Progress};

/// One phase of a heal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub phase: Phase,
    pub done: usize,
    pub total: usize,
}

/// Give it the [`Progress`] of the service that the pages ask.
#[derive(Debug, Default)]
pub struct Activity(Mutex<Option<Step>>);

impl Activity {
    fn lock(&self) -> MutexGuard<'_, Option<Step>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn step(&self) -> Option<Step> {
        *self.lock()
    }
}

impl Progress for Activity {
    fn begin(&self, phase: Phase, total: usize) {
        // Each page that asks meanwhile waits for the lock, which says nothing of the build.
        if phase != Phase::Waiting {
            *self.lock() = Some(Step {
                phase,
                done: 0,
                total,
            });
        }
    }

    fn advance_by(&self, steps: usize) {
        if let Some(step) = self.lock().as_mut() {
            step.done = step.total.min(step.done + steps);
        }
    }
}

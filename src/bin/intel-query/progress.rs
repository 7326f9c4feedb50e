//! A progress bar on stderr.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use query::{Phase, Progress};

/// Fewer steps are over before a bar could be read.
const FEWEST_STEPS: usize = 50;

#[derive(Default)]
pub struct Bar(Mutex<Option<ProgressBar>>);

impl Bar {
    fn current(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Bar {
    fn begin(&self, phase: Phase, steps: usize) {
        self.end();
        let template = match phase {
            Phase::Waiting => "{spinner} waiting for a refresh in another process",
            _ if steps < FEWEST_STEPS => return,
            Phase::Extracting => "parsing {bar:30} {pos}/{len} files, {eta} left",
            Phase::Sending => "sending {bar:30} {percent}%, {eta} left",
            Phase::Downloading => "downloading {bar:30} {pos}/{len} MB, {eta} left",
            Phase::Embedding => "embedding {bar:30} {percent}%, {eta} left",
            Phase::Analysing => "analysing {bar:30} {pos}/{len} files, {eta} left",
            Phase::Linking => "linking {bar:30} {pos}/{len} files, {eta} left",
        };
        let bar = ProgressBar::new(steps as u64);
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.enable_steady_tick(Duration::from_millis(100));
        *self.current() = Some(bar);
    }

    fn advance_by(&self, steps: usize) {
        if let Some(bar) = &*self.current() {
            bar.inc(steps as u64);
        }
    }

    fn end(&self) {
        if let Some(bar) = self.current().take() {
            bar.finish_and_clear();
        }
    }
}

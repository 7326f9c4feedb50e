//! Small files that queries leave for each other, without the lock. Losing one is harmless.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use graph::sqlite::Revision;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use staleness::write_privately;

use crate::state::StateFolder;

/// A refresh that fails faster than this is simply tried again by the next query.
const SLOW_FAILURE: Duration = Duration::from_secs(1);
/// A slow failure is remembered for this many times what it took, so retries cost a fixed share.
const MEMORY_FACTOR: u32 = 10;
const LONGEST_MEMORY: Duration = Duration::from_secs(60);

/// When the stale window of one stored state opened.
#[derive(Serialize, Deserialize)]
struct Window {
    last_refresh: SystemTime,
    since: SystemTime,
}

/// The last refresh, if it failed.
#[derive(Serialize, Deserialize)]
struct Failure {
    at: SystemTime,
    took: Duration,
    error: String,
}

pub(crate) struct Notes {
    window: PathBuf,
    failure: PathBuf,
    damage: PathBuf,
}

impl Notes {
    pub fn new(state: &StateFolder, name: &str) -> Self {
        Self {
            window: state.file(name, "stale"),
            failure: state.file(name, "failed"),
            damage: state.file(name, "damaged"),
        }
    }

    /// The earlier of `since` and the recorded start of the window of `stored`.
    pub fn window_start(&self, stored: &Revision, since: SystemTime) -> SystemTime {
        self.recorded_start(stored)
            .map_or(since, |recorded| recorded.min(since))
    }

    fn recorded_start(&self, stored: &Revision) -> Option<SystemTime> {
        let window: Window = read(&self.window)?;
        (window.last_refresh == stored.indexed_at).then_some(window.since)
    }

    /// Records the window's start, so that later edits don't move it. False if that fails.
    pub fn keep_window(&self, stored: &Revision, since: SystemTime) -> bool {
        if self.recorded_start(stored) == Some(since) {
            return true;
        }
        let window = Window {
            last_refresh: stored.indexed_at,
            since,
        };
        write(&self.window, &window)
    }

    pub fn keep_failure(&self, error: &str, took: Duration) {
        let failure = Failure {
            at: SystemTime::now(),
            took,
            error: error.to_owned(),
        };
        write(&self.failure, &failure);
    }

    /// The error of a refresh that failed at `since` or later.
    pub fn failure_since(&self, since: SystemTime) -> Option<String> {
        let failure: Failure = read(&self.failure)?;
        (failure.at >= since).then_some(failure.error)
    }

    /// The error of a refresh that failed so slowly and so lately that it is not worth a retry.
    pub fn slow_failure(&self, now: SystemTime) -> Option<String> {
        let Failure { at, took, error } = read(&self.failure)?;
        let memory = took.saturating_mul(MEMORY_FACTOR).min(LONGEST_MEMORY);
        let is_recent = now.duration_since(at).is_ok_and(|age| age < memory);
        (took >= SLOW_FAILURE && is_recent).then_some(error)
    }

    /// Tells later heals of damage that they might not meet by themselves, until it is mended.
    pub fn keep_damage(&self) {
        write(&self.damage, &true);
    }

    pub fn has_damage(&self) -> bool {
        self.damage.exists()
    }

    /// Forgets them all, now that the class is fresh.
    pub fn clear(&self) {
        for note in [&self.window, &self.failure, &self.damage] {
            remove(note);
        }
    }
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    if !fs::symlink_metadata(path).ok()?.is_file() {
        return None;
    }
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Returns whether the note was written.
pub(crate) fn write(path: &Path, note: &impl Serialize) -> bool {
    let json = serde_json::to_vec(note).map_err(std::io::Error::from);
    let written = json.and_then(|json| write_privately(path, &json));
    if let Err(error) = &written {
        tracing::debug!(note = %path.display(), %error, "a note was not written");
    }
    written.is_ok()
}

pub(crate) fn remove(path: &Path) {
    if path.exists()
        && let Err(error) = fs::remove_file(path)
    {
        tracing::debug!(note = %path.display(), %error, "a note was not removed");
    }
}

//! Small files that queries leave for each other, without the lock. Losing one is harmless.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use graph::sqlite::Revision;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::state::{StateFolder, write_atomically};

/// A refresh that fails faster than this is simply tried again by the next query.
const SLOW_FAILURE: Duration = Duration::from_secs(1);
/// A slow failure is remembered for this many times what it took, so retries cost a fixed share.
const PATIENCE: u32 = 10;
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
        let last_refresh = stored.indexed_at;
        self.recorded_start(stored) == Some(since)
            || write(
                &self.window,
                &Window {
                    last_refresh,
                    since,
                },
            )
    }

    pub fn keep_failure(&self, error: &str, took: Duration) {
        let (at, error) = (SystemTime::now(), error.to_owned());
        write(&self.failure, &Failure { at, took, error });
    }

    /// The error of a refresh that failed at `since` or later.
    pub fn failure_since(&self, since: SystemTime) -> Option<String> {
        let failure: Failure = read(&self.failure)?;
        (failure.at >= since).then_some(failure.error)
    }

    /// The error of a refresh that failed so slowly and so lately that it is not worth a retry.
    pub fn slow_failure(&self, now: SystemTime) -> Option<String> {
        let Failure { at, took, error } = read(&self.failure)?;
        let memory = took.saturating_mul(PATIENCE).min(LONGEST_MEMORY);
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
            if note.exists() {
                drop(fs::remove_file(note));
            }
        }
    }
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    fs::symlink_metadata(path)
        .ok()
        .filter(fs::Metadata::is_file)?;
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

pub(crate) fn write(path: &Path, note: &impl Serialize) -> bool {
    serde_json::to_vec(note).is_ok_and(|json| write_atomically(path, &json).is_ok())
}

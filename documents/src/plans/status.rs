//! Statuses, which every team words differently.

use graph::Stage;

const WORDS: [(Stage, &[&str]); 4] = [
    (
        Stage::NotStarted,
        &[
            "not-started",
            "notstarted",
            "todo",
            "to-do",
            "open",
            "new",
            "draft",
            "planned",
            "proposed",
            "pending",
            "queued",
            "ready",
            "backlog",
            "reported",
            "confirmed",
        ],
    ),
    (
        Stage::InProgress,
        &[
            "in-progress",
            "inprogress",
            "partially-started",
            "partial",
            "started",
            "active",
            "wip",
            "review",
            "in-review",
            "blocked",
            "paused",
            "on-hold",
            "deferred",
            "hooked",
            "pinned",
        ],
    ),
    (
        Stage::Complete,
        &[
            "complete",
            "completed",
            "done",
            "finished",
            "fixed",
            "closed",
            "resolved",
            "accepted",
            "implemented",
            "shipped",
            "merged",
        ],
    ),
    (
        Stage::Dropped,
        &[
            "superseded",
            "abandoned",
            "cancelled",
            "canceled",
            "dropped",
            "rejected",
            "deprecated",
            "duplicate",
            "wontfix",
            "wont-fix",
            "won-t-fix",
            "wont-do",
            "won-t-do",
            "obsolete",
        ],
    ),
];

/// `written` in lower case with hyphens, and its stage if it is a status that we know.
pub(super) fn read(written: &str) -> (String, Option<Stage>) {
    let lower = written.to_lowercase();
    let words: Vec<_> = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let status = words.join("-");
    let known = WORDS.iter().find(|(_, words)| words.contains(&&*status));
    let stage = known.map(|(stage, _)| *stage);
    if status.is_empty() {
        (lower, stage)
    } else {
        (status, stage)
    }
}

/// The stage of a whole, from those of its parts.
pub(super) fn overall(parts: impl Iterator<Item = Stage>) -> Stage {
    let mut live = parts.filter(|stage| *stage != Stage::Dropped);
    let first = live.next().unwrap_or(Stage::NotStarted);
    if live.all(|stage| stage == first) {
        first
    } else {
        Stage::InProgress
    }
}

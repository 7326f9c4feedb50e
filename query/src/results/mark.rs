//! How fresh one result is.

use std::time::SystemTime;

use heal::{Healed, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use staleness::Change;

/// Why one result may be out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StaleCause {
    /// Its file has been edited since it was indexed.
    Changed,
    /// Its file is gone.
    Deleted,
    /// It is a document hit, or can't be checked here, and was indexed longer ago than
    /// `search.stale_threshold_days`.
    Age,
}

/// Where a result comes from, and how fresh that is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Mark {
    /// Its file, from the root, with forward slashes.
    pub path: String,
    /// When that file was last really processed.
    pub indexed_at: Timestamp,
    /// Whether this result may be out of date.
    pub stale: bool,
    /// Why, if it is stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale_reason: Option<StaleCause>,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

impl Mark {
    /// The mark of a result from the file at `path` in `healed`.
    pub(crate) fn new<View>(path: &str, indexed_at: SystemTime, healed: &Healed<View>) -> Self {
        let stale_reason = healed.change_of(path).map(|change| {
            if change.is_deleted {
                StaleCause::Deleted
            } else {
                StaleCause::Changed
            }
        });
        let mark = Self {
            path: path.to_owned(),
            indexed_at: Timestamp(indexed_at),
            stale: stale_reason.is_some(),
            stale_reason,
            repo: None,
        };
        mark.aging(healed.aged_before)
    }

    /// Flags the result if it was indexed strictly before `aged_before`.
    pub(crate) fn aging(mut self, aged_before: Option<SystemTime>) -> Self {
        if aged_before.is_some_and(|cutoff| self.indexed_at.0 < cutoff) {
            self.flag(StaleCause::Age);
        }
        self
    }

    /// Flags the result if `change` is one to another file that it also rests on.
    pub(crate) fn also_resting_on(&mut self, change: Option<&Change>) {
        if change.is_some() {
            self.flag(StaleCause::Changed);
        }
    }

    /// Flags the result, unless it is flagged already.
    pub(crate) fn flag(&mut self, cause: StaleCause) {
        if !self.stale {
            self.stale = true;
            self.stale_reason = Some(cause);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_age_rule_is_strict_spares_the_future_and_can_be_turned_off() {
        let now = SystemTime::now();
        let month = Duration::from_secs(30 * 24 * 3600);
        let is_aged = |days, indexed_at| {
            let settings = settings::Settings {
                stale_threshold_days: days,
                ..settings::Settings::defaults("/".into())
            };
            let mark = Mark {
                path: String::new(),
                indexed_at: Timestamp(indexed_at),
                stale: false,
                stale_reason: None,
                repo: None,
            };
            mark.aging(settings.aged_before(now)).stale
        };
        assert!(is_aged(30, now - month - Duration::from_nanos(1)));
        assert!(!is_aged(30, now - month) && !is_aged(30, now + month * 2));
        assert!(!is_aged(0, now - month * 2) && !is_aged(u64::MAX, now - month * 2));
    }
}

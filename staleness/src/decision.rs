//! The freshness rule, as a pure function.

use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Class, Latency};

/// What a look at one class found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observation {
    /// Nothing usable is stored.
    Missing,
    /// What is stored matches its inputs.
    Current,
    /// What is stored no longer matches its inputs.
    Stale {
        /// When the stale window opened. `None` if that could not be recorded, which makes the
        /// refresh due: otherwise each new edit would open the window again.
        since: Option<SystemTime>,
    },
}

impl Observation {
    /// Whether it has been stale for longer than `ttl` allows.
    pub fn is_due(self, ttl: Duration, now: SystemTime) -> bool {
        let Self::Stale { since } = self else {
            return false;
        };
        let window = since.map(|since| now.duration_since(since).unwrap_or_default());
        ttl.is_zero() || window.is_none_or(|window| window > ttl)
    }
}

/// Why an answer is served stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StaleReason {
    /// The TTL has not run out.
    WithinTtl,
    /// The class is too costly to refresh inside a query.
    HighLatency,
    /// Another process held the lock until the timeout.
    LockBusy,
    /// The refresh did not finish before the timeout, and goes on in the background.
    Timeout,
    /// The refresh failed.
    RefreshFailed,
    /// The next query will refresh. Only `status`, which never does, reports this.
    RefreshDue,
}

/// What a query does about one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Serve it as fresh.
    Serve,
    /// Serve it flagged, without refreshing.
    ServeStale(StaleReason),
    /// Build it from nothing.
    Generate,
    /// Bring it up to date.
    Refresh,
    /// It is missing and too costly to build inside a query.
    Unavailable,
}

/// Decides what a query does about `class`.
pub fn decide(class: Class, observation: Observation, ttl: Duration, now: SystemTime) -> Decision {
    match (observation, class.latency()) {
        (Observation::Current, _) => Decision::Serve,
        (Observation::Missing, Latency::Low) => Decision::Generate,
        (Observation::Missing, Latency::High) => Decision::Unavailable,
        (Observation::Stale { .. }, Latency::High) => {
            Decision::ServeStale(StaleReason::HighLatency)
        }
        _ if observation.is_due(ttl, now) => Decision::Refresh,
        _ => Decision::ServeStale(StaleReason::WithinTtl),
    }
}

/// When the stale window opened: at the earliest change, kept between the last refresh and `now`.
///
/// A change of unknown time counts from the last refresh. If the clock has gone back, `now` wins.
pub fn window_start(
    earliest_change: Option<SystemTime>,
    last_refresh: SystemTime,
    now: SystemTime,
) -> SystemTime {
    earliest_change
        .map_or(last_refresh, |change| change.max(last_refresh))
        .min(now)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TTL: Duration = Duration::from_secs(30);

    fn at(seconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
    }

    fn stale_since(seconds: u64) -> Observation {
        Observation::Stale {
            since: Some(at(seconds)),
        }
    }

    #[test]
    fn the_ttl_boundary_is_strict() {
        let decision = |now| decide(Class::Code, stale_since(100), TTL, now);
        assert_eq!(
            decision(at(130)),
            Decision::ServeStale(StaleReason::WithinTtl)
        );
        assert_eq!(
            decision(at(130) + Duration::from_nanos(1)),
            Decision::Refresh
        );
    }

    #[test]
    fn a_ttl_of_zero_is_always_due() {
        for now in [at(99), at(100), at(101)] {
            let decision = decide(Class::Plan, stale_since(100), Duration::ZERO, now);
            assert_eq!(decision, Decision::Refresh);
        }
    }

    #[test]
    fn a_window_that_could_not_be_recorded_is_due() {
        let unrecorded = Observation::Stale { since: None };
        assert_eq!(
            decide(Class::Code, unrecorded, TTL, at(0)),
            Decision::Refresh
        );
    }

    #[test]
    fn high_latency_classes_are_never_due() {
        for class in [Class::Embedding, Class::Cpg] {
            assert_eq!(
                decide(class, stale_since(0), Duration::ZERO, at(1_000_000)),
                Decision::ServeStale(StaleReason::HighLatency)
            );
            assert_eq!(
                decide(class, Observation::Missing, TTL, at(0)),
                Decision::Unavailable
            );
        }
    }

    #[test]
    fn the_window_opens_between_the_last_refresh_and_now() {
        assert_eq!(window_start(Some(at(15)), at(10), at(20)), at(15));
        assert_eq!(window_start(Some(at(5)), at(10), at(20)), at(10));
        assert_eq!(window_start(Some(at(25)), at(10), at(20)), at(20));
        assert_eq!(window_start(None, at(10), at(20)), at(10));
        assert_eq!(window_start(Some(at(15)), at(30), at(20)), at(20));
    }
}

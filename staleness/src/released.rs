//! The rule for queries alone, as programs built against version 0.1 call it.

use std::time::{Duration, SystemTime};

use crate::class::Class;
use crate::decision::{self, Condition, Demand, Situation, Verdict};
use crate::freshness::StaleReason;

/// What a look at one class found. [`Condition`] tells more cases apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observation {
    /// Nothing usable is stored.
    Missing,
    /// What is stored matches its inputs.
    Current,
    /// What is stored no longer matches its inputs.
    Stale {
        /// When the stale window opened, if that is known.
        since: Option<SystemTime>,
    },
}

impl Observation {
    /// Whether it has been stale for longer than `ttl` allows.
    pub fn is_due(self, ttl: Duration, now: SystemTime) -> bool {
        match self {
            Self::Stale { since } => decision::is_due(since, ttl, now),
            Self::Missing | Self::Current => false,
        }
    }
}

/// What a query does about one class. [`Verdict`] covers the other demands too.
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
#[deprecated(note = "use `staleness::decision::decide`, which is given the demand")]
pub fn decide(class: Class, observation: Observation, ttl: Duration, now: SystemTime) -> Decision {
    let condition = match observation {
        Observation::Missing => Condition::Missing,
        Observation::Current => Condition::Current,
        Observation::Stale { since } => Condition::Stale { since },
    };
    match decision::decide(Demand::Query, Situation::new(class, condition, ttl), now) {
        Verdict::Serve | Verdict::ServeUnverified => Decision::Serve,
        Verdict::ServeStale { reason, .. } => Decision::ServeStale(reason),
        Verdict::Heal if observation == Observation::Missing => Decision::Generate,
        Verdict::Heal => Decision::Refresh,
        Verdict::Unavailable { .. } => Decision::Unavailable,
    }
}

#[cfg(test)]
#[allow(deprecated, reason = "these tests are of the old entry")]
mod tests {
    use super::*;

    #[test]
    fn each_old_decision_is_still_given() {
        let now = SystemTime::now();
        let hour = Duration::from_secs(3600);
        let stale = Observation::Stale { since: Some(now) };
        let within_ttl = Decision::ServeStale(StaleReason::WithinTtl);
        for (class, observation, ttl, expected) in [
            (Class::Code, Observation::Current, hour, Decision::Serve),
            (Class::Code, Observation::Missing, hour, Decision::Generate),
            (
                Class::Cpg,
                Observation::Missing,
                hour,
                Decision::Unavailable,
            ),
            (Class::Code, stale, hour, within_ttl),
            (Class::Code, stale, Duration::ZERO, Decision::Refresh),
        ] {
            assert_eq!(decide(class, observation, ttl, now), expected);
        }
    }
}

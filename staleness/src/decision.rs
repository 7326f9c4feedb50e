//! The freshness rule, as a pure function. Whether to serve, flag or refresh is decided here alone.

use std::time::{Duration, SystemTime};

use crate::class::{Class, Latency};
use crate::freshness::StaleReason;

/// What a caller wants of the classes that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// An answer: follow the TTL, and wait no longer than the timeout.
    Query,
    /// A report: never refresh.
    Look,
    /// A fresh graph, whatever the TTL and however long it takes.
    Fresh,
    /// A refresh now, whatever the TTL. The timeout bounds only the wait for the lock.
    Refresh {
        /// Process every file anew, even if nothing has changed.
        force: bool,
    },
}

/// What an inspection of one class found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// Nothing usable is stored.
    Missing,
    /// It has been built, but its store is damaged or has another format.
    Lost,
    /// It is a copy on a server that can't be read.
    Unreachable,
    /// What is stored matches its inputs.
    Current,
    /// What is stored matches its inputs, but they are newer than the views that the caller holds.
    Ahead,
    /// What is stored no longer matches its inputs.
    Stale {
        /// When the stale window opened. `None` if that could not be recorded, which makes the
        /// refresh due: otherwise each new edit would open the window again.
        since: Option<SystemTime>,
    },
    /// Something is stored, but its inputs could not be read.
    Uncompared,
    /// It is on a server, and there is no checkout here to compare it with.
    Remote {
        /// Whether its owner is in the middle of a write.
        is_being_written: bool,
    },
}

/// All that the decision about one class rests on, besides the demand and the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Situation {
    /// The class.
    pub class: Class,
    /// What was found.
    pub condition: Condition,
    /// How long it may be served stale.
    pub ttl: Duration,
    /// Whether a refresh failed so slowly and so lately that a query should not try again.
    pub has_failed_lately: bool,
}

impl Situation {
    /// A class whose last refresh, if there was one, did not fail.
    pub fn new(class: Class, condition: Condition, ttl: Duration) -> Self {
        Self {
            class,
            condition,
            ttl,
            has_failed_lately: false,
        }
    }
}

/// What to do about one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Serve it as fresh.
    Serve,
    /// Serve it, and say that it can't be checked here.
    ServeUnverified,
    /// Serve it flagged, without refreshing.
    ServeStale {
        /// Why it is not refreshed.
        reason: StaleReason,
        /// Whether to start a refresh out of band.
        catch_up: bool,
    },
    /// Build it or bring it up to date, under its lock.
    Heal,
    /// There is nothing to serve, and nothing is built inline.
    Unavailable {
        /// Whether to start a build out of band.
        catch_up: bool,
    },
}

/// Decides what to do about a class.
///
/// ```
/// use std::time::{Duration, SystemTime};
/// use staleness::decision::{Condition, Situation, Verdict, decide};
/// use staleness::{Class, Demand};
///
/// let missing = |class| Situation::new(class, Condition::Missing, Duration::ZERO);
/// let now = SystemTime::now();
/// assert_eq!(decide(Demand::Query, missing(Class::Code), now), Verdict::Heal);
/// assert_eq!(
///     decide(Demand::Query, missing(Class::Cpg), now),
///     Verdict::Unavailable { catch_up: false }
/// );
/// ```
pub fn decide(demand: Demand, situation: Situation, now: SystemTime) -> Verdict {
    match situation.condition {
        // The local store can serve, so a server that can't be read is not tried twice.
        Condition::Unreachable => Verdict::Unavailable { catch_up: false },
        Condition::Remote { is_being_written } => {
            if is_being_written {
                serve_stale(StaleReason::LockBusy)
            } else {
                Verdict::ServeUnverified
            }
        }
        _ if demand == (Demand::Refresh { force: true }) => Verdict::Heal,
        // A query that read it beside older views could lose results without a flag.
        Condition::Ahead if demand == Demand::Query => serve_stale(StaleReason::HighLatency),
        Condition::Current | Condition::Ahead => Verdict::Serve,
        _ if matches!(demand, Demand::Fresh | Demand::Refresh { .. }) => Verdict::Heal,
        Condition::Missing | Condition::Lost => decide_on_absent(demand, situation),
        Condition::Stale { since } => {
            decide_on_stale(demand, situation, is_due(since, situation.ttl, now))
        }
        Condition::Uncompared => decide_on_stale(demand, situation, true),
    }
}

fn serve_stale(reason: StaleReason) -> Verdict {
    Verdict::ServeStale {
        reason,
        catch_up: false,
    }
}

fn decide_on_absent(demand: Demand, situation: Situation) -> Verdict {
    if demand == Demand::Look {
        return Verdict::Unavailable { catch_up: false };
    }
    if situation.class.latency() == Latency::Low {
        return Verdict::Heal;
    }
    // A costly class comes back by itself only if the user has asked for it before.
    let was_built = situation.condition == Condition::Lost;
    Verdict::Unavailable {
        catch_up: was_built && !situation.has_failed_lately,
    }
}

fn decide_on_stale(demand: Demand, situation: Situation, is_due: bool) -> Verdict {
    if situation.class.latency() == Latency::High {
        return Verdict::ServeStale {
            reason: StaleReason::HighLatency,
            catch_up: demand == Demand::Query && is_due && !situation.has_failed_lately,
        };
    }
    if !is_due {
        return serve_stale(StaleReason::WithinTtl);
    }
    match demand {
        Demand::Look if situation.condition == Condition::Uncompared => {
            serve_stale(StaleReason::RefreshFailed)
        }
        Demand::Look => serve_stale(StaleReason::RefreshDue),
        _ if situation.has_failed_lately => serve_stale(StaleReason::RefreshFailed),
        _ => Verdict::Heal,
    }
}

/// Whether a stale window that opened at `since` is longer than `ttl` allows.
pub(crate) fn is_due(since: Option<SystemTime>, ttl: Duration, now: SystemTime) -> bool {
    let Some(since) = since else {
        return true;
    };
    let window = now.duration_since(since).unwrap_or_default();
    ttl.is_zero() || window > ttl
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
    const DEMANDS: [Demand; 5] = [
        Demand::Query,
        Demand::Look,
        Demand::Fresh,
        Demand::Refresh { force: false },
        Demand::Refresh { force: true },
    ];

    fn at(seconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
    }

    fn stale_since(seconds: u64) -> Condition {
        Condition::Stale {
            since: Some(at(seconds)),
        }
    }

    /// The verdict a long time after any window of these tests opened.
    fn verdict(demand: Demand, class: Class, condition: Condition) -> Verdict {
        decide(demand, Situation::new(class, condition, TTL), at(1_000_000))
    }

    #[test]
    fn the_ttl_boundary_is_strict() {
        let situation = Situation::new(Class::Code, stale_since(100), TTL);
        let verdict = |now| decide(Demand::Query, situation, now);
        assert_eq!(verdict(at(130)), serve_stale(StaleReason::WithinTtl));
        assert_eq!(verdict(at(130) + Duration::from_nanos(1)), Verdict::Heal);
    }

    #[test]
    fn a_ttl_of_zero_is_always_due() {
        let situation = Situation::new(Class::Plan, stale_since(100), Duration::ZERO);
        for now in [at(99), at(100), at(101)] {
            assert_eq!(decide(Demand::Query, situation, now), Verdict::Heal);
        }
    }

    #[test]
    fn a_window_that_could_not_be_recorded_is_due() {
        let situation = Situation::new(Class::Code, Condition::Stale { since: None }, TTL);
        assert_eq!(decide(Demand::Query, situation, at(0)), Verdict::Heal);
    }

    #[test]
    fn a_query_heals_no_costly_class_inline() {
        for class in [Class::Embedding, Class::Cpg] {
            let catching_up = Verdict::ServeStale {
                reason: StaleReason::HighLatency,
                catch_up: true,
            };
            assert_eq!(verdict(Demand::Query, class, stale_since(0)), catching_up);
            assert_eq!(
                verdict(Demand::Query, class, stale_since(999_999)),
                serve_stale(StaleReason::HighLatency)
            );
            assert_eq!(
                verdict(Demand::Query, class, Condition::Missing),
                Verdict::Unavailable { catch_up: false }
            );
            assert_eq!(
                verdict(Demand::Query, class, Condition::Lost),
                Verdict::Unavailable { catch_up: true }
            );
        }
    }

    #[test]
    fn a_look_starts_no_work() {
        let look = |class, condition| verdict(Demand::Look, class, condition);
        for class in Class::EVERY {
            assert_eq!(
                look(class, Condition::Lost),
                Verdict::Unavailable { catch_up: false }
            );
        }
        assert_eq!(
            look(Class::Code, stale_since(0)),
            serve_stale(StaleReason::RefreshDue)
        );
        assert_eq!(
            look(Class::Code, Condition::Uncompared),
            serve_stale(StaleReason::RefreshFailed)
        );
        assert_eq!(
            look(Class::Cpg, stale_since(0)),
            serve_stale(StaleReason::HighLatency)
        );
    }

    #[test]
    fn a_refresh_ignores_the_ttl_and_the_latency_and_only_force_redoes_what_is_current() {
        let plain = Demand::Refresh { force: false };
        let forced = Demand::Refresh { force: true };
        for class in Class::EVERY {
            assert_eq!(verdict(plain, class, stale_since(999_999)), Verdict::Heal);
            assert_eq!(verdict(plain, class, Condition::Missing), Verdict::Heal);
            assert_eq!(verdict(plain, class, Condition::Current), Verdict::Serve);
            assert_eq!(verdict(forced, class, Condition::Current), Verdict::Heal);
        }
    }

    #[test]
    fn a_recent_slow_failure_holds_back_queries_only() {
        let failed = |class| Situation {
            has_failed_lately: true,
            ..Situation::new(class, stale_since(0), Duration::ZERO)
        };
        assert_eq!(
            decide(Demand::Query, failed(Class::Code), at(1)),
            serve_stale(StaleReason::RefreshFailed)
        );
        assert_eq!(
            decide(Demand::Query, failed(Class::Cpg), at(1)),
            serve_stale(StaleReason::HighLatency)
        );
        assert_eq!(
            decide(Demand::Fresh, failed(Class::Code), at(1)),
            Verdict::Heal
        );
    }

    #[test]
    fn a_class_that_is_ahead_of_the_views_in_use_is_flagged_for_a_query() {
        assert_eq!(
            verdict(Demand::Query, Class::Cpg, Condition::Ahead),
            serve_stale(StaleReason::HighLatency)
        );
        assert_eq!(
            verdict(Demand::Look, Class::Cpg, Condition::Ahead),
            Verdict::Serve
        );
    }

    #[test]
    fn no_demand_heals_what_is_out_of_reach() {
        let remote = |is_being_written| Condition::Remote { is_being_written };
        for demand in DEMANDS {
            let verdict = |condition| verdict(demand, Class::Code, condition);
            assert_eq!(
                verdict(Condition::Unreachable),
                Verdict::Unavailable { catch_up: false }
            );
            assert_eq!(verdict(remote(false)), Verdict::ServeUnverified);
            assert_eq!(verdict(remote(true)), serve_stale(StaleReason::LockBusy));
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

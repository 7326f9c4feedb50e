//! Ends a query's own work when it is cancelled, or has had its time.

use std::cell::Cell;
use std::time::{Duration, Instant};

use graph::StoreError;
use staleness::cancellation::is_cancelled;

use crate::unavailable::Unavailable;

#[derive(Clone, Copy)]
enum Clock {
    /// The work may take this long. Heals come before the first check, and don't count.
    Waiting(Duration),
    Running(Instant),
    Expired,
}

thread_local! {
    static CLOCK: Cell<Option<Clock>> = const { Cell::new(None) };
}

/// Runs `work`, in which each [`check`] fails once `limit` has passed since the first.
pub(crate) fn within<T>(
    limit: Duration,
    work: impl FnOnce() -> Result<T, Unavailable>,
) -> Result<T, Unavailable> {
    let cancelled = || Unavailable::new("the request was cancelled", "ask again");
    if is_cancelled() {
        return Err(cancelled());
    }
    let outer = CLOCK.replace(Some(Clock::Waiting(limit)));
    let outcome = work();
    let clock = CLOCK.replace(outer);
    if is_cancelled() {
        return Err(cancelled());
    }
    if let Some(Clock::Expired) = clock {
        return Err(Unavailable::new(
            format!("the query's own work took more than {limit:?}"),
            "ask about something narrower, or raise `work_timeout`",
        ));
    }
    outcome
}

/// Fails if the work must stop. [`within`] turns that error into the refusal.
pub(crate) fn check() -> graph::Result<()> {
    let clock = match CLOCK.get() {
        Some(Clock::Waiting(limit)) => Instant::now().checked_add(limit).map(Clock::Running),
        clock => clock,
    };
    let clock = match clock {
        Some(Clock::Running(end)) if Instant::now() >= end => Some(Clock::Expired),
        clock => clock,
    };
    CLOCK.set(clock);
    if is_cancelled() || matches!(clock, Some(Clock::Expired)) {
        return Err(StoreError::Failed("the work was stopped".to_owned()));
    }
    Ok(())
}

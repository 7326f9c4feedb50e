//! The heal entry. Every class, missing or stale, from every front end, comes through
//! [`Healer::heal`].

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use staleness::{Class, Decision, Latency, Observation, StaleReason, decide, window_start};

use crate::lock::{Lock, retry_until};
use crate::look::{Ending, Look};
use crate::notes::Notes;
use crate::server::SharedContact;
use crate::target::{Job, Pace, Part, Refreshed, Target};
use crate::worker::Worker;
use crate::{Action, HealError, Healed, Phase, Timestamp, Workspace};

/// What the caller wants of the entry.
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

/// Heals classes for one request, within one deadline.
#[derive(Clone, Debug)]
pub struct Healer<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) demand: Demand,
    /// A read hit damage, so every record is checked before a store is trusted.
    pub(crate) suspects_damage: bool,
    /// Shared with the healers derived from this one, as is all below.
    deadline: Rc<Cell<Instant>>,
    pub(crate) contact: SharedContact,
    met_damage: Rc<Cell<bool>>,
}

impl<'a> Healer<'a> {
    pub(crate) fn new(workspace: &'a Workspace, demand: Demand) -> Self {
        Self {
            workspace,
            demand,
            suspects_damage: false,
            deadline: Rc::new(Cell::new(Instant::now() + workspace.settings().timeout)),
            contact: SharedContact::default(),
            met_damage: Rc::default(),
        }
    }

    /// Counts the timeout from `start`, for a request that began with another repository.
    pub fn count_from(&self, start: Instant) {
        self.deadline.set(start + self.workspace.settings().timeout);
    }

    /// Starts the timeout anew, after a wait that it did not bound.
    pub(crate) fn restart_clock(&self) {
        self.count_from(Instant::now());
    }

    /// How long the request may still wait for something else, such as a model's server.
    pub fn time_left(&self) -> Duration {
        self.deadline().saturating_duration_since(Instant::now())
    }

    /// Moves the deadline back if less than `time` is left.
    pub(crate) fn allow_at_least(&self, time: Duration) {
        self.deadline
            .set(self.deadline().max(Instant::now() + time));
    }

    pub(crate) fn deadline(&self) -> Instant {
        self.deadline.get()
    }

    /// Whether a refresh failed on damage in a class that had already been healed and passed.
    pub fn has_met_damage(&self) -> bool {
        self.met_damage.take()
    }

    /// Call this after that, or after a read failed with [`graph::StoreError::Damaged`], and then
    /// heal again.
    pub fn suspect_damage(&mut self) {
        self.suspects_damage = true;
    }

    /// Brings `target` as close to fresh as the demand allows. A worker passes the lock it was given.
    pub(crate) fn heal<T: Target>(&self, target: &T, lock: Option<Lock>) -> Healed<T::View> {
        let mut heal = Heal {
            healer: self,
            target,
            notes: Notes::new(&self.workspace.state, target.name()),
            stale_since: None,
            warnings: Vec::new(),
        };
        let (look, ending) = heal.run(lock);
        self.workspace.progress.end();
        if matches!(ending, Ending::Fresh(..)) && self.demand != Demand::Look {
            heal.notes.clear();
        } else if look.damage.is_some() && target.class().latency() == Latency::High {
            heal.notes.keep_damage();
        }
        let mut healed = look.report(target, ending, heal.stale_since.map(Timestamp));
        healed.warnings = heal.warnings;
        tracing::debug!(class = %target.class(), freshness = ?healed.freshness, "healed");
        healed
    }
}

/// One class's heal under way.
struct Heal<'a, T: Target> {
    healer: &'a Healer<'a>,
    target: &'a T,
    notes: Notes,
    stale_since: Option<SystemTime>,
    warnings: Vec<String>,
}

impl<T: Target> Heal<'_, T> {
    fn class(&self) -> Class {
        self.target.class()
    }

    fn ttl(&self) -> Duration {
        if self.target.part() != Part::Store {
            Duration::ZERO
        } else {
            self.healer.workspace.settings().ttl(self.class())
        }
    }

    fn run(&mut self, mut lock: Option<Lock>) -> (Look<T>, Ending) {
        let mut look = Look::take(self.target, None);
        loop {
            if let Some(ending) = self.ending_without_work(&look, lock.is_some()) {
                return (look, ending);
            }
            look.stored = None;
            if let Some(lock) = lock {
                return self.work(look, lock);
            }
            let (taken, waited) = self.take_lock(&look);
            // Whoever held the lock may have done the work, so look again.
            let has_failed = !matches!(taken, Ok(Some(_)));
            look = Look::take(self.target, Some(look).filter(|_| has_failed || !waited));
            let ending = match taken {
                Ok(Some(taken)) => {
                    lock = Some(taken);
                    continue;
                }
                Ok(None) => Ending::Stale(StaleReason::LockBusy),
                Err(error) => Ending::Failed(error.to_string()),
            };
            let ending = self.ending_without_work(&look, false).unwrap_or(ending);
            return (look, ending);
        }
    }

    /// How the heal ends if `look` calls for no work under the lock.
    fn ending_without_work(&mut self, look: &Look<T>, holds_lock: bool) -> Option<Ending> {
        let (demand, now) = (self.healer.demand, SystemTime::now());
        let observation = self.observe(look, now);
        let ttl = self.ttl();
        match (demand, decide(self.class(), observation, ttl, now)) {
            // The local store can serve, so a server that can't be read is not tried twice.
            (_, Decision::Generate) if self.target.part() == Part::Mirror => Some(Ending::Missing),
            (Demand::Refresh { force: true }, _) => None,
            (_, Decision::Serve) => {
                if demand != Demand::Look && !holds_lock {
                    self.tidy(look);
                }
                Some(Ending::Fresh(Action::None, None))
            }
            (Demand::Fresh | Demand::Refresh { .. }, _) => None,
            (_, Decision::ServeStale(reason)) => {
                if self.class().latency() == Latency::High {
                    self.warn_of_failed_catch_up();
                    if demand == Demand::Query && observation.is_due(ttl, now) {
                        self.catch_up_out_of_band(now);
                    }
                }
                Some(Ending::Stale(reason))
            }
            (Demand::Query, Decision::Unavailable)
                if look.damage.is_some() || look.is_other_format =>
            {
                // It has been built before, so the user wants it.
                self.catch_up_out_of_band(now);
                Some(Ending::Missing)
            }
            (_, Decision::Unavailable) | (Demand::Look, Decision::Generate) => {
                Some(Ending::Missing)
            }
            (Demand::Look, Decision::Refresh) => Some(match look.failure.clone() {
                Some(error) => Ending::Failed(error),
                None => Ending::Stale(StaleReason::RefreshDue),
            }),
            (Demand::Query, Decision::Generate) => None,
            (Demand::Query, Decision::Refresh) => self.notes.slow_failure(now).map(Ending::Failed),
        }
    }

    fn observe(&mut self, look: &Look<T>, now: SystemTime) -> Observation {
        let Some(revision) = &look.revision else {
            return Observation::Missing;
        };
        if look.is_current() {
            return Observation::Current;
        }
        let earliest = look
            .comparison
            .as_ref()
            .and_then(|found| found.earliest_change());
        let since = window_start(earliest, revision.indexed_at, now);
        let since = self.notes.window_start(revision, since);
        self.stale_since = Some(since);
        // With no TTL nothing rests on the window, so a heal that follows at once is spared a write.
        let is_known = look.failure.is_none()
            && (self.ttl().is_zero() || self.notes.keep_window(revision, since));
        Observation::Stale {
            since: is_known.then_some(since),
        }
    }

    /// When to stop waiting. With nothing to serve, only a timeout given as a flag counts.
    fn deadline(&self, look: &Look<T>) -> Option<Instant> {
        let is_bounded = match self.healer.demand {
            Demand::Fresh => false,
            Demand::Refresh { .. } => true,
            Demand::Query | Demand::Look => {
                look.revision.is_some() || self.healer.workspace.settings().bounds_first_build
            }
        };
        is_bounded.then(|| self.healer.deadline())
    }

    fn try_lock(&self) -> Result<Option<Lock>, HealError> {
        let state = &self.healer.workspace.state;
        state.create()?;
        let path = state.file(self.target.name(), "lock");
        Lock::try_take(&path).map_err(HealError::state(&path))
    }

    /// The lock, unless the deadline passes first, and whether it had to be waited for.
    fn take_lock(&self, look: &Look<T>) -> (Result<Option<Lock>, HealError>, bool) {
        match self.try_lock() {
            Ok(None) => {
                self.healer.workspace.progress.begin(Phase::Waiting, 0);
                (retry_until(self.deadline(look), || self.try_lock()), true)
            }
            taken => (taken, false),
        }
    }

    /// Stores new stamps if that is worth it and nobody else is at work. Failing changes nothing.
    fn tidy(&self, look: &Look<T>) {
        if let (Some(revision), Some(comparison)) = (&look.revision, &look.comparison)
            && comparison.is_untidy
            && let Ok(Some(_lock)) = self.try_lock()
            && Look::open(self.target).revision == look.revision
            && let Err(error) = self.target.tidy(revision, &comparison.detail)
        {
            tracing::debug!(%error, "new stamps were not stored");
        }
    }

    fn warn_of_failed_catch_up(&mut self) {
        let failure = self.notes.failure_since(SystemTime::UNIX_EPOCH);
        let class = self.class();
        self.warnings
            .extend(failure.map(|error| format!("the last refresh of {class} failed: {error}")));
    }

    /// Starts one detached refresh, unless one is running, and doesn't wait for it.
    fn catch_up_out_of_band(&self, now: SystemTime) {
        if let Some(command) = self.healer.workspace.detached_worker()
            && self.notes.slow_failure(now).is_none()
            && let Ok(Some(lock)) = self.try_lock()
            && let Err(error) = Worker::start(command, self.healer, self.target, &lock)
        {
            tracing::warn!(%error, "no background refresh could be started");
        }
    }

    /// Generates or refreshes, here if it fits before the deadline, else in a detached worker.
    fn work(&mut self, mut look: Look<T>, lock: Lock) -> (Look<T>, Ending) {
        let action = if look.revision.is_some() {
            Action::Refreshed
        } else {
            Action::Generated
        };
        let command = self.healer.workspace.detached_worker();
        let detachable = command.zip(self.deadline(&look));
        let mut detachable = detachable
            .filter(|_| self.healer.demand == Demand::Query && self.target.is_detachable());
        let mut is_too_large = detachable.is_some_and(|(_, deadline)| {
            let left = deadline.saturating_duration_since(Instant::now());
            look.failure.is_none() && look.comparison.as_ref().is_none_or(|c| c.cost > left)
        });
        let started = (Instant::now(), SystemTime::now());
        let outcome = loop {
            if let Some((command, deadline)) = detachable.filter(|_| is_too_large) {
                match Worker::start(command, self.healer, self.target, &lock) {
                    Ok(worker) => {
                        drop(lock);
                        self.note_replacement(&look);
                        return self.await_worker(look, worker, deadline, action, started.1);
                    }
                    Err(error) => tracing::warn!(%error, "no worker could be started"),
                }
                detachable = None;
            }
            match self.refresh(&mut look, detachable.map(|(_, deadline)| deadline)) {
                Err(HealError::OutOfTime) => is_too_large = true,
                outcome => break outcome,
            }
        };
        self.healer.workspace.progress.healed(
            self.target.name(),
            outcome.is_ok().then_some(action),
            started.0.elapsed(),
        );
        match outcome {
            Ok(Refreshed { work, warning }) => {
                self.note_replacement(&look);
                self.warnings.extend(warning);
                let mut fresh = Look::open(self.target);
                fresh.comparison = look.comparison;
                (fresh, Ending::Fresh(action, Some(work)))
            }
            Err(error) => {
                self.healer
                    .met_damage
                    .set(matches!(error, HealError::DamagedDependency(_)));
                self.notes
                    .keep_failure(&error.to_string(), started.0.elapsed());
                (
                    Look::take(self.target, None),
                    Ending::Failed(error.to_string()),
                )
            }
        }
    }

    fn refresh(
        &self,
        look: &mut Look<T>,
        deadline: Option<Instant>,
    ) -> Result<Refreshed, HealError> {
        if let Some(failure) = &look.failure {
            return Err(HealError::Other(failure.clone()));
        }
        if look.damage.is_some() {
            self.target.discard()?;
        }
        if self.healer.demand == (Demand::Refresh { force: true }) {
            look.comparison = None;
        }
        let outcome = self.target.refresh(Job {
            previous: look.revision.as_ref(),
            comparison: look.comparison.as_mut(),
            stale_since: self.stale_since,
            pace: Pace {
                deadline,
                progress: &*self.healer.workspace.progress,
            },
        });
        match outcome {
            Err(error @ HealError::Store(graph::StoreError::Damaged(_)))
                if look.damage.is_none() =>
            {
                look.fail(error);
                self.refresh(look, deadline)
            }
            outcome => outcome,
        }
    }

    fn note_replacement(&mut self, look: &Look<T>) {
        let class = self.target.name();
        if let Some(cause) = &look.damage {
            self.warnings.push(format!(
                "the {class} store was damaged ({cause}), so it is rebuilt"
            ));
        } else if look.is_other_format {
            self.warnings.push(format!(
                "the {class} store has another format, so it is rebuilt"
            ));
        }
    }

    fn await_worker(
        &mut self,
        look: Look<T>,
        worker: Worker,
        deadline: Instant,
        action: Action,
        started: SystemTime,
    ) -> (Look<T>, Ending) {
        self.healer.workspace.progress.begin(Phase::Waiting, 0);
        let ending = match worker.wait_until(deadline) {
            Some(Ok(())) => {
                // It looked at the files after this query began, so there is no need to look again.
                let made = Look::open(self.target);
                if (made.revision.iter()).all(|stored| self.target.rests_on_views_in_use(stored)) {
                    return (made, Ending::Fresh(action, None));
                }
                Ending::Stale(StaleReason::LockBusy)
            }
            Some(Err(status)) => {
                Ending::Failed(self.notes.failure_since(started).unwrap_or(status))
            }
            None => Ending::Stale(StaleReason::Timeout),
        };
        let look = Look::take(self.target, Some(look));
        if look.is_current() {
            return (look, Ending::Fresh(action, None));
        }
        (look, ending)
    }
}

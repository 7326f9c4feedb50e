//! The heal loop: inspect, decide, take the lock, inspect again, and work.

use std::time::{Duration, Instant, SystemTime};

use graph::StoreError;
use graph::sqlite::Revision;
use staleness::decision::{Condition, Situation, Verdict, decide};
use staleness::{Action, Demand, Latency, StaleReason, Timestamp, window_start};

use super::inspection::{Inspected, Inspection, Outcome};
use super::lock::{Lock, retry_until};
use super::notes::Notes;
use super::target::{Check, Comparison, Job, Monitor, Part, Refreshed, Target};
use super::worker::{Worker, WorkerJob};
use super::{Entry, log};
use crate::error::HealError;
use crate::healed::Healed;
use crate::progress::Phase;
use crate::workspace::Launcher;

/// One target's heal under way.
pub(super) struct Run<'a, T: Target> {
    entry: &'a Entry<'a>,
    target: &'a T,
    check: Check,
    file_stem: String,
    notes: Notes,
    stale_since: Option<SystemTime>,
    warnings: Vec<String>,
}

/// The last inspection of a heal, and how the heal ended.
type Ended<T> = (Inspected<T>, Outcome);

/// How a query can get rid of a refresh that doesn't fit before its deadline.
#[derive(Clone, Copy)]
struct Handover<'a> {
    launcher: &'a Launcher,
    deadline: Instant,
}

impl<'a, T: Target> Run<'a, T> {
    pub fn new(entry: &'a Entry<'a>, target: &'a T) -> Self {
        let settings = entry.workspace.settings();
        let file_stem = target.part().file_stem(target.class(), settings);
        Self {
            entry,
            target,
            check: Check {
                suspects_damage: entry.suspects_damage,
                needs_manifest: entry.demand == Demand::Look,
            },
            notes: Notes::new(&entry.workspace.state, &file_stem),
            file_stem,
            stale_since: None,
            warnings: Vec::new(),
        }
    }

    pub fn heal(mut self, lock: Option<Lock>) -> Healed<T::View> {
        let (inspected, outcome) = self.settle(lock);
        let is_costly = self.target.class().latency() == Latency::High;
        if matches!(outcome, Outcome::Fresh(..)) && self.entry.demand != Demand::Look {
            self.notes.clear();
        } else if is_costly && inspected.inspection.is_damaged() {
            self.notes.keep_damage();
        }
        Healed {
            warnings: self.warnings,
            ..inspected.report(self.target, outcome, self.stale_since.map(Timestamp))
        }
    }

    fn inspect(&self, earlier: Option<Inspection<T::Detail>>) -> Inspected<T> {
        Inspected::take(self.target, self.check, earlier)
    }

    fn settle(&mut self, mut lock: Option<Lock>) -> Ended<T> {
        let mut inspected = self.inspect(None);
        loop {
            if let Some(outcome) = self.serve_as_it_is(&inspected.inspection, lock.is_some()) {
                return (inspected, outcome);
            }
            let inspection = inspected.close();
            if let Some(lock) = lock {
                return self.work(inspection, lock);
            }
            match self.try_lock() {
                Ok(Some(taken)) => {
                    lock = Some(taken);
                    inspected = self.inspect(Some(inspection));
                    continue;
                }
                Ok(None) => {}
                Err(error) => return self.give_up(inspection, Outcome::Failed(error.to_string())),
            }
            tracing::debug!("{}: waiting for its lock", self.target.name());
            self.entry.workspace.progress.begin(Phase::Waiting, 0);
            match retry_until(self.deadline(&inspection), || self.try_lock()) {
                Ok(Some(taken)) => lock = Some(taken),
                Ok(None) => return self.give_up(inspection, Outcome::Stale(StaleReason::LockBusy)),
                Err(error) => return self.give_up(inspection, Outcome::Failed(error.to_string())),
            }
            // Files may have changed during the wait, and whoever held the lock may have done the work.
            inspected = self.inspect(None);
        }
    }

    /// Ends with `outcome` for want of the lock, unless another process has done the work meanwhile.
    fn give_up(&mut self, earlier: Inspection<T::Detail>, outcome: Outcome) -> Ended<T> {
        let inspected = self.inspect(Some(earlier));
        let served = self.serve_as_it_is(&inspected.inspection, false);
        (inspected, served.unwrap_or(outcome))
    }

    /// Carries out the verdict on `inspection`, unless that calls for work under the lock.
    fn serve_as_it_is(
        &mut self,
        inspection: &Inspection<T::Detail>,
        holds_lock: bool,
    ) -> Option<Outcome> {
        let now = SystemTime::now();
        let demand = self.entry.demand;
        let condition = self.observe(inspection, now);
        let mut situation = Situation::new(self.target.class(), condition, self.ttl());
        let mut recent_failure = None;
        if condition != Condition::Current {
            recent_failure = self.notes.slow_failure(now);
            situation.has_failed_lately = recent_failure.is_some();
        }
        let verdict = decide(demand, situation, now);
        log::decision(self.target.name(), demand, inspection, situation, verdict);
        match verdict {
            Verdict::Serve => {
                if demand != Demand::Look && !holds_lock {
                    self.store_new_keys(inspection);
                }
                Some(Outcome::Fresh(Action::None, None))
            }
            Verdict::ServeStale {
                reason: StaleReason::RefreshFailed,
                ..
            } => {
                let error = inspection.failure().map(str::to_owned).or(recent_failure);
                Some(Outcome::Failed(error.unwrap_or_default()))
            }
            Verdict::ServeStale { reason, catch_up } => {
                if reason == StaleReason::HighLatency {
                    self.warn_of_failed_catch_up();
                }
                if catch_up {
                    self.catch_up_out_of_band();
                }
                Some(Outcome::Stale(reason))
            }
            Verdict::Unavailable { catch_up } => {
                if catch_up {
                    self.catch_up_out_of_band();
                }
                Some(Outcome::Missing)
            }
            _ => None,
        }
    }

    fn ttl(&self) -> Duration {
        match self.target.part() {
            Part::Store => self.entry.workspace.settings().ttl(self.target.class()),
            Part::Mirror | Part::Lexical | Part::Publication | Part::Replica => Duration::ZERO,
        }
    }

    /// The condition that `inspection` shows. It also records when a stale window opened.
    fn observe(&mut self, inspection: &Inspection<T::Detail>, now: SystemTime) -> Condition {
        match inspection {
            Inspection::Unreadable(_) if self.target.part() == Part::Mirror => {
                Condition::Unreachable
            }
            Inspection::Missing | Inspection::Unreadable(_) => Condition::Missing,
            Inspection::OtherFormat | Inspection::Foreign | Inspection::Damaged(_) => {
                Condition::Lost
            }
            Inspection::Opened(revision, _) => {
                self.open_window(revision, None, now);
                Condition::Uncompared
            }
            Inspection::Compared(revision, comparison) if !comparison.is_current() => {
                let since = self.open_window(revision, comparison.earliest_change(), now);
                // With no TTL nothing rests on the window, so a heal is spared a write.
                let is_recorded = self.ttl().is_zero() || self.notes.keep_window(revision, since);
                Condition::Stale {
                    since: is_recorded.then_some(since),
                }
            }
            Inspection::Compared(_, comparison) if comparison.is_ahead => {
                self.stale_since = Some(now);
                Condition::Ahead
            }
            Inspection::Compared(..) => Condition::Current,
        }
    }

    fn open_window(
        &mut self,
        revision: &Revision,
        earliest_change: Option<SystemTime>,
        now: SystemTime,
    ) -> SystemTime {
        let seen_now = window_start(earliest_change, revision.indexed_at, now);
        let since = self.notes.window_start(revision, seen_now);
        self.stale_since = Some(since);
        since
    }

    /// When to stop waiting. With nothing to serve, only a timeout given as a flag counts.
    fn deadline(&self, inspection: &Inspection<T::Detail>) -> Option<Instant> {
        let can_serve = inspection.revision().is_some();
        let is_bounded = match self.entry.demand {
            Demand::Fresh => false,
            Demand::Refresh { .. } => true,
            Demand::Query | Demand::Look => {
                can_serve || self.entry.workspace.settings().bounds_first_build
            }
        };
        is_bounded.then(|| self.entry.deadline.at())
    }

    fn try_lock(&self) -> Result<Option<Lock>, HealError> {
        let state = &self.entry.workspace.state;
        state.create()?;
        let path = state.file(&self.file_stem, "lock");
        Lock::try_take(&path).map_err(HealError::state(&path))
    }

    /// Stores new keys if that is worth it and nobody else is at work. Failing changes nothing.
    fn store_new_keys(&self, inspection: &Inspection<T::Detail>) {
        let Inspection::Compared(revision, comparison) = inspection else {
            return;
        };
        if !comparison.has_new_keys {
            return;
        }
        let Ok(Some(_lock)) = self.try_lock() else {
            return;
        };
        let latest = Inspected::open(self.target, self.check).close();
        if latest.revision() == Some(revision)
            && let Err(error) = self.target.store_new_keys(revision, &comparison.detail)
        {
            tracing::debug!(%error, "{}: new keys were not stored", self.target.name());
        }
    }

    fn warn_of_failed_catch_up(&mut self) {
        if let Some(error) = self.notes.failure_since(SystemTime::UNIX_EPOCH) {
            let class = self.target.class();
            self.warnings
                .push(format!("the last refresh of {class} failed: {error}"));
        }
    }

    /// Starts one detached refresh, unless one is running, and doesn't wait for it.
    fn catch_up_out_of_band(&self) {
        let name = self.target.name();
        let Some(launcher) = self.entry.workspace.launcher() else {
            return tracing::debug!("{name}: background refreshes are turned off");
        };
        match self.try_lock() {
            Ok(Some(lock)) => drop(self.start_worker(launcher, &lock)),
            Ok(None) => tracing::debug!("{name}: a refresh is already running"),
            Err(error) => tracing::warn!(%error, "{name}: its lock can't be taken"),
        }
    }

    fn start_worker(&self, launcher: &Launcher, lock: &Lock) -> Option<Worker> {
        let name = self.target.name();
        let job = WorkerJob {
            class: self.target.class(),
            part: self.target.part(),
            suspects_damage: self.entry.suspects_damage,
        };
        let workspace = self.entry.workspace;
        match Worker::start(launcher, workspace, job, self.entry.run_job, lock) {
            Ok(worker) => {
                tracing::debug!("{name}: a worker has taken over");
                Some(worker)
            }
            Err(error) => {
                tracing::warn!(%error, "{name}: no worker could be started");
                None
            }
        }
    }

    fn handover(&self, inspection: &Inspection<T::Detail>) -> Option<Handover<'a>> {
        if self.entry.demand != Demand::Query || !self.target.is_detachable() {
            return None;
        }
        Some(Handover {
            launcher: self.entry.workspace.launcher()?,
            deadline: self.deadline(inspection)?,
        })
    }

    /// Generates or refreshes, here if it fits before the deadline, else in a detached worker.
    fn work(&mut self, mut inspection: Inspection<T::Detail>, lock: Lock) -> Ended<T> {
        let action = match inspection.revision() {
            Some(_) => Action::Refreshed,
            None => Action::Generated,
        };
        let started = Instant::now();
        let started_at = SystemTime::now();
        if let Some(handover) = self.handover(&inspection) {
            if may_end_by(&inspection, handover.deadline) {
                match self.refresh(&mut inspection, Some(handover.deadline)) {
                    Err(HealError::OutOfTime) => {}
                    result => return self.conclude(inspection, result, action, started),
                }
            }
            if let Some(worker) = self.start_worker(handover.launcher, &lock) {
                drop(lock);
                self.warn_of_replacement(&inspection);
                return self.await_worker(inspection, worker, handover, action, started_at);
            }
        }
        let result = self.refresh(&mut inspection, None);
        self.conclude(inspection, result, action, started)
    }

    fn refresh(
        &self,
        inspection: &mut Inspection<T::Detail>,
        deadline: Option<Instant>,
    ) -> Result<Refreshed, HealError> {
        if let Some(failure) = inspection.failure() {
            return Err(HealError::Other(failure.to_owned()));
        }
        let was_damaged = inspection.is_damaged();
        if was_damaged {
            self.target.discard()?;
        }
        let is_forced = self.entry.demand == Demand::Refresh { force: true };
        if is_forced && let Inspection::Compared(revision, _) = inspection {
            *inspection = Inspection::Opened(revision.clone(), None);
        }
        let (previous, comparison) = match inspection {
            Inspection::Compared(revision, comparison) => (Some(&*revision), Some(comparison)),
            Inspection::Opened(revision, _) => (Some(&*revision), None),
            _ => (None, None),
        };
        let result = self.target.refresh(Job {
            previous,
            comparison,
            stale_since: self.stale_since,
            is_forced,
            may_download: matches!(self.entry.demand, Demand::Refresh { .. }),
            monitor: Monitor {
                deadline,
                progress: &*self.entry.workspace.progress,
            },
        });
        match result {
            Err(HealError::Store(StoreError::Damaged(cause))) if !was_damaged => {
                tracing::debug!(cause, "{}: the refresh met damage", self.target.name());
                *inspection = Inspection::Damaged(cause);
                self.refresh(inspection, deadline)
            }
            result => result,
        }
    }

    /// Reports a refresh that ran in this process.
    fn conclude(
        &mut self,
        inspection: Inspection<T::Detail>,
        result: Result<Refreshed, HealError>,
        action: Action,
        started: Instant,
    ) -> Ended<T> {
        let name = self.target.name();
        let took = started.elapsed();
        let progress = &self.entry.workspace.progress;
        match result {
            Ok(Refreshed { work, warning }) => {
                progress.healed(name, Some(action), took);
                tracing::info!(?action, ?work, ?took, "{name}: the refresh is done");
                self.warn_of_replacement(&inspection);
                self.warnings.extend(warning);
                let written = Inspected::open(self.target, self.check);
                let outcome = Outcome::Fresh(action, Some(work));
                (written.with_comparison_of(inspection), outcome)
            }
            Err(error) => {
                progress.healed(name, None, took);
                tracing::warn!(%error, ?took, "{name}: the refresh failed");
                if matches!(error, HealError::DamagedDependency(_)) {
                    self.entry.has_met_damage.set(true);
                }
                self.notes.keep_failure(&error.to_string(), took);
                (self.inspect(None), Outcome::Failed(error.to_string()))
            }
        }
    }

    fn warn_of_replacement(&mut self, inspection: &Inspection<T::Detail>) {
        let flaw = match inspection {
            Inspection::Damaged(cause) => format!("was damaged ({cause})"),
            Inspection::OtherFormat => "has another format".to_owned(),
            Inspection::Foreign => "was made in another checkout".to_owned(),
            _ => return,
        };
        let name = self.target.name();
        self.warnings
            .push(format!("the {name} store {flaw}, so it is rebuilt"));
    }

    fn await_worker(
        &mut self,
        inspection: Inspection<T::Detail>,
        worker: Worker,
        handover: Handover<'_>,
        action: Action,
        started_at: SystemTime,
    ) -> Ended<T> {
        self.entry.workspace.progress.begin(Phase::Waiting, 0);
        let outcome = match worker.wait_until(handover.deadline) {
            Some(Ok(())) => {
                // It compared the files after this query began, so there is no need to compare again.
                let written = Inspected::open(self.target, self.check);
                let revision = written.inspection.revision();
                if revision.is_none_or(|revision| self.target.rests_on_views_in_use(revision)) {
                    return (written, Outcome::Fresh(action, None));
                }
                Outcome::Stale(StaleReason::LockBusy)
            }
            Some(Err(status)) => {
                Outcome::Failed(self.notes.failure_since(started_at).unwrap_or(status))
            }
            None => Outcome::Stale(StaleReason::Timeout),
        };
        let inspected = self.inspect(Some(inspection));
        let comparison = inspected.inspection.comparison();
        if comparison.is_some_and(Comparison::is_current) {
            return (inspected, Outcome::Fresh(action, None));
        }
        (inspected, outcome)
    }
}

/// Whether a refresh is worth trying inline. One that is bound to fail takes no time.
fn may_end_by<Detail>(inspection: &Inspection<Detail>, deadline: Instant) -> bool {
    let time_left = deadline.saturating_duration_since(Instant::now());
    let fits = |comparison: &Comparison<Detail>| comparison.cost <= time_left;
    inspection.failure().is_some() || inspection.comparison().is_some_and(fits)
}

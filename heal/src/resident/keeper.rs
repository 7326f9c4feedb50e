//! Keeps the classes caught up between queries, by reading as they do.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use staleness::{Class, Demand, Latency, Moment, State};

use super::listener::Listener;
use crate::error::HealError;
use crate::workspace::Workspace;

/// A heal waits for a tick with no event, so that a checkout is healed once.
const TICK: Duration = Duration::from_millis(250);
/// Events, a TTL or a busy lock put off the next heal by at most this long.
const SOON: Duration = Duration::from_secs(2);
/// With no event the classes are still checked this often, because git's index and new settings
/// cause none.
const IDLE: Duration = Duration::from_secs(10);
/// Every file is checked this often, because a new mount, a new hard link, and writes to a file
/// that stays mapped cause no event.
const BETWEEN_SWEEPS: Duration = Duration::from_secs(60);

/// A thread that runs until this is dropped.
#[derive(Debug)]
pub struct Keeper {
    stop: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Keeper {
    /// `current` gives the workspace under the settings of the moment. Unless it `builds`, only
    /// classes that exist are kept up.
    pub fn start(current: impl Fn() -> Option<Workspace> + Send + 'static, builds: bool) -> Self {
        let (stop, stopped) = mpsc::channel();
        let started = std::thread::Builder::new().spawn(move || {
            let mut upkeep = Upkeep::new(current(), builds);
            loop {
                upkeep.tick(&current);
                if stopped.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        });
        if let Err(error) = &started {
            tracing::warn!(%error, "nothing keeps the classes caught up between queries");
        }
        Self {
            stop: Some(stop),
            thread: started.ok(),
        }
    }
}

impl Drop for Keeper {
    /// Waits for the thread to remove its socket, but not for a refresh: that is one transaction,
    /// and may be cut off.
    fn drop(&mut self) {
        self.stop = None;
        let Some(thread) = &self.thread else {
            return;
        };
        let give_up = Instant::now() + TICK;
        while !thread.is_finished() && Instant::now() < give_up {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

/// What the keeper's thread remembers from tick to tick.
struct Upkeep {
    /// `None` while the settings can't be read.
    workspace: Option<Workspace>,
    builds: bool,
    listener: Option<Listener>,
    next_heal: Instant,
    last_sweep: Instant,
    moment_at_last_tick: Option<Moment>,
    moment_at_last_heal: Option<Moment>,
}

impl Upkeep {
    fn new(workspace: Option<Workspace>, builds: bool) -> Self {
        Self {
            workspace,
            builds,
            listener: None,
            next_heal: Instant::now(),
            last_sweep: Instant::now(),
            moment_at_last_tick: None,
            moment_at_last_heal: None,
        }
    }

    fn tick(&mut self, current: &impl Fn() -> Option<Workspace>) {
        let watch = self.workspace.as_ref().and_then(|own| own.watch.clone());
        let moment = watch.as_ref().map(|watch| watch.moment());
        let is_quiet = self.moment_at_last_tick == moment;
        self.moment_at_last_tick = moment;
        if moment != self.moment_at_last_heal {
            let delay = if is_quiet { Duration::ZERO } else { SOON };
            self.next_heal = self.next_heal.min(Instant::now() + delay);
        }
        self.keep_listening();
        if Instant::now() < self.next_heal {
            return;
        }

        if let Some(watch) = &watch
            && self.last_sweep.elapsed() > BETWEEN_SWEEPS
        {
            watch.doubt_everything();
            self.last_sweep = Instant::now();
        }
        self.workspace = current();
        let is_caught_up = match &self.workspace {
            Some(workspace) => catch_up(workspace, self.builds),
            None => true,
        };
        let has_events = watch.is_some_and(|watch| watch.report().uses_events);
        let pause = if is_caught_up && has_events {
            IDLE
        } else {
            SOON
        };
        self.next_heal = Instant::now() + pause;
        self.moment_at_last_heal = moment;
    }

    /// Takes the socket when it is free, and again after the state folder was deleted.
    fn keep_listening(&mut self) {
        if self.listener.as_ref().is_some_and(Listener::is_reachable) {
            return;
        }
        // The old listener holds the lock that a new one needs.
        self.listener = None;
        let Some(workspace) = &self.workspace else {
            return;
        };
        match Listener::open(workspace) {
            Ok(listener) => self.listener = listener,
            Err(error) => tracing::debug!(%error, "other processes can't ask this one's watch"),
        }
    }
}

/// The classes to keep up. A costly one is always checked, since a query never builds it unasked.
fn kept_classes(workspace: &Workspace, builds: bool) -> Vec<Class> {
    let mut kept = Vec::new();
    for class in Class::ALL {
        let is_wanted = builds || class.latency() == Latency::High || workspace.has_built(class);
        let has_dependencies = class.dependencies().iter().all(|one| kept.contains(one));
        if is_wanted && has_dependencies {
            kept.push(class);
        }
    }
    kept
}

/// Returns whether nothing is left to do. The entry starts the costly refreshes on threads of their own.
fn catch_up(workspace: &Workspace, builds: bool) -> bool {
    let kept = kept_classes(workspace, builds);
    let answered = workspace.read(Demand::Query, |session| {
        let mut is_caught_up = true;
        for class in &kept {
            is_caught_up &= match session.heal(*class).state {
                State::Fresh | State::Unverified => true,
                State::Missing => class.latency() == Latency::High,
                State::Stale => false,
            };
        }
        if kept.contains(&Class::Plan) && workspace.has_built_lexical_index() {
            is_caught_up &= session.lexical().freshness.state != State::Stale;
        }
        Ok::<_, HealError>(is_caught_up)
    });
    match answered {
        Ok(answered) => {
            let (is_caught_up, receipt) = answered.into_parts();
            for warning in receipt.warnings() {
                tracing::warn!("{warning}");
            }
            is_caught_up
        }
        Err(error) => {
            tracing::warn!(%error, "the classes could not be caught up");
            false
        }
    }
}

//! The server's copy of one class, as one more thing for the entry to heal. Its input is the local
//! store as it is now.

use std::cell::Cell;
use std::time::{Duration, SystemTime};

use graph::sqlite::{Revision, Snapshot, SqliteCodeGraph, SqlitePlanGraph};
use neo4j::{Mirror, RepoState, Server, ServerError, Stamp};
use staleness::Class;

use super::connection::{Connection, ServerTrouble};
use crate::boundary::send_boundary;
use crate::entry::{
    Check, Comparison, Found, Job, Monitor, Outdated, Part, Refreshed, Target, notes,
};
use crate::error::HealError;
use crate::progress::Phase;

/// A guess for a difference. One that turns out larger is handed to a worker at the deadline.
const USUAL_COST: Duration = Duration::from_millis(100);

pub(crate) struct MirrorTarget<'a> {
    connection: Connection<'a>,
    class: Class,
}

impl From<ServerTrouble> for HealError {
    fn from(trouble: ServerTrouble) -> Self {
        Self::Other(trouble.reason)
    }
}

/// Tells `monitor` how many files there are to send, and how many have been.
pub(crate) fn reporter(monitor: Monitor<'_>) -> impl Fn(usize, usize) {
    let reported = Cell::new(0);
    move |total: usize, done: usize| {
        if reported.get() == 0 {
            monitor.progress.begin(Phase::Sending, total);
        }
        let before = reported.replace(done);
        monitor.progress.advance_by(done.saturating_sub(before));
    }
}

impl<'a> MirrorTarget<'a> {
    pub fn new(connection: Connection<'a>, class: Class) -> Self {
        Self { connection, class }
    }

    /// This checkout, as the server knows it.
    fn owner(&self) -> String {
        let host = gethostname::gethostname();
        let root = &self.connection.workspace.settings().root;
        format!("{}:{}", host.to_string_lossy(), root.display())
    }

    fn local(&self, class: Class) -> Result<Box<Snapshot>, HealError> {
        match self.connection.workspace.open_latest(class) {
            Ok(Some(snapshot)) => Ok(snapshot),
            Ok(None) => Err(HealError::Other(format!("the local {class} store is gone"))),
            // The error is not passed on as damage, which would be taken for the server's.
            Err(error) => Err(HealError::Other(error.to_string())),
        }
    }

    fn is_displaced_by_publisher(&self, error: &ServerError) -> bool {
        if !matches!(error, ServerError::Owned(_) | ServerError::Other(_)) {
            return false;
        }
        let state = self.connection.repo_state();
        state.is_ok_and(|state| state.is_published())
    }

    /// The plan class has edges into the code class, so that is always sent first.
    fn send(
        &self,
        server: &Server,
        code: &SqliteCodeGraph,
        plans: Option<&SqlitePlanGraph>,
        monitor: Monitor<'_>,
    ) -> Result<(), ServerError> {
        self.write(server, Class::Code, code.0.revision(), |mirror| {
            send_boundary(mirror, code)?;
            mirror.send_code(code, &reporter(monitor))
        })?;
        if let Some(plans) = plans {
            self.write(server, Class::Plan, plans.0.revision(), |mirror| {
                mirror.send_plans(plans, code)
            })?;
        }
        Ok(())
    }

    /// Has `send` bring the server's copy of `class` to the state `local`, unless it is there.
    fn write(
        &self,
        server: &Server,
        class: Class,
        local: &Revision,
        send: impl FnOnce(&Mirror<'_>) -> Result<(), ServerError>,
    ) -> Result<(), ServerError> {
        let workspace = self.connection.workspace;
        let repository = &workspace.settings().name;
        let takes_over = self.connection.takes_over();
        let stamp = Stamp::of(local);
        let state = server.repo(repository)?;
        if !takes_over && state.stamp(class.name()).as_ref() == Some(&stamp) {
            return Ok(());
        }
        let owner = self.owner();
        let mirror = Mirror::begin(server, repository, &state, class.name(), &owner, takes_over)?;
        let last_sent = workspace.state.file(class, "sent");
        let found = state
            .last_stamp(class.name())
            .map(|found| (found.head, found.indexed_at));
        if found != notes::read(&last_sent) {
            mirror.distrust()?;
        }
        send(&mirror)?;
        mirror.commit(&stamp)?;
        notes::write(&last_sent, &(stamp.head, stamp.indexed_at));
        Ok(())
    }
}

impl Target for MirrorTarget<'_> {
    type Stored = RepoState;
    type Detail = ();
    type View = RepoState;

    fn class(&self) -> Class {
        self.class
    }

    fn part(&self) -> Part {
        Part::Mirror
    }

    /// An empty server counts as stale and not as missing: the local store can serve meanwhile.
    fn open(&self, _: Check) -> Result<Found<RepoState>, HealError> {
        let state = self.connection.repo_state()?;
        if state.is_published() {
            return Err(HealError::Other("the repository is published".to_owned()));
        }
        if let Some(owner) = state.owner()
            && owner != self.owner()
            && !self.connection.takes_over()
        {
            let conflict = ServerError::Owned(owner.to_owned());
            return Err(self.connection.note_trouble(&conflict).into());
        }
        let revision = match state.stamp(self.class.name()) {
            Some(stamp) => Revision::bare(stamp.head + &stamp.fingerprint, stamp.indexed_at),
            None => Revision::bare(String::new(), SystemTime::UNIX_EPOCH),
        };
        Ok(Found::Stored(state, revision))
    }

    fn compare(&self, stored: &RepoState, _: Check) -> Result<Comparison<()>, HealError> {
        let name = self.class.name();
        let local = Stamp::of(self.local(self.class)?.revision());
        let is_current = stored.stamp(name) == Some(local) && stored.owner() == Some(&self.owner());
        let outdated = if is_current {
            None
        } else {
            Some(Outdated::because("the server differs from the local store"))
        };
        let cost = match stored.last_stamp(name) {
            Some(_) => USUAL_COST,
            None => Duration::MAX,
        };
        Ok(Comparison::of_follower(outdated, cost))
    }

    fn refresh(&self, job: Job<'_, ()>) -> Result<Refreshed, HealError> {
        let server = self.connection.server()?;
        server.set_deadline(job.monitor.deadline);
        let code = SqliteCodeGraph(self.local(Class::Code)?);
        let mut plans = None;
        if self.class == Class::Plan {
            plans = Some(SqlitePlanGraph(self.local(Class::Plan)?));
        }
        let sent = self.send(&server, &code, plans.as_ref(), job.monitor);
        let is_bounded = job.monitor.deadline.is_some();
        if !is_bounded {
            self.connection.deadline.restart();
        }
        match sent {
            Ok(()) => Ok(Refreshed::default()),
            Err(ServerError::Silent) if is_bounded => Err(HealError::OutOfTime),
            Err(error) => {
                if !self.is_displaced_by_publisher(&error) {
                    self.connection.note_trouble(&error);
                }
                Err(HealError::Other(error.to_string()))
            }
        }
    }

    fn view(&self, stored: RepoState, _: Option<()>) -> RepoState {
        stored
    }
}

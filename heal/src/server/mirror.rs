//! The server's copy of one class, as one more thing for the entry to heal. Its input is the local
//! store as it is now.

use std::cell::Cell;
use std::time::{Duration, SystemTime};

use graph::sqlite::{
    CODE_SCHEMA, Opened, PLAN_SCHEMA, Revision, Snapshot, SqliteCodeGraph, SqlitePlanGraph,
};
use neo4j::{Mirror, RepoState, Server, ServerError, Stamp};
use staleness::Class;

use super::owner;
use crate::target::{Comparison, Found, Job, Pace, Part, Refreshed, SOME_TIME_AGO, Target};
use crate::{HealError, Healer, Phase, ServerTrouble, Work, notes};

/// A guess for a difference. One that turns out larger is handed to a worker at the deadline.
const USUAL_COST: Duration = Duration::from_millis(100);

pub(crate) struct MirrorTarget<'a> {
    healer: &'a Healer<'a>,
    class: Class,
}

impl From<ServerTrouble> for HealError {
    fn from(trouble: ServerTrouble) -> Self {
        Self::Other(trouble.reason)
    }
}

impl<'a> MirrorTarget<'a> {
    pub fn new(healer: &'a Healer<'a>, class: Class) -> Self {
        Self { healer, class }
    }

    fn local(&self, class: Class) -> Result<Box<Snapshot>, HealError> {
        let schema = if class == Class::Code {
            &CODE_SCHEMA
        } else {
            &PLAN_SCHEMA
        };
        match Snapshot::open(&self.healer.workspace.state.file(class, "db"), schema) {
            Ok(Opened::Ready(snapshot)) => Ok(snapshot),
            Ok(_) => Err(HealError::Other(format!("the local {class} store is gone"))),
            // Not passed on as damage, which would be taken for the server's.
            Err(error) => Err(HealError::Other(error.to_string())),
        }
    }

    fn send(&self, server: &Server, pace: Pace<'_>) -> Result<Result<(), ServerError>, HealError> {
        let settings = self.healer.workspace.settings();
        let code = SqliteCodeGraph(self.local(Class::Code)?);
        let plans = (self.class == Class::Plan)
            .then(|| self.local(Class::Plan).map(SqlitePlanGraph))
            .transpose()?;
        let takes_over = self.healer.contact.borrow().takes_over;
        let reported = Cell::new(0);
        let advance = |total, done| {
            if reported.get() == 0 {
                pace.progress.begin(Phase::Sending, total);
            }
            (reported.replace(done)..done).for_each(|_| pace.progress.advance());
        };
        let write =
            |class: Class, stamp: Stamp, send: &dyn Fn(&Mirror<'_>) -> Result<(), ServerError>| {
                let state = server.repo(&settings.name)?;
                if !takes_over && state.stamp(class.name()).as_ref() == Some(&stamp) {
                    return Ok(());
                }
                let mirror = Mirror::begin(
                    server,
                    &settings.name,
                    &state,
                    class.name(),
                    &owner(settings),
                    takes_over,
                )?;
                let last_sent = self.healer.workspace.state.file(class, "sent");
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
            };
        // The plan class has edges into the code class, so that must be there first.
        let sent = write(Class::Code, Stamp::of(code.0.revision()), &|mirror| {
            mirror.send_code(&code, &advance)
        });
        Ok(sent.and_then(|()| match &plans {
            Some(plans) => write(Class::Plan, Stamp::of(plans.0.revision()), &|mirror| {
                mirror.send_plans(plans, &code)
            }),
            None => Ok(()),
        }))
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
    fn open(&self) -> Result<Found<RepoState>, HealError> {
        let state = self.healer.repo_state()?;
        let other = state
            .owner()
            .filter(|other| *other != owner(self.healer.workspace.settings()));
        if let Some(other) = other.filter(|_| !self.healer.contact.borrow().takes_over) {
            return Err(self
                .healer
                .trouble(&ServerError::Owned(other.to_owned()))
                .into());
        }
        let stamp = state.stamp(self.class.name());
        let (head, at) = stamp.map_or((String::new(), SystemTime::UNIX_EPOCH), |stamp| {
            (stamp.head + &stamp.fingerprint, stamp.indexed_at)
        });
        Ok(Found::Stored(state, Revision::bare(head, at)))
    }

    fn compare(&self, stored: &RepoState) -> Result<Comparison<()>, HealError> {
        let (name, local) = (
            self.class.name(),
            Stamp::of(self.local(self.class)?.revision()),
        );
        let is_current = stored.stamp(name) == Some(local)
            && stored.owner() == Some(&owner(self.healer.workspace.settings()));
        Ok(Comparison {
            changes: Vec::new(),
            outdated_since: (!is_current).then_some(SOME_TIME_AGO),
            cost: stored
                .last_stamp(name)
                .map_or(Duration::MAX, |_| USUAL_COST),
            is_untidy: false,
            detail: (),
        })
    }

    fn refresh(&self, job: Job<'_, ()>) -> Result<Refreshed, HealError> {
        let server = self.healer.server()?;
        server.set_deadline(job.pace.deadline);
        let sent = self.send(&server, job.pace)?;
        if job.pace.deadline.is_none() {
            self.healer.restart_clock();
        }
        match sent {
            Ok(()) => Ok(Refreshed {
                work: Work::default(),
                warning: None,
            }),
            Err(ServerError::Silent) if job.pace.deadline.is_some() => Err(HealError::OutOfTime),
            Err(error) => {
                self.healer.trouble(&error);
                Err(HealError::Other(error.to_string()))
            }
        }
    }

    fn view(&self, stored: RepoState, _: Option<()>) -> RepoState {
        stored
    }
}

//! The heal entry. Every class, missing or stale, from every front end, comes through
//! [`Entry::heal`].

mod deadline;
mod inspection;
mod lock;
mod log;
pub(crate) mod notes;
mod run;
mod target;
mod worker;

use std::cell::Cell;
use std::rc::Rc;

use staleness::Demand;

pub(crate) use deadline::Deadline;
pub(crate) use lock::{Lock, retry_until};
pub(crate) use target::{
    Check, Comparison, Found, Job, Monitor, Outdated, Part, Refreshed, Target,
};
pub(crate) use worker::{JobRunner, WorkerJob};

use crate::healed::Healed;
use crate::workspace::Workspace;

/// Heals targets for one request. Clones share the deadline, and what is known of damage.
#[derive(Clone, Debug)]
pub(crate) struct Entry<'a> {
    pub workspace: &'a Workspace,
    pub demand: Demand,
    pub deadline: Deadline,
    /// A read met damage, so every record is checked before a store is trusted.
    pub suspects_damage: bool,
    has_met_damage: Rc<Cell<bool>>,
    /// What a worker's thread runs. The entry knows no class, so it is told.
    run_job: JobRunner,
}

impl<'a> Entry<'a> {
    /// An entry whose deadline starts now.
    pub fn new(workspace: &'a Workspace, demand: Demand, run_job: JobRunner) -> Self {
        Self {
            workspace,
            demand,
            deadline: Deadline::after(workspace.settings().timeout),
            suspects_damage: false,
            has_met_damage: Rc::default(),
            run_job,
        }
    }

    /// The same request with another demand.
    pub fn demanding(&self, demand: Demand) -> Self {
        Self {
            demand,
            ..self.clone()
        }
    }

    /// Whether a refresh has failed on damage in a class that had already been healed and passed.
    /// The next call says no, until it happens again.
    pub fn take_damage_report(&self) -> bool {
        self.has_met_damage.take()
    }

    /// Brings `target` as close to fresh as the demand allows. A worker passes the lock it was given.
    pub fn heal<T: Target>(&self, target: &T, lock: Option<Lock>) -> Healed<T::View> {
        let healed = run::Run::new(self, target).heal(lock);
        self.workspace.progress.end();
        log::result(target.name(), &healed.freshness);
        healed
    }
}

#[cfg(test)]
mod tests;

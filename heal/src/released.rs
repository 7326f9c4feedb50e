//! What programs built against version 0.1 call. They heal, retry and confirm by hand, which a
//! [`Session`](crate::Session) now does for them.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use staleness::{Class, Demand, Freshness};

use crate::classes::{HealedPackage, Healer, Registry};
use crate::healed::Healed;
use crate::mirror::ServerTrouble;
use crate::section_package::{PackageError, read_section_package};
use crate::workspace::Workspace;

/// [`read_section_package`], with the package's own freshness in place of the receipt. Warnings go
/// to the log.
#[deprecated(note = "use `read_section_package`, which also gives the warnings")]
pub fn heal_section_package(
    plan_dir: impl AsRef<Path>,
    section_id: &str,
    freshness_ttl: Duration,
) -> Result<(HealedPackage, Freshness), PackageError> {
    let answered = read_section_package(plan_dir, section_id, freshness_ttl)?;
    let (package, mut receipt) = answered.into_parts();
    for warning in receipt.warnings() {
        tracing::warn!("{warning}");
    }
    let freshness = receipt.freshness.remove(&Class::Package);
    Ok((package, freshness.unwrap_or(Freshness::MISSING)))
}

impl Workspace {
    /// A healer for one request. Its deadline starts now.
    #[deprecated(note = "use `Workspace::read`, which retries and keeps a receipt")]
    pub fn healer(&self, demand: Demand) -> Healer<'_> {
        Healer::new(self, demand)
    }
}

impl Healer<'_> {
    /// Heals `classes` and what they depend on, for a caller that reads nothing from them.
    pub fn classes(&self, classes: &[Class]) -> BTreeMap<Class, Healed<()>> {
        let registry = Registry::new(self);
        if classes.is_empty() {
            return registry.heal_all(&[Class::Code]);
        }
        registry.heal_all(classes)
    }

    /// Counts the timeout from `start`, for a request that began with another repository.
    pub fn count_from(&self, start: Instant) {
        self.entry.deadline.count_from(start);
    }

    /// How long the request may still wait for something else, such as a model's server.
    pub fn time_left(&self) -> Duration {
        self.entry.deadline.time_left()
    }

    /// Whether a refresh has failed on damage in a class that had already been healed and passed.
    /// It says so once.
    pub fn has_met_damage(&self) -> bool {
        self.entry.take_damage_report()
    }

    /// Has later heals check every record, after [`Self::has_met_damage`] or a damaged read.
    pub fn suspect_damage(&mut self) {
        self.entry.suspects_damage = true;
    }

    /// The connection, bounded by this request's deadline, unless there has been trouble.
    pub fn server(&self) -> Result<Rc<neo4j::Server>, ServerTrouble> {
        self.connection().server()
    }

    /// Makes later heals wait for the server to catch up, unless the timeout was given as a flag.
    pub fn require_server(&self) {
        self.contact.borrow_mut().is_required = true;
    }

    /// Lets later heals claim a name that another checkout owns.
    pub fn take_over(&self) {
        self.contact.borrow_mut().takes_over = true;
    }

    /// Whether later heals of a checkout leave the server alone, and read locally.
    pub fn avoid_server(&self, avoids: bool) {
        self.contact.borrow_mut().is_avoided = avoids;
    }

    /// Why the server did not serve, if it should have.
    pub fn server_trouble(&self) -> Option<ServerTrouble> {
        self.contact.borrow().trouble.clone()
    }

    /// Gives the server up for this request, because a read there failed with `cause`.
    pub fn give_up_server(&self, cause: &str) -> ServerTrouble {
        self.connection().give_up(cause)
    }

    /// Whether the server still holds the states that were read from it since the last call.
    pub fn reads_hold(&self) -> bool {
        self.connection().take_confirmation()
    }
}

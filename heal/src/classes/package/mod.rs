//! Section packages. They go through the same entry and decision as the graph's classes.

mod cache;
pub mod content;
mod generator;
mod namesakes;
mod open_work;
mod related;
mod sidecar;
mod symbols;
mod truncation;

use std::cell::Cell;
use std::path::PathBuf;
use std::time::Duration;

use graph::sqlite::{Revision, Snapshot, SqliteCodeGraph, SqlitePlanGraph};
use graph::{Plan, PlanIndex, Section};
use schemars::JsonSchema;
use serde::Serialize;
use staleness::Class;

pub(super) use cache::ReadCache;
pub use content::Package;
pub use sidecar::Sidecar;

use crate::entry::{Check, Comparison, Found, Job, Outdated, Refreshed, Target};
use crate::error::HealError;
use crate::stores::departure_from;
use crate::workspace::Workspace;
use generator::Generator;
use sidecar::{GENERATOR_VERSION, SidecarFile, graph_head};

/// What a heal did to a sidecar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PackageChange {
    /// It was not written.
    Nothing,
    /// The graph had moved on, but the package came out the same.
    Stamp,
    /// The package is new or different.
    Content,
}

/// A section's package, as the heal entry returned it.
#[derive(Clone, Debug)]
pub struct HealedPackage {
    /// The sidecar file.
    pub path: PathBuf,
    /// What it holds.
    pub sidecar: Sidecar,
    /// What this call did to it.
    pub change: PackageChange,
}

pub(crate) struct PackageTarget<'a> {
    generator: Generator<'a>,
    code: &'a Snapshot,
    plan: &'a Snapshot,
    file: SidecarFile,
    change: Cell<PackageChange>,
}

impl<'a> PackageTarget<'a> {
    pub fn new(
        workspace: &Workspace,
        (code, plans): (&'a SqliteCodeGraph, &'a SqlitePlanGraph),
        cache: &'a ReadCache,
        index: &'a PlanIndex<'a>,
        plan: &'a Plan,
        section: &'a Section,
    ) -> Self {
        Self {
            generator: Generator {
                code,
                graph: plans,
                cache,
                index,
                plan,
                section,
            },
            code: &code.0,
            plan: &plans.0,
            file: SidecarFile::of(workspace, plan, section),
            change: Cell::new(PackageChange::Nothing),
        }
    }

    fn heads(&self) -> (&str, &str) {
        (&self.code.revision().head, &self.plan.revision().head)
    }

    /// The package in the sidecar, if a query would serve it as fresh.
    pub fn kept(&self) -> Option<Package> {
        let (code_head, plan_head) = self.heads();
        let (sidecar, _) = self.file.read()?;
        let is_fresh = sidecar.generated_at_sha == graph_head(code_head, plan_head)
            && sidecar.generator_version >= GENERATOR_VERSION
            && sidecar.package.section.id == self.generator.section.id;
        is_fresh.then_some(sidecar.package)
    }

    /// The package that the graphs give. No sidecar is read or written.
    pub fn generate(&self) -> graph::Result<Package> {
        self.generator.generate()
    }
}

impl Target for PackageTarget<'_> {
    type Stored = Sidecar;
    type Detail = ();
    type View = HealedPackage;

    fn class(&self) -> Class {
        Class::Package
    }

    fn is_detachable(&self) -> bool {
        false
    }

    fn open(&self, _: Check) -> Result<Found<Sidecar>, HealError> {
        let Some((sidecar, written_at)) = self.file.read() else {
            return Ok(Found::Nothing);
        };
        if sidecar.package.section.id != self.generator.section.id {
            return Ok(Found::Nothing);
        }
        let revision = Revision::bare(sidecar.generated_at_sha.clone(), written_at);
        Ok(Found::Stored(sidecar, revision))
    }

    fn compare(&self, stored: &Sidecar, _: Check) -> Result<Comparison<()>, HealError> {
        let (code_head, plan_head) = self.heads();
        if stored.generated_at_sha == graph_head(code_head, plan_head) {
            let mut outdated = None;
            if stored.generator_version < GENERATOR_VERSION {
                outdated = Some(Outdated::OTHER_VERSION);
            }
            return Ok(Comparison::of_follower(outdated, Duration::ZERO));
        }
        let mut departures = Vec::new();
        for (store, head) in [
            (self.code, &stored.code_head),
            (self.plan, &stored.plan_head),
        ] {
            if store.revision().head != *head {
                departures.push(departure_from(store, head));
            }
        }
        let outdated = Outdated {
            cause: "the graph has changed",
            since: departures.into_iter().min().flatten(),
        };
        Ok(Comparison::of_follower(Some(outdated), Duration::ZERO))
    }

    fn refresh(&self, _: Job<'_, ()>) -> Result<Refreshed, HealError> {
        let (code_head, plan_head) = self.heads();
        let package = self.generate().map_err(HealError::of_dependency)?;
        let new = Sidecar::new(package, code_head, plan_head);
        let is_same = self
            .file
            .read()
            .is_some_and(|(old, _)| old.package == new.package);
        self.file.write(&new)?;
        self.change.set(if is_same {
            PackageChange::Stamp
        } else {
            PackageChange::Content
        });
        Ok(Refreshed::default())
    }

    fn view(&self, sidecar: Sidecar, _: Option<()>) -> HealedPackage {
        HealedPackage {
            path: self.file.path.clone(),
            sidecar,
            change: self.change.get(),
        }
    }
}

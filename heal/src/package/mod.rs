//! Section packages. They go through the same entry and decision as the graph's classes.

pub mod content;
mod generator;
mod library;
mod sidecar;

use std::cell::Cell;
use std::path::PathBuf;
use std::time::Duration;

use graph::sqlite::{Revision, Snapshot};
use graph::{Plan, PlanIndex, Section};
use schemars::JsonSchema;
use serde::Serialize;
use staleness::Class;

pub use content::Package;
pub use library::{PackageError, heal_section_package};
pub(crate) use sidecar::SIDECAR_ENDING;
pub use sidecar::Sidecar;

use crate::target::{Comparison, Found, Job, Refreshed, SOME_TIME_AGO, Target};
use crate::{CodeView, HealError, Healed, Healer, PlanView, Work};
use generator::Generator;
use sidecar::{SidecarFile, graph_head};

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

struct PackageTarget<'a> {
    generator: Generator<'a>,
    code: &'a Snapshot,
    plan: &'a Snapshot,
    file: SidecarFile,
    change: Cell<PackageChange>,
}

impl Healer<'_> {
    /// Heals the package of a section of `plan`, against the two classes as they were just healed.
    /// [`heal_section_package`] is this with the settings loaded and the section looked up.
    pub fn heal_section_package(
        &self,
        (code, plans): (&Healed<CodeView>, &Healed<PlanView>),
        index: &PlanIndex<'_>,
        plan: &Plan,
        section: &Section,
    ) -> Healed<HealedPackage> {
        let local_code = code.view.as_ref().and_then(|view| view.stores.local());
        let (Some(code_graph), Some(plan_graph)) = (
            local_code,
            plans.view.as_ref().and_then(|view| view.stores.local()),
        ) else {
            return Healed::lacking(&plans.freshness);
        };
        let target = PackageTarget {
            generator: Generator {
                code: code_graph,
                graph: plan_graph,
                index,
                plan,
                section,
            },
            code: &code_graph.0,
            plan: &plan_graph.0,
            file: SidecarFile::of(self.workspace, plan, section),
            change: Cell::new(PackageChange::Nothing),
        };
        let mut healed = self.heal(&target, None).resting_on(plans);
        // A sidecar can come from another clone, so it counts nothing.
        (healed.freshness.generation, healed.freshness.work) = (None, None);
        healed
    }
}

impl PackageTarget<'_> {
    fn heads(&self) -> (&str, &str) {
        (&self.code.revision().head, &self.plan.revision().head)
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

    fn open(&self) -> Result<Found<Sidecar>, HealError> {
        let is_ours = |sidecar: &Sidecar| sidecar.package.section.id == self.generator.section.id;
        let Some((sidecar, written_at)) = self.file.read().filter(|(found, _)| is_ours(found))
        else {
            return Ok(Found::Nothing);
        };
        let revision = Revision::bare(sidecar.generated_at_sha.clone(), written_at);
        Ok(Found::Stored(sidecar, revision))
    }

    fn compare(&self, stored: &Sidecar) -> Result<Comparison<()>, HealError> {
        let (code_head, plan_head) = self.heads();
        let classes = [
            (self.code, &stored.code_head),
            (self.plan, &stored.plan_head),
        ];
        let moved = classes
            .into_iter()
            .filter(|(now, then)| now.revision().head != **then);
        let first_move = moved
            .map(|(now, then)| now.departure_from(then).ok().flatten())
            .min()
            .flatten();
        let is_outdated = stored.generated_at_sha != graph_head(code_head, plan_head);
        Ok(Comparison {
            changes: Vec::new(),
            outdated_since: is_outdated.then_some(first_move.unwrap_or(SOME_TIME_AGO)),
            cost: Duration::ZERO,
            is_untidy: false,
            detail: (),
        })
    }

    fn refresh(&self, _: Job<'_, ()>) -> Result<Refreshed, HealError> {
        let (code_head, plan_head) = self.heads();
        let package = self
            .generator
            .generate()
            .map_err(HealError::of_dependency)?;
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
        Ok(Refreshed {
            work: Work::default(),
            warning: None,
        })
    }

    fn view(&self, sidecar: Sidecar, _: Option<()>) -> HealedPackage {
        HealedPackage {
            path: self.file.path.clone(),
            sidecar,
            change: self.change.get(),
        }
    }
}

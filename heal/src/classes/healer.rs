//! Each class's way into the entry, given the classes that it depends on.

use graph::sqlite::{FlowIndex, LexicalIndex, SqliteCodeGraph, SqlitePlanGraph, VectorIndex};
use graph::{Plan, PlanIndex, Section};
use staleness::{Class, Demand, State};

use super::code::{CodeTarget, CodeView, ReplicaTarget};
use super::cpg::CpgTarget;
use super::derived::Heads;
use super::embedding::EmbeddingTarget;
use super::lexical::LexicalTarget;
use super::package::{HealedPackage, PackageTarget, ReadCache};
use super::plan::{PlanTarget, PlanView};
use crate::entry::{Entry, Lock, Part, Target, WorkerJob};
use crate::healed::Healed;
use crate::mirror::{
    Connection, MirrorTarget, SharedContact, current_original, heal_mirror, read_remote,
    read_replica,
};
use crate::workspace::Workspace;

/// Heals classes for one request, within one deadline. It heals at each call, and keeps no record.
/// A [`Session`](crate::Session) does both of those right, and is the way to read.
#[derive(Clone, Debug)]
pub struct Healer<'a> {
    pub(crate) entry: Entry<'a>,
    pub(crate) contact: SharedContact,
    package_reads: ReadCache,
}

fn local_code(code: &Healed<CodeView>) -> Option<&SqliteCodeGraph> {
    code.view.as_ref()?.location.local()
}

fn local_plans(plan: &Healed<PlanView>) -> Option<&SqlitePlanGraph> {
    plan.view.as_ref()?.location.local()
}

impl<'a> Healer<'a> {
    /// A healer whose deadline starts now.
    pub(crate) fn new(workspace: &'a Workspace, demand: Demand) -> Self {
        workspace.state.make_private();
        Self {
            entry: Entry::new(workspace, demand, run_job),
            contact: SharedContact::default(),
            package_reads: ReadCache::default(),
        }
    }

    /// The same request with another demand.
    pub(crate) fn demanding(&self, demand: Demand) -> Self {
        Self {
            entry: self.entry.demanding(demand),
            contact: self.contact.clone(),
            package_reads: self.package_reads.clone(),
        }
    }

    pub(crate) fn connection(&self) -> Connection<'_> {
        Connection::new(&self.entry, &self.contact)
    }

    fn has_checkout(&self) -> bool {
        self.entry.workspace.settings().has_checkout
    }

    /// Heals the `code` class.
    pub fn code(&self) -> Healed<CodeView> {
        let entry = &self.entry;
        if !self.has_checkout() || self.contact.borrow().requires_publication() {
            return read_remote(
                &self.connection(),
                entry.demand,
                Class::Code,
                CodeView::remote,
            );
        }
        let mut healed = entry.heal(&CodeTarget::new(entry.workspace), None);
        let action = healed.freshness.action;
        if let Some(view) = &mut healed.view {
            view.location.mirror(|local| {
                heal_mirror(
                    entry,
                    &self.contact,
                    Class::Code,
                    local.0.revision(),
                    action,
                )
            });
        }
        healed
    }

    /// Heals the local replica of the code of a repository that is only on the server.
    pub(crate) fn replica(&self) -> Healed<CodeView> {
        read_replica(&self.connection(), self.entry.demand, |original| {
            let target = ReplicaTarget::new(self.connection(), original);
            self.entry.heal(&target, None)
        })
    }

    /// Heals the `plan` class against `code`, which was healed first.
    pub fn plan(&self, code: &Healed<CodeView>) -> Healed<PlanView> {
        let entry = &self.entry;
        if code.view.is_none() {
            return Healed::lacking(&code.freshness);
        }
        let mut healed = match local_code(code) {
            Some(local) => entry.heal(&PlanTarget::new(entry.workspace, local), None),
            None => read_remote(
                &self.connection(),
                entry.demand,
                Class::Plan,
                PlanView::remote,
            ),
        };
        let action = healed.freshness.action;
        if let Some(view) = &mut healed.view {
            view.location.mirror(|local| {
                heal_mirror(
                    entry,
                    &self.contact,
                    Class::Plan,
                    local.0.revision(),
                    action,
                )
            });
        }
        healed.resting_on(code)
    }

    /// Heals the full-text index against the two classes as they were just healed. Its freshness
    /// says only whether it has caught up with them.
    pub fn lexical(
        &self,
        code: &Healed<CodeView>,
        plan: &Healed<PlanView>,
    ) -> Healed<LexicalIndex> {
        let Some((code, plans)) = local_code(code).zip(local_plans(plan)) else {
            return Healed::lacking(&plan.freshness);
        };
        let target = LexicalTarget::new(self.entry.workspace, code, plans);
        self.entry.heal(&target, None)
    }

    /// Heals the `embedding` class against `code` and `plan`, which were healed first.
    pub fn embedding<Code, Plan>(
        &self,
        code: &Healed<Code>,
        plan: &Healed<Plan>,
    ) -> Healed<VectorIndex> {
        let in_use = Heads::of_views([
            (Class::Code, &code.freshness),
            (Class::Plan, &plan.freshness),
        ]);
        self.derived(&EmbeddingTarget::new(self.entry.workspace, in_use), plan)
    }

    /// Heals the `cpg` class against `code`, which was healed first.
    pub fn cpg<View>(&self, code: &Healed<View>) -> Healed<FlowIndex> {
        let in_use = Heads::of_views([(Class::Code, &code.freshness)]);
        self.derived(&CpgTarget::new(self.entry.workspace, in_use), code)
    }

    /// Heals a costly class. `below` is the last of the classes that it depends on.
    fn derived<T: Target, View>(&self, target: &T, below: &Healed<View>) -> Healed<T::View> {
        if below.freshness.state == State::Missing || !self.has_checkout() {
            return Healed::lacking(&below.freshness);
        }
        self.entry.heal(target, None).resting_on(below)
    }

    /// Heals the package of a section of `plan`, against the two classes as they were just healed.
    pub fn heal_section_package(
        &self,
        (code, plans): (&Healed<CodeView>, &Healed<PlanView>),
        index: &PlanIndex<'_>,
        plan: &Plan,
        section: &Section,
    ) -> Healed<HealedPackage> {
        let Some(target) = self.package_target((code, plans), index, plan, section) else {
            return Healed::lacking(&plans.freshness);
        };
        let mut healed = self.entry.heal(&target, None).resting_on(plans);
        // A sidecar can come from another clone, so it counts nothing.
        healed.freshness.generation = None;
        healed.freshness.work = None;
        healed
    }

    /// `None` unless both graphs are stored here.
    pub(crate) fn package_target<'t>(
        &'t self,
        (code, plans): (&'t Healed<CodeView>, &'t Healed<PlanView>),
        index: &'t PlanIndex<'t>,
        plan: &'t Plan,
        section: &'t Section,
    ) -> Option<PackageTarget<'t>> {
        let graphs = local_code(code).zip(local_plans(plans))?;
        let workspace = self.entry.workspace;
        let reads = &self.package_reads;
        Some(PackageTarget::new(
            workspace, graphs, reads, index, plan, section,
        ))
    }

    /// Heals the target of `job` alone, whose lock the worker holds. The query that started it has
    /// healed the classes below, and taking their locks now would break the order of locks.
    fn heal_alone(&self, job: &WorkerJob, lock: Option<Lock>) -> Option<State> {
        let entry = &self.entry;
        let workspace = entry.workspace;
        let looking = entry.demanding(Demand::Look);
        let look_at_code = || looking.heal(&CodeTarget::new(workspace), None);
        let freshness = match (job.part, job.class) {
            (Part::Mirror, class) => {
                let target = MirrorTarget::new(self.connection(), class);
                entry.heal(&target, lock).freshness
            }
            (Part::Replica, _) => {
                let original = current_original(&self.connection());
                let target = ReplicaTarget::new(self.connection(), original);
                entry.heal(&target, lock).freshness
            }
            (Part::Lexical, _) => {
                let code = look_at_code();
                let code = local_code(&code)?;
                let plans = looking.heal(&PlanTarget::new(workspace, code), None);
                let target = LexicalTarget::new(workspace, code, local_plans(&plans)?);
                entry.heal(&target, lock).freshness
            }
            (Part::Store, Class::Code) => entry.heal(&CodeTarget::new(workspace), lock).freshness,
            (Part::Store, Class::Plan) => {
                let code = look_at_code();
                let target = PlanTarget::new(workspace, local_code(&code)?);
                entry.heal(&target, lock).freshness
            }
            (Part::Store, Class::Embedding) => {
                let target = EmbeddingTarget::new(workspace, Heads::default());
                entry.heal(&target, lock).freshness
            }
            (Part::Store, Class::Cpg) => {
                let target = CpgTarget::new(workspace, Heads::default());
                entry.heal(&target, lock).freshness
            }
            (Part::Store, Class::Package) | (Part::Publication, _) => return None,
        };
        Some(freshness.state)
    }
}

fn run_job(job: &WorkerJob, workspace: &Workspace, lock: Option<Lock>) -> bool {
    let mut healer = Healer::new(workspace, Demand::Fresh);
    healer.entry.suspects_damage = job.suspects_damage;
    healer.heal_alone(job, lock) == Some(State::Fresh)
}

/// A detached worker's whole job. Returns whether the class is fresh afterwards.
pub fn run_worker() -> bool {
    WorkerJob::run_as_process(run_job)
}

//! Each class's way into the entry, after the classes that it depends on.

use std::collections::BTreeMap;

use graph::sqlite::{FlowIndex, LexicalIndex, VectorIndex};
use staleness::Class;

use crate::code::CodeTarget;
use crate::cpg::CpgTarget;
use crate::embedding::EmbeddingTarget;
use crate::lexical::LexicalTarget;
use crate::lock::Lock;
use crate::plan::PlanTarget;
use crate::server::MirrorTarget;
use crate::stores::Stores;
use crate::target::{Part, Target};
use crate::{CodeView, Demand, Healed, Healer, PlanView, State};

impl Healer<'_> {
    /// Heals the `code` class.
    pub fn code(&self) -> Healed<CodeView> {
        if !self.workspace.settings().has_checkout {
            return self.unverified(Class::Code, |server| CodeView {
                stores: Stores::Remote(server),
                survey: None,
            });
        }
        let mut healed = self.heal(&CodeTarget::new(self), None);
        healed.view = healed.view.map(|CodeView { stores, survey }| {
            let server = stores.local().and_then(|local| {
                self.mirror_of(Class::Code, local.0.revision(), healed.freshness.action)
            });
            CodeView {
                stores: stores.mirrored_on(server),
                survey,
            }
        });
        healed
    }

    /// Heals the `plan` class against `code`, which was healed first.
    pub fn plan(&self, code: &Healed<CodeView>) -> Healed<PlanView> {
        let mut healed = match code.view.as_ref().map(|view| view.stores.local()) {
            Some(Some(local)) => self.heal(&PlanTarget::new(self, local), None),
            Some(None) => self.unverified(Class::Plan, |server| PlanView {
                stores: Stores::Remote(server),
                survey: None,
            }),
            None => Healed::lacking(&code.freshness),
        };
        healed.view = healed.view.map(|PlanView { stores, survey }| {
            let server = stores.local().and_then(|local| {
                self.mirror_of(Class::Plan, local.0.revision(), healed.freshness.action)
            });
            PlanView {
                stores: stores.mirrored_on(server),
                survey,
            }
        });
        healed.resting_on(code)
    }

    /// Heals the full-text index against the two classes as they were just healed. Its freshness
    /// says only whether it has caught up with them.
    pub fn lexical(
        &self,
        code: &Healed<CodeView>,
        plan: &Healed<PlanView>,
    ) -> Healed<LexicalIndex> {
        let local_code = code.view.as_ref().and_then(|view| view.stores.local());
        match local_code.zip(plan.view.as_ref().and_then(|view| view.stores.local())) {
            Some((code, plan)) => self.heal(
                &LexicalTarget {
                    healer: self,
                    code,
                    plan,
                },
                None,
            ),
            None => Healed::lacking(&plan.freshness),
        }
    }

    /// Heals the `embedding` class against `code` and `plan`, which were healed first.
    pub fn embedding<Code, Plan>(
        &self,
        code: &Healed<Code>,
        plan: &Healed<Plan>,
    ) -> Healed<VectorIndex> {
        let heads = [&code.freshness, &plan.freshness].map(|class| class.head.clone());
        self.derived(
            &EmbeddingTarget::new(self, heads.into_iter().flatten().collect()),
            plan,
        )
    }

    /// Heals the `cpg` class against `code`, which was healed first.
    pub fn cpg<View>(&self, code: &Healed<View>) -> Healed<FlowIndex> {
        let heads = Vec::from_iter(code.freshness.head.clone());
        self.derived(&CpgTarget::new(self, heads), code)
    }

    fn derived<T: Target, View>(&self, target: &T, below: &Healed<View>) -> Healed<T::View> {
        if below.view.is_none() || !self.workspace.settings().has_checkout {
            return Healed::lacking(&below.freshness);
        }
        self.heal(target, None).resting_on(below)
    }

    /// Heals `classes` and what they depend on, for a caller that reads nothing from them.
    pub fn classes(&self, classes: &[Class]) -> BTreeMap<Class, Healed<()>> {
        let healer_for = |class| match self.demand {
            Demand::Refresh { .. } if !classes.contains(&class) => {
                self.demanding(Demand::Refresh { force: false })
            }
            demand => self.demanding(demand),
        };
        let is_needed = |class| {
            classes
                .iter()
                .any(|wanted| *wanted == class || wanted.dependencies().contains(&class))
        };
        let code = healer_for(Class::Code).code();
        let mut all = BTreeMap::from([(Class::Code, code.without_view())]);
        if is_needed(Class::Plan) {
            all.insert(
                Class::Plan,
                healer_for(Class::Plan).plan(&code).without_view(),
            );
        }
        drop(code);
        if let Some((code, plan)) = (all.get(&Class::Code).zip(all.get(&Class::Plan)))
            .filter(|_| is_needed(Class::Embedding))
        {
            let embedding = healer_for(Class::Embedding)
                .embedding(code, plan)
                .without_view();
            all.insert(Class::Embedding, embedding);
        }
        if let Some(code) = all.get(&Class::Code).filter(|_| is_needed(Class::Cpg)) {
            let cpg = healer_for(Class::Cpg).cpg(code).without_view();
            all.insert(Class::Cpg, cpg);
        }
        all
    }

    pub(crate) fn demanding(&self, demand: Demand) -> Self {
        let mut healer = self.clone();
        healer.demand = demand;
        healer
    }

    /// Heals `class` alone, whose lock the worker holds. The query that started it has healed the
    /// classes below, and taking their locks now would break the order of locks.
    pub(crate) fn heal_for_worker(&self, class: Class, part: Part, lock: Option<Lock>) -> State {
        if part == Part::Mirror {
            return self
                .heal(&MirrorTarget::new(self, class), lock)
                .freshness
                .state;
        }
        match class {
            Class::Code => return self.heal(&CodeTarget::new(self), lock).freshness.state,
            Class::Embedding => {
                return self
                    .heal(&EmbeddingTarget::new(self, Vec::new()), lock)
                    .freshness
                    .state;
            }
            Class::Cpg => {
                return self
                    .heal(&CpgTarget::new(self, Vec::new()), lock)
                    .freshness
                    .state;
            }
            _ => {}
        }
        let looker = self.demanding(Demand::Look);
        let code = looker.heal(&CodeTarget::new(&looker), None).view;
        match (class, code.as_ref().and_then(|view| view.stores.local())) {
            (_, Some(code)) if part == Part::Lexical => {
                let plan = looker.heal(&PlanTarget::new(&looker, code), None).view;
                let plan = plan.as_ref().and_then(|view| view.stores.local());
                plan.map_or(State::Missing, |plan| {
                    self.heal(
                        &LexicalTarget {
                            healer: self,
                            code,
                            plan,
                        },
                        lock,
                    )
                    .freshness
                    .state
                })
            }
            (Class::Plan, Some(code)) => {
                self.heal(&PlanTarget::new(self, code), lock)
                    .freshness
                    .state
            }
            _ => State::Missing,
        }
    }
}

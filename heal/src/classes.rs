//! Each class's way into the entry, after the classes that it depends on.

use std::collections::BTreeMap;

use staleness::Class;

use crate::code::CodeTarget;
use crate::lock::Lock;
use crate::plan::PlanTarget;
use crate::{CodeView, Demand, Freshness, Healed, Healer, PlanView, State};

/// The classes that this version can build. The others are always missing.
pub const BUILDABLE_CLASSES: &[Class] = &[Class::Code, Class::Plan];

impl Healer<'_> {
    /// Heals the `code` class.
    pub fn code(&self) -> Healed<CodeView> {
        self.heal(&CodeTarget::new(self), None)
    }

    /// Heals the `plan` class against `code`, which was healed first.
    pub fn plan(&self, code: &Healed<CodeView>) -> Healed<PlanView> {
        match &code.view {
            Some(view) => self
                .heal(&PlanTarget::new(self, view), None)
                .resting_on(code),
            None => Healed::lacking(&code.freshness),
        }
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
        for class in classes {
            all.entry(*class)
                .or_insert_with(|| Healed::lacking(&Freshness::MISSING));
        }
        all
    }

    fn demanding(&self, demand: Demand) -> Self {
        let mut healer = self.clone();
        healer.demand = demand;
        healer
    }

    /// Heals `class` alone, whose lock the worker holds. The query that started it has healed the
    /// classes below, and taking their locks now would break the order of locks.
    pub(crate) fn heal_for_worker(&self, class: Class, lock: Option<Lock>) -> State {
        if class == Class::Code {
            return self.heal(&CodeTarget::new(self), lock).freshness.state;
        }
        match (class, &self.demanding(Demand::Look).code().view) {
            (Class::Plan, Some(code)) => {
                self.heal(&PlanTarget::new(self, code), lock)
                    .freshness
                    .state
            }
            _ => State::Missing,
        }
    }
}

//! The classes of one read. Each is healed when it is first asked for, after those it depends on.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use graph::sqlite::{FlowIndex, LexicalIndex, VectorIndex};
use staleness::{Class, Demand, Freshness, Latency};

use super::code::CodeView;
use super::healer::Healer;
use super::plan::PlanView;
use crate::healed::Healed;

/// A healed class, whatever its view is.
pub(crate) trait Report {
    fn freshness(&self) -> &Freshness;
    fn warnings(&self) -> &[String];
    fn summary(&self) -> Healed<()>;
}

impl<View> Report for Healed<View> {
    fn freshness(&self) -> &Freshness {
        &self.freshness
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn summary(&self) -> Healed<()> {
        self.without_view()
    }
}

pub(crate) struct Registry<'a> {
    healer: &'a Healer<'a>,
    /// The classes that are not healed with the healer's own demand.
    demands: RefCell<BTreeMap<Class, Demand>>,
    code: OnceCell<Healed<CodeView>>,
    plan: OnceCell<Healed<PlanView>>,
    lexical: OnceCell<Healed<LexicalIndex>>,
    embedding: OnceCell<Healed<VectorIndex>>,
    cpg: OnceCell<Healed<FlowIndex>>,
}

impl<'a> Registry<'a> {
    pub fn new(healer: &'a Healer<'a>) -> Self {
        Self {
            healer,
            demands: RefCell::default(),
            code: OnceCell::new(),
            plan: OnceCell::new(),
            lexical: OnceCell::new(),
            embedding: OnceCell::new(),
            cpg: OnceCell::new(),
        }
    }

    /// Sets the demand with which `class` is healed, unless that has happened.
    pub fn set_demand(&self, class: Class, demand: Demand) {
        self.demands.borrow_mut().insert(class, demand);
    }

    fn healer_for(&self, class: Class) -> Healer<'a> {
        let own = self.demands.borrow().get(&class).copied();
        self.healer
            .demanding(own.unwrap_or(self.healer.entry.demand))
    }

    pub fn code(&self) -> &Healed<CodeView> {
        self.code
            .get_or_init(|| self.healer_for(Class::Code).code())
    }

    pub fn plan(&self) -> &Healed<PlanView> {
        self.plan
            .get_or_init(|| self.healer_for(Class::Plan).plan(self.code()))
    }

    pub fn lexical(&self) -> &Healed<LexicalIndex> {
        self.lexical
            .get_or_init(|| self.healer.lexical(self.code(), self.plan()))
    }

    pub fn embedding(&self) -> &Healed<VectorIndex> {
        self.embedding.get_or_init(|| {
            let healer = self.healer_for(Class::Embedding);
            healer.embedding(self.code(), self.plan())
        })
    }

    pub fn cpg(&self) -> &Healed<FlowIndex> {
        self.cpg
            .get_or_init(|| self.healer_for(Class::Cpg).cpg(self.code()))
    }

    /// Heals `class`. A package belongs to a section, so it can't be healed by its class alone.
    pub fn heal(&self, class: Class) -> Option<&dyn Report> {
        Some(match class {
            Class::Code => self.code(),
            Class::Plan => self.plan(),
            Class::Embedding => self.embedding(),
            Class::Cpg => self.cpg(),
            Class::Package => return None,
        })
    }

    /// `class`, if it has been healed.
    pub fn healed(&self, class: Class) -> Option<&dyn Report> {
        Some(match class {
            Class::Code => self.code.get()?,
            Class::Plan => self.plan.get()?,
            Class::Embedding => self.embedding.get()?,
            Class::Cpg => self.cpg.get()?,
            Class::Package => return None,
        })
    }

    /// The full-text index, if it has been healed.
    pub fn healed_lexical(&self) -> Option<&Healed<LexicalIndex>> {
        self.lexical.get()
    }

    /// Heals `wanted` and what they depend on, for a caller that reads nothing from them. Only
    /// `wanted` are forced.
    pub fn heal_all(mut self, wanted: &[Class]) -> BTreeMap<Class, Healed<()>> {
        let is_refresh = matches!(self.healer.entry.demand, Demand::Refresh { .. });
        let mut all = BTreeMap::new();
        for class in Class::needed_for(wanted) {
            if is_refresh && !wanted.contains(&class) {
                self.set_demand(class, Demand::Refresh { force: false });
            }
            if class.latency() == Latency::High {
                self.close_inline_views();
            }
            if let Some(healed) = self.heal(class) {
                all.insert(class, healed.summary());
            }
        }
        all
    }

    /// A snapshot held through an hour's build would keep its store's log from being emptied.
    fn close_inline_views(&mut self) {
        if let Some(code) = self.code.get_mut() {
            code.view = None;
        }
        if let Some(plan) = self.plan.get_mut() {
            plan.view = None;
        }
    }
}

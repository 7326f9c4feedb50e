//! The edges between a call and a function that it reaches.

use std::rc::Rc;

use graph::flow::{ValueKind, Via};

use super::Program;
use crate::flow::file::At;
use crate::flow::passing::{Binding, bindings};

/// An edge between a call and a function that it reaches.
pub(in crate::flow) struct Crossing {
    pub at_call: At,
    pub in_function: At,
    pub via: Via,
}

impl Program<'_> {
    fn bindings(&self, call: At, function: At) -> Vec<Binding> {
        let caller = self.file(call);
        let callee = self.file(function);
        let id = callee.symbol(function).map_or("", |id| id);
        bindings(caller.call(call), callee.function(function), id)
    }

    /// The edges from the arguments of `call` to the parameters of `function`.
    pub(in crate::flow) fn ways_in(&self, call: At, function: At) -> Rc<[Crossing]> {
        self.ways_in
            .get_or(&(call, function), || self.find_ways_in(call, function))
    }

    fn find_ways_in(&self, call: At, function: At) -> Rc<[Crossing]> {
        let crossing = |binding: Binding| Crossing {
            at_call: call.with(binding.argument),
            in_function: function.with(binding.parameter),
            via: binding.via,
        };
        let bindings = self.bindings(call, function);
        bindings.into_iter().map(crossing).collect()
    }

    /// The edges back to `call` from what `function` returns, and from what it writes into its
    /// parameters.
    pub(in crate::flow) fn ways_out(&self, call: At, function: At) -> Rc<[Crossing]> {
        self.ways_out
            .get_or(&(call, function), || self.find_ways_out(call, function))
    }

    fn find_ways_out(&self, call: At, function: At) -> Rc<[Crossing]> {
        let caller = self.file(call);
        let callee = self.file(function);
        let mut crossings = vec![Crossing {
            at_call: call.with(caller.call(call).value),
            in_function: function.with(callee.function(function).result),
            via: Via::Copy,
        }];
        for binding in self.bindings(call, function) {
            let Some(written) = callee.written(function, binding.parameter) else {
                continue;
            };
            let wanted = ValueKind::Effect(binding.argument);
            let mut effects = caller.effects(call);
            let Some(effect) = effects.find(|effect| caller.value(*effect).kind == wanted) else {
                continue;
            };
            let via = match binding.via {
                Via::Store(field) => Via::Load(field),
                Via::Load(field) => Via::Store(field),
                other => other,
            };
            crossings.push(Crossing {
                at_call: effect,
                in_function: written,
                via,
            });
        }
        crossings.into()
    }
}

//! The ways into a call, over it, and back to where it was made.

use std::rc::Rc;

use graph::Result;
use graph::flow::{ValueKind, Via};

use super::{Origin, Rules, State, Traversal};
use crate::flow::file::{At, File};
use crate::flow::passing::Fields;
use crate::flow::program::Crossing;

impl Traversal<'_> {
    pub(super) fn follow_calls(&mut self, from: usize, file: &File) -> Result<()> {
        let at = self.states[from].value;
        let Rules {
            is_forward,
            crosses_calls,
            ..
        } = self.rules;
        let kind = &file.value(at).kind;
        if let Some(call) = file.call_of(at) {
            let is_way_in = matches!(kind, ValueKind::Argument(_));
            if is_way_in == is_forward {
                self.enter(from, file, call)?;
            }
            return Ok(());
        }
        let is_exit = match kind {
            ValueKind::Result | ValueKind::Written(_) => is_forward,
            ValueKind::Parameter => !is_forward,
            _ => false,
        };
        if is_exit && crosses_calls {
            self.leave(from, file.owner(at))?;
        }
        Ok(())
    }

    /// The edges between `call` and `function` that lead to the call if `is_leaving`, and else away
    /// from it, in the direction of the search.
    fn crossings(&self, call: At, function: At, is_leaving: bool) -> Rc<[Crossing]> {
        if is_leaving == self.rules.is_forward {
            self.program.ways_out(call, function)
        } else {
            self.program.ways_in(call, function)
        }
    }

    fn enter(&mut self, from: usize, file: &File, call: At) -> Result<()> {
        if (self.rules.is_barrier)(call) {
            return Ok(());
        }
        let targets = self.program.targets(call)?;
        if targets.is_open || targets.obstacle.is_some() {
            self.frontier.calls.insert(call);
        }
        if targets.is_open {
            let writes = self.model.library_writes(call)?;
            self.step_over(from, file, call, writes);
        }
        if !self.rules.crosses_calls {
            let writes = self.possible_writes(file, call)?;
            self.step_over(from, file, call, writes);
            return Ok(());
        }
        let at = self.states[from].value;
        self.dispatches += targets.functions.len().saturating_sub(1);
        for &function in &targets.functions {
            for crossing in self.crossings(call, function, false).iter() {
                if crossing.at_call == at {
                    self.step_into(from, call, crossing);
                }
            }
        }
        Ok(())
    }

    /// Each argument of `call`, with each effect on another that the call may have.
    fn possible_writes(&mut self, file: &File, call: At) -> Result<Vec<(At, At)>> {
        let mut writes = Vec::new();
        for effect in file.effects(call) {
            if !self.writes.may_write(self.model, effect, &Fields::ALL)? {
                continue;
            }
            for (_, argument) in &file.call(call).arguments {
                if file.value(effect).kind != ValueKind::Effect(*argument) {
                    writes.push((call.with(*argument), effect));
                }
            }
        }
        Ok(writes)
    }

    /// Without a body to look at, the result of a call is taken to derive from every argument.
    /// `edges` lead from arguments to the call's effects.
    fn step_over(&mut self, from: usize, file: &File, call: At, mut edges: Vec<(At, At)>) {
        let site = file.call(call);
        for (_, argument) in &site.arguments {
            edges.push((call.with(*argument), call.with(site.value)));
        }
        let at = self.states[from].value;
        for (argument, outcome) in edges {
            if self.rules.is_forward && argument == at {
                self.follow_locally(from, outcome, &Via::Derive);
            }
            if !self.rules.is_forward && outcome == at {
                self.follow_locally(from, argument, &Via::Derive);
            }
        }
    }

    /// Goes in by `crossing`, and comes back by each exit that this way in is known to lead to.
    fn step_into(&mut self, caller: usize, call: At, crossing: &Crossing) {
        let value = crossing.in_function;
        let followed = &self.states[caller].fields;
        let Some(fields) = followed.across(&crossing.via, self.rules.is_forward) else {
            return;
        };
        if !(self.rules.admits)(value) {
            return;
        }
        // A new way in is its own entry, so it gets the position that its state is about to have.
        let way_in = (value, fields.clone());
        let entry = *self.entries.entry(way_in).or_insert(self.states.len());
        let state = State {
            value,
            fields,
            entry: Some(entry),
        };
        self.reach(state, Origin::After(caller));
        let summary = self.summaries.entry(entry).or_default();
        if !summary.returns.insert((call, self.states[caller].entry)) {
            return;
        }
        summary.calls.push((caller, call));
        for exit in summary.exits.clone() {
            self.return_to_caller(exit, caller, call);
        }
    }

    fn leave(&mut self, exit: usize, function: At) -> Result<()> {
        let entry = self.states[exit].entry;
        // A closure is also reached through what it captures, with no call to return to.
        if let Some(entry) = entry
            && self.function_of(entry) == function
        {
            let summary = self.summaries.entry(entry).or_default();
            summary.exits.push(exit);
            for (caller, call) in summary.calls.clone() {
                self.return_to_caller(exit, caller, call);
            }
            return Ok(());
        }
        self.frontier.left.insert(function);
        for &call in self.program.callers(function)?.iter() {
            if (self.rules.is_barrier)(call) {
                continue;
            }
            // The entry is that of a function around the closure, so it holds only in their unit.
            let is_in_same_unit = call.file == function.file && call.unit == function.unit;
            let entry = if is_in_same_unit { entry } else { None };
            self.come_back(exit, call, entry, Origin::After(exit));
        }
        Ok(())
    }

    /// The function that a state is in.
    fn function_of(&self, state: usize) -> At {
        let value = self.states[state].value;
        self.program.file(value).owner(value)
    }

    fn return_to_caller(&mut self, exit: usize, caller: usize, call: At) {
        let entry = self.states[caller].entry;
        self.come_back(exit, call, entry, Origin::Returned { caller, exit });
    }

    fn come_back(&mut self, exit: usize, call: At, entry: Option<usize>, origin: Origin) {
        let at = self.states[exit].value;
        for crossing in self.crossings(call, self.function_of(exit), true).iter() {
            if crossing.in_function == at {
                self.follow(exit, crossing.at_call, &crossing.via, entry, origin);
            }
        }
    }
}

//! How a change gets from an object to what holds it: through a call's result, or a property.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use graph::Result;
use graph::flow::{ValueKind, Via};

use super::Model;
use crate::flow::file::At;

/// The most values that are looked at to see whether a function returns its receiver.
const MOST_RETURNED: usize = 500;

impl Model<'_> {
    /// The ways in which the result of `call` may be a part of its receiver.
    pub(in crate::flow) fn shares(&self, call: At) -> Result<Rc<[Via]>> {
        self.shares.get(&call, || {
            let targets = self.program.targets(call)?;
            let mut ways = BTreeSet::new();
            if targets.is_open && self.called(call)?.shares_receiver() {
                ways.insert(Via::Derive);
            }
            for &function in &targets.functions {
                ways.extend(self.returned_parts(function)?);
            }
            Ok(ways.into_iter().collect())
        })
    }

    /// The ways in which what `function` returns may be a part of its receiver.
    fn returned_parts(&self, function: At) -> Result<BTreeSet<Via>> {
        let file = self.program.file(function);
        let mut ways = BTreeSet::new();
        let Some(receiver) = file.receiver(function) else {
            return Ok(ways);
        };
        if file.function(function).is_constructor {
            return Ok(ways);
        }
        let mut pending = vec![(file.function(function).result, Via::Copy)];
        let mut seen = BTreeSet::new();
        while let Some((index, way)) = pending.pop() {
            if seen.len() > MOST_RETURNED {
                ways.insert(Via::Derive);
                break;
            }
            if !seen.insert((index, way.clone())) {
                continue;
            }
            if index == receiver.index {
                ways.insert(way);
                continue;
            }
            let value = file.value(function.with(index));
            if let ValueKind::Call(inner) = value.kind {
                // Bodies are not entered here, so any method of the repository may hand on its receiver.
                let inner = function.with(inner);
                let is_ours = !file.callees(inner).known.is_empty();
                if is_ours || self.called(inner)?.shares_receiver() {
                    pending.extend(file.call(inner).receiver().map(|it| (it, Via::Derive)));
                }
            }
            for (input, via) in &value.inputs {
                match via {
                    Via::Copy | Via::Except(_) => pending.push((*input, way.clone())),
                    Via::Load(field) => pending.push((*input, Via::Store(field.clone()))),
                    Via::Derive | Via::Store(_) => {}
                }
            }
        }
        Ok(ways)
    }

    /// Whether the statement of the changed variable `value` shows the change: as an assignment, or
    /// as a call of a method such as `push`.
    pub fn is_visible_change(&self, value: At) -> Result<bool> {
        let file = self.program.file(value);
        let mut pending = vec![value];
        let mut seen = HashSet::new();
        while let Some(change) = pending.pop() {
            for (input, _) in &file.value(change).inputs {
                let input = change.with(*input);
                if file.statement_of(input) != file.statement_of(value) || !seen.insert(input) {
                    continue;
                }
                match (&file.value(input).kind, file.call_of(input)) {
                    (ValueKind::Part, _) => return Ok(true),
                    (ValueKind::Carried, _) => pending.push(input),
                    (ValueKind::Effect(_), Some(call)) if self.is_library_write(call, input)? => {
                        return Ok(true);
                    }
                    _ => {}
                }
            }
        }
        Ok(false)
    }

    /// The edges that stand for `via` into `value`. Those into a shared result depend on the callee.
    pub(in crate::flow) fn edges_for(&self, value: At, via: &Via) -> Result<Option<Rc<[Via]>>> {
        match self.program.file(value).value(value).kind {
            ValueKind::Shared(call) => self.shares(value.with(call)).map(Some),
            _ => self.through_accessors(value, via),
        }
    }
}

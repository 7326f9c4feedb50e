//! How a change gets from an object to what holds it: through a call's result, or a property.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use graph::Result;
use graph::flow::{ValueKind, Via};

use super::Model;
use crate::flow::file::At;

/// The most values that are looked at to see what a function returns.
const MOST_RETURNED: usize = 500;

/// Who else has the object that a call returns.
#[derive(Default)]
pub(super) struct Sharing {
    /// The ways in which it may be a part of the call's receiver.
    in_receiver: Rc<[Via]>,
    /// Whether it may be, or lie in, another argument or a variable that outlives the call.
    pub has_other_holders: bool,
}

impl Model<'_> {
    pub(super) fn sharing(&self, call: At) -> Result<Rc<Sharing>> {
        self.sharing.get(&call, || {
            let targets = self.program.targets(call)?;
            let mut ways = BTreeSet::new();
            if targets.is_open && self.called(call)?.shares_receiver() {
                ways.insert(Via::Derive);
            }
            let mut has_other_holders = false;
            for &function in &targets.functions {
                let file = self.program.file(function);
                let receiver = file.receiver(function);
                for (origin, way) in self.origins_of_result(function)? {
                    if Some(origin) != receiver {
                        has_other_holders |= self.outlives_call(origin)?;
                    } else if !file.function(function).is_constructor {
                        ways.insert(way);
                    }
                }
            }
            Ok(Rc::new(Sharing {
                in_receiver: ways.into_iter().collect(),
                has_other_holders,
            }))
        })
    }

    /// Whether `value` is a parameter, or a variable that the repository defines outside functions.
    fn outlives_call(&self, value: At) -> Result<bool> {
        match &self.program.file(value).value(value).kind {
            ValueKind::Outer(name) | ValueKind::Member(name) => {
                Ok(self.ties(value)?.defined_names.contains(name))
            }
            kind => Ok(*kind == ValueKind::Parameter),
        }
    }

    /// The values that what `function` returns may be a part of, each with the way from the part.
    fn origins_of_result(&self, function: At) -> Result<BTreeSet<(At, Via)>> {
        let file = self.program.file(function);
        let result = function.with(file.function(function).result);
        let mut pending = vec![(result, Via::Copy)];
        let mut origins = BTreeSet::new();
        while let Some((at, way)) = pending.pop() {
            if origins.len() > MOST_RETURNED {
                self.program.note_limit(format!(
                    "a result in {} has too many origins to follow",
                    file.path
                ));
                origins.extend(file.receiver(function).map(|it| (it, Via::Derive)));
                break;
            }
            if !origins.insert((at, way.clone())) {
                continue;
            }
            let value = file.value(at);
            if let ValueKind::Call(inner) = value.kind {
                // Bodies are not entered here, so any method of the repository may hand on its receiver.
                let inner = at.with(inner);
                let is_ours = !file.callees(inner).known.is_empty();
                if let Some(receiver) = file.call(inner).receiver()
                    && (is_ours || self.called(inner)?.shares_receiver())
                {
                    pending.push((at.with(receiver), Via::Derive));
                }
            }
            for (input, via) in &value.inputs {
                let input = at.with(*input);
                match via {
                    Via::Copy | Via::Except(_) => pending.push((input, way.clone())),
                    Via::Load(field) => pending.push((input, Via::Store(field.clone()))),
                    // An item of a field is read by a `Load` too, so this is something computed.
                    Via::Derive | Via::Store(_) => {}
                }
            }
        }
        Ok(origins)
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
            ValueKind::Shared(call) => Ok(Some(Rc::clone(
                &self.sharing(value.with(call))?.in_receiver,
            ))),
            _ => self.through_accessors(value, via),
        }
    }
}

//! Whether a call changes an object, and whether its result is a part of its receiver.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use graph::Result;
use graph::flow::{ValueKind, Via};

use super::Model;
use crate::flow::file::At;
use crate::flow::passing::Fields;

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
                    (ValueKind::Effect(_), Some(call)) => {
                        let writes = self.library_writes(call)?;
                        if writes.iter().any(|(_, effect)| *effect == input) {
                            return Ok(true);
                        }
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

/// Looks for a write behind a call's effect. Most calls write nothing, and belong in no slice.
#[derive(Default)]
pub(in crate::flow) struct ChangeSearch {
    /// The values from which no write can be reached.
    unchanged: HashSet<(At, Fields)>,
    /// The effects from which one can.
    changed: HashSet<(At, Fields)>,
    /// The calls that the search came to, which may reach something that it can't look into.
    pub open_calls: BTreeSet<At>,
}

impl ChangeSearch {
    /// Whether the call of `effect` may write to `fields` of that argument.
    pub fn may_change(&mut self, model: &Model<'_>, effect: At, fields: &Fields) -> Result<bool> {
        let start = (effect, fields.clone());
        let mut seen = HashSet::new();
        let mut pending = vec![start.clone()];
        while let Some(next) = pending.pop() {
            if self.unchanged.contains(&next) || !seen.insert(next.clone()) {
                continue;
            }
            if self.changed.contains(&next) || self.expand(model, next, &mut pending)? {
                self.changed.insert(start);
                return Ok(true);
            }
        }
        self.unchanged.extend(seen);
        Ok(false)
    }

    /// Returns whether `at` is a write. If not, adds the changes that it is made from to `pending`.
    fn expand(
        &mut self,
        model: &Model<'_>,
        (at, fields): (At, Fields),
        pending: &mut Vec<(At, Fields)>,
    ) -> Result<bool> {
        let file = model.program.file(at);
        let value = file.value(at);
        let mut follow = |next: At, via: &Via| {
            pending.extend(fields.across(via, false).map(|fields| (next, fields)));
        };
        match value.kind {
            ValueKind::Effect(_) => {
                let Some(call) = file.call_of(at) else {
                    return Ok(false);
                };
                let targets = model.program.targets(call)?;
                if targets.is_open {
                    self.open_calls.insert(call);
                    let writes = model.library_writes(call)?;
                    if writes.iter().any(|(_, effect)| *effect == at) {
                        return Ok(true);
                    }
                }
                for &function in &targets.functions {
                    for crossing in model.program.ways_out(call, function) {
                        if crossing.at_call == at {
                            follow(crossing.in_function, &crossing.via);
                        }
                    }
                }
            }
            ValueKind::Written(_) | ValueKind::Carried | ValueKind::Shared(_) => {
                for (input, via) in &value.inputs {
                    match model.edges_for(at, via)? {
                        Some(ways) => ways.iter().for_each(|way| follow(at.with(*input), way)),
                        None => follow(at.with(*input), via),
                    }
                }
            }
            _ => return Ok(true),
        }
        Ok(false)
    }
}

//! Which objects an expression is or lies in, so that a change to it is seen through each of them.
//!
//! After `row = self.rows[i]`, a write to `row` changes `self`, and so the caller's object too.

use std::cell::Cell;

use graph::Name;
use graph::flow::{ValueKind, Via};

use super::{Builder, Source, Sources, copy_of};
use crate::node::Operation;

/// The most holders that are kept for one variable or expression.
const MOST_HOLDERS: usize = 8;
/// A longer way from an object to its holder is cut to one that says "somewhere inside".
const MOST_STEPS: usize = 6;
/// The most changes that are recorded in one function.
const MOST_CHANGES: usize = 8000;

/// What an expression stands for, as opposed to what its value is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Object {
    /// What this variable refers to.
    Variable(usize),
    /// The variable itself, whose address is taken.
    Storage(usize),
    /// What the caller passes for the parameter with this value.
    Parameter(u32),
    /// What this call returns, which may be its receiver or a part of that.
    ResultOf(u32),
    /// What the dotted name with this value refers to.
    Member(u32),
}

/// Where a change can be seen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Variable(usize),
    Parameter(u32),
    Member(u32),
    /// Only the callee that returned the object knows who else has it.
    Unknown,
}

/// One step from an object out to what holds it.
#[derive(Clone, PartialEq, Eq)]
enum Step {
    Via(Via),
    /// From the result of this call to its receiver.
    Call(u32),
}

/// Something that an object is, or is a part of.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Holder {
    target: Target,
    /// The innermost comes first. With none, the two are the same object.
    steps: Vec<Step>,
}

impl Holder {
    fn same_as(target: Target) -> Self {
        Self {
            target,
            steps: Vec::new(),
        }
    }

    /// The same holder, for an object that lies one `step` deeper.
    fn beyond(mut self, step: Step) -> Self {
        let anywhere = Step::Via(Via::Derive);
        if self.steps.first() == Some(&anywhere) && matches!(step, Step::Via(_)) {
            return self;
        }
        if self.steps.len() < MOST_STEPS {
            self.steps.insert(0, step);
        } else {
            self.steps[0] = anywhere;
        }
        self
    }

    /// The variable that is another name for the same object, if this is one.
    fn alias(&self) -> Option<usize> {
        match self.target {
            Target::Variable(variable) if self.steps.is_empty() => Some(variable),
            _ => None,
        }
    }
}

/// A variable of the function that is being built.
#[derive(Default)]
pub(super) struct Variable {
    pub name: Name,
    /// Whether it belongs to the code around the function.
    pub is_captured: bool,
    /// What the function puts into it, if it is captured.
    pub changes: Sources,
    /// The value by which closures see the changes that come after them.
    pub later_changes: Option<u32>,
    /// What its object is, or is a part of, at the current point.
    pub holders: Vec<Holder>,
}

/// Adds `holder` if there is room. If not, that is noted in `is_any_lost`.
fn add_holder(holders: &mut Vec<Holder>, holder: Holder, is_any_lost: &Cell<bool>) {
    if holders.contains(&holder) {
        return;
    }
    if holders.len() < MOST_HOLDERS {
        holders.push(holder);
    } else {
        is_any_lost.set(true);
    }
}

pub(super) fn is_object((source, _): &(Source, Via)) -> bool {
    matches!(source, Source::Object(_))
}

/// `sources`, for a value that is made anew from them.
pub(super) fn without_objects(mut sources: Sources) -> Sources {
    sources.retain(|source| !is_object(source));
    sources
}

impl Builder {
    /// Computes a value from `sources`, and returns it as standing for the same objects.
    pub(super) fn compute_same(&mut self, kind: ValueKind, sources: Sources) -> Sources {
        let objects: Sources = sources.iter().filter(|it| is_object(it)).cloned().collect();
        [copy_of(self.compute(kind, sources)), objects].concat()
    }

    /// All that the expression with `sources` is, or is a part of.
    pub(super) fn holders_of(&self, sources: &Sources) -> Vec<Holder> {
        let mut all = Vec::new();
        for (source, via) in sources {
            let Source::Object(object) = source else {
                continue;
            };
            for holder in self.holders_of_object(*object) {
                let holder = match via {
                    Via::Copy | Via::Except(_) => holder,
                    Via::Load(field) => holder.beyond(Step::Via(Via::Store(field.clone()))),
                    Via::Derive | Via::Store(_) => holder.beyond(Step::Via(Via::Derive)),
                };
                add_holder(&mut all, holder, &self.body.has_lost_holders);
            }
        }
        all
    }

    fn holders_of_object(&self, object: Object) -> Vec<Holder> {
        match object {
            Object::Variable(index) => {
                let variable = &self.body.variables[index];
                let mut holders = variable.holders.clone();
                // Nothing reads a variable of our own making after a change.
                if !variable.name.starts_with('<') {
                    holders.insert(0, Holder::same_as(Target::Variable(index)));
                }
                holders
            }
            // The step keeps a pointer from counting as another name, which an assignment would end.
            Object::Storage(variable) => {
                vec![Holder::same_as(Target::Variable(variable)).beyond(Step::Via(Via::Copy))]
            }
            Object::Parameter(value) => vec![Holder::same_as(Target::Parameter(value))],
            Object::Member(value) => vec![Holder::same_as(Target::Member(value))],
            Object::ResultOf(call) => {
                let known = self.body.result_holders.get(&call);
                known.cloned().unwrap_or_default()
            }
        }
    }

    /// Notes that the result of `call` may lie in its receiver, and that what is written to it goes
    /// on into the object that it wraps. Each of the two is given by its holders.
    pub(super) fn note_result(&mut self, call: u32, receiver: &[Holder], wrapped: &[Holder]) {
        let mut holders = receiver.to_vec();
        if holders.is_empty() {
            holders.push(Holder::same_as(Target::Unknown));
        }
        let beyond_call = |holder: Holder| holder.beyond(Step::Call(call));
        let mut holders: Vec<_> = holders.into_iter().map(beyond_call).collect();
        for holder in wrapped {
            let holder = holder.clone().beyond(Step::Via(Via::Derive));
            add_holder(&mut holders, holder, &self.body.has_lost_holders);
        }
        self.body.result_holders.insert(call, holders);
    }

    /// From here on, `variable` is a name for the expression with `sources`.
    pub(super) fn rebind(&mut self, variable: usize, sources: &Sources) {
        let own = Target::Variable(variable);
        let mut holders = self.holders_of(sources);
        holders.retain(|holder| holder.target != own);
        let former = self.body.variables[variable].holders.clone();
        for other in former.iter().filter_map(Holder::alias) {
            let mut kept = self.body.variables[other].holders.clone();
            kept.retain(|holder| holder.target != own);
            self.replace_holders(other, kept);
        }
        if !self.body.variables[variable].name.starts_with('<') {
            for other in holders.iter().filter_map(Holder::alias) {
                add_holder(
                    &mut self.body.variables[other].holders,
                    Holder::same_as(own),
                    &self.body.has_lost_holders,
                );
            }
        }
        self.replace_holders(variable, holders);
    }

    fn replace_holders(&mut self, variable: usize, holders: Vec<Holder>) {
        let former = std::mem::replace(&mut self.body.variables[variable].holders, holders);
        if !former.is_empty() {
            self.body.former_holders.push((variable, former));
        }
    }

    /// Runs `emit` for code that may be skipped, after which the earlier holders may still apply.
    pub(super) fn perhaps<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.body.former_holders.len();
        let result = emit(self);
        for (variable, former) in self.body.former_holders.split_off(start) {
            for holder in former {
                add_holder(
                    &mut self.body.variables[variable].holders,
                    holder,
                    &self.body.has_lost_holders,
                );
            }
        }
        result
    }

    /// Notes that the variables among `stored` now lie, by `via`, in an object with `holders`.
    pub(super) fn note_stored(&mut self, stored: &Sources, via: &Via, holders: &[Holder]) {
        for source in stored {
            let (Source::Object(Object::Variable(variable)), Via::Copy) = *source else {
                continue;
            };
            for holder in holders {
                if holder.target != Target::Variable(variable) {
                    let holder = holder.clone().beyond(Step::Via(via.clone()));
                    add_holder(
                        &mut self.body.variables[variable].holders,
                        holder,
                        &self.body.has_lost_holders,
                    );
                }
            }
        }
    }

    /// Whether one more change can be recorded. If not, the function counts as cut short.
    pub(super) fn has_room_for_changes(&mut self) -> bool {
        self.body.has_lost_changes |= self.body.change_count > MOST_CHANGES;
        !self.body.has_lost_changes
    }

    /// Adds `value`, by `via`, to an object with `holders`. The variable `written` has it already.
    pub(super) fn change(
        &mut self,
        holders: &[Holder],
        value: u32,
        via: &Via,
        written: Option<usize>,
    ) {
        if holders.is_empty() || !self.has_room_for_changes() {
            return;
        }
        for holder in holders {
            let added = self.carry(value, via.clone(), &holder.steps);
            match holder.target {
                Target::Variable(variable) => {
                    if self.body.variables[variable].is_captured {
                        self.body.variables[variable].changes.push(added.clone());
                    }
                    if written != Some(variable) {
                        self.change_variable(variable, added);
                    }
                }
                Target::Parameter(parameter) => {
                    let changes = self.body.parameter_changes.entry(parameter);
                    changes.or_default().push(added);
                }
                Target::Unknown => {}
                Target::Member(member) => {
                    if let ValueKind::Member(name) = &self.unit.values[member as usize].kind {
                        self.compute(ValueKind::Stored(name.clone()), vec![added]);
                    }
                }
            }
        }
    }

    /// `value`, which becomes part of an object by `via`, as a part of what lies `steps` further out.
    fn carry(&mut self, mut value: u32, mut via: Via, steps: &[Step]) -> (Source, Via) {
        for step in steps {
            if *step == Step::Via(Via::Copy) {
                continue;
            }
            if via != Via::Copy {
                value = self.compute(ValueKind::Carried, vec![(Source::Value(value), via)]);
            }
            via = match step {
                Step::Via(next) => next.clone(),
                Step::Call(call) => {
                    value = self.compute(ValueKind::Shared(*call), copy_of(value));
                    Via::Copy
                }
            };
        }
        (Source::Value(value), via)
    }

    /// `variable` holds `added` from now on, beside what it held.
    fn change_variable(&mut self, variable: usize, added: (Source, Via)) {
        if let Some(later) = self.body.variables[variable].later_changes {
            self.sources[later as usize].push(added.clone());
        }
        let name = self.body.variables[variable].name.clone();
        let held = self.read_variable(variable, false);
        let value = self.compute(ValueKind::Changed(name), vec![held, added]);
        self.body.pending.push(Operation::Write { variable, value });
        self.body.change_count += 1;
    }

    /// The value for all the changes to `variable` that are yet to come.
    pub(super) fn later_changes(&mut self, variable: usize) -> u32 {
        if let Some(value) = self.body.variables[variable].later_changes {
            return value;
        }
        let value = self.compute(ValueKind::Carried, Vec::new());
        self.body.variables[variable].later_changes = Some(value);
        value
    }
}

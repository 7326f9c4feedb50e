//! Expressions and variables: which values are made from which.

use graph::Name;
use graph::flow::{StatementKind, ValueKind, Via};

use super::objects::{Object, Variable, without_objects};
use super::{Builder, Capture, Source, Sources, copy_of};
use crate::form::{Form, Pattern};
use crate::node::Operation;

/// The most names in a dotted name that may stand for a variable of another file.
const MOST_SEGMENTS: usize = 5;

impl Builder {
    /// Adds `form` at the current point, and returns what its value is made from.
    pub(super) fn emit(&mut self, form: &Form) -> Sources {
        if !self.take_step() {
            return Vec::new();
        }
        match form {
            Form::Nothing => Vec::new(),
            Form::Read(name) => self.read(name),
            Form::Path(name) => self.member(name.clone(), Vec::new()),
            Form::Field(base, name) => {
                let base = self.emit(base);
                let loaded = self.through(base, Via::Load(name.clone()));
                match self.outer_name(form) {
                    Some(dotted) => self.member(dotted, loaded),
                    None => loaded,
                }
            }
            Form::Combine(parts) => self.derive(Vec::new(), parts),
            Form::Item(parts) => self.item(parts),
            Form::Pointee(pointer) => self.emit(pointer),
            Form::Address(place) => {
                let sources = self.emit(place);
                let Form::Read(name) = &**place else {
                    return sources;
                };
                let storage = Source::Object(Object::Storage(self.variable(name)));
                [without_objects(sources), vec![(storage, Via::Copy)]].concat()
            }
            Form::Record(fields) => {
                let mut stored = Vec::new();
                for (name, value) in fields {
                    let sources = without_objects(self.emit(value));
                    let via = name.clone().map_or(Via::Copy, Via::Store);
                    stored.extend(self.through(sources, via));
                }
                stored
            }
            Form::Sequence(parts) => {
                let mut last = Vec::new();
                for part in parts {
                    last = self.emit(part);
                }
                last
            }
            Form::Scope(names, inner) => {
                self.body.scopes.push(Default::default());
                for name in names {
                    self.declare(name);
                }
                let sources = self.emit(inner);
                self.body.scopes.pop();
                sources
            }
            Form::Statement(span, inner) => {
                self.node(span, StatementKind::Statement, inner);
                Vec::new()
            }
            Form::Expression(span, inner) => self.node(span, StatementKind::Expression, inner),
            Form::Assign(pattern, value) => {
                let sources = match &**value {
                    // After `p += 1`, a pointer still points into the same object.
                    Form::Combine(parts) if is_update(pattern, parts) => self.item(parts),
                    _ => self.emit(value),
                };
                self.bind(pattern, sources)
            }
            Form::Call(call) => self.call(call),
            Form::Closure(function) => copy_of(self.closure(function).value),
            Form::Choice(choice) => self.choose(choice),
            Form::ShortCircuit(condition, goes_on_if, rest) => {
                self.short_circuit(condition, *goes_on_if, rest)
            }
            Form::Guard(condition, otherwise) => {
                self.short_circuit(condition, false, otherwise);
                Vec::new()
            }
            Form::Loop(repeated) => self.repeat(repeated),
            Form::Breakable(label, inner) => self.breakable(label, inner),
            Form::Jump(span, jump, value) => {
                self.leave(span, jump, value);
                Vec::new()
            }
            Form::Label(span, name) => {
                self.flush();
                let node = self.end_node(span, StatementKind::Statement);
                self.body.labels.insert(name.clone(), node);
                Vec::new()
            }
            Form::Yield(value) => {
                let sources = self.emit(value);
                let yielded = self.compute(ValueKind::Part, sources);
                self.body
                    .results
                    .push((Source::Value(yielded), Via::Derive));
                Vec::new()
            }
            Form::Try(attempt) => self.attempt(attempt),
        }
    }

    /// Something that is computed from `sources` and from `parts`.
    fn derive(&mut self, mut sources: Sources, parts: &[Form]) -> Sources {
        for part in parts {
            sources.extend(without_objects(self.emit(part)));
        }
        self.body.may_fail = true;
        self.through(sources, Via::Derive)
    }

    /// Something inside the first of `parts`, which the others pick.
    fn item(&mut self, parts: &[Form]) -> Sources {
        let Some((holder, indexes)) = parts.split_first() else {
            return Vec::new();
        };
        let holder = self.emit(holder);
        self.derive(holder, indexes)
    }

    /// The names in `form` with dots between, if it is a chain of fields that starts outside the
    /// function.
    fn outer_name(&mut self, form: &Form) -> Option<Name> {
        let mut names = Vec::new();
        let mut inner = form;
        while let Form::Field(base, name) = inner
            && names.len() + 1 < MOST_SEGMENTS
        {
            names.push(name.as_str());
            inner = base;
        }
        let Form::Read(first) = inner else {
            return None;
        };
        let variable = self.variable(first);
        if !self.body.variables[variable].is_captured || matches!(&**first, "this" | "self") {
            return None;
        }
        names.push(first);
        names.reverse();
        Some(names.join(".").into())
    }

    /// A use of the dotted `name`, which may be a variable of another file.
    fn member(&mut self, name: Name, sources: Sources) -> Sources {
        let value = self.unit.values.len() as u32;
        let mut sources = self.compute_same(ValueKind::Member(name), sources);
        sources.push((Source::Object(Object::Member(value)), Via::Copy));
        sources
    }

    /// `sources`, followed by the step `via`.
    fn through(&mut self, mut sources: Sources, via: Via) -> Sources {
        let joined = |first: &Via| match (first, &via) {
            (Via::Copy, step) | (step, Via::Copy) => Some(step.clone()),
            (Via::Derive | Via::Load(_), Via::Derive | Via::Load(_)) => Some(first.clone()),
            (Via::Store(_), Via::Derive) => Some(Via::Derive),
            _ => None,
        };
        if sources.iter().any(|(_, first)| joined(first).is_none()) {
            sources = copy_of(self.compute(ValueKind::Part, sources));
        }
        sources
            .into_iter()
            .filter_map(|(source, first)| Some((source, joined(&first)?)))
            .collect()
    }

    fn new_variable(&mut self, name: &Name) -> usize {
        self.body.writes.push(Vec::new());
        self.body.variables.push(Variable {
            name: name.clone(),
            ..Variable::default()
        });
        self.body.variables.len() - 1
    }

    pub(super) fn declare(&mut self, name: &Name) -> usize {
        let variable = self.new_variable(name);
        if let Some(scope) = self.body.scopes.last_mut() {
            scope.insert(name.clone(), variable);
        }
        variable
    }

    /// The variable that `name` means here. One that is not the function's own is captured.
    pub(super) fn variable(&mut self, name: &Name) -> usize {
        let mut innermost_first = self.body.scopes.iter().rev();
        if let Some(variable) = innermost_first.find_map(|scope| scope.get(name)) {
            return *variable;
        }
        let variable = self.new_variable(name);
        self.body.scopes[0].insert(name.clone(), variable);
        if !name.starts_with('<') {
            self.body.variables[variable].is_captured = true;
            let value = self.new_value(ValueKind::Outer(name.clone()), Vec::new());
            self.body.captures.push(Capture {
                name: name.clone(),
                variable,
                value,
            });
        }
        variable
    }

    pub(super) fn read(&mut self, name: &Name) -> Sources {
        let variable = self.variable(name);
        let object = Source::Object(Object::Variable(variable));
        vec![self.read_variable(variable, false), (object, Via::Copy)]
    }

    /// Reads a variable. A late read also sees the assignments after it.
    pub(super) fn read_variable(&mut self, variable: usize, is_late: bool) -> (Source, Via) {
        let read = self.reads.len();
        self.reads.push(Vec::new());
        self.body.pending.push(Operation::Read {
            variable,
            read,
            is_late,
        });
        self.body.may_fail = true;
        (Source::Read(read), Via::Copy)
    }

    fn write(&mut self, variable: usize, kind: ValueKind, sources: Sources) -> Sources {
        let value = self.compute(kind, sources);
        self.body.pending.push(Operation::Write { variable, value });
        self.body.writes[variable].push(value);
        self.body.write_count += 1;
        copy_of(value)
    }

    /// Gives `sources` to the variables of `pattern`, and returns the value that it got.
    pub(super) fn bind(&mut self, pattern: &Pattern, mut sources: Sources) -> Sources {
        if !self.take_step() {
            return sources;
        }
        match pattern {
            Pattern::Ignore => {}
            Pattern::Declare(name) => {
                let variable = self.declare(name);
                return self.assign_variable(variable, sources);
            }
            Pattern::Place(place) => return self.assign(place, sources),
            Pattern::OwnField(name, field) => {
                let variable = self.variable(name);
                self.assign_field(Object::Storage(variable), name, field, &sources);
            }
            Pattern::Initial(field) => {
                sources = self.compute_same(ValueKind::Part, sources);
                self.compute(ValueKind::Initial(field.clone()), sources.clone());
            }
            Pattern::Parts(parts) => {
                sources = self.compute_same(ValueKind::Part, sources);
                for (field, part) in parts {
                    let inner = self.through(
                        sources.clone(),
                        field.clone().map_or(Via::Derive, Via::Load),
                    );
                    self.bind(part, inner);
                }
            }
            Pattern::All(patterns) => {
                sources = self.compute_same(ValueKind::Part, sources);
                for pattern in patterns {
                    self.bind(pattern, sources.clone());
                }
            }
            Pattern::Default(inner) => {
                sources.extend(self.emit(&inner.1));
                return self.bind(&inner.0, sources);
            }
        }
        sources
    }

    fn assign(&mut self, place: &Form, sources: Sources) -> Sources {
        match place {
            Form::Read(name) => {
                let variable = self.variable(name);
                return self.assign_variable(variable, sources);
            }
            Form::Path(name) => {
                let value = self.compute(ValueKind::Part, sources.clone());
                self.compute(ValueKind::Stored(name.clone()), copy_of(value));
            }
            Form::Field(base, field) => {
                if let Form::Read(name) = &**base {
                    let variable = self.variable(name);
                    self.assign_field(Object::Variable(variable), name, field, &sources);
                } else {
                    self.add_field(base, field, &sources);
                }
                if let Some(dotted) = self.outer_name(place) {
                    self.assign(&Form::Path(dotted), sources.clone());
                }
            }
            Form::Pointee(pointer) => return self.assign_through(pointer, sources),
            Form::Combine(parts) | Form::Item(parts) => self.add_item(parts, &sources),
            _ => {
                let holder = self.emit(place);
                self.compute(ValueKind::Part, [holder, sources.clone()].concat());
            }
        }
        sources
    }

    fn assign_variable(&mut self, variable: usize, sources: Sources) -> Sources {
        self.rebind(variable, &sources);
        let name = self.body.variables[variable].name.clone();
        let mut assigned = self.write(variable, ValueKind::Variable(name), sources);
        assigned.push((Source::Object(Object::Variable(variable)), Via::Copy));
        assigned
    }

    /// `name.field = …`, where the variable `name` stands for `object`.
    fn assign_field(&mut self, object: Object, name: &Name, field: &Name, sources: &Sources) {
        let store = Via::Store(field.clone());
        let value = self.compute(ValueKind::Part, sources.clone());
        let variable = self.variable(name);
        let old = self.read(name);
        let mut inputs = self.through(old, Via::Except(field.clone()));
        inputs.push((Source::Value(value), store.clone()));
        let kind = ValueKind::FieldWrite(name.clone(), field.clone());
        self.write(variable, kind, inputs);
        let holders = self.holders_of(&vec![(Source::Object(object), Via::Copy)]);
        self.change(&holders, value, &store, Some(variable));
        self.note_stored(sources, &store, &holders);
    }

    /// `*pointer = …`
    fn assign_through(&mut self, pointer: &Form, sources: Sources) -> Sources {
        match pointer {
            Form::Read(name) => {
                let variable = self.variable(name);
                let value = self.compute(ValueKind::Part, sources);
                self.write(variable, ValueKind::Variable(name.clone()), copy_of(value));
                let object = Source::Object(Object::Variable(variable));
                let holders = self.holders_of(&vec![(object, Via::Copy)]);
                self.change(&holders, value, &Via::Copy, Some(variable));
                copy_of(value)
            }
            Form::Address(place) => self.assign(place, sources),
            Form::Field(..) | Form::Pointee(_) => self.assign(pointer, sources),
            _ => {
                self.add_item(std::slice::from_ref(pointer), &sources);
                sources
            }
        }
    }

    /// `holder.field = …`, where `holder` is no variable, and so keeps what it held.
    fn add_field(&mut self, holder: &Form, field: &Name, sources: &Sources) {
        let held = self.emit(holder);
        let holders = self.holders_of(&held);
        self.compute(ValueKind::Part, held);
        let store = Via::Store(field.clone());
        let value = self.compute(ValueKind::Part, sources.clone());
        self.change(&holders, value, &store, None);
        self.note_stored(sources, &store, &holders);
    }

    /// The first of `parts` holds `sources` from now on, at the place that the others pick.
    fn add_item(&mut self, parts: &[Form], sources: &Sources) {
        let item = self.item(parts);
        let holders = self.holders_of(&item);
        let value = self.compute(ValueKind::Part, [item, sources.clone()].concat());
        self.change(&holders, value, &Via::Copy, None);
        self.note_stored(sources, &Via::Copy, &holders);
    }
}

/// Whether `pattern` is the variable that `parts` start with.
fn is_update(pattern: &Pattern, parts: &[Form]) -> bool {
    let Pattern::Place(place) = pattern else {
        return false;
    };
    match (&**place, parts.first()) {
        (Form::Read(assigned), Some(Form::Read(first))) => assigned == first,
        _ => false,
    }
}

//! Expressions, variables and calls: which values are made from which.

use graph::Name;
use graph::flow::{CallSite, Slot, StatementKind, ValueKind, Via};

use super::{Builder, Capture, Source, Sources};
use crate::form::{Call, Form, FunctionForm, Pattern};
use crate::node::Operation;

/// A closure that has been built.
struct Closure {
    /// The value that stands for it.
    value: u32,
    /// Its position among the unit's functions.
    function: u32,
}

fn copy_of(value: u32) -> Sources {
    vec![(Source::Value(value), Via::Copy)]
}

impl Builder {
    /// Adds `form` at the current point, and returns what its value is made from.
    pub(super) fn emit(&mut self, form: &Form) -> Sources {
        if !self.take_step() {
            return Vec::new();
        }
        match form {
            Form::Nothing => Vec::new(),
            Form::Read(name) => self.read(name),
            Form::Field(base, name) => {
                let base = self.emit(base);
                self.through(base, Via::Load(name.clone()))
            }
            Form::Combine(parts) => {
                let parts = parts.iter().flat_map(|part| self.emit(part)).collect();
                self.body.may_fail = true;
                self.through(parts, Via::Derive)
            }
            Form::Record(fields) => {
                let mut stored = Vec::new();
                for (name, value) in fields {
                    let sources = self.emit(value);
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
                let sources = self.emit(value);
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

    pub(super) fn declare(&mut self, name: &Name) -> usize {
        let variable = self.body.writes.len();
        self.body.writes.push(Vec::new());
        if let Some(scope) = self.body.scopes.last_mut() {
            scope.insert(name.clone(), variable);
        }
        variable
    }

    /// The variable that `name` means here. One that is not the function's own is captured.
    fn variable(&mut self, name: &Name) -> usize {
        let mut innermost_first = self.body.scopes.iter().rev();
        if let Some(variable) = innermost_first.find_map(|scope| scope.get(name)) {
            return *variable;
        }
        let variable = self.body.writes.len();
        self.body.writes.push(Vec::new());
        self.body.scopes[0].insert(name.clone(), variable);
        if !name.starts_with('<') {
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
        self.add_read(name, false)
    }

    /// Reads a variable. A late read also sees the writes after it.
    fn add_read(&mut self, name: &Name, is_late: bool) -> Sources {
        let variable = self.variable(name);
        let read = self.reads.len();
        self.reads.push(Vec::new());
        self.body.pending.push(Operation::Read {
            variable,
            read,
            is_late,
        });
        self.body.may_fail = true;
        vec![(Source::Read(read), Via::Copy)]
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
                return self.write(variable, ValueKind::Variable(name.clone()), sources);
            }
            Pattern::Place(place) => return self.assign(place, sources),
            Pattern::Parts(parts) => {
                sources = copy_of(self.compute(ValueKind::Part, sources));
                for (field, part) in parts {
                    let inner = self.through(
                        sources.clone(),
                        field.clone().map_or(Via::Derive, Via::Load),
                    );
                    self.bind(part, inner);
                }
            }
            Pattern::All(patterns) => {
                sources = copy_of(self.compute(ValueKind::Part, sources));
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
                return self.write(variable, ValueKind::Variable(name.clone()), sources);
            }
            Form::Field(base, field) if let Form::Read(name) = &**base => {
                let stored = self.through(sources.clone(), Via::Store(field.clone()));
                let variable = self.variable(name);
                let old = self.read(name);
                let kept = self.through(old, Via::Except(field.clone()));
                self.write(
                    variable,
                    ValueKind::FieldWrite(name.clone(), field.clone()),
                    [stored, kept].concat(),
                );
            }
            Form::Field(holder, _) => self.add_to(holder, sources.clone()),
            Form::Combine(parts) if let Some((holder, indexes)) = parts.split_first() => {
                let indexes = indexes.iter().flat_map(|index| self.emit(index));
                let added = indexes.chain(sources.iter().cloned()).collect();
                self.add_to(holder, added);
            }
            _ => {
                let holder = self.emit(place);
                self.compute(ValueKind::Part, [holder, sources.clone()].concat());
            }
        }
        sources
    }

    /// `holder` holds `sources` from now on, beside what it held.
    fn add_to(&mut self, holder: &Form, sources: Sources) {
        let held = self.emit(holder);
        let sources = self.through(sources, Via::Derive);
        let all = [self.through(held, Via::Derive), sources].concat();
        match nearest_place(holder) {
            Some(place) => {
                self.assign(place, all);
            }
            None => {
                self.compute(ValueKind::Part, all);
            }
        }
    }

    fn call(&mut self, call: &Call) -> Sources {
        let mut passed = Vec::new();
        let mut callbacks = Vec::new();
        for (slot, form) in &call.arguments {
            passed.push(match form {
                Form::Closure(function) if *slot != Slot::Callee => {
                    let closure = self.closure(function);
                    callbacks.push((passed.len(), closure.function));
                    copy_of(closure.value)
                }
                _ => self.emit(form),
            });
        }
        let index = self.unit.calls.len() as u32;
        let mut arguments = Vec::new();
        for ((slot, _), sources) in call.arguments.iter().zip(passed) {
            arguments.push((
                slot.clone(),
                self.compute(ValueKind::Argument(index), sources),
            ));
        }
        let derived = |(_, value): &(Slot, u32)| (Source::Value(*value), Via::Derive);
        // Whoever calls a callback has the other arguments to give it.
        let others = arguments.iter().enumerate().filter(|(at, (slot, _))| {
            *slot != Slot::Callee && callbacks.binary_search_by_key(at, |(at, _)| *at).is_err()
        });
        let others: Sources = others.map(|(_, argument)| derived(argument)).collect();
        for (_, function) in &callbacks {
            for parameter in &self.unit.functions[*function as usize].parameters {
                self.sources[parameter.value as usize].clone_from(&others);
            }
        }
        self.body.may_fail = true;
        let value = self.compute(ValueKind::Call(index), Vec::new());
        if let Some(place) = call.mutated().and_then(nearest_place) {
            self.assign(place, arguments.iter().map(derived).collect());
        }
        self.unit.calls.push(CallSite {
            written: call.written.clone(),
            line: call.line.saturating_sub(self.first_line),
            value,
            arguments,
            closures: Vec::new(),
        });
        copy_of(value)
    }

    /// Builds a closure, and ties the variables that it captures to those around it.
    fn closure(&mut self, form: &FunctionForm) -> Closure {
        let (index, body) = self.function(form, false);
        for capture in body.captures {
            let Capture {
                name,
                variable,
                value,
            } = capture;
            self.sources[value as usize] = self.add_read(&name, form.binds_late);
            // The closure may run at any time from here on, so what it writes may be read.
            if !body.writes[variable].is_empty() {
                let written = body.writes[variable]
                    .iter()
                    .flat_map(|value| copy_of(*value));
                let either = self.read(&name).into_iter().chain(written).collect();
                self.assign(&Form::Read(name), either);
            }
        }
        let result = self.unit.functions[index as usize].result;
        let sources = vec![(Source::Value(result), Via::Derive)];
        Closure {
            value: self.compute(ValueKind::Closure(index), sources),
            function: index,
        }
    }
}

/// The variable, or the field of one, that `form` is or lies in.
fn nearest_place(form: &Form) -> Option<&Form> {
    match form {
        Form::Read(_) => Some(form),
        Form::Field(base, _) if matches!(**base, Form::Read(_)) => Some(form),
        Form::Field(base, _) => nearest_place(base),
        Form::Combine(parts) => nearest_place(parts.first()?),
        _ => None,
    }
}

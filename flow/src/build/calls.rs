//! Calls and closures: what is handed over, and what may come back changed.

use graph::flow::{CallSite, Slot, ValueKind, Via, last_name};

use super::objects::{Holder, Object};
use super::{Builder, Capture, Source, Sources, copy_of};
use crate::form::{Call, Form, FunctionForm, Pattern};

/// Methods that hand each item of their receiver to a callback.
const ITERATING: [&str; 6] = [
    "forEach",
    "for_each",
    "each",
    "map",
    "ifPresent",
    "and_modify",
];
/// What has a name that ends so passes all that is written to it on to its first argument.
const WRAPPING: [&str; 5] = ["Writer", "writer", "OutputStream", "PrintStream", "Encoder"];

/// A closure that has been built.
pub(super) struct Closure {
    /// The value that stands for it.
    pub value: u32,
    /// Its position among the unit's functions.
    function: u32,
}

impl Builder {
    pub(super) fn call(&mut self, call: &Call) -> Sources {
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
        let mut changeable = Vec::new();
        let mut receiver = Vec::new();
        let mut first = None;
        for ((slot, _), sources) in call.arguments.iter().zip(passed) {
            let holders = self.holders_of(&sources);
            let argument = self.compute(ValueKind::Argument(index), sources);
            arguments.push((slot.clone(), argument));
            match slot {
                Slot::Callee => continue,
                Slot::Receiver => receiver.clone_from(&holders),
                _ if first.is_none() => first = Some(holders.clone()),
                _ => {}
            }
            if !holders.is_empty() {
                changeable.push((argument, holders));
            }
        }
        let made = call.written.trim_end_matches(".new");
        let wrapped = match first {
            Some(holders) if WRAPPING.iter().any(|end| made.ends_with(end)) => holders,
            _ => Vec::new(),
        };
        self.note_result(index, &receiver, &wrapped);
        self.give_to_callbacks(&arguments, &callbacks);
        self.body.may_fail = true;
        let value = self.compute(ValueKind::Call(index), Vec::new());
        self.add_effects(changeable);
        if ITERATING.contains(&last_name(&call.written)) {
            for (_, function) in callbacks {
                self.change_items(&receiver, function);
            }
        }
        self.unit.calls.push(CallSite {
            written: call.written.clone(),
            line: call.line.saturating_sub(self.first_line),
            value,
            arguments,
            closures: Vec::new(),
        });
        vec![
            (Source::Value(value), Via::Copy),
            (Source::Object(Object::ResultOf(index)), Via::Copy),
        ]
    }

    /// Whoever calls a callback has the other arguments to give it. Each of `callbacks` is a
    /// position among `arguments`, and a function.
    fn give_to_callbacks(&mut self, arguments: &[(Slot, u32)], callbacks: &[(usize, u32)]) {
        let mut others = Sources::new();
        for (position, (slot, value)) in arguments.iter().enumerate() {
            let callback = callbacks.binary_search_by_key(&position, |(at, _)| *at);
            if *slot != Slot::Callee && callback.is_err() {
                others.push((Source::Value(*value), Via::Derive));
            }
        }
        for (_, function) in callbacks {
            for parameter in &self.unit.functions[*function as usize].parameters {
                self.sources[parameter.value as usize].clone_from(&others);
            }
        }
    }

    /// Lets a call change each argument that something holds. Whether it does depends on the
    /// callee, which only a question knows.
    fn add_effects(&mut self, arguments: Vec<(u32, Vec<Holder>)>) {
        if arguments.is_empty() || !self.has_room_for_changes() {
            return;
        }
        // All effects come first, because they are looked for right after the call's value.
        let mut effects = Vec::new();
        for (argument, holders) in arguments {
            let effect = self.compute(ValueKind::Effect(argument), Vec::new());
            effects.push((effect, holders));
        }
        for (effect, holders) in effects {
            self.change(&holders, effect, &Via::Copy, None);
        }
    }

    /// Adds what the callback `function` writes to its parameters to the collection with `holders`.
    fn change_items(&mut self, holders: &[Holder], function: u32) {
        let function = &self.unit.functions[function as usize];
        // What a function writes to its parameters follows its result.
        let following = function.result + 1..self.unit.values.len() as u32;
        let is_written = |value: &u32| {
            matches!(
                self.unit.values[*value as usize].kind,
                ValueKind::Written(_)
            )
        };
        let written: Vec<_> = following.take_while(is_written).collect();
        for value in written {
            self.change(holders, value, &Via::Derive, None);
        }
    }

    /// Builds a closure, and ties the variables that it captures to those around it.
    pub(super) fn closure(&mut self, form: &FunctionForm) -> Closure {
        let (index, mut body) = self.function(form, false);
        for capture in body.captures {
            let Capture {
                name,
                variable,
                value,
            } = capture;
            let outer = self.variable(&name);
            let mut seen = vec![self.read_variable(outer, form.binds_late)];
            let later_changes = self.later_changes(outer);
            seen.extend(copy_of(later_changes));
            self.sources[value as usize] = seen;
            // The closure may run at any time from here on, so what it writes may be read.
            if !body.writes[variable].is_empty() {
                let written = body.writes[variable]
                    .iter()
                    .flat_map(|value| copy_of(*value));
                let either = self.read(&name).into_iter().chain(written).collect();
                let earlier_writes = self.body.writes[outer].len();
                self.bind(&Pattern::place(Form::Read(name.clone())), either);
                if form.binds_late {
                    for &write in &self.body.writes[outer][earlier_writes..] {
                        self.sources[later_changes as usize].extend(copy_of(write));
                        self.body.closure_writes.insert(write);
                    }
                }
            }
            let changes = std::mem::take(&mut body.variables[variable].changes);
            if !changes.is_empty() {
                let object = self.read(&name);
                let holders = self.holders_of(&object);
                let added = self.compute(ValueKind::Carried, changes);
                self.change(&holders, added, &Via::Copy, None);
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

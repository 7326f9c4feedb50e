//! One file's part of the code property graph, with the look-ups that questions need.
//!
//! Every position here was written by the analysis together with the lists that it points into, and
//! the store checks each record as it reads it. So indexing by one is always in range.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::time::SystemTime;

use graph::Name;
use graph::flow::{
    CallSite, Callees, FileFlow, Function, PlacedUnit, Statement, Unit, Value, ValueKind, Via,
};

const LONGEST_LINE: usize = 200;

/// The position of a value, statement, call or function. Which of these is up to its use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct At {
    /// Files are numbered in the order in which they were loaded.
    pub file: u32,
    /// Unit 0 is the code at top level.
    pub unit: u32,
    pub index: u32,
}

impl At {
    /// Another in the same unit.
    pub fn with(self, index: u32) -> Self {
        Self { index, ..self }
    }
}

/// A unit's edges read the other way.
struct Reversed {
    /// For each value, those that it is an input of.
    outputs: Vec<Vec<(u32, Via)>>,
    /// For each statement, its values.
    values: Vec<Vec<u32>>,
    /// For each statement, those whose running it decides.
    dependents: Vec<Vec<u32>>,
}

impl Reversed {
    fn of(unit: &Unit) -> Self {
        let mut reversed = Self {
            outputs: vec![Vec::new(); unit.values.len()],
            values: vec![Vec::new(); unit.statements.len()],
            dependents: vec![Vec::new(); unit.statements.len()],
        };
        for (index, value) in (0..).zip(&unit.values) {
            reversed.values[value.statement as usize].push(index);
            for (input, via) in &value.inputs {
                reversed.outputs[*input as usize].push((index, via.clone()));
            }
        }
        for (index, statement) in (0..).zip(&unit.statements) {
            for controller in &statement.controllers {
                reversed.dependents[*controller as usize].push(index);
            }
        }
        reversed
    }
}

/// The unit and position of the values that stand for each variable at top level.
type Globals = HashMap<Name, Vec<(u32, u32)>>;

/// A loaded file. What can be derived from it is worked out when it is first needed.
pub(crate) struct File {
    pub path: Name,
    pub flow: FileFlow,
    pub indexed_at: SystemTime,
    /// There is one for each unit.
    reversed: Vec<OnceCell<Reversed>>,
    line_starts: OnceCell<Vec<usize>>,
    globals: OnceCell<Globals>,
}

impl File {
    pub fn new(path: Name, flow: FileFlow, indexed_at: SystemTime) -> Self {
        Self {
            path,
            reversed: flow.units.iter().map(|_| OnceCell::new()).collect(),
            flow,
            indexed_at,
            line_starts: OnceCell::new(),
            globals: OnceCell::new(),
        }
    }

    /// The unit that `at` is in.
    pub fn placed(&self, at: At) -> &PlacedUnit {
        &self.flow.units[at.unit as usize]
    }

    pub fn value(&self, at: At) -> &Value {
        &self.placed(at).unit.values[at.index as usize]
    }

    pub fn statement(&self, at: At) -> &Statement {
        &self.placed(at).unit.statements[at.index as usize]
    }

    pub fn call(&self, at: At) -> &CallSite {
        &self.placed(at).unit.calls[at.index as usize]
    }

    pub fn function(&self, at: At) -> &Function {
        &self.placed(at).unit.functions[at.index as usize]
    }

    /// The symbols that the code graph ties `call` to.
    pub fn callees(&self, call: At) -> &Callees {
        &self.placed(call).callees[call.index as usize]
    }

    /// The symbol that `function` is, unless it has no name.
    pub fn symbol(&self, function: At) -> Option<&Name> {
        self.placed(function).symbols[function.index as usize].as_ref()
    }

    /// The symbol of the class that `function` constructs, if it is a constructor.
    pub fn constructed_class(&self, function: At) -> Option<&str> {
        if !self.function(function).is_constructor {
            return None;
        }
        let (class, _) = self.symbol(function)?.rsplit_once('.')?;
        Some(class)
    }

    /// The statement that `value` is in.
    pub fn statement_of(&self, value: At) -> At {
        value.with(self.value(value).statement)
    }

    /// The function that `value` is in.
    pub fn owner(&self, value: At) -> At {
        value.with(self.statement(self.statement_of(value)).function)
    }

    /// The line in the file at which `statement` starts.
    pub fn line_of(&self, statement: At) -> u32 {
        self.placed(statement).first_line + self.statement(statement).line
    }

    /// The values that `value` is an input of.
    pub fn outputs(&self, value: At) -> &[(u32, Via)] {
        &self.reversed(value).outputs[value.index as usize]
    }

    pub fn values_in(&self, statement: At) -> impl Iterator<Item = At> {
        let values = &self.reversed(statement).values[statement.index as usize];
        values.iter().map(move |value| statement.with(*value))
    }

    /// The statements whose running `statement` decides.
    pub fn dependents(&self, statement: At) -> &[u32] {
        &self.reversed(statement).dependents[statement.index as usize]
    }

    fn reversed(&self, at: At) -> &Reversed {
        self.reversed[at.unit as usize].get_or_init(|| Reversed::of(&self.placed(at).unit))
    }

    /// The unit and position of the global `name`, and of each function's view of it.
    pub fn global(&self, name: &str) -> &[(u32, u32)] {
        let globals = self.globals.get_or_init(|| globals_of(&self.flow));
        globals.get(name).map_or(&[], Vec::as_slice)
    }

    /// One line as it was analysed, trimmed and cut to a readable length.
    pub fn line_text(&self, line: u32) -> String {
        let source = &self.flow.source;
        let starts = self.line_starts.get_or_init(|| line_starts(source));
        let Some(start) = starts.get((line as usize).saturating_sub(1)) else {
            return String::new();
        };
        let text = source[*start..].lines().next().unwrap_or_default().trim();
        text[..text.floor_char_boundary(LONGEST_LINE)].to_owned()
    }
}

fn line_starts(source: &str) -> Vec<usize> {
    let mut starts = vec![0];
    starts.extend(source.match_indices('\n').map(|(at, _)| at + 1));
    starts
}

fn globals_of(flow: &FileFlow) -> Globals {
    let mut globals = Globals::new();
    for (position, PlacedUnit { unit, .. }) in (0..).zip(&flow.units) {
        for (index, value) in (0..).zip(&unit.values) {
            // In a nested function, an outer name may belong to the function around it.
            let is_outermost = unit.statements[value.statement as usize].function == 0;
            let name = match &value.kind {
                ValueKind::Global(name) => name,
                ValueKind::Outer(name) if position != 0 && is_outermost => name,
                _ => continue,
            };
            let views = globals.entry(name.clone()).or_default();
            views.push((position, index));
        }
    }
    globals
}

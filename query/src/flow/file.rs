//! One file's part of the code property graph, with the look-ups that questions need.
//!
//! Every position here was written by the analysis together with the lists that it points into, and
//! the store checks each record as it reads it. So indexing by one is always in range.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::SystemTime;

use graph::Name;
use graph::flow::{
    CallSite, Callees, FileFlow, Function, ParameterKind, PlacedUnit, Statement, Unit, Value,
    ValueKind, Via,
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
    /// The names of the variables that it assigns.
    assigned: HashSet<Name>,
}

impl Reversed {
    fn of(unit: &Unit) -> Self {
        let mut reversed = Self {
            outputs: vec![Vec::new(); unit.values.len()],
            values: vec![Vec::new(); unit.statements.len()],
            dependents: vec![Vec::new(); unit.statements.len()],
            assigned: HashSet::new(),
        };
        for (index, value) in (0..).zip(&unit.values) {
            reversed.values[value.statement as usize].push(index);
            if let ValueKind::Variable(name) = &value.kind {
                reversed.assigned.insert(name.clone());
            }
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

/// A loaded file. What can be derived from it is worked out when it is first needed.
pub(crate) struct File {
    pub path: Name,
    pub flow: FileFlow,
    pub indexed_at: SystemTime,
    /// There is one for each unit.
    reversed: Vec<OnceCell<Reversed>>,
    line_starts: OnceCell<Vec<usize>>,
    stored_fields: OnceCell<HashSet<Name>>,
}

impl File {
    pub fn new(path: Name, flow: FileFlow, indexed_at: SystemTime) -> Self {
        Self {
            path,
            reversed: flow.units.iter().map(|_| OnceCell::new()).collect(),
            flow,
            indexed_at,
            line_starts: OnceCell::new(),
            stored_fields: OnceCell::new(),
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

    /// The lines in the file that `statement` spans.
    pub fn lines_of(&self, statement: At) -> RangeInclusive<u32> {
        let first = self.line_of(statement);
        let last = self.placed(statement).first_line + self.statement(statement).end_line;
        first..=first.max(last)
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

    /// Whether `value` is in the code outside every function.
    pub fn is_at_top_level(&self, value: At) -> bool {
        value.unit == 0 && self.owner(value).index == 0
    }

    /// The parameter of `function` that gets what stands before the dot.
    pub fn receiver(&self, function: At) -> Option<At> {
        let first = self.function(function).parameters.first()?;
        match first.kind {
            ParameterKind::Receiver | ParameterKind::ExplicitReceiver => {
                Some(function.with(first.value))
            }
            _ => None,
        }
    }

    /// What `function` writes into the parameter with the value `parameter`, if anything.
    pub fn written(&self, function: At, parameter: u32) -> Option<At> {
        let exit = function.with(self.function(function).exit);
        let mut values = self.values_in(exit);
        values.find(|value| self.value(*value).kind == ValueKind::Written(parameter))
    }

    /// The values for what `call` may write into its arguments.
    pub fn effects(&self, call: At) -> impl Iterator<Item = At> {
        let values = &self.placed(call).unit.values;
        let following = self.call(call).value + 1..values.len() as u32;
        following
            .take_while(|index| matches!(values[*index as usize].kind, ValueKind::Effect(_)))
            .map(move |index| call.with(index))
    }

    /// The call that `value` is an argument, the result or an effect of.
    pub fn call_of(&self, value: At) -> Option<At> {
        match self.value(value).kind {
            ValueKind::Argument(call) | ValueKind::Call(call) => Some(value.with(call)),
            ValueKind::Effect(argument) => self.call_of(value.with(argument)),
            _ => None,
        }
    }

    /// A definition that `value` is a later state of, or else `value` itself.
    pub fn before_changes(&self, mut value: At) -> At {
        // What a variable held was computed before what was added to it, so it is the first input.
        while let ValueKind::Changed(_) = self.value(value).kind
            && let Some(&(earlier, _)) = self.value(value).inputs.first()
            && earlier < value.index
        {
            value = value.with(earlier);
        }
        value
    }

    /// Whether `value` is made straight from a closure.
    pub fn holds_a_closure(&self, value: At) -> bool {
        let mut inputs = self.value(value).inputs.iter();
        inputs
            .any(|(input, _)| matches!(self.value(value.with(*input)).kind, ValueKind::Closure(_)))
    }

    /// Whether the unit of `at` assigns a variable of this `name`.
    pub fn assigns(&self, at: At, name: &str) -> bool {
        self.reversed(at).assigned.contains(name)
    }

    /// Whether any code in the file assigns a field of this `name`.
    pub fn stores_field(&self, name: &str) -> bool {
        let fields = self.stored_fields.get_or_init(|| stored_fields(&self.flow));
        fields.contains(name)
    }

    /// The dotted name that an import binds `name` to.
    pub fn imported_as(&self, name: &str) -> Option<&str> {
        let (_, full_name) = self.flow.aliases.iter().find(|(alias, _)| alias == name)?;
        Some(full_name)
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

fn stored_fields(flow: &FileFlow) -> HashSet<Name> {
    let mut fields = HashSet::new();
    for value in flow.units.iter().flat_map(|placed| &placed.unit.values) {
        if let ValueKind::FieldWrite(_, field) = &value.kind {
            fields.insert(field.clone());
        }
    }
    fields
}

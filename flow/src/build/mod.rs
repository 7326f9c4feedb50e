//! Turns the form of an outermost function into a [`Unit`].

mod calls;
mod control;
mod objects;
mod values;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use graph::Name;
use graph::flow::{
    Branch, Function, Parameter, Statement, StatementKind, Unit, Value, ValueKind, Via,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::form::{Form, FunctionForm, Jump, Span};
use crate::node::{Node, Operation};
use crate::{dependence, reaching};
use control::Frame;
use objects::{Holder, Object, Variable};

/// The analyses need a bit for each write at each node. Past these a function is cut short.
const MOST_NODES: usize = 10_000;
const MOST_WRITES: usize = 20_000;
/// Forms visited in one unit. Each `finally` is visited once for each way out, and they can nest.
const MOST_STEPS: usize = 2_000_000;

/// Edges that have a start and no end yet.
type Exits = Vec<(usize, Branch)>;

/// An input, before it is known which definitions reach each read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Value(u32),
    Read(usize),
    /// It is no input, but says what a change to the expression would change.
    Object(Object),
}

type Sources = Vec<(Source, Via)>;

fn copy_of(value: u32) -> Sources {
    vec![(Source::Value(value), Via::Copy)]
}

/// A variable of the code around a function.
struct Capture {
    name: Name,
    variable: usize,
    value: u32,
}

/// A function that is being built.
#[derive(Default)]
struct Body {
    nodes: Vec<Node>,
    /// The operations of the next node.
    pending: Vec<Operation>,
    /// Whether one of the pending operations can throw.
    may_fail: bool,
    /// The edges that lead to the next node.
    frontier: Exits,
    frames: Vec<Frame>,
    returns: Exits,
    labels: FxHashMap<Name, usize>,
    gotos: Vec<(Name, Exits)>,
    results: Sources,
    /// The statements around this point.
    spans: Vec<Span>,
    scopes: Vec<FxHashMap<Name, usize>>,
    variables: Vec<Variable>,
    /// The values assigned to each variable.
    writes: Vec<Vec<u32>>,
    write_count: usize,
    /// Those that stand for a closure's. Earlier closures see them among the later changes.
    closure_writes: FxHashSet<u32>,
    /// The holders that variables had before an assignment replaced them.
    former_holders: Vec<(usize, Vec<Holder>)>,
    /// What the result of each call may be a part of.
    result_holders: FxHashMap<u32, Vec<Holder>>,
    /// What is added to the object of each parameter, by the parameter's value.
    parameter_changes: BTreeMap<u32, Sources>,
    change_count: usize,
    has_lost_changes: bool,
    /// Whether an object had more holders than are kept.
    has_lost_holders: Cell<bool>,
    captures: Vec<Capture>,
    is_cut: bool,
}

#[derive(Default)]
struct Builder {
    unit: Unit,
    body: Body,
    first_line: u32,
    /// For each value, what it is made from.
    sources: Vec<Sources>,
    /// For each read, the definitions that reach it.
    reads: Vec<Vec<u32>>,
    /// Values in statements that can't run.
    dead: Vec<u32>,
    steps: usize,
}

/// Builds and analyses `function` with the closures in it.
pub(crate) fn unit(function: &FunctionForm, is_top_level: bool) -> Unit {
    let mut builder = Builder {
        first_line: function.head.line,
        ..Builder::default()
    };
    builder.function(function, is_top_level);
    builder.finish()
}

impl Builder {
    /// Counts one more form. Returns false once the function is too large, and is cut short.
    fn take_step(&mut self) -> bool {
        self.steps += 1;
        self.body.is_cut |= self.steps > MOST_STEPS
            || self.body.nodes.len() > MOST_NODES
            || self.body.write_count > MOST_WRITES;
        !self.body.is_cut
    }

    fn new_value(&mut self, kind: ValueKind, sources: Sources) -> u32 {
        self.unit.values.push(Value {
            statement: 0,
            kind,
            inputs: Vec::new(),
        });
        self.sources.push(sources);
        self.unit.values.len() as u32 - 1
    }

    /// A value in the next node.
    fn compute(&mut self, kind: ValueKind, sources: Sources) -> u32 {
        let value = self.new_value(kind, sources);
        self.body.pending.push(Operation::Compute { value });
        value
    }

    /// Builds `form`, and returns its position and its finished body.
    fn function(&mut self, form: &FunctionForm, is_top_level: bool) -> (u32, Body) {
        let index = self.unit.functions.len();
        self.unit.functions.push(Function::default());
        let inner = Body {
            // The outer scope is for captured variables, and the inner one for the function's own.
            scopes: vec![FxHashMap::default(); 2],
            spans: vec![form.head.clone()],
            ..Body::default()
        };
        let outer = std::mem::replace(&mut self.body, inner);
        let parameters = self.enter(form);
        let value = self.emit(&form.body);
        self.body.results.extend(value);
        self.flush();
        self.jump(Jump::Return);
        self.join_gotos();

        self.body.frontier = std::mem::take(&mut self.body.returns);
        let receiver = form
            .parameters
            .first()
            .and_then(|(_, pattern)| pattern.name());
        let results = match receiver {
            Some(receiver) if form.is_constructor => self.emit(&Form::Read(receiver.clone())),
            _ => std::mem::take(&mut self.body.results),
        };
        let result = self.compute(ValueKind::Result, results);
        if is_top_level {
            self.export_globals();
        }
        if index == 0 {
            self.export_stores(is_top_level);
        }
        for (parameter, changes) in std::mem::take(&mut self.body.parameter_changes) {
            self.compute(ValueKind::Written(parameter), changes);
        }
        self.end_node(&Span::starting(form.end_line, ""), StatementKind::Exit);

        let mut body = std::mem::replace(&mut self.body, outer);
        let entry = self.unit.statements.len() as u32;
        self.analyse(&mut body, index as u32);
        self.unit.functions[index] = Function {
            name: form.name.clone(),
            entry,
            exit: self.unit.statements.len() as u32 - 1,
            parameters,
            result,
            is_constructor: form.is_constructor,
            is_cut: body.is_cut || body.has_lost_changes || body.has_lost_holders.get(),
        };
        (index as u32, body)
    }

    fn enter(&mut self, form: &FunctionForm) -> Vec<Parameter> {
        self.end_node(&form.head, StatementKind::Entry);
        for name in &form.locals {
            self.declare(name);
        }
        let mut parameters = Vec::new();
        for (kind, pattern) in &form.parameters {
            let value = self.compute(ValueKind::Parameter, Vec::new());
            let mut passed = copy_of(value);
            passed.push((Source::Object(Object::Parameter(value)), Via::Copy));
            self.bind(pattern, passed);
            parameters.push(Parameter {
                name: pattern.name().cloned().unwrap_or_default(),
                kind: *kind,
                value,
            });
        }
        // Unless a default branches, the parameters belong to the entry.
        if let [entry] = &mut self.body.nodes[..] {
            entry.operations.append(&mut self.body.pending);
        }
        parameters
    }

    /// Gives each variable that the top level writes a value by which functions can find it.
    fn export_globals(&mut self) {
        let variables = self.body.scopes.iter().flatten();
        let mut names: Vec<_> = variables
            .filter(|(_, variable)| !self.body.writes[**variable].is_empty())
            .map(|(name, _)| name.clone())
            .collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let sources = self.read(&name);
            self.compute(ValueKind::Global(name), sources);
        }
    }

    /// Gives each variable outside the unit a value for what the unit writes to it.
    fn export_stores(&mut self, is_top_level: bool) {
        for variable in 0..self.body.variables.len() {
            if !self.body.variables[variable].is_captured {
                continue;
            }
            let mut stored = std::mem::take(&mut self.body.variables[variable].changes);
            // An assignment at top level makes a variable of the file's own, and writes to no other.
            if !is_top_level {
                for &value in &self.body.writes[variable] {
                    if let ValueKind::Variable(_) = self.unit.values[value as usize].kind {
                        stored.extend(copy_of(value));
                    }
                }
            }
            if !stored.is_empty() {
                let name = self.body.variables[variable].name.clone();
                self.compute(ValueKind::Stored(name), stored);
            }
        }
    }

    /// Runs the analyses on a finished `body`, and moves its nodes into the unit as statements.
    fn analyse(&mut self, body: &mut Body, function: u32) {
        let captured = body.captures.iter().flat_map(|capture| {
            let Capture {
                variable, value, ..
            } = *capture;
            [
                Operation::Compute { value },
                Operation::Write { variable, value },
            ]
        });
        if let Some(entry) = body.nodes.first_mut() {
            entry.operations.splice(..0, captured);
        }
        let values = &self.unit.values;
        // A closure sees later changes through one value of its own, which keeps the pairs few.
        let is_read_late = |write: u32| {
            let is_change = matches!(values[write as usize].kind, ValueKind::Changed(_));
            !is_change && !body.closure_writes.contains(&write)
        };
        let variables = body.writes.len();
        let reached =
            reaching::resolve_reads(&body.nodes, variables, is_read_late, &mut self.reads);
        body.is_cut |= reached.is_cut;
        let controllers = dependence::controllers(&body.nodes, &reached.is_live);
        let offset = self.unit.statements.len();
        let nodes = std::mem::take(&mut body.nodes).into_iter();
        for ((node, controllers), is_live) in nodes.zip(controllers).zip(reached.is_live) {
            // A generator may never reach its exit, and still gives values.
            let is_dead = !is_live && node.kind != StatementKind::Exit;
            for operation in node.operations {
                if let Operation::Compute { value } = operation {
                    self.unit.values[value as usize].statement = self.unit.statements.len() as u32;
                    if is_dead {
                        self.dead.push(value);
                    }
                }
            }
            self.unit.statements.push(Statement {
                function,
                kind: node.kind,
                line: node.span.line.saturating_sub(self.first_line),
                end_line: node.span.end_line.saturating_sub(self.first_line),
                code: node.span.code,
                successors: node
                    .successors
                    .into_iter()
                    .map(|(next, branch)| ((offset + next) as u32, branch))
                    .collect(),
                controllers: controllers
                    .into_iter()
                    .map(|controller| (offset + controller) as u32)
                    .collect(),
            });
        }
    }

    fn finish(mut self) -> Unit {
        self.dead.sort_unstable();
        let is_live = |value: &u32| self.dead.binary_search(value).is_err();
        for (value, sources) in self.unit.values.iter_mut().zip(self.sources) {
            for (source, via) in sources {
                let definitions = match &source {
                    Source::Value(value) => std::slice::from_ref(value),
                    Source::Read(read) => &self.reads[*read],
                    Source::Object(_) => continue,
                };
                let live = definitions.iter().copied().filter(is_live);
                value.inputs.extend(live.map(|from| (from, via.clone())));
            }
            value.inputs.sort_unstable();
            value.inputs.dedup();
        }
        for at in 0..self.unit.calls.len() {
            if let Some(&(graph::flow::Slot::Callee, callee)) =
                self.unit.calls[at].arguments.first()
            {
                self.unit.calls[at].closures = closures_in(&self.unit, callee);
            }
        }
        self.unit
    }
}

/// The closures that `value` is a plain copy of.
fn closures_in(unit: &Unit, value: u32) -> Vec<u32> {
    let mut pending = VecDeque::from([value]);
    let mut seen = BTreeSet::from([value]);
    let mut closures = Vec::new();
    while let Some(copy) = pending.pop_front() {
        let Value { kind, inputs, .. } = &unit.values[copy as usize];
        if let ValueKind::Closure(function) = kind
            && !closures.contains(function)
        {
            closures.push(*function);
            continue;
        }
        for (from, via) in inputs {
            if *via == Via::Copy && seen.insert(*from) {
                pending.push_back(*from);
            }
        }
    }
    closures
}

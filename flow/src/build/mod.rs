//! Turns the form of an outermost function into a [`Unit`].

mod control;
mod values;

use graph::Name;
use graph::flow::{
    Branch, Function, Parameter, Statement, StatementKind, Unit, Value, ValueKind, Via,
};
use rustc_hash::FxHashMap;

use crate::form::{Form, FunctionForm, Jump, Span};
use crate::node::{Node, Operation};
use crate::{dependence, reaching};
use control::Frame;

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
}

type Sources = Vec<(Source, Via)>;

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
    may_fail: bool,
    frontier: Exits,
    frames: Vec<Frame>,
    returns: Exits,
    labels: FxHashMap<Name, usize>,
    gotos: Vec<(Name, Exits)>,
    results: Sources,
    /// The statements around this point.
    spans: Vec<Span>,
    scopes: Vec<FxHashMap<Name, usize>>,
    /// The values written to each variable.
    writes: Vec<Vec<u32>>,
    write_count: usize,
    captures: Vec<Capture>,
    is_cut: bool,
}

#[derive(Default)]
struct Builder {
    unit: Unit,
    body: Body,
    first_line: u32,
    /// For each value.
    sources: Vec<Sources>,
    /// For each read, the definitions that reach it.
    reads: Vec<Vec<u32>>,
    /// Values in statements that can't run.
    dead: Vec<u32>,
    steps: usize,
}

pub(crate) fn unit(function: &FunctionForm, is_top_level: bool) -> Unit {
    let mut builder = Builder {
        first_line: function.head.line,
        ..Builder::default()
    };
    builder.function(function, is_top_level);
    builder.finish()
}

impl Builder {
    /// Whether the function has room for another form.
    fn has_room(&mut self) -> bool {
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
        let outer = std::mem::replace(
            &mut self.body,
            Body {
                scopes: vec![FxHashMap::default(); 2],
                spans: vec![form.head.clone()],
                ..Body::default()
            },
        );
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
            .and_then(|(_, pattern)| pattern.name())
            .filter(|_| form.is_constructor);
        let results = match receiver {
            Some(receiver) => self.emit(&Form::Read(receiver.clone())),
            None => std::mem::take(&mut self.body.results),
        };
        let result = self.compute(ValueKind::Result, results);
        if is_top_level {
            self.offer_globals();
        }
        self.seal(&Span::starting(form.end_line, ""), StatementKind::Exit);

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
            is_cut: body.is_cut,
        };
        (index as u32, body)
    }

    fn enter(&mut self, form: &FunctionForm) -> Vec<Parameter> {
        self.seal(&form.head, StatementKind::Entry);
        for name in &form.locals {
            self.declare(name);
        }
        let mut parameters = Vec::new();
        for (kind, pattern) in &form.parameters {
            let value = self.compute(ValueKind::Parameter, Vec::new());
            self.bind(pattern, vec![(Source::Value(value), Via::Copy)]);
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

    fn offer_globals(&mut self) {
        let mut names = Vec::from_iter(
            self.body
                .scopes
                .iter()
                .flatten()
                .filter(|(_, variable)| !self.body.writes[**variable].is_empty())
                .map(|(name, _)| name.clone()),
        );
        names.sort_unstable();
        names.dedup();
        for name in names {
            let sources = self.read(&name, false);
            self.compute(ValueKind::Global(name), sources);
        }
    }

    fn analyse(&mut self, body: &mut Body, function: u32) {
        let captured = body.captures.iter().flat_map(
            |&Capture {
                 variable, value, ..
             }| {
                [
                    Operation::Compute { value },
                    Operation::Write { variable, value },
                ]
            },
        );
        if let Some(entry) = body.nodes.first_mut() {
            entry.operations.splice(..0, captured);
        }
        let reached = reaching::resolve_reads(&body.nodes, body.writes.len(), &mut self.reads);
        body.is_cut |= reached.is_cut;
        let controllers = dependence::controllers(&body.nodes, &reached.is_live);
        let offset = self.unit.statements.len();
        for ((node, controllers), is_live) in std::mem::take(&mut body.nodes)
            .into_iter()
            .zip(controllers)
            .zip(reached.is_live)
        {
            for operation in node.operations {
                if let Operation::Compute { value } = operation {
                    self.unit.values[value as usize].statement = self.unit.statements.len() as u32;
                    // A generator may never reach its exit, and still gives values.
                    self.dead
                        .extend((!is_live && node.kind != StatementKind::Exit).then_some(value));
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
                };
                value.inputs.extend(
                    definitions
                        .iter()
                        .copied()
                        .filter(is_live)
                        .map(|from| (from, via.clone())),
                );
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
    const MOST_COPIES: usize = 32;
    let (mut copies, mut closures, mut next) = (vec![value], Vec::new(), 0);
    while let Some(&copy) = copies.get(next).filter(|_| next < MOST_COPIES) {
        let Value { kind, inputs, .. } = &unit.values[copy as usize];
        match kind {
            ValueKind::Closure(function) if !closures.contains(function) => {
                closures.push(*function)
            }
            _ => copies.extend(
                inputs
                    .iter()
                    .take(MOST_COPIES)
                    .filter(|(_, via)| *via == Via::Copy)
                    .map(|(from, _)| *from),
            ),
        }
        next += 1;
    }
    closures
}

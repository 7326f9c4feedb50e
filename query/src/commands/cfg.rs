//! `cfg`: the control-flow graph of a function.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::{EnumValueParser, TypedValueParser};
use graph::flow::{Branch, StatementKind, ValueKind};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::diagram::{self, DiagramFormat};
use crate::failure::Result;
use crate::flow::file::At;
use crate::flow::model::Model;
use crate::limits::{self, Checked};
use crate::options::Drawing;
use crate::report::{MergeRule, Report, entry};
use crate::results::flow::{FlowAnswer, Step};
use crate::text::{BOLD, DIM, PLAIN, Writer};

/// Half a graph is of little use, so the page is longer than that of other lists.
const USUAL_NODES: usize = 500;

/// Show a function's control-flow graph
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CfgCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    #[arg(verbatim_doc_comment)]
    pub symbol: String,
    /// How to write it
    #[arg(long, default_value = "text")]
    #[arg(value_parser = EnumValueParser::<Drawing>::new().map(DiagramFormat::from))]
    #[serde(default, deserialize_with = "drawing")]
    #[schemars(with = "Drawing")]
    pub format: DiagramFormat,
}

/// Here the plain form is called `text`, as it is for calls.
fn drawing<'de, D: Deserializer<'de>>(json: D) -> std::result::Result<DiagramFormat, D::Error> {
    Drawing::deserialize(json).map(DiagramFormat::from)
}

/// A node of a control-flow graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ControlNode {
    /// Its number in this answer.
    pub id: u32,
    /// What it is.
    pub kind: StatementKind,
    /// Its place.
    #[serde(flatten)]
    pub step: Step,
    /// What may run next.
    pub successors: Vec<Successor>,
    /// The nodes that decide whether it runs.
    pub controlled_by: Vec<u32>,
    /// The definitions that reach the variables that it uses.
    pub definitions: Vec<Reaching>,
}

/// An edge of a control-flow graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Successor {
    /// The node that it leads to.
    pub id: u32,
    /// When it is taken.
    pub when: Branch,
}

/// A definition that reaches a use.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Reaching {
    /// The variable.
    pub variable: String,
    /// The node that defines it.
    pub id: u32,
    /// That node's line.
    pub line: u32,
}

impl CfgCommand {
    /// Asks for the control-flow graph of `symbol`, as a list of nodes.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
            ..Self::default()
        }
    }
}

impl CommandDefinition for CfgCommand {
    const NAME: &'static str = "cfg";
    const OFFERED: Offered = Offered::Http;
    type Output = FlowAnswer<ControlNode>;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        let reader = context.flow()?;
        let ids = reader.code.targets(&self.symbol)?.ids();
        let model = Model::new(&reader.program);
        let mut nodes = Vec::new();
        for id in &ids {
            match reader.program.function_of(id)? {
                Some(function) => add_nodes(&model, function, &mut nodes)?,
                None => reader.warn_of_absence(&format!("function for {id}"), &id.path),
            }
        }
        let mut suggestions = None;
        if ids.is_empty() {
            suggestions = Some(reader.code.suggest_symbols(&self.symbol)?);
        }
        let diagram = diagram_of(&nodes, self.format);
        let list = reader.page.by_default(USUAL_NODES).cut(nodes);
        let mut answer = reader.finish(list, suggestions);
        answer.diagram = diagram;
        Ok(answer)
    }
}

/// Gives the statements of one function their numbers in the answer.
struct Numbering {
    statements: RangeInclusive<u32>,
    first_id: u32,
}

impl Numbering {
    fn id(&self, statement: u32) -> u32 {
        statement - self.statements.start() + self.first_id
    }
}

/// Adds a node for each statement of `function`.
fn add_nodes(model: &Model<'_>, function: At, nodes: &mut Vec<ControlNode>) -> Result<()> {
    let program = model.program;
    program.note_limits_of(function);
    let file = program.file(function);
    let numbering = Numbering {
        statements: file.function(function).entry..=file.function(function).exit,
        first_id: nodes.len() as u32,
    };
    let successor = |&(next, when): &(u32, Branch)| Successor {
        id: numbering.id(next),
        when,
    };
    for index in numbering.statements.clone() {
        let at = function.with(index);
        let statement = file.statement(at);
        let controllers = statement.controllers.iter();
        nodes.push(ControlNode {
            id: numbering.id(index),
            kind: statement.kind,
            step: Step {
                code: statement.code.to_string(),
                ..program.step(at)
            },
            successors: statement.successors.iter().map(successor).collect(),
            controlled_by: controllers.map(|other| numbering.id(*other)).collect(),
            definitions: definitions_reaching(model, at, &numbering)?,
        });
    }
    Ok(())
}

/// The definitions in the same function that reach the variables that `statement` uses.
fn definitions_reaching(
    model: &Model<'_>,
    statement: At,
    numbering: &Numbering,
) -> Result<Vec<Reaching>> {
    let file = model.program.file(statement);
    let inputs_of = |value: At| {
        let inputs = file.value(value).inputs.iter();
        inputs.map(move |(input, _)| value.with(*input))
    };
    // A change to an object also changes its other names, which the statement doesn't use.
    let is_change = |value: &At| matches!(file.value(*value).kind, ValueKind::Changed(_));
    let uses = file.values_in(statement).filter(|value| !is_change(value));
    let mut pending: Vec<_> = uses.flat_map(inputs_of).collect();
    let mut seen = HashSet::new();
    let mut definitions = BTreeSet::new();
    while let Some(at) = pending.pop() {
        if !seen.insert(at) {
            continue;
        }
        let input = file.value(at);
        let name = match &input.kind {
            ValueKind::Variable(name) | ValueKind::FieldWrite(name, _) => name,
            ValueKind::Changed(name) if model.is_visible_change(at)? => name,
            ValueKind::Changed(_) => {
                pending.extend(inputs_of(at));
                continue;
            }
            _ => continue,
        };
        let is_made_up_by_the_analysis = name.starts_with('<');
        if is_made_up_by_the_analysis || !numbering.statements.contains(&input.statement) {
            continue;
        }
        definitions.insert(Reaching {
            variable: name.to_string(),
            id: numbering.id(input.statement),
            line: file.line_of(at.with(input.statement)),
        });
    }
    Ok(definitions.into_iter().collect())
}

/// The whole graph for Graphviz or Mermaid, if `format` is one of them.
fn diagram_of(nodes: &[ControlNode], format: DiagramFormat) -> Option<String> {
    if format == DiagramFormat::Ascii {
        return None;
    }
    let labels = nodes.iter().map(|node| match node.kind {
        StatementKind::Exit => format!("{}: exit", node.step.line),
        _ => format!("{}: {}", node.step.line, node.step.code),
    });
    let mut edges = Vec::new();
    for node in nodes {
        for successor in &node.successors {
            let label = match successor.when {
                Branch::Next => "",
                when => when.name(),
            };
            edges.push((node.id as usize, successor.id as usize, label));
        }
    }
    Some(diagram::drawn(format, labels, edges.into_iter()))
}

entry!(ControlNode, step.mark.repo);

impl ControlNode {
    fn write(&self, out: &mut Writer<'_>) {
        let step = &self.step;
        if self.kind == StatementKind::Entry {
            out.blank_line();
            out.stale_tag(step.mark.stale)
                .place(&step.mark.path, step.line)
                .put(BOLD, &format!("  {}", step.function))
                .end();
        }
        let number = format!("#{}", self.id);
        out.put(DIM, &format!("{number:>5} {:>5}  ", step.line));
        if step.code.is_empty() {
            out.put(PLAIN, self.kind.name());
        } else {
            out.put(PLAIN, &step.code);
        }
        let edge = |next: &Successor| match next.when {
            Branch::Next => format!("#{}", next.id),
            when => format!("#{} if {}", next.id, when.name()),
        };
        let edges: Vec<_> = self.successors.iter().map(edge).collect();
        if !edges.is_empty() {
            out.put(DIM, &format!("  -> {}", edges.join(", ")));
        }
        out.end();
    }
}

impl Report for FlowAnswer<ControlNode> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        if let Some(diagram) = &self.diagram
            && self.matches.list.total > 0
        {
            out.lines(diagram);
            return;
        }
        for node in &self.matches.list.results {
            node.write(out);
        }
        self.write_end(out);
    }
}

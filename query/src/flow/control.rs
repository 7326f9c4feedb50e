//! `cfg`: the control-flow graph of a function.

use std::collections::BTreeSet;

use graph::flow::{Branch, StatementKind, ValueKind};

use super::FlowReader;
use super::program::At;
use super::results::{ControlNode, Reaching, Successor};
use crate::failure::Result;
use crate::{Data, DiagramFormat, diagram};

const USUAL_NODES: usize = 500;

impl FlowReader<'_> {
    pub fn cfg(&self, symbol: &str, format: DiagramFormat) -> Result<Data> {
        let (ids, mut nodes) = (self.code.targets(symbol)?.ids(), Vec::new());
        for id in &ids {
            match self.program.function_of(id)? {
                Some(function) => self.add_nodes(function, &mut nodes),
                None => self.warn_of_absence(&format!("function for {id}"), &id.path),
            }
        }
        let label = |node: &ControlNode| {
            format!(
                "{}: {}",
                node.step.line,
                if node.kind == StatementKind::Exit {
                    "exit"
                } else {
                    &node.step.code
                }
            )
        };
        let edge = |from: u32, to: &Successor| {
            (
                from as usize,
                to.id as usize,
                if to.when == Branch::Next {
                    ""
                } else {
                    to.when.name()
                },
            )
        };
        let edges = nodes
            .iter()
            .flat_map(|node| node.successors.iter().map(|to| edge(node.id, to)));
        let diagram = (format != DiagramFormat::Ascii)
            .then(|| diagram::drawn(format, nodes.iter().map(label), edges));
        let suggestions = ids
            .is_empty()
            .then(|| self.code.suggest_symbols(symbol))
            .transpose()?;
        // Half a graph is of little use, so the page is longer than that of other lists.
        let page = crate::Page {
            limit: self.page.limit.or(Some(USUAL_NODES)),
            ..self.page
        };
        let mut answer = self.finish(page.cut(nodes), suggestions);
        answer.diagram = diagram;
        Ok(Data::ControlFlow(answer))
    }

    fn add_nodes(&self, function: At, nodes: &mut Vec<ControlNode>) {
        self.program.note_limits_of(function);
        let (file, offset) = (self.program.file(function), nodes.len() as u32);
        let own = file.function(function).entry..=file.function(function).exit;
        let id = |statement: u32| statement - own.start() + offset;
        for at in own.clone().map(|index| function.with(index)) {
            let statement = file.statement(at);
            let inputs = file.reversed(at).values[at.index as usize]
                .iter()
                .flat_map(|value| &file.value(at.with(*value)).inputs);
            let mut definitions = BTreeSet::new();
            for input in inputs.map(|(from, _)| file.value(at.with(*from))) {
                if let ValueKind::Variable(name) | ValueKind::FieldWrite(name, _) = &input.kind
                    && !name.starts_with('<')
                    && own.contains(&input.statement)
                {
                    let line =
                        file.placed(at).first_line + file.statement(at.with(input.statement)).line;
                    definitions.insert(Reaching {
                        variable: name.to_string(),
                        id: id(input.statement),
                        line,
                    });
                }
            }
            let mut step = self.program.step(at, None);
            step.code = statement.code.to_string();
            nodes.push(ControlNode {
                id: id(at.index),
                kind: statement.kind,
                step,
                successors: statement
                    .successors
                    .iter()
                    .map(|&(next, when)| Successor { id: id(next), when })
                    .collect(),
                controlled_by: statement.controllers.iter().copied().map(id).collect(),
                definitions: definitions.into_iter().collect(),
            });
        }
    }
}

//! `path`.

use std::collections::HashMap;

use clap::Args;
use graph::{EdgeKind, NodeId};
use heal::GapKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::{Direction, Reached, Reader, Walk, call_diagram};
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::options::View;
use crate::page::{Matches, Pager};
use crate::report::{Join, MergeRule, Report, Tag};
use crate::results::relations::Call;
use crate::results::symbols::Hit;
use crate::text::{Writer, counted};

/// Show the shortest chain of calls from one symbol to another
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PathCommand {
    /// The symbol that the chain starts in
    pub from: String,
    /// The symbol that it ends at
    pub to: String,
    /// Which calls count, and how they are shown.
    #[command(flatten)]
    #[serde(flatten)]
    pub view: View,
}

impl PathCommand {
    /// Asks how `from` comes to call `to`.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            view: View::default(),
        }
    }
}

/// The shortest chain of calls between two symbols.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Chain {
    /// The callers in order, each with its calls of the next. Empty if there is no chain.
    #[serde(flatten)]
    pub matches: Matches<Call>,
    /// What the last of them calls.
    pub end: Option<Hit>,
    /// With `--format`, the chain as a diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
}

impl CommandDefinition for PathCommand {
    const NAME: &'static str = "path";
    const OFFERED: Offered =
        Offered::Tool("Show the shortest chain of calls from one symbol to another.");
    type Output = Chain;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.from)?;
        limits::text("symbol", &self.to)
    }

    fn run(&self, context: &Context<'_>) -> Result<Chain> {
        let code = context.code()?;
        let sources = code.targets(&self.from)?.ids();
        let goals = code.targets(&self.to)?.ids();
        let mut suggestions = code.suggestions_unless(&sources, &self.from)?;
        if suggestions.is_none() {
            suggestions = code.suggestions_unless(&goals, &self.to)?;
        }
        let mut reached = Vec::new();
        if suggestions.is_none() {
            // The walk goes backwards, because only a method knows which interfaces lead to it.
            let direction = Direction::Callers(&[EdgeKind::Calls]);
            let mut walk = Walk::new(direction, usize::MAX, self.view.no_tests)
                .with_details_of(code.view.nearest());
            walk.goals = &sources;
            reached = walk.from(code.graph, goals.clone())?;
        }
        if suggestions.is_none() && !reached.iter().any(|found| sources.contains(&found.node)) {
            note_broken_chains(&code, goals, &reached)?;
        }
        let (steps, end) = trace(reached, &sources);
        let end = code.hits(end.as_slice())?.pop();
        let list = code.call_list(steps)?;
        Ok(Chain {
            diagram: call_diagram(self.view.format, end.as_slice(), &list.results, true),
            matches: Matches { list, suggestions },
            end,
        })
    }
}

/// Notes the uses that are no resolved calls, and by which a chain may still lead to `goals`.
fn note_broken_chains(code: &Reader<'_>, goals: Vec<NodeId>, reached: &[Reached]) -> Result<()> {
    /// Looking further would find a gap for nearly any pair.
    const MOST_EXAMINED: usize = 50;
    let callers = reached.iter().map(|found| found.node.clone());
    let nodes: Vec<_> = goals
        .into_iter()
        .chain(callers)
        .take(MOST_EXAMINED)
        .collect();
    let mut functions = code.view.nearest().symbols(&nodes)?;
    functions.retain(|symbol| symbol.kind.is_function());
    let ids: Vec<_> = functions
        .iter()
        .map(|function| function.id.clone())
        .collect();
    let passed_on = code.graph.edges_into(&ids, &[EdgeKind::References])?;
    let count = passed_on.len() + code.unresolved_uses(&functions, None)?.len();
    let hint = format!(
        "a chain may lead through {} of the end or its callers that is no resolved call; `impact` follows those",
        counted(count, "use")
    );
    code.note_gap(GapKind::Unresolved, count, hint);
    Ok(())
}

/// The steps from the nearest of `sources` to where the walk began, and the node there.
fn trace(reached: Vec<Reached>, sources: &[NodeId]) -> (Vec<Reached>, Option<NodeId>) {
    let first = reached.iter().find(|found| sources.contains(&found.node));
    let mut next = first.map(|found| found.node.clone());
    let mut by_node = HashMap::new();
    for found in reached {
        by_node.insert(found.node.clone(), found);
    }
    let mut steps = Vec::new();
    let mut end = None;
    while let Some(node) = next.take()
        && let Some(mut step) = by_node.remove(&node)
    {
        if let Some(callee) = step.keep_first_way() {
            if step.depth == 1 {
                end = Some(callee);
            } else {
                next = Some(callee);
            }
        }
        steps.push(step);
    }
    (steps, end)
}

impl Report for Chain {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        if let Some(diagram) = &self.diagram {
            return out.lines(diagram);
        }
        for step in &self.matches.list.results {
            step.write(out, false);
        }
        match (&self.end, &self.matches.suggestions) {
            (Some(end), _) => end.write(out).end(),
            (None, Some(names)) => out.no_match(names),
            (None, None) => out.line("No chain of resolved calls leads there."),
        }
    }
}

impl Tag for Chain {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        if let Some(end) = &mut self.end {
            end.tag(repo);
        }
    }
}

impl Join for Chain {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        if self.end.is_none() {
            self.end = other.end;
        }
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.matches.cut(pager);
    }
}

//! `path`.

use std::collections::HashMap;

use clap::Args;
use graph::repository_paths::node_shown_in;
use graph::{EdgeKind, NodeId, Symbol};
use heal::GapKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::{Direction, Reached, Reader, Searched, Targets, Walk, Walkable, call_diagram};
use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::joined::{Joined, Member};
use crate::limits::{self, Checked};
use crate::options::{Drawing, View};
use crate::page::{List, Matches, Page, Pager};
use crate::report::{Join, MergeRule, Report, Tag};
use crate::repositories::Repositories;
use crate::results::relations::Call;
use crate::results::symbols::Hit;
use crate::text::{Writer, counted};

/// How many of the end's callers are searched for gaps. More would give one for nearly any pair.
const MOST_EXAMINED: usize = 50;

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
            reached = self.walk_back(&code, &sources, goals.clone())?;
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

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_together(repositories, page, |asked| {
            let joined = Joined::open(asked)?;
            let Some(parts) = self.crossing_chain(&joined)? else {
                let mut each = Vec::new();
                for member in &joined.members {
                    each.push((member.name.to_string(), self.run(member.context)?));
                }
                return Ok(Combined::each(each, page));
            };
            if self.view.format == Drawing::Text && parts.len() > 1 {
                return Ok(Combined::each(parts, page));
            }
            Ok(Combined::merged(parts, page, |all: &mut Chain| {
                let steps = &all.matches.list.results;
                all.diagram = call_diagram(self.view.format, all.end.as_slice(), steps, true);
            }))
        })
    }
}

impl PathCommand {
    /// The walk goes backwards, because only a method knows which interfaces lead to it.
    fn walk_back(
        &self,
        searched: &dyn Searched,
        sources: &[NodeId],
        goals: Vec<NodeId>,
    ) -> Result<Vec<Reached>> {
        let direction = Direction::Callers(&[EdgeKind::Calls]);
        let mut walk = Walk::new(direction, usize::MAX, self.view.no_tests);
        walk.goals = sources;
        Ok(searched.walk(&walk, goals)?)
    }

    /// The shortest chain, in one part for each stretch that lies in one repository. `None` if
    /// each repository can answer alone, as when that chain never leaves one.
    fn crossing_chain(&self, joined: &Joined<'_>) -> Result<Option<Vec<(String, Chain)>>> {
        let (sources, _) = joined.all_targets(&joined.each(|code| code.targets(&self.from))?);
        let own_goals = joined.each(|code| code.targets(&self.to))?;
        let (goals, _) = joined.all_targets(&own_goals);
        if sources.is_empty() || goals.is_empty() {
            return Ok(None);
        }
        let reached = self.walk_back(joined, &sources, goals)?;
        if !reached.iter().any(|found| sources.contains(&found.node)) {
            note_broken_crossings(joined, &own_goals, reached)?;
            let name = joined.members[0].name.to_string();
            return Ok(Some(vec![(
                name,
                Chain::of_steps(Page::default().cut(Vec::new())),
            )]));
        }

        let (steps, end) = trace(reached, &sources);
        let Some(end) = end else {
            return Ok(None);
        };
        let mut stretches = Vec::<(usize, Vec<Reached>)>::new();
        let steps = steps
            .into_iter()
            .map(|step| (step.node.clone(), Some(step)));
        for (node, step) in steps.chain([(end.clone(), None)]) {
            let Some((position, _)) = joined.locate(&node.path) else {
                continue;
            };
            match stretches.last_mut() {
                Some((last, stretch)) if *last == position => stretch.extend(step),
                _ => stretches.push((position, Vec::from_iter(step))),
            }
        }
        if stretches.len() == 1 {
            return Ok(None);
        }
        let last = stretches.len() - 1;
        let mut parts = Vec::new();
        for (number, (position, mut stretch)) in stretches.into_iter().enumerate() {
            let Member { name, code, .. } = &joined.members[position];
            Reached::show_in(name, &mut stretch);
            let mut part = Chain::of_steps(code.call_list(stretch)?);
            if number == last {
                part.end = code.hits(&[node_shown_in(name, &end)])?.pop();
            }
            parts.push((name.to_string(), part));
        }
        Ok(Some(parts))
    }
}

impl Chain {
    fn of_steps(list: List<Call>) -> Self {
        Self {
            matches: Matches {
                list,
                suggestions: None,
            },
            end: None,
            diagram: None,
        }
    }
}

/// Notes in each repository the uses by which a chain may still lead to the `goals` of any.
fn note_broken_crossings(
    joined: &Joined<'_>,
    goals: &[Targets],
    reached: Vec<Reached>,
) -> Result<()> {
    let (mut nodes, _) = joined.all_targets(goals);
    nodes.extend(reached.iter().map(|found| found.node.clone()));
    nodes.truncate(MOST_EXAMINED);
    let functions = functions_among(joined, &nodes)?;
    let ids: Vec<_> = functions.iter().map(|one| one.id.clone()).collect();
    let passed_on = joined.edges_into(&ids, &[EdgeKind::References])?;
    for (position, member) in joined.members.iter().enumerate() {
        let is_own = |path: &str| joined.locate(path).is_some_and(|(at, _)| at == position);
        let mut unresolved = member.code.unresolved_uses(&functions, None)?;
        let elsewhere = joined.elsewhere(position, &[], &functions)?;
        elsewhere.add_to(Vec::new(), &mut unresolved);
        unresolved.sort();
        unresolved.dedup();
        let passed_on = passed_on.iter().filter(|edge| is_own(&edge.path));
        note_other_uses(&member.code, passed_on.count() + unresolved.len());
    }
    Ok(())
}

fn functions_among(searched: &dyn Searched, nodes: &[NodeId]) -> Result<Vec<Symbol>> {
    let mut functions = searched.definitions(nodes)?;
    functions.retain(|symbol| symbol.kind.is_function());
    Ok(functions)
}

/// Notes the uses that are no resolved calls, and by which a chain may still lead to `goals`.
fn note_broken_chains(code: &Reader<'_>, goals: Vec<NodeId>, reached: &[Reached]) -> Result<()> {
    let callers = reached.iter().map(|found| found.node.clone());
    let nodes: Vec<_> = goals
        .into_iter()
        .chain(callers)
        .take(MOST_EXAMINED)
        .collect();
    let functions = functions_among(code, &nodes)?;
    let ids: Vec<_> = functions
        .iter()
        .map(|function| function.id.clone())
        .collect();
    let passed_on = code.graph.edges_into(&ids, &[EdgeKind::References])?;
    let count = passed_on.len() + code.unresolved_uses(&functions, None)?.len();
    note_other_uses(code, count);
    Ok(())
}

fn note_other_uses(code: &Reader<'_>, count: usize) {
    let hint = format!(
        "a chain may lead through {} of the end or its callers that is no resolved call; `impact` follows those",
        counted(count, "use")
    );
    code.note_gap(GapKind::Unresolved, count, hint);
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
            // The chain goes on in the next repository.
            (None, None) if self.matches.list.total > 0 => {}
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

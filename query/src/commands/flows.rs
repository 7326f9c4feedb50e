//! `flows`: the ways from what one call returns into an argument of another.

use std::collections::{BTreeSet, HashSet};

use clap::Args;
use graph::flow::{Slot, ValueKind, last_name};
use graph::naming::segments;
use graph::{EdgeKind, Name, NodeId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::flow::FlowReader;
use crate::flow::file::At;
use crate::flow::model::{Model, Unfollowed};
use crate::flow::program::Program;
use crate::flow::traversal::{MOST_STATES, Rules, Traversal};
use crate::limits::{self, Checked, MOST_CHOICES, not_blank};
use crate::page::List;
use crate::report::{MergeRule, Report, entry};
use crate::results::flow::{FlowAnswer, Step};
use crate::results::mark::{Mark, StaleCause};
use crate::text::{DIM, Writer};

/// Summaries are shared, so a path can be far longer than the search that found it.
const LONGEST_PATH: usize = 5000;

/// Trace what one function returns into the arguments of another
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FlowsCommand {
    /// A symbol, or an outside name such as `input`
    #[arg(long, value_name = "NAME")]
    pub from: String,
    /// A symbol, or an outside name such as `os.system`
    #[arg(long, value_name = "NAME")]
    pub to: String,
    /// Leave out what passes through a call of this; may be repeated
    #[arg(long, value_name = "NAME")]
    #[serde(default)]
    pub not_through: Vec<String>,
}

/// One way from a call of the source to a call of the sink: the shortest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Flow {
    /// The line of the source's call.
    pub line: u32,
    /// Its file. It is stale if any step is.
    #[serde(flatten)]
    pub mark: Mark,
    /// Each line on the way, from the source to the sink.
    pub steps: Vec<Step>,
}

impl FlowsCommand {
    /// Asks how what the calls of `from` return gets into the arguments of `to`.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            not_through: Vec::new(),
        }
    }
}

impl CommandDefinition for FlowsCommand {
    const NAME: &'static str = "flows";
    const OFFERED: Offered = Offered::Tool(
        "Trace values from what one function returns into the arguments of another, step by step.",
    );
    type Output = FlowAnswer<Flow>;

    fn check_limits(&self) -> Checked {
        limits::text("name", &self.from)?;
        limits::text("name", &self.to)?;
        limits::list("name", &self.not_through, MOST_CHOICES)
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        let reader = context.flow()?;
        let sources = calls_named(&reader, &self.from)?;
        note_unanalysed_calls(&reader, &self.from)?;
        let sinks = BTreeSet::from_iter(calls_named(&reader, &self.to)?);
        let mut barriers = HashSet::new();
        for name in &self.not_through {
            barriers.extend(calls_named(&reader, name)?);
        }
        let (list, unfollowed) = search(&reader, &sources, &sinks, &barriers)?;
        let suggestions = if sources.is_empty() {
            Some(reader.code.suggest_symbols(&self.from)?)
        } else if sinks.is_empty() {
            Some(reader.code.suggest_symbols(&self.to)?)
        } else {
            None
        };
        let mut answer = reader.finish(list, suggestions);
        reader.add_unfollowed(&mut answer, unfollowed);
        Ok(answer)
    }
}

/// The calls that `text` names, by the symbols that they reach or as they are written. They are
/// sorted by file and line.
fn calls_named(reader: &FlowReader<'_>, text: &str) -> Result<Vec<At>> {
    let program = &reader.program;
    let wanted = segments_of(not_blank("name", text)?);
    let ids: HashSet<NodeId> = reader.code.targets(text)?.ids().into_iter().collect();
    let mut last_names: BTreeSet<_> = ids.iter().map(|id| last_name(&id.symbol)).collect();
    last_names.extend(wanted.last());

    let mut named = HashSet::new();
    for name in last_names {
        for call in program.calls_beside(name)? {
            let file = program.file(call);
            let site = file.call(call);
            if file.callees(call).known.iter().any(|id| ids.contains(id))
                || ends_with_segments(&site.written, &wanted)
                || ends_with_segments(&file.flow.spelled_out(site), &wanted)
            {
                named.insert(call);
            }
        }
    }
    if named.is_empty() {
        reader.code.warn(format!("the cpg has no call of `{text}`"));
    }
    let mut calls = Vec::from_iter(named);
    calls.sort_by_cached_key(|&call| {
        let file = program.file(call);
        let line = file.placed(call).first_line + file.call(call).line;
        (file.path.clone(), line, call.unit, call.index)
    });
    Ok(calls)
}

/// Records a limit for each place that calls `text` and was not analysed whole. A flow may start
/// there unseen.
fn note_unanalysed_calls(reader: &FlowReader<'_>, text: &str) -> Result<()> {
    let graph = reader.code.graph;
    let ids = reader.code.targets(text)?.ids();
    let edges = graph.edges_into(&ids, &[EdgeKind::Calls])?;
    let mut callers: BTreeSet<_> = edges.into_iter().map(|edge| edge.from).collect();
    if ids.is_empty()
        && let Some(name) = segments_of(text).last()
    {
        let calls = graph.unresolved_calls_named(name)?;
        callers.extend(calls.into_iter().map(|call| call.from));
    }
    for caller in callers {
        let path = &caller.path;
        if !extract::has_flow(path) {
            let limit = format!("the cpg doesn't cover {path}, which calls `{text}`");
            reader.program.note_limit(limit);
        } else if let Some(function) = reader.program.function_of(&caller)? {
            reader.program.note_limits_of(function);
        }
    }
    Ok(())
}

/// The names in `text`, without the marks of a call or a macro.
fn segments_of(text: &str) -> Vec<&str> {
    segments(text.trim().trim_end_matches("()").trim_end_matches('!'))
}

fn ends_with_segments(written: &str, wanted: &[&str]) -> bool {
    let last = written.rsplit('.').take(wanted.len());
    !wanted.is_empty() && last.eq(wanted.iter().rev().copied())
}

/// One page of the flows from the calls `sources` to the calls `sinks`, and the places where
/// others may go unseen.
fn search(
    reader: &FlowReader<'_>,
    sources: &[At],
    sinks: &BTreeSet<At>,
    barriers: &HashSet<At>,
) -> Result<(List<Flow>, Vec<Unfollowed>)> {
    let program = &reader.program;
    if sources.is_empty() || sinks.is_empty() {
        return Ok((reader.page.cut(Vec::new()), Vec::new()));
    }
    let model = Model::new(program);
    let forward = Rules {
        is_forward: true,
        follows_control: false,
        crosses_calls: true,
        is_barrier: &|call| barriers.contains(&call),
        admits: &|_| true,
    };
    // One pass from all sources finds where their values get lost, whether or not a sink is near.
    let returned: Vec<_> = sources.iter().map(|it| result_of(program, *it)).collect();
    let spread = Traversal::run(&model, forward, &returned, MOST_STATES)?;
    let unfollowed = spread.unfollowed(sinks)?;
    let is_spread_cut = spread.is_cut;
    let reached = spread.into_values();

    // One pass back from all sinks spares each source the search of all that leads to none.
    let backward = Rules {
        is_forward: false,
        admits: &|value| is_spread_cut || reached.contains(&value),
        ..forward
    };
    let arguments = arguments_of(program, sinks);
    let origins = Traversal::run(&model, backward, &arguments, MOST_STATES)?;
    if is_spread_cut || origins.is_cut {
        reader.note_cut_search();
    }
    let leading = origins.into_values();

    let toward_sinks = Rules {
        admits: &|value| leading.contains(&value),
        ..forward
    };
    let list = flows_between(reader, &model, toward_sinks, sources, sinks)?;
    Ok((list, unfollowed))
}

fn result_of(program: &Program<'_>, call: At) -> At {
    call.with(program.file(call).call(call).value)
}

/// One page of the flows that `rules` allow from the calls `sources` to the calls `sinks`.
fn flows_between(
    reader: &FlowReader<'_>,
    model: &Model<'_>,
    rules: Rules<'_>,
    sources: &[At],
    sinks: &BTreeSet<At>,
) -> Result<List<Flow>> {
    let program = &reader.program;
    let page = reader.page;
    let mut budget = MOST_STATES;
    let mut pairs = HashSet::new();
    let mut results = Vec::new();
    for &source in sources {
        let traversal = Traversal::run(model, rules, &[result_of(program, source)], budget)?;
        if traversal.is_cut {
            reader.note_cut_search();
        }
        budget = budget.saturating_sub(traversal.steps());
        for (end, state) in traversal.states.iter().enumerate() {
            let Some(call) = call_given(program, state.value) else {
                continue;
            };
            if !sinks.contains(&call) {
                continue;
            }
            let is_new = pairs.insert((as_written(program, source), as_written(program, call)));
            let is_on_page = pairs.len() > page.offset && results.len() < page.limit();
            if is_new && is_on_page {
                results.extend(flow_to(program, &traversal, end));
            }
        }
    }
    Ok(List {
        total: pairs.len(),
        truncated: page.offset.saturating_add(results.len()) < pairs.len(),
        results,
    })
}

/// The values that stand between the brackets of `sinks`.
fn arguments_of(program: &Program<'_>, sinks: &BTreeSet<At>) -> Vec<At> {
    let mut arguments = Vec::new();
    for &sink in sinks {
        for (_, value) in &program.file(sink).call(sink).arguments {
            let argument = sink.with(*value);
            if call_given(program, argument).is_some() {
                arguments.push(argument);
            }
        }
    }
    arguments
}

/// The unit, line and text of `call`. A `finally` is in the graph once for each way out, so its
/// calls are one only by these.
fn as_written(program: &Program<'_>, call: At) -> (At, u32, Name) {
    let file = program.file(call);
    let site = file.call(call);
    (call.with(0), site.line, site.written.clone())
}

/// The call that the value `at` stands between the brackets of.
fn call_given(program: &Program<'_>, at: At) -> Option<At> {
    let file = program.file(at);
    let ValueKind::Argument(index) = file.value(at).kind else {
        return None;
    };
    let call = at.with(index);
    let is_listed = |(slot, value): &(Slot, u32)| {
        *value == at.index && !matches!(slot, Slot::Callee | Slot::Receiver)
    };
    let arguments = &file.call(call).arguments;
    arguments.iter().any(is_listed).then_some(call)
}

/// The flow from the start of `traversal` to its state `end`.
fn flow_to(program: &Program<'_>, traversal: &Traversal<'_>, end: usize) -> Option<Flow> {
    let path = traversal.path_to(end, LONGEST_PATH);
    if path.len() == LONGEST_PATH {
        program.note_limit("a path is too long, and only its end is shown".to_owned());
    }
    let shown = path.into_iter().filter(|state| traversal.is_shown(state));
    let mut steps: Vec<_> = shown.map(|state| step_of(program, state.value)).collect();
    steps.dedup_by(|later, kept| later.line == kept.line && later.mark.path == kept.mark.path);
    let Step { line, mut mark, .. } = steps.first()?.clone();
    if steps.iter().any(|step| step.mark.stale) {
        mark.flag(StaleCause::Changed);
    }
    Some(Flow { line, mark, steps })
}

/// A statement may span many lines, so a value that belongs to a call is shown at that call's.
fn step_of(program: &Program<'_>, value: At) -> Step {
    let file = program.file(value);
    let statement = file.statement_of(value);
    match file.call_of(value) {
        Some(call) => program.step_at_line(statement, file.call(call).line),
        None => program.step(statement),
    }
}

entry!(Flow, mark.repo);

impl Report for FlowAnswer<Flow> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for flow in &self.matches.list.results {
            out.blank_line();
            for (position, step) in flow.steps.iter().enumerate() {
                let arrow = if position == 0 { "" } else { " -> " };
                out.put(DIM, arrow);
                step.write(out);
            }
        }
        self.write_end(out);
    }
}

//! `flows`: the ways from what one call returns into an argument of another.

use std::collections::{BTreeSet, HashSet};

use graph::NodeId;
use graph::flow::{Slot, ValueKind, last_name};
use graph::naming::segments;

use super::FlowReader;
use super::program::At;
use super::results::{Flow, Step};
use super::traversal::{MOST_STATES, Rules, State, Traversal};
use crate::code::argument;
use crate::failure::Result;
use crate::{Data, FlowOptions};

/// Summaries are shared, so a path can be far longer than the search that found it.
const LONGEST_PATH: usize = 5000;

impl FlowReader<'_> {
    /// The calls that `text` names: by the symbols that they reach, or as they are written.
    fn calls_named(&self, text: &str) -> Result<Vec<At>> {
        let wanted = segments(
            argument("name", text)?
                .trim_end_matches("()")
                .trim_end_matches('!'),
        );
        let ids: HashSet<NodeId> = self.code.targets(text)?.ids().into_iter().collect();
        let names: BTreeSet<_> = ids
            .iter()
            .map(|id| last_name(&id.symbol))
            .chain(wanted.last().copied())
            .collect();
        let (mut calls, mut seen) = (Vec::new(), HashSet::new());
        for name in names {
            calls.extend(self.program.calls_beside(name)?.into_iter().filter(|&at| {
                let file = self.program.file(at);
                let is_written_so = |written: &str| {
                    !wanted.is_empty()
                        && written
                            .rsplit('.')
                            .take(wanted.len())
                            .eq(wanted.iter().rev().copied())
                };
                let is_named = file.placed(at).callees[at.index as usize]
                    .known
                    .iter()
                    .any(|id| ids.contains(id))
                    || is_written_so(&file.call(at).written)
                    || is_written_so(&file.flow.spelled_out(file.call(at)));
                is_named && seen.insert(at)
            }));
        }
        if calls.is_empty() {
            self.code.warn(format!("the cpg has no call of `{text}`"));
        }
        calls.sort_by_cached_key(|&at| {
            let file = self.program.file(at);
            (
                file.path.clone(),
                file.placed(at).first_line + file.call(at).line,
                at.unit,
                at.index,
            )
        });
        Ok(calls)
    }

    pub fn flows(&self, options: &FlowOptions) -> Result<Data> {
        let (program, sources) = (&self.program, self.calls_named(&options.from)?);
        let sinks: BTreeSet<_> = self.calls_named(&options.to)?.into_iter().collect();
        let mut barriers = HashSet::new();
        for name in &options.not_through {
            barriers.extend(self.calls_named(name)?);
        }
        let backward = Rules {
            is_forward: false,
            follows_control: false,
            crosses_calls: true,
            is_barrier: &|call| barriers.contains(&call),
            admits: &|_| true,
        };
        // One pass back from all sinks spares each source the search of all that leads to none.
        let ends = sinks.iter().flat_map(|&sink| {
            Vec::from_iter(
                program
                    .file(sink)
                    .call(sink)
                    .arguments
                    .iter()
                    .map(|(_, value)| sink.with(*value)),
            )
        });
        let ends = Vec::from_iter(
            ends.filter(|end| !sources.is_empty() && self.call_given(*end).is_some()),
        );
        let leading: HashSet<_> = Traversal::run(program, backward, &ends, &mut { MOST_STATES })?
            .states
            .into_iter()
            .map(|state| state.value)
            .collect();
        let rules = Rules {
            is_forward: true,
            admits: &|value| leading.contains(&value),
            ..backward
        };
        let (mut budget, mut total, mut results) = (MOST_STATES, 0, Vec::new());
        // A `finally` is there once for each way out, so calls are told apart by their text.
        let mut seen = HashSet::new();
        let place = |call: At| {
            (
                call.with(program.file(call).call(call).line),
                program.file(call).call(call).written.clone(),
            )
        };
        for &source in &sources {
            let traversal = Traversal::run(
                program,
                rules,
                &[source.with(program.file(source).call(source).value)],
                &mut budget,
            )?;
            for (end, state) in traversal.states.iter().enumerate() {
                let Some(sink) = self
                    .call_given(state.value)
                    .filter(|call| sinks.contains(call))
                else {
                    continue;
                };
                if seen.insert((place(source), place(sink))) {
                    if total >= self.page.offset && results.len() < self.page.limit() {
                        results.extend(self.flow(&traversal, end));
                    }
                    total += 1;
                }
            }
        }
        let list = crate::List {
            truncated: self.page.offset.saturating_add(results.len()) < total,
            results,
            total,
        };
        let unmatched = [
            (&options.from, sources.is_empty()),
            (&options.to, sinks.is_empty()),
        ]
        .into_iter()
        .find(|(_, is_unmatched)| *is_unmatched);
        let suggestions = unmatched
            .map(|(name, _)| self.code.suggest_symbols(name))
            .transpose()?;
        Ok(Data::Flows(self.finish(list, suggestions)))
    }

    /// The call that the value `at` stands between the brackets of.
    fn call_given(&self, at: At) -> Option<At> {
        let file = self.program.file(at);
        let ValueKind::Argument(call) = file.value(at).kind else {
            return None;
        };
        let is_listed = |(slot, value): &(Slot, u32)| {
            *value == at.index && !matches!(slot, Slot::Callee | Slot::Receiver)
        };
        file.call(at.with(call))
            .arguments
            .iter()
            .any(is_listed)
            .then_some(at.with(call))
    }

    fn flow(&self, traversal: &Traversal<'_>, end: usize) -> Option<Flow> {
        let path = traversal.path_to(end, LONGEST_PATH);
        if path.len() == LONGEST_PATH {
            self.program
                .limits
                .borrow_mut()
                .insert("a path is too long, and only its end is shown".to_owned());
        }
        let step = |&State { value: at, .. }: &State| {
            let file = self.program.file(at);
            let line = match file.value(at).kind {
                ValueKind::Argument(call) | ValueKind::Call(call) => {
                    Some(file.call(at.with(call)).line)
                }
                _ => None,
            };
            self.program.step(at.with(file.value(at).statement), line)
        };
        let mut steps: Vec<Step> = path
            .into_iter()
            .filter(|state| traversal.is_shown(state))
            .map(step)
            .collect();
        steps
            .dedup_by(|later, kept| (later.line, &later.mark.path) == (kept.line, &kept.mark.path));
        let Step { line, mut mark, .. } = steps.first()?.clone();
        if !mark.stale && steps.iter().any(|step| step.mark.stale) {
            (mark.stale, mark.stale_reason) = (true, Some(crate::StaleCause::Changed));
        }
        Some(Flow { line, mark, steps })
    }
}

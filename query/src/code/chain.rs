//! `path`: the shortest chain of calls from one symbol to another.

use std::collections::{BTreeMap, HashMap};

use graph::EdgeKind;

use super::Reader;
use super::traversal::{Direction, Walk};
use crate::failure::Result;
use crate::{Chain, ChainOptions, Matches};

impl Reader<'_> {
    pub fn chain(&self, options: &ChainOptions) -> Result<Chain> {
        let (sources, goals) = (
            self.targets(&options.from)?.ids(),
            self.targets(&options.to)?.ids(),
        );
        let unknown = [(&sources, &options.from), (&goals, &options.to)]
            .into_iter()
            .find(|(ids, _)| ids.is_empty());
        let suggestions = unknown
            .map(|(_, name)| self.suggest_symbols(name))
            .transpose()?;
        // Backwards, because only a method knows which interfaces lead to it.
        let depth = if unknown.is_some() { 0 } else { usize::MAX };
        let walk = Walk {
            goals: &sources,
            ..Walk::new(
                Direction::Callers(&[EdgeKind::Calls]),
                depth,
                options.view.skips_tests,
            )
        };
        let reached = walk.from(self.graph, goals)?;
        let mut next = reached
            .iter()
            .map(|found| &found.node)
            .find(|node| sources.contains(node))
            .cloned();
        let mut by_node: HashMap<_, _> = reached
            .into_iter()
            .map(|found| (found.node.clone(), found))
            .collect();
        let (mut steps, mut end) = (Vec::new(), None);
        while let Some(mut step) = next.take().and_then(|node| by_node.remove(&node)) {
            if let Some((callee, lines)) = step.via.pop_first() {
                step.lines.clone_from(&lines);
                step.via = BTreeMap::from([(callee.clone(), lines)]);
                *(if step.depth == 1 { &mut end } else { &mut next }) = Some(callee);
            }
            steps.push(step);
        }
        let end = self.hits(end.as_slice())?.pop();
        let list = self.call_list(steps)?;
        Ok(Chain {
            diagram: super::call_diagram(options.view.format, end.as_slice(), &list.results, true),
            matches: Matches { list, suggestions },
            end,
        })
    }
}

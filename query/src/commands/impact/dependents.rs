//! What depends on a change: for certain by edges, and possibly by uses that are unresolved.

use std::collections::HashMap;

use graph::{Confidence, Edge, EdgeKind, NodeId, Symbol};
use heal::GapKind;
use rustc_hash::FxHashSet;

use crate::code::{Direction, Reached, Reader, Searched, Walk, last_name};
use crate::diff::Changes;
use crate::failure::Result;
use crate::text::counted;

/// Passing a function on, or extending a class, depends on it as a call does.
const DEPENDENCIES: [EdgeKind; 4] = [
    EdgeKind::Calls,
    EdgeKind::References,
    EdgeKind::Extends,
    EdgeKind::Implements,
];
/// How many of the nearest dependents have the unresolved uses of their names followed.
const MOST_EXAMINED: usize = 100;
/// How many further ones are checked for having any. The rest are taken to.
const MOST_COUNTED: usize = 500;
/// A dependent's name is too common to follow if more files than this have unresolved uses of it.
const MOST_FILES_FOR_A_NAME: usize = 10;

pub(super) struct Search<'a> {
    pub searched: &'a dyn Searched,
    /// The repository whose answer gets the gaps.
    pub code: &'a Reader<'a>,
    pub depth: usize,
    pub skips_tests: bool,
}

/// Edges for the unresolved uses that may mean some symbols.
#[derive(Default)]
struct Guesses {
    edges: Vec<(usize, Edge)>,
    /// The reason for each node that such an edge starts at.
    reasons: HashMap<NodeId, String>,
    /// How many symbols have names that are too common to follow.
    common: usize,
}

impl Search<'_> {
    /// What depends on `changes` and is not among them: the certain ones, nearest first, and then
    /// the possible ones. `targets` are the symbols that are changed or removed.
    pub fn dependents(&self, changes: &Changes, targets: &[Symbol]) -> Result<Vec<Reached>> {
        let redirected: Vec<_> = changes
            .redirected
            .iter()
            .map(|edge| (1, edge.clone()))
            .collect();
        let mut reached = self.walk(changes.changed.clone(), &redirected, &[])?;

        let mut guesses = Guesses::default();
        for target in targets {
            self.guess(target, 0, &mut guesses)?;
        }
        let mut examined = 0;
        loop {
            let next = &reached[examined..reached.len().min(MOST_EXAMINED)];
            examined += next.len();
            self.guess_for_dependents(next, &mut guesses)?;
            if guesses.edges.is_empty() {
                break;
            }
            let mut more = self.walk(Vec::new(), &std::mem::take(&mut guesses.edges), &reached)?;
            explain(&mut more, &guesses.reasons);
            reached.extend(more);
        }
        self.note_unfollowed(&reached[examined..], guesses.common)?;

        let changed: FxHashSet<_> = changes.changed.iter().collect();
        reached.retain(|found| !changed.contains(&found.node));
        Ok(reached)
    }

    fn walk(
        &self,
        start: Vec<NodeId>,
        extra_edges: &[(usize, Edge)],
        known: &[Reached],
    ) -> Result<Vec<Reached>> {
        let mut walk = Walk::new(
            Direction::Callers(&DEPENDENCIES),
            self.depth,
            self.skips_tests,
        );
        walk.extra_edges = extra_edges;
        walk.known = known;
        Ok(self.searched.walk(&walk, start)?)
    }

    fn guess_for_dependents(&self, dependents: &[Reached], guesses: &mut Guesses) -> Result<()> {
        let passed = dependents.iter().filter(|found| found.depth < self.depth);
        let depths: HashMap<_, _> = passed
            .map(|found| (found.node.clone(), found.depth))
            .collect();
        // Most names have no unresolved use at all, and their symbols need not be read.
        let mut nodes = Vec::new();
        for node in depths.keys().filter(|node| !node.is_file()) {
            match self.searched.count_files_with_unresolved(node)? {
                Some(0) => {}
                Some(count) if count > MOST_FILES_FOR_A_NAME => guesses.common += 1,
                _ => nodes.push(node.clone()),
            }
        }
        for symbol in self.searched.definitions(&nodes)? {
            let depth = depths.get(&symbol.id).copied().unwrap_or_default();
            self.guess(&symbol, depth, guesses)?;
        }
        Ok(())
    }

    /// Adds the unresolved uses that are likely to mean `symbol`, which lies at `depth`.
    fn guess(&self, symbol: &Symbol, depth: usize, guesses: &mut Guesses) -> Result<()> {
        for used in self.searched.likely_uses(symbol)? {
            guesses.reasons.entry(used.from.clone()).or_insert_with(|| {
                format!(
                    "`{}` has an unresolved name that may mean `{}`",
                    used.from, symbol.id
                )
            });
            let edge = Edge {
                path: used.from.path.clone(),
                from: used.from.clone(),
                line: used.line,
                kind: if used.is_call {
                    EdgeKind::Calls
                } else {
                    EdgeKind::References
                },
                to: symbol.id.clone(),
                confidence: Confidence::Inferred,
            };
            guesses.edges.push((depth + 1, edge));
        }
        Ok(())
    }

    /// Notes the dependents whose names have unresolved uses that were not followed: the `common`
    /// ones, and those of the `unexamined` that have any.
    fn note_unfollowed(&self, unexamined: &[Reached], common: usize) -> Result<()> {
        let mut count = common;
        // Nothing calls a test or a file by its name.
        let nodes = unexamined.iter().map(|found| &found.node);
        let mut nodes = nodes.filter(|node| {
            let name = last_name(node);
            !name.is_empty() && !name.starts_with("test") && !name.starts_with("Test")
        });
        for node in nodes.by_ref().take(MOST_COUNTED) {
            let files = self.searched.count_files_with_unresolved(node)?;
            count += files.unwrap_or(1).min(1);
        }
        count += nodes.count();
        let hint = format!(
            "unresolved uses of up to {} are not followed into `results`, as they are far off or their names are common; `tests` does follow them",
            counted(count, "dependent")
        );
        self.code.note_gap(GapKind::Limit, count, hint);
        Ok(())
    }
}

/// Gives each of `possible` the reason of the guess that it rests on.
fn explain(possible: &mut [Reached], reasons: &HashMap<NodeId, String>) {
    let mut known = HashMap::<NodeId, &String>::new();
    for found in possible {
        let inherited = || {
            found
                .via()
                .into_iter()
                .find_map(|via| known.get(via).copied())
        };
        if let Some(why) = reasons.get(&found.node).or_else(inherited) {
            known.insert(found.node.clone(), why);
            found.why = Some(why.clone());
        }
    }
}

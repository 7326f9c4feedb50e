//! Turns what a walk reaches into calls and uses.

use graph::naming::is_test;
use graph::{EdgeKind, NodeId, UnresolvedCall};
use settings::Globs;

use super::Reader;
use super::drawing::call_diagram;
use super::naming::Targets;
use super::traversal::{Direction, Reached, Walk};
use crate::failure::Result;
use crate::options::CallWalk;
use crate::page::{List, Matches};
use crate::results::relations::{Call, Calls, UnresolvedSite, Use, Uses};
use crate::results::symbols::Hit;
use crate::unavailable::Unavailable;

const MOST_TARGETS: usize = 50;
const MOST_LINES: usize = 100;
const MOST_VIA: usize = 10;

/// A reached node, ready to become a result.
struct Found {
    hit: Hit,
    lines: Vec<u32>,
    text: Vec<String>,
    reached: Reached,
}

impl Found {
    fn into_call(self) -> Call {
        let reached = self.reached;
        let via = reached.via.keys().take(MOST_VIA);
        let through = reached.through.iter().take(MOST_VIA);
        Call {
            hit: self.hit,
            call_path: reached.path.to_string(),
            call_lines: self.lines,
            call_text: self.text,
            call_count: reached.lines.len(),
            confidence: reached.confidence,
            depth: reached.depth,
            via: via.map(ToString::to_string).collect(),
            dispatch: reached.is_dispatched,
            through: through.map(ToString::to_string).collect(),
        }
    }

    fn into_use(self) -> Use {
        let reached = self.reached;
        Use {
            hit: self.hit,
            relations: reached.kinds.into_iter().collect(),
            use_path: reached.path.to_string(),
            use_lines: self.lines,
            use_text: self.text,
            use_count: reached.lines.len(),
            confidence: reached.confidence,
            depth: reached.depth,
        }
    }
}

/// The `--path` globs of a request.
pub(crate) struct PathGlobs(Option<Globs>);

impl PathGlobs {
    pub fn new(patterns: &[String]) -> Result<Self> {
        if patterns.is_empty() {
            return Ok(Self(None));
        }
        let refusal = |problem| Unavailable::usage(problem, "give --path a glob such as 'src/**'");
        Ok(Self(Some(Globs::new(patterns).map_err(refusal)?)))
    }

    pub fn admit(&self, path: &str) -> bool {
        self.0.as_ref().is_none_or(|globs| globs.matches(path))
    }
}

impl Reader<'_> {
    /// The calls that `walk` reaches from `targets`, with those of `unresolved` that it admits.
    pub fn calls(
        &self,
        walk: &CallWalk,
        targets: &Targets,
        direction: Direction<'_>,
        mut unresolved: Vec<UnresolvedCall>,
    ) -> Result<Calls> {
        let globs = PathGlobs::new(&walk.path)?;
        let start = targets.ids();
        let suggestions = self.suggestions_unless(&start, &walk.symbol)?;
        let (targets, target_count) = self.target_hits(start.clone())?;
        let depth = walk.depth.unwrap_or(1);
        let mut reached =
            Walk::new(direction, depth, walk.view.no_tests).from(self.graph, start)?;
        reached.retain(|reached| globs.admit(&reached.node.path));
        let list = self.call_list(reached)?;

        let are_callers = !matches!(direction, Direction::Calling);
        unresolved.retain(|call| globs.admit(&call.from.path));
        if are_callers && walk.view.no_tests {
            unresolved.retain(|call| !is_test(&call.from));
        }
        unresolved.sort_by(|a, b| (&a.from.path, a.line, a).cmp(&(&b.from.path, b.line, b)));
        let unresolved = self.page.cut(unresolved);
        let unresolved = unresolved.convert(|page| self.unresolved_sites(&page))?;
        Ok(Calls {
            diagram: call_diagram(walk.view.format, &targets, &list.results, are_callers),
            matches: Matches { list, suggestions },
            targets,
            target_count,
            unresolved: unresolved.results,
            unresolved_count: unresolved.total,
        })
    }

    /// One page of `reached`, as calls.
    pub fn call_list(&self, reached: Vec<Reached>) -> Result<List<Call>> {
        self.describe(reached, Found::into_call)
    }

    /// What leads to `symbol` along at most `depth` edges of `kinds`, in the files that `paths` admit.
    pub fn uses_of_symbol(
        &self,
        symbol: &str,
        kinds: &[EdgeKind],
        depth: usize,
        paths: &[String],
    ) -> Result<Uses> {
        let start = self.targets(symbol)?.ids();
        let suggestions = self.suggestions_unless(&start, symbol)?;
        let mut uses = self.uses(start, kinds, depth, paths)?;
        uses.matches.suggestions = suggestions;
        Ok(uses)
    }

    /// The same for the nodes `start`.
    pub fn uses(
        &self,
        start: Vec<NodeId>,
        kinds: &[EdgeKind],
        depth: usize,
        paths: &[String],
    ) -> Result<Uses> {
        let globs = PathGlobs::new(paths)?;
        let (targets, target_count) = self.target_hits(start.clone())?;
        let walk = Walk::new(Direction::Inward(kinds), depth, false);
        let mut reached = walk.from(self.graph, start)?;
        reached.retain(|reached| globs.admit(&reached.node.path));
        Ok(Uses {
            matches: Matches {
                list: self.describe(reached, Found::into_use)?,
                suggestions: None,
            },
            targets,
            target_count,
        })
    }

    /// The first of `ids` as results, and how many there are.
    pub fn target_hits(&self, mut ids: Vec<NodeId>) -> Result<(Vec<Hit>, usize)> {
        let count = ids.len();
        ids.truncate(MOST_TARGETS);
        Ok((self.hits(&ids)?, count))
    }

    /// One page of what a traversal reaches. Only that page's symbols and text are read.
    fn describe<T>(&self, reached: Vec<Reached>, into_result: fn(Found) -> T) -> Result<List<T>> {
        self.page.cut(reached).convert(|page| {
            let nodes: Vec<_> = page.iter().map(|found| found.node.clone()).collect();
            let hits = self.hits(&nodes)?;
            let sources = self.sources(page.iter().map(|found| &found.path))?;
            let mut results = Vec::new();
            for (reached, mut hit) in page.into_iter().zip(hits) {
                let change = self.healed.change_of(&reached.path);
                hit.mark.also_resting_on(change);
                let lines: Vec<_> = reached.lines.iter().copied().take(MOST_LINES).collect();
                let text_of = |line: &u32| sources.line(&reached.path, *line);
                let text = lines.iter().map(text_of).collect();
                results.push(into_result(Found {
                    hit,
                    lines,
                    text,
                    reached,
                }));
            }
            Ok(results)
        })
    }

    fn unresolved_sites(&self, calls: &[UnresolvedCall]) -> Result<Vec<UnresolvedSite>> {
        let paths = || calls.iter().map(|call| &call.from.path);
        let files = self.files(paths())?;
        let sources = self.sources(paths())?;
        let site = |call: &UnresolvedCall| {
            Ok(UnresolvedSite {
                name: call.name.to_string(),
                caller: call.from.to_string(),
                line: call.line,
                text: sources.line(&call.from.path, call.line),
                mark: files.mark(&call.from.path)?,
            })
        };
        calls.iter().map(site).collect()
    }
}

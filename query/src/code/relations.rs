//! Turns what a walk reaches into calls and uses.

use graph::{EdgeKind, NodeId};
use settings::Globs;

use super::Reader;
use super::drawing::call_diagram;
use super::gaps::Unseen;
use super::naming::Targets;
use super::searched::Searched;
use super::traversal::{Direction, Reached, Walk};
use crate::failure::Result;
use crate::options::CallWalk;
use crate::page::{List, Matches};
use crate::results::relations::{Call, Calls, Use, Uses};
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
    is_other_build: bool,
}

impl Found {
    fn into_call(self) -> Call {
        let reached = self.reached;
        let via = reached.via().into_iter().take(MOST_VIA);
        let through = reached.through().into_iter().take(MOST_VIA);
        Call {
            hit: self.hit,
            call_path: reached.path().to_string(),
            call_lines: self.lines,
            call_text: self.text,
            call_count: reached.lines().len(),
            confidence: reached.confidence(),
            depth: reached.depth,
            via: via.map(ToString::to_string).collect(),
            dispatch: reached.is_dispatched(),
            through: through.map(ToString::to_string).collect(),
            other_build: self.is_other_build,
        }
    }

    fn into_use(self) -> Use {
        let reached = self.reached;
        Use {
            hit: self.hit,
            relations: reached.kinds().into_iter().collect(),
            use_path: reached.path().to_string(),
            use_lines: self.lines,
            use_text: self.text,
            use_count: reached.lines().len(),
            confidence: reached.confidence(),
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

/// What a walk along calls has reached.
pub(crate) struct CallsReached {
    pub calls: Vec<Reached>,
    /// Where a start is passed on rather than called, if the walk is to its callers.
    pub other_uses: Vec<Reached>,
    pub are_callers: bool,
}

impl CallsReached {
    /// Walks from `start` as far as `walk` says.
    pub fn find(
        searched: &dyn Searched,
        walk: &CallWalk,
        direction: Direction<'_>,
        start: Vec<NodeId>,
    ) -> Result<Self> {
        let skips_tests = walk.view.no_tests;
        let are_callers = !matches!(direction, Direction::Calling);
        let along_calls = Walk::new(direction, walk.depth.unwrap_or(1), skips_tests);
        let calls = searched.walk(&along_calls, start.clone())?;
        let mut other_uses = Vec::new();
        if are_callers {
            let direction = Direction::Callers(&[EdgeKind::References]);
            other_uses = searched.walk(&Walk::new(direction, 1, skips_tests), start)?;
        }
        Ok(Self {
            calls,
            other_uses,
            are_callers,
        })
    }
}

impl Reader<'_> {
    /// The answer about what `walk` has `reached` from `targets`, with the gaps that are `unseen`.
    pub fn calls(
        &self,
        walk: &CallWalk,
        targets: &Targets,
        reached: CallsReached,
        unseen: Unseen,
    ) -> Result<Calls> {
        let CallsReached {
            mut calls,
            other_uses: mut others,
            are_callers,
        } = reached;
        let globs = PathGlobs::new(&walk.path)?;
        let start = targets.ids();
        let mut suggestions = None;
        if calls.is_empty() && others.is_empty() {
            suggestions = self.suggestions_unless(&start, &walk.symbol)?;
        }
        let (targets, target_count) = self.target_hits(start)?;
        calls.retain(|reached| globs.admit(&reached.node.path));
        others.retain(|reached| globs.admit(&reached.node.path));
        let list = self.call_list(calls)?;
        let others = self.use_list(others)?;
        Ok(Calls {
            diagram: call_diagram(walk.view.format, &targets, &list.results, are_callers),
            matches: Matches { list, suggestions },
            targets,
            target_count,
            other_uses: others.results,
            other_use_count: others.total,
            unresolved: unseen.unresolved.results,
            unresolved_count: unseen.unresolved.total,
            unread: unseen.unread.results,
            unread_count: unseen.unread.total,
        })
    }

    /// One page of `reached`, as calls.
    pub fn call_list(&self, reached: Vec<Reached>) -> Result<List<Call>> {
        self.describe(reached, Found::into_call)
    }

    /// One page of `reached`, as uses.
    pub fn use_list(&self, reached: Vec<Reached>) -> Result<List<Use>> {
        self.describe(reached, Found::into_use)
    }

    /// The answer about the uses of `start` that a walk has `reached`.
    pub fn uses(
        &self,
        start: Vec<NodeId>,
        mut reached: Vec<Reached>,
        paths: &[String],
        unseen: Unseen,
    ) -> Result<Uses> {
        let globs = PathGlobs::new(paths)?;
        let (targets, target_count) = self.target_hits(start)?;
        reached.retain(|reached| globs.admit(&reached.node.path));
        Ok(Uses {
            matches: Matches {
                list: self.use_list(reached)?,
                suggestions: None,
            },
            targets,
            target_count,
            unresolved: unseen.unresolved.results,
            unresolved_count: unseen.unresolved.total,
            unread: unseen.unread.results,
            unread_count: unseen.unread.total,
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
            let sources = self.sources(page.iter().map(Reached::path))?;
            let mut results = Vec::new();
            for (reached, mut hit) in page.into_iter().zip(hits) {
                let change = self.healed.change_of(reached.path());
                hit.mark.also_resting_on(change);
                hit.doubt(reached.why.clone());
                let lines: Vec<_> = reached.lines().into_iter().take(MOST_LINES).collect();
                let text_of = |line: &u32| sources.line(reached.path(), *line);
                let text = lines.iter().map(text_of).collect();
                results.push(into_result(Found {
                    is_other_build: self.is_of_other_build(&reached)?,
                    hit,
                    lines,
                    text,
                    reached,
                }));
            }
            Ok(results)
        })
    }

    /// Whether all the edges of `reached` end at definitions for another build.
    fn is_of_other_build(&self, reached: &Reached) -> Result<bool> {
        let others = self.view.nearest().other_builds(reached.path())?;
        let is_other = |node: &NodeId| others.binary_search(node).is_ok();
        Ok(is_other(&reached.node) || reached.via().into_iter().all(is_other))
    }
}

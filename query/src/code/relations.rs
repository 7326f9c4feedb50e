//! `callers`, `callees`, `references`, `implementations` and `importers`.

use std::collections::BTreeSet;

use graph::naming::is_test;
use graph::{EdgeKind, NodeId, UnresolvedCall};
use settings::Globs;

use super::naming::Targets;
use super::traversal::{Direction, Reached, Walk};
use super::{Reader, argument, call_diagram};
use crate::failure::Result;
use crate::{Call, Calls, Hit, List, Matches, Traversal, Unavailable, UnresolvedSite, Use, Uses};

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

/// The `--path` globs of a request.
pub(crate) struct PathGlobs(Option<Globs>);

impl PathGlobs {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let globs = (!patterns.is_empty())
            .then(|| Globs::new(patterns))
            .transpose();
        let refusal = |problem| Unavailable::usage(problem, "give --path a glob such as 'src/**'");
        Ok(Self(globs.map_err(refusal)?))
    }

    pub fn admit(&self, path: &str) -> bool {
        self.0.as_ref().is_none_or(|globs| globs.matches(path))
    }
}

impl Reader<'_> {
    pub fn callers(&self, walk: &Traversal) -> Result<Calls> {
        let targets = self.targets(&walk.symbol)?;
        let names = targets.symbols.iter().map(|symbol| &symbol.name);
        let mut unresolved = Vec::new();
        for name in names.chain(&targets.name).collect::<BTreeSet<_>>() {
            unresolved.extend(self.graph.unresolved_calls_named(name)?);
        }
        self.calls(
            walk,
            &targets,
            Direction::Callers(&[EdgeKind::Calls]),
            unresolved,
        )
    }

    pub fn callees(&self, walk: &Traversal) -> Result<Calls> {
        let targets = self.targets(&walk.symbol)?;
        let unresolved = self.graph.calls_from(&targets.ids())?.unresolved;
        self.calls(walk, &targets, Direction::Calling, unresolved)
    }

    fn calls(
        &self,
        walk: &Traversal,
        targets: &Targets,
        direction: Direction<'_>,
        mut unresolved: Vec<UnresolvedCall>,
    ) -> Result<Calls> {
        let (globs, start) = (PathGlobs::new(&walk.paths)?, targets.ids());
        let suggestions = start
            .is_empty()
            .then(|| self.suggest_symbols(&walk.symbol))
            .transpose()?;
        let mut reached =
            Walk::new(direction, walk.depth, walk.view.skips_tests).from(self.graph, start)?;
        reached.retain(|reached| globs.admit(&reached.node.path));
        let list = self.call_list(reached)?;
        let are_callers = !matches!(direction, Direction::Calling);
        unresolved.retain(|call| {
            globs.admit(&call.from.path)
                && !(are_callers && walk.view.skips_tests && is_test(&call.from))
        });
        unresolved.sort_by(|a, b| (&a.from.path, a.line, a).cmp(&(&b.from.path, b.line, b)));
        let unresolved = self
            .page
            .cut(unresolved)
            .convert(|page| self.unresolved_sites(page))?;
        let (targets, target_count) = self.target_hits(targets.ids())?;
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
    pub(super) fn call_list(&self, reached: Vec<Reached>) -> Result<List<Call>> {
        self.describe(
            reached,
            |Found {
                 hit,
                 lines,
                 text,
                 reached,
             }| Call {
                hit,
                call_path: reached.path.to_string(),
                call_lines: lines,
                call_text: text,
                call_count: reached.lines.len(),
                confidence: reached.confidence,
                depth: reached.depth,
                via: reached
                    .via
                    .keys()
                    .take(MOST_VIA)
                    .map(ToString::to_string)
                    .collect(),
                dispatch: reached.is_dispatched,
                through: reached
                    .through
                    .iter()
                    .take(MOST_VIA)
                    .map(ToString::to_string)
                    .collect(),
            },
        )
    }

    pub fn references(&self, walk: &Traversal) -> Result<Uses> {
        use EdgeKind::{Calls, Extends, Implements, References};
        self.uses_of_symbol(walk, &[References, Calls, Extends, Implements])
    }

    pub fn implementations(&self, walk: &Traversal) -> Result<Uses> {
        use EdgeKind::{Extends, Implements, Overrides};
        self.uses_of_symbol(walk, &[Extends, Implements, Overrides])
    }

    fn uses_of_symbol(&self, walk: &Traversal, kinds: &[EdgeKind]) -> Result<Uses> {
        let start = self.targets(&walk.symbol)?.ids();
        let suggestions = start
            .is_empty()
            .then(|| self.suggest_symbols(&walk.symbol))
            .transpose()?;
        self.uses(
            start,
            kinds,
            walk.depth,
            &PathGlobs::new(&walk.paths)?,
            suggestions,
        )
    }

    pub fn importers(&self, path: &str) -> Result<Uses> {
        let files = self.files_named(argument("path", path)?)?;
        let suggestions = files
            .is_empty()
            .then(|| self.suggest_paths(path))
            .transpose()?;
        let start = files.into_iter().map(NodeId::file).collect();
        self.uses(
            start,
            &[EdgeKind::Imports],
            1,
            &PathGlobs(None),
            suggestions,
        )
    }

    fn uses(
        &self,
        start: Vec<NodeId>,
        kinds: &[EdgeKind],
        depth: usize,
        globs: &PathGlobs,
        suggestions: Option<Vec<String>>,
    ) -> Result<Uses> {
        let (targets, target_count) = self.target_hits(start.clone())?;
        let usage = |Found {
                         hit,
                         lines,
                         text,
                         reached,
                     }| Use {
            hit,
            relations: reached.kinds.into_iter().collect(),
            use_path: reached.path.to_string(),
            use_lines: lines,
            use_text: text,
            use_count: reached.lines.len(),
            confidence: reached.confidence,
            depth: reached.depth,
        };
        let mut reached =
            Walk::new(Direction::Inward(kinds), depth, false).from(self.graph, start)?;
        reached.retain(|reached| globs.admit(&reached.node.path));
        let list = self.describe(reached, usage)?;
        Ok(Uses {
            matches: Matches { list, suggestions },
            targets,
            target_count,
        })
    }

    pub fn target_hits(&self, ids: Vec<NodeId>) -> Result<(Vec<Hit>, usize)> {
        Ok((self.hits(&ids[..ids.len().min(MOST_TARGETS)])?, ids.len()))
    }

    /// One page of what a traversal reaches. Only that page's symbols and text are read.
    fn describe<T>(
        &self,
        reached: Vec<Reached>,
        into_result: impl Fn(Found) -> T,
    ) -> Result<List<T>> {
        self.page.cut(reached).convert(|page| {
            let hits = self.hits(
                &page
                    .iter()
                    .map(|found| found.node.clone())
                    .collect::<Vec<_>>(),
            )?;
            let sources = self.sources(page.iter().map(|found| &found.path))?;
            let result = |(reached, mut hit): (Reached, Hit)| {
                hit.mark
                    .also_resting_on(self.healed.change_of(&reached.path));
                let lines: Vec<_> = reached.lines.iter().copied().take(MOST_LINES).collect();
                let text = lines
                    .iter()
                    .map(|line| sources.line(&reached.path, *line))
                    .collect();
                into_result(Found {
                    hit,
                    lines,
                    text,
                    reached,
                })
            };
            Ok(page.into_iter().zip(hits).map(result).collect())
        })
    }

    fn unresolved_sites(&self, calls: Vec<UnresolvedCall>) -> Result<Vec<UnresolvedSite>> {
        let paths = || calls.iter().map(|call| &call.from.path);
        let (files, sources) = (self.files(paths())?, self.sources(paths())?);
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

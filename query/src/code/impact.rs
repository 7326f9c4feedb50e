//! The code that a change touches.

use std::collections::{BTreeSet, HashSet};

use graph::naming::is_test;
use graph::{Confidence, Edge, EdgeKind, Name, NodeId};

use super::changes::Changes;
use super::traversal::{Direction, Walk};
use super::{PathGlobs, Reader, call_diagram};
use crate::failure::Result;
use crate::{Deleted, Impact, ImpactOptions, Matches, Unavailable};

/// Passing a function on, or extending a class, depends on it as a call does.
const DEPENDENCIES: [EdgeKind; 4] = [
    EdgeKind::Calls,
    EdgeKind::References,
    EdgeKind::Extends,
    EdgeKind::Implements,
];

/// What a page may mention that makes it worth rereading.
pub(crate) struct Topics {
    /// The targets and their direct callers.
    pub symbols: BTreeSet<NodeId>,
    /// The files of the targets, and all those of a diff.
    pub files: BTreeSet<Name>,
    pub deleted_names: BTreeSet<Name>,
}

impl Reader<'_> {
    /// The answer without its pages, and what to look for in them.
    pub fn impact(&self, options: &ImpactOptions) -> Result<(Impact, Topics)> {
        let globs = PathGlobs::new(&options.paths)?;
        let (
            Changes {
                changed,
                deleted,
                files,
            },
            suggestions,
        ) = self.changes_meant(options)?;
        // Calls of what is gone are tied to nothing now, so only their name can find them.
        let mut extra_edges = Vec::new();
        for symbol in &deleted {
            let language = extract::language_name(&symbol.id.path);
            let is_script = |name: Option<&str>| matches!(name, Some("typescript" | "javascript"));
            let is_c = |name: Option<&str>| matches!(name, Some("c" | "cpp"));
            let calls = self.graph.unresolved_calls_named(&symbol.name)?.into_iter();
            let related = calls.filter(|call| {
                let other = extract::language_name(&call.from.path);
                other == language
                    || (is_script(other) && is_script(language))
                    || (is_c(other) && is_c(language))
            });
            extra_edges.extend(related.map(|call| Edge {
                path: call.from.path.clone(),
                from: call.from,
                line: call.line,
                kind: EdgeKind::Calls,
                to: symbol.id.clone(),
                confidence: Confidence::Inferred,
            }));
        }
        let walk = Walk {
            extra_edges: &extra_edges,
            ..Walk::new(
                Direction::Callers(&DEPENDENCIES),
                options.depth,
                options.view.skips_tests,
            )
        };
        let mut reached = walk.from(self.graph, changed.clone())?;
        let is_changed = HashSet::<&NodeId>::from_iter(&changed);
        reached.retain(|found| !is_changed.contains(&found.node) && globs.admit(&found.node.path));

        let affected = changed
            .iter()
            .chain(reached.iter().map(|found| &found.node));
        let tests = self.page.cut(Vec::from_iter(
            affected
                .filter(|node| !options.view.skips_tests && is_test(node))
                .cloned(),
        ));
        let direct = reached
            .iter()
            .filter(|found| found.depth == 1)
            .map(|found| &found.node);
        let topics = Topics {
            symbols: changed
                .iter()
                .chain(direct)
                .filter(|node| !node.is_file())
                .cloned()
                .collect(),
            files: changed
                .iter()
                .map(|node| node.path.clone())
                .chain(files)
                .collect(),
            deleted_names: deleted.iter().map(|symbol| symbol.name.clone()).collect(),
        };
        let functions = self
            .graph
            .symbols(&changed)?
            .into_iter()
            .filter(|symbol| symbol.kind.is_function());
        let mut unresolved_count = 0;
        for name in BTreeSet::from_iter(functions.map(|symbol| symbol.name)) {
            unresolved_count += self.graph.unresolved_calls_named(&name)?.len();
        }
        let list = self.call_list(reached)?;
        let (targets, target_count) = self.target_hits(changed)?;
        let deleted = self.page.cut(deleted);
        let impact = Impact {
            diagram: call_diagram(options.view.format, &targets, &list.results, true),
            matches: Matches { list, suggestions },
            targets,
            target_count,
            deleted: Vec::from_iter(deleted.results.iter().map(|old| Deleted {
                id: old.id.to_string(),
                name: old.name.to_string(),
                kind: old.kind,
            })),
            deleted_count: deleted.total,
            tests: self.hits(&tests.results)?,
            test_count: tests.total,
            docs: Vec::new(),
            doc_count: 0,
            plans: Vec::new(),
            plan_count: 0,
            unresolved_count,
        };
        Ok((impact, topics))
    }

    /// With suggestions, if names were given and none matches.
    fn changes_meant(&self, options: &ImpactOptions) -> Result<(Changes, Option<Vec<String>>)> {
        let mut changes = match &options.diff {
            Some(revision) => self.changes_since(revision)?,
            None if options.symbols.is_empty() => {
                return Err(Unavailable::usage(
                    "no change was named",
                    "give some symbols, or --diff",
                )
                .into());
            }
            None => Changes::default(),
        };
        let mut unknown = Vec::new();
        for name in &options.symbols {
            let targets = self.targets(name)?;
            unknown.extend(targets.ids().is_empty().then_some(name));
            changes.changed.extend(targets.ids());
            // A file is named for all that it defines.
            changes.changed.extend(
                self.graph
                    .symbols_in(&targets.files)?
                    .into_iter()
                    .map(|symbol| symbol.id),
            );
        }
        let mut seen = HashSet::new();
        changes.changed.retain(|node| seen.insert(node.clone()));
        if let Some(name) = unknown.first().filter(|_| changes.changed.is_empty()) {
            return Ok((changes, Some(self.suggest_symbols(name)?)));
        }
        for name in unknown {
            self.warn(format!("nothing is named `{name}`"));
        }
        Ok((changes, None))
    }
}

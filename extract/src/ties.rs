//! What linking a file among other repositories adds to its links.

use graph::repository_paths::split;
use graph::{Edge, EdgeKind, InheritedUse, Name, NodeId};
use serde::{Deserialize, Serialize};

use crate::facts::{Facts, Usage};
use crate::link::LinkedFile;

/// One file's edges into other repositories, whose nodes have qualified paths.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileTies {
    /// The edges, sorted.
    pub edges: Vec<Edge>,
    /// The line and name of each use that they explain, sorted.
    pub uses: Vec<(u32, Name)>,
    /// Its uses of their methods on classes that only inherit them.
    pub inherited_uses: Vec<InheritedUse>,
    /// Every key that was looked up in another repository, sorted.
    pub lookups: Vec<u64>,
    /// Each package whose import leads to no source, with the repository that provides it.
    pub sourceless: Vec<(Name, Name)>,
}

fn is_foreign(path: &str) -> bool {
    split(path).is_some()
}

impl FileTies {
    pub(crate) fn of(facts: &Facts, linked: LinkedFile) -> Self {
        let mut edges = Vec::new();
        for mut edge in linked.links.edges {
            if !is_foreign(&edge.to.path) {
                continue;
            }
            // A file can join two things of other repositories, as a class does its two bases.
            if is_foreign(&edge.from.path) {
                if edge.kind == EdgeKind::Overrides {
                    continue;
                }
                edge.from = NodeId::file(edge.path.clone());
            }
            edges.push(edge);
        }
        edges.sort_unstable();

        let mut uses = Vec::new();
        for (reference, outcome) in facts.references.iter().zip(&linked.outcomes) {
            let mut targets = outcome.targets.iter();
            let may_be_foreign = reference.usage == Usage::Renamed
                || targets.any(|target| is_foreign(&target.item.path));
            if outcome.origin.is_none() && may_be_foreign {
                uses.push((reference.line, reference.name.clone()));
            }
        }
        // Another use of the name on the same line may still be unresolved.
        let unresolved = &linked.details.unresolved_uses;
        uses.retain(|(line, name)| {
            let mut others = unresolved.iter();
            !others.any(|other| other.line == *line && other.name == *name)
        });
        uses.sort_unstable();
        uses.dedup();

        let mut inherited_uses = linked.details.inherited_uses;
        inherited_uses.retain(|used| is_foreign(&used.method.path));
        Self {
            edges,
            uses,
            inherited_uses,
            lookups: linked.lookups,
            sourceless: linked.sourceless,
        }
    }
}

//! The rule that no modules of a crate import each other in a circle.
//!
//! At every level of the module tree, the sibling modules form no cycle. Each sibling stands for all
//! that is below it. A name counts for the module that defines it, whatever re-export it came
//! through. A parent and its children may use each other's items, and test code is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::modules::{self, ModuleTree};
use crate::resolve::resolve;
use crate::source::{self, Result};

/// Sibling modules of which each depends on all the others, directly or not.
#[derive(Debug)]
pub struct Cycle {
    /// The crate's `lib.rs` or `main.rs`.
    pub crate_root: PathBuf,
    /// The modules' paths within the crate, in order.
    pub modules: Vec<String>,
    dependencies: Dependencies,
}

/// The imports that make one module depend on a sibling.
type Dependencies = BTreeMap<Edge, Vec<Import>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    from: String,
    to: String,
}

#[derive(Clone, Debug)]
struct Import {
    file: PathBuf,
    line: usize,
    definition: String,
}

/// Finds the cycles in every crate of the workspace at `root`.
pub fn module_cycles(root: &Path) -> Result<Vec<Cycle>> {
    let mut cycles = Vec::new();
    for crate_root in source::crate_roots(root)? {
        let tree = modules::read_crate(root, &crate_root)?;
        let dependencies = sibling_dependencies(&tree);
        for modules in circular_groups(&dependencies) {
            let mut within = dependencies.clone();
            within.retain(|edge, _| modules.contains(&edge.from) && modules.contains(&edge.to));
            cycles.push(Cycle {
                crate_root: crate_root.clone(),
                modules,
                dependencies: within,
            });
        }
    }
    Ok(cycles)
}

fn sibling_dependencies(tree: &ModuleTree) -> Dependencies {
    let mut dependencies = Dependencies::new();
    for (path, module) in tree {
        let mut seen = BTreeSet::new();
        for reference in &module.references {
            let Some(definition) = resolve(tree, path, reference) else {
                continue;
            };
            let Some(edge) = edge_between_siblings(path, &definition.module) else {
                continue;
            };
            if seen.insert(definition.clone()) {
                dependencies.entry(edge).or_default().push(Import {
                    file: module.file.clone(),
                    line: reference.line,
                    definition: definition.full_name(),
                });
            }
        }
    }
    dependencies
}

/// Cuts both paths at the level where they part. They never part if one module holds the other.
fn edge_between_siblings(from: &[String], to: &[String]) -> Option<Edge> {
    let level = from.iter().zip(to).position(|(from, to)| from != to)?;
    Some(Edge {
        from: from[..=level].join("::"),
        to: to[..=level].join("::"),
    })
}

/// Lists the strongly connected components that have more than one module.
fn circular_groups(dependencies: &Dependencies) -> Vec<Vec<String>> {
    let mut graph = DiGraphMap::<&String, ()>::new();
    for edge in dependencies.keys() {
        graph.add_edge(&edge.from, &edge.to, ());
    }
    let mut groups = Vec::new();
    for mut component in tarjan_scc(&graph) {
        if component.len() > 1 {
            component.sort();
            groups.push(component.into_iter().cloned().collect());
        }
    }
    groups.sort();
    groups
}

impl fmt::Display for Cycle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let crate_root = self.crate_root.display();
        writeln!(out, "{crate_root}: cycle of {}", self.modules.join(", "))?;
        for (edge, imports) in &self.dependencies {
            writeln!(out, "  {} -> {}", edge.from, edge.to)?;
            for import in imports {
                let file = import.file.display();
                writeln!(out, "    {file}:{} uses {}", import.line, import.definition)?;
            }
        }
        Ok(())
    }
}

//! Keeps inferred dependencies from forming cycles that nobody stated.

use std::collections::{BTreeMap, BTreeSet};

use graph::{Dependency, DependencyKind, Name};

/// The dependencies that block, so far.
#[derive(Default)]
pub(super) struct Blocking {
    awaited_by: BTreeMap<Name, BTreeSet<Name>>,
}

impl Blocking {
    /// Notes `dependency`, if it blocks.
    pub fn add(&mut self, dependency: &Dependency) {
        if dependency.kind == DependencyKind::DependsOn {
            let awaited = self.awaited_by.entry(dependency.from.clone()).or_default();
            awaited.insert(dependency.to.clone());
        }
    }

    /// Whether the one end of `dependency` already waits for the other.
    pub fn has(&self, dependency: &Dependency) -> bool {
        let awaited = self.awaited_by.get(&dependency.from);
        awaited.is_some_and(|awaited| awaited.contains(&dependency.to))
    }

    /// Whether `dependency` would close a cycle.
    pub fn is_closed_by(&self, dependency: &Dependency) -> bool {
        let mut seen = BTreeSet::new();
        let mut pending = vec![&dependency.to];
        while let Some(id) = pending.pop() {
            if *id == dependency.from {
                return true;
            }
            if seen.insert(id) {
                pending.extend(self.awaited_by.get(id).into_iter().flatten());
            }
        }
        false
    }
}

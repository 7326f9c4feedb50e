//! What Backlog.md, Taskmaster and beads have in common: priorities, and tasks within tasks.

use std::collections::BTreeMap;

use graph::{DependencyKind, Name};

use super::draft::{Draft, WrittenStatus};
use crate::{Data, Relation};

/// Parents are followed this far up, which also ends a circle of them.
const DEEPEST_NESTING: usize = 8;

/// That a task is part of another.
pub(super) struct Child<'a> {
    /// The id of its section.
    pub id: Name,
    /// Its parent's id, as written.
    pub parent: &'a str,
    pub path: &'a Name,
    pub line: u32,
}

/// The priority of `task`, where 0 is the most urgent.
pub(super) fn priority(task: &Data) -> u32 {
    let written = task.get("priority").text().unwrap_or_default();
    match &*written.to_lowercase() {
        "critical" => 0,
        "high" => 1,
        "low" => 3,
        other => other.trim_start_matches('p').parse().unwrap_or(2),
    }
}

/// The `status` of `task`.
pub(super) fn status<'a>(task: &'a Data, path: &'a Name) -> Option<WrittenStatus<'a>> {
    let status = task.get("status");
    Some(WrittenStatus {
        text: status.text()?,
        path,
        line: status.line,
    })
}

/// Makes each parent wait for its children, and each child for what its parents wait for.
pub(super) fn nest(draft: &mut Draft<'_>, children: &[Child<'_>]) {
    let id_of = |key: &str| Some(draft.plan.section_named(key)?.id.clone());
    let mut parents = BTreeMap::new();
    for child in children {
        if let Some(parent) = id_of(child.parent) {
            parents.insert(child.id.clone(), parent);
        }
    }
    let mut awaited = BTreeMap::<&Name, Vec<&str>>::new();
    for stated in &draft.stated {
        let relation = &stated.relation;
        if relation.kind == DependencyKind::DependsOn && !relation.is_reversed {
            awaited
                .entry(&stated.owner)
                .or_default()
                .push(&relation.other);
        }
    }
    let mut implied = Vec::new();
    for child in children {
        let waits_for = |other| Relation::to(other, DependencyKind::DependsOn, child.line);
        let mut holds_up_parent = waits_for(child.parent);
        holds_up_parent.is_reversed = true;
        implied.push((child, holds_up_parent));
        let ancestors = std::iter::successors(parents.get(&child.id), |id| parents.get(*id));
        for ancestor in ancestors.take(DEEPEST_NESTING) {
            for other in awaited.get(ancestor).into_iter().flatten() {
                // A parent that lists its own children doesn't make them wait for each other.
                let parent_of_other = id_of(other).and_then(|id| parents.get(&id));
                if parent_of_other != Some(ancestor) {
                    implied.push((child, waits_for(other)));
                }
            }
        }
    }
    for (child, relation) in implied {
        draft.imply(&child.id, child.path, relation);
    }
}

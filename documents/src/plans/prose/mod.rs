//! Dependencies as people write them: `**Prerequisite:** Section 34 complete`.
//!
//! Prose is full of words such as "needs" that state no dependency. So a statement counts only if
//! both its ends name something that we know, and one that doesn't is no problem.

mod lists;
mod scope;
mod sentences;
#[cfg(test)]
mod tests;

use graph::{Dependency, DependencyKind, Name, PlanIndex};

use super::draft::Draft;
use crate::remarks::Role;
use scope::{Scope, Target};
use sentences::Claim;

/// A dependency that no field or tag states.
pub(super) struct Inferred {
    pub dependency: Dependency,
    pub weight: Weight,
}

/// How much an inferred dependency counts against others, most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// A label says it of two whole, open sections. Only then is a cycle the author's own.
    Certain,
    /// A sentence says it, or it is about a work item.
    Likely,
    /// One end is finished. Nobody mends such a line when sections get new numbers.
    Past,
}

/// The dependencies that the prose of `draft` states, and those that its layout implies.
pub(super) fn infer(index: &PlanIndex<'_>, draft: &Draft<'_>) -> Vec<Inferred> {
    let mut inferred = Vec::new();
    for (path, outline) in draft.documents() {
        let scope = Scope::new(index, draft, path);
        for remark in &outline.remarks {
            let mut own = scope.holder_of(remark.line);
            if let Role::Title { is_done } = remark.role {
                own.is_part = true;
                own.is_done = is_done;
            }
            for claim in sentences::read(&scope, &own, remark) {
                inferred.extend(weigh(index, &claim, path, remark.line));
            }
        }
    }
    for stated in &draft.implied {
        let relation = &stated.relation;
        let scope = Scope::new(index, draft, &stated.path);
        if let Some(other) = scope.with_id(&relation.other) {
            let claim = Claim::new(Target::whole(&stated.owner), other, relation.is_reversed);
            inferred.extend(weigh(index, &claim, &stated.path, relation.line));
        }
    }
    inferred
}

/// The dependency between the sections or plans of `claim`, unless one holds the other.
fn weigh(index: &PlanIndex<'_>, claim: &Claim, path: &Name, line: u32) -> Option<Inferred> {
    let Claim { from, to, .. } = claim;
    let waiting = index.get(&from.id)?;
    let awaited = index.get(&to.id)?;
    let has_whole_plan = waiting.section.is_none() || awaited.section.is_none();
    if from.id == to.id || (has_whole_plan && waiting.plan.name == awaited.plan.name) {
        return None;
    }
    // Once either work item is done, the rest of the other's section is not in the way.
    let is_met = (from.is_done || to.is_done) && awaited.is_open();
    let kind = if is_met {
        DependencyKind::HintNeeds
    } else {
        DependencyKind::DependsOn
    };
    let weight = if !waiting.is_open() || !awaited.is_open() {
        Weight::Past
    } else if claim.is_labelled && !from.is_part && !to.is_part {
        Weight::Certain
    } else {
        Weight::Likely
    };
    let dependency = Dependency {
        kind,
        from: from.id.clone(),
        to: to.id.clone(),
        path: path.clone(),
        line,
    };
    Some(Inferred { dependency, weight })
}

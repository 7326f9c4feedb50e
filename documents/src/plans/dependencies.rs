//! Resolves the dependencies that plans state, within and between them.

use std::collections::BTreeMap;

use graph::{Dependency, DependencyKind, Name, Plan, PlanIndex, Problem, Section, WorkItem};

use super::Assembly;
use super::cycles::Blocking;
use super::draft::{Draft, Stated};
use super::prose::{self, Weight};

pub(super) fn resolve(mut drafts: Vec<Draft<'_>>) -> Assembly {
    let plans: Vec<Plan> = drafts.iter().map(|draft| draft.plan.clone()).collect();
    let index = PlanIndex::new(&plans);
    for (draft, plan) in drafts.iter_mut().zip(&plans) {
        let mut known = BTreeMap::new();
        for Stated {
            owner,
            path,
            relation,
        } in &draft.stated
        {
            let kind = relation.kind;
            let written = &relation.other;
            let line = relation.line;
            let found = known
                .entry((kind, written))
                .or_insert_with(|| part_named(&index, plan, &draft.items, kind, written));
            let Some(other) = found.clone() else {
                if !draft.outside_ids.contains(written) {
                    let message = format!("`{written}` names no section, plan or bug");
                    draft.plan.problems.push(Problem {
                        path: path.clone(),
                        line,
                        message,
                    });
                }
                continue;
            };
            // One subsection waiting for another is no dependency of their section on itself.
            if other == *owner && written.contains('.') {
                continue;
            }
            let (from, to) = if relation.is_reversed {
                (other, owner.clone())
            } else {
                (owner.clone(), other)
            };
            draft.plan.dependencies.push(Dependency {
                kind,
                from,
                to,
                path: path.clone(),
                line,
            });
        }
        draft.plan.problems.sort();
    }
    add_inferred(&index, &mut drafts);
    drafts
        .into_iter()
        .map(|draft| (draft.plan, draft.items))
        .collect()
}

/// Adds what prose states and layouts imply. One that would close a cycle becomes a hint, unless
/// it is certain: two sections' items may well wait for each other in turn.
fn add_inferred(index: &PlanIndex<'_>, drafts: &mut [Draft<'_>]) {
    let mut blocking = Blocking::default();
    let mut all = Vec::new();
    for (position, draft) in drafts.iter().enumerate() {
        for dependency in &draft.plan.dependencies {
            blocking.add(dependency);
        }
        let inferred = prose::infer(index, draft);
        all.extend(inferred.into_iter().map(|one| (position, one)));
    }
    // Of two that contradict each other, the weightier wins, or the one in the plan's order.
    let order = |id: &str| {
        let section = index.get(id)?.section?;
        Some((&section.path, section.line))
    };
    all.sort_by_cached_key(|(_, one)| {
        let waits_for_later = order(&one.dependency.from) < order(&one.dependency.to);
        (one.weight, waits_for_later)
    });
    for (position, inferred) in all {
        let mut dependency = inferred.dependency;
        if blocking.has(&dependency) {
            continue;
        }
        if inferred.weight != Weight::Certain && blocking.is_closed_by(&dependency) {
            dependency.kind = DependencyKind::HintNeeds;
        }
        blocking.add(&dependency);
        drafts[position].plan.dependencies.push(dependency);
    }
}

/// The id of what `written` names, as seen from `plan`.
fn part_named(
    index: &PlanIndex<'_>,
    plan: &Plan,
    items: &[WorkItem],
    kind: DependencyKind,
    written: &str,
) -> Option<Name> {
    let only_plan = |name: &str| match index.plans_named(name)[..] {
        [only] => Some(only),
        _ => None,
    };
    if let Some((plan_name, key)) = written.split_once('#') {
        let plan = if plan_name.is_empty() {
            plan
        } else {
            only_plan(plan_name)?
        };
        return Some(plan.section_named(key)?.id.clone());
    }
    if let Some(section) = plan.section_named(written) {
        return Some(section.id.clone());
    }
    if !written.starts_with(char::is_numeric)
        && let Some(item) = items.iter().find(|item| item.key == written)
    {
        // Only whole sections block one another.
        let id = if kind == DependencyKind::DependsOn {
            &item.section
        } else {
            &item.id
        };
        return Some(id.clone());
    }
    let folded = Section::folded_key(written);
    let all_bugs = index.plans.iter().flat_map(|plan| &plan.bugs);
    let mut own_bugs_first = plan.bugs.iter().chain(all_bugs);
    if let Some(bug) = own_bugs_first.find(|bug| Section::folded_key(&bug.key) == folded) {
        return Some(bug.id.clone());
    }
    if let Some(other_plan) = only_plan(written) {
        return Some(other_plan.name.clone());
    }
    // All that is left is the path of a section's file.
    let place = index.at(written, 1)?;
    place.section.is_some().then(|| place.id().clone())
}

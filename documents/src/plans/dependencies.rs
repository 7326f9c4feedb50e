//! Resolves the dependencies that plans state, within and between them.

use std::collections::BTreeMap;

use graph::{Dependency, DependencyKind, Name, Plan, PlanIndex, Problem, Section, WorkItem};

use super::Assembly;
use super::draft::Draft;

pub(super) fn resolve(mut drafts: Vec<Draft<'_>>) -> Assembly {
    let plans: Vec<Plan> = drafts.iter().map(|draft| draft.plan.clone()).collect();
    let index = PlanIndex::new(&plans);
    for (draft, plan) in drafts.iter_mut().zip(&plans) {
        let mut known = BTreeMap::new();
        for (own, path, relation) in &draft.stated {
            let (kind, written, line) = (relation.kind, &relation.other, relation.line);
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
            if other == *own && written.contains('.') {
                continue;
            }
            let (from, to) = if relation.is_reversed {
                (other, own.clone())
            } else {
                (own.clone(), other)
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
    drafts
        .into_iter()
        .map(|draft| (draft.plan, draft.items))
        .collect()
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
    let section_in =
        |plan: &Plan, key: &str| plan.section_named(key).map(|section| section.id.clone());
    if let Some((other_plan, key)) = written.split_once('#') {
        return section_in(
            if other_plan.is_empty() {
                plan
            } else {
                only_plan(other_plan)?
            },
            key,
        );
    }
    let item = || {
        items
            .iter()
            .find(|item| item.key == written && !written.starts_with(char::is_numeric))
    };
    let bug = || {
        let folded = Section::folded_key(written);
        let mut bugs = plan
            .bugs
            .iter()
            .chain(index.plans.iter().flat_map(|plan| &plan.bugs));
        bugs.find(|bug| Section::folded_key(&bug.key) == folded)
            .map(|bug| bug.id.clone())
    };
    let blocks = kind == DependencyKind::DependsOn;
    (section_in(plan, written))
        .or_else(|| {
            item().map(|item| {
                if blocks {
                    item.section.clone()
                } else {
                    item.id.clone()
                }
            })
        })
        .or_else(bug)
        .or_else(|| only_plan(written).map(|plan| plan.name.clone()))
        .or_else(|| {
            let place = index
                .at(written, 1)
                .filter(|place| place.section.is_some())?;
            Some(place.id().clone())
        })
}

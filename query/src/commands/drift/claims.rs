//! The mentions that drift is looked for in: those of pages and plans that speak of the present.

use std::collections::BTreeMap;

use graph::{EdgeClass, Mention, Name, Stage};
use rustc_hash::FxHashMap;

use crate::failure::Result;
use crate::plans::{PlanReader, is_tracker};

/// The stage of each work item, by its file and line.
pub(super) struct Items(FxHashMap<(Name, u32), Stage>);

impl Items {
    /// The work items of the open plans.
    pub fn read(plans: &PlanReader<'_>) -> Result<Self> {
        let mut stages = FxHashMap::default();
        for plan in plans.index.plans.iter().filter(|plan| plan.stage.is_open()) {
            for item in plans.graph.work_items(&plan.name)? {
                stages.insert((item.path, item.line), item.stage);
            }
        }
        Ok(Self(stages))
    }

    /// The stage of the item that starts at `line` of `page`, or runs on to it. The page has `lines`.
    pub fn stage_at(&self, page: &Name, lines: &[&str], line: u32) -> Option<Stage> {
        for number in (1..=line).rev() {
            if let Some(stage) = self.0.get(&(page.clone(), number)) {
                return Some(*stage);
            }
            // What is indented under an item is part of it.
            if !lines.get(number as usize - 1)?.starts_with([' ', '\t']) {
                break;
            }
        }
        None
    }
}

/// The mentions of each page, with its links to files that are absent written as mentions too.
pub(super) fn mentions_by_page(plans: &PlanReader<'_>) -> Result<BTreeMap<Name, Vec<Mention>>> {
    let mut pages = plans.document_paths();
    pages.sort();
    let mut mentions = plans.graph.mentions_in(&pages)?;
    for edge in plans.graph.document_edges(None)? {
        if !edge.exists && edge.class <= EdgeClass::DescribedLink {
            mentions.push(Mention {
                path: edge.referrer,
                line: edge.line,
                text: edge.target.to_string(),
                target: None,
                candidates: Vec::new(),
            });
        }
    }
    let mut by_page = BTreeMap::<_, Vec<_>>::new();
    for mention in mentions {
        by_page
            .entry(mention.path.clone())
            .or_default()
            .push(mention);
    }
    Ok(by_page)
}

/// Whether a ticked item at `line` of `page` claims that its code is there. It does while its plan
/// is open, even in a finished section. A tracker's task is a plan of its own.
pub(super) fn ticks_count(plans: &PlanReader<'_>, page: &str, line: u32) -> bool {
    let place = plans.index.at(page, line);
    place.is_some_and(|place| place.plan.stage.is_open() && !is_tracker(place.plan))
}

/// Whether `line` of `page` is only kept with plans, in none of their sections. Notes, reviews and
/// decisions are, and they tend to describe the day on which they were written.
pub(super) fn is_beside_a_plan(plans: &PlanReader<'_>, page: &str, line: u32) -> bool {
    if let Some(place) = plans.index.at(page, line) {
        return place.section.is_none() && place.plan.path != page;
    }
    let mut locations = plans.index.plans.iter().map(|plan| &plan.location);
    locations.any(|folder| {
        page.strip_prefix(folder.as_str())
            .is_some_and(|rest| rest.starts_with('/'))
    })
}

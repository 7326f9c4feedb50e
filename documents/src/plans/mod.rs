//! Assembles plans from the outlines of their documents.
//!
//! Real plans break every schema, so nothing here fails: what can't be read becomes a
//! [`graph::Problem`] of its plan, and the rest is kept.

mod backlog;
mod beads;
mod cycles;
mod dependencies;
mod draft;
mod folders;
mod json_plan;
mod labels;
mod located;
mod one_file;
mod prose;
mod section_files;
mod status;
mod tagged;
mod taskmaster;
mod tool;
mod tracker;

use std::collections::{BTreeMap, BTreeSet};

use graph::{Layout, Name, Plan, WorkItem};

pub use folders::PlanFolders;
pub use tool::{PlanTool, is_plan_data};

use crate::Outline;
use draft::Draft;
use graph::paths;
use located::Located;

/// The outlines of the documents that may belong to plans, by path.
type Outlines = BTreeMap<Name, Outline>;

/// Every plan with its work items, sorted by name.
pub type Assembly = Vec<(Plan, Vec<WorkItem>)>;

impl PlanFolders {
    /// Assembles the plans in `outlines`, which has each document that [`Self::may_hold_a_plan`].
    pub fn assemble(&self, outlines: &BTreeMap<Name, Outline>) -> Assembly {
        let found = self.find(outlines);
        let locations: BTreeSet<_> = found.iter().map(|plan| plan.location.clone()).collect();
        let mut documents = BTreeMap::<&str, Vec<Name>>::new();
        for path in outlines.keys() {
            let mut holders = std::iter::once(&**path).chain(paths::folders_above(path));
            if let Some(location) = holders.find(|holder| locations.contains(*holder)) {
                documents.entry(location).or_default().push(path.clone());
            }
        }

        let mut names = BTreeSet::new();
        let mut drafts = Vec::new();
        for plan in found {
            let short = short_name(&plan, outlines);
            let name = if names.insert(short.to_owned()) {
                short.into()
            } else if let Some(tag) = &plan.tag {
                format!("{}/{tag}", plan.location).into()
            } else {
                plan.location.clone()
            };
            let documents = documents.get(&*plan.location).cloned().unwrap_or_default();
            let mut draft = Draft::new(name, &plan, documents, outlines);
            read(&mut draft, &plan);
            draft.finish(plan.is_archived);
            drafts.push(draft);
        }
        let mut plans = dependencies::resolve(drafts);
        plans.sort_by(|(left, _), (right, _)| left.name.cmp(&right.name));
        plans
    }
}

/// What `plan` is called, unless another plan has that name.
fn short_name<'p>(plan: &'p Located, outlines: &Outlines) -> &'p str {
    if let Some(tag) = &plan.tag
        && tag != taskmaster::DEFAULT_TAG
    {
        return tag;
    }
    if let Some(tool) = PlanTool::of_data(&plan.path) {
        return tool.name();
    }
    let last_name = paths::file_name(&plan.location);
    if outlines.contains_key(&plan.location) {
        paths::without_extension(last_name)
    } else if tool::is_backlog_folder(last_name) {
        "backlog"
    } else {
        last_name
    }
}

fn read(draft: &mut Draft<'_>, plan: &Located) {
    let tag = plan.tag.as_deref().unwrap_or(taskmaster::DEFAULT_TAG);
    match (PlanTool::of(&draft.plan), plan.layout) {
        (Some(PlanTool::Backlog), _) => backlog::read(draft),
        (Some(PlanTool::Beads), _) => beads::read(draft),
        (Some(PlanTool::Taskmaster), _) => taskmaster::read(draft, tag),
        (_, Layout::SectionFiles) => section_files::read(draft),
        (_, Layout::Json) => json_plan::read(draft),
        (_, Layout::Tagged) => tagged::read(draft),
        (_, Layout::OpenSpec) => one_file::read_change(draft),
        _ => one_file::read(draft),
    }
}

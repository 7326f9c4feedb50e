//! Assembles plans from the outlines of their documents.
//!
//! Real plans break every schema, so nothing here fails: what can't be read becomes a
//! [`graph::Problem`] of its plan, and the rest is kept.

mod dependencies;
mod draft;
mod folders;
mod json_plan;
mod labels;
mod located;
mod one_file;
mod section_files;
mod status;
mod tagged;

use std::collections::{BTreeMap, BTreeSet};

use graph::{Layout, Name, Plan, WorkItem};

pub use folders::PlanFolders;

use crate::Outline;
use draft::Draft;
use graph::paths;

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
            let is_one_file = outlines.contains_key(&plan.location);
            let last_name = paths::file_name(&plan.location);
            let short = if is_one_file {
                paths::without_extension(last_name)
            } else {
                last_name
            };
            let name = if names.insert(short.to_owned()) {
                short.into()
            } else {
                plan.location.clone()
            };
            let documents = documents.remove(&*plan.location).unwrap_or_default();
            let mut draft = Draft::new(name, &plan, documents, outlines);
            match plan.layout {
                Layout::SectionFiles => section_files::read(&mut draft),
                Layout::Json => json_plan::read(&mut draft),
                Layout::Tagged => tagged::read(&mut draft),
                _ => one_file::read(&mut draft),
            }
            draft.finish(plan.is_archived);
            drafts.push(draft);
        }
        let mut plans = dependencies::resolve(drafts);
        plans.sort_by(|(left, _), (right, _)| left.name.cmp(&right.name));
        plans
    }
}

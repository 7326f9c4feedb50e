//! `plans`, `plan-status` and `bugs-for`.

use std::collections::BTreeSet;

use graph::{Bug, Place, Plan, Section, Stage};

use super::PlanReader;
use super::dependencies::Dependencies;
use super::results::{BugEntry, PlanStatus, PlanSummary, SectionStatus};
use crate::failure::Result;
use crate::{Data, Page};

impl PlanReader<'_> {
    /// Open plans first.
    pub fn list(&self) -> Result<Data> {
        let settings = self.workspace.settings();
        let absent =
            |folder: &&String| settings.has_checkout && !settings.root.join(folder).is_dir();
        for folder in settings.plan_dirs.iter().filter(absent) {
            self.warn(format!("`plans.dirs` names `{folder}`, which is no folder"));
        }
        let mut plans: Vec<_> = self.index.plans.iter().collect();
        plans.sort_by_key(|plan| !plan.stage.is_open());
        let dependencies = Dependencies::new(&self.index);
        let list = self.page.cut(plans).convert(|page| {
            self.warn_of_problems(page.iter().copied())?;
            page.into_iter()
                .map(|plan| self.summary(plan, &dependencies))
                .collect()
        });
        list.map(Data::Plans)
    }

    fn summary(&self, plan: &Plan, dependencies: &Dependencies<'_>) -> Result<PlanSummary> {
        let open = || {
            plan.sections
                .iter()
                .filter(|section| section.stage.is_open())
        };
        let waiting = open()
            .map(|section| &section.id)
            .chain(plan.stage.is_open().then_some(&plan.name));
        let blockers: BTreeSet<_> = waiting
            .flat_map(|id| dependencies.open_blockers(id))
            .collect();
        let mut mark = self.mark(&plan.path)?;
        plan.documents
            .iter()
            .for_each(|path| mark.also_resting_on(self.healed.change_of(path)));
        Ok(PlanSummary {
            plan: plan.name.to_string(),
            name: plan.name.to_string(),
            title: plan.title.clone(),
            layout: plan.layout,
            status: plan.status.clone(),
            stage: plan.stage,
            section_count: plan.sections.len(),
            completed_sections: plan
                .sections
                .iter()
                .filter(|s| s.stage == Stage::Complete)
                .count(),
            open_sections: open().count(),
            blocker_count: blockers.len(),
            bug_count: plan.bugs.len(),
            open_bugs: plan.bugs.iter().filter(|bug| bug.is_open).count(),
            mark,
        })
    }

    pub fn status(&self, plan: &str) -> Result<Data> {
        self.about_plan(plan, |plan| {
            let dependencies = Dependencies::new(&self.index);
            let describe = |section: &Section| {
                let blockers = dependencies
                    .open_blockers(&section.id)
                    .filter(|_| section.stage.is_open());
                Ok(SectionStatus {
                    part: self.part(Place {
                        plan,
                        section: Some(section),
                    })?,
                    item_count: section.item_count,
                    open_items: section.open_items,
                    depends_on: dependencies
                        .needed_by(&section.id)
                        .map(str::to_owned)
                        .collect(),
                    blocked_by: blockers.map(str::to_owned).collect(),
                })
            };
            let page = Page {
                limit: self.page.limit.or(Some(usize::MAX)),
                ..self.page
            };
            let sections = page.cut(plan.sections.iter().collect()).results;
            let mentions = self.graph.mentions_in(&plan.documents)?;
            let resolved_mentions = mentions
                .iter()
                .filter(|mention| mention.target.is_some())
                .count();
            Ok(Data::PlanStatus(PlanStatus {
                summary: self.summary(plan, &dependencies)?,
                sections: sections.into_iter().map(describe).collect::<Result<_>>()?,
                resolved_mentions,
                unresolved_mentions: mentions.len() - resolved_mentions,
            }))
        })
    }

    /// Open bugs first.
    pub fn bugs(&self, plan: &str, only_open: bool) -> Result<Data> {
        self.about_plan(plan, |plan| {
            let mut bugs: Vec<_> = plan
                .bugs
                .iter()
                .filter(|bug| bug.is_open || !only_open)
                .collect();
            bugs.sort_by_key(|bug| !bug.is_open);
            let entry = |bug: &Bug| {
                Ok(BugEntry {
                    id: bug.key.clone(),
                    title: bug.title.clone(),
                    severity: bug.severity.clone(),
                    status: if bug.is_open { "open" } else { "fixed" },
                    section: bug.section.to_string(),
                    line: bug.line,
                    mark: self.mark(&bug.path)?,
                })
            };
            self.page
                .cut(bugs)
                .convert(|page| page.into_iter().map(entry).collect())
                .map(Data::Bugs)
        })
    }
}

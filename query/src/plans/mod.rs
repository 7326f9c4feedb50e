//! What the commands about plans and documents share.

mod dependencies;
mod mentions;
mod naming;
mod pointers;
mod records;
mod topics;
mod unread;

use std::collections::{BTreeSet, HashMap};
use std::time::SystemTime;

use documents::PlanTool;
use graph::{Layout, Name, Place, Plan, PlanGraph, PlanIndex, Stage, StoreError};
use heal::{Healed, PlanView, Session};
use settings::Settings;
use staleness::Class;

pub(crate) use dependencies::{Dependencies, Reached};
pub(crate) use mentions::written_name;
pub(crate) use pointers::is_tracker;
pub(crate) use topics::{Topics, pages_about};

use crate::code::Reader;
use crate::failure::{Result, view_of};
use crate::page::Page;
use crate::results::mark::Mark;
use crate::results::plans::{PlanPart, PlanSummary};

/// How many problems of one kind get a warning each.
pub(crate) const MOST_PROBLEMS: usize = 20;

/// Reads one healed state of the plan graph for one request.
pub(crate) struct PlanReader<'a> {
    pub(crate) session: &'a Session<'a>,
    /// The code that the plans were linked to.
    pub(crate) code: Reader<'a>,
    pub(crate) graph: &'a dyn PlanGraph,
    pub(crate) index: PlanIndex<'a>,
    pub(crate) page: Page,
    healed: &'a Healed<PlanView>,
    /// When each document was last parsed.
    indexed_at: HashMap<Name, SystemTime>,
}

impl<'a> PlanReader<'a> {
    /// Heals the code and the plans, and has `ask` answer from them. The reader is only lent,
    /// because its index borrows the plans that are loaded here.
    pub fn with<T>(
        session: &Session<'_>,
        page: Page,
        ask: impl FnOnce(&PlanReader<'_>) -> Result<T>,
    ) -> Result<T> {
        let code = Reader::new(session, page)?;
        let healed = session.plan();
        let graph = view_of(Class::Plan, healed)?.graph();
        let plans = graph.plans()?;
        let mut indexed_at = HashMap::new();
        for document in graph.documents()? {
            indexed_at.insert(document.path, document.indexed_at);
        }
        ask(&PlanReader {
            session,
            code,
            graph,
            index: PlanIndex::new(&plans),
            page,
            healed,
            indexed_at,
        })
    }

    pub fn settings(&self) -> &'a Settings {
        self.session.workspace().settings()
    }

    pub fn warn(&self, warning: impl Into<String>) {
        self.session.warn(warning);
    }

    /// The paths of all documents, in no order.
    pub fn document_paths(&self) -> Vec<Name> {
        self.indexed_at.keys().cloned().collect()
    }

    /// The mark of a result from the document at `path`.
    pub fn mark(&self, path: &str) -> Result<Mark> {
        let missing = || StoreError::Damaged(format!("a record belongs to no document: {path}"));
        let indexed_at = self.indexed_at.get(path).ok_or_else(missing)?;
        Ok(Mark::new(path, *indexed_at, self.healed))
    }

    /// `place` as a result, at its first line.
    pub fn part(&self, place: Place<'_>) -> Result<PlanPart> {
        let (path, line) = place.position();
        self.part_at(place, path, line)
    }

    fn part_at(&self, place: Place<'_>, path: &str, line: u32) -> Result<PlanPart> {
        let mut mark = self.mark(path)?;
        if place.plan.layout == Layout::Json {
            // The status is in `plan.json`, and the text elsewhere.
            mark.also_resting_on(self.healed.change_of(&place.plan.path));
        }
        Ok(PlanPart {
            id: place.id().to_string(),
            plan: place.plan.name.to_string(),
            section: place.section.map(|section| section.key.clone()),
            title: place.title().to_owned(),
            status: place.status().to_owned(),
            stage: place.stage(),
            line,
            mark,
        })
    }

    /// `plan` in figures.
    pub fn summary(&self, plan: &Plan, dependencies: &Dependencies<'_>) -> Result<PlanSummary> {
        let mut blockers = BTreeSet::new();
        if plan.stage.is_open() {
            blockers.extend(dependencies.open_blockers(&plan.name));
        }
        let mut completed_sections = 0;
        let mut open_sections = 0;
        for section in &plan.sections {
            if section.stage.is_open() {
                open_sections += 1;
                blockers.extend(dependencies.open_blockers(&section.id));
            }
            if section.stage == Stage::Complete {
                completed_sections += 1;
            }
        }
        let mut mark = self.mark(&plan.path)?;
        for path in &plan.documents {
            mark.also_resting_on(self.healed.change_of(path));
        }
        Ok(PlanSummary {
            plan: plan.name.to_string(),
            name: plan.name.to_string(),
            title: plan.title.clone(),
            layout: plan.layout,
            tool: PlanTool::of(plan).map(PlanTool::name),
            status: plan.status.clone(),
            stage: plan.stage,
            section_count: plan.sections.len(),
            completed_sections,
            open_sections,
            blocker_count: blockers.len(),
            bug_count: plan.bugs.len(),
            open_bugs: plan.bugs.iter().filter(|bug| bug.is_open).count(),
            mark,
        })
    }
}

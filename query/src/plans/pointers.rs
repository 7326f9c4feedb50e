//! Pointers from pages to files, and which of them count.

use std::cell::RefCell;
use std::collections::HashMap;

use documents::PlanTool;
use graph::{Layout, Plan, PlanIndex};
use heal::PlanView;
use settings::Globs;
use staleness::Class;

use super::PlanReader;
use super::records::{is_changelog, is_dated, is_record};
use crate::failure::{Result, view_of};
use crate::results::plans::Touch;
use crate::unavailable::Unavailable;

/// Decides which pointers are worth a reader's attention.
pub(crate) struct Relevance<'a> {
    index: &'a PlanIndex<'a>,
    pages: &'a PlanView,
    /// Whether each page that has been asked about is a record.
    records: RefCell<HashMap<String, bool>>,
    /// Whether each is a changelog, or archival by the settings.
    archives: RefCell<HashMap<String, bool>>,
    archival_pages: Globs,
    generated_targets: Globs,
}

impl Relevance<'_> {
    /// Whether the pointer to `target` at `line` of `page` counts.
    pub fn admits(&self, page: &str, line: u32, target: &str) -> bool {
        !self.is_archived(page, line) && !self.is_generated(target)
    }

    /// Whether `target` is made by a program, so that its changes say nothing.
    pub fn is_generated(&self, target: &str) -> bool {
        self.generated_targets.matches(target)
    }

    /// Whether the settings say that all of `page` is archival.
    pub fn is_archival_page(&self, page: &str) -> bool {
        self.archival_pages.matches(page)
    }

    /// Whether `line` of `page` tells of the past, and so can't fall behind the code. Unlike an
    /// archived page, it may still be worth reading before a change.
    pub fn records_the_past(&self, page: &str, line: u32) -> bool {
        if self.is_archived(page, line) {
            return true;
        }
        match self.index.at(page, line) {
            // Many tools put a date into the name of a plan, so only its state can tell.
            Some(place) if place.section.is_some() || place.plan.path == page => !place.is_open(),
            _ => self.is_record(page),
        }
    }

    fn is_record(&self, page: &str) -> bool {
        remembered(&self.records, page, || {
            // A page whose text can't be read is kept, which hides nothing.
            is_record(page) || self.pages.source(page).is_ok_and(|text| is_dated(&text))
        })
    }

    fn is_archived(&self, page: &str, line: u32) -> bool {
        let is_archive = || is_changelog(page) || self.is_archival_page(page);
        remembered(&self.archives, page, is_archive) || self.is_in_finished_plan(page, line)
    }

    fn is_in_finished_plan(&self, page: &str, line: u32) -> bool {
        let Some(place) = self.index.at(page, line) else {
            return false;
        };
        if is_tracker(place.plan) {
            return place.section.is_some() && !place.is_open();
        }
        !place.plan.stage.is_open()
    }
}

/// Runs `test` once for each `page`, because a page may have thousands of pointers.
fn remembered(known: &RefCell<HashMap<String, bool>>, page: &str, test: impl Fn() -> bool) -> bool {
    if let Some(answer) = known.borrow().get(page) {
        return *answer;
    }
    let answer = test();
    known.borrow_mut().insert(page.to_owned(), answer);
    answer
}

/// Whether each section of `plan` is a piece of work of its own. Such a plan is never finished.
pub(crate) fn is_tracker(plan: &Plan) -> bool {
    plan.layout == Layout::Tagged || PlanTool::of(plan).is_some_and(PlanTool::has_priorities)
}

impl PlanReader<'_> {
    /// Which pointers count, by this repository's plans and settings.
    pub fn relevance(&self) -> Result<Relevance<'_>> {
        let settings = self.settings();
        let invalid = |problem| Unavailable::new(problem, "correct the `stale` settings");
        Ok(Relevance {
            index: &self.index,
            pages: view_of(Class::Plan, self.healed)?,
            records: RefCell::default(),
            archives: RefCell::default(),
            archival_pages: Globs::new(&settings.archival_pages).map_err(invalid)?,
            generated_targets: Globs::new(&settings.generated_targets).map_err(invalid)?,
        })
    }

    /// The pointer to `target` at `line` of `page`, as a result.
    pub fn touch(&self, page: &str, line: u32, target: &str, class: &'static str) -> Result<Touch> {
        let section = self.index.at(page, line).and_then(|place| place.section);
        Ok(Touch {
            referrer: page.to_owned(),
            line,
            target: target.to_owned(),
            class,
            section: section.map(|section| section.id.to_string()),
            mark: self.mark(page)?,
        })
    }
}

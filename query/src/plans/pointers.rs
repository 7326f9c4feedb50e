//! Pointers from pages to files, and which of them count.

use extract::paths;
use graph::{Layout, PlanIndex};
use settings::Globs;

use super::PlanReader;
use crate::failure::Result;
use crate::results::plans::Touch;
use crate::unavailable::Unavailable;

/// In capitals these name changelogs. In lower case they could be about anything.
const CHANGELOGS: [&str; 4] = ["CHANGES", "HISTORY", "NEWS", "RELEASES"];

/// Decides which pointers are worth a reader's attention.
pub(crate) struct Relevance<'a> {
    index: &'a PlanIndex<'a>,
    archival_pages: Globs,
    generated_targets: Globs,
}

impl Relevance<'_> {
    /// Whether the pointer to `target` at `line` of `page` counts.
    pub fn admits(&self, page: &str, line: u32, target: &str) -> bool {
        let records_the_past = is_changelog(page)
            || self.is_in_finished_plan(page, line)
            || self.archival_pages.matches(page);
        !records_the_past && !self.generated_targets.matches(target)
    }

    fn is_in_finished_plan(&self, page: &str, line: u32) -> bool {
        let Some(place) = self.index.at(page, line) else {
            return false;
        };
        if place.plan.layout == Layout::Tagged {
            // A tagged work item is a plan of its own, and its folder is never finished.
            return place.section.is_some() && !place.is_open();
        }
        !place.plan.stage.is_open()
    }
}

fn is_changelog(page: &str) -> bool {
    let stem = paths::without_extension(paths::file_name(page));
    let folded = stem.to_lowercase().replace(['_', '-'], "");
    CHANGELOGS.contains(&stem)
        || folded.starts_with("changelog")
        || folded == "releasenotes"
        || page.starts_with(".changeset/")
}

impl PlanReader<'_> {
    /// Which pointers count, by this repository's plans and settings.
    pub fn relevance(&self) -> Result<Relevance<'_>> {
        let settings = self.settings();
        let invalid = |problem| Unavailable::new(problem, "correct the `stale` settings");
        Ok(Relevance {
            index: &self.index,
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

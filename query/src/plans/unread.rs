//! Warnings of what could not be read in plans.

use documents::{PlanFolders, is_document};
use graph::Plan;

use super::{MOST_PROBLEMS, PlanReader};
use crate::failure::Result;
use crate::text::why_skipped;

impl<'a> PlanReader<'a> {
    /// Passes on what could not be read in `plans`, and the files of any plan that were skipped: a
    /// plan that lacks a section may seem complete, and so may what waits for it.
    pub fn warn_of_problems(&self, plans: impl IntoIterator<Item = &'a Plan>) -> Result<()> {
        let mut warnings = self.warnings_of_skipped_files()?;
        for problem in plans.into_iter().flat_map(|plan| &plan.problems) {
            warnings.push(format!(
                "{}:{}: {}",
                problem.path, problem.line, problem.message
            ));
        }
        let more = warnings.len().saturating_sub(MOST_PROBLEMS);
        for warning in warnings.into_iter().take(MOST_PROBLEMS) {
            self.warn(warning);
        }
        if more > 0 {
            self.warn(format!(
                "{more} more things in these plans could not be read"
            ));
        }
        Ok(())
    }

    fn warnings_of_skipped_files(&self) -> Result<Vec<String>> {
        let Some(view) = &self.healed.view else {
            return Ok(Vec::new());
        };
        let folders = PlanFolders::new(&self.settings().plan_dirs);
        let mut warnings = Vec::new();
        for (path, reason) in view.skipped()? {
            if is_document(&path) && folders.may_hold_a_plan(&path) {
                warnings.push(format!("{path} was skipped: {}", why_skipped(reason)));
            }
        }
        Ok(warnings)
    }
}

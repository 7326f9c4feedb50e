//! Warnings of what could not be read in plans.

use extract::{PlanFolders, is_document};
use graph::Plan;
use heal::PlanView;

use super::{MOST_PROBLEMS, PlanReader};
use crate::failure::Result;
use crate::why_skipped;

impl<'a> PlanReader<'a> {
    /// Passes on what could not be read in `plans`, and the files of any plan that were skipped: a
    /// plan that lacks a section may seem complete, and so may what waits for it.
    pub(super) fn warn_of_problems(&self, plans: impl IntoIterator<Item = &'a Plan>) -> Result<()> {
        let folders = PlanFolders::new(&self.workspace.settings().plan_dirs);
        let skipped = self.healed.view.as_ref().map(PlanView::skipped);
        let skipped = (skipped.transpose()?.into_iter().flatten())
            .filter(|(path, _)| is_document(path) && folders.may_hold_a_plan(path))
            .map(|(path, reason)| format!("{path} was skipped: {}", why_skipped(reason)));
        let problems = (plans.into_iter().flat_map(|plan| &plan.problems))
            .map(|problem| format!("{}:{}: {}", problem.path, problem.line, problem.message));
        let mut warnings = skipped.chain(problems);
        for warning in warnings.by_ref().take(MOST_PROBLEMS) {
            self.warn(warning);
        }
        if let more @ 1.. = warnings.count() {
            self.warn(format!(
                "{more} more things in these plans could not be read"
            ));
        }
        Ok(())
    }
}

//! The entry for plan tooling.

use std::path::Path;
use std::time::Duration;

use heal::{HealedPackage, PackageError};
use query::Answer;

/// Returns what is needed to work on one section of a plan, and how fresh that is.
///
/// `plan_dir` is the plan's folder, or its file for a one-file plan. The repository is the git work
/// tree around it, and that repository's settings apply. A package that has been behind the files
/// for at most `freshness_ttl` is returned as it is, flagged. An older one is made again; if that
/// fails, the old one is returned, flagged. The call blocks, and does all its work in this process.
///
/// ```
/// use std::time::Duration;
///
/// let folder = tempfile::tempdir()?;
/// let plan_dir = folder.path().join("plans/billing");
/// std::fs::create_dir_all(&plan_dir)?;
/// std::fs::write(plan_dir.join("index.md"), "# Billing\n")?;
/// std::fs::write(plan_dir.join("section-01-tax.md"), "# Tax\n\n- [ ] Round it\n")?;
///
/// let answer = intel_query::heal_section_package(&plan_dir, "01", Duration::ZERO)?;
///
/// assert!(!answer.stale);
/// assert!(answer.warnings.is_empty());
/// assert!(answer.data.path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn heal_section_package(
    plan_dir: impl AsRef<Path>,
    section_id: &str,
    freshness_ttl: Duration,
) -> Result<Answer<HealedPackage>, PackageError> {
    heal::read_section_package(plan_dir, section_id, freshness_ttl).map(Answer::from)
}

//! The entry for plan tooling that links this crate.

use std::path::{Path, PathBuf};
use std::time::Duration;

use graph::PlanIndex;
use settings::{Environment, Flags, PROJECT_FILE, Settings};
use staleness::WorkTree;

use super::HealedPackage;
use crate::state::FOLDER_NAME;
use crate::{Demand, Freshness, Workspace};

/// Why there is no package, not even a stale one.
#[derive(Debug, thiserror::Error)]
pub enum PackageError {
    /// The repository's settings can't be used.
    #[error("{0}; {hint}", hint = .0.hint())]
    Settings(#[from] settings::SettingsError),
    /// No plan is at this path.
    #[error("{} is no plan; if it lies in an unusual folder, add that to `plans.dirs`", .0.display())]
    NoSuchPlan(PathBuf),
    /// The plan has no section with this id.
    #[error("the plan has no section `{0}`; `intel-query plan-status` lists those it has")]
    NoSuchSection(String),
    /// There was no package, and making one failed.
    #[error("the package could not be made: {0}")]
    Failed(String),
}

impl From<graph::StoreError> for PackageError {
    fn from(error: graph::StoreError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Returns the package of one plan section, and how fresh it is.
///
/// `plan_dir` is the plan's folder, or its file for a one-file plan. The repository is the git work
/// tree around it, and that repository's settings apply. The `code` and `plan` classes are healed
/// first, under the same `freshness_ttl`. Then:
///
/// | The sidecar is | What happens |
/// | --- | --- |
/// | Stamped with the graph's head | It is returned |
/// | Missing or unreadable | It is generated |
/// | Behind for at most `freshness_ttl` | It is returned, flagged `within_ttl` |
/// | Behind for longer | It is generated again; if that fails, the old one is returned, flagged |
///
/// The call blocks, and runs every refresh in this process.
///
/// ```no_run
/// let (healed, freshness) = heal::heal_section_package("plans/billing", "02", std::time::Duration::ZERO)?;
/// println!("{:?}: {}", freshness.state, healed.sidecar.package.goal);
/// # Ok::<(), heal::PackageError>(())
/// ```
pub fn heal_section_package(
    plan_dir: impl AsRef<Path>,
    section_id: &str,
    freshness_ttl: Duration,
) -> Result<(HealedPackage, Freshness), PackageError> {
    let no_plan = || PackageError::NoSuchPlan(plan_dir.as_ref().to_owned());
    let location = plan_dir.as_ref().canonicalize().map_err(|_| no_plan())?;
    let root = root_around(&location).ok_or_else(no_plan)?;
    let inside = location
        .strip_prefix(&root)
        .map_err(|_| no_plan())?
        .to_string_lossy();
    let flags = Flags {
        root: Some(root.clone()),
        ttl: Some(freshness_ttl),
        ..Flags::default()
    };
    let workspace = Workspace::new(Settings::load(&flags, &Environment::of_process())?);

    let healer = workspace.healer(Demand::Query);
    let code = healer.code();
    let plans = healer.plan(&code);
    let failure =
        |freshness: &Freshness| PackageError::Failed(freshness.error.clone().unwrap_or_default());
    let all = plans
        .view
        .as_ref()
        .ok_or_else(|| failure(&plans.freshness))?
        .graph()
        .plans()?;
    let plan = all
        .iter()
        .find(|plan| plan.location == *inside || plan.path == *inside)
        .ok_or_else(no_plan)?;
    let section = plan
        .section_named(section_id)
        .ok_or_else(|| PackageError::NoSuchSection(section_id.to_owned()))?;
    let healed = healer.heal_section_package((&code, &plans), &PlanIndex::new(&all), plan, section);
    Ok((
        healed.view.ok_or_else(|| failure(&healed.freshness))?,
        healed.freshness,
    ))
}

/// The work tree around `location`. With no git, the nearest folder that has our files, else the
/// one above the outermost of the folders that a plan's path conventionally starts with.
fn root_around(location: &Path) -> Option<PathBuf> {
    if let Some(work_tree) = WorkTree::enclosing(location) {
        return Some(work_tree.top().to_owned());
    }
    let is_ours =
        |folder: &&Path| folder.join(FOLDER_NAME).exists() || folder.join(PROJECT_FILE).exists();
    let is_conventional = |folder: &Path| {
        let names = [
            "plans",
            "plan",
            "specs",
            "changes",
            "openspec",
            "superpowers",
            "docs",
            ".kiro",
        ];
        names.iter().any(|name| folder.ends_with(name))
    };
    let root = location.ancestors().find(is_ours).or_else(|| {
        let mut from_container = location
            .ancestors()
            .skip_while(|folder| !is_conventional(folder));
        from_container.find(|folder| !is_conventional(folder))
    });
    root.map(Path::to_owned)
}

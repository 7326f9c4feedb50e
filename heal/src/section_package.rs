//! The entry for plan tooling that links this crate.

use std::path::{Path, PathBuf};
use std::time::Duration;

use graph::{PlanIndex, StoreError};
use settings::{Environment, Flags, PROJECT_FILE, Settings};
use staleness::{Demand, Freshness, WorkTree};

use crate::classes::HealedPackage;
use crate::mirror::ServerTrouble;
use crate::receipt::Answered;
use crate::session::{ReadError, Session, Setback};
use crate::state::FOLDER_NAME;
use crate::workspace::Workspace;

/// The folders that a plan's path conventionally starts with.
const PLAN_CONTAINERS: [&str; 8] = [
    "plans",
    "plan",
    "specs",
    "changes",
    "openspec",
    "superpowers",
    "docs",
    ".kiro",
];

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

impl From<StoreError> for PackageError {
    fn from(error: StoreError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// A store's error stays apart until the session has had its chance to heal it.
enum Failure {
    Store(StoreError),
    Package(PackageError),
}

impl From<ServerTrouble> for Failure {
    fn from(ServerTrouble { reason, hint, .. }: ServerTrouble) -> Self {
        Self::Package(PackageError::Failed(format!("{reason}; {hint}")))
    }
}

impl ReadError for Failure {
    fn setback(&self) -> Setback<'_> {
        match self {
            Self::Store(error) => Setback::Store(error),
            Self::Package(_) => Setback::Final,
        }
    }
}

/// Returns the package of one plan section, with the receipt that says how fresh it is.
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
pub fn read_section_package(
    plan_dir: impl AsRef<Path>,
    section_id: &str,
    freshness_ttl: Duration,
) -> Result<Answered<HealedPackage>, PackageError> {
    let no_plan = || PackageError::NoSuchPlan(plan_dir.as_ref().to_owned());
    let location = plan_dir.as_ref().canonicalize().map_err(|_| no_plan())?;
    let root = root_around(&location).ok_or_else(no_plan)?;
    let inside = location.strip_prefix(&root).map_err(|_| no_plan())?;
    let flags = Flags {
        root: Some(root.clone()),
        ttl: Some(freshness_ttl),
        ..Flags::default()
    };
    let workspace = Workspace::new(Settings::load(&flags, &Environment::of_process())?);
    let answered = workspace.read(Demand::Query, |session| {
        let found = find_package(session, &inside.to_string_lossy(), section_id)?;
        found.ok_or_else(|| Failure::Package(no_plan()))
    });
    answered.map_err(|failure| match failure {
        Failure::Store(error) => error.into(),
        Failure::Package(error) => error,
    })
}

/// `None` if no plan is at `path`.
fn find_package(
    session: &Session<'_>,
    path: &str,
    section_id: &str,
) -> Result<Option<HealedPackage>, Failure> {
    let Some(view) = &session.plan().view else {
        return Err(missing(&session.plan().freshness));
    };
    let plans = view.graph().plans().map_err(Failure::Store)?;
    let Some(plan) = plans
        .iter()
        .find(|plan| plan.location == path || plan.path == path)
    else {
        return Ok(None);
    };
    let Some(section) = plan.section_named(section_id) else {
        let error = PackageError::NoSuchSection(section_id.to_owned());
        return Err(Failure::Package(error));
    };
    let healed = session.package(&PlanIndex::new(&plans), plan, section);
    match healed.view {
        Some(package) => Ok(Some(package)),
        None => Err(missing(&healed.freshness)),
    }
}

fn missing(freshness: &Freshness) -> Failure {
    let error = freshness.error.as_deref();
    let cause = error.unwrap_or("another process is still building the graph; ask again");
    Failure::Package(PackageError::Failed(cause.to_owned()))
}

/// The work tree around `location`. With no git, the nearest folder that has our files, else the
/// one above the outermost of the folders that a plan's path conventionally starts with.
fn root_around(location: &Path) -> Option<PathBuf> {
    if let Some(work_tree) = WorkTree::enclosing(location) {
        return Some(work_tree.top().to_owned());
    }
    let has_our_files =
        |folder: &&Path| folder.join(FOLDER_NAME).exists() || folder.join(PROJECT_FILE).exists();
    if let Some(root) = location.ancestors().find(has_our_files) {
        return Some(root.to_owned());
    }
    let is_container = |folder: &Path| PLAN_CONTAINERS.iter().any(|name| folder.ends_with(name));
    let root = location
        .ancestors()
        .skip_while(|folder| !is_container(folder))
        .find(|folder| !is_container(folder))?;
    Some(root.to_owned())
}

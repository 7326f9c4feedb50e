//! The tools whose plans share a [`Layout`] with others.

use graph::{Layout, Plan, paths};

const BACKLOG_FOLDERS: [&str; 2] = ["backlog", ".backlog"];

/// A tool that writes plans, and has no [`Layout`] of its own.
///
/// Programs match on `Layout` in full, and older versions read it from a shared server. So it can't
/// grow, and each of these has the layout that is most like it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlanTool {
    /// Backlog.md: a Markdown file for each task.
    Backlog,
    /// Taskmaster's `tasks.json`.
    Taskmaster,
    /// beads' `issues.jsonl`.
    Beads,
    /// spec-workflow's `tasks.md`.
    SpecWorkflow,
}

impl PlanTool {
    /// The tool that wrote `plan`, if it is one of these.
    pub fn of(plan: &Plan) -> Option<Self> {
        match plan.layout {
            Layout::Json => Self::of_data(&plan.path),
            Layout::Tagged if is_backlog_task(&plan.location, &plan.path) => Some(Self::Backlog),
            Layout::Kiro => {
                let mut folders = plan.location.split('/');
                let is_own = folders.any(|folder| matches!(folder, ".spec-workflow" | ".claude"));
                is_own.then_some(Self::SpecWorkflow)
            }
            _ => None,
        }
    }

    /// The tool that keeps its data at `path`.
    pub(crate) fn of_data(path: &str) -> Option<Self> {
        let folder = paths::file_name(paths::folder_of(path));
        match (folder, paths::file_name(path)) {
            ("tasks", "tasks.json") => Some(Self::Taskmaster),
            (".beads", "issues.jsonl") => Some(Self::Beads),
            _ => None,
        }
    }

    /// Its name in answers.
    pub fn name(self) -> &'static str {
        match self {
            Self::Backlog => "backlog-md",
            Self::Taskmaster => "taskmaster",
            Self::Beads => "beads",
            Self::SpecWorkflow => "spec-workflow",
        }
    }

    /// Whether its tasks have priorities. The sections of its plans are then in that order.
    pub fn has_priorities(self) -> bool {
        self != Self::SpecWorkflow
    }
}

/// Whether `path` is a tracker's JSON file, which holds plans and is no page.
pub fn is_plan_data(path: &str) -> bool {
    PlanTool::of_data(path).is_some()
}

/// Whether `folder` has one of the names that Backlog.md gives its folder.
pub(super) fn is_backlog_folder(folder: &str) -> bool {
    BACKLOG_FOLDERS.contains(&paths::file_name(folder))
}

/// Whether `path` is a task of the Backlog.md folder `folder`, and no draft or archived one.
pub(super) fn is_backlog_task(folder: &str, path: &str) -> bool {
    let holder = paths::folder_of(path);
    let name = paths::file_name(path);
    let is_among_tasks = paths::folder_of(holder) == folder
        && matches!(paths::file_name(holder), "tasks" | "completed");
    // In a folder with another name, only the tool's `task-1 - Title.md` tells it from other plans.
    let has_name_of_task = match name.split_once(" - ") {
        Some((id, _)) => id.contains('-') && id.ends_with(|c: char| c.is_ascii_digit()),
        None => is_backlog_folder(folder) && name.contains(|c: char| c.is_ascii_digit()),
    };
    is_among_tasks && has_name_of_task
}

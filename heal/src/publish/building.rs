//! Builds the graph of a commit from git's objects, so that nothing in the work tree counts.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use graph::sqlite::{Snapshot, SqliteCodeGraph, SqlitePlanGraph};
use history::Repository;
use settings::{Backend, Environment, Flags, Settings};
use staleness::{Class, Demand, Freshness, State};

use super::outcome::PublishError;
use crate::classes::Healer;
use crate::state::create_private_folder;
use crate::workspace::Workspace;

/// Where the build happens, in the state folder. Only the holder of the publisher's lock uses it.
const FOLDER_NAME: &str = "publishing.tmp";

/// A folder that is deleted when it is dropped. One that a killed process left is deleted first.
struct Scratch(PathBuf);

impl Scratch {
    /// It poses as a git repository that ignores nothing. Otherwise the rules of the checkout around
    /// it, or the user's own, would hide some of the commit's files.
    fn create(path: PathBuf, commit: &str) -> io::Result<Self> {
        match fs::remove_dir_all(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let scratch = Self(path);
        let git = scratch.0.join(".git");
        create_private_folder(&git.join("info"))?;
        fs::write(git.join("HEAD"), format!("{commit}\n"))?;
        fs::write(git.join("info/exclude"), "!*\n")?;
        create_private_folder(&scratch.0.join("files"))?;
        Ok(scratch)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Err(error) = fs::remove_dir_all(&self.0) {
            tracing::debug!(%error, "{} stays", self.0.display());
        }
    }
}

/// Both graphs of a commit.
pub(super) struct Built {
    pub code: SqliteCodeGraph,
    pub plans: SqlitePlanGraph,
    pub warnings: Vec<String>,
    _scratch: Scratch,
}

pub(super) fn build(
    workspace: &Workspace,
    repository: &Repository,
    commit: &str,
    environment: Option<&Environment>,
) -> Result<Built, PublishError> {
    let path = workspace.state_folder().join(FOLDER_NAME);
    let no_room = |error: io::Error| {
        let reason = format!("cannot write {}: {error}", path.display());
        PublishError::new(reason, "keep the state elsewhere with --state-dir")
    };
    let scratch = Scratch::create(path.clone(), commit).map_err(no_room)?;
    let root = fs::canonicalize(path.join("files")).map_err(no_room)?;
    let unpacked = repository.unpack(commit, &root)?;
    if unpacked.files.is_empty() {
        return Err(PublishError::new(
            format!("the commit {commit} has no files under the root"),
            "name another with --ref, or another root with --root",
        ));
    }
    // No rule ignores a file that is committed. Pages may still point at these files.
    for file in &unpacked.files {
        if file.ends_with(".gitignore") {
            fs::write(file, "").map_err(no_room)?;
        }
    }

    let mut settings = settings_at(&root, workspace, environment)?;
    settings.backend = Backend::Sqlite;
    settings.state_dir = Some(path.join("state"));
    let aside = Workspace::new(settings).with_progress(workspace.progress.clone());
    let healer = Healer::new(&aside, Demand::Fresh);
    let code = healer.code();
    let plan = healer.plan(&code);

    let mut warnings = Vec::new();
    for submodule in &unpacked.absent_submodules {
        let name = submodule.strip_prefix(&root).unwrap_or(submodule).display();
        warnings.push(format!(
            "the submodule {name} is left out, as this clone lacks its commit; to include it, \
             run `git submodule update --init --recursive` and `intel-query publish --force`"
        ));
    }
    Ok(Built {
        code: SqliteCodeGraph(store_of(&aside, Class::Code, code.freshness)?),
        plans: SqlitePlanGraph(store_of(&aside, Class::Plan, plan.freshness)?),
        warnings,
        _scratch: scratch,
    })
}

/// The settings for the commit's files at `root`, with the commit's own `intel.toml`.
fn settings_at(
    root: &Path,
    workspace: &Workspace,
    environment: Option<&Environment>,
) -> Result<Settings, PublishError> {
    let Some(environment) = environment else {
        return Ok(Settings {
            root: root.to_owned(),
            ..workspace.settings().clone()
        });
    };
    let flags = Flags {
        root: Some(root.to_owned()),
        ..Flags::default()
    };
    Settings::load(&flags, environment).map_err(|error| {
        let reason = error.to_string();
        let reason = reason.replace(&format!("{}/", root.display()), "the commit's ");
        PublishError::new(reason, "correct it, and publish the commit that does so")
    })
}

fn store_of(
    aside: &Workspace,
    class: Class,
    freshness: Freshness,
) -> Result<Box<Snapshot>, PublishError> {
    let cause = match aside.open_latest(class) {
        Ok(Some(store)) if freshness.state == State::Fresh => return Ok(store),
        Ok(_) => freshness.error.unwrap_or("its store is gone".to_owned()),
        Err(error) => error.to_string(),
    };
    Err(PublishError::new(
        format!("the commit's {class} graph could not be built: {cause}"),
        "remove that cause, then publish again",
    ))
}

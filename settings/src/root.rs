//! Chooses the folder to index.

use std::fs;
use std::path::{Path, PathBuf};

use staleness::WorkTree;

use crate::{Environment, SettingsError};

/// The given root, else the nearest git work tree, else the current folder.
pub(crate) fn find(
    given: Option<&Path>,
    environment: &Environment,
) -> Result<PathBuf, SettingsError> {
    if let Some(given) = given {
        return resolve(&environment.current_dir.join(given));
    }
    let current = resolve(&environment.current_dir)?;
    if let Some(work_tree) = WorkTree::enclosing(&current) {
        return Ok(work_tree.top().to_owned());
    }
    let home = environment
        .home
        .as_ref()
        .and_then(|home| fs::canonicalize(home).ok());
    if current.parent().is_none() || home.is_some_and(|home| home.starts_with(&current)) {
        return Err(SettingsError::BroadRoot { path: current });
    }
    Ok(current)
}

fn resolve(path: &Path) -> Result<PathBuf, SettingsError> {
    let cause = match fs::canonicalize(path) {
        Ok(resolved) if resolved.is_dir() => return Ok(resolved),
        Ok(_) => "it is not a folder".to_owned(),
        Err(error) => error.to_string(),
    };
    let path = path.to_owned();
    Err(SettingsError::BadRoot { path, cause })
}

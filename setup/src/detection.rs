//! Looks for signs that an agent is in use.

use std::path::Path;

use crate::agent::Agent;

/// The first path in the repository, or else in `home`, that shows that `agent` is in use.
pub(crate) fn sign_of(agent: Agent, root: &Path, home: Option<&Path>) -> Option<String> {
    let profile = agent.profile();
    if let Some(sign) = first_present(root, profile.repository_signs) {
        return Some(sign.to_owned());
    }
    let sign = first_present(home?, profile.home_signs)?;
    Some(format!("~/{sign}"))
}

fn first_present<'a>(folder: &Path, paths: &[&'a str]) -> Option<&'a str> {
    let is_present = |path: &&str| folder.join(path).symlink_metadata().is_ok();
    paths.iter().copied().find(is_present)
}

//! `repos add`, `repos list` and `repos remove`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Answer, Data, Page, ReposChange, Service, Unavailable};

/// A repository that `--repo` can name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct RepoEntry {
    /// Its name.
    pub name: String,
    /// Its checkout. None for one that is only on the server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Whether that folder is there.
    pub has_checkout: bool,
}

impl Service {
    /// Makes `change`, if there is one, and lists the repositories.
    pub(crate) fn repos(
        &self,
        change: Option<&ReposChange>,
        page: Page,
    ) -> Result<Answer, Unavailable> {
        let mut listed = self.workspace.settings().repos.clone();
        let mut warnings = Vec::new();
        match change {
            Some(ReposChange::Add { name, path }) => self.add(&mut listed, name, path)?,
            Some(ReposChange::Remove { name }) => {
                let unknown = || {
                    Unavailable::new(
                        format!("no repository is listed as `{name}`"),
                        "intel-query repos list",
                    )
                };
                listed.remove(name).ok_or_else(unknown)?;
                settings::remove_repo(self.user_file()?, name)?;
            }
            None => {}
        }
        let mut remote = if change.is_none() {
            self.names_on_server(&mut warnings)
        } else {
            Vec::new()
        };
        remote.retain(|name| !listed.contains_key(name));
        let here = listed.into_iter().map(|(name, path)| RepoEntry {
            name,
            has_checkout: path.is_dir(),
            path: Some(path.display().to_string()),
        });
        let entries = here.chain(remote.into_iter().map(|name| RepoEntry {
            name,
            path: None,
            has_checkout: false,
        }));
        Ok(Answer::new(
            Data::Repos(page.cut(entries.collect())),
            BTreeMap::new(),
            warnings,
        ))
    }

    fn add(
        &self,
        listed: &mut BTreeMap<String, PathBuf>,
        name: &str,
        path: &Path,
    ) -> Result<(), Unavailable> {
        if !settings::is_repo_name(name) {
            return Err(Unavailable::usage(
                format!("`{name}` can't name a repository"),
                "use letters, digits, `-`, `_` and `.`, and not `all`",
            ));
        }
        let root = path
            .canonicalize()
            .ok()
            .filter(|root| root.is_dir() && root.to_str().is_some());
        let root = root.ok_or_else(|| {
            Unavailable::new(
                format!("{} is not a folder with a UTF-8 path", path.display()),
                "give the path of a checkout",
            )
        })?;
        if let Some((taken, other)) = listed
            .iter()
            .find(|(other_name, other)| (*other_name == name) != (**other == root))
        {
            let hint = format!("run `intel-query repos remove {taken}` first");
            return Err(Unavailable::new(
                format!("{} is already listed as `{taken}`", other.display()),
                hint,
            ));
        }
        settings::add_repo(self.user_file()?, name, &root.to_string_lossy())?;
        listed.insert(name.to_owned(), root);
        Ok(())
    }

    fn user_file(&self) -> Result<&Path, Unavailable> {
        let file = self
            .sources
            .as_ref()
            .and_then(|sources| sources.1.user_file.as_deref());
        file.ok_or_else(|| Unavailable::new("there is no folder for user settings", "set HOME"))
    }
}

//! `repos add`, `repos list` and `repos remove`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::Checked;
use crate::page::List;
use crate::report::{MergeRule, Report};
use crate::repositories::names_on_server;
use crate::text::{BOLD, Writer};
use crate::unavailable::Unavailable;

type Listed = BTreeMap<String, PathBuf>;

/// Keep the list of repositories that --repo can name
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReposCommand {
    /// What to do with the list. A server's clients can't set it, so they only see the list.
    #[command(subcommand)]
    #[serde(skip)]
    pub action: Option<ReposAction>,
}

/// What to do with the list of repositories.
#[derive(Clone, Debug, PartialEq, Eq, Subcommand)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub enum ReposAction {
    /// List a checkout under a name
    Add {
        /// The name for --repo
        name: String,
        /// The checkout's root
        path: PathBuf,
    },
    /// Show the list, and what else the server has
    List,
    /// Take a name off the list. Its files and graph stay.
    Remove {
        /// The name that it is listed under
        name: String,
    },
}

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

impl CommandDefinition for ReposCommand {
    const NAME: &'static str = "repos";
    const OFFERED: Offered = Offered::Http;
    const IS_ABOUT_A_REPOSITORY: bool = false;
    type Output = List<RepoEntry>;

    fn check_limits(&self) -> Checked {
        Ok(())
    }

    fn run(&self, context: &Context<'_>) -> Result<List<RepoEntry>> {
        let mut listed = context.settings().repos.clone();
        let mut on_server = Vec::new();
        match &self.action {
            Some(ReposAction::Add { name, path }) => add(context, &mut listed, name, path)?,
            Some(ReposAction::Remove { name }) => remove(context, &mut listed, name)?,
            Some(ReposAction::List) | None => match names_on_server(context.session.workspace()) {
                Ok(names) => on_server = names,
                Err(warning) => context.session.warn(warning),
            },
        }
        on_server.retain(|name| !listed.contains_key(name));
        let mut entries = Vec::new();
        for (name, path) in listed {
            entries.push(RepoEntry {
                name,
                path: Some(path.display().to_string()),
                has_checkout: path.is_dir(),
            });
        }
        for name in on_server {
            entries.push(RepoEntry {
                name,
                path: None,
                has_checkout: false,
            });
        }
        Ok(context.page.cut(entries))
    }
}

fn add(context: &Context<'_>, listed: &mut Listed, name: &str, path: &Path) -> Checked {
    if !settings::is_repo_name(name) {
        return Err(Unavailable::usage(
            format!("`{name}` can't name a repository"),
            "use letters, digits, `-`, `_` and `.`, and not `all`",
        ));
    }
    let is_usable = |root: &PathBuf| root.is_dir() && root.to_str().is_some();
    let Some(root) = path.canonicalize().ok().filter(is_usable) else {
        return Err(Unavailable::new(
            format!("{} is not a folder with a UTF-8 path", path.display()),
            "give the path of a checkout",
        ));
    };
    for (other_name, other_root) in listed.iter() {
        let has_same_name = other_name == name;
        let has_same_root = *other_root == root;
        // To add the same again changes nothing, so it is no clash.
        if has_same_name != has_same_root {
            return Err(Unavailable::new(
                format!(
                    "{} is already listed as `{other_name}`",
                    other_root.display()
                ),
                format!("run `intel-query repos remove {other_name}` first"),
            ));
        }
    }
    settings::add_repo(user_file(context)?, name, &root.to_string_lossy())?;
    listed.insert(name.to_owned(), root);
    Ok(())
}

fn remove(context: &Context<'_>, listed: &mut Listed, name: &str) -> Checked {
    if listed.remove(name).is_none() {
        return Err(Unavailable::new(
            format!("no repository is listed as `{name}`"),
            "intel-query repos list",
        ));
    }
    Ok(settings::remove_repo(user_file(context)?, name)?)
}

fn user_file<'a>(context: &Context<'a>) -> std::result::Result<&'a Path, Unavailable> {
    let no_folder = || Unavailable::new("there is no folder for user settings", "set HOME");
    context.user_file.ok_or_else(no_folder)
}

impl Report for List<RepoEntry> {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        for repo in &self.results {
            let place = match &repo.path {
                Some(path) if repo.has_checkout => format!("  {path}"),
                Some(path) => format!("  {path} (not there)"),
                None => "  (on the server)".to_owned(),
            };
            out.put(BOLD, &repo.name).line(&place);
        }
        out.list_end_or(
            self,
            "No repositories are listed. Add one with `intel-query repos add NAME PATH`.",
        );
    }
}

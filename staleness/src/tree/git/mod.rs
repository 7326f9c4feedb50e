//! Reads the few things we need from `.git`, without running git or writing there.
//!
//! gix parses git's files, but this module opens them. gix's own search and ref store would wait
//! for ever on a named pipe, and they make several times as many system calls, on every query.

mod config;
mod refs;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gix_config::Source;
use gix_discover::DOT_GIT_DIR;

use crate::ScanError;
use crate::tree::ignore_rules::Patterns;
use crate::tree::manifest::{RepositoryRecord, RepositoryRules};
use crate::tree::reading::read_regular;
use crate::tree::stamp::{Stamp, StatKey};

/// No ignore file or pointer file that a person wrote is this large.
pub(crate) const RULES_SIZE_LIMIT: u64 = 4 << 20;

/// A git work tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkTree {
    top: PathBuf,
    git_dir: PathBuf,
    /// This differs from `git_dir` in a linked work tree.
    common_dir: PathBuf,
}

impl WorkTree {
    /// The nearest work tree that holds `folder`.
    pub fn enclosing(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    /// The work tree whose top is exactly `top`.
    pub(crate) fn at(top: &Path) -> Option<Self> {
        let git_dir = git_dir_of(top)?;
        // A `.git` without a HEAD is no repository.
        fs::symlink_metadata(git_dir.join("HEAD")).ok()?;
        let common_dir = common_dir_of(&git_dir).unwrap_or_else(|| git_dir.clone());
        Some(Self {
            top: top.to_owned(),
            git_dir,
            common_dir,
        })
    }

    /// The top of the main checkout, if this is a linked work tree and there is one.
    pub fn main_top(&self) -> Option<PathBuf> {
        if !self.is_linked() {
            return None;
        }
        let common_dir = self.common_dir.canonicalize().ok()?;
        // A bare repository has no main checkout.
        if !common_dir.ends_with(DOT_GIT_DIR) {
            return None;
        }
        common_dir.parent().map(Path::to_owned)
    }

    /// The folder that holds `.git`.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Whether older history was left out of the clone.
    pub fn is_shallow(&self) -> bool {
        fs::metadata(self.common_dir.join("shallow")).is_ok_and(|list| list.len() > 0)
    }

    /// Whether it has the rules of a sparse checkout. They may since have been turned off.
    pub fn has_sparse_rules(&self) -> bool {
        self.git_dir.join("info/sparse-checkout").is_file()
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// The commit that is checked out. `None` before the first commit, and where refs are kept in
    /// a reftable.
    pub fn head_commit(&self) -> Option<String> {
        let commit = refs::head_commit(&self.git_dir, &self.common_dir)?;
        Some(commit.to_string())
    }

    /// The names of the filters that the repository's own settings define. git runs their programs
    /// when it compares a file with its index.
    pub fn own_filters(&self) -> BTreeSet<String> {
        let config = config::of(self);
        let mut names = BTreeSet::new();
        for section in config.sections_by_name("filter").into_iter().flatten() {
            if matches!(section.meta().source, Source::Local | Source::Worktree) {
                names.extend(section.header().subsection_name().map(ToString::to_string));
            }
        }
        names
    }

    /// Whether its refs are kept in a reftable, which only git itself reads.
    pub fn has_reftable(&self) -> bool {
        self.common_dir.join("reftable").is_dir()
    }

    /// Whether it and `other` are work trees of one repository.
    pub fn shares_repository_with(&self, other: &Self) -> bool {
        match (
            self.common_dir.canonicalize(),
            other.common_dir.canonicalize(),
        ) {
            (Ok(own), Ok(others)) => own == others,
            _ => false,
        }
    }

    /// What the manifest keeps of this work tree, for a walk that starts at `folder` in it.
    pub(crate) fn record(&self, folder: &Path) -> RepositoryRecord {
        let read_at = SystemTime::now();
        let index = fs::metadata(self.git_dir.join("index")).ok();
        let config = config::of(self);
        let setting = |key: &str| config.string(key);
        let folds_case = config.boolean("core.ignoreCase").ok().flatten();
        let excludes_file =
            self.excludes_file(setting("core.excludesFile").map(|path| path.to_string()));

        let mut rules = RepositoryRules {
            prefix: path_from(&self.top, folder),
            outer_rules: self.outer_rules(folder, excludes_file),
            folds_case: folds_case.unwrap_or(false),
            uses_sha256: setting("extensions.objectFormat").is_some_and(|kind| kind == "sha256"),
        };
        // Someone who names an ignored folder as the root wants its files.
        if Patterns::outer(&rules).ignores_the_root() {
            rules.outer_rules.clear();
        }
        RepositoryRecord {
            rules,
            index: index.map(|metadata| Stamp::new(StatKey::of(&metadata), read_at)),
        }
    }

    /// The ignore files that apply to `folder` from outside it, weakest first. Each text comes with
    /// the folder that it applies from.
    fn outer_rules(&self, folder: &Path, excludes_file: Option<PathBuf>) -> Vec<(String, Vec<u8>)> {
        let mut rules = Vec::new();
        let for_whole_tree = [excludes_file, Some(self.common_dir.join("info/exclude"))];
        for text in for_whole_tree.into_iter().flatten().filter_map(read_linked) {
            rules.push((String::new(), text));
        }
        let parents = folder.ancestors().skip(1);
        let parents: Vec<_> = parents
            .take_while(|parent| parent.starts_with(&self.top))
            .collect();
        for parent in parents.into_iter().rev() {
            if let Ok(text) = read_regular(&parent.join(".gitignore"), RULES_SIZE_LIMIT) {
                rules.push((path_from(&self.top, parent), text));
            }
        }
        rules
    }

    /// The user's own ignore file: the `configured` one, or else git's default.
    fn excludes_file(&self, configured: Option<String>) -> Option<PathBuf> {
        let home = || environment("HOME").map(PathBuf::from);
        let Some(path) = configured else {
            let config_home = match environment("XDG_CONFIG_HOME") {
                Some(config_home) => PathBuf::from(config_home),
                None => home()?.join(".config"),
            };
            return Some(config_home.join("git/ignore"));
        };
        match path.strip_prefix("~/") {
            Some(rest) => Some(home()?.join(rest)),
            None => Some(self.top.join(path)),
        }
    }

    /// Loads the index. A repository with none yet tracks nothing.
    pub(crate) fn tracked_paths(&self, rules: &RepositoryRules) -> Result<TrackedPaths, ScanError> {
        let location = self.git_dir.join("index");
        let hash = if rules.uses_sha256 {
            gix_hash::Kind::Sha256
        } else {
            gix_hash::Kind::Sha1
        };
        let options = gix_index::decode::Options {
            thread_limit: Some(1),
            ..Default::default()
        };
        gix_index::File::at_or_default(&location, hash, true, options)
            .map(TrackedPaths)
            .map_err(|error| ScanError::new(&location, std::io::Error::other(error.to_string())))
    }
}

/// The paths in git's index.
pub(crate) struct TrackedPaths(gix_index::File);

impl TrackedPaths {
    /// Whether `path`, from the work tree's top, is tracked or holds something that is.
    pub fn covers(&self, path: &str) -> bool {
        self.0.entry_index_by_path(path.into()).is_ok() || self.0.path_is_directory(path.into())
    }

    pub fn len(&self) -> usize {
        self.0.entries().len()
    }
}

/// The folder with git's own files for the work tree at `top`. In a linked work tree or a
/// submodule, `.git` is a file that says where that is.
fn git_dir_of(top: &Path) -> Option<PathBuf> {
    let dot_git = top.join(DOT_GIT_DIR);
    if fs::metadata(&dot_git).ok()?.is_dir() {
        return Some(dot_git);
    }
    let pointer = read_regular(&dot_git, RULES_SIZE_LIMIT).ok()?;
    match gix_discover::parse::gitdir(&pointer) {
        Ok(git_dir) => Some(top.join(git_dir)),
        Err(error) => {
            tracing::debug!("{} names no repository: {error}", dot_git.display());
            None
        }
    }
}

/// The folder that `git_dir` shares with the main checkout, if it is that of a linked work tree.
fn common_dir_of(git_dir: &Path) -> Option<PathBuf> {
    let pointer = git_dir.join("commondir");
    if !fs::symlink_metadata(&pointer).ok()?.is_file() {
        return None;
    }
    gix_discover::path::from_plain_file_relative_to_file(&pointer)?.ok()
}

fn environment(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn path_from(top: &Path, folder: &Path) -> String {
    let relative = folder.strip_prefix(top).unwrap_or(folder);
    relative.to_string_lossy().into_owned()
}

/// Reads a file that people often keep behind a link, such as one in a dotfiles repository.
fn read_linked(location: impl AsRef<Path>) -> Option<Vec<u8>> {
    if !location.as_ref().is_file() {
        return None;
    }
    fs::read(location).ok()
}

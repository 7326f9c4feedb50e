//! Runs git, so that it takes no lock, fetches nothing, and ignores settings that change its
//! output.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use staleness::WorkTree;

const FULL_HISTORY: &str =
    "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";

/// History can't be read.
#[derive(Debug, thiserror::Error)]
pub enum HistoryError {
    /// The root is in no git work tree.
    #[error("this folder is not in a git repository, so it has no history")]
    NoRepository,
    /// Older commits were left out of the clone.
    #[error("this clone is shallow, so its history would make every page look fresh")]
    Shallow,
    /// Nothing has been committed.
    #[error("this repository has no commits yet")]
    NoCommits,
    /// A revision that the user named doesn't exist.
    #[error("`{0}` is no commit of this repository")]
    UnknownRevision(String),
    /// git could not be run, or failed.
    #[error("git failed: {0}")]
    Git(String),
}

impl HistoryError {
    /// What to do about it.
    pub fn hint(&self) -> String {
        match self {
            Self::NoRepository => {
                format!("use a full git clone; for a shallow one, {FULL_HISTORY}")
            }
            Self::Shallow => FULL_HISTORY.to_owned(),
            Self::NoCommits => "commit the files first".to_owned(),
            Self::UnknownRevision(_) => {
                format!("name a branch, tag or commit; in a shallow clone, {FULL_HISTORY}")
            }
            Self::Git(_) => {
                "make sure that git is installed and `git log --name-only` works here".to_owned()
            }
        }
    }
}

/// The git repository around a root. Paths in and out are relative to that root.
#[derive(Debug)]
pub struct Repository {
    pub(crate) work_tree: WorkTree,
    root: PathBuf,
    /// The path from the work tree's top to the root, ending in a slash unless it is empty.
    pub(crate) prefix: String,
}

impl Repository {
    /// Finds the repository around `root`.
    pub fn around(root: &Path) -> Result<Self, HistoryError> {
        let work_tree = WorkTree::enclosing(root).ok_or(HistoryError::NoRepository)?;
        let below = root.strip_prefix(work_tree.top()).unwrap_or(root);
        let prefix = below
            .iter()
            .map(|part| format!("{}/", part.to_string_lossy()))
            .collect();
        Ok(Self {
            work_tree,
            root: root.to_owned(),
            prefix,
        })
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        // A hook's variables would point git at another place than the root.
        for variable in [
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_COMMON_DIR",
        ] {
            git.env_remove(variable);
        }
        git.env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_TERMINAL_PROMPT", "0");
        // `protocol.allow` stops fetches in versions of git that don't know `GIT_NO_LAZY_FETCH`.
        for setting in [
            "core.fsmonitor=false",
            "protocol.allow=never",
            "diff.relative=false",
            "log.showSignature=false",
        ] {
            git.args(["-c", setting]);
        }
        git.args(arguments)
            .current_dir(&self.root)
            .stdin(Stdio::null());
        git
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Result<String, HistoryError> {
        let output = self
            .command(arguments)
            .output()
            .map_err(|error| HistoryError::Git(error.to_string()))?;
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr);
            let reason = stderr.lines().next().unwrap_or("it gave no reason");
            return Err(HistoryError::Git(reason.to_owned()));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The commit that `revision` names, if there is one.
    pub(crate) fn commit_named(&self, revision: &str) -> Result<Option<String>, HistoryError> {
        let commit = format!("{revision}^{{commit}}");
        let arguments = [
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &commit,
        ];
        if let Ok(hash) = self.run(&arguments) {
            return Ok(Some(hash.trim().to_owned()));
        }
        // A command that needs no revision tells a bad name from a git that doesn't work here.
        self.run(&["rev-parse", "--git-dir"])?;
        Ok(None)
    }

    /// The commit at which this branch left `revision`. `None` for `HEAD` before the first commit.
    pub fn fork_point(&self, revision: &str) -> Result<Option<String>, HistoryError> {
        match self.commit_named(revision)? {
            Some(commit) => match self.run(&["merge-base", &commit, "HEAD"]) {
                Ok(base) => Ok(Some(base.trim().to_owned())),
                Err(_) => Err(HistoryError::Git(format!(
                    "`{revision}` and HEAD have no commit in common in this clone"
                ))),
            },
            None if revision == "HEAD" => Ok(None),
            None => Err(HistoryError::UnknownRevision(revision.to_owned())),
        }
    }

    /// The content of the file at `path` from the root in `commit`, if it has one.
    pub fn file_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let object = format!("{commit}:{}{path}", self.prefix);
        let output = self.command(&["cat-file", "blob", &object]).output().ok()?;
        if !output.status.success() {
            return None;
        }
        Some(output.stdout)
    }

    pub(crate) fn below_root<'p>(&self, paths: impl Iterator<Item = &'p str>) -> BTreeSet<String> {
        let inside = paths.filter_map(|path| path.strip_prefix(&self.prefix));
        inside
            .filter(|path| !path.is_empty())
            .map(str::to_owned)
            .collect()
    }

    /// The files that differ from the last commit, untracked ones only if `with_untracked`.
    pub fn uncommitted(&self, with_untracked: bool) -> Result<BTreeSet<String>, HistoryError> {
        let untracked = if with_untracked {
            "--untracked-files=all"
        } else {
            "--untracked-files=no"
        };
        let listing = self.run(&[
            "status",
            "--porcelain=v1",
            "-z",
            "--no-renames",
            "--ignore-submodules=all",
            untracked,
        ])?;
        // Each entry has two letters of status and a space before its path.
        let paths = listing.split('\0').filter_map(|entry| entry.get(3..));
        Ok(self.below_root(paths))
    }

    /// The files that this branch and its work tree have changed since it left `revision`.
    pub fn changed_since(&self, revision: &str) -> Result<BTreeSet<String>, HistoryError> {
        let base = self
            .commit_named(revision)?
            .ok_or_else(|| HistoryError::UnknownRevision(revision.to_owned()))?;
        let mut changed = self.differing(&[&format!("{base}...HEAD")])?;
        changed.extend(self.uncommitted(true)?);
        Ok(changed)
    }

    /// The files that `git diff` lists for these `versions`.
    pub(crate) fn differing(&self, versions: &[&str]) -> Result<BTreeSet<String>, HistoryError> {
        let options = ["diff", "--name-only", "--no-renames", "--no-ext-diff", "-z"];
        let listing = self.run(&[&options, versions, &["--"]].concat())?;
        Ok(self.below_root(listing.split('\0')))
    }
}

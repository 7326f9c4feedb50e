//! Runs git, so that it takes no lock, fetches nothing, runs no program of the repository's, and
//! ignores settings that change its output.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use staleness::WorkTree;

use crate::error::{HistoryError, NOT_STARTED};

/// The git repository around a root. Paths in and out are relative to that root.
#[derive(Debug)]
pub struct Repository {
    pub(crate) work_tree: WorkTree,
    pub(crate) root: PathBuf,
    /// The path from the work tree's top to the root, ending in a slash unless it is empty.
    pub(crate) prefix: String,
    /// The paths of its submodules, once they have been listed.
    pub(crate) gitlinks: OnceLock<Vec<String>>,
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
            gitlinks: OnceLock::new(),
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
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_LITERAL_PATHSPECS", "1")
            .env("LC_ALL", "C");
        // `protocol.allow` stops fetches in versions of git that don't know `GIT_NO_LAZY_FETCH`.
        for setting in [
            "core.fsmonitor=false",
            "core.hooksPath=/dev/null",
            "protocol.allow=never",
            // Without this, `git diff` writes the index.
            "diff.autoRefreshIndex=false",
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
            .map_err(|error| HistoryError::Git(format!("{NOT_STARTED} ({error})")))?;
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr);
            return Err(HistoryError::from_stderr(&stderr));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Runs a command that compares files on disk, for which git would run the repository's filters.
    pub(crate) fn run_unfiltered(&self, arguments: &[&str]) -> Result<String, HistoryError> {
        let mut overrides = Vec::new();
        for filter in self.work_tree.own_filters() {
            // git splits a setting at its first equals sign.
            if filter.contains('=') {
                let reason = format!("the repository's filter `{filter}` can't be turned off");
                return Err(HistoryError::Git(reason));
            }
            for setting in ["clean=", "process=", "required=false"] {
                overrides.push(format!("filter.{filter}.{setting}"));
            }
        }
        let mut all: Vec<&str> = overrides.iter().flat_map(|one| ["-c", one]).collect();
        all.extend(arguments);
        self.run(&all)
    }

    /// The commit that is checked out. `None` before the first commit.
    pub fn head_commit(&self) -> Result<Option<String>, HistoryError> {
        match self.work_tree.head_commit() {
            Some(head) => Ok(Some(head)),
            None => self.commit_named("HEAD"),
        }
    }

    /// The commit that `revision` names, if there is one.
    pub fn commit_named(&self, revision: &str) -> Result<Option<String>, HistoryError> {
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

    /// The tags of the commit that is checked out.
    pub fn tags_at_head(&self) -> Result<Vec<String>, HistoryError> {
        let listing = self.run(&[
            "for-each-ref",
            "--points-at=HEAD",
            "--format=%(refname:short)",
            "refs/tags",
        ])?;
        Ok(listing.lines().map(str::to_owned).collect())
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

    /// The files that differ from the last commit, untracked ones only if `with_untracked`. Those
    /// in submodules are among them.
    pub fn uncommitted(&self, with_untracked: bool) -> Result<BTreeSet<String>, HistoryError> {
        let mut paths = self.own_uncommitted(with_untracked)?;
        for submodule in self.submodules()? {
            let inside = submodule.repository.uncommitted(with_untracked)?;
            paths.extend(inside.iter().map(|path| submodule.outer_path(path)));
        }
        Ok(paths)
    }

    /// The same without what is in submodules. One that is at another commit is listed itself.
    pub(crate) fn own_uncommitted(
        &self,
        with_untracked: bool,
    ) -> Result<BTreeSet<String>, HistoryError> {
        let untracked = if with_untracked {
            "--untracked-files=all"
        } else {
            "--untracked-files=no"
        };
        let listing = self.run_unfiltered(&[
            "status",
            "--porcelain=v1",
            "-z",
            "--no-renames",
            "--ignore-submodules=dirty",
            untracked,
        ])?;
        // Each entry has two letters of status and a space before its path.
        let paths = listing.split('\0').filter_map(|entry| entry.get(3..));
        Ok(self.below_root(paths))
    }

    /// The files that `git diff` lists for these `versions`.
    pub(crate) fn differing(&self, versions: &[&str]) -> Result<BTreeSet<String>, HistoryError> {
        let options = [
            "diff",
            "--name-only",
            "--no-renames",
            "--no-ext-diff",
            "--no-textconv",
            "--ignore-submodules=dirty",
            "-z",
        ];
        let listing = self.run_unfiltered(&[&options, versions, &["--"]].concat())?;
        Ok(self.below_root(listing.split('\0')))
    }

    /// The files of `commit`.
    pub(crate) fn files_of(&self, commit: &str) -> Result<BTreeSet<String>, HistoryError> {
        self.list_paths(&["ls-tree", "-r", "--name-only", "-z", commit])
    }

    /// Runs a command that prints paths, each with a NUL after it.
    pub(crate) fn list_paths(&self, arguments: &[&str]) -> Result<BTreeSet<String>, HistoryError> {
        let listing = self.run(arguments)?;
        Ok(listing.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Whether the work tree leaves out some of the files of its commit on purpose.
    pub fn is_sparse(&self) -> bool {
        let is_on = || self.run(&["config", "--bool", "core.sparseCheckout"]);
        self.work_tree.has_sparse_rules() && is_on().is_ok_and(|value| value.trim() == "true")
    }

    /// The files that a sparse checkout leaves out. They are absent, and not deleted.
    pub fn left_out(&self) -> Result<BTreeSet<String>, HistoryError> {
        if !self.is_sparse() {
            return Ok(BTreeSet::new());
        }
        let listing = self.run(&["ls-files", "-t", "-z"])?;
        let skipped = listing
            .split('\0')
            .filter_map(|entry| entry.strip_prefix("S "));
        Ok(skipped.map(str::to_owned).collect())
    }
}

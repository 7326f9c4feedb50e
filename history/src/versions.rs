//! The two versions of the files that a diff compares, and their content.

use std::collections::BTreeSet;

use crate::git::{HistoryError, Repository};
use crate::objects::Objects;

/// One state of the files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Version {
    /// No files at all, as before the first commit.
    Empty,
    /// The commit with this hash.
    Commit(String),
    /// What is staged.
    Index,
    /// The files on disk.
    WorkTree,
}

/// What a diff compares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span {
    /// The version before.
    pub base: Version,
    /// The version after.
    pub tip: Version,
    /// The files that differ between them, and perhaps some that no longer do.
    pub paths: BTreeSet<String>,
}

/// What a version has at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stored {
    /// A file with these bytes.
    File(Vec<u8>),
    /// Nothing.
    Absent,
    /// Something that git can't give: its blob is missing or too large, or it is no file.
    Unavailable,
}

impl Repository {
    /// What `revision` stands for in a diff: `A..B`, `A...B`, or else all that has changed since
    /// the branch left it. With `is_staged`, only what is staged counts of the uncommitted changes.
    pub fn span(&self, revision: &str, is_staged: bool) -> Result<Span, HistoryError> {
        if let Some((left, right)) = revision.split_once("..") {
            return self.range(left, right);
        }
        let base = match self.work_tree.head_commit() {
            Some(head) if revision == "HEAD" => Some(head),
            _ => self.fork_point(revision)?,
        };
        let base = base.map_or(Version::Empty, Version::Commit);
        if is_staged {
            let mut arguments = vec!["--cached"];
            if let Version::Commit(commit) = &base {
                arguments.push(commit);
            }
            let paths = self.differing(&arguments)?;
            return Ok(Span {
                base,
                tip: Version::Index,
                paths,
            });
        }
        let paths = if revision == "HEAD" {
            self.uncommitted(true)?
        } else {
            self.changed_since(revision)?
        };
        Ok(Span {
            base,
            tip: Version::WorkTree,
            paths,
        })
    }

    /// `left..right`, where `right` starts with a third dot if the fork point is meant.
    fn range(&self, left: &str, right: &str) -> Result<Span, HistoryError> {
        let commit = |name: &str| {
            let name = if name.is_empty() { "HEAD" } else { name };
            let found = self.commit_named(name)?;
            found.ok_or_else(|| HistoryError::UnknownRevision(name.to_owned()))
        };
        let mut base = commit(left)?;
        let tip = commit(right.strip_prefix('.').unwrap_or(right))?;
        if right.starts_with('.') {
            let unrelated = |_| {
                HistoryError::Git(format!(
                    "the ends of `{left}..{right}` have no commit in common in this clone"
                ))
            };
            let fork_point = self.run(&["merge-base", &base, &tip]).map_err(unrelated)?;
            base = fork_point.trim().to_owned();
        }
        Ok(Span {
            paths: self.differing(&[&base, &tip])?,
            base: Version::Commit(base),
            tip: Version::Commit(tip),
        })
    }

    /// The files in which the work tree may differ from `version`.
    pub fn changed_on_disk_since(
        &self,
        version: &Version,
    ) -> Result<BTreeSet<String>, HistoryError> {
        let mut paths = match version {
            Version::Commit(commit) => self.differing(&[commit])?,
            Version::Index => self.differing(&[])?,
            Version::Empty | Version::WorkTree => return Ok(BTreeSet::new()),
        };
        let untracked = self.run(&[
            "ls-files",
            "--others",
            "--exclude-standard",
            "--full-name",
            "-z",
        ])?;
        paths.extend(self.below_root(untracked.split('\0')));
        Ok(paths)
    }

    /// What `version` has at each of `paths`. The work tree is not git's to read, and has nothing.
    pub fn files_in(&self, version: &Version, paths: &[&str]) -> Result<Vec<Stored>, HistoryError> {
        let tree = match version {
            Version::Commit(commit) => commit.as_str(),
            Version::Index => ":0",
            Version::Empty | Version::WorkTree => return Ok(vec![Stored::Absent; paths.len()]),
        };
        let mut objects = Objects::of(self);
        let mut files = Vec::new();
        for path in paths {
            // A request is one line.
            let mut blob = None;
            if !path.contains(['\n', '\r']) {
                blob = objects
                    .read(&format!("{tree}:{}{path}", self.prefix))
                    .ok()
                    .flatten();
            }
            files.push(blob.map_or(Stored::Unavailable, |(_, bytes)| Stored::File(bytes)));
        }
        // git answers alike for a path that the version lacks and for a blob that the clone lacks.
        if files.contains(&Stored::Unavailable) {
            let listing = match version {
                Version::Commit(commit) => {
                    self.run(&["ls-tree", "-r", "--name-only", "-z", commit])?
                }
                _ => self.run(&["ls-files", "-z"])?,
            };
            let listed: BTreeSet<_> = listing.split('\0').collect();
            for (path, file) in paths.iter().zip(&mut files) {
                if !listed.contains(path) {
                    *file = Stored::Absent;
                }
            }
        }
        Ok(files)
    }

    /// Whether the work tree leaves out some of the files of its commit on purpose.
    pub fn is_sparse(&self) -> bool {
        let is_on = || self.run(&["config", "--bool", "core.sparseCheckout"]);
        self.work_tree.has_sparse_rules() && is_on().is_ok_and(|value| value.trim() == "true")
    }
}

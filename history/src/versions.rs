//! The two versions of the files that a diff compares, and their content.

use std::collections::{BTreeMap, BTreeSet};

use crate::objects::Objects;
use crate::submodules::Submodule;
use crate::{HistoryError, Repository};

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
    /// The submodules that lack the commit of one of the versions. Each is in `paths` as a whole.
    pub unfollowed: Vec<String>,
}

impl Version {
    /// How git names its tree.
    fn tree(&self) -> Option<&str> {
        match self {
            Self::Commit(commit) => Some(commit),
            Self::Index => Some(":0"),
            Self::Empty | Self::WorkTree => None,
        }
    }

    pub(crate) fn of_commit(commit: Option<String>) -> Self {
        commit.map_or(Self::Empty, Self::Commit)
    }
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
        let base = Version::of_commit(match revision {
            "HEAD" => self.head_commit()?,
            _ => self.fork_point(revision)?,
        });
        let tip = if is_staged {
            Version::Index
        } else {
            Version::WorkTree
        };
        self.between(base, tip)
    }

    /// The files that this branch and its work tree have changed since it left `revision`.
    pub fn changed_since(&self, revision: &str) -> Result<BTreeSet<String>, HistoryError> {
        let unknown = || HistoryError::UnknownRevision(revision.to_owned());
        let base = self.fork_point(revision)?.ok_or_else(unknown)?;
        Ok(self
            .between(Version::Commit(base), Version::WorkTree)?
            .paths)
    }

    /// The diff from `base`, which is a commit or empty, to `tip`. It goes on into submodules.
    pub(crate) fn between(&self, base: Version, tip: Version) -> Result<Span, HistoryError> {
        let mut span = Span {
            paths: self.own_differences(&base, &tip)?,
            unfollowed: Vec::new(),
            base,
            tip,
        };
        for submodule in self.submodules()? {
            let Some(inner) = self.span_inside(&submodule, &span)? else {
                span.paths.insert(submodule.path.clone());
                span.unfollowed.push(submodule.path);
                continue;
            };
            let outer = |path: &String| submodule.outer_path(path);
            span.paths.remove(&submodule.path);
            span.paths.extend(inner.paths.iter().map(outer));
            span.unfollowed.extend(inner.unfollowed.iter().map(outer));
        }
        Ok(span)
    }

    /// The part of `span` that is inside `submodule`. `None` if its clone lacks either version.
    fn span_inside(
        &self,
        submodule: &Submodule,
        span: &Span,
    ) -> Result<Option<Span>, HistoryError> {
        let Some(base) = self.version_of(submodule, &span.base)? else {
            return Ok(None);
        };
        let Some(tip) = self.version_of(submodule, &span.tip)? else {
            return Ok(None);
        };
        submodule.repository.between(base, tip).map(Some)
    }

    fn own_differences(
        &self,
        base: &Version,
        tip: &Version,
    ) -> Result<BTreeSet<String>, HistoryError> {
        match (base, tip) {
            _ if base == tip => Ok(BTreeSet::new()),
            (_, Version::WorkTree) => {
                let head = Version::of_commit(self.head_commit()?);
                let mut paths = self.own_differences(base, &head)?;
                paths.extend(self.own_uncommitted(true)?);
                Ok(paths)
            }
            (Version::Commit(base), Version::Commit(tip)) => self.differing(&[base, tip]),
            (Version::Commit(base), Version::Index) => self.differing(&["--cached", base]),
            (Version::Commit(only), _) | (_, Version::Commit(only)) => self.files_of(only),
            _ => self.differing(&["--cached"]),
        }
    }

    /// The version of `submodule` that goes with our `version`. `None` if its clone lacks that.
    fn version_of(
        &self,
        submodule: &Submodule,
        version: &Version,
    ) -> Result<Option<Version>, HistoryError> {
        let Some(tree) = version.tree() else {
            return Ok(Some(version.clone()));
        };
        match self.pinned_commit(tree, submodule) {
            Some(commit) if !submodule.has_commit(&commit)? => Ok(None),
            pinned => Ok(Some(Version::of_commit(pinned))),
        }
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
        self.between(Version::Commit(base), Version::Commit(tip))
    }

    /// The files in which the work tree may differ from `version`.
    pub fn changed_on_disk_since(
        &self,
        version: &Version,
    ) -> Result<BTreeSet<String>, HistoryError> {
        match version {
            Version::Commit(_) => Ok(self.between(version.clone(), Version::WorkTree)?.paths),
            Version::Index => {
                let mut paths = self.differing(&[])?;
                let untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
                paths.extend(self.list_paths(&untracked)?);
                for submodule in self.submodules()? {
                    if let Some(staged) = self.version_of(&submodule, version)? {
                        let inner = submodule.repository.between(staged, Version::WorkTree)?;
                        paths.extend(inner.paths.iter().map(|path| submodule.outer_path(path)));
                    }
                }
                Ok(paths)
            }
            Version::Empty | Version::WorkTree => Ok(BTreeSet::new()),
        }
    }

    /// What `version` has at each of `paths`, which differ. The work tree is not git's to read, and has nothing.
    pub fn files_in(&self, version: &Version, paths: &[&str]) -> Result<Vec<Stored>, HistoryError> {
        let Some(tree) = version.tree() else {
            return Ok(vec![Stored::Absent; paths.len()]);
        };
        let mut found = BTreeMap::new();
        let mut own_paths = paths.to_vec();
        for submodule in self.submodules()? {
            let inner: Vec<_> = own_paths
                .iter()
                .filter_map(|path| submodule.inner_path(path))
                .collect();
            if inner.is_empty() {
                continue;
            }
            own_paths.retain(|path| submodule.inner_path(path).is_none());
            let files = match self.version_of(&submodule, version)? {
                Some(pinned) => submodule.repository.files_in(&pinned, &inner)?,
                None => vec![Stored::Unavailable; inner.len()],
            };
            found.extend(
                inner
                    .iter()
                    .map(|path| submodule.outer_path(path))
                    .zip(files),
            );
        }
        let files = self.own_files_in(version, tree, &own_paths)?;
        found.extend(own_paths.into_iter().map(str::to_owned).zip(files));
        let take = |path: &&str| found.remove(*path).unwrap_or(Stored::Unavailable);
        Ok(paths.iter().map(take).collect())
    }

    fn own_files_in(
        &self,
        version: &Version,
        tree: &str,
        paths: &[&str],
    ) -> Result<Vec<Stored>, HistoryError> {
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
            let listed = match version {
                Version::Commit(commit) => self.files_of(commit)?,
                _ => self.list_paths(&["ls-files", "-z"])?,
            };
            for (path, file) in paths.iter().zip(&mut files) {
                if !listed.contains(*path) {
                    *file = Stored::Absent;
                }
            }
        }
        Ok(files)
    }
}

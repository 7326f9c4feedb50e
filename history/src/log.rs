//! Which commits touched which files, from one pass of `git log`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::submodules::Submodule;
use crate::{HistoryError, Repository, Version};

/// The version of the kept scan. A scan of another version is made again.
const FORMAT_VERSION: u32 = 1;

/// A commit that is no merge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    /// Its hash.
    pub sha: String,
    /// Its author time, in seconds since 1970.
    pub at: i64,
    /// Its place in the log, oldest first, which orders commits made within one second.
    position: usize,
    /// The first line of its message.
    pub subject: String,
}

impl Commit {
    /// Orders commits by when they were written.
    pub fn moment(&self) -> (i64, usize) {
        (self.at, self.position)
    }
}

/// The history of the files under one root, up to the commit that is checked out.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct History {
    version: u32,
    head: String,
    prefix: String,
    commits: Vec<Commit>,
    /// The positions of the commits that touched each path.
    touches: BTreeMap<String, Vec<usize>>,
}

impl History {
    /// Reads the history of `repository`. The scan is kept in the file `kept`, if that can be
    /// written, and is used again or extended while HEAD stays or moves forward.
    pub fn read(repository: &Repository, kept: &Path) -> Result<Self, HistoryError> {
        if repository.work_tree.is_shallow() {
            return Err(HistoryError::Shallow);
        }
        let head = repository.head_commit()?.ok_or(HistoryError::NoCommits)?;
        let earlier = Self::load(kept).filter(|earlier| earlier.prefix == repository.prefix);
        let is_ancestor = |old: &str| {
            repository
                .run(&[
                    "merge-base",
                    "--is-ancestor",
                    "--end-of-options",
                    old,
                    &head,
                ])
                .is_ok()
        };
        let (mut history, range) = match earlier {
            Some(earlier) if earlier.head == head => return Ok(earlier),
            Some(earlier) if is_ancestor(&earlier.head) => {
                let range = format!("{}..{head}", earlier.head);
                (earlier, range)
            }
            _ => (Self::default(), head.clone()),
        };
        history.extend(&log_of(repository, &range)?, &repository.prefix);
        history.version = FORMAT_VERSION;
        history.head = head;
        history.prefix = repository.prefix.clone();
        crate::kept::save(kept, &history);
        Ok(history)
    }

    /// Adds the changes inside each submodule that holds one of `wanted`. A commit that moves a
    /// submodule touches the files that differ, and what it is ahead by counts commit by commit.
    ///
    /// Returns the submodules for which part of that is unknown.
    pub fn follow_submodules(
        &mut self,
        repository: &Repository,
        wanted: &[&str],
    ) -> Result<Vec<String>, HistoryError> {
        let mut unfollowed = Vec::new();
        for submodule in repository.submodules()? {
            if !wanted
                .iter()
                .any(|path| submodule.inner_path(path).is_some())
            {
                continue;
            }
            let has_every_move = self.add_moves(repository, &submodule);
            let has_lead = self.add_lead(repository, &submodule)?;
            if !has_every_move || !has_lead {
                unfollowed.push(submodule.path);
            }
        }
        Ok(unfollowed)
    }

    /// Returns whether the submodule's clone has every commit that it was ever moved to.
    fn add_moves(&mut self, repository: &Repository, submodule: &Submodule) -> bool {
        let mut is_whole = true;
        let moves = self.touches.get(&submodule.path).cloned();
        for position in moves.unwrap_or_default() {
            let Some(commit) = self.commits.get(position) else {
                continue;
            };
            let pinned = |tree: &str| Version::of_commit(repository.pinned_commit(tree, submodule));
            let before = pinned(&format!("{}^", commit.sha));
            let Ok(span) = submodule.repository.between(before, pinned(&commit.sha)) else {
                is_whole = false;
                continue;
            };
            is_whole &= span.unfollowed.is_empty();
            for path in &span.paths {
                let touches = self.touches.entry(submodule.outer_path(path));
                touches.or_default().push(position);
            }
        }
        is_whole
    }

    /// Adds the submodule's commits that the outer repository has not been moved to yet. Returns
    /// whether they are known.
    fn add_lead(
        &mut self,
        repository: &Repository,
        submodule: &Submodule,
    ) -> Result<bool, HistoryError> {
        let range = match repository.pinned_commit("HEAD", submodule) {
            Some(pinned) if !submodule.has_commit(&pinned)? => return Ok(false),
            Some(pinned) => format!("{pinned}..HEAD"),
            None => "HEAD".to_owned(),
        };
        let mut lead = Self::default();
        lead.extend(&log_of(&submodule.repository, &range)?, "");
        let first = self.commits.len();
        for mut commit in lead.commits {
            commit.position += first;
            self.commits.push(commit);
        }
        for (path, positions) in lead.touches {
            let touches = self.touches.entry(submodule.outer_path(&path));
            touches
                .or_default()
                .extend(positions.iter().map(|position| first + position));
        }
        Ok(true)
    }

    fn load(kept: &Path) -> Option<Self> {
        let history: Self = crate::kept::load(kept)?;
        if history.version != FORMAT_VERSION {
            return None;
        }
        Some(history)
    }

    /// Adds the commits of `log`. No path is empty, so an empty field announces a commit.
    fn extend(&mut self, log: &str, prefix: &str) {
        let mut expects_commit = false;
        let mut expects_first_path = false;
        for mut field in log.split('\0') {
            if field.is_empty() {
                expects_commit = true;
            } else if expects_commit {
                self.add_commit(field);
                expects_commit = false;
                expects_first_path = true;
            } else {
                // git puts a newline between a commit's header and its first path.
                if expects_first_path && let Some(path) = field.strip_prefix('\n') {
                    field = path;
                    expects_first_path = false;
                }
                if let Some(path) = field.strip_prefix(prefix) {
                    self.add_touch(path);
                }
            }
        }
    }

    /// Adds a commit, given its hash, time and subject with a space after each of the first two.
    fn add_commit(&mut self, header: &str) {
        let mut parts = header.splitn(3, ' ');
        let sha = parts.next().unwrap_or_default();
        let at = parts.next().unwrap_or_default();
        let subject = parts.next().unwrap_or_default();
        self.commits.push(Commit {
            sha: sha.to_owned(),
            at: at.parse().unwrap_or(0),
            position: self.commits.len(),
            subject: subject.to_owned(),
        });
    }

    /// Notes that the last commit touched `path`.
    fn add_touch(&mut self, path: &str) {
        let positions = self.touches.entry(path.to_owned()).or_default();
        if let Some(last) = self.commits.len().checked_sub(1) {
            positions.push(last);
        }
    }

    /// The commits that touched `path`, newest first. A path that ends in a slash is a folder.
    pub fn commits_to(&self, path: &str) -> Vec<&Commit> {
        let from_path = self
            .touches
            .range::<str, _>((std::ops::Bound::Included(path), std::ops::Bound::Unbounded));
        let touched = from_path.take_while(|(other, _)| {
            *other == path || (path.ends_with('/') && other.starts_with(path))
        });
        let positions = touched.flat_map(|(_, positions)| positions);
        let mut commits: Vec<_> = positions
            .filter_map(|position| self.commits.get(*position))
            .collect();
        commits.sort_by_key(|commit| std::cmp::Reverse(commit.moment()));
        commits.dedup_by_key(|commit| commit.position);
        commits
    }
}

/// The commits in `range`, oldest first, each with the files that it touched.
///
/// The log is given no pathspec, not even the root, because with one git drops whole branches that a
/// merge discarded. It looks for no renames, because that would need blobs, which a partial clone lacks.
fn log_of(repository: &Repository, range: &str) -> Result<String, HistoryError> {
    repository.run(&[
        "log",
        "--name-only",
        "--full-history",
        "--no-merges",
        "--no-renames",
        "--root",
        "--date-order",
        "--reverse",
        "--encoding=UTF-8",
        "--no-color",
        "-z",
        "--format=%x00%H %at %s",
        range,
        "--",
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_paths_and_empty_commits_are_read() {
        let mut history = History::default();
        let log = "\0a 1 first\0\nsub/\u{e9} x\0other\0\0b 2 \0\0c 3 third one\0\nsub/\u{e9} x\0sub/\nline\0";
        history.extend(log, "sub/");
        let subjects = |path| -> Vec<&str> {
            let commits = history.commits_to(path);
            commits
                .iter()
                .map(|commit| commit.subject.as_str())
                .collect()
        };
        assert_eq!(subjects("\u{e9} x"), ["third one", "first"]);
        assert_eq!(subjects("\nline"), ["third one"]);
        assert!(subjects("other").is_empty());
    }
}

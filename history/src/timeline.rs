//! The version of every file at every commit, from one pass of `git log --raw`.
//!
//! Each commit is stored as its difference from its first parent, merges too. So a file's version
//! at a commit is that of its last change along the first parents, and no tree has to be read.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Bound, Range};

use serde::{Deserialize, Serialize};

use crate::objects::Objects;
use crate::{HistoryError, Repository};

const GITLINK_MODE: &str = "160000";

/// A commit of one [`Timeline`]. It stays valid as that is extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CommitId(usize);

/// A file's content in one [`Timeline`]. It stays valid as that is extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BlobId(usize);

/// A commit, or the uncommitted changes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Revision {
    /// Its hash. It is empty for the uncommitted changes.
    pub sha: String,
    /// The first line of its message.
    pub subject: String,
    /// Its parents, in order.
    pub parents: Vec<CommitId>,
    /// The length of the longest chain of its ancestors.
    pub generation: usize,
}

/// How a commit differs from its first parent in one file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileChange {
    /// The commit.
    pub commit: CommitId,
    /// `None` if the file was added.
    pub before: Option<BlobId>,
    /// `None` if the file was deleted.
    pub after: Option<BlobId>,
}

/// What a [`Timeline`] has read of git's log. It can be stored, and extended later.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scan {
    prefix: String,
    /// The commit that was checked out when commits were last added.
    head: String,
    /// Parents come before their children. Commits of branches that were left stay.
    commits: Vec<Revision>,
    blobs: Vec<String>,
    /// The changes to each path, in the order of `commits`.
    changes: BTreeMap<String, Vec<FileChange>>,
}

impl Repository {
    /// The commit that is checked out, if there is one and the clone has all that came before it.
    pub fn whole_history_head(&self) -> Result<String, HistoryError> {
        if self.work_tree.is_shallow() {
            return Err(HistoryError::Shallow);
        }
        self.head_commit()?.ok_or(HistoryError::NoCommits)
    }
}

impl Scan {
    /// Adds the commits up to HEAD, and returns whether there were any.
    ///
    /// After an error it is unchanged. One cause is that git has pruned the commit at which it ended.
    pub fn extend(&mut self, repository: &Repository) -> Result<bool, HistoryError> {
        let head = repository.whole_history_head()?;
        if !self.commits.is_empty() && self.prefix != repository.prefix {
            return Err(HistoryError::Git("the root has moved".to_owned()));
        }
        if self.head == head {
            return Ok(false);
        }
        let range = match self.head.as_str() {
            "" => head.clone(),
            known => format!("{known}..{head}"),
        };
        let log = repository.run(&[
            "log",
            "--raw",
            "--no-abbrev",
            "--no-renames",
            "--no-ext-diff",
            "--no-textconv",
            "--diff-merges=first-parent",
            "--root",
            "--topo-order",
            "--reverse",
            "--encoding=UTF-8",
            "--no-color",
            "-z",
            "--format=%x00%H %P%x09%s",
            "--end-of-options",
            &range,
            "--",
        ])?;
        self.prefix = repository.prefix.clone();
        self.head = head;
        self.add_log(&log);
        Ok(true)
    }

    fn add_log(&mut self, log: &str) {
        let mut commit_ids = HashMap::new();
        for (position, commit) in self.commits.iter().enumerate() {
            commit_ids.insert(commit.sha.clone(), CommitId(position));
        }
        let known_blobs = std::mem::take(&mut self.blobs);
        let mut blob_ids = HashMap::new();
        for (position, hash) in known_blobs.iter().enumerate() {
            blob_ids.insert(hash.as_str(), BlobId(position));
        }
        let mut new_blobs = Vec::new();
        let mut current = None;
        let mut fields = log.split('\0');
        while let Some(field) = fields.next() {
            let Some(entry) = field.trim_start_matches('\n').strip_prefix(':') else {
                if let Some((hashes, subject)) = field.split_once('\t') {
                    current = self.add_commit(hashes, subject, &mut commit_ids);
                }
                continue;
            };
            let path = fields.next().unwrap_or_default();
            let parts: Vec<_> = entry.split(' ').collect();
            if let Some(commit) = current
                && let Some(path) = path.strip_prefix(&self.prefix)
                && let [old_mode, new_mode, old_hash, new_hash, _] = parts[..]
            {
                let sides = [(old_mode, old_hash), (new_mode, new_hash)];
                let [before, after] = sides.map(|(mode, hash)| {
                    if mode == GITLINK_MODE || hash.bytes().all(|digit| digit == b'0') {
                        return None;
                    }
                    Some(*blob_ids.entry(hash).or_insert_with(|| {
                        new_blobs.push(hash.to_owned());
                        BlobId(known_blobs.len() + new_blobs.len() - 1)
                    }))
                });
                let change = FileChange {
                    commit,
                    before,
                    after,
                };
                self.changes
                    .entry(path.to_owned())
                    .or_default()
                    .push(change);
            }
        }
        self.blobs = known_blobs;
        self.blobs.extend(new_blobs);
    }

    /// Adds a commit, given its hash and those of its parents. `None` if it is known already.
    fn add_commit(
        &mut self,
        hashes: &str,
        subject: &str,
        ids: &mut HashMap<String, CommitId>,
    ) -> Option<CommitId> {
        let mut hashes = hashes.split_whitespace();
        let sha = hashes.next().filter(|sha| !ids.contains_key(*sha))?;
        let parents = hashes.filter_map(|parent| ids.get(parent).copied());
        let id = self.push(sha, subject, parents.collect());
        ids.insert(sha.to_owned(), id);
        Some(id)
    }

    fn push(&mut self, sha: &str, subject: &str, parents: Vec<CommitId>) -> CommitId {
        let generations = parents.iter().map(|id| self.commits[id.0].generation + 1);
        self.commits.push(Revision {
            sha: sha.to_owned(),
            subject: subject.to_owned(),
            generation: generations.max().unwrap_or(0),
            parents,
        });
        CommitId(self.commits.len() - 1)
    }

    fn find(&self, sha: &str) -> Option<CommitId> {
        let position = self.commits.iter().rposition(|commit| commit.sha == sha);
        position.map(CommitId)
    }

    /// Numbers the tree of first parents, so that a commit's range holds those of its descendants.
    fn descendant_ranges(&self) -> Vec<Range<usize>> {
        let mut sizes = vec![1; self.commits.len()];
        for (position, commit) in self.commits.iter().enumerate().rev() {
            if let Some(parent) = commit.parents.first() {
                sizes[parent.0] += sizes[position];
            }
        }
        let mut ranges = Vec::new();
        let mut next_free = Vec::new();
        let mut next_root = 0;
        for (commit, size) in self.commits.iter().zip(sizes) {
            let free = match commit.parents.first() {
                Some(parent) => &mut next_free[parent.0],
                None => &mut next_root,
            };
            let start = *free;
            *free += size;
            ranges.push(start..start + size);
            next_free.push(start + 1);
        }
        ranges
    }

    /// For each commit, whether it is `commit` or one of its ancestors.
    fn ancestry(&self, commit: CommitId) -> Vec<bool> {
        let mut is_ancestor = vec![false; self.commits.len()];
        is_ancestor[commit.0] = true;
        for (position, commit) in self.commits.iter().enumerate().rev() {
            if is_ancestor[position] {
                for parent in &commit.parents {
                    is_ancestor[parent.0] = true;
                }
            }
        }
        is_ancestor
    }
}

/// A [`Scan`] with the uncommitted changes on top, as one more commit.
#[derive(Debug)]
pub struct Timeline {
    scan: Scan,
    tip: CommitId,
    /// The paths of the uncommitted files. Their blobs are numbered after those of the scan.
    on_disk: Vec<String>,
    descendants: Vec<Range<usize>>,
    is_reachable: Vec<bool>,
}

impl Timeline {
    /// Puts the uncommitted changes of `repository` on top of `scan`, which has been extended.
    pub fn new(mut scan: Scan, repository: &Repository) -> Result<Self, HistoryError> {
        let head = scan.find(&scan.head).ok_or(HistoryError::NoCommits)?;
        let tip = scan.push("", "", vec![head]);
        let mut timeline = Self {
            descendants: scan.descendant_ranges(),
            is_reachable: scan.ancestry(tip),
            on_disk: Vec::new(),
            scan,
            tip,
        };
        for path in repository.own_uncommitted(true)? {
            let before = timeline.blob_at(&path, head);
            let metadata = repository.root.join(&path).symlink_metadata();
            let mut after = None;
            if metadata.is_ok_and(|metadata| !metadata.is_dir()) {
                after = Some(BlobId(timeline.scan.blobs.len() + timeline.on_disk.len()));
                timeline.on_disk.push(path.clone());
            }
            let changes = timeline.scan.changes.entry(path).or_default();
            changes.push(FileChange {
                commit: tip,
                before,
                after,
            });
        }
        Ok(timeline)
    }

    /// The scan without the uncommitted changes.
    pub fn into_scan(mut self) -> Scan {
        self.scan.commits.pop();
        self.scan.changes.retain(|_, changes| {
            changes.pop_if(|change| change.commit == self.tip);
            !changes.is_empty()
        });
        self.scan
    }

    /// The work tree. Its id is that of another commit once the scan is extended.
    pub fn tip(&self) -> CommitId {
        self.tip
    }

    /// Whether `blob` is git's. The id of any other means nothing to a later timeline.
    pub fn is_committed(&self, blob: BlobId) -> bool {
        blob.0 < self.scan.blobs.len()
    }

    /// What is known of `commit`, which must be of this timeline.
    pub fn revision(&self, commit: CommitId) -> &Revision {
        &self.scan.commits[commit.0]
    }

    /// The commit with the hash `sha`, if the scan has it.
    pub fn commit_with_hash(&self, sha: &str) -> Option<CommitId> {
        self.scan.find(sha)
    }

    /// A test for whether a commit is the one with the hash `sha`, or one of its ancestors.
    pub fn ancestors_of(&self, sha: &str) -> impl Fn(CommitId) -> bool + use<> {
        let commit = self.scan.find(sha);
        let ancestry = commit.map(|commit| self.scan.ancestry(commit));
        move |other| ancestry.as_ref().is_some_and(|all| all[other.0])
    }

    /// Whether `earlier` is `commit`, or is reached from it through first parents.
    pub fn leads_to(&self, earlier: CommitId, commit: CommitId) -> bool {
        self.descendants[earlier.0].contains(&self.descendants[commit.0].start)
    }

    /// Every path that ever had a file and starts with `prefix`, sorted.
    pub fn paths<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a str> {
        let bounds = (Bound::Included(prefix), Bound::Unbounded);
        let from_prefix = self.scan.changes.range::<str, _>(bounds);
        let paths = from_prefix.map(|(path, _)| path.as_str());
        paths.take_while(move |path| path.starts_with(prefix))
    }

    /// The change that gave `path` the version that it has at `commit`.
    pub fn last_change(&self, path: &str, commit: CommitId) -> Option<FileChange> {
        self.last_of(self.scan.changes.get(path)?, commit)
    }

    fn last_of(&self, changes: &[FileChange], commit: CommitId) -> Option<FileChange> {
        let end = changes.partition_point(|change| change.commit <= commit);
        let mut earlier = changes[..end].iter().copied();
        earlier.rfind(|change| self.leads_to(change.commit, commit))
    }

    /// The content of `path` at `commit`, if it had a file.
    pub fn blob_at(&self, path: &str, commit: CommitId) -> Option<BlobId> {
        self.last_change(path, commit)?.after
    }

    /// Every file at `commit`, sorted by path.
    pub fn files_at(&self, commit: CommitId) -> impl Iterator<Item = (&str, BlobId)> {
        let all = self.scan.changes.iter();
        all.filter_map(move |(path, changes)| {
            Some((&**path, self.last_of(changes, commit)?.after?))
        })
    }

    /// How `commit` differs from its first parent, sorted by path.
    pub fn changes_in(&self, commit: CommitId) -> Vec<(&str, FileChange)> {
        let mut found = Vec::new();
        for (path, changes) in &self.scan.changes {
            if let Ok(position) = changes.binary_search_by_key(&commit, |change| change.commit) {
                found.push((path.as_str(), changes[position]));
            }
        }
        found
    }

    /// The changes to `path` that lead to the work tree, and are not on the way to `since`. The
    /// newest come first, and merges last, because a merge mostly repeats what its branch did.
    pub fn changes_after(&self, path: &str, since: CommitId) -> Vec<FileChange> {
        let mut changes = self.scan.changes.get(path).cloned().unwrap_or_default();
        changes.retain(|change| {
            self.is_reachable[change.commit.0] && !self.leads_to(change.commit, since)
        });
        changes.sort_by_key(|change| std::cmp::Reverse(self.recency(change.commit)));
        changes
    }

    /// The key of that order. It doesn't depend on how the scan was put together.
    pub fn recency(&self, commit: CommitId) -> (bool, usize, &str) {
        let revision = self.revision(commit);
        let is_plain = revision.parents.len() < 2;
        (is_plain, revision.generation, &revision.sha)
    }
}

/// Reads the contents of a [`Timeline`].
pub struct BlobReader<'a> {
    timeline: &'a Timeline,
    objects: Objects<'a>,
    size_limit: u64,
}

impl<'a> BlobReader<'a> {
    /// Files larger than `size_limit` are read as empty, because they are not indexed either.
    pub fn new(repository: &'a Repository, timeline: &'a Timeline, size_limit: u64) -> Self {
        Self {
            timeline,
            objects: Objects::of(repository),
            size_limit,
        }
    }

    /// The text of `blob`. `None` if the clone lacks it, or it can't be read.
    pub fn text(&mut self, blob: BlobId) -> Option<String> {
        let committed = &self.timeline.scan.blobs;
        let Some(hash) = committed.get(blob.0) else {
            let path = self.timeline.on_disk.get(blob.0 - committed.len())?;
            let root = &self.objects.repository.root;
            return staleness::read_text(root, path, self.size_limit).ok();
        };
        match self.objects.read(hash) {
            Ok(Some((_, bytes))) if bytes.len() as u64 > self.size_limit => Some(String::new()),
            Ok(Some((_, bytes))) => Some(staleness::decode_text(&bytes)),
            Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => Some(String::new()),
            Ok(None) | Err(_) => None,
        }
    }
}

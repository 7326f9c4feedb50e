//! What a clone, even a shallow one, knows of where a commit stands in history.

use crate::{HistoryError, Repository};

/// A commit, and the nearest of those that it descends from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ancestry {
    /// Its hash.
    pub commit: String,
    /// The committer's time, in seconds since 1970.
    pub committed_at: u64,
    /// The author's time, in seconds since 1970.
    pub authored_at: u64,
    /// The hashes of its ancestors, latest first.
    pub ancestors: Vec<String>,
    /// Whether a shallow clone hides some of the nearest ancestors.
    pub is_cut_off: bool,
}

impl Repository {
    /// The ancestry of the commit that `revision` names, with about `most` ancestors at most.
    pub fn ancestry(&self, revision: &str, most: usize) -> Result<Ancestry, HistoryError> {
        let commit = match self.commit_named(revision)? {
            Some(commit) => commit,
            None if revision == "HEAD" => return Err(HistoryError::NoCommits),
            None => return Err(HistoryError::UnknownRevision(revision.to_owned())),
        };
        let times = self.run(&["log", "-1", "--format=%ct %at", &commit, "--"])?;
        let mut times = times.split_whitespace().map(|time| time.parse().ok());
        let committed_at = times.next().flatten().unwrap_or_default();
        let authored_at = times.next().flatten().unwrap_or_default();

        let limit = format!("--max-count={most}");
        let listing = self.run(&["rev-list", "--parents", &limit, &commit, "--"])?;
        let mut ancestors = Vec::new();
        let mut hidden = Vec::new();
        for line in listing.lines() {
            let (listed, parents) = line.split_once(' ').unwrap_or((line, ""));
            if listed != commit {
                ancestors.push(listed.to_owned());
            }
            if parents.trim().is_empty() {
                hidden.extend(self.written_parents(listed)?);
            }
        }
        let is_cut_off = !hidden.is_empty();
        ancestors.extend(hidden);
        Ok(Ancestry {
            commit,
            committed_at,
            authored_at,
            ancestors,
            is_cut_off,
        })
    }

    /// The parents that the object of `commit` names. At a shallow clone's edge, git lists none.
    fn written_parents(&self, commit: &str) -> Result<Vec<String>, HistoryError> {
        let object = self.run(&["cat-file", "commit", commit])?;
        let headers = object.lines().take_while(|line| !line.is_empty());
        let parents = headers.filter_map(|line| line.strip_prefix("parent "));
        Ok(parents.map(str::to_owned).collect())
    }

    /// Whether this clone shows that the commit `later` descends from `earlier`.
    pub fn shows_descent(&self, earlier: &str, later: &str) -> bool {
        let arguments = [
            "merge-base",
            "--is-ancestor",
            "--end-of-options",
            earlier,
            later,
        ];
        self.run(&arguments).is_ok()
    }
}

//! The submodules of a repository. Their files are indexed as its own, so their changes count too.

use crate::{HistoryError, Repository};

/// How a line of `git ls-files --stage` starts if it is about a submodule.
const GITLINK_MODE: &str = "160000 ";

/// A submodule that is checked out.
pub(crate) struct Submodule {
    /// Its path from the outer root.
    pub path: String,
    pub repository: Repository,
}

impl Submodule {
    /// The path from the outer root of its file `inner`.
    pub fn outer_path(&self, inner: &str) -> String {
        format!("{}/{inner}", self.path)
    }

    /// Its own path for `outer`, if that is inside it.
    pub fn inner_path<'p>(&self, outer: &'p str) -> Option<&'p str> {
        outer.strip_prefix(&self.path)?.strip_prefix('/')
    }

    /// Whether its clone has `commit`, which a shallow one may lack.
    pub fn has_commit(&self, commit: &str) -> Result<bool, HistoryError> {
        Ok(self.repository.commit_named(commit)?.is_some())
    }
}

impl Repository {
    /// The submodules under the root that are checked out.
    pub(crate) fn submodules(&self) -> Result<Vec<Submodule>, HistoryError> {
        let paths = match self.gitlinks.get() {
            Some(paths) => paths,
            None => {
                let listed = self.list_gitlinks()?;
                self.gitlinks.get_or_init(|| listed)
            }
        };
        let mut submodules = Vec::new();
        for path in paths {
            let repository = Self::around(&self.root.join(path))?;
            // The folder of one that is not checked out belongs to the repository around it.
            if repository.prefix.is_empty() {
                let path = path.clone();
                submodules.push(Submodule { path, repository });
            }
        }
        Ok(submodules)
    }

    fn list_gitlinks(&self) -> Result<Vec<String>, HistoryError> {
        if !self.work_tree.top().join(".gitmodules").exists() {
            return Ok(Vec::new());
        }
        let listing = self.run(&["ls-files", "--stage", "-z"])?;
        let mut paths = Vec::new();
        for entry in listing.split('\0') {
            if entry.starts_with(GITLINK_MODE)
                && let Some((_, path)) = entry.split_once('\t')
            {
                paths.push(path.to_owned());
            }
        }
        // One with a conflict is listed for each side.
        paths.dedup();
        Ok(paths)
    }

    /// The commit at which `tree`, a commit or `:0` for the index, has `submodule`, if it has it.
    pub(crate) fn pinned_commit(&self, tree: &str, submodule: &Submodule) -> Option<String> {
        let name = format!("{tree}:{}{}", self.prefix, submodule.path);
        let hash = self
            .run(&["rev-parse", "--verify", "--quiet", &name])
            .ok()?;
        Some(hash.trim().to_owned())
    }
}

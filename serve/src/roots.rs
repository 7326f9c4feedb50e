//! Which checkout a tool's `root` argument may mean.

use std::path::{Path, PathBuf};

use query::Unavailable;
use staleness::WorkTree;

/// The argument's name.
pub(crate) const ARGUMENT: &str = "root";
pub(crate) const DESCRIPTION: &str =
    "The folder that you work in, if it is a git worktree or another of your roots";

/// The path in a `file:` URI.
pub(crate) fn path_of_uri(uri: &str) -> Option<PathBuf> {
    url::Url::parse(uri).ok()?.to_file_path().ok()
}

/// The folder that `given`, a path or a URI, names. A relative path starts from the `served` root.
pub(crate) fn folder_named(given: &str, served: &Path) -> Result<PathBuf, Unavailable> {
    let path = path_of_uri(given).unwrap_or_else(|| served.join(given));
    // The reply is the same as for a folder that is out of bounds, so it reveals nothing.
    path.canonicalize().map_err(|_| not_served(given, served))
}

pub(crate) fn not_served(given: &str, served: &Path) -> Unavailable {
    Unavailable::usage(
        format!("`{given}` is no root that this server answers about"),
        format!(
            "give {}, one of your client's roots, or a git worktree of either",
            served.display()
        ),
    )
}

/// The root that `folder` belongs to, if that is `allowed`, or the same place in another work tree
/// of its repository.
pub(crate) fn root_within(allowed: &Path, folder: &Path) -> Option<PathBuf> {
    // A worktree comes first, because agents keep theirs inside the main checkout.
    if let Some(own) = WorkTree::enclosing(allowed)
        && let Some(other) = WorkTree::enclosing(folder)
        && other.shares_repository_with(&own)
    {
        let below_top = allowed.strip_prefix(own.top()).ok()?;
        let root: PathBuf = other.top().join(below_top).components().collect();
        return (folder.starts_with(&root) || folder == other.top()).then_some(root);
    }
    folder.starts_with(allowed).then(|| allowed.to_owned())
}

/// The root that a client's `folder` stands for: the work tree around it, or else itself.
pub(crate) fn root_around(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    Some(WorkTree::enclosing(&folder).map_or(folder, |tree| tree.top().to_owned()))
}

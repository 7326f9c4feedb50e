//! What a build takes over from other state folders, which it only ever reads.

use std::path::{Path, PathBuf};

use graph::sqlite::{Cache, Provenance, Snapshot};
use staleness::{Class, WorkTree};

use crate::fingerprints::CODE_FINGERPRINT;
use crate::state::{FOLDER_NAME, is_ours};
use crate::stores::open_at;
use crate::workspace::Workspace;

/// The same root in the main checkout, if this is a linked git worktree.
fn main_root(workspace: &Workspace) -> Option<PathBuf> {
    let root = &workspace.settings().root;
    let tree = WorkTree::enclosing(root)?;
    let root_in_tree = root.strip_prefix(tree.top()).ok()?;
    Some(tree.main_top()?.join(root_in_tree))
}

/// The file `name` in the usual state folder of `root`, if it is there and no link leads to it.
fn lent_file(workspace: &Workspace, root: &Path, name: &str) -> Option<PathBuf> {
    // A state folder that was named, as that of `verify`'s rebuild is, borrows nothing.
    if workspace.settings().state_dir.is_some() {
        return None;
    }
    let folder = root.join(FOLDER_NAME);
    let file = folder.join(name);
    let is_real =
        folder.symlink_metadata().ok()?.is_dir() && file.symlink_metadata().ok()?.is_file();
    (is_real && folder != workspace.state_folder()).then_some(file)
}

/// The main checkout's code store, if this user made it there with this version, and it is whole.
/// It need not be fresh: its manifest says what it was built from.
pub(super) fn code_store(workspace: &Workspace) -> Option<Box<Snapshot>> {
    let name = format!("{}.db", Class::Code);
    let path = lent_file(workspace, &main_root(workspace)?, &name)?;
    let store = open_at(&path, Class::Code).ok()??;
    let is_usable = is_ours(&path.metadata().ok()?)
        && store.provenance().ok()? == Provenance::Here
        && store.revision().extractor == CODE_FINGERPRINT
        && store.check_integrity().is_ok();
    tracing::debug!(is_usable, "the main checkout has a code store");
    is_usable.then_some(store)
}

/// The vectors of the main checkout, and those in this root if state is no longer kept there.
pub(super) fn vectors(workspace: &Workspace) -> Vec<Cache> {
    let own_root = workspace.settings().root.clone();
    let mut caches = Vec::new();
    for root in [own_root].into_iter().chain(main_root(workspace)) {
        let Some(path) = lent_file(workspace, &root, "vectors.db") else {
            continue;
        };
        match Cache::open_read_only(&path) {
            Ok(cache) => caches.extend(cache),
            Err(error) => tracing::debug!(%error, "{} lends no vectors", path.display()),
        }
    }
    caches
}

//! What a linked git worktree takes over from its main checkout, which it only ever reads.

use std::path::PathBuf;

use graph::sqlite::{Cache, Snapshot};
use staleness::{Class, WorkTree};

use crate::state::FOLDER_NAME;
use crate::stores::open_at;
use crate::workspace::Workspace;

/// The main checkout's file `name`.
fn file(workspace: &Workspace, name: &str) -> Option<PathBuf> {
    let root = &workspace.settings().root;
    // A state folder elsewhere than usual, as that of `verify`'s rebuild, borrows nothing.
    if workspace.state_folder() != root.join(FOLDER_NAME) {
        return None;
    }
    let tree = WorkTree::enclosing(root)?;
    let root_in_tree = root.strip_prefix(tree.top()).ok()?;
    let folder = tree.main_top()?.join(root_in_tree).join(FOLDER_NAME);
    let file = folder.join(name);
    let is_real =
        folder.symlink_metadata().ok()?.is_dir() && file.symlink_metadata().ok()?.is_file();
    is_real.then_some(file)
}

/// Its code store, if that is whole and from this version. It need not be fresh: its manifest says
/// what it was built from.
pub(super) fn code_store(workspace: &Workspace) -> Option<Box<Snapshot>> {
    let path = file(workspace, &format!("{}.db", Class::Code))?;
    let store = open_at(&path, Class::Code).ok()??;
    let is_usable =
        store.revision().extractor == extract::FINGERPRINT && store.check_integrity().is_ok();
    tracing::debug!(is_usable, "the main checkout has a code store");
    is_usable.then_some(store)
}

pub(super) fn vectors(workspace: &Workspace) -> Option<Cache> {
    Cache::open(&file(workspace, "vectors.db")?).ok()
}

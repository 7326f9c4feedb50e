//! What a linked git worktree takes over from its main checkout, which it only ever reads.

use std::path::PathBuf;

use graph::sqlite::{Cache, Opened, Schema, Snapshot};
use staleness::{Class, WorkTree};

use crate::Workspace;
use crate::state::FOLDER_NAME;

impl Workspace {
    /// The main checkout's file `name`. A state folder elsewhere than usual, as that of `verify`'s
    /// rebuild, borrows nothing.
    fn file_of_main_checkout(&self, name: &str) -> Option<PathBuf> {
        let root = &self.settings().root;
        let tree =
            WorkTree::enclosing(root).filter(|_| self.state_folder() == root.join(FOLDER_NAME))?;
        let folder = tree
            .main_top()?
            .join(root.strip_prefix(tree.top()).ok()?)
            .join(FOLDER_NAME);
        let file = folder.join(name);
        let is_real =
            folder.symlink_metadata().ok()?.is_dir() && file.symlink_metadata().ok()?.is_file();
        is_real.then_some(file)
    }

    /// Its store of `class`, if that is whole and from this version. It need not be fresh: its
    /// manifest says what it was built from.
    pub(crate) fn store_of_main_checkout(
        &self,
        class: Class,
        schema: &'static Schema,
    ) -> Option<Box<Snapshot>> {
        match Snapshot::open(&self.file_of_main_checkout(&format!("{class}.db"))?, schema) {
            Ok(Opened::Ready(store))
                if store.revision().extractor == extract::FINGERPRINT
                    && store.check_integrity().is_ok() =>
            {
                Some(store)
            }
            _ => None,
        }
    }

    pub(crate) fn vectors_of_main_checkout(&self) -> Option<Cache> {
        Cache::open(&self.file_of_main_checkout("vectors.db")?).ok()
    }
}

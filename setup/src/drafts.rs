//! Holds every edit in memory, so that no file is written unless all of them can be edited.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use crate::disk::{self, Original};
use crate::error::{Problem, SetupError};

/// The files that have been opened, with their edits.
pub(crate) struct Drafts<'a> {
    pub root: &'a Path,
    /// The key is the path with links followed, so that two names for a file share one draft.
    by_real_path: BTreeMap<PathBuf, Draft>,
}

/// One file, as it will be.
pub(crate) struct Draft {
    /// The path that it was first opened by.
    path: String,
    original: Option<Original>,
    /// None if there will be no such file.
    text: Option<String>,
}

impl Draft {
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub fn set_text(&mut self, text: Option<String>) -> Result<(), Problem> {
        // Replacing a file needs no right to write to it, so nothing else would stop us.
        if self.original.as_ref().is_some_and(Original::is_read_only) {
            return Err(Problem::new("read-only", "allow writing with `chmod u+w`"));
        }
        self.text = text;
        Ok(())
    }

    fn original_text(&self) -> Option<&str> {
        Some(&self.original.as_ref()?.text)
    }

    fn store(&self, root: &Path, real_path: &Path, text: Option<&str>) -> Result<(), Problem> {
        let written = disk::write(&root.join(real_path), text, self.original.as_ref());
        if text.is_none() || written.is_err() {
            disk::delete_empty_folders(root, &self.path);
        }
        written.map_err(Problem::unwritable)
    }
}

impl<'a> Drafts<'a> {
    /// No drafts yet, of the files under `root`, which has no links in it.
    pub fn new(root: &'a Path) -> Self {
        Self {
            root,
            by_real_path: BTreeMap::new(),
        }
    }

    /// The draft of the file at `path`, which need not exist.
    pub fn open(&mut self, path: &str) -> Result<&mut Draft, Problem> {
        match self.by_real_path.entry(disk::resolve(self.root, path)?) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => {
                let original = disk::read(&self.root.join(entry.key()))?;
                let text = original.as_ref().map(|original| original.text.clone());
                Ok(entry.insert(Draft {
                    path: path.to_owned(),
                    original,
                    text,
                }))
            }
        }
    }

    /// Whether there will be something at `path`, readable or not.
    pub fn exists(&mut self, path: &str) -> bool {
        match self.open(path) {
            Ok(draft) => draft.text.is_some(),
            Err(_) => true,
        }
    }

    /// `path` with its links followed, or as it is if they can't be.
    pub fn real_path(&self, path: &str) -> String {
        match disk::resolve(self.root, path) {
            Ok(real) => real.to_string_lossy().into_owned(),
            Err(_) => path.to_owned(),
        }
    }

    /// Writes the drafts that differ from their files. If one fails, the others are put back.
    pub fn save(&self) -> Result<(), SetupError> {
        let mut saved = Vec::new();
        for (real_path, draft) in &self.by_real_path {
            if draft.text() == draft.original_text() {
                continue;
            }
            if let Err(problem) = draft.store(self.root, real_path, draft.text()) {
                let error = problem.in_file(&draft.path);
                let changed = self.put_back(&saved);
                if changed.is_empty() {
                    return Err(SetupError::Files(vec![error]));
                }
                return Err(SetupError::Interrupted { error, changed });
            }
            saved.push((real_path.as_path(), draft));
        }
        Ok(())
    }

    /// Returns the paths that could not be put back.
    fn put_back(&self, saved: &[(&Path, &Draft)]) -> Vec<String> {
        let mut failed = Vec::new();
        for (real_path, draft) in saved {
            let restored = draft.store(self.root, real_path, draft.original_text());
            if restored.is_err() {
                failed.push(draft.path.clone());
            }
        }
        failed
    }
}

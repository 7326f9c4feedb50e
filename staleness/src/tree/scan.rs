//! Brings a manifest up to date with the work tree, and says what differs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use crate::tree::error::ScanError;
use crate::tree::listing::{Lister, current_record, repository_of};
use crate::tree::manifest::{Content, FileEntry, Folder, Manifest, join, parent, split};
use crate::tree::reading::{Reading, read_file};
use crate::tree::sweep;
use crate::{Selector, parallel};

/// Work, counted in small files read, above which new stamps are worth a write to the store.
const WORTH_STORING: usize = 64;
const BYTES_PER_UNIT_OF_WORK: usize = 16 << 10;
const INDEX_ENTRIES_PER_UNIT_OF_WORK: usize = 64;

/// An input that differs from the stored manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its path from the root.
    pub path: String,
    /// Whether it has ceased to be an input.
    pub is_deleted: bool,
    /// Whether it has only now become one.
    pub is_new: bool,
    /// Its size now, in bytes.
    pub size: u64,
    /// Its ctime, or that of the nearest folder if it is gone.
    pub at: Option<SystemTime>,
}

/// The work tree as it is now, beside what was stored.
#[derive(Debug, Default)]
pub struct Scan {
    manifest: Manifest,
    /// The stored form of each folder that was listed or changed; `None` for a new one.
    stored: BTreeMap<String, Option<Folder>>,
    /// Files that are listed, and whose content is not yet known.
    unread: Vec<String>,
    /// What this scan has cost, counted in small files read.
    work: usize,
}

/// A folder that waits to be listed.
#[derive(Clone, Copy)]
struct Visit {
    ignored: bool,
    /// The rules above it changed, so everything below must be listed too.
    deep: bool,
}

impl Scan {
    /// Compares the tree under `root` with `stored`, reading only what the stamps don't vouch for.
    /// An empty manifest makes this a first walk.
    pub fn run(root: &Path, stored: Manifest, selector: &dyn Selector) -> Result<Self, ScanError> {
        let suspects = sweep::suspect_folders(root, &stored);
        Self::run_over(root, stored, selector, suspects)
    }

    /// Like [`Scan::run`], with what its sweep would find taken from a [`crate::Watch`].
    pub fn run_over(
        root: &Path,
        stored: Manifest,
        selector: &dyn Selector,
        suspects: Vec<String>,
    ) -> Result<Self, ScanError> {
        Self::start(root, stored, selector, Some(suspects))?.read(root, selector)
    }

    /// Like [`Scan::run`], but lists and reads everything: for when the selector has changed.
    pub fn run_afresh(
        root: &Path,
        stored: Manifest,
        selector: &dyn Selector,
    ) -> Result<Self, ScanError> {
        Self::start(root, stored, selector, None)?.read(root, selector)
    }

    /// A first walk that reads no file, for a build that will read them all anyway. It must
    /// [`Scan::record`] each of [`Scan::take_unread`].
    pub fn list(root: &Path, selector: &dyn Selector) -> Result<Self, ScanError> {
        Self::start(root, Manifest::default(), selector, None)
    }

    /// The files that [`Scan::list`] left to the caller.
    pub fn take_unread(&mut self) -> Vec<String> {
        std::mem::take(&mut self.unread)
    }

    /// Lists the `suspects` again, or with `None`, the whole tree. No file is read yet.
    fn start(
        root: &Path,
        manifest: Manifest,
        selector: &dyn Selector,
        suspects: Option<Vec<String>>,
    ) -> Result<Self, ScanError> {
        let mut scan = Self {
            manifest,
            ..Self::default()
        };
        let mut lister = Lister {
            root,
            selector,
            trusts_stamps: suspects.is_some(),
            patterns: HashMap::new(),
            indexes: HashMap::new(),
            unchanged_indexes: HashSet::new(),
        };
        let mut visits = BTreeMap::new();
        let is_first_walk = !scan.manifest.folders.contains_key("");
        if let Some(suspects) = suspects
            && !is_first_walk
        {
            let under_new_rules = scan.check_repositories(&mut lister)?;
            for path in suspects.into_iter().chain(under_new_rules) {
                let ignored = scan.manifest.is_ignored(&path);
                visits.insert(
                    path,
                    Visit {
                        ignored,
                        deep: false,
                    },
                );
            }
        } else {
            let whole_tree = Visit {
                ignored: false,
                deep: true,
            };
            visits.insert(String::new(), whole_tree);
        }
        scan.unread = scan.visit(&mut lister, visits)?;
        if !scan.manifest.folders.contains_key("") {
            return Err(ScanError::new(root, io::ErrorKind::NotFound.into()));
        }
        let index_entries: usize = lister.indexes.values().map(|index| index.len()).sum();
        scan.work += index_entries / INDEX_ENTRIES_PER_UNIT_OF_WORK;
        Ok(scan)
    }

    fn read(mut self, root: &Path, selector: &dyn Selector) -> Result<Self, ScanError> {
        parallel::for_each(
            &self.take_unread(),
            || (),
            |(), path| read_file(root, path, selector),
            |path, reading| {
                self.record(path, reading?.as_ref());
                Ok(())
            },
        )?;
        Ok(self)
    }

    /// The folders to list again because of something in a `.git`, where no sweep looks.
    fn check_repositories(&mut self, lister: &mut Lister) -> Result<Vec<String>, ScanError> {
        let mut to_list = Vec::new();
        let mut new_indexes = Vec::new();
        for (path, folder) in self.manifest.folders() {
            if folder.repository.is_none() && !path.is_empty() {
                continue;
            }
            let now = current_record(lister.root, path);
            match (folder.repository.as_deref(), now) {
                (None, None) => {}
                (Some(stored), Some(now)) if stored.rules == now.rules => {
                    if now.has_index_of(stored) {
                        lister.unchanged_indexes.insert(path.to_owned());
                    } else {
                        new_indexes.push((path.to_owned(), now));
                    }
                }
                _ => to_list.push(path.to_owned()),
            }
        }
        for (start, record) in new_indexes {
            to_list.extend(self.folders_with_new_answers(lister, &start)?);
            if let Some(folder) = self.folder_mut(&start) {
                folder.repository = Some(Box::new(record));
            }
        }
        Ok(to_list)
    }

    /// The folders whose listing rested on an answer that the index at `start` no longer gives.
    fn folders_with_new_answers(
        &self,
        lister: &mut Lister,
        start: &str,
    ) -> Result<Vec<String>, ScanError> {
        let mut outdated = Vec::new();
        for (path, folder) in self.manifest.folders() {
            for (name, was_tracked) in &*folder.tracked {
                let (asked_in, asked_about) = match &**name {
                    "" => (parent(path).unwrap_or_default(), path.to_owned()),
                    name => (path, join(path, name)),
                };
                if let Some(repository) = repository_of(&self.manifest, asked_in)
                    && repository.0 == start
                    && lister.is_tracked(repository, &asked_about)? != *was_tracked
                {
                    outdated.push(path.to_owned());
                    break;
                }
            }
        }
        Ok(outdated)
    }

    /// Lists folders, parents first, and returns the files that must be read.
    fn visit(
        &mut self,
        lister: &mut Lister,
        mut visits: BTreeMap<String, Visit>,
    ) -> Result<Vec<String>, ScanError> {
        let mut unread = Vec::new();
        while let Some((path, visit)) = visits.pop_first() {
            self.work += 1;
            let Some(listing) = lister.list(&self.manifest, &path, visit.ignored)? else {
                self.remove(&path, &mut visits);
                continue;
            };
            let stored = self.manifest.folders.get(&path);
            if stored.is_some_and(|old| old.repository != listing.folder.repository) {
                // This covers a repository that has gone, whose folders now ask the one around it.
                lister.unchanged_indexes.clear();
            }
            let deep = visit.deep || stored.is_none_or(|old| rules_differ(old, &listing.folder));
            if let Some(now) = &listing.folder.repository
                && let Some(old) = stored.and_then(|old| old.repository.as_ref())
                && !now.has_index_of(old)
            {
                // The listing replaces the stamp of the index, so the old answers must hold for it.
                for outdated in self.folders_with_new_answers(lister, &path)? {
                    let ignored = self.manifest.is_ignored(&outdated);
                    visits.entry(outdated).or_insert(Visit { ignored, deep });
                }
                visits.remove(&path);
            }

            let subfolders: HashMap<_, _> = listing.subfolders.into_iter().collect();
            let gone: Vec<_> = self
                .manifest
                .below(&path)
                .filter(|below| split(below).0 == path && !subfolders.contains_key(*below))
                .cloned()
                .collect();
            for subfolder in gone {
                self.remove(&subfolder, &mut visits);
            }
            for (subfolder, ignored) in subfolders {
                let is_new = !self.manifest.folders.contains_key(&subfolder);
                if deep || is_new || visits.contains_key(&subfolder) {
                    visits.insert(subfolder, Visit { ignored, deep });
                }
            }
            unread.extend(listing.unread);
            let replaced = self.manifest.folders.insert(path.clone(), listing.folder);
            self.stored.entry(path).or_insert(replaced);
        }
        Ok(unread)
    }

    /// Takes the folder at `path`, and all below it, out of the manifest and out of `visits`.
    fn remove(&mut self, path: &str, visits: &mut BTreeMap<String, Visit>) {
        let mut subtree: Vec<_> = self.manifest.below(path).cloned().collect();
        subtree.push(path.to_owned());
        for gone in subtree {
            visits.remove(&gone);
            let removed = self.manifest.folders.remove(&gone);
            self.stored.entry(gone).or_insert(removed);
        }
    }

    /// The folder at `path`, to be changed. Its stored form is kept first.
    fn folder_mut(&mut self, path: &str) -> Option<&mut Folder> {
        let folder = self.manifest.folders.get_mut(path)?;
        if !self.stored.contains_key(path) {
            self.stored.insert(path.to_owned(), Some(folder.clone()));
        }
        Some(folder)
    }

    /// Records what reading the file at `path` gave. A refresh calls this for each file that it
    /// reads, so that the manifest describes the bytes it really used.
    pub fn record(&mut self, path: &str, reading: Option<&Reading>) {
        self.work += 1 + reading.map_or(0, |read| read.bytes.len() / BYTES_PER_UNIT_OF_WORK);
        let (folder, name) = split(path);
        let Some(folder) = self.folder_mut(folder) else {
            return;
        };
        if let Some(at) = folder.position(name) {
            folder
                .files
                .replace(at, reading.map(|read| (read.stamp, read.content)));
        }
    }

    /// The manifest of the work tree as it is now.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The inputs that were added, edited or deleted, sorted by path.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (path, stored) in &self.stored {
            let now = self.manifest.folders.get(path);
            let nearest = self.manifest.ancestors(path).next();
            let folder_time = nearest.map(|(_, folder)| folder.stamp.changed_at());
            for file in inputs(now) {
                let before = stored.as_ref().and_then(|old| old.file(&file.name));
                if before.map(|old| old.content) != Some(file.content) {
                    changes.push(Change {
                        path: join(path, &file.name),
                        is_deleted: false,
                        is_new: !before.is_some_and(|old| old.content.is_input()),
                        size: file.stamp.map_or(0, |stamp| stamp.key().size),
                        at: file.stamp.map(|stamp| stamp.changed_at()).or(folder_time),
                    });
                }
            }
            for file in inputs(stored.as_ref()) {
                let after = now.and_then(|folder| folder.file(&file.name));
                if !after.is_some_and(|after| after.content.is_input()) {
                    changes.push(Change {
                        path: join(path, &file.name),
                        is_deleted: true,
                        is_new: false,
                        size: 0,
                        at: folder_time,
                    });
                }
            }
        }
        changes.sort_by(|left, right| left.path.cmp(&right.path));
        changes
    }

    /// The folders to write to the store; `None` for one to delete.
    pub fn folders_to_store(&self) -> impl Iterator<Item = (&str, Option<&Folder>)> {
        self.stored.iter().filter_map(|(path, stored)| {
            let now = self.manifest.folders.get(path);
            (now != stored.as_ref()).then_some((&**path, now))
        })
    }

    /// Whether storing the new stamps would spare later scans enough to be worth a write.
    pub fn is_worth_storing(&self) -> bool {
        // Beside a watch, the stored list is the one that users are shown.
        let has_other_skips = self.stored.iter().any(|(path, stored)| {
            let now = self.manifest.folders.get(path);
            let stored = stored.as_ref();
            let reason = |folder: Option<&Folder>| folder.and_then(|folder| folder.skipped);
            reason(now) != reason(stored) || skips(now).ne(skips(stored))
        });
        has_other_skips || (self.work > WORTH_STORING && self.folders_to_store().next().is_some())
    }
}

fn skips(folder: Option<&Folder>) -> impl Iterator<Item = &FileEntry> {
    let files = folder.into_iter().flat_map(|folder| &*folder.files);
    files.filter(|file| matches!(file.content, Content::Skipped(_)))
}

fn inputs(folder: Option<&Folder>) -> impl Iterator<Item = &FileEntry> {
    let files = folder.into_iter().flat_map(|folder| &*folder.files);
    files.filter(|file| file.content.is_input())
}

/// Whether the folders below would be listed differently.
fn rules_differ(old: &Folder, new: &Folder) -> bool {
    old.ignored != new.ignored
        || old.ignore_text() != new.ignore_text()
        || old.repository.as_ref().map(|r| &r.rules) != new.repository.as_ref().map(|r| &r.rules)
}

//! Lists one folder under git's rules: which files count, and which folders to enter.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use smol_str::SmolStr;

use crate::tree::git::{RULES_SIZE_LIMIT, TrackedPaths, WorkTree};
use crate::tree::ignore_rules::Patterns;
use crate::tree::manifest::{
    Content, FileEntry, Files, Folder, IgnoreFile, Manifest, RepositoryRecord, SkipReason, join,
    parent, relative_to,
};
use crate::tree::reading::{is_gone, is_refused, lstat, read_regular};
use crate::tree::stamp::{Stamp, StatKey};
use crate::{Role, ScanError, Selector};

/// A folder as it is now, but for the files that still have to be read.
pub(crate) struct Listing {
    pub folder: Folder,
    /// The subfolders to enter, and whether an ignore rule covers each.
    pub subfolders: Vec<(String, bool)>,
    /// The paths of the files whose stamps don't vouch for a stored hash.
    pub unread: Vec<String>,
}

/// Lists folders for one scan, and keeps the rules and indexes that it has loaded on the way.
pub(crate) struct Lister<'a> {
    pub root: &'a Path,
    pub selector: &'a dyn Selector,
    /// Whether stored hashes may be used again. They may not if another selector chose them.
    pub trusts_stamps: bool,
    pub patterns: HashMap<String, Patterns>,
    pub indexes: HashMap<String, TrackedPaths>,
    /// The repositories whose index is the one that the manifest's answers came from.
    pub unchanged_indexes: HashSet<String>,
}

impl Lister<'_> {
    /// Lists the folder at `path`, whose parents in `manifest` are up to date. `None` if it is gone.
    pub fn list(
        &mut self,
        manifest: &Manifest,
        path: &str,
        ignored: bool,
    ) -> Result<Option<Listing>, ScanError> {
        let location = self.root.join(path);
        let read_at = SystemTime::now();
        // `Path::join` adds a slash for the root's empty path only, so no link is followed here.
        let Some(metadata) = lstat(&location)?.filter(fs::Metadata::is_dir) else {
            return Ok(None);
        };
        let mut listing = Listing {
            folder: Folder {
                stamp: Stamp::new(StatKey::of(&metadata), read_at),
                files: Files::default(),
                skipped: None,
                ignored,
                ignore_file: None,
                repository: None,
                tracked: Vec::new().into(),
            },
            subfolders: Vec::new(),
            unread: Vec::new(),
        };
        let entries = match read_entries(&location) {
            Ok(entries) => entries,
            Err(error) if is_gone(&error) => return Ok(None),
            Err(error) if is_refused(&error) && !path.is_empty() => {
                listing.folder.skipped = Some(SkipReason::Unreadable);
                listing.folder.stamp = Stamp::of_unreadable(StatKey::of(&metadata));
                return Ok(Some(listing));
            }
            Err(error) => return Err(ScanError::new(&location, error)),
        };
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        if path.is_empty() || has(".git") {
            self.enter_repository(manifest, path, &mut listing.folder)?;
        }
        if listing.folder.skipped.is_none() {
            if has(".gitignore") {
                listing.folder.ignore_file = read_ignore_file(&location.join(".gitignore"))?;
            }
            self.select_entries(manifest, path, entries, &mut listing)?;
        }
        Ok(Some(listing))
    }

    /// Notes the repository that starts at `path`, or skips the folder as another root's.
    fn enter_repository(
        &mut self,
        manifest: &Manifest,
        path: &str,
        folder: &mut Folder,
    ) -> Result<(), ScanError> {
        let Some(work_tree) = work_tree_for(self.root, path) else {
            return Ok(());
        };
        let belongs = match parent(path) {
            None => true,
            Some(outer) => match repository_of(manifest, outer) {
                // A folder that merely holds clones is the root of them all.
                None => !work_tree.is_linked(),
                Some(repository) => {
                    let is_submodule = self.is_tracked(repository, path)?;
                    folder.tracked = vec![(SmolStr::default(), is_submodule)].into();
                    is_submodule
                }
            },
        };
        if belongs {
            folder.repository = Some(Box::new(work_tree.record(&self.root.join(path))));
            folder.ignored = false;
            // An index loaded earlier may be older than the stamp just taken.
            self.indexes.remove(path);
        } else {
            folder.skipped = Some(SkipReason::OtherRepository);
        }
        Ok(())
    }

    /// Fills `listing` with those of `entries` that the selector wants and git does not ignore.
    fn select_entries(
        &mut self,
        manifest: &Manifest,
        path: &str,
        entries: Vec<(OsString, FileType)>,
        listing: &mut Listing,
    ) -> Result<(), ScanError> {
        let Listing {
            folder,
            subfolders,
            unread,
        } = listing;
        let patterns = self.patterns_in(manifest, path, folder);
        let own_repository = folder.repository.clone();
        let repository = match &own_repository {
            Some(record) => Some((path, &**record)),
            None => parent(path).and_then(|outer| repository_of(manifest, outer)),
        };
        let stored = if self.trusts_stamps {
            manifest.folders.get(path)
        } else {
            None
        };
        // Loading a large index costs more than all the rest of a listing, so its answers are reused.
        let has_same_index = own_repository.is_none()
            && repository.is_some_and(|(start, _)| self.unchanged_indexes.contains(start));
        let answered = stored.filter(|stored| has_same_index && stored.repository.is_none());

        let mut files = Vec::new();
        let mut answers = folder.tracked.to_vec();
        for (raw_name, file_type) in entries {
            let name = SmolStr::from(raw_name.to_string_lossy());
            if name == ".git" {
                continue;
            }
            let entry_path = join(path, &name);
            let is_folder = file_type.is_dir();
            let role = if is_folder {
                self.selector.enters(&entry_path).then_some(Role::Read)
            } else {
                self.selector.role(&entry_path)
            };
            let Some(role) = role else {
                continue;
            };
            let ignored = folder.ignored || patterns.ignores(&entry_path, is_folder);
            if ignored {
                let Some(repository) = repository else {
                    continue;
                };
                let tracked = match answered.and_then(|stored| stored.was_tracked(&name)) {
                    Some(tracked) => tracked,
                    None => self.is_tracked(repository, &entry_path)?,
                };
                answers.push((name.clone(), tracked));
                if !tracked {
                    continue;
                }
            }
            let (stamp, content) = match role {
                Role::Read if raw_name.to_str().is_none() => {
                    (None, Content::Skipped(SkipReason::NameNotUtf8))
                }
                Role::Read if is_folder => {
                    subfolders.push((entry_path, ignored));
                    continue;
                }
                Role::Read => match self.unchanged_entry(stored, &name, &entry_path)? {
                    Some(entry) => (entry.stamp, entry.content),
                    None => {
                        unread.push(entry_path);
                        (None, Content::Noted)
                    }
                },
                Role::Name => (None, Content::Named),
                Role::Note => (None, Content::Noted),
            };
            files.push(FileEntry {
                name,
                stamp,
                content,
            });
        }
        answers.sort();
        folder.files = Files::new(files);
        folder.tracked = answers.into();
        Ok(())
    }

    /// The stored entry of a file, if its stamp shows that the file has not changed.
    fn unchanged_entry<'m>(
        &self,
        stored: Option<&'m Folder>,
        name: &str,
        path: &str,
    ) -> Result<Option<&'m FileEntry>, ScanError> {
        let Some(entry) = stored.and_then(|folder| folder.file(name)) else {
            return Ok(None);
        };
        let Some(metadata) = lstat(&self.root.join(path))? else {
            return Ok(None);
        };
        let is_unchanged = entry
            .stamp
            .is_some_and(|stamp| stamp.vouches_for(StatKey::of(&metadata)));
        Ok(is_unchanged.then_some(entry))
    }

    /// The rules in force inside `folder`, which lies at `path`.
    fn patterns_in(&mut self, manifest: &Manifest, path: &str, folder: &Folder) -> Patterns {
        let outer = parent(path).and_then(|outer| manifest.folders.get_key_value(outer));
        let inherited = match (&folder.repository, outer) {
            (Some(repository), _) => Patterns::of_repository(path, &repository.rules),
            (None, Some((outer, outer_folder))) => match self.patterns.get(outer) {
                Some(patterns) => patterns.clone(),
                None => self.patterns_in(manifest, outer, outer_folder),
            },
            (None, None) => Patterns::default(),
        };
        let patterns = inherited.with_ignore_file(path, folder.ignore_text());
        self.patterns.insert(path.to_owned(), patterns.clone());
        patterns
    }

    /// Whether `repository`, given with the folder that holds it, tracks `path` or anything below.
    pub fn is_tracked(
        &mut self,
        (start, repository): (&str, &RepositoryRecord),
        path: &str,
    ) -> Result<bool, ScanError> {
        if !self.indexes.contains_key(start) {
            let Some(work_tree) = work_tree_for(self.root, start) else {
                return Ok(false);
            };
            let tracked = work_tree.tracked_paths(&repository.rules)?;
            self.indexes.insert(start.to_owned(), tracked);
        }
        let in_repository = join(&repository.rules.prefix, relative_to(start, path));
        let index = self.indexes.get(start);
        Ok(index.is_some_and(|tracked| tracked.covers(&in_repository)))
    }
}

/// The work tree that starts at the folder `path`. The root may also lie deeper in one.
fn work_tree_for(root: &Path, path: &str) -> Option<WorkTree> {
    match path {
        "" => WorkTree::enclosing(root),
        _ => WorkTree::at(&root.join(path)),
    }
}

/// The present record of the repository that starts at the folder `path`, if there is one.
pub(crate) fn current_record(root: &Path, path: &str) -> Option<RepositoryRecord> {
    let work_tree = work_tree_for(root, path)?;
    Some(work_tree.record(&root.join(path)))
}

/// The nearest repository at or above the folder `path`, with the folder that holds it.
pub(crate) fn repository_of<'m>(
    manifest: &'m Manifest,
    path: &'m str,
) -> Option<(&'m str, &'m RepositoryRecord)> {
    let mut ancestors = manifest.ancestors(path);
    ancestors.find_map(|(path, folder)| Some((path, folder.repository.as_deref()?)))
}

fn read_entries(location: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    let mut entries = Vec::new();
    // The dot fails in a folder that may be listed but not entered, whose files would seem gone.
    for entry in fs::read_dir(location.join("."))? {
        let entry = entry?;
        match entry.file_type() {
            Ok(file_type) => entries.push((entry.file_name(), file_type)),
            Err(error) if is_gone(&error) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(entries)
}

fn read_ignore_file(location: &Path) -> Result<Option<IgnoreFile>, ScanError> {
    let read_at = SystemTime::now();
    let Some(metadata) = lstat(location)? else {
        return Ok(None);
    };
    let key = StatKey::of(&metadata);
    let (stamp, text) = match read_regular(location, RULES_SIZE_LIMIT) {
        Ok(text) => (Stamp::new(key, read_at), text),
        Err(error) if is_gone(&error) => (Stamp::new(key, read_at), Vec::new()),
        Err(error) if is_refused(&error) => (Stamp::of_unreadable(key), Vec::new()),
        Err(error) => return Err(ScanError::new(location, error)),
    };
    Ok(Some(IgnoreFile { stamp, text }))
}

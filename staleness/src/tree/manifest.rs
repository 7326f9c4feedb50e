//! The record of what a class was built from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::tree::lazy::Lazy;
use crate::tree::stamp::Stamp;

/// The first 128 bits of a BLAKE3 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(pub [u8; 16]);

impl Digest {
    /// Hashes `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        let mut digest = [0; 16];
        digest.copy_from_slice(&blake3::hash(bytes).as_bytes()[..16]);
        Self(digest)
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// Why a file or folder is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    /// It is larger than `max_file_size`.
    TooLarge,
    /// It holds binary data.
    Binary,
    /// It is a symbolic link. Links are never followed.
    Symlink,
    /// It is a pipe, socket or device.
    NotAFile,
    /// This user may not read it.
    Unreadable,
    /// Its name is not UTF-8.
    NameNotUtf8,
    /// It is a clone or linked work tree of its own.
    OtherRepository,
}

/// What a file contributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    /// These bytes.
    Hashed(Digest),
    /// Its name.
    Named,
    /// Nothing, though it was wanted.
    Skipped(SkipReason),
    /// Nothing.
    Noted,
}

impl Content {
    /// Whether the graph depends on this file.
    pub fn is_input(self) -> bool {
        matches!(self, Self::Hashed(_) | Self::Named)
    }
}

/// One file of a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEntry {
    pub(crate) name: SmolStr,
    /// `None` where only the name matters, which the folder's own stamp covers.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) content: Content,
}

/// A folder's files, sorted by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Files {
    entries: Lazy<Vec<FileEntry>>,
    /// The sum of a digest for each input. It is stored, so that a head needs no folder's entries.
    inputs: u128,
}

impl FileEntry {
    fn digest(&self) -> u128 {
        let content = match self.content {
            Content::Hashed(digest) => digest.0,
            Content::Named => [0; 16],
            Content::Skipped(_) | Content::Noted => return 0,
        };
        let digest = Digest::of(&[&content, self.name.as_bytes()].concat());
        u128::from_le_bytes(digest.0)
    }
}

impl Files {
    pub fn new(mut entries: Vec<FileEntry>) -> Self {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self {
            inputs: entries
                .iter()
                .map(FileEntry::digest)
                .fold(0, u128::wrapping_add),
            entries: entries.into(),
        }
    }

    /// Gives the file at the position `at` a new stamp and content, or with none, removes it.
    pub fn replace(&mut self, at: usize, now: Option<(Stamp, Content)>) {
        self.inputs = self.inputs.wrapping_sub(self.entries[at].digest());
        self.entries.edit(|entries| match now {
            Some((stamp, content)) => {
                entries[at].stamp = Some(stamp);
                entries[at].content = content;
                self.inputs = self.inputs.wrapping_add(entries[at].digest());
            }
            None => {
                entries.remove(at);
            }
        });
    }
}

impl std::ops::Deref for Files {
    type Target = [FileEntry];

    fn deref(&self) -> &[FileEntry] {
        &self.entries
    }
}

/// A `.gitignore`. Its text is kept, so that a folder is always listed under the very rules that
/// the manifest records for its parents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct IgnoreFile {
    pub stamp: Stamp,
    pub text: Vec<u8>,
}

/// The ignore rules that a repository brings from outside the folders we walk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RepositoryRules {
    /// The path from the work tree's top to the folder that has this record.
    pub prefix: String,
    /// Each text with the folder it applies from, weakest first.
    pub outer_rules: Vec<(String, Vec<u8>)>,
    pub folds_case: bool,
    pub uses_sha256: bool,
}

/// What a listing took from a repository: its rules, and the stamp of its index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RepositoryRecord {
    pub rules: RepositoryRules,
    pub index: Option<Stamp>,
}

impl RepositoryRecord {
    /// Whether the index is still the one that `earlier` saw.
    pub fn has_index_of(&self, earlier: &Self) -> bool {
        match (earlier.index, self.index) {
            (Some(earlier), Some(now)) => earlier.vouches_for(now.key()),
            (earlier, now) => earlier == now,
        }
    }
}

/// One folder's part of a manifest. Folders are stored apart, so an edit rewrites only its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folder {
    pub(crate) stamp: Stamp,
    pub(crate) files: Files,
    pub(crate) skipped: Option<SkipReason>,
    /// An ignore rule covers the folder, so only tracked files count.
    pub(crate) ignored: bool,
    pub(crate) ignore_file: Option<IgnoreFile>,
    pub(crate) repository: Option<Box<RepositoryRecord>>,
    /// What git's index said of the entries for which it mattered, sorted by name. The empty name
    /// is the folder itself. When the index changes, only these questions are asked again.
    pub(crate) tracked: Lazy<Vec<(SmolStr, bool)>>,
}

impl Folder {
    /// What a search for a name must allow for, given the folder's own `path`: each file that is too
    /// large or looks binary with its size, and with no size what this user may not read. A folder's
    /// path ends in a slash.
    pub fn skipped_files(&self, path: &str) -> Vec<(String, Option<u64>)> {
        if self.skipped == Some(SkipReason::Unreadable) {
            return vec![(join(path, ""), None)];
        }
        let mut skipped = Vec::new();
        for file in &*self.files {
            let size = match file.content {
                Content::Skipped(SkipReason::TooLarge | SkipReason::Binary) => {
                    Some(file.stamp.map_or(0, |stamp| stamp.key().size))
                }
                Content::Skipped(SkipReason::Unreadable) => None,
                _ => continue,
            };
            skipped.push((join(path, &file.name), size));
        }
        skipped
    }

    /// Whether it, or a file in it, could not be read.
    pub(crate) fn has_unreadable(&self) -> bool {
        let is_unreadable =
            |file: &FileEntry| file.content == Content::Skipped(SkipReason::Unreadable);
        self.skipped == Some(SkipReason::Unreadable) || self.files.iter().any(is_unreadable)
    }

    pub(crate) fn file(&self, name: &str) -> Option<&FileEntry> {
        self.position(name).map(|at| &self.files[at])
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        let found = self.files.binary_search_by(|file| (*file.name).cmp(name));
        found.ok()
    }

    pub(crate) fn was_tracked(&self, name: &str) -> Option<bool> {
        let found = self
            .tracked
            .binary_search_by(|(asked, _)| (**asked).cmp(name));
        found.ok().map(|at| self.tracked[at].1)
    }

    pub(crate) fn ignore_text(&self) -> &[u8] {
        self.ignore_file.as_ref().map_or(&[], |file| &file.text)
    }
}

/// Every folder that was walked, by its path from the root. The root's path is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub(crate) folders: BTreeMap<String, Folder>,
}

impl FromIterator<(String, Folder)> for Manifest {
    fn from_iter<I: IntoIterator<Item = (String, Folder)>>(folders: I) -> Self {
        Self {
            folders: folders.into_iter().collect(),
        }
    }
}

impl Manifest {
    /// Every folder and its path.
    pub fn folders(&self) -> impl Iterator<Item = (&str, &Folder)> {
        self.folders.iter().map(|(path, folder)| (&**path, folder))
    }

    /// Every file and what it contributes.
    pub fn files(&self) -> impl Iterator<Item = (String, Content)> {
        self.folders().flat_map(|(path, folder)| {
            let files = folder.files.iter();
            files.map(move |file| (join(path, &file.name), file.content))
        })
    }

    /// The size of each file whose content is an input.
    pub fn input_sizes(&self) -> impl Iterator<Item = u64> {
        let files = self.folders.values().flat_map(|folder| &*folder.files);
        let inputs = files.filter(|file| file.content.is_input());
        inputs.filter_map(|file| Some(file.stamp?.key().size))
    }

    /// What the file at `path` contributes, if it is listed.
    pub fn content(&self, path: &str) -> Option<Content> {
        let (folder, name) = split(path);
        Some(self.folders.get(folder)?.file(name)?.content)
    }

    /// The files and folders that were left out, sorted by path.
    pub fn skipped(&self) -> Vec<(String, SkipReason)> {
        let mut skipped = Vec::new();
        for (path, folder) in self.folders() {
            if let Some(reason) = folder.skipped {
                skipped.push((path.to_owned(), reason));
            }
            for file in &*folder.files {
                if let Content::Skipped(reason) = file.content {
                    skipped.push((join(path, &file.name), reason));
                }
            }
        }
        skipped.sort_by(|left, right| left.0.cmp(&right.0));
        skipped
    }

    /// A digest of the inputs' paths and content, equal in any clone of them.
    pub fn head(&self) -> Digest {
        let mut listing = Vec::new();
        for (path, folder) in self.folders() {
            if folder.files.inputs == 0 {
                continue;
            }
            listing.extend_from_slice(path.as_bytes());
            listing.push(0);
            listing.extend_from_slice(&folder.files.inputs.to_le_bytes());
        }
        Digest::of(&listing)
    }

    /// The paths of the folders below `path`, at any depth.
    pub(crate) fn below(&self, path: &str) -> impl Iterator<Item = &String> {
        let prefix = join(path, "");
        let from_prefix = self.folders.range(prefix.clone()..).map(|(path, _)| path);
        from_prefix
            .take_while(move |path| path.starts_with(&prefix))
            .filter(|path| !path.is_empty())
    }

    /// Whether an ignore rule covered the folder at `path` when it was last listed.
    pub(crate) fn is_ignored(&self, path: &str) -> bool {
        self.folders.get(path).is_some_and(|folder| folder.ignored)
    }

    /// The folder at `path` and its parents, nearest first.
    pub(crate) fn ancestors<'a>(
        &'a self,
        path: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a Folder)> {
        std::iter::successors(Some(path), |path| parent(path))
            .filter_map(|path| Some((path, self.folders.get(path)?)))
    }
}

/// The path of `name` in `folder`.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        [folder, "/", name].concat()
    }
}

/// The folder and the name of `path`.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The folder that holds `path`. The root has none.
pub(crate) fn parent(path: &str) -> Option<&str> {
    (!path.is_empty()).then(|| split(path).0)
}

/// `path` as seen from `folder`, which holds it.
pub(crate) fn relative_to<'a>(folder: &str, path: &'a str) -> &'a str {
    let rest = path.strip_prefix(folder).unwrap_or(path);
    rest.strip_prefix('/').unwrap_or(rest)
}

//! The cheap pass that every query makes: which stored folders might have changed?

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, openat, statat};

use crate::parallel;
use crate::tree::manifest::{Folder, Manifest, join};
use crate::tree::stamp::{Stamp, StatKey};

/// Folders per unit of work.
const BATCH: usize = 64;
/// From this many files on, opening their folder costs less than the kernel's walk to each.
const WORTH_OPENING: usize = 4;

/// What the stat keys say of one folder and its files.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Finding {
    is_changed: bool,
    /// A file in it can be written through another folder.
    pub has_hard_links: bool,
}

impl Finding {
    const CHANGED: Self = Self {
        is_changed: true,
        has_hard_links: false,
    };

    /// Adds what the present stat key of `path`, seen `from` a folder, says beside its `stamp`.
    fn compare(&mut self, from: BorrowedFd<'_>, path: &str, stamp: Stamp) {
        let Ok(now) = statat(from, path, AtFlags::SYMLINK_NOFOLLOW) else {
            self.is_changed = true;
            return;
        };
        self.has_hard_links |= now.st_nlink > 1 && FileType::from_raw_mode(now.st_mode).is_file();
        self.is_changed |= !stamp.vouches_for(StatKey::of_stat(&now));
    }
}

/// The files of `folder` that a sweep looks at.
fn stamped_files(folder: &Folder) -> impl Iterator<Item = (&str, Stamp)> {
    let ignore_file = folder
        .ignore_file
        .iter()
        .map(|file| (".gitignore", file.stamp));
    let files = folder.files.iter();
    ignore_file.chain(files.filter_map(|file| Some((&*file.name, file.stamp?))))
}

/// The folders whose own stamp, or one of whose files' stamps, no longer holds.
pub(crate) fn suspect_folders(root: &Path, manifest: &Manifest) -> Vec<String> {
    let folders: Vec<_> = manifest.folders().collect();
    changed(check(root, &folders))
}

pub(crate) fn changed(findings: BTreeMap<String, Finding>) -> Vec<String> {
    findings
        .into_iter()
        .filter(|(_, finding)| finding.is_changed)
        .map(|(path, _)| path)
        .collect()
}

/// The findings for those of `folders` that have changed, or that hold hard links.
pub(crate) fn check(root: &Path, folders: &[(&str, &Folder)]) -> BTreeMap<String, Finding> {
    let batches: Vec<_> = folders.chunks(BATCH).collect();
    let mut findings = BTreeMap::new();
    let Ok(()) = parallel::for_each(
        &batches,
        // Each thread opens the root itself, so that they share no reference count in the kernel.
        || open_folder(CWD, root),
        |root, batch| {
            let mut found = Vec::new();
            for &(path, folder) in *batch {
                let finding = match root {
                    Some(root) => examine(root.as_fd(), path, folder),
                    None => Finding::CHANGED,
                };
                if finding != Finding::default() {
                    found.push((path.to_owned(), finding));
                }
            }
            found
        },
        |_, found| {
            findings.extend(found);
            Ok::<(), Infallible>(())
        },
    );
    findings
}

fn open_folder(from: BorrowedFd<'_>, path: impl rustix::path::Arg) -> Option<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    openat(from, path, flags, Mode::empty()).ok()
}

fn examine(root: BorrowedFd<'_>, path: &str, folder: &Folder) -> Finding {
    let mut finding = Finding::default();
    let own = if path.is_empty() { "." } else { path };
    finding.compare(root, own, folder.stamp);
    let is_worth_opening = stamped_files(folder).nth(WORTH_OPENING - 1).is_some();
    let opened = if is_worth_opening {
        open_folder(root, own)
    } else {
        None
    };
    for (name, stamp) in stamped_files(folder) {
        match &opened {
            Some(folder) => finding.compare(folder.as_fd(), name, stamp),
            None => finding.compare(root, &join(path, name), stamp),
        }
    }
    finding
}

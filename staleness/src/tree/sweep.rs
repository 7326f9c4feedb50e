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

    fn look(&mut self, from: BorrowedFd<'_>, path: &str, stamp: Stamp) {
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
    let ignore_file = (folder.ignore_file.iter()).map(|file| (".gitignore", file.stamp));
    let files = folder.files.iter();
    ignore_file.chain(files.filter_map(|file| Some((&*file.name, file.stamp?))))
}

/// The folders whose own stamp, or one of whose files' stamps, no longer holds.
pub(crate) fn suspect_folders(root: &Path, manifest: &Manifest) -> Vec<String> {
    changed(check(root, &Vec::from_iter(manifest.folders())))
}

pub(crate) fn changed(findings: BTreeMap<String, Finding>) -> Vec<String> {
    findings
        .into_iter()
        .filter(|(_, finding)| finding.is_changed)
        .map(|(path, _)| path)
        .collect()
}

/// Those of `folders` of which there is something to say.
pub(crate) fn check(root: &Path, folders: &[(&str, &Folder)]) -> BTreeMap<String, Finding> {
    let batches: Vec<_> = folders.chunks(BATCH).collect();
    let mut findings = BTreeMap::new();
    let Ok(()) = parallel::for_each(
        &batches,
        // Each thread has its own, so that they share no reference count in the kernel.
        || open_folder(CWD, root),
        |root, batch| {
            let found = batch.iter().filter_map(|(path, folder)| {
                let finding = root
                    .as_ref()
                    .map_or(Finding::CHANGED, |root| examine(root.as_fd(), path, folder));
                (finding != Finding::default()).then(|| ((*path).to_owned(), finding))
            });
            found.collect()
        },
        |_, found: Vec<_>| {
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
    finding.look(root, own, folder.stamp);
    let is_worth_opening = stamped_files(folder).nth(WORTH_OPENING - 1).is_some();
    let opened = is_worth_opening.then(|| open_folder(root, own)).flatten();
    for (name, stamp) in stamped_files(folder) {
        match &opened {
            Some(folder) => finding.look(folder.as_fd(), name, stamp),
            None => finding.look(root, &join(path, name), stamp),
        }
    }
    finding
}

//! Keeps state to its owner.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;

use staleness::{PRIVATE_FILE, write_atomically_with};

const PRIVATE_FOLDER: u32 = 0o700;
/// The permissions of the group, and of everyone else.
const FOR_OTHERS: u32 = 0o077;

/// Whether this user owns it.
pub(crate) fn is_ours(entry: &Metadata) -> bool {
    entry.uid() == rustix::process::geteuid().as_raw()
}

/// Creates `folder`, and any that are missing above it, for this user alone.
pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(PRIVATE_FOLDER)
        .create(folder)
}

/// Whether `folder` is this user's, and others have some permission on it.
pub(super) fn is_open_to_others(folder: &Path) -> bool {
    fs::metadata(folder).is_ok_and(|found| is_ours(&found) && found.mode() & FOR_OTHERS != 0)
}

/// Takes others' permissions from `folder` and all in it. The folder comes last, so that work which
/// is cut off is taken up again.
pub(super) fn close_folder(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if let Err(error) = close_entry(&path) {
            tracing::debug!(%error, "{} keeps its mode", path.display());
        }
    }
    withdraw_permissions(folder, &fs::metadata(folder)?)
}

fn close_entry(path: &Path) -> io::Result<()> {
    let entry = fs::symlink_metadata(path)?;
    if entry.is_symlink() {
        // A link has no mode of its own, and a clone can make it lead anywhere.
        Ok(())
    } else if entry.is_dir() {
        close_folder(path)
    } else if entry.is_file() && !is_ours(&entry) {
        replace_with_own_copy(path)
    } else {
        withdraw_permissions(path, &entry)
    }
}

fn withdraw_permissions(path: &Path, entry: &Metadata) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(entry.mode() & !FOR_OTHERS))
}

/// Earlier versions let root leave files in a user's state, which would fail each of their heals.
fn replace_with_own_copy(path: &Path) -> io::Result<()> {
    write_atomically_with(path, PRIVATE_FILE, |copy, _| {
        io::copy(&mut File::open(path)?, copy)?;
        copy.sync_all()
    })
}

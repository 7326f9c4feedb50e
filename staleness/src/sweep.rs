//! The cheap pass that every query makes: which stored folders might have changed?

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use crate::manifest::{Folder, Manifest};
use crate::parallel;
use crate::stamp::{Stamp, StatKey};

/// Folders per unit of work.
const BATCH: usize = 128;

/// The folders whose own stamp, or one of whose files' stamps, no longer holds.
pub(crate) fn suspect_folders(root: &Path, manifest: &Manifest) -> Vec<String> {
    let folders: Vec<_> = manifest.folders().collect();
    let batches: Vec<_> = folders.chunks(BATCH).collect();
    let mut suspects = Vec::new();
    let Ok(()) = parallel::for_each(
        &batches,
        PathBuf::new,
        |location, batch| {
            let changed = batch.iter().filter(|(path, folder)| {
                location.as_mut_os_string().clear();
                location.extend([root, Path::new(path)]);
                !is_untouched(location, folder)
            });
            changed.map(|(path, _)| (*path).to_owned()).collect()
        },
        |_, changed: Vec<String>| {
            suspects.extend(changed);
            Ok::<(), Infallible>(())
        },
    );
    suspects
}

fn is_untouched(location: &mut PathBuf, folder: &Folder) -> bool {
    let ignore_file = folder.ignore_file.iter();
    let files = folder.files.iter();
    let mut stamps = (ignore_file.map(|file| (".gitignore", file.stamp)))
        .chain(files.filter_map(|file| Some((&*file.name, file.stamp?))));
    holds(location, folder.stamp)
        && stamps.all(|(name, stamp)| {
            location.push(name);
            let is_untouched = holds(location, stamp);
            location.pop();
            is_untouched
        })
}

fn holds(location: &Path, stamp: Stamp) -> bool {
    std::fs::symlink_metadata(location).is_ok_and(|now| stamp.vouches_for(StatKey::of(&now)))
}

//! The cheap pass that every query makes: which stored folders might have changed?

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::hash::{Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::manifest::{Folder, Manifest};
use crate::parallel;
use crate::stamp::{Stamp, StatKey};

/// Folders per unit of work.
const BATCH: usize = 128;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Finding {
    is_changed: bool,
    /// A file in it can be written through another folder.
    pub has_hard_links: bool,
}

/// What a sweep looks at in a folder.
pub(crate) struct Stamps<'a>(pub &'a Folder);

impl Stamps<'_> {
    fn of_files(&self) -> impl Iterator<Item = (&str, Stamp)> {
        let ignore_file = self
            .0
            .ignore_file
            .iter()
            .map(|file| (".gitignore", file.stamp));
        ignore_file.chain(
            self.0
                .files
                .iter()
                .filter_map(|file| Some((&*file.name, file.stamp?))),
        )
    }
}

impl Hash for Stamps<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.stamp.hash(hasher);
        self.of_files().for_each(|entry| entry.hash(hasher));
    }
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
        PathBuf::new,
        |location, batch| {
            let found = batch.iter().filter_map(|(path, folder)| {
                location.as_mut_os_string().clear();
                location.extend([root, Path::new(path)]);
                examine(location, folder).map(|finding| ((*path).to_owned(), finding))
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

fn examine(location: &mut PathBuf, folder: &Folder) -> Option<Finding> {
    let mut finding = Finding::default();
    let mut look = |location: &Path, stamp: Stamp| {
        let now = std::fs::symlink_metadata(location).ok();
        finding.has_hard_links |= now
            .as_ref()
            .is_some_and(|now| now.is_file() && now.nlink() > 1);
        finding.is_changed |= !now.is_some_and(|now| stamp.vouches_for(StatKey::of(&now)));
    };
    look(location, folder.stamp);
    for (name, stamp) in Stamps(folder).of_files() {
        location.push(name);
        look(location, stamp);
        location.pop();
    }
    Some(finding).filter(|finding| *finding != Finding::default())
}

//! The folder that holds stores, locks and notes.

mod privacy;

use std::fs;
use std::path::{Path, PathBuf};

use graph::sqlite::{Provenance, Snapshot};
use rustix::fs::Access;
use serde::{Deserialize, Serialize};
use settings::Settings;
use staleness::{Class, Digest, is_on_shared_file_system, write_privately};

use crate::error::HealError;
pub(crate) use privacy::{create_private_folder, is_ours};

/// The state folder's usual name, in the root.
pub(crate) const FOLDER_NAME: &str = ".intel";
/// The ending of a package's sidecar beside its plan, the only state that is kept elsewhere.
pub(crate) const SIDECAR_ENDING: &str = ".intel-package.json";
const IGNORE_FILE: &str = ".gitignore";
const IGNORE_EVERYTHING: &[u8] = b"*\n";
/// Root's cache folder where `HOME` is another user's, as it is under `sudo -E`.
const SYSTEM_CACHE: &str = "/var/cache";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StateFolder {
    path: PathBuf,
    /// The user chose it, so what is in it is believed, wherever that was made.
    is_named: bool,
}

impl StateFolder {
    /// Chooses the folder, creating nothing: the configured one, else `.intel` in the root if this
    /// user can keep state there, else one in the user's cache.
    pub fn locate(settings: &Settings) -> Self {
        if let Some(folder) = &settings.state_dir {
            return Self {
                path: folder.clone(),
                is_named: true,
            };
        }
        let root = &settings.root;
        let usual = Self {
            path: root.join(FOLDER_NAME),
            is_named: false,
        };
        let is_shared = is_on_shared_file_system(root);
        if !is_shared && usual.is_usable_in(root) {
            return usual;
        }
        let Some(cache) = cache_folder() else {
            return usual;
        };
        let mut name = Digest::of(root.as_os_str().as_encoded_bytes()).to_string();
        if is_shared {
            // SQLite's log needs shared memory, so it serves one host. The cache may be shared too.
            name = format!("{name}-{}", gethostname::gethostname().display());
        }
        Self {
            path: cache.join("intel-query").join(name),
            is_named: false,
        }
    }

    fn is_usable_in(&self, root: &Path) -> bool {
        let is_writable = |path: &Path| rustix::fs::access(path, Access::WRITE_OK).is_ok();
        match fs::symlink_metadata(&self.path) {
            // A clone could bring a link that leads anywhere.
            Ok(folder) if !folder.is_dir() || !is_ours(&folder) => false,
            Ok(_) => is_writable(&self.path) || self.store(Class::Code).exists(),
            Err(_) => is_writable(root) && !is_root_in_foreign_folder(root),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file `<name>.<extension>`.
    pub fn file(&self, name: impl std::fmt::Display, extension: &str) -> PathBuf {
        self.path.join(format!("{name}.{extension}"))
    }

    /// The database of the class or index `name`.
    pub fn store(&self, name: impl std::fmt::Display) -> PathBuf {
        self.file(name, "db")
    }

    /// Where `store`, which lies in this folder, counts as having been made.
    pub fn provenance_of(&self, store: &Snapshot) -> graph::Result<Provenance> {
        if self.is_named {
            return Ok(Provenance::Here);
        }
        store.provenance()
    }

    pub fn create(&self) -> Result<(), HealError> {
        create_private_folder(&self.path).map_err(HealError::state(&self.path))?;
        // In a folder with files of the user's, `*` would hide those from git.
        let is_for_us_alone = self.path.ends_with(FOLDER_NAME)
            || fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none());
        let ignore_file = self.path.join(IGNORE_FILE);
        let has_rules = fs::symlink_metadata(&ignore_file).is_ok_and(|file| file.len() > 0);
        if is_for_us_alone && !has_rules {
            let written = write_privately(&ignore_file, IGNORE_EVERYTHING);
            written.map_err(HealError::state(&ignore_file))?;
        }
        Ok(())
    }

    /// Closes the folder to other users, if it is open to them. It holds the text of files that
    /// they may not be allowed to read.
    pub fn make_private(&self) {
        if !privacy::is_open_to_others(&self.path) || !self.holds_only_state() {
            return;
        }
        if let Err(error) = privacy::close_folder(&self.path) {
            tracing::warn!(%error, "{} stays open to other users", self.path.display());
        }
    }

    /// A folder that the user named can hold their own files, whose modes are theirs to choose.
    fn holds_only_state(&self) -> bool {
        !self.is_named
            || self.path.ends_with(FOLDER_NAME)
            || fs::read(self.path.join(IGNORE_FILE)).is_ok_and(|rules| rules == IGNORE_EVERYTHING)
    }
}

/// What root creates in another user's folder, that user can neither use nor delete.
fn is_root_in_foreign_folder(folder: &Path) -> bool {
    rustix::process::geteuid().is_root() && fs::metadata(folder).is_ok_and(|found| !is_ours(&found))
}

fn cache_folder() -> Option<PathBuf> {
    let cache = dirs::cache_dir()?;
    let nearest = cache.ancestors().find(|folder| folder.exists());
    if nearest.is_some_and(is_root_in_foreign_folder) {
        return Some(SYSTEM_CACHE.into());
    }
    Some(cache)
}

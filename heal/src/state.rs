//! The folder that holds stores, locks and notes.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use settings::Settings;
use staleness::{Class, Digest, write_atomically};

use crate::error::HealError;

/// The state folder's usual name, in the root.
pub(crate) const FOLDER_NAME: &str = ".intel";
/// The ending of a package's sidecar beside its plan, the only state that is kept elsewhere.
pub(crate) const SIDECAR_ENDING: &str = ".intel-package.json";

#[derive(Clone, Debug)]
pub(crate) struct StateFolder(PathBuf);

impl StateFolder {
    /// Chooses the folder, creating nothing: the configured one, else `.intel` in the root if it
    /// can be written or already holds a graph, else one in the user's cache.
    pub fn locate(settings: &Settings) -> Self {
        if let Some(folder) = &settings.state_dir {
            return Self(folder.clone());
        }
        let usual = Self(settings.root.join(FOLDER_NAME));
        let is_writable = |path: &Path| rustix::fs::access(path, Access::WRITE_OK).is_ok();
        let is_usable = match fs::symlink_metadata(&usual.0) {
            // A clone could bring a link that leads anywhere.
            Ok(metadata) if !metadata.is_dir() => false,
            Ok(_) => is_writable(&usual.0) || usual.store(Class::Code).exists(),
            Err(_) => is_writable(&settings.root),
        };
        if is_usable {
            return usual;
        }
        match dirs::cache_dir() {
            Some(cache) => {
                let root = Digest::of(settings.root.as_os_str().as_encoded_bytes());
                Self(cache.join("intel-query").join(root.to_string()))
            }
            None => usual,
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The file `<name>.<extension>`.
    pub fn file(&self, name: impl std::fmt::Display, extension: &str) -> PathBuf {
        self.0.join(format!("{name}.{extension}"))
    }

    /// The database of the class or index `name`.
    pub fn store(&self, name: impl std::fmt::Display) -> PathBuf {
        self.file(name, "db")
    }

    pub fn create(&self) -> Result<(), HealError> {
        fs::create_dir_all(&self.0).map_err(HealError::state(&self.0))?;
        // In a folder with files of the user's, `*` would hide those from git.
        let is_ours = self.0.ends_with(FOLDER_NAME)
            || fs::read_dir(&self.0).is_ok_and(|mut entries| entries.next().is_none());
        let ignore_file = self.0.join(".gitignore");
        if is_ours && !fs::symlink_metadata(&ignore_file).is_ok_and(|file| file.len() > 0) {
            write_atomically(&ignore_file, b"*\n").map_err(HealError::state(&ignore_file))?;
        }
        Ok(())
    }
}

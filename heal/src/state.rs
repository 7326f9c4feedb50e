//! The folder that holds stores, locks and notes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use settings::Settings;
use staleness::{Class, Digest};

use crate::HealError;

/// The state folder's usual name, in the root.
pub(crate) const FOLDER_NAME: &str = ".intel";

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
            Ok(_) => is_writable(&usual.0) || usual.file(Class::Code, "db").exists(),
            Err(_) => is_writable(&settings.root),
        };
        match dirs::cache_dir().filter(|_| !is_usable) {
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

/// Replaces the file at `path`, so that a reader sees all of the old content or all of the new.
pub(crate) fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut builder = tempfile::Builder::new();
    // Named like the file, so that whatever passes over that passes over its draft too.
    builder.suffix(path.file_name().unwrap_or_default());
    let mut draft = builder
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    draft.write_all(content)?;
    draft.persist(path)?;
    Ok(())
}

//! Where Hugging Face's cache keeps a model's files.

use std::fs;
use std::path::PathBuf;

use super::variable;
use crate::folder::REQUIRED_FILES;
use crate::{ModelError, Result};

/// One model's place in the cache.
pub(crate) struct CachedModel<'a> {
    pub(super) name: &'a str,
    /// The cache's own folder, which all models share.
    pub(super) cache: PathBuf,
}

impl<'a> CachedModel<'a> {
    pub fn new(name: &'a str) -> Result<Self> {
        if !is_model_name(name) {
            return Err(ModelError(format!(
                "`{name}` is not a model's name; set `embedding.model` to OWNER/NAME, or to a folder's absolute path"
            )));
        }
        let cache = cache_folder().ok_or_else(|| {
            ModelError("there is no folder to keep models in; set HF_HOME".to_owned())
        })?;
        Ok(Self { name, cache })
    }

    /// The folder with the model's files, if they have been downloaded.
    pub fn folder(&self) -> Option<PathBuf> {
        let commit = fs::read_to_string(self.main_ref()).ok()?;
        let folder = self.snapshot(commit.trim());
        let is_complete = REQUIRED_FILES
            .iter()
            .all(|file| folder.join(file).is_file());
        is_complete.then_some(folder)
    }

    /// The file that names the commit of the model's main branch.
    pub(super) fn main_ref(&self) -> PathBuf {
        self.cache.join(self.folder_name()).join("refs/main")
    }

    /// The folder for the model's files at `commit`.
    pub(super) fn snapshot(&self, commit: &str) -> PathBuf {
        let model = self.cache.join(self.folder_name());
        model.join("snapshots").join(commit)
    }

    /// The file that every client locks while it downloads the content with this `etag`.
    pub(super) fn lock_file(&self, etag: &str) -> PathBuf {
        let locks = self.cache.join(".locks").join(self.folder_name());
        locks.join(format!("{etag}.lock"))
    }

    fn folder_name(&self) -> String {
        format!("models--{}", self.name.replace('/', "--"))
    }
}

/// Whether `text` can safely be one part of a path or an address.
pub(super) fn is_plain_name(text: &str) -> bool {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
    !text.is_empty() && !text.starts_with('.') && text.chars().all(is_plain)
}

fn is_model_name(name: &str) -> bool {
    name.split('/').count() <= 2 && name.split('/').all(is_plain_name)
}

fn cache_folder() -> Option<PathBuf> {
    if let Some(cache) = variable("HF_HUB_CACHE") {
        return Some(cache.into());
    }
    Some(home_folder()?.join("hub"))
}

/// Where Hugging Face's tools keep their cache and the user's token.
pub(super) fn home_folder() -> Option<PathBuf> {
    if let Some(home) = variable("HF_HOME") {
        return Some(home.into());
    }
    let caches = match variable("XDG_CACHE_HOME") {
        Some(caches) => PathBuf::from(caches),
        None => dirs::home_dir()?.join(".cache"),
    };
    Some(caches.join("huggingface"))
}

//! What can be wrong with settings.

use std::path::PathBuf;

/// Settings that can't be used.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    /// The root is not a folder that can be opened.
    #[error("cannot use {} as the root: {cause}", path.display())]
    BadRoot {
        /// The root as given.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The current folder is a home folder or `/`, and in no repository.
    #[error("{} is in no repository, and is too broad to index by accident", path.display())]
    BroadRoot {
        /// The current folder.
        path: PathBuf,
    },
    /// A settings file can't be read.
    #[error("cannot read {}: {cause}", file.display())]
    Unreadable {
        /// The file.
        file: PathBuf,
        /// Why not.
        cause: String,
    },
    /// The user's settings file can't be changed.
    #[error("cannot change {}: {cause}", file.display())]
    Unwritable {
        /// The file.
        file: PathBuf,
        /// Why not.
        cause: String,
    },
    /// A settings file holds bad syntax or a bad value.
    #[error("{}:{line}: {problem}", file.display())]
    Invalid {
        /// The file.
        file: PathBuf,
        /// The line, from 1.
        line: usize,
        /// The key and what is wrong with its value, or the syntax error.
        problem: String,
    },
}

impl SettingsError {
    /// What to do about it.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::BadRoot { .. } => "pass an existing folder to --root",
            Self::BroadRoot { .. } => "go into a project, or name the folder with --root",
            Self::Unreadable { .. } => "make it a readable file, or remove it",
            Self::Unwritable { .. } => "make it writable, or edit its [repos] table yourself",
            Self::Invalid { .. } => "correct that line, or remove it to use the default",
        }
    }
}

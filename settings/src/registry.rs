//! Edits the `[repos]` table of the user's settings, and leaves all else in the file as it is.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use toml_edit::{DocumentMut, TableLike};

use crate::SettingsError;
use crate::layers::read_text;

/// Whether `name` can be told apart in `--repo a,b` and `--repo all`, and can name a folder.
pub fn is_repo_name(name: &str) -> bool {
    let is_plain =
        |character: char| character.is_alphanumeric() || matches!(character, '-' | '_' | '.');
    name != "all" && name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain)
}

/// Lists the repository at `root` under `name` in the settings `file`.
pub fn add_repo(file: &Path, name: &str, root: &str) -> Result<(), SettingsError> {
    edit(file, |repos| {
        repos.insert(name, toml_edit::value(root));
    })
}

/// Takes `name` off the list in the settings `file`.
pub fn remove_repo(file: &Path, name: &str) -> Result<(), SettingsError> {
    edit(file, |repos| {
        repos.remove(name);
    })
}

fn edit(file: &Path, change: impl FnOnce(&mut dyn TableLike)) -> Result<(), SettingsError> {
    try_edit(file, change).map_err(|error| SettingsError::Unwritable {
        file: file.to_owned(),
        cause: error.to_string(),
    })
}

fn try_edit(file: &Path, change: impl FnOnce(&mut dyn TableLike)) -> io::Result<()> {
    // People keep this file behind a link, which must survive.
    let file = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    // The lock is on the folder, because each edit replaces the file.
    let lock = File::open(folder)?;
    lock.lock()?;
    // The parser's message would quote the line, which may hold a password.
    let mut document: DocumentMut = read_text(&file, None)?
        .parse()
        .map_err(|_| io::Error::other("it is not valid TOML"))?;
    let repos = document.entry("repos").or_insert_with(toml_edit::table);
    let Some(repos) = repos.as_table_like_mut() else {
        return Err(io::Error::other("`repos` is not a table"));
    };
    change(repos);
    replace_keeping_permissions(&file, &document.to_string())
}

/// The file may hold passwords, so a new one is for its owner alone.
fn replace_keeping_permissions(file: &Path, text: &str) -> io::Result<()> {
    staleness::write_atomically_with(file, 0o600, |draft, _| {
        draft.write_all(text.as_bytes())?;
        if let Ok(old) = fs::metadata(file) {
            draft.set_permissions(old.permissions())?;
        }
        draft.sync_all()
    })
}

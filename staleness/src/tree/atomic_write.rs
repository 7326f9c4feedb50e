//! Replaces a file, so that a reader sees all of the old content or all of the new.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The mode of a file that only its owner may use.
pub const PRIVATE_FILE: u32 = 0o600;

/// Replaces the file at `path` with one that holds `content`.
///
/// The new file has the usual mode, 0o666 less the umask. A link at `path` is replaced, not
/// followed. Nothing is synced, so a power cut may lose the write.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    write_atomically_with(path, 0o666, |draft, _| draft.write_all(content))
}

/// Like [`write_atomically`], for a file that only its owner may read.
pub fn write_privately(path: &Path, content: &[u8]) -> io::Result<()> {
    write_atomically_with(path, PRIVATE_FILE, |draft, _| draft.write_all(content))
}

/// Like [`write_atomically`], for a caller that streams, checks or syncs the content.
///
/// `fill` is given a draft with `mode` less the umask, and the draft's path. If it fails, the draft
/// is deleted and `path` stays as it was.
pub fn write_atomically_with(
    path: &Path,
    mode: u32,
    fill: impl FnOnce(&mut File, &Path) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    // The draft's name ends with the target's, so that whatever ignores the one ignores the other.
    let (mut draft, draft_path) = tempfile::Builder::new()
        .suffix(path.file_name().unwrap_or_default())
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(folder)?
        .into_parts();
    fill(&mut draft, &draft_path)?;
    draft_path.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_link_is_replaced_by_a_file_of_the_usual_mode() {
        let folder = tempfile::tempdir().unwrap();
        let other = folder.path().join("other");
        let path = folder.path().join("note.json");
        fs::write(&other, "old").unwrap();
        std::os::unix::fs::symlink(&other, &path).unwrap();

        write_atomically(&path, b"new").unwrap();

        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_to_string(&other).unwrap(), "old");
        let permissions = |path| fs::symlink_metadata(path).unwrap().permissions();
        assert_eq!(permissions(&path), permissions(&other));
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("note.json");
        fs::write(&path, "old").unwrap();

        let outcome = write_atomically_with(&path, 0o600, |draft, draft_path| {
            assert!(draft_path.to_str().unwrap().ends_with("note.json"));
            draft.write_all(b"half")?;
            Err(io::Error::other("cut off"))
        });

        assert!(outcome.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

//! Reads one file, so that its stamp, hash and bytes belong together.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use crate::tree::manifest::{Content, Digest, SkipReason};
use crate::tree::stamp::{Stamp, StatKey};
use crate::{ScanError, Selector};

/// How far git looks for a NUL before it calls a file text.
const BINARY_PROBE: usize = 8000;

/// A file as it was at one moment.
#[derive(Debug)]
pub struct Reading {
    pub(crate) stamp: Stamp,
    /// What the file contributes.
    pub content: Content,
    /// The bytes that were hashed. Empty unless the content is [`Content::Hashed`].
    pub bytes: Vec<u8>,
}

/// Reads the file at `path` under `root`. `None` if it is gone.
///
/// The stamp is taken first, so a write during the read shows as a change at the next sweep.
pub fn read_file(
    root: &Path,
    path: &str,
    selector: &dyn Selector,
) -> Result<Option<Reading>, ScanError> {
    let location = root.join(path);
    let read_at = SystemTime::now();
    let Some(metadata) = lstat(&location)? else {
        return Ok(None);
    };
    let size_limit = selector.size_limit_of(path);
    let loaded = match reason_to_skip(&metadata, size_limit) {
        Some(reason) => Err(reason),
        None => match read_regular(&location, size_limit) {
            Ok(bytes) if is_binary(&bytes) => Err(SkipReason::Binary),
            Ok(bytes) => Ok(bytes),
            Err(error) if is_gone(&error) => return Ok(None),
            Err(error) if is_refused(&error) => Err(SkipReason::Unreadable),
            Err(error) => return Err(ScanError::new(&location, error)),
        },
    };
    let key = StatKey::of(&metadata);
    let stamp = match loaded {
        Err(SkipReason::Unreadable) => Stamp::of_unreadable(key),
        _ => Stamp::new(key, read_at),
    };
    let (content, bytes) = match loaded {
        Ok(bytes) if selector.is_input(path, &bytes) => {
            (Content::Hashed(Digest::of(&bytes)), bytes)
        }
        Err(reason) if selector.is_input(path, &[]) => (Content::Skipped(reason), Vec::new()),
        _ => (Content::Noted, Vec::new()),
    };
    Ok(Some(Reading {
        stamp,
        content,
        bytes,
    }))
}

fn reason_to_skip(metadata: &Metadata, size_limit: u64) -> Option<SkipReason> {
    if metadata.is_symlink() {
        Some(SkipReason::Symlink)
    } else if !metadata.is_file() {
        Some(SkipReason::NotAFile)
    } else if metadata.len() > size_limit {
        Some(SkipReason::TooLarge)
    } else {
        None
    }
}

/// Reads at most `limit` bytes. The flags keep a link or pipe that has just taken the file's
/// place from leading out of the root or blocking.
pub(crate) fn read_regular(location: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(location, flags, Mode::empty())?);
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let mut bytes = Vec::with_capacity(usize::try_from(metadata.len().min(limit)).unwrap_or(0));
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_binary(bytes: &[u8]) -> bool {
    let is_utf16 = bytes.starts_with(&[0xFF, 0xFE]) || bytes.starts_with(&[0xFE, 0xFF]);
    !is_utf16 && bytes[..bytes.len().min(BINARY_PROBE)].contains(&0)
}

/// The metadata of `location` itself. `None` if nothing that this user can reach is there.
pub(crate) fn lstat(location: &Path) -> Result<Option<Metadata>, ScanError> {
    match fs::symlink_metadata(location) {
        Ok(metadata) => Ok(Some(metadata)),
        Err(error) if is_gone(&error) || is_refused(&error) => Ok(None),
        Err(error) => Err(ScanError::new(location, error)),
    }
}

pub(crate) fn is_gone(error: &io::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory)
        || Errno::from_io_error(error) == Some(Errno::LOOP)
}

/// Whether `error` says that this user can't have the file, which is no reason to fail a scan.
pub(crate) fn is_refused(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, PermissionDenied};
    matches!(error.kind(), PermissionDenied | InvalidFilename)
}

/// The text of the plain file at `path` under `root`, up to `limit` bytes. No link is followed.
pub fn read_text(root: &Path, path: &str, limit: u64) -> io::Result<String> {
    let bytes = read_regular(&root.join(path), limit)?;
    Ok(crate::tree::text::decode_text(&bytes))
}

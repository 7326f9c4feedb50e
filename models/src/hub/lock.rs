//! The lock by which the hub's clients take turns at downloading one file.
//!
//! Like `huggingface_hub`, we `flock` an empty file that is named after the content. The lock only
//! spares a second download. Every client renames whole files into place, so the cache stays sound
//! without it.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Members of a group that shares the cache must be able to open each other's lock files.
const MODE: u32 = 0o664;

/// Locks the file at `path` until the result is dropped. Fails after `longest_wait`.
pub(super) fn acquire(path: &Path, longest_wait: Duration) -> io::Result<File> {
    let file = open(path)?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if started.elapsed() >= longest_wait => {
                return Err(io::Error::other("another program still holds it"));
            }
            Err(TryLockError::WouldBlock) => thread::sleep(POLL_INTERVAL),
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().ok_or(io::ErrorKind::InvalidInput)?)?;
    let file = File::options().create(true).append(true).open(path)?;
    // This fails on another user's file, whose owner has set the mode already.
    let _ = file.set_permissions(Permissions::from_mode(MODE));
    Ok(file)
}

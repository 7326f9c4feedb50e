//! One exclusive advisory lock for each class. The kernel frees it when its owner dies, and the
//! file is never deleted, so there is nothing to clean up.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, Instant};

use fs4::{FileExt, TryLockError};
use rustix::fs::{Mode, OFlags};

const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(25);

/// Held until it is dropped, in every process that it was handed to.
#[derive(Debug)]
pub(crate) struct Lock(pub File);

impl Lock {
    /// Takes the lock at `path` if it is free.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let file = rustix::fs::open(path, flags, Mode::RUSR | Mode::WUSR)?;
        Self::adopt(file.into(), path)
    }

    /// Locks `file`, which may be locked already, if it is the one at `path`.
    pub fn adopt(file: File, path: &Path) -> io::Result<Option<Self>> {
        match FileExt::try_lock(&file) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        let held = file.metadata()?;
        let named = fs::metadata(path)?;
        let is_the_same = (held.dev(), held.ino()) == (named.dev(), named.ino());
        Ok(is_the_same.then_some(Self(file)))
    }
}

/// Calls `attempt` until it gives something or `deadline` passes.
pub(crate) fn retry_until<T, E>(
    deadline: Option<Instant>,
    mut attempt: impl FnMut() -> Result<Option<T>, E>,
) -> Result<Option<T>, E> {
    let mut pause = FIRST_PAUSE;
    loop {
        let left = deadline.map_or(pause, |end| end.saturating_duration_since(Instant::now()));
        if left.is_zero() {
            return Ok(None);
        }
        std::thread::sleep(pause.min(left));
        if let Some(found) = attempt()? {
            return Ok(Some(found));
        }
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

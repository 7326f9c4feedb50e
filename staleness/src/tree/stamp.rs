//! The stat key that lets a sweep skip reading a file.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

const SECOND: i64 = 1_000_000_000;
/// Twice the longest kernel tick, by which file times may lag the clock.
const FINE_TICK: i64 = 20_000_000;
/// FAT rounds to two seconds; HFS+, ext3 and some network mounts to one.
const COARSE_TICK: i64 = 2 * SECOND + FINE_TICK;

/// What `lstat` says of a file or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StatKey {
    pub size: u64,
    pub modified: i64,
    pub changed: i64,
    pub inode: u64,
    pub mode: u32,
}

impl StatKey {
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.size(),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
            mode: metadata.mode(),
        }
    }

    #[allow(
        clippy::unnecessary_cast,
        reason = "the fields' types differ between systems"
    )]
    pub fn of_stat(stat: &rustix::fs::Stat) -> Self {
        Self {
            size: stat.st_size as u64,
            modified: nanos(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: nanos(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
            inode: stat.st_ino as u64,
            mode: stat.st_mode as u32,
        }
    }
}

fn nanos(seconds: i64, rest: i64) -> i64 {
    seconds.saturating_mul(SECOND).saturating_add(rest)
}

/// A stat key, and whether it can stand in for the content that was read with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    key: StatKey,
    /// A second write in the same tick of the file system's clock would leave the key as it is.
    doubtful: bool,
}

impl Stamp {
    /// Stamps something that is read at `read_at` or later.
    pub fn new(key: StatKey, read_at: SystemTime) -> Self {
        let read_at = read_at
            .duration_since(SystemTime::UNIX_EPOCH)
            .map_or(0, |age| i64::try_from(age.as_nanos()).unwrap_or(i64::MAX));
        let is_coarse = key.changed % SECOND == 0;
        let tick = if is_coarse { COARSE_TICK } else { FINE_TICK };
        // An mtime far in the future was set on purpose, and any write would replace it.
        let doubtful = key.changed.saturating_add(tick) >= read_at
            || key.modified.abs_diff(read_at) <= tick.unsigned_abs();
        Self { key, doubtful }
    }

    /// Stamps something that could not be read. Another user or group may succeed while the key
    /// stays as it is, so this vouches for nothing.
    pub fn of_unreadable(key: StatKey) -> Self {
        Self {
            key,
            doubtful: true,
        }
    }

    /// Whether something with this key now still has the content that was stamped.
    pub fn vouches_for(&self, key: StatKey) -> bool {
        !self.doubtful && self.key == key
    }

    pub fn key(&self) -> StatKey {
        self.key
    }

    pub fn changed_at(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_nanos(self.key.changed.max(0).unsigned_abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(written_at: i64) -> StatKey {
        StatKey {
            size: 10,
            modified: written_at,
            changed: written_at,
            inode: 1,
            mode: 0o100_644,
        }
    }

    fn is_trusted(key: StatKey, read_at_millis: u64) -> bool {
        let read_at = SystemTime::UNIX_EPOCH + Duration::from_millis(read_at_millis);
        Stamp::new(key, read_at).vouches_for(key)
    }

    #[test]
    fn a_coarse_timestamp_is_doubted_until_its_tick_has_passed() {
        assert!(!is_trusted(key(100 * SECOND), 100_500));
        assert!(!is_trusted(key(100 * SECOND), 101_999));
        assert!(is_trusted(key(100 * SECOND), 102_100));
    }

    #[test]
    fn a_fine_timestamp_is_doubted_for_a_kernel_tick() {
        assert!(!is_trusted(key(100 * SECOND + 1), 100_010));
        assert!(is_trusted(key(100 * SECOND + 1), 100_030));
    }

    #[test]
    fn a_future_ctime_is_doubted_and_a_future_mtime_is_not() {
        assert!(!is_trusted(key(500 * SECOND + 1), 100_000));
        let touched_ahead = StatKey {
            modified: 500 * SECOND,
            ..key(50 * SECOND + 1)
        };
        assert!(is_trusted(touched_ahead, 100_000));
    }
}

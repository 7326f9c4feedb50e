//! Whether other machines can write to a folder.

use std::path::Path;

/// The file systems that only this kernel writes to, by their magic number. The local ones are
/// listed, so that one which we have never heard of counts as shared.
#[cfg(target_os = "linux")]
const LOCAL_FILE_SYSTEMS: [u32; 23] = [
    0x0000_ef53, // ext2, ext3 and ext4
    0x5846_5342, // XFS
    0x9123_683e, // Btrfs
    0x2fc1_2fc1, // ZFS
    0xca45_1a4e, // bcachefs
    0xf2f5_2010, // F2FS
    0x3153_464a, // JFS
    0x5265_4973, // ReiserFS
    0x0000_3434, // NILFS
    0x2405_1905, // UBIFS
    0x0102_1994, // tmpfs
    0x8584_58f6, // ramfs
    0x794c_7630, // overlayfs
    0x6175_6673, // aufs
    0x0000_f15f, // eCryptfs
    0x0000_4d44, // FAT
    0x2011_bab0, // exFAT
    0x5346_544e, // NTFS
    0x7366_746e, // ntfs3
    0x0000_482b, // HFS+
    0x7371_7368, // SquashFS
    0xe0f5_e1e2, // EROFS
    0x0000_9660, // ISO 9660
];

/// Whether `folder` is on a file system that is not known to be local. There, events can be
/// missed, and SQLite's log is not safe. A folder that can't be examined is not called shared.
#[cfg(target_os = "linux")]
pub fn is_on_shared_file_system(folder: &Path) -> bool {
    rustix::fs::statfs(folder)
        .is_ok_and(|found| !LOCAL_FILE_SYSTEMS.contains(&(found.f_type as u32)))
}

/// Only Linux's file systems are told apart.
#[cfg(not(target_os = "linux"))]
pub fn is_on_shared_file_system(_folder: &Path) -> bool {
    false
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_that_is_not_listed_counts_as_shared() {
        assert!(is_on_shared_file_system(Path::new("/proc")));
        assert!(!is_on_shared_file_system(Path::new("/dev/shm")));
    }
}

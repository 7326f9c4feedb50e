//! A checksum on every page of a store. SQLite has none, and one garbled byte in an index would
//! drop results unnoticed.
//!
//! This is a layer over SQLite's own file system (its "VFS"), which only its C interface can reach.
//! SQLite's `cksumvfs` would not do: its sum of a zeroed page is zero, it lets a page pass in the
//! wrong place, and it is not part of the bundled library.
//!
//! The log is left alone: its frames have checksums of their own, which cover the whole page.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_void};
use std::sync::OnceLock;
use std::{ptr, slice};

use rusqlite::ffi::{self, sqlite3_file, sqlite3_io_methods, sqlite3_vfs};
use rusqlite::{Connection, FileControl, MAIN_DB};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Result, StoreError};

const NAME: &CStr = c"checked-pages";
/// The end of each page, which SQLite is asked to leave to us.
const CHECKSUM_SIZE: usize = 8;
/// Anything shorter is a look at the header, which is read again as part of the first page.
const SMALLEST_PAGE: usize = 512;

/// The name to open a store with.
pub(super) fn vfs() -> Result<&'static CStr> {
    static IS_REGISTERED: OnceLock<bool> = OnceLock::new();
    if !*IS_REGISTERED.get_or_init(register) {
        return Err(StoreError::Failed("SQLite could not be started".to_owned()));
    }
    Ok(NAME)
}

/// Has a database that `connection` creates or resets leave room for the checksums.
pub(super) fn reserve_room(connection: &Connection) -> Result<()> {
    request_reserve(connection, CHECKSUM_SIZE as c_int)?;
    Ok(())
}

/// Fails if the database that `connection` has read leaves none, so that they would overwrite rows.
pub(super) fn require_room(connection: &Connection) -> Result<()> {
    // The reply is the larger of what it has and what was last requested.
    request_reserve(connection, 0)?;
    if request_reserve(connection, 0)? < CHECKSUM_SIZE as c_int {
        return Err(StoreError::Damaged("it has no checksums".to_owned()));
    }
    Ok(())
}

fn request_reserve(connection: &Connection, mut bytes: c_int) -> Result<c_int> {
    connection.file_control(Some(MAIN_DB), FileControl::ReserveBytes(&mut bytes))?;
    Ok(bytes)
}

/// The checksum covers the offset too, so a page in the wrong place fails.
fn checksum(content: &[u8], offset: i64) -> [u8; CHECKSUM_SIZE] {
    xxh3_64_with_seed(content, offset.unsigned_abs()).to_le_bytes()
}

fn is_sound(page: &[u8], offset: i64) -> bool {
    page.split_last_chunk()
        .is_some_and(|(content, sum)| checksum(content, offset) == *sum)
}

/// This lies behind the inner file, in the memory that SQLite gives to each file. The inner file's
/// `pMethods` points here, so every method that we don't replace still finds the file that it knows.
#[repr(C)]
struct Methods {
    ours: sqlite3_io_methods,
    inner: sqlite3_io_methods,
}

/// Our file system. It starts as a copy of the inner one, whose methods take it for their own.
#[repr(C)]
struct Vfs {
    ours: sqlite3_vfs,
    inner: *mut sqlite3_vfs,
    methods_offset: usize,
}

fn register() -> bool {
    // SAFETY: SQLite's default file system is static, and ours is never freed.
    unsafe {
        let inner = ffi::sqlite3_vfs_find(ptr::null());
        let Some(&copied) = inner.as_ref() else {
            return false;
        };
        let methods_offset = (copied.szOsFile as usize).next_multiple_of(align_of::<Methods>());
        let ours = sqlite3_vfs {
            szOsFile: (methods_offset + size_of::<Methods>()) as c_int,
            pNext: ptr::null_mut(),
            zName: NAME.as_ptr(),
            xOpen: Some(open),
            ..copied
        };
        let vfs = Box::into_raw(Box::new(Vfs {
            ours,
            inner,
            methods_offset,
        }));
        ffi::sqlite3_vfs_register(vfs.cast(), 0) == ffi::SQLITE_OK
    }
}

unsafe extern "C" fn open(
    vfs: *mut sqlite3_vfs,
    name: ffi::sqlite3_filename,
    file: *mut sqlite3_file,
    flags: c_int,
    flags_used: *mut c_int,
) -> c_int {
    // SAFETY: `vfs` is the one that `register` made, so `file` has room for `Methods` at that offset.
    unsafe {
        let vfs = vfs.cast::<Vfs>();
        let inner_vfs = (*vfs).inner;
        let Some(open) = (*inner_vfs).xOpen else {
            return ffi::SQLITE_CANTOPEN;
        };
        let code = open(inner_vfs, name, file, flags, flags_used);
        if code == ffi::SQLITE_OK && flags & ffi::SQLITE_OPEN_MAIN_DB != 0 {
            let inner = *(*file).pMethods;
            let ours = sqlite3_io_methods {
                // The third version adds mapped pages, which would pass us by.
                iVersion: inner.iVersion.min(2),
                xRead: Some(read),
                xWrite: Some(write),
                xDeviceCharacteristics: Some(characteristics),
                ..inner
            };
            let methods = file.byte_add((*vfs).methods_offset).cast::<Methods>();
            methods.write(Methods { ours, inner });
            (*file).pMethods = methods.cast();
        }
        code
    }
}

/// # Safety
///
/// `file` is open, and `open` has set its methods.
unsafe fn inner_methods<'file>(file: *mut sqlite3_file) -> &'file sqlite3_io_methods {
    unsafe { &(*(*file).pMethods.cast::<Methods>()).inner }
}

unsafe extern "C" fn read(
    file: *mut sqlite3_file,
    buffer: *mut c_void,
    size: c_int,
    offset: i64,
) -> c_int {
    // SAFETY: SQLite passes an open file and `size` bytes, and even a short read fills them all.
    let (code, page) = unsafe {
        let read = inner_methods(file).xRead;
        let code = read.map_or(ffi::SQLITE_IOERR, |read| read(file, buffer, size, offset));
        if !matches!(code, ffi::SQLITE_OK | ffi::SQLITE_IOERR_SHORT_READ) {
            return code;
        }
        let page = slice::from_raw_parts_mut(buffer.cast::<u8>(), size as usize);
        (code, page)
    };
    if page.len() < SMALLEST_PAGE || is_sound(page, offset) {
        return code;
    }
    if offset == 0 {
        // SQLite can reset a file that is no database, but not one whose first page it can't read.
        page.fill(0);
        return code;
    }
    ffi::SQLITE_CORRUPT
}

unsafe extern "C" fn write(
    file: *mut sqlite3_file,
    buffer: *const c_void,
    size: c_int,
    offset: i64,
) -> c_int {
    // SAFETY: SQLite passes an open file and `size` bytes, which are always one whole page.
    unsafe {
        let page = slice::from_raw_parts(buffer.cast::<u8>(), size as usize);
        let Some(write) = inner_methods(file).xWrite else {
            return ffi::SQLITE_IOERR;
        };
        let Some((content, _)) = page.split_last_chunk::<CHECKSUM_SIZE>() else {
            return ffi::SQLITE_IOERR;
        };
        let checked_page = [content, &checksum(content, offset)].concat();
        write(file, checked_page.as_ptr().cast(), size, offset)
    }
}

/// Tells SQLite to read whole pages only.
unsafe extern "C" fn characteristics(file: *mut sqlite3_file) -> c_int {
    // SAFETY: SQLite passes an open file.
    let inner = unsafe {
        inner_methods(file)
            .xDeviceCharacteristics
            .map_or(0, |ask| ask(file))
    };
    inner & !ffi::SQLITE_IOCAP_SUBPAGE_READ
}

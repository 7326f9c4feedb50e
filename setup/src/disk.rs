//! Reads and writes one of the user's files, and keeps what it has besides its text.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use staleness::{PRIVATE_FILE, decode_text, write_atomically, write_atomically_with};

use crate::agent::PROGRAM;
use crate::error::Problem;

/// No agent would load settings or instructions of this size.
const MOST_MEGABYTES: u64 = 16;
/// Linux follows this many links in one path.
const MOST_LINKS: usize = 40;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A file as it was found.
pub(crate) struct Original {
    /// Its text, without a byte order mark.
    pub text: String,
    has_byte_order_mark: bool,
    metadata: Metadata,
}

impl Original {
    pub fn is_read_only(&self) -> bool {
        self.metadata.permissions().readonly()
    }
}

/// Where `path` leads, from `root`, which has no links itself. The file need not exist.
///
/// A repository's links are written by others, so they must not lead a write out of the work tree.
pub(crate) fn resolve(root: &Path, path: &str) -> Result<PathBuf, Problem> {
    let mut folders = Path::new(path).ancestors().skip(1);
    if let Some(file) = folders.find(|folder| root.join(folder).is_file()) {
        let cause = format!("`{}` is a file, and not a folder", file.display());
        return Err(Problem::new(cause, "move it out of the way"));
    }
    let real = follow_links(&root.join(path), MOST_LINKS).map_err(Problem::unreadable)?;
    if let Ok(inside) = real.strip_prefix(root)
        && !inside.iter().any(|name| name == ".git")
    {
        return Ok(inside.to_owned());
    }
    Err(Problem::new(
        format!("a link leads out of the work tree, to {}", real.display()),
        "replace the link with a copy of its target",
    ))
}

/// Like [`fs::canonicalize`], for a path whose end, or whose link's target, may be missing.
fn follow_links(path: &Path, links_left: usize) -> io::Result<PathBuf> {
    let missing = match fs::canonicalize(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => error,
        found => return found,
    };
    let Some(folder) = path.parent() else {
        return Err(missing);
    };
    let Some(name) = path.file_name() else {
        return Err(missing);
    };
    let folder = follow_links(folder, links_left)?;
    let path = folder.join(name);
    match fs::read_link(&path) {
        Ok(_) if links_left == 0 => Err(missing),
        Ok(target) => follow_links(&folder.join(target), links_left - 1),
        Err(_) => Ok(path),
    }
}

/// The file at `path`, or None if there is none.
pub(crate) fn read(path: &Path) -> Result<Option<Original>, Problem> {
    let Some((bytes, metadata)) = read_bytes(path)? else {
        return Ok(None);
    };
    let not_utf8 = |cause| Problem::new(cause, "save the file as UTF-8");
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err(not_utf8("UTF-16, and not UTF-8"));
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        not_utf8("not UTF-8").at(&String::from_utf8_lossy(&bytes), error.valid_up_to())
    })?;
    if let Some(offset) = text.find('\0') {
        let hint = "save the file as UTF-8, without NUL bytes";
        return Err(Problem::new("a NUL byte, as in UTF-16", hint).at(text, offset));
    }
    Ok(Some(Original {
        text: text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).into(),
        has_byte_order_mark: text.starts_with(BYTE_ORDER_MARK),
        metadata,
    }))
}

/// Whether the file at `path` has our name in it, or can't be read to tell.
pub(crate) fn may_name_us(path: &Path) -> bool {
    match read_bytes(path) {
        Ok(Some((bytes, _))) => decode_text(&bytes).contains(PROGRAM),
        Ok(None) => false,
        Err(_) => path.is_file(),
    }
}

fn read_bytes(path: &Path) -> Result<Option<(Vec<u8>, Metadata)>, Problem> {
    let metadata = match fs::metadata(path) {
        Ok(metadata) => metadata,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(Problem::unreadable(error)),
    };
    // Reading a pipe or a device might never end.
    if !metadata.is_file() {
        return Err(Problem::new("not a regular file", "move it out of the way"));
    }
    if metadata.len() > MOST_MEGABYTES << 20 {
        let cause = format!("larger than {MOST_MEGABYTES} MB");
        return Err(Problem::new(cause, "make the file smaller"));
    }
    let bytes = fs::read(path).map_err(Problem::unreadable)?;
    Ok(Some((bytes, metadata)))
}

/// Makes the file at `path` hold `text`, or deletes it if there is none.
///
/// It keeps the byte order mark, mode and owner of `original`.
pub(crate) fn write(
    path: &Path,
    text: Option<&str>,
    original: Option<&Original>,
) -> io::Result<()> {
    let Some(text) = text else {
        return fs::remove_file(path);
    };
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let Some(original) = original else {
        return write_atomically(path, text.as_bytes());
    };
    write_atomically_with(path, PRIVATE_FILE, |draft, _| {
        if original.has_byte_order_mark {
            draft.write_all(BYTE_ORDER_MARK.as_bytes())?;
        }
        draft.write_all(text.as_bytes())?;
        let metadata = &original.metadata;
        // Only root may give a file away. For anyone else it becomes their own, as in an editor.
        let _ = fchown(&*draft, Some(metadata.uid()), Some(metadata.gid()));
        draft.set_permissions(metadata.permissions())?;
        // The user's text can't be derived again, so it must be on the disk before the rename.
        draft.sync_all()
    })
}

/// Deletes the folders of `path` that are empty, up to `root` or to a link.
pub(crate) fn delete_empty_folders(root: &Path, path: &str) {
    for folder in Path::new(path).ancestors().skip(1) {
        if folder.as_os_str().is_empty() || fs::remove_dir(root.join(folder)).is_err() {
            return;
        }
    }
}

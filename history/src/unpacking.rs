//! Writes a commit's files into a folder. Unlike a checkout, it applies no filter and converts no
//! line ending, so every machine gets the same bytes.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use crate::error::{LACKS_CONTENT, NOT_STARTED};
use crate::objects::Objects;
use crate::{HistoryError, Repository};

const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

/// A line of `git ls-tree`.
struct TreeEntry {
    mode: String,
    id: String,
    path: PathBuf,
}

impl TreeEntry {
    /// `None` also for a path that git itself would not check out, which could leave the folder.
    fn parse(line: &[u8]) -> Option<Self> {
        let tab = line.iter().position(|byte| *byte == b'\t')?;
        let mut fields = str::from_utf8(&line[..tab]).ok()?.split(' ');
        let path = Path::new(OsStr::from_bytes(&line[tab + 1..]));
        let is_plain = |part: Component<'_>| match part {
            Component::Normal(name) => !name.eq_ignore_ascii_case(".git"),
            _ => false,
        };
        if !path.components().all(is_plain) {
            return None;
        }
        Some(Self {
            mode: fields.next()?.to_owned(),
            id: fields.nth(1)?.to_owned(),
            path: path.to_owned(),
        })
    }
}

/// What [`Repository::unpack`] wrote.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Unpacked {
    /// The plain files.
    pub files: Vec<PathBuf>,
    /// The submodules that are left empty, because this clone lacks the commit that is pinned.
    pub absent_submodules: Vec<PathBuf>,
    /// Each link's place, and where it leads.
    links: Vec<(PathBuf, Vec<u8>)>,
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> HistoryError {
    move |error| HistoryError::Git(format!("{} can't be written ({error})", path.display()))
}

impl Repository {
    /// Writes the files that `commit` has under the root into the empty `folder`, with those of its
    /// submodules. The paths that it returns start with `folder`.
    pub fn unpack(&self, commit: &str, folder: &Path) -> Result<Unpacked, HistoryError> {
        let mut unpacked = Unpacked::default();
        self.unpack_into(commit, folder, &mut unpacked)?;
        // Links are made last, so that nothing is written through one.
        for (path, target) in &unpacked.links {
            symlink(OsStr::from_bytes(target), path).map_err(cannot_write(path))?;
        }
        Ok(unpacked)
    }

    fn unpack_into(
        &self,
        commit: &str,
        folder: &Path,
        unpacked: &mut Unpacked,
    ) -> Result<(), HistoryError> {
        let mut objects = Objects::of(self);
        for entry in self.tree_entries(commit)? {
            let path = folder.join(&entry.path);
            let parent = path.parent().unwrap_or(folder);
            fs::create_dir_all(parent).map_err(cannot_write(parent))?;
            if entry.mode == SUBMODULE_MODE {
                fs::create_dir(&path).map_err(cannot_write(&path))?;
                match self.submodule_with(&entry)? {
                    Some(submodule) => submodule.unpack_into(&entry.id, &path, unpacked)?,
                    None => unpacked.absent_submodules.push(path),
                }
                continue;
            }
            let is_found = if entry.mode == LINK_MODE {
                let mut target = Vec::new();
                let is_found = objects.copy(&entry.id, &mut target);
                unpacked.links.push((path.clone(), target));
                is_found
            } else {
                let mut file = File::create_new(&path).map_err(cannot_write(&path))?;
                unpacked.files.push(path.clone());
                objects.copy(&entry.id, &mut file)
            };
            if !is_found.map_err(cannot_write(&path))? {
                let name = entry.path.display();
                return Err(HistoryError::Git(format!("{LACKS_CONTENT} {name}")));
            }
        }
        Ok(())
    }

    fn tree_entries(&self, commit: &str) -> Result<Vec<TreeEntry>, HistoryError> {
        let output = self
            .command(&["ls-tree", "-r", "-z", commit])
            .output()
            .map_err(|error| HistoryError::Git(format!("{NOT_STARTED} ({error})")))?;
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr);
            return Err(HistoryError::from_stderr(&stderr));
        }
        let mut entries = Vec::new();
        for line in output.stdout.split(|byte| *byte == 0) {
            if line.is_empty() {
                continue;
            }
            let Some(entry) = TreeEntry::parse(line) else {
                let line = String::from_utf8_lossy(line);
                let reason = format!("the commit has an entry that can't be checked out: {line}");
                return Err(HistoryError::Git(reason));
            };
            entries.push(entry);
        }
        Ok(entries)
    }

    /// The clone of the submodule that `entry` pins, if it is there and has that commit.
    fn submodule_with(&self, entry: &TreeEntry) -> Result<Option<Self>, HistoryError> {
        let submodule = Self::around(&self.root.join(&entry.path))?;
        // The folder of one that is not checked out belongs to the repository around it.
        if !submodule.prefix.is_empty() || submodule.commit_named(&entry.id)?.is_none() {
            return Ok(None);
        }
        Ok(Some(submodule))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_could_leave_the_folder_is_refused() {
        let parse = |path: &str| TreeEntry::parse(format!("100644 blob ab12\t{path}").as_bytes());
        assert_eq!(parse("a b/ü\t.py").unwrap().path, Path::new("a b/ü\t.py"));
        for path in ["../a", "a/../../b", "/a", ".git/config", "a/.GIT/HEAD"] {
            assert!(parse(path).is_none(), "{path}");
        }
    }
}

//! Follows `HEAD` to a commit, through loose and packed refs.

use std::path::Path;

use gix_hash::{Kind, ObjectId};
use gix_ref::file::loose;
use gix_ref::{FullName, Target, packed};

use super::{RULES_SIZE_LIMIT, read_linked};
use crate::tree::reading::read_regular;

/// git itself follows no longer chain of symbolic refs.
const SYMBOLIC_REF_DEPTH: usize = 5;

/// A ref parses under one of these only. Trying each costs less than reading the repository's
/// settings to learn which.
const HASH_KINDS: [Kind; 2] = [Kind::Sha1, Kind::Sha256];

/// The commit that `HEAD` in `git_dir` leads to. Branches are kept in `common_dir`.
pub(super) fn head_commit(git_dir: &Path, common_dir: &Path) -> Option<ObjectId> {
    let head = FullName::try_from("HEAD").ok()?;
    let mut target = read_ref(git_dir, &head)?;
    for _ in 0..SYMBOLIC_REF_DEPTH {
        match target {
            Target::Object(commit) => return Some(commit),
            Target::Symbolic(name) => target = read_ref(common_dir, &name)?,
        }
    }
    None
}

/// The branch that is checked out in `git_dir`, if there is one.
pub(super) fn current_branch(git_dir: &Path) -> Option<FullName> {
    match read_ref(git_dir, &FullName::try_from("HEAD").ok()?)? {
        Target::Symbolic(branch) => Some(branch),
        Target::Object(_) => None,
    }
}

/// What the ref `name` points at. A file of its own overrides its line among the packed refs.
fn read_ref(folder: &Path, name: &FullName) -> Option<Target> {
    let location = folder.join(name.to_path().ok()?);
    match read_regular(&location, RULES_SIZE_LIMIT) {
        Ok(content) => parse_loose_ref(name, &content),
        Err(_) => find_packed_ref(folder, name).map(Target::Object),
    }
}

fn parse_loose_ref(name: &FullName, content: &[u8]) -> Option<Target> {
    HASH_KINDS.into_iter().find_map(|kind| {
        let reference = loose::Reference::try_from_path(name.clone(), content, kind).ok()?;
        Some(reference.target)
    })
}

fn find_packed_ref(folder: &Path, name: &FullName) -> Option<ObjectId> {
    let content = read_linked(folder.join("packed-refs"))?;
    HASH_KINDS.into_iter().find_map(|kind| {
        let refs = packed::Buffer::from_bytes(&content, kind).ok()?;
        let reference = refs.try_find(name.as_bstr()).ok()??;
        Some(reference.target())
    })
}

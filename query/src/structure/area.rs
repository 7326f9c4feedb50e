//! The folder or file that a question is about.

use std::collections::BTreeSet;

use graph::Name;
use graph::paths::{file_name, folder_of, folders_above};

use crate::code::{Reader, most_alike};
use crate::failure::Result;
use crate::roles::{Role, Roles};

const MOST_SUGGESTIONS: usize = 8;

/// The source files at or below one path.
pub(crate) struct Area<'a> {
    pub roles: &'a Roles,
    /// It is empty for the root.
    pub path: String,
    /// The files' numbers, in order.
    pub files: Vec<usize>,
    /// The role of the files that it is about. The others are set apart.
    pub role: Role,
    /// Similar paths, if the one that was given names no source file or folder of them.
    pub suggestions: Option<Vec<String>>,
    /// The paths of all that the graph knows there, manifests and unread files too. They are sorted.
    pub stored_paths: Vec<Name>,
}

impl<'a> Area<'a> {
    /// What the user means by `given`: a path, or else the end of one.
    pub fn named(code: &Reader<'_>, roles: &'a Roles, given: Option<&str>) -> Result<Self> {
        let relative = code.relative_path(given.unwrap_or_default().trim());
        let mut path = relative.trim_end_matches('/').to_owned();
        if path == "." {
            path.clear();
        }
        let mut suggestions = None;
        if !path.is_empty() && files_at(roles, &path).is_empty() {
            match paths_ending_with(roles, &path).as_slice() {
                [] => suggestions = Some(similar_paths(roles, &path)),
                [only] => path = only.to_string(),
                several => {
                    let first = several.iter().take(MOST_SUGGESTIONS);
                    suggestions = Some(first.map(Name::to_string).collect());
                }
            }
        }
        let files = files_at(roles, &path);
        let mut area = Self {
            roles,
            role: main_role(roles, &files),
            path,
            files,
            suggestions,
            stored_paths: Vec::new(),
        };
        let mut stored_paths = code.store()?.stored_paths()?;
        stored_paths.retain(|path| area.holds(path));
        area.stored_paths = stored_paths;
        Ok(area)
    }

    /// Whether the file at `path`, which need not be a source, is here.
    pub fn holds(&self, path: &str) -> bool {
        let Some(rest) = path.strip_prefix(&self.path) else {
            return false;
        };
        self.path.is_empty() || rest.is_empty() || rest.starts_with('/') || rest == ".rs"
    }

    /// `path` as seen from here.
    pub fn relative<'p>(&self, path: &'p str) -> &'p str {
        let inside = path.strip_prefix(&self.path);
        inside
            .and_then(|rest| rest.strip_prefix('/'))
            .unwrap_or(path)
    }

    /// The files that are not set apart.
    pub fn main_files(&self) -> Vec<usize> {
        let files = self.files.iter().copied();
        files
            .filter(|file| self.roles.at(*file) == self.role)
            .collect()
    }
}

/// The folder that the file at `path` belongs to. Rust's `name.rs` is the head of the folder `name`.
pub(super) fn home_of<'p>(roles: &Roles, path: &'p str) -> &'p str {
    match path.strip_suffix(".rs") {
        Some(module) if !module.is_empty() && !roles.below(module).is_empty() => module,
        _ => folder_of(path),
    }
}

fn files_at(roles: &Roles, path: &str) -> Vec<usize> {
    if let Some(file) = roles.number_of(path) {
        return vec![file];
    }
    let mut files = Vec::from_iter(roles.below(path));
    if !files.is_empty()
        && !path.is_empty()
        && let Some(head) = roles.number_of(&format!("{path}.rs"))
    {
        files.insert(0, head);
    }
    files
}

/// [`Role::Own`] if one of `files` has such a line, else the role of most lines.
pub(super) fn main_role(roles: &Roles, files: &[usize]) -> Role {
    let lines_of = |role: Role| {
        let files = files.iter().filter(|file| roles.at(**file) == role);
        files
            .map(|file| u64::from(roles.files()[*file].line_count))
            .sum::<u64>()
    };
    if lines_of(Role::Own) > 0 {
        return Role::Own;
    }
    let present: BTreeSet<_> = files.iter().map(|file| roles.at(*file)).collect();
    present
        .into_iter()
        .max_by_key(|role| lines_of(*role))
        .unwrap_or(Role::Own)
}

fn all_paths(roles: &Roles) -> BTreeSet<Name> {
    let mut paths = BTreeSet::new();
    for file in roles.files() {
        paths.insert(file.path.clone());
        for folder in folders_above(&file.path) {
            if !paths.insert(folder.into()) {
                break;
            }
        }
    }
    paths
}

/// Of the paths that end with `ending`, those nearest to the root. Own code comes first.
fn paths_ending_with(roles: &Roles, ending: &str) -> Vec<Name> {
    let ending = format!("/{ending}");
    let mut paths = Vec::from_iter(all_paths(roles));
    paths.retain(|path| path.ends_with(&ending));
    let rank = |path: &Name| {
        let is_apart = main_role(roles, &files_at(roles, path)) != Role::Own;
        (is_apart, path.matches('/').count())
    };
    let best = paths.iter().map(rank).min();
    paths.retain(|path| Some(rank(path)) == best);
    paths
}

fn similar_paths(roles: &Roles, path: &str) -> Vec<String> {
    most_alike(file_name(path), all_paths(roles).iter(), file_name)
}

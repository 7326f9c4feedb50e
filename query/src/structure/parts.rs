//! Divides an area into parts of a useful size. A folder that only wraps the real ones is opened.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graph::paths::{extension, file_name, folder_of};
use rustc_hash::{FxHashMap, FxHashSet};

use super::area::{Area, home_of, main_role};
use crate::roles::{Role, is_example};

/// These say nothing of what is in them.
const WRAPPERS: [&str; 7] = [
    "src", "source", "sources", "main", "java", "kotlin", "scala",
];
/// These only group what is in them.
#[rustfmt::skip]
const GROUPS: [&str; 12] = [
    "packages", "crates", "apps", "app", "libs", "lib", "modules", "services", "projects",
    "internal", "pkg", "include",
];
#[rustfmt::skip]
const MANIFESTS: [&str; 11] = [
    "Cargo.toml", "package.json", "pyproject.toml", "setup.py", "go.mod", "pom.xml", "build.gradle",
    "build.gradle.kts", "pubspec.yaml", "composer.json", "Package.swift",
];
/// These hold data in the form of code. It can be most of the lines, and says nothing of a design.
const DATA_FOLDERS: [&str; 5] = ["lang", "locale", "locales", "i18n", "translations"];
/// No folder is opened for its name alone if that makes more sizeable parts than this.
const MOST_PARTS: usize = 32;

/// A folder or a file of an area.
pub(crate) struct Piece<'a> {
    pub path: &'a str,
    /// The end of its path, which no other piece has.
    pub name: String,
    pub is_file: bool,
    pub role: Role,
    /// The numbers of its files that have its role.
    pub files: Vec<usize>,
    /// How many lines those have.
    pub lines: usize,
}

#[derive(Clone, Copy)]
struct Member<'a> {
    file: usize,
    path: &'a str,
    home: &'a str,
    /// Its lines, if they are of what the area is about.
    weight: usize,
}

struct Node<'a> {
    path: &'a str,
    is_file: bool,
    members: Vec<Member<'a>>,
    weight: usize,
    /// Whether it is a wrapper by its name, or is all that one holds, as `com` is in `java`.
    is_wrapper: bool,
}

struct Divider<'a> {
    total: usize,
    /// The folders that have a manifest.
    packages: FxHashSet<&'a str>,
}

/// The parts of `area`, in the order of their paths.
pub(crate) fn divide<'a>(area: &'a Area<'_>) -> Vec<Piece<'a>> {
    let members = members_of(area);
    let manifests = area
        .stored_paths
        .iter()
        .filter(|path| MANIFESTS.contains(&file_name(path)) || extension(path) == "csproj");
    let divider = Divider {
        total: members.iter().map(|member| member.weight).sum(),
        packages: manifests.map(|path| folder_of(path)).collect(),
    };
    let mut waiting = children(&area.path, &members);
    let mut kept = Vec::new();
    // The largest go first, since there may not be room to open all.
    waiting.sort_by_key(|node| node.weight);
    while let Some(node) = waiting.pop() {
        let others = divider.count_sizeable(&waiting) + divider.count_sizeable(&kept);
        match divider.open(&node, others) {
            Some(inner) => {
                waiting.extend(inner);
                waiting.sort_by_key(|node| node.weight);
            }
            None if folder_of(node.path).len() > area.path.len() => kept.push(innermost(node)),
            None => kept.push(node),
        }
        // What is this small is never opened, and there can be thousands.
        if waiting
            .last()
            .is_some_and(|node| !divider.is_sizeable(node))
        {
            kept.append(&mut waiting);
        }
    }
    kept.sort_by_key(|node| node.path);
    let mut pieces: Vec<_> = kept.iter().map(|node| piece_of(area, node)).collect();
    name_pieces(area, &mut pieces);
    pieces
}

fn members_of<'a>(area: &'a Area<'_>) -> Vec<Member<'a>> {
    let weigh = |counts_all: bool| {
        let member = |&number: &usize| {
            let file = &area.roles.files()[number];
            let counts = area.roles.at(number) == area.role
                && (counts_all || is_design(area.relative(&file.path)));
            Member {
                file: number,
                path: &file.path,
                home: home_of(area.roles, &file.path),
                weight: if counts { file.line_count as usize } else { 0 },
            }
        };
        area.files.iter().map(member).collect::<Vec<_>>()
    };
    let members = weigh(false);
    if members.iter().all(|member| member.weight == 0) {
        return weigh(true);
    }
    members
}

/// Whether the file at `path` is a part of the product's design, unlike an example or a translation.
fn is_design(path: &str) -> bool {
    let top_folder = path.split_once('/').map_or("", |(folder, _)| folder);
    !is_example(path) && !DATA_FOLDERS.contains(&top_folder)
}

/// The files and folders that `members` make up directly in `folder`.
fn children<'a>(folder: &str, members: &[Member<'a>]) -> Vec<Node<'a>> {
    let start = if folder.is_empty() {
        0
    } else {
        folder.len() + 1
    };
    let mut nodes = BTreeMap::new();
    for member in members {
        let is_file = member.home.len() <= folder.len() || member.path == folder;
        let mut path = member.path;
        if !is_file {
            let end = member.home[start..].find('/');
            path = end.map_or(member.home, |end| &member.home[..start + end]);
        }
        let node = nodes.entry(path).or_insert_with(|| Node {
            path,
            is_file,
            members: Vec::new(),
            weight: 0,
            is_wrapper: WRAPPERS.contains(&&*file_name(path).to_lowercase()),
        });
        node.members.push(*member);
        node.weight += member.weight;
    }
    nodes.into_values().collect()
}

/// The folder in which `node` first has more than one thing, if it only spells out a package's name.
fn innermost(mut node: Node<'_>) -> Node<'_> {
    let is_jvm = |member: &Member<'_>| matches!(extension(member.path), "java" | "kt" | "scala");
    while !node.is_file && node.weight > 0 && node.members.iter().all(is_jvm) {
        match <[_; 1]>::try_from(children(node.path, &node.members)) {
            Ok([only]) if !only.is_file => node = only,
            _ => break,
        }
    }
    node
}

impl Divider<'_> {
    fn is_sizeable(&self, node: &Node<'_>) -> bool {
        node.weight * 200 > self.total
    }

    fn count_sizeable(&self, nodes: &[Node<'_>]) -> usize {
        nodes.iter().filter(|node| self.is_sizeable(node)).count()
    }

    /// What is in `node`, if that says more than `node` does beside so many `others`.
    fn open<'n>(&self, node: &Node<'n>, others: usize) -> Option<Vec<Node<'n>>> {
        if node.is_file || node.weight == 0 {
            return None;
        }
        let mut inner = children(node.path, &node.members);
        let percent = node.weight * 100 / self.total;
        let fits = others + self.count_sizeable(&inner) <= MOST_PARTS;
        let folders = inner
            .iter()
            .filter(|child| !child.is_file && child.weight > 0);
        let packages = folders
            .clone()
            .filter(|child| self.packages.contains(child.path));
        let is_worth_it = if percent >= 85 {
            true
        } else if self.packages.contains(node.path) && !node.is_wrapper {
            false
        } else if node.is_wrapper || packages.count() > 1 {
            percent >= 40 || (percent >= 10 && fits)
        } else if GROUPS.contains(&file_name(node.path)) {
            percent >= 50 || (percent >= 25 && fits && folders.count() > 1)
        } else {
            percent >= 50 && fits && folders.count() >= 5
        };
        if !is_worth_it {
            return None;
        }
        for child in &mut inner {
            child.is_wrapper |= node.is_wrapper && child.weight * 100 >= node.weight * 95;
        }
        Some(inner)
    }
}

fn piece_of<'a>(area: &Area<'_>, node: &Node<'a>) -> Piece<'a> {
    let mut files: Vec<_> = node.members.iter().map(|member| member.file).collect();
    let role = main_role(area.roles, &files);
    files.retain(|file| area.roles.at(*file) == role);
    let lines = files
        .iter()
        .map(|file| area.roles.files()[*file].line_count as usize);
    Piece {
        path: node.path,
        name: String::new(),
        is_file: node.is_file,
        role,
        lines: lines.sum(),
        files,
    }
}

/// The folder that nearly all main pieces are in, if no other of them would have a plain name.
fn shared_folder<'a>(area: &Area<'_>, pieces: &[Piece<'a>]) -> Option<&'a str> {
    let main = || pieces.iter().filter(|piece| piece.role == area.role);
    let folder = folder_of(main().max_by_key(|piece| piece.lines)?.path);
    let others = || main().filter(|piece| folder_of(piece.path) != folder);
    let total: usize = main().map(|piece| piece.lines).sum();
    let elsewhere: usize = others().map(|piece| piece.lines).sum();
    let are_nested = others().all(|piece| folder_of(piece.path).len() > area.path.len());
    (are_nested && elsewhere * 20 <= total).then_some(folder)
}

/// Names each piece after its folder and itself. A folder that they share is left out.
fn name_pieces(area: &Area<'_>, pieces: &mut [Piece<'_>]) {
    let shared = shared_folder(area, pieces);
    let mut counts = FxHashMap::<String, usize>::default();
    for piece in pieces.iter_mut() {
        let folder = folder_of(piece.path);
        let is_shared = shared == Some(folder);
        piece.name = file_name(piece.path).to_owned();
        if !is_shared && folder.len() > area.path.len() {
            piece.name = format!("{}/{}", file_name(folder), piece.name);
        }
        *counts.entry(piece.name.clone()).or_default() += 1;
    }
    for piece in pieces.iter_mut().filter(|piece| counts[&piece.name] > 1) {
        piece.name = area.relative(piece.path).to_owned();
    }
}

impl Piece<'_> {
    /// The names of the files and folders that its lines are in, the largest first.
    pub fn contents(&self, area: &Area<'_>) -> Vec<String> {
        let member = |&number: &usize| {
            let file = &area.roles.files()[number];
            Member {
                file: number,
                path: &file.path,
                home: home_of(area.roles, &file.path),
                weight: file.line_count as usize,
            }
        };
        let members: Vec<_> = self.files.iter().map(member).collect();
        let mut nodes = children(self.path, &members);
        loop {
            nodes.sort_by_key(|node| Reverse(node.weight));
            match nodes.first() {
                Some(first)
                    if !first.is_file && first.weight * 10 > self.lines * 9 && first.is_wrapper =>
                {
                    nodes = children(first.path, &first.members);
                }
                Some(first) if !first.is_file && nodes.len() == 1 => {
                    nodes = children(first.path, &first.members);
                }
                _ => break,
            }
        }
        let name = |node: &Node<'_>| {
            let slash = if node.is_file { "" } else { "/" };
            format!("{}{slash}", file_name(node.path))
        };
        nodes
            .iter()
            .filter(|node| node.weight > 0)
            .map(name)
            .collect()
    }
}

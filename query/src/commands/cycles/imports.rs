//! The imports that can close a circle, by the rules of each language.

use graph::paths::{folder_of, folders_above};
use graph::{File, ImportKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::Reader;
use crate::failure::Result;
use crate::roles::Roles;
use crate::structure::{
    Area, Arrow, Link, divide, is_inside_module, needs_imports, read_links, tangles,
};

/// What circles are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    Files,
    Folders,
    Parts,
}

/// One line that makes a file depend on another.
#[derive(Clone, Copy)]
pub(super) struct Import {
    /// The number of its file.
    pub from: usize,
    /// The number of the file that it takes.
    pub to: usize,
    pub from_node: usize,
    pub to_node: usize,
    pub line: u32,
    pub kind: ImportKind,
    /// How often the one file uses the other.
    pub uses: usize,
}

pub(super) struct Imports<'a> {
    /// The path of each node.
    pub nodes: Vec<&'a str>,
    /// They are in the order of their files.
    pub all: Vec<Import>,
}

impl<'a> Imports<'a> {
    /// The imports among `files` that lie on a circle if all kinds count.
    pub fn in_circles(
        code: &Reader<'_>,
        area: &'a Area<'_>,
        files: &[usize],
        grain: Grain,
    ) -> Result<Self> {
        let all_files = area.roles.files();
        let mut imports = Self {
            nodes: Vec::new(),
            all: Vec::new(),
        };
        let node_of = imports.number_nodes(area, files, grain);
        for file in read_links(code, area.roles, files, |file| node_of[file].is_some())? {
            let from = &all_files[file.from];
            let first = imports.all.len();
            for link in &file.links {
                let Some(from_node) = node_of[file.from] else {
                    continue;
                };
                let Some(to_node) = node_of[link.to] else {
                    continue;
                };
                if from_node == to_node {
                    continue;
                }
                for line in lines_of(from, &all_files[link.to], link) {
                    // One import of a Go package has an edge to each of its files.
                    let is_repeated = |known: &Import| known.line == line;
                    if from.language == "go" && imports.all[first..].iter().any(is_repeated) {
                        continue;
                    }
                    imports.all.push(Import {
                        from: file.from,
                        to: link.to,
                        from_node,
                        to_node,
                        line,
                        kind: ImportKind::Eager,
                        uses: link.uses,
                    });
                }
            }
        }
        // Few files are on a circle, and only their kinds of imports have to be read.
        imports.keep_circles();
        imports.read_kinds(code, all_files)?;
        imports.keep_circles();
        Ok(imports)
    }

    /// Lists the nodes, and gives each of `files` its own, by the file's number.
    fn number_nodes(
        &mut self,
        area: &'a Area<'_>,
        files: &[usize],
        grain: Grain,
    ) -> Vec<Option<usize>> {
        let all_files = area.roles.files();
        let mut parts = Vec::new();
        if grain == Grain::Parts {
            parts = divide(area);
        }
        let mut numbers = FxHashMap::default();
        let mut node_of = vec![None; all_files.len()];
        let part_paths: FxHashSet<_> = parts.iter().map(|part| part.path).collect();
        for &number in files {
            let file = &all_files[number];
            let path = match grain {
                // The files of a Go package share one scope, and are imported as one.
                Grain::Files if file.language != "go" => &*file.path,
                Grain::Files | Grain::Folders => shown_folder(&file.path),
                Grain::Parts => part_holding(&part_paths, &file.path),
            };
            node_of[number] = Some(*numbers.entry(path).or_insert_with(|| {
                self.nodes.push(path);
                self.nodes.len() - 1
            }));
        }
        node_of
    }

    fn read_kinds(&mut self, code: &Reader<'_>, files: &[File]) -> Result<()> {
        for of_file in self.all.chunk_by_mut(|a, b| a.from == b.from) {
            let file = &files[of_file[0].from];
            // Where nothing is loaded as the program runs, it doesn't matter where an import stands.
            if !needs_imports(&file.language) {
                continue;
            }
            let specials = code.store()?.special_imports(&file.path)?;
            for import in of_file {
                let key = (import.line, &files[import.to].path);
                let found =
                    specials.binary_search_by_key(&key, |special| (special.line, &special.path));
                if let Ok(position) = found {
                    import.kind = specials[position].kind;
                }
            }
        }
        self.all
            .retain(|import| import.kind != ImportKind::Structural);
        Ok(())
    }

    fn keep_circles(&mut self) {
        let mut kept: Vec<_> = self.tangles().into_iter().flatten().copied().collect();
        kept.sort_by_key(|import| (import.from, import.line, import.to));
        self.all = kept;
    }

    /// The imports within each group of nodes that all reach each other.
    pub fn tangles(&self) -> Vec<Vec<&Import>> {
        let arrows = Vec::from_iter(self.all.iter().map(|import| Arrow {
            from: import.from_node,
            to: import.to_node,
            weight: 1,
        }));
        let groups = tangles(self.nodes.len(), &arrows).into_iter();
        groups
            .map(|group| {
                group
                    .into_iter()
                    .map(|position| &self.all[position])
                    .collect()
            })
            .collect()
    }
}

fn shown_folder(path: &str) -> &str {
    match folder_of(path) {
        "" => ".",
        folder => folder,
    }
}

/// The one of `parts` that has the file at `path`.
fn part_holding<'a>(parts: &FxHashSet<&str>, path: &'a str) -> &'a str {
    let itself = [path, path.strip_suffix(".rs").unwrap_or(path)];
    let mut holders = itself.into_iter().chain(folders_above(path));
    holders
        .find(|holder| parts.contains(holder))
        .unwrap_or(path)
}

/// The lines by which `from` depends on `to`, as far as that can be a fault.
fn lines_of(from: &File, to: &File, link: &Link) -> Vec<u32> {
    if needs_imports(&from.language) || from.language == "go" {
        return link.import_lines.clone();
    }
    let is_one_unit = match &*from.language {
        // A module is a part of those above it.
        "rust" => is_inside_module(&from.path, &to.path),
        // The classes of one package need no imports, and are compiled together.
        _ => folder_of(&from.path) == folder_of(&to.path),
    };
    let Some(first_use) = link.first_use else {
        return Vec::new();
    };
    if is_one_unit {
        return Vec::new();
    }
    // A `mod name;` or the import of a whole namespace is not what would have to go.
    let names_the_file = match &*from.language {
        "rust" => !is_inside_module(&to.path, &from.path),
        language => !matches!(language, "csharp" | "swift"),
    };
    match link.import_lines.first() {
        Some(line) if names_the_file => vec![first_use.min(*line)],
        _ => vec![first_use],
    }
}

/// The path of what `import` takes: a file, or a Go package.
pub(super) fn imported_path<'r>(roles: &'r Roles, import: &Import) -> &'r str {
    let file = &roles.files()[import.to];
    if file.language == "go" {
        return shown_folder(&file.path);
    }
    &file.path
}

//! Which files each file imports and uses.

use graph::naming::is_test_symbol;
use graph::paths::{file_name, folder_of, without_extension};
use graph::sqlite::{StoredEdge, StoredEdges};
use graph::{Confidence, EdgeKind, Name};
use staleness::parallel;

use crate::code::Reader;
use crate::failure::Result;
use crate::roles::{Role, Roles};

/// Threads take files in batches, since one is too little work to hand over.
const BATCH: usize = 64;
/// So many files' packed edges are in memory at once.
const FILES_AT_ONCE: usize = 8192;

/// All that ties a file to one other.
pub(crate) struct Link {
    /// The other file's number.
    pub to: usize,
    /// The lines that import it, in order.
    pub import_lines: Vec<u32>,
    /// The first line that names one of its definitions. What is only inferred doesn't count.
    pub first_use: Option<u32>,
    /// How many such uses there are.
    pub uses: usize,
}

/// What one file needs of others.
pub(crate) struct FileLinks {
    /// Its number.
    pub from: usize,
    pub links: Vec<Link>,
    /// The symbols of other files that it names, each once, by file and id.
    pub symbols: Vec<(usize, Name)>,
}

/// Whether files in `language` load each other by imports. In the others an import only shortens
/// names, or names a whole package, so uses tell what a file depends on.
pub(crate) fn needs_imports(language: &str) -> bool {
    !matches!(
        language,
        "rust" | "go" | "java" | "kotlin" | "scala" | "csharp" | "swift" | "php"
    )
}

/// Whether the Rust file at `path` is below the module whose file is `head`.
pub(crate) fn is_inside_module(path: &str, head: &str) -> bool {
    let folder = match file_name(head) {
        "mod.rs" | "lib.rs" | "main.rs" => folder_of(head),
        _ => without_extension(head),
    };
    let inside = path.strip_prefix(folder);
    folder.is_empty() || inside.is_some_and(|rest| rest.starts_with('/'))
}

/// The links from each of `files`, in their order, to the files that `is_wanted` admits.
pub(crate) fn read_links(
    code: &Reader<'_>,
    roles: &Roles,
    files: &[usize],
    is_wanted: impl Fn(usize) -> bool + Sync,
) -> Result<Vec<FileLinks>> {
    let store = code.store()?;
    let mut all = Vec::with_capacity(files.len());
    for share in files.chunks(FILES_AT_ONCE) {
        let mut packed = Vec::new();
        for &file in share {
            if let Some(edges) = store.stored_edges(&roles.files()[file].path)? {
                packed.push((file, edges));
            }
        }
        let batches: Vec<_> = packed.chunks(BATCH).collect();
        parallel::for_each(
            &batches,
            || (),
            |(), batch| {
                let unpack = |(file, edges): &(usize, StoredEdges)| {
                    links_of(roles, *file, edges, &is_wanted)
                };
                batch.iter().map(unpack).collect::<graph::Result<Vec<_>>>()
            },
            |_, unpacked| unpacked.map(|links| all.extend(links)),
        )?;
    }
    all.sort_unstable_by_key(|file: &FileLinks| file.from);
    Ok(all)
}

/// What is known of a path that edges lead to.
#[derive(Clone, Copy)]
enum Target {
    Unseen,
    Unwanted,
    /// The position of its link.
    Linked(usize),
}

fn links_of(
    roles: &Roles,
    from: usize,
    edges: &StoredEdges,
    is_wanted: &impl Fn(usize) -> bool,
) -> graph::Result<FileLinks> {
    let holds_tests = roles.files()[from].language == "rust" && roles.at(from) == Role::Own;
    let mut links = Vec::<Link>::new();
    let mut symbols = Vec::new();
    let mut targets = Vec::new();
    let mut is_listed = Vec::new();
    edges.for_each(|edge| {
        if edge.kind == EdgeKind::Overrides {
            return;
        }
        if targets.len() <= edge.path_number {
            targets.resize(edge.path_number + 1, Target::Unseen);
        }
        let target = &mut targets[edge.path_number];
        if matches!(target, Target::Unseen) {
            *target = Target::Unwanted;
            if let Some(to) = roles.number_of(edge.to_path)
                && to != from
                && is_wanted(to)
            {
                *target = Target::Linked(links.len());
                links.push(Link {
                    to,
                    import_lines: Vec::new(),
                    first_use: None,
                    uses: 0,
                });
            }
        }
        let Target::Linked(position) = *target else {
            return;
        };
        let link = &mut links[position];
        if edge.kind == EdgeKind::Imports {
            return link.import_lines.push(edge.line);
        }
        if edge.confidence != Confidence::Exact || (holds_tests && is_test_symbol(edge.from_symbol))
        {
            return;
        }
        if !is_within_type(&edge) {
            link.uses += 1;
            link.first_use = Some(edge.line.min(link.first_use.unwrap_or(u32::MAX)));
        }
        if is_listed.len() <= edge.node_number {
            is_listed.resize(edge.node_number + 1, false);
        }
        if !std::mem::replace(&mut is_listed[edge.node_number], true) && !edge.to_symbol.is_empty()
        {
            symbols.push((link.to, edge.to_symbol.into()));
        }
    })?;
    Ok(FileLinks {
        from,
        links,
        symbols,
    })
}

/// Whether `edge` joins two members of a type whose parts are written in several files.
fn is_within_type(edge: &StoredEdge<'_>) -> bool {
    let Some((holder, _)) = edge.to_symbol.rsplit_once('.') else {
        return false;
    };
    let member = edge.from_symbol.strip_prefix(holder);
    member.is_some_and(|member| member.starts_with('.'))
}

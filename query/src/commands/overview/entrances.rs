//! The entry points that a newcomer should see: one for each file, the most telling first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graph::routes::{UNKNOWN_PART, split_route};

use super::report::EntryPoint;
use crate::code::Reader;
use crate::entry_points::{Entry, EntryKind, entry_points};
use crate::failure::Result;
use crate::page::{List, Page};
use crate::roles::is_example;
use crate::structure::Area;

const ENTRY_POINTS: usize = 8;
/// So many of one kind come before those of the next, so that each kind is seen.
const FIRST_OF_A_KIND: usize = 3;
/// Scripts, tools and examples fill the list only up to this length.
const WITH_MINOR_ONES: usize = 4;
const ROUTES_NAMED: usize = 3;
/// What is in these folders serves the developers.
const TOOL_FOLDERS: [&str; 8] = [
    "scripts", "script", "tools", "devtools", "dev", "extra", "extras", "hack",
];

/// The entry that stands for one file. Its fields are in the order of their importance.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    is_minor: bool,
    is_hidden: bool,
    kind: EntryKind,
    routes: Reverse<usize>,
    depth: usize,
    lines: Reverse<u32>,
    entry: Entry,
}

pub(super) fn of(code: &Reader<'_>, area: &Area<'_>) -> Result<List<EntryPoint>> {
    let mut by_file = BTreeMap::<_, Vec<Entry>>::new();
    for entry in entry_points(code, area.roles)? {
        let path = &entry.node.path;
        // A framework's own code adds routes whose whole path is a parameter.
        let is_nameless =
            entry.kind == EntryKind::Route && path_of_route(&entry)[1..] == *UNKNOWN_PART;
        if area.holds(path) && area.roles.of(path) == Some(area.role) && !is_nameless {
            by_file.entry(path.clone()).or_default().push(entry);
        }
    }
    let mut candidates = Vec::new();
    for (path, entries) in by_file {
        let file = area
            .roles
            .number_of(&path)
            .map(|number| &area.roles.files()[number]);
        let lines = file.map_or(0, |file| file.line_count);
        candidates.push(candidate(area.relative(&path), lines, entries));
    }
    candidates.sort();
    let major = candidates.iter().filter(|one| !one.is_minor).count();
    let mut seen = BTreeMap::<_, usize>::new();
    let mut ranked = Vec::new();
    for candidate in candidates {
        let count = seen
            .entry((candidate.is_minor, candidate.kind))
            .or_default();
        *count += 1;
        ranked.push(((candidate.is_minor, *count > FIRST_OF_A_KIND), candidate));
    }
    ranked.sort();

    let page = Page {
        offset: 0,
        ..code
            .page
            .by_default(major.clamp(WITH_MINOR_ONES, ENTRY_POINTS))
    };
    let candidates = ranked.into_iter().map(|(_, candidate)| candidate);
    page.cut(candidates.collect()).convert(|mut shown| {
        shown.sort();
        let nodes: Vec<_> = shown.iter().map(|one| one.entry.node.clone()).collect();
        let hits = code.hits(&nodes)?.into_iter();
        let reasons = shown.into_iter().map(|one| one.entry.why);
        Ok(hits
            .zip(reasons)
            .map(|(hit, why)| EntryPoint { hit, why })
            .collect())
    })
}

/// The first of the `entries` of the file at `path`, which also stands for its routes.
fn candidate(path: &str, lines: u32, mut entries: Vec<Entry>) -> Candidate {
    let mut routes = entries.clone();
    routes.retain(|entry| entry.kind == EntryKind::Route);
    let mut entry = entries.swap_remove(0);
    if entry.kind == EntryKind::Route {
        entry.why = routes_in_words(&routes);
    }
    let top_folder = path.split_once('/').map_or("", |(folder, _)| folder);
    Candidate {
        is_minor: entry.kind >= EntryKind::Script
            || is_example(path)
            || TOOL_FOLDERS.contains(&top_folder),
        is_hidden: path.starts_with('.'),
        kind: entry.kind,
        routes: Reverse(routes.len()),
        depth: path.matches('/').count(),
        lines: Reverse(lines),
        entry,
    }
}

fn path_of_route(route: &Entry) -> &str {
    split_route(&route.why).map_or("/", |(_, path)| path)
}

fn routes_in_words(routes: &[Entry]) -> String {
    if let [only] = routes {
        return format!("the route {}", only.why);
    }
    // Short, literal paths are the likeliest to say what the others are about.
    let mut paths: Vec<_> = routes.iter().map(path_of_route).collect();
    paths.sort_by_key(|path| (path.matches('{').count(), path.len(), *path));
    paths.dedup();
    paths.truncate(ROUTES_NAMED);
    format!("{} routes, such as {}", routes.len(), paths.join(" "))
}

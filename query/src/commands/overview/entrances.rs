//! The entry points that a newcomer should see: one for each file, the most telling first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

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

pub(super) fn of(code: &Reader<'_>, area: &Area<'_>) -> Result<List<EntryPoint>> {
    let mut by_file = BTreeMap::<_, Vec<Entry>>::new();
    for entry in entry_points(code, area.roles)? {
        let path = &entry.node.path;
        if area.holds(path) && area.roles.of(path) == Some(area.role) {
            by_file.entry(path.clone()).or_default().push(entry);
        }
    }
    let mut ranked = Vec::new();
    for (path, entries) in by_file {
        let is_minor = is_example(area.relative(&path)) || entries[0].kind >= EntryKind::Script;
        let routes = entries
            .iter()
            .filter(|entry| entry.kind == EntryKind::Route)
            .count();
        let rank = (
            is_minor,
            entries[0].kind,
            Reverse(routes),
            path.matches('/').count(),
        );
        ranked.push((rank, summed_up(entries, routes)));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut seen = BTreeMap::<_, usize>::new();
    let mut ordered = Vec::new();
    for ((is_minor, kind, ..), entry) in ranked {
        let count = seen.entry((is_minor, kind)).or_default();
        *count += 1;
        ordered.push(((is_minor, *count > FIRST_OF_A_KIND), entry));
    }
    ordered.sort_by_key(|(rank, _)| *rank);

    let page = Page {
        offset: 0,
        ..code.page.by_default(ENTRY_POINTS)
    };
    page.cut(ordered).convert(|mut shown| {
        shown.sort_by_key(|((is_minor, _), entry)| (*is_minor, entry.kind));
        let nodes: Vec<_> = shown.iter().map(|(_, entry)| entry.node.clone()).collect();
        let hits = code.hits(&nodes)?.into_iter();
        let reasons = shown.into_iter().map(|(_, entry)| entry.why);
        Ok(hits
            .zip(reasons)
            .map(|(hit, why)| EntryPoint { hit, why })
            .collect())
    })
}

/// The first of one file's `entries`, which also stands for its `routes`.
fn summed_up(mut entries: Vec<Entry>, routes: usize) -> Entry {
    if entries[0].kind != EntryKind::Route {
        return entries.swap_remove(0);
    }
    // The shortest path is the likeliest to say what the others are about.
    entries.retain(|entry| entry.kind == EntryKind::Route);
    entries.sort_by_key(|entry| (entry.why.split(' ').nth(1).map(str::len), entry.why.len()));
    let mut entry = entries.swap_remove(0);
    entry.why = match routes {
        1 => format!("the route {}", entry.why),
        _ => format!("{routes} routes, such as {}", entry.why),
    };
    entry
}

//! Helpers for what linking finds besides edges: broken sites and unresolved uses.

use std::collections::{BTreeMap, BTreeSet};

use super::{Project, Table, lines};
use crate::facts::Hint;
use crate::{Facts, Failure, Linker, Site};

/// Runs `read` on each source file of `fixture`, and joins what it returns.
pub(super) fn read_each<T>(
    fixture: &str,
    read: impl Fn(&mut Linker<'_>, &graph::Name, &Facts) -> Vec<T>,
) -> Vec<T> {
    let project = Project::new(fixture);
    let mut table = Table(BTreeMap::new());
    for (path, file) in &project.0 {
        for (key, declarations) in &file.declarations {
            let declared = declarations.iter().map(|one| (path.clone(), one.clone()));
            table.0.entry(*key).or_default().extend(declared);
        }
    }
    let mut linker = Linker::new(&table);
    let mut all = Vec::new();
    for (path, file) in &project.0 {
        if let Some(source) = &file.source {
            all.extend(read(&mut linker, path, &source.facts));
        }
    }
    all
}

/// `path:line name` for each place in `fixture` whose name is not found.
fn not_found(fixture: &str) -> BTreeSet<String> {
    let sites = read_each(fixture, |linker, path, facts| linker.sites(path, facts));
    let describe = |site: &Site| format!("{}:{} {}", site.from.path, site.line, site.name);
    let failed = sites
        .iter()
        .filter(|site| site.failure == Some(Failure::NotFound));
    failed.map(describe).collect()
}

/// Expects `path:line name` for each place that breaks when the text `removed` leaves `fixture`.
#[track_caller]
pub(super) fn check_broken(fixture: &str, removed: &str, expected: &str) {
    assert!(fixture.contains(removed));
    let before = not_found(fixture);
    let after = not_found(&fixture.replacen(removed, "", 1));
    let broken: BTreeSet<_> = after.difference(&before).cloned().collect();
    assert_eq!(broken, lines(expected).collect());
}

/// Expects `user name` for each unresolved use in `fixture`.
#[track_caller]
pub(super) fn check_unresolved(fixture: &str, expected: &str) {
    let uses = read_each(fixture, |linker, path, facts| {
        linker.link_in_full(path, facts).details.unresolved_uses
    });
    let found: BTreeSet<_> = uses
        .iter()
        .map(|used| format!("{} {}", used.from, used.name))
        .collect();
    assert_eq!(found, lines(expected).collect());
}

/// The hints of the files in `fixture`.
pub(super) fn hints(fixture: &str) -> Vec<Hint> {
    read_each(fixture, |_, _, facts| {
        facts.hints.iter().map(|(_, hint)| hint.clone()).collect()
    })
}

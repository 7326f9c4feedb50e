//! The impact as a summary for a pull request.

use std::collections::BTreeSet;

use super::report::Impact;
use crate::results::changes::ChangeKind;
use crate::results::symbols::Hit;
use crate::text::{code_span, counted};

/// A reviewer reads no longer list than this.
const MOST_ITEMS: usize = 20;

fn place(path: &str, line: u32) -> String {
    code_span(&format!("{path}:{line}"))
}

fn symbol(hit: &Hit) -> String {
    let doubt = if hit.possible { " (possible)" } else { "" };
    format!(
        "{} in {}{doubt}",
        code_span(&hit.name),
        place(&hit.mark.path, hit.line)
    )
}

/// Adds the first of `items`, which are part of `total`, under `title`.
fn add_section(text: &mut String, title: &str, total: usize, items: impl Iterator<Item = String>) {
    if total == 0 {
        return;
    }
    *text += &format!("\n### {title} ({total})\n\n");
    let mut shown = 0;
    for item in items.take(MOST_ITEMS) {
        *text += &format!("- {item}\n");
        shown += 1;
    }
    if shown < total {
        *text += &format!("- and {} more\n", total - shown);
    }
}

pub(super) fn summary(impact: &Impact) -> String {
    let dependents = &impact.matches.list;
    let changed = impact.change_count.max(impact.target_count);
    let mut text = format!(
        "## Impact\n\n{}, {}, {} and {}.\n",
        counted(changed, "change"),
        counted(impact.broken_count, "broken use"),
        counted(dependents.total, "dependent"),
        counted(impact.test_count, "affected test")
    );
    let broken = impact.broken.iter().map(|broken| {
        let why = code_span(&broken.why.replace('`', ""));
        format!(
            "{}: {}, because {why}",
            place(&broken.path, broken.line),
            code_span(&broken.text)
        )
    });
    add_section(&mut text, "Broken", impact.broken_count, broken);

    let changes = impact.changes.iter().map(|change| {
        let mut line = format!(
            "{} in {}: {}",
            code_span(&change.name),
            place(&change.path, change.line),
            change.change.name()
        );
        if let Some(was) = &change.was {
            line += &format!(", was {}", code_span(was));
        }
        (change.change == ChangeKind::Cosmetic, line)
    });
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by_key(|(is_cosmetic, _)| *is_cosmetic);
    let changes = changes.into_iter().map(|(_, line)| line);
    add_section(&mut text, "Changes", impact.change_count, changes);
    add_section(
        &mut text,
        "No test reaches",
        impact.untested_count,
        impact.untested.iter().map(symbol),
    );
    let callers = dependents.results.iter().map(|call| symbol(&call.hit));
    add_section(&mut text, "Depends on it", dependents.total, callers);
    add_section(
        &mut text,
        "Tests to run",
        impact.test_count,
        impact.tests.iter().map(symbol),
    );

    let pages: BTreeSet<_> = impact.docs.iter().map(|page| &page.mark.path).collect();
    add_section(
        &mut text,
        "Docs to reread",
        impact.doc_count,
        pages.into_iter().map(|path| code_span(path)),
    );
    let unread = impact
        .unread
        .iter()
        .map(|file| place(&file.path, file.line));
    add_section(&mut text, "Not read as code", impact.unread_count, unread);
    text
}

//! Which pages record the past, going by their paths and their first lines. Such a page is right
//! as it stands, however the code has changed since.

use graph::paths;

/// In capitals these name changelogs. In lower case they could be about anything.
const CHANGELOGS: [&str; 4] = ["CHANGES", "HISTORY", "NEWS", "RELEASES"];

/// These are in lower case, and without hyphens and underscores.
#[rustfmt::skip]
const RECORD_FOLDERS: [&str; 20] = [
    "adr", "adrs", "decisions", "decisionrecords", "decisionlog", "architecturedecisions",
    "postmortems", "incidents", "retrospectives", "retros", "meetingnotes", "minutes", "blog",
    "posts", "releases", "releasenotes", "changelog", "changelogs", "archive", "archived",
];

/// A report gives its date within this many lines, after one of these labels. "Updated" is none of
/// them, because a page that says so is meant to be kept up to date.
const HEAD_LINES: usize = 10;
const DATE_LABELS: [&str; 4] = ["date", "verified", "audited", "recorded"];

fn folded(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}

fn stem_of(page: &str) -> &str {
    paths::without_extension(paths::file_name(page))
}

pub(super) fn is_changelog(page: &str) -> bool {
    let stem = stem_of(page);
    CHANGELOGS.contains(&stem)
        || folded(stem).starts_with("changelog")
        || folded(stem) == "releasenotes"
        || page.starts_with(".changeset/")
        || is_release_note(page)
}

/// Whether `page` is named after a version, in a folder of such pages.
fn is_release_note(page: &str) -> bool {
    let folder = folded(paths::file_name(paths::folder_of(page)));
    let version = stem_of(page).trim_start_matches('v');
    matches!(
        &*folder,
        "releases" | "releasenotes" | "changes" | "changelog" | "whatsnew"
    ) && version.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether `page` is a decision record, a post, release notes, or anything with a date in its path.
pub(super) fn is_record(page: &str) -> bool {
    let stem = folded(stem_of(page));
    // These describe their folder, and are kept up to date.
    if matches!(&*stem, "readme" | "index") && !has_date(page) {
        return false;
    }
    let mut folders = paths::folder_of(page).split('/');
    let number = stem.strip_prefix("adr");
    folders.any(|folder| RECORD_FOLDERS.contains(&&*folded(folder)))
        || number.is_some_and(|number| number.starts_with(|first: char| first.is_ascii_digit()))
        || has_date(page)
}

/// Whether a page's `text` starts by saying on which day it was written. Front matter doesn't count,
/// because site generators put a date on every page there.
pub(super) fn is_dated(text: &str) -> bool {
    let mut lines = text.lines();
    if text.starts_with("---\n") {
        lines.next();
        lines.find(|line| line.trim_end() == "---");
    }
    let gives_the_date = |line: &str| {
        line.split_once(':').is_some_and(|(label, value)| {
            let label = label.trim_matches(|character: char| !character.is_alphabetic());
            DATE_LABELS.contains(&&*label.to_lowercase()) && has_date(value)
        })
    };
    lines.take(HEAD_LINES).any(gives_the_date)
}

/// Whether `text` has a day such as `2024-03-01`, `2024/03/01` or `20240301`.
fn has_date(text: &str) -> bool {
    let runs: Vec<_> = text
        .split(|character: char| !character.is_ascii_digit())
        .collect();
    let is_spread_day =
        |runs: &[&str]| runs.iter().map(|run| run.len()).eq([4, 2, 2]) && is_day(&runs.concat());
    runs.windows(3).any(is_spread_day) || runs.iter().any(|run| is_day(run))
}

fn is_day(digits: &str) -> bool {
    let Ok(number) = digits.parse::<u32>() else {
        return false;
    };
    digits.len() == 8
        && (1990..2100).contains(&(number / 10_000))
        && (1..=12).contains(&(number / 100 % 100))
        && (1..=31).contains(&(number % 100))
}

#[cfg(test)]
mod tests {
    use super::{is_dated, is_record};

    #[test]
    fn a_page_is_dated_by_its_head_and_not_by_its_front_matter() {
        assert!(is_dated(
            "---\ntitle: A\n---\n# Audit\n\n- **Date:** 2024-03-01\n"
        ));
        assert!(!is_dated(
            "---\ndate: 2024-03-01\n---\nLast updated: 2024-03-01\nDate: any\n"
        ));
    }

    #[test]
    fn decisions_posts_and_dated_pages_are_records_and_guides_are_not() {
        for page in [
            "docs/adr/0001-queue.md",
            "ADR-7-queue.md",
            "site/_posts/hello.md",
            "docs/releases/5.2.txt",
            "reports/audit-2024-03-01.md",
            "notes/20240301/index.md",
        ] {
            assert!(is_record(page), "{page}");
        }
        for page in [
            "docs/adr/README.md",
            "docs/adrenaline.md",
            "docs/reports/export.md",
            "rfc-12345678.md",
            "v2024-13-01.md",
        ] {
            assert!(!is_record(page), "{page}");
        }
    }
}

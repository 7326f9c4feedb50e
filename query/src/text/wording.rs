//! Wording that all front ends share.

use std::borrow::Cow;

use staleness::{Class, Freshness, SkipReason, StaleReason};

/// Why `class` is stale, and what to do.
pub fn explanation(class: Class, freshness: &Freshness) -> String {
    let changed = match freshness.changed_files {
        Some(count) if count > 0 => format!("{} changed", counted(count, "file")),
        _ => "out of date".to_owned(),
    };
    let error = freshness.error.as_deref().unwrap_or_default();
    match freshness.reason {
        Some(StaleReason::WithinTtl) => {
            format!("{changed}, within the TTL; run `intel-query refresh`, or pass --ttl 0")
        }
        Some(StaleReason::HighLatency) => {
            format!(
                "{changed}, and it is never refreshed inline; run `intel-query refresh --class {class}`"
            )
        }
        Some(StaleReason::LockBusy) => {
            format!("{changed}, and another process holds the lock; ask again, or raise --timeout")
        }
        Some(StaleReason::Timeout) => {
            format!("{changed}, and the refresh goes on in the background; ask again in a moment")
        }
        Some(StaleReason::RefreshFailed) => {
            format!(
                "{changed}, and the refresh failed ({error}); mend that, then run `intel-query refresh`"
            )
        }
        Some(StaleReason::RefreshDue) => format!("{changed}; the next query refreshes it"),
        None => changed,
    }
}

/// `text` with every character that could steer a terminal, or reorder a line, spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| {
        (character.is_control() && character != '\t')
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spell = |character: char| {
        if is_unsafe(character) {
            character.escape_default().to_string()
        } else {
            character.to_string()
        }
    };
    text.chars().map(spell).collect::<String>().into()
}

/// `text` as a code span, in which no character of a user's means anything to Markdown.
pub(crate) fn code_span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

/// As much of the start of `text` as fits into `bytes`.
pub(crate) fn prefix(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// `3 files`, `1 file`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first of `items`, and as many more as fit into `room` characters: `a, b, +3`.
pub(crate) fn first_of(items: &[String], room: usize) -> String {
    let mut length = 0;
    let fitting = items.iter().take_while(|item| {
        length += item.chars().count() + 2;
        length <= room
    });
    let count = fitting.count().max(1);
    if count >= items.len() {
        return items.join(", ");
    }
    format!("{}, +{}", items[..count].join(", "), items.len() - count)
}

/// Why a file was left out.
pub fn why_skipped(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::TooLarge => "larger than max_file_size",
        SkipReason::Binary => "binary",
        SkipReason::Symlink => "a symbolic link",
        SkipReason::NotAFile => "not a plain file",
        SkipReason::Unreadable => "no permission to read it",
        SkipReason::NameNotUtf8 => "its name is not UTF-8",
        SkipReason::OtherRepository => "a repository of its own; ask there, or with --root",
    }
}

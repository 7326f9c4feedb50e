//! The result of adding our part to a text, or of taking it out.

use std::ops::Range;

use similar::{ChangeTag, TextDiff};

use crate::lines::{self, BREAK_CHARACTERS};

/// What a file needs.
#[derive(Debug)]
pub(crate) enum Edit {
    /// Nothing: our part is already there, or already gone.
    Nothing,
    /// Our part is the user's now, so it stays. The text gives the cause and the next step.
    Keep(String),
    Change(Change),
}

/// One stretch of a file that is replaced.
#[derive(Debug)]
pub(crate) struct Change {
    /// The whole file afterwards. None if it is deleted.
    pub text: Option<String>,
    pub diff: String,
}

impl Change {
    /// Puts `new` in place of `range`.
    pub fn replace(text: &str, range: Range<usize>, new: &str) -> Self {
        let before = &text[..range.start];
        let after = &text[range.end..];
        Self {
            text: Some(format!("{before}{new}{after}")),
            diff: diff(before, &text[range], new),
        }
    }

    pub fn insert(text: &str, offset: usize, new: &str) -> Self {
        Self::replace(text, offset..offset, new)
    }

    pub fn cut(text: &str, range: Range<usize>) -> Self {
        Self::replace(text, range, "")
    }

    pub fn create_file(text: &str) -> Self {
        Self::insert("", 0, text)
    }

    pub fn delete_file(text: &str) -> Self {
        Self {
            text: None,
            diff: diff("", text, ""),
        }
    }

    /// Adds `paragraph` at the end, after an empty line, with the file's own line breaks.
    ///
    /// The file ends in a line break only if it did before, or is new. That is how
    /// [`Self::cut_paragraph`] knows what to give back.
    pub fn append_paragraph(text: Option<&str>, paragraph: &str) -> Self {
        let Some(text) = text else {
            return Self::create_file(&format!("{paragraph}\n"));
        };
        let addition = if text.is_empty() {
            paragraph.to_owned()
        } else if lines::without_last_break(text).is_some() {
            format!("\n{paragraph}\n")
        } else {
            format!("\n\n{paragraph}")
        };
        Self::insert(text, text.len(), &lines::with_breaks_of(text, &addition))
    }

    /// Cuts the paragraph at `range`, with the line breaks that were added for it.
    pub fn cut_paragraph(text: &str, range: Range<usize>) -> Self {
        let mut before = &text[..range.start];
        let mut after = &text[range.end..];
        if after.is_empty() {
            for _ in 0..2 {
                before = lines::without_last_break(before).unwrap_or(before);
            }
        } else if let Some(rest) = lines::without_first_break(after) {
            after = rest;
            let after_empty_line = lines::without_first_break(after);
            if before.is_empty() && after.is_empty() {
                return Self::delete_file(text);
            } else if before.is_empty() {
                after = after_empty_line.unwrap_or(after);
            } else if after.is_empty() || after_empty_line.is_some() {
                // Otherwise the empty line stays, to keep apart what stood on both sides.
                before = lines::without_empty_last_line(before).unwrap_or(before);
            }
        }
        Self::cut(text, before.len()..text.len() - after.len())
    }
}

/// Compares only the replaced stretch, and not its whole lines. In a file of one line, those would
/// show all of the user's secrets.
fn diff(before: &str, mut old: &str, mut new: &str) -> String {
    let mut first_line = before.matches('\n').count() + 1;
    // A break that only ends the user's last line is no line of ours.
    let is_within_a_line = !before.is_empty() && !before.ends_with(BREAK_CHARACTERS);
    let starts_with_break = old.starts_with(BREAK_CHARACTERS) || new.starts_with(BREAK_CHARACTERS);
    if is_within_a_line && starts_with_break {
        old = lines::without_first_break(old).unwrap_or(old);
        new = lines::without_first_break(new).unwrap_or(new);
        first_line += 1;
    }
    let comparison = TextDiff::from_lines(old, new);
    let mut diff = String::new();
    for operation in comparison.ops() {
        let mut hunk = String::new();
        for change in comparison.iter_changes(operation) {
            let sign = match change.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => continue,
            };
            let line = change.value().trim_end_matches(BREAK_CHARACTERS);
            hunk += &format!("{sign}{line}\n");
        }
        if !hunk.is_empty() {
            let line = first_line + operation.old_range().start;
            diff += &format!("@@ line {line} @@\n{hunk}");
        }
    }
    diff
}

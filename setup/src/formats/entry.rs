//! What the server's entry has in common in JSON and in TOML.

use std::ops::Range;

use crate::agent::{COMPACT_FLAG, PROGRAM};
use crate::edit::{Change, Edit};
use crate::error::Problem;
use crate::lines::{self, BLANKS};

/// What connecting does about an entry that is there already, and whose values are `words`.
pub(super) fn keep_existing(words: &[&str]) -> Edit {
    if words.contains(&COMPACT_FLAG) {
        return Edit::Nothing;
    }
    Edit::Keep(format!(
        "It has your own `{PROGRAM}` entry, without `{COMPACT_FLAG}`. Add that argument after \
         `mcp`, or delete the entry and run this again."
    ))
}

/// What a removal does about an entry that is not as `setup` writes it.
pub(super) fn keep_edited() -> Edit {
    Edit::Keep(format!(
        "Its `{PROGRAM}` entry was written or changed by hand. Delete the entry to disconnect the \
         server."
    ))
}

pub(super) fn syntax_error(language: &str, cause: &str) -> Problem {
    let cause = format!("not valid {language} ({cause})");
    Problem::new(cause, "correct the syntax there")
}

/// Puts `member` right after the brace at `open`, on the same line.
pub(super) fn insert_inline(text: &str, open: usize, member: &str, has_others: bool) -> Change {
    let inside = open + 1;
    let is_padded = text[inside..].starts_with(' ');
    let padding = if is_padded { " " } else { "" };
    let comma = if has_others { "," } else { "" };
    Change::insert(text, inside, &format!("{padding}{member}{comma}"))
}

/// Cuts `member` from between braces, with the comma at `comma`, and its lines if it is alone there.
pub(super) fn cut_member(text: &str, mut member: Range<usize>, comma: Option<usize>) -> Change {
    let mut text = text.to_owned();
    match comma {
        Some(comma) if comma == member.end => member.end += 1,
        // A comment may stand between the two, so this comma is cut by itself.
        Some(comma) => {
            text.remove(comma);
            if comma < member.start {
                member = member.start - 1..member.end - 1;
            }
        }
        None => {}
    }
    let line_start = lines::start_of_line(&text, member.start);
    let starts_its_line = text[line_start..member.start].trim().is_empty();
    let rest = text[member.end..].trim_start_matches(BLANKS);
    if starts_its_line && let Some(next_lines) = lines::without_first_break(rest) {
        member = line_start..text.len() - next_lines.len();
    } else if !starts_its_line && text[..member.start].ends_with(' ') {
        member.start -= 1;
    }
    Change::cut(&text, member)
}

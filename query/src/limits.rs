//! How large a request may be. Each command checks its own arguments with these.

use crate::unavailable::Unavailable;

/// In bytes. It is longer than any real name, path or glob.
const LONGEST_TEXT: usize = 4096;
/// The most bytes in the text of `search`, `ask` or `explore`, which may be a whole bug report.
pub const LONGEST_QUESTION: usize = 64 << 10;
/// A hook may name every file that a large commit touches.
pub(crate) const MOST_NAMES: usize = 100_000;
/// Each glob is compiled, and each repository opened.
pub(crate) const MOST_CHOICES: usize = 1000;
const DEEPEST_WALK: usize = 10_000;
/// In tokens. Less has no room for one result and the note on what is left out.
pub(crate) const SMALLEST_BUDGET: usize = 100;
const LARGEST_BUDGET: usize = 1_000_000;
pub(crate) const BYTES_PER_TOKEN: usize = 4;

pub(crate) type Checked = Result<(), Unavailable>;

pub(crate) fn within(what: &str, given: &str, limit: usize) -> Checked {
    if given.len() <= limit {
        return Ok(());
    }
    Err(Unavailable::usage(
        format!("the {what} is too long: it has {} bytes", given.len()),
        format!("shorten it to at most {limit}"),
    ))
}

pub(crate) fn text(what: &str, given: &str) -> Checked {
    within(what, given, LONGEST_TEXT)
}

/// A question may be given as several words.
pub(crate) fn question(words: &[String]) -> Checked {
    within("text", &words.join(" "), LONGEST_QUESTION)
}

pub(crate) fn budget(tokens: usize) -> Checked {
    if (SMALLEST_BUDGET..=LARGEST_BUDGET).contains(&tokens) {
        return Ok(());
    }
    Err(Unavailable::usage(
        format!("a budget of {tokens} tokens is out of range"),
        format!("give from {SMALLEST_BUDGET} to {LARGEST_BUDGET}"),
    ))
}

pub(crate) fn list(what: &str, given: &[String], limit: usize) -> Checked {
    if given.len() > limit {
        return Err(Unavailable::usage(
            format!("{} values for the {what} are too many", given.len()),
            format!("give at most {limit} at once"),
        ));
    }
    given.iter().try_for_each(|one| text(what, one))
}

/// With a depth of `usize::MAX`, the walk ends with the graph.
pub(crate) fn walk(depth: Option<usize>, globs: &[String]) -> Checked {
    if let Some(depth) = depth
        && depth > DEEPEST_WALK
        && depth != usize::MAX
    {
        return Err(Unavailable::usage(
            format!("a depth of {depth} is too great"),
            format!("give at most {DEEPEST_WALK}; `impact` follows callers to their end"),
        ));
    }
    list("glob", globs, MOST_CHOICES)
}

/// `text` without the space around it, unless it is blank.
pub(crate) fn not_blank<'t>(what: &str, text: &'t str) -> Result<&'t str, Unavailable> {
    let trimmed = text.trim();
    if trimmed.is_empty() {
        return Err(Unavailable::usage(
            format!("the {what} is empty"),
            "give one that is not blank",
        ));
    }
    Ok(trimmed)
}

//! Names, signatures and doc comments, normalised and cut to length.

use graph::Name;

use crate::caps::lossless::{LONGEST_DOC, LONGEST_NAME, LONGEST_SIGNATURE};

fn prefix(text: &str, length: usize) -> &str {
    &text[..text.floor_char_boundary(length)]
}

pub(crate) fn name(text: &str) -> Name {
    prefix(text, LONGEST_NAME).into()
}

/// The head of a definition on one line, without what opens its body.
pub(crate) fn signature(head: &str) -> String {
    let mut line = String::new();
    for word in head.split_whitespace() {
        if word.starts_with([')', ']']) {
            line.truncate(line.trim_end_matches(',').len());
        } else if !line.is_empty() && !line.ends_with(['(', '[']) {
            line.push(' ');
        }
        line.push_str(word);
    }
    shorten(
        line.trim_end_matches([':', ';', '{', '=', ',', ' ']),
        LONGEST_SIGNATURE,
    )
}

/// The text of a comment or docstring, without the indent that its lines share.
pub(crate) fn doc(text: &str) -> String {
    let text = prefix(text, 2 * LONGEST_DOC);
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later_lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let indent = later_lines.map(indent_of).min().unwrap_or(0);
    let lines = text
        .lines()
        .map(|line| line[indent.min(indent_of(line))..].trim_end());
    shorten(lines.collect::<Vec<_>>().join("\n").trim(), LONGEST_DOC)
}

/// The text of the `comments` above a definition, in any of the usual styles.
pub(crate) fn comment_doc(comments: &[&str]) -> String {
    let is_directive = |comment: &str| comment.starts_with("#!") || comment.starts_with("//go:");
    let texts: Vec<_> = comments
        .iter()
        .filter(|comment| !is_directive(comment))
        .map(|comment| without_marks(comment))
        .collect();
    shorten(texts.join("\n").trim(), LONGEST_DOC)
}

/// The text of one comment, without what makes it a comment.
fn without_marks(comment: &str) -> String {
    if comment.len() > "/**/".len()
        && let Some(rest) = comment.strip_prefix("/*")
    {
        let as_doc_comment = format!("/**{}", rest.trim_start_matches('*'));
        return block_doc(&as_doc_comment).unwrap_or_default();
    }
    prefix(comment, LONGEST_DOC)
        .trim_start_matches(['/', '#'])
        .trim()
        .to_owned()
}

/// The inside of a `/** … */` comment, without its stars.
pub(crate) fn block_doc(comment: &str) -> Option<String> {
    let inside = comment.strip_prefix("/**")?.strip_suffix("*/")?;
    let lines = prefix(inside, 2 * LONGEST_DOC).lines();
    let lines = lines.map(|line| line.trim_start().strip_prefix('*').unwrap_or(line));
    Some(doc(&lines.collect::<Vec<_>>().join("\n")))
}

fn shorten(text: &str, length: usize) -> String {
    let kept = prefix(text, length);
    if kept.len() < text.len() {
        format!("{kept}…")
    } else {
        text.to_owned()
    }
}

//! The monospaced text and the links in a line of AsciiDoc.

use crate::markup::page::has_words;

/// Marks that may stand just inside the backticks, and are not part of the name.
const WRAPPERS: [(&str, &str); 5] = [
    ("pass:[", "]"),
    ("+++", "+++"),
    ("++", "++"),
    ("+", "+"),
    ("*", "*"),
];

/// Each text between single or double backticks.
pub(super) fn monospaced(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = line;
    while let Some(start) = rest.find('`') {
        let before = &rest[..start];
        let is_doubled = rest[start..].starts_with("``");
        let quote = if is_doubled { "``" } else { "`" };
        rest = &rest[start + quote.len()..];
        // Only double backticks open inside a word. A single one there is a curved apostrophe.
        let is_at_word_start =
            !before.ends_with(char::is_alphanumeric) && !rest.starts_with(char::is_whitespace);
        if before.ends_with('\\') || !(is_doubled || is_at_word_start) {
            continue;
        }
        let Some((inside, after)) = rest.split_once(quote) else {
            break;
        };
        rest = after;
        let is_around = |mark: char| before.ends_with(mark) && after.starts_with(mark);
        let is_in_curved_quotes = !is_doubled && (is_around('"') || is_around('\''));
        if !is_in_curved_quotes {
            found.push(unwrapped(inside));
        }
    }
    found
}

fn unwrapped(text: &str) -> &str {
    let mut insides = WRAPPERS
        .iter()
        .filter_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    insides.next().unwrap_or(text)
}

/// A title as a reader sees it, without backticks or an anchor at its end.
pub(super) fn plain_text(title: &str) -> String {
    let title = title.split("[[").next().unwrap_or(title);
    title.replace("`+", "").replace("+`", "").replace('`', "")
}

/// The addresses of the `link:` and `xref:` macros in `line`, if it has words beside them.
pub(super) fn described_links(line: &str) -> Vec<&str> {
    let mut addresses = Vec::new();
    let mut is_described = false;
    for piece in line.split_inclusive(']') {
        let Some((before, address)) = link_at_end(piece) else {
            is_described |= has_words(piece);
            continue;
        };
        is_described |= has_words(before);
        addresses.extend(address);
    }
    if !is_described {
        addresses.clear();
    }
    addresses
}

/// The text before the link that `piece` ends with, and its address if that is one of a file.
fn link_at_end(piece: &str) -> Option<(&str, Option<&str>)> {
    let (head, _) = piece.strip_suffix(']')?.rsplit_once('[')?;
    if let Some((before, address)) = head.rsplit_once("link:") {
        return Some((before, Some(address.trim_matches('+'))));
    }
    let (before, address) = head.rsplit_once("xref:")?;
    // Without an extension, the target is an anchor.
    Some((before, address.contains('.').then_some(address)))
}

//! Splits Kotlin into words and single bytes, leaving out comments and the text of strings.

use std::ops::Range;

/// What the scanner is inside of.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    /// Braces, or the `${ }` of a string.
    Braces,
    String,
    RawString,
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn length_while(text: &[u8], accepts: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|byte| accepts(**byte)).count()
}

/// The length of the comment that `text` starts with. Block comments nest.
fn comment_length(text: &[u8]) -> usize {
    if text.starts_with(b"//") {
        return length_while(text, |byte| byte != b'\n');
    }
    let mut depth = 0_usize;
    let mut at = 0;
    while at < text.len() {
        match &text[at..] {
            [b'/', b'*', ..] => depth += 1,
            [b'*', b'/', ..] => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
        if depth == 0 {
            break;
        }
    }
    at
}

/// The length of the token that the code `text` starts with.
fn token_length(text: &[u8]) -> usize {
    let up_to = |quote: u8, from: usize| {
        let inner = length_while(&text[from..], |byte| byte != quote && byte != b'\n');
        from + inner + 1
    };
    match text {
        [b'"', b'"', b'"', ..] => 3,
        [b'\'', b'\\', _, ..] => up_to(b'\'', 3),
        [quote @ (b'\'' | b'`'), ..] => up_to(*quote, 1),
        _ => length_while(text, is_word_byte).max(1),
    }
}

/// The tokens of `text`. A string is one for its opening quote, and those of the code in it.
pub(super) fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut open = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let inside = open.last().copied().unwrap_or(Inside::Braces);
        at += match (inside, rest) {
            (Inside::Braces, [b'/', b'/' | b'*', ..]) => comment_length(rest),
            (Inside::Braces, [first, ..]) if !first.is_ascii_whitespace() => {
                let length = token_length(rest).min(rest.len());
                match &rest[..length] {
                    b"{" => open.push(Inside::Braces),
                    b"\"" => open.push(Inside::String),
                    b"\"\"\"" => open.push(Inside::RawString),
                    b"}" => open.truncate(open.len().saturating_sub(1)),
                    _ => {}
                }
                tokens.push(at..at + length);
                length
            }
            (Inside::String | Inside::RawString, [b'$', b'{', ..]) => {
                open.push(Inside::Braces);
                tokens.push(at + 1..at + 2);
                2
            }
            (Inside::String, [b'\\', ..]) => 2,
            (Inside::String, [b'"' | b'\n', ..]) => {
                open.pop();
                1
            }
            (Inside::RawString, [b'"', b'"', b'"', ..]) => {
                open.pop();
                length_while(rest, |byte| byte == b'"')
            }
            _ => 1,
        };
    }
    tokens
}

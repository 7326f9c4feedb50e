//! Macros that only annotate a declaration, which the grammars take for its name or type.

/// Words after which the next one is still part of the type, or starts an expression.
const LEADING_KEYWORDS: [&str; 17] = [
    "static", "extern", "inline", "const", "volatile", "typedef", "register", "struct", "union",
    "enum", "return", "else", "case", "do", "goto", "sizeof", "define",
];
const TYPE_STARTS: [&str; 11] = [
    "void", "bool", "char", "short", "int", "long", "unsigned", "float", "double", "struct", "enum",
];
/// The word after one of these is a macro's name that is defined or tested, and no use of it.
const MACRO_DIRECTIVES: [&str; 6] = ["define", "ifdef", "ifndef", "undef", "defined", "if"];

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_word(token: &[u8]) -> bool {
    token.first().is_some_and(|byte| is_word_byte(*byte))
}

fn is_among(token: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| word.as_bytes() == token)
}

/// The word or single byte that starts at or after `from`, as a range.
fn token(text: &[u8], from: usize) -> std::ops::Range<usize> {
    let spaces = text[from..]
        .iter()
        .take_while(|byte| byte.is_ascii_whitespace())
        .count();
    let start = from + spaces;
    let length = text[start..]
        .iter()
        .take_while(|byte| is_word_byte(**byte))
        .count();
    start..(start + length.max(1)).min(text.len())
}

/// `text` with spaces for the macros in `class API Name {` and `char __user *p`, if it has any.
pub(super) fn blanked(text: &str) -> Option<Vec<u8>> {
    let text = text.as_bytes();
    let mut copy: Option<Vec<u8>> = None;
    let mut before: &[u8] = &[];
    let mut here = token(text, 0);
    while !here.is_empty() {
        let word = &text[here.clone()];
        let next = token(text, here.end);
        let after = &text[next.clone()];
        let is_annotation = if word.starts_with(b"__") && !word.ends_with(b"__") {
            stands_beside_a_type(before, after)
        } else {
            matches!(before, b"class" | b"struct")
                && is_word(word)
                && !word.iter().any(u8::is_ascii_lowercase)
                && is_word(after)
                && after != b"final"
                && matches!(&text[token(text, next.end)], b"{" | b":" | b"final")
        };
        if is_annotation && !is_among(before, &MACRO_DIRECTIVES) {
            copy.get_or_insert_with(|| text.to_vec())[here].fill(b' ');
        } else {
            before = word;
        }
        here = next;
    }
    copy
}

/// Whether a word between these two tokens is next to a type, and is not the declared name.
fn stands_beside_a_type(before: &[u8], after: &[u8]) -> bool {
    let follows_a_type = is_word(before) && !is_among(before, &LEADING_KEYWORDS);
    is_among(after, &TYPE_STARTS)
        || (follows_a_type && (is_word(after) || after == b"*"))
        || (before == b"*" && is_word(after))
}

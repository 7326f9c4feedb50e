//! Macros that only annotate a declaration, which the grammars take for its name or type.

/// Words after which the next one is still part of the type, or starts an expression.
const LEADERS: [&str; 17] = [
    "static", "extern", "inline", "const", "volatile", "typedef", "register", "struct", "union",
    "enum", "return", "else", "case", "do", "goto", "sizeof", "define",
];
const TYPE_STARTS: [&str; 11] = [
    "void", "bool", "char", "short", "int", "long", "unsigned", "float", "double", "struct", "enum",
];

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The word or single byte that starts at or after `from`, as a range.
fn token(text: &[u8], from: usize) -> std::ops::Range<usize> {
    let start = from
        + text[from..]
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace())
            .count();
    let length = text[start..]
        .iter()
        .take_while(|byte| is_word_byte(**byte))
        .count();
    start..(start + length.max(1)).min(text.len())
}

/// `text` with spaces for the macros in `class API Name {` and `char __user *p`, if it has any.
pub(super) fn blanked(text: &str) -> Option<Vec<u8>> {
    let (text, mut copy) = (text.as_bytes(), None::<Vec<u8>>);
    let is_word = |token: &[u8]| token.first().is_some_and(|byte| is_word_byte(*byte));
    let is_among = |token: &[u8], words: &[&str]| words.iter().any(|word| word.as_bytes() == token);
    let (mut before, mut here): (&[u8], _) = (&[], token(text, 0));
    while !here.is_empty() {
        let (word, next) = (&text[here.clone()], token(text, here.end));
        let after = &text[next.clone()];
        let is_annotation = if word.starts_with(b"__") && !word.ends_with(b"__") {
            let follows_a_type = is_word(before) && !is_among(before, &LEADERS);
            is_among(after, &TYPE_STARTS)
                || (follows_a_type && (is_word(after) || after == b"*"))
                || (before == b"*" && is_word(after))
        } else {
            matches!(before, b"class" | b"struct")
                && is_word(word)
                && !word.iter().any(u8::is_ascii_lowercase)
                && is_word(after)
                && after != b"final"
                && matches!(&text[token(text, next.end)], b"{" | b":" | b"final")
        };
        // The name of a macro is defined or tested, and may have a type after it.
        if is_annotation
            && !is_among(
                before,
                &["define", "ifdef", "ifndef", "undef", "defined", "if"],
            )
        {
            copy.get_or_insert_with(|| text.to_vec())[here].fill(b' ');
        } else {
            before = word;
        }
        here = next;
    }
    copy
}

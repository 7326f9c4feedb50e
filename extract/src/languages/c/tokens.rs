//! Splits C and C++ into tokens, for the text that the grammars can't read.

use std::ops::Range;

pub(super) const PRIMITIVE_TYPES: [&str; 12] = [
    "auto", "bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned",
    "void", "wchar_t",
];
pub(super) const TAGS: [&str; 4] = ["class", "enum", "struct", "union"];
/// The words of a declaration that are neither its type nor its name.
pub(super) const SPECIFIERS: [&str; 19] = [
    "const",
    "consteval",
    "constexpr",
    "constinit",
    "explicit",
    "extern",
    "final",
    "friend",
    "inline",
    "mutable",
    "override",
    "register",
    "restrict",
    "static",
    "thread_local",
    "typedef",
    "typename",
    "virtual",
    "volatile",
];
/// The same for those that may have parentheses.
pub(super) const ATTRIBUTES: [&str; 10] = [
    "_Alignas",
    "__asm",
    "__asm__",
    "__attribute",
    "__attribute__",
    "__declspec",
    "alignas",
    "asm",
    "noexcept",
    "throw",
];
/// The words that give the type of what is in their parentheses.
pub(super) const TYPE_OPERATORS: [&str; 5] =
    ["_Atomic", "__typeof", "__typeof__", "decltype", "typeof"];
pub(super) const STATEMENT_WORDS: [&str; 16] = [
    "break",
    "case",
    "catch",
    "co_return",
    "continue",
    "default",
    "delete",
    "do",
    "else",
    "for",
    "goto",
    "if",
    "return",
    "switch",
    "try",
    "while",
];
const OTHER_KEYWORDS: [&str; 16] = [
    "__except",
    "__finally",
    "__try",
    "alignof",
    "co_await",
    "co_yield",
    "defined",
    "namespace",
    "new",
    "operator",
    "requires",
    "sizeof",
    "static_assert",
    "template",
    "typeid",
    "using",
];

/// A word, a literal, a sign, or a whole directive.
#[derive(Clone, Copy, Default)]
pub(super) struct Token<'t> {
    pub text: &'t str,
    pub start: usize,
    /// The line that it starts on, counting from 0.
    pub line: u32,
    pub is_directive: bool,
}

impl<'t> Token<'t> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_word(self) -> bool {
        self.text
            .starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !self.text.ends_with('"')
    }

    /// Whether it is a word that a program may define.
    pub fn is_name(self) -> bool {
        let keywords: [&[&str]; 7] = [
            &PRIMITIVE_TYPES,
            &TAGS,
            &SPECIFIERS,
            &ATTRIBUTES,
            &TYPE_OPERATORS,
            &STATEMENT_WORDS,
            &OTHER_KEYWORDS,
        ];
        self.is_word() && !keywords.iter().any(|words| words.contains(&self.text))
    }

    /// Whether it is spelled as macros are. So are some types, constants and functions.
    pub fn looks_like_macro(self) -> bool {
        let is_in_capitals = !self.text.contains(char::is_lowercase) && self.text != "_";
        (is_in_capitals || self.text.starts_with("__")) && self.is_name()
    }

    /// The first word of a directive, such as `ifdef`, and what follows it. Both are empty for
    /// any other token.
    pub fn directive(self) -> (&'t str, &'t str) {
        if !self.is_directive {
            return ("", "");
        }
        let text = self.text[1..].trim_start();
        text.split_at(word_length(text.as_bytes()))
    }
}

fn word_length(bytes: &[u8]) -> usize {
    let is_word_byte =
        |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || **byte > 127;
    bytes.iter().take_while(is_word_byte).count()
}

/// The length of the comment that `text` starts with, if it starts with one.
pub(super) fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let rest = text.strip_prefix("/*")?;
    Some(rest.find("*/").map_or(text.len(), |end| end + 4))
}

/// The length of the string or character that `bytes` start with. One that is not closed ends with
/// its line.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' if bytes.get(at + 1) == Some(&b'\r') => at += 3,
            b'\\' => at += 2,
            b'\n' => return at,
            _ if byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
    bytes.len()
}

/// The length of `"tag(…)tag"`, which `text` starts with.
fn raw_string_length(text: &str) -> usize {
    let tag_length = word_length(&text.as_bytes()[1..]);
    if !text[1 + tag_length..].starts_with('(') {
        return quoted_length(text.as_bytes());
    }
    let end = format!("){}\"", &text[1..=tag_length]);
    text.find(&end).map_or(text.len(), |at| at + end.len())
}

/// The length of the token or space that `text` starts with, which is no comment or directive.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut length = word_length(bytes);
    if bytes[0].is_ascii_digit() {
        while bytes.get(length) == Some(&b'\'') {
            length += 1 + word_length(&bytes[length + 1..]);
        }
    }
    match bytes {
        [b'"' | b'\'', ..] => quoted_length(bytes),
        [b'-', b'>', ..] | [b':', b':', ..] | [b'#', b'#', ..] | [b'\\', b'\n', ..] => 2,
        [b'\\', b'\r', b'\n', ..] => 3,
        _ if text[..length].ends_with('R') && bytes.get(length) == Some(&b'"') => {
            length + raw_string_length(&text[length..])
        }
        _ => length.max(1),
    }
}

/// The length of the directive that `text` starts with, up to the end of its last line.
fn directive_length(text: &str) -> usize {
    let mut at = 0;
    while at < text.len() && !text[at..].starts_with('\n') {
        let rest = &text[at..];
        at += comment_length(rest).unwrap_or_else(|| token_length(rest));
    }
    at
}

/// The tokens of `text`, without its comments.
pub(super) fn tokens_of(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut line = 0;
    let mut starts_line = true;
    while let Some(&first) = text.as_bytes().get(start) {
        if first.is_ascii_whitespace() {
            starts_line |= first == b'\n';
            line += u32::from(first == b'\n');
            start += 1;
            continue;
        }
        let rest = &text[start..];
        let comment = comment_length(rest);
        let is_directive = first == b'#' && starts_line;
        let length = match comment {
            Some(length) => length,
            None if is_directive => directive_length(rest),
            None => token_length(rest),
        };
        let text = &rest[..length];
        if comment.is_none() && first != b'\\' {
            starts_line = false;
            tokens.push(Token {
                text,
                start,
                line,
                is_directive,
            });
        }
        line += text.bytes().filter(|byte| *byte == b'\n').count() as u32;
        start += length;
    }
    tokens
}

/// Tokens whose brackets are matched.
pub(super) struct Code<'t> {
    pub tokens: Vec<Token<'t>>,
    /// For each bracket the position of its partner, and for any other token its own.
    partners: Vec<usize>,
}

impl<'t> Code<'t> {
    pub fn new(tokens: Vec<Token<'t>>) -> Self {
        let mut partners: Vec<_> = (0..tokens.len()).collect();
        let mut open = [Vec::new(), Vec::new(), Vec::new()];
        for (at, token) in tokens.iter().enumerate() {
            if let Some(kind) = ["(", "[", "{"].iter().position(|sign| *sign == token.text) {
                open[kind].push(at);
            } else if let Some(kind) = [")", "]", "}"].iter().position(|sign| *sign == token.text)
                && let Some(opener) = open[kind].pop()
            {
                partners[opener] = at;
                partners[at] = opener;
            }
        }
        Self { tokens, partners }
    }

    /// The token at `at`, or an empty one past either end.
    pub fn token(&self, at: usize) -> Token<'t> {
        self.tokens.get(at).copied().unwrap_or_default()
    }

    pub fn text(&self, at: usize) -> &'t str {
        self.token(at).text
    }

    /// The token before `at`, or an empty one.
    pub fn before(&self, at: usize) -> Token<'t> {
        self.token(at.wrapping_sub(1))
    }

    pub fn partner(&self, at: usize) -> usize {
        self.partners.get(at).copied().unwrap_or(at)
    }

    /// The position after the token at `at`, and after all that it encloses.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The position after the word at `at`, and after its arguments if it has any.
    pub fn after_call(&self, at: usize) -> usize {
        if self.text(at + 1) == "(" {
            self.after(at + 1)
        } else {
            at + 1
        }
    }

    /// The parts between the commas of the bracket at `opener`.
    pub fn items(&self, opener: usize) -> Vec<Range<usize>> {
        let end = self.partner(opener);
        let mut items = Vec::new();
        let mut start = opener + 1;
        let mut at = start;
        while at < end {
            if self.text(at) == "," {
                items.push(start..at);
                start = at + 1;
            }
            at = self.after(at);
        }
        if start < end {
            items.push(start..end);
        }
        items
    }
}

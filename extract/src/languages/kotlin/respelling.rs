//! Respells what the grammar misreads, byte for byte. Nodes keep the text that was written.

use std::collections::HashMap;
use std::ops::Range;

use super::tokens::{is_word_byte, tokens};

/// Modifiers that the grammar prefers to read as names, each with plain ones of the same length.
const AMBIGUOUS_MODIFIERS: [(&str, &str); 9] = [
    ("actual", "public"),
    ("annotation", "open final"),
    ("const", "final"),
    ("data", "open"),
    ("enum", "open"),
    ("expect", "public"),
    ("inner", "final"),
    ("operator", "abstract"),
    ("value", "final"),
];
/// Modifiers that are names elsewhere, which the grammar doesn't know.
const MODIFIERS: [&str; 18] = [
    "abstract",
    "companion",
    "crossinline",
    "external",
    "final",
    "infix",
    "inline",
    "internal",
    "lateinit",
    "noinline",
    "open",
    "override",
    "private",
    "protected",
    "public",
    "sealed",
    "tailrec",
    "vararg",
];
/// Other words that are keywords only in some places.
const SOFT_KEYWORDS: [&str; 10] = [
    "by", "dynamic", "finally", "get", "import", "init", "out", "set", "suspend", "where",
];
const DECLARATIONS: [&str; 8] = [
    "class",
    "constructor",
    "fun",
    "interface",
    "object",
    "typealias",
    "val",
    "var",
];

fn is_among(token: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| word.as_bytes() == token)
}

fn is_word(token: &[u8]) -> bool {
    token
        .first()
        .is_some_and(|byte| is_word_byte(*byte) || *byte == b'`')
}

fn plain_modifier(token: &[u8]) -> Option<&'static str> {
    let mut all = AMBIGUOUS_MODIFIERS.iter();
    let (_, plain) = all.find(|(word, _)| word.as_bytes() == token)?;
    Some(plain)
}

fn is_any_modifier(token: &[u8]) -> bool {
    is_among(token, &MODIFIERS) || plain_modifier(token).is_some()
}

/// What stands between a pair of brackets.
#[derive(Default)]
struct Group {
    /// The token that opens it.
    start: usize,
    is_class_body: bool,
    /// Whether the head of a class has begun here, and its body has not.
    is_in_class_head: bool,
    /// The `by` of that head's last base.
    delegation: Option<usize>,
}

struct Respeller<'a> {
    text: &'a [u8],
    tokens: Vec<Range<usize>>,
    copy: Vec<u8>,
    group: Group,
    outer_groups: Vec<Group>,
    /// The opening parenthesis for each closing one so far.
    openers: HashMap<usize, usize>,
}

/// `text` as the grammar should see it, if that differs.
pub(super) fn respelled(text: &str) -> Option<Vec<u8>> {
    let text = text.as_bytes();
    let mut respeller = Respeller {
        text,
        tokens: tokens(text),
        copy: text.to_vec(),
        group: Group::default(),
        outer_groups: Vec::new(),
        openers: HashMap::new(),
    };
    for index in 0..respeller.tokens.len() {
        respeller.respell(index);
    }
    (respeller.copy != text).then_some(respeller.copy)
}

impl<'a> Respeller<'a> {
    /// The token at `index`. It is empty past either end.
    fn token(&self, index: usize) -> &'a [u8] {
        match self.tokens.get(index) {
            Some(range) => &self.text[range.clone()],
            None => &[],
        }
    }

    fn before(&self, index: usize) -> &'a [u8] {
        self.token(index.wrapping_sub(1))
    }

    /// The spaces, comments and text of strings before the token at `index`.
    fn gap(&self, index: usize) -> &'a [u8] {
        match (
            self.tokens.get(index.wrapping_sub(1)),
            self.tokens.get(index),
        ) {
            (Some(before), Some(token)) => &self.text[before.end..token.start],
            _ => b"\n",
        }
    }

    fn write(&mut self, index: usize, bytes: &[u8]) {
        let start = self.tokens[index].start;
        self.copy[start..start + bytes.len()].copy_from_slice(bytes);
    }

    /// Puts `byte` in place of the space before the token at `index`. Says if there was one.
    fn write_before(&mut self, index: usize, byte: u8) -> bool {
        let has_room = self.gap(index).ends_with(b" ");
        if has_room {
            self.copy[self.tokens[index].start - 1] = byte;
        }
        has_room
    }

    fn respell(&mut self, index: usize) {
        let token = self.token(index);
        match token {
            b"{" => self.open_brace(index),
            b"(" | b"[" => self.open(index, false),
            b")" | b"]" | b"}" => self.close(index),
            b"<" if !self.group.is_in_class_head => self.type_arguments(index),
            // The grammar allows no trailing comma in these lists.
            b"," if matches!(self.token(index + 1), b"]" | b">") => self.write(index, b" "),
            b"," => self.group.delegation = None,
            // Dollars before a string say how many start a template in it.
            b"$" => self.write(index, b" "),
            b"by" if self.group.is_in_class_head => self.group.delegation = Some(index),
            b"class" | b"interface" | b"object" if !self.is_after_colons(index) => {
                self.group.is_in_class_head = true;
                self.group.delegation = None;
            }
            b"fun" | b"val" | b"var" | b"=" | b"init" if !self.is_name(index) => {
                self.group.is_in_class_head = false;
            }
            b"constructor" if self.group.is_in_class_head => self.join_to_declaration(index),
            _ if self.is_name(index) => self.write(index, b"_"),
            b"get" | b"set" if self.annotation_before(index).is_some() => {
                self.join_to_declaration(index);
            }
            _ => {
                if let Some(plain) = plain_modifier(token)
                    && self.is_modifier(index)
                {
                    self.write(index, plain.as_bytes());
                }
            }
        }
    }

    fn is_after_colons(&self, index: usize) -> bool {
        self.before(index) == b":" && self.before(index - 1) == b":"
    }

    /// Whether the word at `index` stands before more of a declaration, on the same line.
    fn is_modifier(&self, index: usize) -> bool {
        let next = self.token(index + 1);
        let goes_on = is_among(next, &DECLARATIONS) || is_any_modifier(next) || next == b"suspend";
        goes_on && self.gap(index + 1) == b" "
    }

    /// Whether the token at `index` is a soft keyword that is used as a name.
    fn is_name(&self, index: usize) -> bool {
        let token = self.token(index);
        let is_modifier = is_among(token, &MODIFIERS);
        if !is_modifier && !is_among(token, &SOFT_KEYWORDS) {
            return false;
        }
        let next = self.token(index + 1);
        let is_on_same_line = !self.gap(index + 1).contains(&b'\n');
        match next {
            b"=" | b"." | b"?" | b"[" | b"+" | b"-" | b"!" | b"," | b")" => true,
            // A getter has no parameter, and `suspend (A) -> B` is a type.
            b"(" if token == b"get" => self.token(index + 2) != b")",
            b"(" => token != b"set" && token != b"suspend" && self.gap(index + 1).is_empty(),
            b"{" if token == b"get" || token == b"suspend" => is_on_same_line,
            b"@" => false,
            _ if is_word(next) && is_on_same_line => {
                is_modifier && matches!(next, b"as" | b"in" | b"is" | b"else")
            }
            _ => is_modifier && !is_word(next),
        }
    }

    /// The `@` of the annotation that ends before the token at `index`, if one does.
    fn annotation_before(&self, index: usize) -> Option<usize> {
        let mut name = index.checked_sub(1)?;
        if let Some(open) = self.openers.get(&name) {
            name = open.checked_sub(1)?;
        }
        while is_word(self.token(name)) && self.before(name) == b"." {
            name = name.checked_sub(2)?;
        }
        (is_word(self.token(name)) && self.before(name) == b"@").then(|| name - 1)
    }

    /// The grammar ends a declaration at a line break that comments or annotations follow. So
    /// those before the primary constructor or accessor at `index` are taken out.
    fn join_to_declaration(&mut self, index: usize) {
        if self.before(index) == b"@" {
            return;
        }
        let mut modifiers = index;
        while is_any_modifier(self.before(modifiers)) {
            modifiers -= 1;
        }
        let mut annotations = modifiers;
        while let Some(earlier) = self.annotation_before(annotations) {
            annotations = earlier;
        }
        if annotations == 0 || !self.gap(annotations).contains(&b'\n') {
            return;
        }
        let between = self.tokens[annotations - 1].end..self.tokens[modifiers].start;
        for byte in self.copy[between].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }

    /// The body in `class A : B by c { }` is read as a lambda for `c`, but not after `B(c)`.
    fn open_brace(&mut self, index: usize) {
        let is_class_body = std::mem::take(&mut self.group.is_in_class_head);
        if let Some(keyword) = self.group.delegation.take()
            && is_class_body
            && self.write_before(index, b')')
        {
            self.write(keyword, b"( ");
        }
        self.open(index, is_class_body);
    }

    fn open(&mut self, start: usize, is_class_body: bool) {
        let inner = Group {
            start,
            is_class_body,
            ..Group::default()
        };
        self.outer_groups
            .push(std::mem::replace(&mut self.group, inner));
    }

    /// The grammar needs a semicolon or a line break after the last member of a class.
    fn close(&mut self, index: usize) {
        let needs_end = self.group.is_class_body
            && !matches!(self.before(index), b"{" | b";")
            && !self.gap(index).contains(&b'\n');
        if needs_end {
            self.write_before(index, b';');
        }
        if self.token(index) == b")" {
            self.openers.insert(index, self.group.start);
        }
        self.group = self.outer_groups.pop().unwrap_or_default();
    }

    /// `f<A>(x)` is read as two comparisons, and `f[A](x)` as a call.
    fn type_arguments(&mut self, open: usize) {
        let name = self.before(open);
        if !is_word(name) || !self.gap(open).is_empty() {
            return;
        }
        let mut close = open + 2;
        while is_word(self.token(close - 1)) && matches!(self.token(close), b"." | b",") {
            close += 2;
        }
        if !is_word(self.token(close - 1)) || self.token(close) != b">" {
            return;
        }
        let is_call = match self.token(close + 1) {
            b"(" => self.gap(close + 1).is_empty(),
            b"{" => name[0].is_ascii_lowercase() || self.before(open - 1) == b"=",
            _ => false,
        };
        let is_named_otherwise = matches!(name, b"fun" | b"super") || self.before(open - 1) == b"@";
        if is_call && !is_named_otherwise {
            self.write(open, b"[");
            self.write(close, b"]");
        }
    }
}

//! Makes code that needs the preprocessor fit the grammars, by hiding what they can't place.
//!
//! The grammars get a copy with spaces for the hidden text, so every position stays as it is.
//! The walk then reads what was hidden as tokens.

mod conditionals;
mod declarators;
mod expressions;
mod scopes;
mod statements;
mod words;

use std::ops::Range;

use super::tokens::{Code, Token, tokens_of};

/// The copy of a C file that the grammar gets, if it differs.
pub(super) fn repaired_c(text: &str) -> Option<Vec<u8>> {
    repaired(text, false)
}

/// The same for C++.
pub(super) fn repaired_cpp(text: &str) -> Option<Vec<u8>> {
    repaired(text, true)
}

fn repaired(text: &str, is_cpp: bool) -> Option<Vec<u8>> {
    let mut bytes = text.as_bytes().to_vec();
    let code = Code::new(tokens_of(text));
    let tokens = conditionals::repair(&code, &mut bytes, is_cpp);
    let mut repair = Repair {
        code: &Code::new(tokens),
        bytes: &mut bytes,
        is_cpp,
    };
    repair.scopes();
    repair.expressions();
    (bytes != text.as_bytes()).then_some(bytes)
}

/// Puts spaces in place of `range`, and keeps its lines.
fn blank(bytes: &mut [u8], range: Range<usize>) {
    for byte in bytes.get_mut(range).unwrap_or_default() {
        if !byte.is_ascii_whitespace() {
            *byte = b' ';
        }
    }
}

/// A file's tokens, and its copy.
struct Repair<'a> {
    code: &'a Code<'a>,
    bytes: &'a mut [u8],
    is_cpp: bool,
}

impl<'a> Repair<'a> {
    fn token(&self, at: usize) -> Token<'a> {
        self.code.token(at)
    }

    /// Hides the tokens at these positions.
    fn hide(&mut self, positions: Range<usize>) {
        if let Some(tokens) = self.code.tokens.get(positions)
            && let (Some(first), Some(last)) = (tokens.first(), tokens.last())
        {
            blank(self.bytes, first.start..last.range().end);
        }
    }

    /// Hides the tokens at these positions, and writes `sign` where they start.
    fn replace(&mut self, positions: Range<usize>, sign: u8) {
        let first = self.token(positions.start);
        if !self.is_hidden(first) && !first.text.is_empty() {
            self.hide(positions);
            self.bytes[first.start] = sign;
        }
    }

    fn is_hidden(&self, token: Token<'_>) -> bool {
        let first = token.text.as_bytes().first();
        first.is_some() && matches!(self.bytes[token.start], b' ' | b';') && token.text != ";"
    }

    /// Hides the macro at `name` and its parentheses, and leaves what they hold.
    fn unwrap(&mut self, name: usize) {
        let closer = self.code.partner(name + 1);
        self.hide(name..name + 2);
        self.hide(closer..closer + 1);
    }
}

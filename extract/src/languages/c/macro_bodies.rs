//! What the body of a macro uses. A body need not be a whole statement, so it is read as tokens.

use graph::EdgeKind;
use rustc_hash::FxHashSet;

use super::Walker;
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::facts::{Expr, ExprId, Space};
use crate::languages::common::listed;
use crate::syntax::Node;

/// Words that may stand before a parenthesis without being called.
const KEYWORDS: [&str; 19] = [
    "if", "else", "for", "while", "do", "switch", "case", "return", "sizeof", "defined", "typeof",
    "decltype", "catch", "void", "char", "int", "long", "unsigned", "alignof",
];

struct Token<'t> {
    text: &'t str,
    line: u32,
    /// For an opening parenthesis, how many arguments it holds.
    arguments: usize,
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the string or character literal that `text` starts with.
fn literal_length(text: &str, quote: char) -> usize {
    let mut rest = text.char_indices().skip(1);
    while let Some((at, c)) = rest.next() {
        if c == quote {
            return at + 1;
        }
        if c == '\\' {
            rest.next();
        }
    }
    text.len()
}

/// The length of the token or comment that `text` starts with, given its `first` character.
fn token_length(text: &str, first: char) -> usize {
    match text.get(..2) {
        Some("//") => text.len(),
        Some("/*") => text.find("*/").map_or(text.len(), |end| end + 2),
        Some("->" | "::" | "##") => 2,
        _ if matches!(first, '"' | '\'') => literal_length(text, first),
        _ if is_word_part(first) => text.find(|c| !is_word_part(c)).unwrap_or(text.len()),
        _ => first.len_utf8(),
    }
}

fn tokens_of(mut rest: &str, mut line: u32) -> Vec<Token<'_>> {
    let mut tokens = Vec::<Token<'_>>::new();
    let mut open = Vec::<usize>::new();
    while let Some(first) = rest.chars().next() {
        let (text, after) = rest.split_at(token_length(rest, first));
        rest = after;
        line += text.matches('\n').count() as u32;
        if first.is_whitespace() || first == '\\' || text.starts_with("/*") {
            continue;
        }
        if text == ")" {
            open.pop();
        } else if let Some(&innermost) = open.last() {
            let list = &mut tokens[innermost];
            list.arguments = list.arguments.max(1) + usize::from(text == ",");
        }
        if text == "(" {
            open.push(tokens.len());
        }
        tokens.push(Token {
            text,
            line,
            arguments: 0,
        });
    }
    tokens
}

impl Walker {
    /// Notes what the body of the macro `definition` calls and names.
    pub(super) fn macro_body(&mut self, definition: Node<'_>) {
        let Some(body) = definition.field("value") else {
            return;
        };
        let parameters: FxHashSet<_> = listed(definition, "parameters").map(Node::text).collect();
        let tokens = tokens_of(body.text(), body.line());
        // What the token before the last one meant, which a `.` or `::` may follow.
        let mut meanings = [ExprId::UNKNOWN; 2];
        let mut before = "";
        for (position, token) in tokens.iter().enumerate() {
            let next = tokens.get(position + 1);
            let is_pasted =
                matches!(before, "#" | "##") || next.is_some_and(|next| next.text == "##");
            let is_name = token
                .text
                .starts_with(|c: char| c.is_alphabetic() || c == '_')
                && !token.text.ends_with("__")
                && !KEYWORDS.contains(&token.text)
                && !parameters.contains(token.text);
            let mut meaning = ExprId::UNKNOWN;
            if is_name && !is_pasted {
                let holder = matches!(before, "." | "->" | "::").then_some(meanings[0]);
                meaning = match next {
                    Some(list) if list.text == "(" => {
                        self.call_in_macro(holder, token, list.arguments)
                    }
                    _ => self.name_in_macro(holder, token),
                };
            }
            meanings = [meanings[1], meaning];
            before = token.text;
        }
    }

    fn call_in_macro(&mut self, holder: Option<ExprId>, name: &Token<'_>, count: usize) -> ExprId {
        let out = &mut self.state.out;
        let callee = match holder {
            Some(holder) => out.member(holder, name.text),
            None => out.name(name.text, Space::Method),
        };
        let compared = if self.is_cpp {
            count.min(MOST_COMPARED_ARGUMENTS)
        } else {
            0
        };
        let chosen = out.expr(Expr::Overload(callee, vec![ExprId::UNKNOWN; compared]));
        out.call(chosen, name.text, Space::Value, name.line);
        chosen
    }

    /// A bare name may be a local of the place where the macro is used, so it is only a guess.
    fn name_in_macro(&mut self, holder: Option<ExprId>, name: &Token<'_>) -> ExprId {
        let out = &mut self.state.out;
        if let Some(holder) = holder {
            let member = out.member(holder, name.text);
            out.refer_by_name(member, name.text, Space::Value, name.line);
            return member;
        }
        let value = out.name(name.text, Space::Value);
        let class = out.name(name.text, Space::Type);
        let class = out.expr(Expr::AsType(class));
        let named = out.first([value, class]);
        out.guess(EdgeKind::References, named, Space::Value, name.line);
        named
    }
}

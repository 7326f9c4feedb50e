//! Macro calls. We expand none, but most take ordinary code, which we parse where it stands.

use super::formats::is_template;
use super::{GRAMMAR, Walker, identifier};
use crate::caps::Cap;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::syntax::Node;

/// Their input is text to be produced, not code that runs here.
pub(super) const QUOTING_MACROS: [&str; 6] = [
    "quote",
    "quote_spanned",
    "parse_quote",
    "parse_quote_spanned",
    "stringify",
    "cfg",
];

impl Walker<'_> {
    pub(super) fn macro_call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(path), Some(input)) = (node.field("macro"), node.child_of_kind("token_tree"))
        else {
            return ExprId::UNKNOWN;
        };
        let name = path.field("name").unwrap_or(path);
        let called = self.named(path, Space::Macro);
        self.out
            .call(called, identifier(name), Space::Macro, name.line());
        if name.text() == "env" {
            // Cargo names a test's programs in variables of the environment.
            let variable = input.first_child().and_then(Node::first_child);
            self.out.string(variable.map_or("", Node::text));
        }
        let names_something = input
            .descendants()
            .any(|token| matches!(token.kind(), "identifier" | "self") || is_template(token));
        if !names_something || QUOTING_MACROS.contains(&name.text()) {
            return ExprId::UNKNOWN;
        }
        if self
            .out
            .leaves_out(Cap::MacroDepth, self.macro_depth + 1, input)
        {
            return ExprId::UNKNOWN;
        }
        self.macro_depth += 1;
        self.gates.push(format!("{}!", identifier(name)).into());
        let mut list = None;
        if name.text() == "cfg_if" {
            self.cfg_branches(input);
        } else {
            list = self.as_arguments(name.text(), input);
            if list.is_none() {
                self.as_statements(input);
            }
        }
        self.gates.pop();
        self.macro_depth -= 1;
        let list = list.unwrap_or(ExprId::UNKNOWN);
        let first = self.out.held(list, 0);
        match name.text() {
            "vec" => list,
            "dbg" => first,
            "pin" => self.out.built("Pin", vec![first]),
            "ready" | "try" => self.out.held(first, 0),
            "format" => self.out.built("String", Vec::new()),
            _ => ExprId::UNKNOWN,
        }
    }

    /// Walks the branches of `cfg_if!`, each under its predicate and the opposite of those before.
    fn cfg_branches(&mut self, input: Node<'_>) {
        let outer = self.gates.len();
        let mut own = None;
        for part in input.children().filter(|part| part.kind() == "token_tree") {
            if !part.text().starts_with('{') {
                own = super::cfg::predicate(part);
                continue;
            }
            self.gates.extend(own.clone());
            self.as_statements(part);
            if let Some(own) = own.take() {
                self.gates.pop();
                self.gates.push(format!("not({own})").into());
            }
        }
        self.gates.truncate(outer);
    }

    /// Walks `input` as a list of expressions, if it is one, and returns that list.
    fn as_arguments(&mut self, name: &str, input: Node<'_>) -> Option<ExprId> {
        if input.text().starts_with('{') {
            return None;
        }
        let text = match split_matches_input(name, input) {
            Some((value, pattern)) => format!("match {value} {{ {pattern} => () }}"),
            None => format!("[{}];", inside(input)),
        };
        let tree = self.parser.parse(&GRAMMAR, &text, input.line());
        if tree.is_partial {
            return None;
        }
        let statement = tree.root()?.first_child()?;
        let list = statement.first_child()?;
        if self.formatted(name, list) {
            return Some(ExprId::UNKNOWN);
        }
        Some(self.visit(list))
    }

    /// Walks `input` as items and statements. Where it isn't, as in `select!` or `json!`, its
    /// commas, colons and arrows are read as the ends of statements.
    fn as_statements(&mut self, input: Node<'_>) {
        let text = format!("{};", inside(input));
        let mut tree = self.parser.parse(&GRAMMAR, &text, input.line());
        let with_semicolons;
        let has_items = input
            .tokens()
            .any(|token| matches!(token.kind(), "fn" | "struct" | "impl" | "enum"));
        if tree.is_partial && !has_items {
            with_semicolons = separators_as_semicolons(input, text.clone());
            tree = self.parser.parse(&GRAMMAR, &with_semicolons, input.line());
        }
        if let Some(root) = tree.root() {
            self.statements(root);
        }
    }
}

/// The value and the pattern, if `input` is that of a macro `name` like `matches!`.
fn split_matches_input<'t>(name: &str, input: Node<'t>) -> Option<(&'t str, &'t str)> {
    if !name.ends_with("matches") {
        return None;
    }
    let comma = input.child_of_kind(",")?;
    let (value, rest) = inside(input).split_at_checked(offset_in(input, comma))?;
    Some((value, rest.trim_matches([',', ' '])))
}

/// `text`, which is the inside of `input`, with semicolons in place of the commas, colons and
/// arrows that stand directly in it or in braces.
fn separators_as_semicolons(input: Node<'_>, mut text: String) -> String {
    let is_braced = |part: &Node<'_>| part.kind() == "token_tree" && part.text().starts_with('{');
    let lists = std::iter::once(input).chain(input.descendants().filter(is_braced));
    for token in lists.flat_map(Node::tokens) {
        if !matches!(token.kind(), "," | ":" | "=>") {
            continue;
        }
        let start = offset_in(input, token);
        let place = start..start + token.text().len();
        if text.get(place.clone()) == Some(token.text()) {
            text.replace_range(place, &";;"[..token.text().len()]);
        }
    }
    text
}

/// Where `token` starts in the text inside `tokens`.
fn offset_in(tokens: Node<'_>, token: Node<'_>) -> usize {
    token.range().start.saturating_sub(tokens.range().start + 1)
}

/// The text between the brackets of a token tree.
pub(super) fn inside(tokens: Node<'_>) -> &str {
    let text = tokens.text();
    text.get(1..text.len().saturating_sub(1))
        .unwrap_or_default()
}

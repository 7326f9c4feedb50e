//! Macro calls. None is expanded: each is a call of the expressions in it.

use flow::{Call, Form};
use graph::flow::Slot;

use super::Lowering;
use super::expressions::dotted;
use crate::caps::{Cap, CapHits};
use crate::languages::rust::GRAMMAR;
use crate::languages::rust::macros::{QUOTING_MACROS, inside};
use crate::lowering::Lower;
use crate::syntax::Node;

/// Whether the macro never returns.
pub(super) fn diverges(call: Node<'_>) -> bool {
    matches!(
        call.field_text("macro"),
        "panic" | "unreachable" | "unimplemented" | "todo"
    )
}

/// The variables that `{name}` reads in a format string.
fn interpolated(literal: &str) -> impl Iterator<Item = Form> {
    let names = literal
        .split("{{")
        .flat_map(|piece| piece.split('{').skip(1))
        .filter_map(|rest| Some(rest.split_once(['}', ':'])?.0));
    let is_name = |name: &&str| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    names.filter(is_name).map(Form::read)
}

impl Lowering<'_> {
    pub(super) fn macro_call(&mut self, node: Node<'_>) -> Form {
        let Some((name, input)) = node.field("macro").zip(node.child_of_kind("token_tree")) else {
            return Form::Nothing;
        };
        if QUOTING_MACROS.contains(&name.text()) {
            return Form::Nothing;
        }
        // The code class keeps the record of the same hit.
        if CapHits::default().exceeds(Cap::MacroDepth, self.macro_depth + 1) {
            self.out.is_partial = true;
            return Form::Nothing;
        }
        self.macro_depth += 1;
        let mut parts = self.macro_input(name.text(), input);
        self.macro_depth -= 1;
        for token in input.children() {
            if token.kind().ends_with("string_literal") {
                parts.extend(interpolated(token.text()));
            }
        }
        let arguments = parts
            .into_iter()
            .map(|part| (Slot::Positional, part))
            .collect();
        Form::Call(Box::new(Call {
            written: dotted(name).into(),
            line: name.end_line(),
            arguments,
        }))
    }

    fn macro_input(&mut self, name: &str, input: Node<'_>) -> Vec<Form> {
        let is_braced = |tokens: &Node<'_>| tokens.text().starts_with('{');
        if name == "cfg_if" {
            return input
                .children()
                .filter(is_braced)
                .flat_map(|branch| self.macro_input("", branch))
                .collect();
        }
        if !is_braced(&input) {
            let text = format!("[{}];", inside(input));
            let tree = self.parser.parse(&GRAMMAR, &text, input.line());
            if !tree.is_partial
                && let Some(statement) = tree.root().and_then(Node::first_child)
                && let Some(list) = statement.first_child()
            {
                return list
                    .children()
                    .map(|item| self.macro_argument(item))
                    .collect();
            }
        }
        let text = format!("{};", inside(input));
        let tree = self.parser.parse(&GRAMMAR, &text, input.line());
        // Input that defines a function is worth reading even with an error in it.
        let is_readable = !tree.is_partial || input.descendants().any(|token| token.kind() == "fn");
        match tree.root() {
            Some(root) if is_readable => vec![self.statements(root).scoped()],
            _ => loose_tokens(input),
        }
    }

    fn macro_argument(&mut self, item: Node<'_>) -> Form {
        match item.field("right") {
            // `name = value` names an argument, and assigns nothing.
            Some(value) if item.kind() == "assignment_expression" => self.lower(value),
            _ => self.lower(item),
        }
    }
}

/// Input in a syntax of its own: every name is read, and one before brackets is called.
fn loose_tokens(input: Node<'_>) -> Vec<Form> {
    let mut parts = Vec::new();
    let mut tokens = input.tokens().peekable();
    while let Some(token) = tokens.next() {
        match token.kind() {
            "identifier" | "self" => {
                let mut part = Form::read(token.text());
                if let Some(list) = tokens.next_if(|next| next.text().starts_with('(')) {
                    let arguments = vec![(Slot::Spread, Form::Combine(loose_tokens(list)))];
                    part = part.called(token.line(), arguments);
                }
                parts.push(part);
            }
            "token_tree" => parts.extend(loose_tokens(token)),
            _ => {}
        }
    }
    parts
}

//! Macro calls. None is expanded: each is a call of the expressions in it.

use flow::{Call, Form, Pattern};
use graph::flow::Slot;

use super::Lowering;
use super::expressions::dotted;
use crate::languages::rust::GRAMMAR;
use crate::languages::rust::macros::{DEEPEST_MACRO, QUOTING_MACROS, inside};
use crate::lowering::Lower;
use crate::syntax::Node;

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
        if self.macro_depth == DEEPEST_MACRO || QUOTING_MACROS.contains(&name.text()) {
            return Form::Nothing;
        }
        self.macro_depth += 1;
        let mut parts = self.macro_input(name.text(), input);
        self.macro_depth -= 1;
        let written = parts
            .first()
            .filter(|_| matches!(name.text(), "write" | "writeln"))
            .filter(|first| matches!(first, Form::Read(_)))
            .cloned();
        parts.extend(
            input
                .children()
                .filter(|token| token.kind().ends_with("string_literal"))
                .flat_map(|literal| interpolated(literal.text())),
        );
        let arguments = parts
            .into_iter()
            .map(|part| (Slot::Positional, part))
            .collect();
        let call = Form::Call(Box::new(Call {
            written: dotted(name).into(),
            line: name.end_line(),
            arguments,
        }));
        match written {
            Some(buffer) => call.assigned_to(Pattern::place(buffer)),
            None => call,
        }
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
            if let Some(list) = tree
                .root()
                .filter(|_| !tree.is_partial)
                .and_then(|root| root.first_child()?.first_child())
            {
                // `name = value` names an argument, and assigns nothing.
                return list
                    .children()
                    .map(|item| {
                        self.lower(
                            item.field("right")
                                .filter(|_| item.kind() == "assignment_expression")
                                .unwrap_or(item),
                        )
                    })
                    .collect();
            }
        }
        let text = format!("{};", inside(input));
        let tree = self.parser.parse(&GRAMMAR, &text, input.line());
        match tree
            .root()
            .filter(|_| !tree.is_partial || input.descendants().any(|token| token.kind() == "fn"))
        {
            Some(root) => vec![self.statements(root).scoped()],
            None => loose_tokens(input),
        }
    }
}

/// Input in a syntax of its own: every name is read, and one before brackets is called.
fn loose_tokens(input: Node<'_>) -> Vec<Form> {
    let (mut parts, mut tokens) = (Vec::new(), input.tokens().peekable());
    while let Some(token) = tokens.next() {
        match token.kind() {
            "identifier" | "self" => {
                parts.push(match tokens.next_if(|next| next.text().starts_with('(')) {
                    Some(list) => Form::read(token.text()).called(
                        token.line(),
                        vec![(Slot::Spread, Form::Combine(loose_tokens(list)))],
                    ),
                    None => Form::read(token.text()),
                })
            }
            "token_tree" => parts.extend(loose_tokens(token)),
            _ => {}
        }
    }
    parts
}

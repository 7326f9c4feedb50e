//! Expressions and patterns.

use flow::{Call, Condition, Form, Jump, Pattern};
use graph::flow::Slot;

use super::Lowering;
use crate::languages::rust::identifier;
use crate::lowering::{Lower, span_of};
use crate::syntax::Node;

/// The field that the standard variant `name` keeps its value in. `?` tells the two apart.
fn outcome_field(name: &str) -> Option<&'static str> {
    match name {
        "Ok" | "Some" => Some("<ok>"),
        "Err" => Some("<error>"),
        _ => None,
    }
}

impl Lower for Lowering<'_> {
    fn lower(&mut self, node: Node<'_>) -> Form {
        if let Some(control) = self.control(node) {
            return control;
        }
        match node.kind() {
            "identifier" | "self" => Form::read(identifier(node)),
            "scoped_identifier" | "string_literal" | "raw_string_literal" => Form::Nothing,
            "field_expression" => self
                .lower_field(node, "value")
                .member(node.field_text("field")),
            "index_expression" => self.indexed(node.first_child(), node.children().nth(1)),
            "reference_expression" | "type_cast_expression" => self.lower_field(node, "value"),
            "parenthesized_expression" | "await_expression" => {
                self.lower_optional(node.first_child())
            }
            "unary_expression" if node.has("*") => self.lower_optional(node.first_child()),
            "tuple_expression" => Form::tuple(self.lower_children(node)),
            "struct_expression" => {
                let fields =
                    node.field("body").into_iter().flat_map(Node::children).map(
                        |field| match field.kind() {
                            "base_field_initializer" => {
                                (None, self.lower_optional(field.first_child()))
                            }
                            _ => {
                                let value = field.children().last();
                                (
                                    field
                                        .field("field")
                                        .or(value)
                                        .map(|name| name.text().into()),
                                    self.lower_optional(value),
                                )
                            }
                        },
                    );
                Form::Record(fields.collect())
            }
            "call_expression" => self.call(node),
            "macro_invocation" => self.macro_call(node),
            "assignment_expression" => self
                .lower_field(node, "right")
                .assigned_to(self.place(node.field("left"))),
            "compound_assignment_expr" => self.update(node),
            "binary_expression" => self.binary(node),
            "try_expression" => {
                let (span, outcome) = (span_of(node), || Form::read("<outcome>"));
                let error =
                    Form::Record(vec![(Some("<error>".into()), outcome().member("<error>"))]);
                let kept = self
                    .lower_optional(node.first_child())
                    .assigned_to(Pattern::Declare("<outcome>".into()));
                let guard = Form::Guard(
                    kept.tested(span.clone()),
                    Box::new(error.jump(span, Jump::Return)),
                );
                Form::Sequence(vec![guard, outcome().member("<ok>")])
            }
            "closure_expression" | "async_block" => Form::Closure(Box::new(self.function(node))),
            _ => self.combined(node),
        }
    }

    fn test(&mut self, node: Node<'_>) -> Condition {
        match node.kind() {
            "let_condition" => self.lower_field(node, "value").matching(
                span_of(node),
                pattern(node.field("pattern")),
                false,
            ),
            "let_chain" => node.children().fold(Condition::Always, |all, part| {
                all.and(Some(self.condition(Some(part))))
            }),
            _ => self.lower(node).tested(span_of(node)),
        }
    }
}

impl Lowering<'_> {
    fn call(&mut self, node: Node<'_>) -> Form {
        let Some(function) = node.field("function").map(|function| {
            function
                .field("function")
                .filter(|_| function.kind() == "generic_function")
                .unwrap_or(function)
        }) else {
            return Form::Nothing;
        };
        let callee = self.lower(function);
        let arguments = node
            .field("arguments")
            .into_iter()
            .flat_map(Node::children)
            .map(|argument| (Slot::Positional, self.lower(argument)));
        let mut arguments = Vec::from_iter(arguments);
        if let Some(field) = outcome_field(function.text()) {
            return Form::Record(Vec::from_iter(
                arguments
                    .pop()
                    .map(|(_, value)| (Some(field.into()), value)),
            ));
        }
        match function.kind() {
            "scoped_identifier" => Form::Call(Box::new(Call {
                written: dotted(function).into(),
                line: function.end_line(),
                arguments,
            })),
            _ => callee.called(function.end_line(), arguments),
        }
    }

    fn place(&mut self, node: Option<Node<'_>>) -> Pattern {
        match node {
            Some(tuple) if tuple.kind() == "tuple_expression" => Pattern::tuple(
                tuple
                    .children()
                    .map(|item| (item.text() == "..", self.place(Some(item))))
                    .collect(),
            ),
            _ => Pattern::place(self.lower_optional(node)),
        }
    }
}

/// A path with dots between its names, and without its type arguments.
pub(super) fn dotted(path: Node<'_>) -> String {
    match (path.field("path"), path.field("name"), path.field("type")) {
        (Some(base), Some(name), _) => format!("{}.{}", dotted(base), identifier(name)),
        (_, Some(inner), _) | (_, _, Some(inner)) => dotted(inner),
        _ if path.first_child().is_some() => String::new(),
        _ => identifier(path).to_owned(),
    }
}

pub(super) fn pattern(node: Option<Node<'_>>) -> Pattern {
    let Some(node) = node else {
        return Pattern::Ignore;
    };
    let parts = || node.children().filter(|part| part.role() != "type");
    match node.kind() {
        // By convention a capital marks a constant or variant, which binds nothing.
        "identifier" | "shorthand_field_identifier"
            if !node.text().starts_with(char::is_uppercase) =>
        {
            Pattern::Declare(identifier(node).into())
        }
        "scoped_identifier" | "range_pattern" | "macro_invocation" => Pattern::Ignore,
        "tuple_pattern" => {
            let items = node
                .tokens()
                .filter(|token| !matches!(token.kind(), "(" | "," | ")"));
            Pattern::tuple(
                items
                    .map(|item| (item.text() == "..", pattern(Some(item))))
                    .collect(),
            )
        }
        "tuple_struct_pattern" | "slice_pattern" => {
            let field = outcome_field(node.field_text("type"));
            Pattern::Parts(
                parts()
                    .map(|part| (field.map(Into::into), pattern(Some(part))))
                    .collect(),
            )
        }
        "struct_pattern" => Pattern::Parts(
            parts()
                .map(|field| {
                    (
                        Some(field.field_text("name").into()),
                        pattern(field.field("pattern").or(field.field("name"))),
                    )
                })
                .collect(),
        ),
        "or_pattern" => pattern(node.first_child()),
        "ref_pattern" | "mut_pattern" | "reference_pattern" => pattern(node.children().last()),
        _ => Pattern::All(parts().map(|part| pattern(Some(part))).collect()),
    }
}

//! Expressions and patterns.

use flow::{Form, Pattern};
use graph::flow::{EXPORTS, Slot};

use super::{ARGUMENTS, Binding, Lowering};
use crate::languages::ecmascript::{is_function, plain_name};
use crate::lowering::{Lower, span_of};
use crate::syntax::Node;

impl Lower for Lowering {
    fn lower(&mut self, node: Node<'_>) -> Form {
        if let Some(statement) = self.statement(node) {
            return statement;
        }
        match node.kind() {
            "identifier" if node.text() == ARGUMENTS => {
                self.reads_arguments = true;
                Form::read(ARGUMENTS)
            }
            "member_expression" if node.text() == "module.exports" => Form::read(EXPORTS),
            "identifier" | "shorthand_property_identifier" | "this" => Form::read(node.text()),
            "super" => Form::read("this"),
            "member_expression" => self
                .lower_field(node, "object")
                .member(node.field_text("property")),
            "subscript_expression" => self.indexed(node.field("object"), node.field("index")),
            "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "as_expression"
            | "satisfies_expression" => self.lower_inner(node),
            "sequence_expression" => Form::Sequence(self.lower_children(node)),
            "string" | "regex" | "type_annotation" | "type_arguments" | "jsx_closing_element" => {
                Form::Nothing
            }
            "array" if !node.has("spread_element") => Form::tuple(self.lower_children(node)),
            "object" => Form::Record(
                node.children()
                    .map(|member| self.object_member(member))
                    .collect(),
            ),
            "call_expression" | "new_expression" => self.call(node),
            "assignment_expression" => self
                .named_value(node.field("right"))
                .assigned_to(self.pattern(node.field("left"), Binding::Assign)),
            "augmented_assignment_expression"
                if let operator @ ("&&=" | "||=" | "??=") = node.field_text("operator") =>
            {
                let left = self.lower_field(node, "left");
                let assigned = self
                    .lower_field(node, "right")
                    .assigned_to(Pattern::place(left.as_place()));
                Form::ShortCircuit(
                    left.tested(span_of(node.field("left").unwrap_or(node))),
                    operator == "&&=",
                    Box::new(assigned.expression(span_of(node))),
                )
            }
            "augmented_assignment_expression" | "update_expression" => self.update(node),
            "binary_expression" => self.binary(node),
            "ternary_expression" => self.ternary(node),
            "yield_expression" => Form::Yield(Box::new(self.lower_inner(node))),
            "class" => self.class(node),
            _ if is_function(node) => Form::Closure(Box::new(self.function(node))),
            _ => self.combined(node),
        }
    }
}

impl Lowering {
    fn object_member(&mut self, node: Node<'_>) -> (Option<graph::Name>, Form) {
        let name = node
            .field("key")
            .or(node.field("name"))
            .and_then(plain_name)
            .map(|name| name.text().into());
        match node.kind() {
            "shorthand_property_identifier" => (Some(node.text().into()), self.lower(node)),
            "spread_element" => (None, self.lower_inner(node)),
            "method_definition" => (name, self.named_value(Some(node))),
            _ if name.is_some() => (name, self.named_value(node.field("value"))),
            _ => (None, self.combined(node)),
        }
    }

    fn argument(&mut self, node: Node<'_>) -> (Slot, Form) {
        match node.kind() {
            "spread_element" => (Slot::Spread, self.lower_inner(node)),
            _ => (Slot::Positional, self.lower(node)),
        }
    }

    fn call(&mut self, node: Node<'_>) -> Form {
        let function = node.field("function").or(node.field("constructor"));
        let callee = self.lower_optional(function);
        let arguments = match node.field("arguments") {
            Some(list) if list.kind() == "arguments" => list
                .children()
                .map(|argument| self.argument(argument))
                .collect(),
            Some(template) => vec![(Slot::Spread, self.lower(template))],
            None => Vec::new(),
        };
        let line = function.map_or(node.line(), Node::end_line);
        if function.is_some_and(|function| function.field_text("object") == "super") {
            return callee.called(line, arguments).on_base();
        }
        if node.field_text("function") != "super" {
            return callee.called(line, arguments);
        }
        // A base's constructor adds its fields to the same object.
        let built = Form::read("super").called(line, arguments);
        Form::Record(vec![(None, built), (None, callee)])
            .assigned_to(Pattern::place(Form::read("this")))
    }

    pub(super) fn pattern(&mut self, node: Option<Node<'_>>, binding: Binding) -> Pattern {
        let Some(node) = node else {
            return Pattern::Ignore;
        };
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                match (binding, &mut self.hoisted) {
                    (Binding::Parameter, _) => return Pattern::Declare(node.text().into()),
                    (Binding::Let, _) => self.declared.push(node.text().into()),
                    (Binding::Var, Some(hoisted)) => hoisted.push(node.text().into()),
                    _ => {}
                }
                Pattern::place(Form::read(node.text()))
            }
            "rest_pattern" | "parenthesized_expression" => {
                self.pattern(node.first_child(), binding)
            }
            "assignment_pattern" | "object_assignment_pattern" => self
                .pattern(node.field("left"), binding)
                .or_default(Some(self.lower_field(node, "right"))),
            "array_pattern" => {
                let mut position = 0;
                let mut parts = Vec::new();
                for token in node.tokens() {
                    match token.kind() {
                        "," => position += 1,
                        "[" | "]" => {}
                        "rest_pattern" => parts.push((None, self.pattern(Some(token), binding))),
                        _ => {
                            let field = position.to_string().into();
                            parts.push((Some(field), self.pattern(Some(token), binding)));
                        }
                    }
                }
                Pattern::Parts(parts)
            }
            "object_pattern" => {
                let parts = node.children().map(|part| {
                    let key = part.field("key").or(part.field("left")).unwrap_or(part);
                    let field = if part.kind() == "rest_pattern" {
                        None
                    } else {
                        plain_name(key).map(|key| key.text().into())
                    };
                    let target = part.field("value").unwrap_or(part);
                    (field, self.pattern(Some(target), binding))
                });
                Pattern::Parts(parts.collect())
            }
            _ => Pattern::place(self.lower(node)),
        }
    }
}

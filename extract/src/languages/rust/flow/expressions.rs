//! Expressions and patterns.

use flow::{Call, Condition, Form, Jump, Pattern};
use graph::Name;

use super::Lowering;
use crate::languages::rust::identifier;
use crate::lowering::{Lower, items_of, span_of};
use crate::syntax::Node;

/// The fields in which `Ok` or `Some`, and `Err`, keep their values.
const OK: &str = "<ok>";
const ERROR: &str = "<error>";
/// The variable that holds the operand of a `?`.
const OUTCOME: &str = "<outcome>";

/// The field that the standard variant `name` keeps its value in. `?` tells the two apart.
fn outcome_field(name: &str) -> Option<&'static str> {
    match name {
        "Ok" | "Some" => Some(OK),
        "Err" => Some(ERROR),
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
            "scoped_identifier" => Form::Path(dotted(node).into()),
            "string_literal" | "raw_string_literal" => Form::Nothing,
            "field_expression" => self
                .lower_field(node, "value")
                .member(node.field_text("field")),
            "index_expression" => self.indexed(node.first_child(), node.children().nth(1)),
            "reference_expression" | "type_cast_expression" => self.lower_field(node, "value"),
            "parenthesized_expression" | "await_expression" => self.lower_inner(node),
            "unary_expression" if node.has("*") => self.lower_inner(node).pointee(),
            "tuple_expression" => Form::tuple(self.lower_children(node)),
            "struct_expression" => {
                let fields = items_of(node, "body").map(|field| self.field_initializer(field));
                Form::Record(fields.collect())
            }
            "call_expression" => self.call(node),
            "macro_invocation" => self.macro_call(node),
            "assignment_expression" => self
                .lower_field(node, "right")
                .assigned_to(self.place(node.field("left"))),
            // The place may come from a call, as in `*counts.entry(key).or_default() += 1`.
            "compound_assignment_expr" if node.field_text("left").ends_with(')') => {
                let place = self.lower_field(node, "left");
                self.lower_field(node, "right")
                    .assigned_to(Pattern::place(place.item()))
            }
            "compound_assignment_expr" => self.update(node),
            "binary_expression" => self.binary(node),
            "try_expression" => self.question_mark(node),
            "closure_expression" | "async_block" => Form::Closure(Box::new(self.function(node))),
            _ => self.combined(node),
        }
    }

    fn test(&mut self, node: Node<'_>) -> Condition {
        match node.kind() {
            "let_condition" => self
                .lower_field(node, "value")
                .matching(span_of(node), pattern(node.field("pattern"))),
            "let_chain" => {
                let mut all = Condition::Always;
                for part in node.children() {
                    all = all.and(Some(self.condition(Some(part))));
                }
                all
            }
            _ => self.lower(node).tested(span_of(node)),
        }
    }
}

impl Lowering<'_> {
    /// A field of a struct expression. The `..base` has no name.
    fn field_initializer(&mut self, field: Node<'_>) -> (Option<Name>, Form) {
        if field.kind() == "base_field_initializer" {
            return (None, self.lower_inner(field));
        }
        let value = field.children().last();
        let name = field
            .field("field")
            .or(value)
            .map(|name| name.text().into());
        (name, self.lower_optional(value))
    }

    /// `operand?`, which returns the error or goes on with the value.
    fn question_mark(&mut self, node: Node<'_>) -> Form {
        let span = span_of(node);
        let kept = self
            .lower_inner(node)
            .assigned_to(Pattern::Declare(OUTCOME.into()));
        let error = Form::Record(vec![(
            Some(ERROR.into()),
            Form::read(OUTCOME).member(ERROR),
        )]);
        let guard = Form::Guard(
            kept.tested(span.clone()),
            Box::new(error.jump(span, Jump::Return)),
        );
        Form::Sequence(vec![guard, Form::read(OUTCOME).member(OK)])
    }

    fn call(&mut self, node: Node<'_>) -> Form {
        let Some(mut function) = node.field("function") else {
            return Form::Nothing;
        };
        if function.kind() == "generic_function" {
            function = function.field("function").unwrap_or(function);
        }
        let callee = self.lower(function);
        let mut arguments = self.positional(node.field("arguments"));
        if let Some(field) = outcome_field(function.text()) {
            return match arguments.pop() {
                Some((_, value)) => Form::Record(vec![(Some(field.into()), value)]),
                None => Form::Record(Vec::new()),
            };
        }
        match function.kind() {
            "scoped_identifier" => Form::Call(Box::new(Call {
                written: dotted(function).into(),
                line: function.end_line(),
                arguments,
            })),
            // `(self.hook)(…)` calls what a field holds, and no method of that name.
            "parenthesized_expression" => callee.derived().called(function.end_line(), arguments),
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
        "struct_pattern" => {
            let fields = parts().map(|field| {
                let name = field.field_text("name").into();
                let bound = field.field("pattern").or(field.field("name"));
                (Some(name), pattern(bound))
            });
            Pattern::Parts(fields.collect())
        }
        "or_pattern" => pattern(node.first_child()),
        "ref_pattern" | "mut_pattern" | "reference_pattern" => pattern(node.children().last()),
        _ => Pattern::All(parts().map(|part| pattern(Some(part))).collect()),
    }
}

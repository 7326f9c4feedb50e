//! Rust.

use super::{Definition, Shape, assignment, call_of, member_in, plain_items, text};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "identifier" | "type_identifier" | "self" | "crate" | "super" => Shape::Name(node),
        "field_expression" => member_in(node, "value", "field")?,
        // `Router::new()` is what other languages write as `Router()`.
        "scoped_identifier" if node.field_text("name") == "new" => {
            Shape::Wrapper(node.field("path")?)
        }
        "scoped_identifier" => member_in(node, "path", "name")?,
        "call_expression" => {
            let arguments = plain_items(node.field("arguments"));
            Shape::Call(call_of(shape, node.field("function")?, arguments)?)
        }
        "string_literal" | "raw_string_literal" => text(node),
        "macro_invocation" if node.field_text("macro") == "format" => {
            Shape::Format(node.child_of_kind("token_tree")?.first_child()?)
        }
        "let_declaration" => assignment(node.field("pattern"), node.field("value"), false)?,
        "const_item" | "static_item" => assignment(node.field("name"), node.field("value"), false)?,
        "assignment_expression" => assignment(node.field("left"), node.field("right"), false)?,
        "function_item" | "closure_expression" => {
            Shape::Definition(Definition::function(node, Vec::new()))
        }
        "reference_expression" => Shape::Wrapper(node.field("value")?),
        "parenthesized_expression"
        | "await_expression"
        | "try_expression"
        | "generic_function"
        | "generic_type" => Shape::Wrapper(node.first_child()?),
        _ => return None,
    })
}

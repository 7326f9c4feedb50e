//! Go.

use super::{Definition, Shape, assignment, call_of, member_in, plain_items, sum, text};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "identifier" => Shape::Name(node),
        "selector_expression" => member_in(node, "operand", "field")?,
        "call_expression" => {
            let arguments = plain_items(node.field("arguments"));
            Shape::Call(call_of(shape, node.field("function")?, arguments)?)
        }
        "interpreted_string_literal" | "raw_string_literal" => text(node),
        "binary_expression" => sum(node, "+")?,
        "short_var_declaration" | "assignment_statement" => {
            let name = node.field("left")?.first_child();
            assignment(name, node.field("right"), node.has("+="))?
        }
        "var_spec" | "const_spec" => assignment(node.field("name"), node.field("value"), false)?,
        "function_declaration" | "method_declaration" | "func_literal" => {
            Shape::Definition(Definition::function(node, Vec::new()))
        }
        "expression_list" if node.children().count() == 1 => Shape::Wrapper(node.first_child()?),
        "parenthesized_expression" | "unary_expression" => Shape::Wrapper(node.first_child()?),
        _ => return None,
    })
}

//! PHP.

use super::{Call, Definition, Item, Shape, assignment, items, member_in, plain_items, sum, text};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "name" | "variable_name" | "relative_scope" => Shape::Name(node),
        "qualified_name" => Shape::Name(node.children().last()?),
        "member_access_expression" => member_in(node, "object", "name")?,
        "class_constant_access_expression" => {
            let base = node.first_child()?;
            let name = node.children().last()?;
            if name.text() == "class" {
                return Some(Shape::Wrapper(base));
            }
            Shape::Member { base, name }
        }
        "scoped_call_expression" | "member_call_expression" | "function_call_expression" => {
            Shape::Call(Call {
                receiver: node.field("scope").or(node.field("object")),
                name: node.field("name").or(node.field("function"))?,
                arguments: items(node.field("arguments"), item),
            })
        }
        "require_expression" | "require_once_expression" => Shape::Call(Call {
            receiver: None,
            name: node.tokens().next()?,
            arguments: plain_items(Some(node)),
        }),
        "string" | "encapsed_string" => text(node),
        "binary_expression" => sum(node, ".")?,
        "array_creation_expression" => Shape::Items(items(Some(node), item)),
        "assignment_expression" => assignment(node.field("left"), node.field("right"), false)?,
        "augmented_assignment_expression" => {
            assignment(node.field("left"), node.field("right"), true)?
        }
        "const_element" => assignment(node.first_child(), node.children().nth(1), false)?,
        "function_definition" | "method_declaration" | "anonymous_function" | "arrow_function" => {
            Shape::Definition(Definition::function(node, Vec::new()))
        }
        "class_declaration" => Shape::Definition(Definition::class(node, Vec::new())),
        "parenthesized_expression" => Shape::Wrapper(node.first_child()?),
        _ => return None,
    })
}

fn item(node: Node<'_>) -> Option<Item<'_>> {
    let value = node.children().last()?;
    if node.has("=>") {
        return Some(Item::keyed(node.first_child(), value));
    }
    Some(Item::keyed(node.field("name"), value))
}

//! Python.

use super::{
    Definition, Item, Shape, assignment, call_of, decorators, items, member_in, sum, text,
};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "identifier" => Shape::Name(node),
        "attribute" => member_in(node, "object", "attribute")?,
        "call" => {
            let arguments = items(node.field("arguments"), item);
            Shape::Call(call_of(shape, node.field("function")?, arguments)?)
        }
        "string" => text(node),
        "concatenated_string" if node.children().count() == 2 => {
            Shape::Sum(node.first_child()?, node.children().last()?)
        }
        "binary_operator" if node.field_text("operator") == "%" => {
            Shape::Format(node.field("left")?)
        }
        "binary_operator" => sum(node, "+")?,
        "list" | "tuple" | "set" => Shape::Items(items(Some(node), item)),
        "assignment" => assignment(node.field("left"), node.field("right"), false)?,
        "augmented_assignment" => assignment(node.field("left"), node.field("right"), true)?,
        "as_pattern" => assignment(node.field("alias"), node.first_child(), false)?,
        "function_definition" | "lambda" => {
            Shape::Definition(Definition::function(node, decorators(shape, node)))
        }
        "class_definition" => Shape::Definition(Definition::class(node, decorators(shape, node))),
        "parenthesized_expression" | "await" => Shape::Wrapper(node.first_child()?),
        "decorator" => Shape::Annotation,
        _ => return None,
    })
}

fn item(node: Node<'_>) -> Option<Item<'_>> {
    match node.kind() {
        "keyword_argument" => Some(Item::keyed(node.field("name"), node.field("value")?)),
        _ => Some(Item::plain(node)),
    }
}

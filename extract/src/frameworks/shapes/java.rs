//! Java.

use super::{Call, Definition, Item, Shape, assignment, items, member_in, plain_items, sum, text};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "identifier" | "this" => Shape::Name(node),
        "field_access" => member_in(node, "object", "field")?,
        "method_invocation" => Shape::Call(Call {
            receiver: node.field("object"),
            name: node.field("name")?,
            arguments: plain_items(node.field("arguments")),
        }),
        "string_literal" => text(node),
        "binary_expression" => sum(node, "+")?,
        "element_value_array_initializer" => Shape::Items(plain_items(Some(node))),
        "variable_declarator" => assignment(node.field("name"), node.field("value"), false)?,
        "assignment_expression" => {
            assignment(node.field("left"), node.field("right"), node.has("+="))?
        }
        "method_declaration" | "lambda_expression" => {
            Shape::Definition(Definition::function(node, annotations(node)))
        }
        "class_declaration" | "interface_declaration" => {
            Shape::Definition(Definition::class(node, annotations(node)))
        }
        "parenthesized_expression" => Shape::Wrapper(node.first_child()?),
        "annotation" => Shape::Annotation,
        _ => return None,
    })
}

fn annotations(definition: Node<'_>) -> Vec<(Node<'_>, Call<'_>)> {
    let modifiers = definition.child_of_kind("modifiers");
    let mut found = Vec::new();
    for annotation in modifiers.into_iter().flat_map(Node::children) {
        if let Some(written) = annotation.field("name") {
            let call = Call {
                receiver: None,
                name: written.field("name").unwrap_or(written),
                arguments: items(annotation.field("arguments"), item),
            };
            found.push((annotation, call));
        }
    }
    found
}

fn item(node: Node<'_>) -> Option<Item<'_>> {
    match node.kind() {
        "element_value_pair" => Some(Item::keyed(node.field("key"), node.field("value")?)),
        _ => Some(Item::plain(node)),
    }
}

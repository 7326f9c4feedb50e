//! Kotlin.

use super::{Call, Definition, Item, Shape, assignment, call_of, items, plain_items, sum, text};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "identifier" | "this_expression" => Shape::Name(node),
        "navigation_expression" => Shape::Member {
            base: node.first_child()?,
            name: node.children().nth(1)?,
        },
        "call_expression" => {
            let mut arguments = items(node.child_of_kind("value_arguments"), item);
            arguments.extend(node.child_of_kind("annotated_lambda").map(Item::plain));
            Shape::Call(call_of(shape, node.first_child()?, arguments)?)
        }
        "string_literal" => text(node),
        "binary_expression" => sum(node, "+")?,
        "collection_literal" => Shape::Items(plain_items(Some(node))),
        "property_declaration" => {
            let name = node.child_of_kind("variable_declaration")?.first_child();
            let mut from_sign = node.tokens().skip_while(|token| token.kind() != "=");
            assignment(name, from_sign.nth(1), false)?
        }
        "function_declaration" => Shape::Definition(Definition {
            parameters: node.child_of_kind("function_value_parameters"),
            ..Definition::function(node, annotations(node))
        }),
        "class_declaration" => Shape::Definition(Definition::class(node, annotations(node))),
        "parenthesized_expression" => Shape::Wrapper(node.first_child()?),
        "annotation" => Shape::Annotation,
        _ => return None,
    })
}

fn annotations(definition: Node<'_>) -> Vec<(Node<'_>, Call<'_>)> {
    let modifiers = definition.child_of_kind("modifiers");
    let all = modifiers.into_iter().flat_map(Node::children);
    all.filter_map(|annotation| Some((annotation, annotation_call(annotation)?)))
        .collect()
}

fn annotation_call(annotation: Node<'_>) -> Option<Call<'_>> {
    let invocation = annotation
        .child_of_kind("constructor_invocation")
        .unwrap_or(annotation);
    Some(Call {
        receiver: None,
        name: invocation.child_of_kind("user_type")?.children().last()?,
        arguments: items(invocation.child_of_kind("value_arguments"), item),
    })
}

fn item(argument: Node<'_>) -> Option<Item<'_>> {
    let value = argument.children().last()?;
    if argument.has("=") {
        return Some(Item::keyed(argument.first_child(), value));
    }
    Some(Item::plain(value))
}

//! C#.

use super::{
    Call, Definition, Item, Part, Shape, assignment, call_of, items, plain_items, sum, text,
};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "identifier" | "this" => Shape::Name(node),
        "generic_name" => Shape::Name(node.first_child()?),
        "member_access_expression" => Shape::Member {
            base: node.field("expression")?,
            name: without_type_arguments(node.field("name")?),
        },
        "invocation_expression" | "object_creation_expression"
            if !node.has("initializer_expression") =>
        {
            let callee = node.field("function").or(node.field("type"))?;
            let arguments = items(node.field("arguments"), item);
            Shape::Call(call_of(shape, callee, arguments)?)
        }
        "string_literal" | "interpolated_string_expression" => text(node),
        "verbatim_string_literal" => {
            Shape::Text(vec![Part::Literal(node.text().trim_matches(['@', '"']))])
        }
        "binary_expression" => sum(node, "+")?,
        "initializer_expression" | "collection_expression" => Shape::Items(plain_items(Some(node))),
        "variable_declarator" if node.has("=") => {
            assignment(node.field("name"), node.children().last(), false)?
        }
        "assignment_expression" => {
            assignment(node.field("left"), node.field("right"), node.has("+="))?
        }
        "method_declaration" | "local_function_statement" | "lambda_expression" => {
            Shape::Definition(Definition::function(node, attributes(node)))
        }
        "class_declaration" => Shape::Definition(Definition::class(node, attributes(node))),
        "parenthesized_expression"
        | "await_expression"
        | "implicit_array_creation_expression"
        | "collection_element"
        | "expression_element" => Shape::Wrapper(node.first_child()?),
        "attribute_list" => Shape::Annotation,
        _ => return None,
    })
}

fn without_type_arguments(name: Node<'_>) -> Node<'_> {
    name.first_child().unwrap_or(name)
}

fn attributes(definition: Node<'_>) -> Vec<(Node<'_>, Call<'_>)> {
    let parts = definition.children();
    let lists = parts.filter(|part| part.kind() == "attribute_list");
    let mut found = Vec::new();
    for attribute in lists.flat_map(Node::children) {
        if let Some(written) = attribute.field("name") {
            let call = Call {
                receiver: None,
                name: written.field("name").unwrap_or(written),
                arguments: items(attribute.child_of_kind("attribute_argument_list"), item),
            };
            found.push((attribute, call));
        }
    }
    found
}

fn item(argument: Node<'_>) -> Option<Item<'_>> {
    let value = argument.children().last()?;
    Some(Item::keyed(argument.field("name"), value))
}

//! TypeScript and JavaScript.

use super::{
    Definition, Item, Shape, assignment, call_of, decorators, items, member_in, sum, text,
};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "identifier" | "shorthand_property_identifier" | "this" => Shape::Name(node),
        "member_expression" => member_in(node, "object", "property")?,
        "call_expression" | "new_expression" => {
            let callee = node.field("function").or(node.field("constructor"))?;
            let arguments = items(node.field("arguments"), item);
            Shape::Call(call_of(shape, callee, arguments)?)
        }
        "string" | "template_string" => text(node),
        "binary_expression" => sum(node, "+")?,
        "array" | "object" => Shape::Items(items(Some(node), item)),
        "variable_declarator" | "public_field_definition" | "enum_assignment" => {
            assignment(node.field("name"), node.field("value"), false)?
        }
        "field_definition" => assignment(node.field("property"), node.field("value"), false)?,
        "assignment_expression" => assignment(node.field("left"), node.field("right"), false)?,
        "augmented_assignment_expression" => {
            assignment(node.field("left"), node.field("right"), true)?
        }
        "arrow_function" => Shape::Definition(Definition {
            parameters: node.field("parameters").or(node.field("parameter")),
            ..Definition::function(node, Vec::new())
        }),
        "function_declaration" | "function_expression" | "method_definition" => {
            Shape::Definition(Definition::function(node, decorators(shape, node)))
        }
        "class_declaration" | "abstract_class_declaration" | "class" => {
            Shape::Definition(Definition::class(node, decorators(shape, node)))
        }
        "parenthesized_expression"
        | "await_expression"
        | "non_null_expression"
        | "as_expression"
        | "satisfies_expression" => Shape::Wrapper(node.first_child()?),
        "decorator" => Shape::Annotation,
        _ => return None,
    })
}

fn item(node: Node<'_>) -> Option<Item<'_>> {
    match node.kind() {
        "pair" => Some(Item::keyed(node.field("key"), node.field("value")?)),
        "shorthand_property_identifier" => Some(Item::keyed(Some(node), node)),
        _ => Some(Item::plain(node)),
    }
}

//! Ruby.

use super::{Call, Definition, Item, Part, Shape, assignment, items, member_in, sum, text};
use crate::syntax::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    known_shape(node).unwrap_or(Shape::Other)
}

fn known_shape(node: Node<'_>) -> Option<Shape<'_>> {
    Some(match node.kind() {
        "identifier" | "constant" | "self" => Shape::Name(node),
        "scope_resolution" => member_in(node, "scope", "name")?,
        "call" => {
            let mut arguments = items(node.field("arguments"), item);
            arguments.extend(node.field("block").map(Item::plain));
            Shape::Call(Call {
                receiver: node.field("receiver"),
                name: node.field("method")?,
                arguments,
            })
        }
        "string" | "bare_symbol" | "bare_string" => text(node),
        "simple_symbol" => Shape::Text(vec![Part::Literal(node.text().trim_start_matches(':'))]),
        "binary" => sum(node, "+")?,
        "array" | "hash" | "symbol_array" | "string_array" => Shape::Items(items(Some(node), item)),
        "assignment" => assignment(node.field("left"), node.field("right"), false)?,
        "method" | "singleton_method" | "block" | "do_block" | "lambda" => {
            Shape::Definition(Definition::function(node, Vec::new()))
        }
        _ => return None,
    })
}

fn item(node: Node<'_>) -> Option<Item<'_>> {
    match node.kind() {
        "pair" => Some(Item::keyed(node.field("key"), node.field("value")?)),
        _ => Some(Item::plain(node)),
    }
}

//! Recognises the calls and constructors that stand for imports and classes.

use super::{member_parts, string_content};
use crate::languages::common::listed;
use crate::syntax::Node;

/// The module that `node` names, if it is a `require` of a literal.
pub(super) fn required_name(node: Node<'_>) -> Option<&str> {
    if node.kind() != "function_call" || node.field_text("name") != "require" {
        return None;
    }
    listed(node, "arguments").next().and_then(string_content)
}

pub(super) fn is_required(node: Node<'_>) -> bool {
    required_name(node).is_some()
}

/// The module that `node` names, if it is `pcall(require, "name")`.
pub(super) fn protected_require(node: Node<'_>) -> Option<&str> {
    let mut arguments = listed(node, "arguments");
    if node.field_text("name") != "pcall" || arguments.next()?.text() != "require" {
        return None;
    }
    arguments.next().and_then(string_content)
}

/// A call that makes a class.
pub(super) struct MadeClass<'t> {
    pub base: Option<Node<'t>>,
}

/// The table and the metatable of `node`, if it is a call of `setmetatable`.
pub(super) fn metatable_call(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if node.kind() != "function_call" || node.field_text("name") != "setmetatable" {
        return None;
    }
    let mut arguments = listed(node, "arguments");
    arguments.next().zip(arguments.next())
}

/// Recognises `Base:extend()`, `Base:subclass()`, `class(Base)` and `class("Name", Base)`.
pub(super) fn made_class(node: Node<'_>) -> Option<MadeClass<'_>> {
    if node.kind() != "function_call" {
        return None;
    }
    let callee = node.field("name")?;
    let is_path =
        |argument: &Node<'_>| matches!(argument.kind(), "identifier" | "dot_index_expression");
    let base = match member_parts(callee) {
        Some((base, method)) if callee.kind() == "method_index_expression" => {
            // A list has an `extend` too, and is given another list.
            let takes_list = listed(node, "arguments").any(|argument| is_path(&argument));
            if takes_list || !matches!(method.text(), "extend" | "subclass") {
                return None;
            }
            Some(base)
        }
        parts => {
            let last = parts.map_or(callee, |(_, last)| last);
            if !matches!(last.text(), "class" | "Class") {
                return None;
            }
            listed(node, "arguments").find(is_path)
        }
    };
    Some(MadeClass { base })
}

/// The value of the field `name`, if `node` is a constructor that has one.
pub(super) fn field_value<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    if node.kind() != "table_constructor" {
        return None;
    }
    let mut fields = node.children();
    let field = fields.find(|field| key_of(*field).is_some_and(|key| key.text() == name))?;
    field.field("value")
}

/// The name of a constructor's `field`, if it is written out.
pub(super) fn key_of(field: Node<'_>) -> Option<Node<'_>> {
    let key = field.field("name")?;
    if field.has("[") {
        key.field("content")
    } else {
        Some(key)
    }
}

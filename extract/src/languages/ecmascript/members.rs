//! Reading and writing the members of a value, with a dot or in brackets.

use super::strings::{has_literal_start, string_content};
use super::{DECLARED, Walker, is_function, unwrapped};
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::syntax::Node;

impl Walker {
    /// The value of which `access` takes a member.
    pub(super) fn holder_of(&mut self, access: Node<'_>) -> ExprId {
        let Some(object) = access.field("object") else {
            return ExprId::UNKNOWN;
        };
        match object.text() {
            "exports" | "module.exports" => self.own_module(),
            "Array" | "Object" | "Promise" => {
                // The prelude has the static members of `Array` in a type named `Arrays`.
                let shadowing = self.visit(object);
                let global = self.out.built(&format!("{}s", object.text()), Vec::new());
                self.out.first([shadowing, global])
            }
            _ => self.visit(object),
        }
    }

    /// Notes a read of the member `name` of `holder`, which calls its getter if it has one.
    pub(super) fn read_member(&mut self, holder: ExprId, name: Node<'_>) -> ExprId {
        let member = self.out.member(holder, name.text());
        self.out
            .refer_by_name(member, name.text(), Space::Value, name.line());
        member
    }

    /// The field or method `name` that the type of `holder` declares.
    pub(super) fn declared_member(&mut self, holder: ExprId, name: &str) -> ExprId {
        if holder == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        self.out.member(holder, &format!("{DECLARED}{name}"))
    }

    /// Notes that the key `name` of a literal or a type means that member of `holder`.
    pub(super) fn key_of(&mut self, holder: ExprId, name: Node<'_>) -> ExprId {
        let member = self.declared_member(holder, name.text());
        self.out
            .refer_in_context(member, name.text(), Space::Value, name.line());
        member
    }

    /// Notes that `place` gets `value`, if `source`, where that is written, may be a function.
    pub(super) fn store(&mut self, place: ExprId, value: ExprId, source: Node<'_>) {
        let source = unwrapped(source);
        let may_be_function = matches!(
            source.kind(),
            "identifier"
                | "shorthand_property_identifier"
                | "member_expression"
                | "method_definition"
                | "ternary_expression"
                | "binary_expression"
        );
        if may_be_function || is_function(source) {
            self.out.store_function(value, place, source.line());
        }
    }

    /// `value[index]`
    pub(super) fn subscript(&mut self, node: Node<'_>) -> ExprId {
        let holder = self.holder_of(node);
        let item = self.item_of(holder, node.field_text("index").parse().ok());
        if let Some(name) = member_name(node) {
            let member = self.read_member(holder, name);
            return self.out.first([member, item]);
        }
        if let Some(index) = node.field("index") {
            self.visit(index);
            if index.kind() != "number" && !has_literal_start(index) {
                self.out.computed_member(holder);
            }
        }
        item
    }

    /// An item of an array, a record or a tuple.
    pub(super) fn item_of(&mut self, items: ExprId, position: Option<usize>) -> ExprId {
        let any_item = self.out.chain(items, &["at"]);
        let of_tuple = position.map_or(ExprId::UNKNOWN, |position| self.out.held(items, position));
        self.out.first([any_item, of_tuple])
    }

    /// What a loop over `items` gives in each round.
    pub(super) fn element_of(&mut self, items: ExprId) -> ExprId {
        let element = self.item_of(items, None);
        let entries = self.out.chain(items, &["entries"]);
        let entry = self.item_of(entries, None);
        self.out.first([element, entry])
    }
}

/// The name in `value.name` or `value["name"]`.
pub(super) fn member_name(access: Node<'_>) -> Option<Node<'_>> {
    match access.kind() {
        "member_expression" | "nested_identifier" => access.field("property"),
        "subscript_expression" => access.field("index").and_then(string_content),
        _ => None,
    }
}

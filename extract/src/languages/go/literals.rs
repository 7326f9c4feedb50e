//! Composite literals, and the functions that they and assignments store.

use super::Walker;
use super::rules::{ITEM, KEYS};
use crate::facts::ExprId;
use crate::languages::Visit;
use crate::languages::common::{Walk, listed};
use crate::syntax::Node;

impl Walker {
    pub(super) fn composite_literal(&mut self, node: Node<'_>) -> ExprId {
        let written = node.field("type");
        let value = self.value_of_type(written);
        let is_container = written.is_some_and(|written| {
            matches!(
                written.kind(),
                "map_type" | "slice_type" | "array_type" | "implicit_length_array_type"
            )
        });
        if let Some(body) = node.field("body") {
            self.elements(body, value, is_container);
        }
        value
    }

    /// The elements of a literal of the type that `value` has. Unless that is written as a
    /// container, it may be a struct.
    fn elements(&mut self, body: Node<'_>, value: ExprId, is_container: bool) {
        let item = self.range_part(value, ITEM);
        for (position, element) in body.children().enumerate() {
            let field = match element.field("key").and_then(Node::first_child) {
                Some(key) => self.key(key, value, is_container),
                None if is_container => ExprId::UNKNOWN,
                None => self.state.field_at(value, position, element.line()),
            };
            let Some(given) = element.field("value").unwrap_or(element).first_child() else {
                continue;
            };
            if given.kind() == "literal_value" {
                self.elements(given, item, false);
            } else {
                let stored = self.store(given, field);
                let wanted = self.state.out.first([item, field]);
                self.state.out.convert(stored, wanted, given.line());
            }
        }
    }

    /// Visits the `key` of an element of `value`, and returns the field that it may name.
    fn key(&mut self, key: Node<'_>, value: ExprId, is_container: bool) -> ExprId {
        match key.kind() {
            "identifier" if !is_container => {
                let keys = format!("{KEYS}{}", self.state.namespace);
                let holder = self.state.out.member(value, &keys);
                return self.state.member(holder, Some(key));
            }
            "literal_value" => {
                let key_value = self.range_part(value, 0);
                self.elements(key, key_value, false);
            }
            _ => {
                self.visit(key);
            }
        }
        ExprId::UNKNOWN
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) {
        let mut rights = listed(node, "right");
        let places: Vec<_> = listed(node, "left")
            .map(|left| (left, self.visit(left)))
            .collect();
        for ((left, place), right) in places.into_iter().zip(&mut rights) {
            let stored = if self.state.is_local(left) {
                self.visit(right)
            } else {
                self.store(right, place)
            };
            self.state.out.convert(stored, place, right.line());
        }
        self.visit_all(rights);
    }

    /// Visits `given`, which is put into `place`, and returns its value.
    fn store(&mut self, given: Node<'_>, place: ExprId) -> ExprId {
        let value = self.visit(given);
        if matches!(given.kind(), "identifier" | "selector_expression")
            && !self.state.is_local(given)
        {
            self.state.out.store_function(value, place, given.line());
        }
        value
    }
}

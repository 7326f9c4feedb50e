//! Patterns, which take values apart and bind the pieces.

use super::{ITERATOR, Walker, plain_name};
use crate::builder::Binding;
use crate::facts::{ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

/// What a pattern takes apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// Each key reads a member.
    Value,
    /// Each key imports a name.
    Module,
}

impl Walker {
    /// Collects the names in `pattern`, each with its part of `value`.
    pub(super) fn destructure<'t>(
        &mut self,
        pattern: Node<'t>,
        value: ExprId,
        source: Source,
        parts: &mut Vec<(Node<'t>, ExprId)>,
    ) {
        match pattern.kind() {
            "identifier" => parts.push((pattern, value)),
            "member_expression" | "subscript_expression" => {
                self.assign_to(pattern);
            }
            "shorthand_property_identifier_pattern" => {
                let property = self.property_at(pattern, value, source);
                parts.push((pattern, property));
            }
            "pair_pattern" => {
                if let Some((key, inner)) = pattern.field("key").zip(pattern.field("value")) {
                    let property = self.property_at(key, value, source);
                    if matches!(source, Source::Module) && inner.kind() == "identifier" {
                        self.out.note_alias(property, inner.text(), inner.line());
                    }
                    self.destructure(inner, property, source, parts);
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                self.visit_field(pattern, "right");
                if let Some(inner) = pattern.field("left") {
                    self.destructure(inner, value, source, parts);
                }
            }
            "object_pattern" => {
                for inner in pattern.children() {
                    self.destructure(inner, value, source, parts);
                }
            }
            "array_pattern" => {
                self.out
                    .call_member_implicitly(value, ITERATOR, pattern.line());
                // Commas give the position, because a pattern may leave holes.
                let mut position = 0;
                for token in pattern.tokens() {
                    position += usize::from(token.kind() == ",");
                    let item = self.item_of(value, Some(position));
                    self.destructure(token, item, Source::Value, parts);
                }
            }
            _ => {
                for inner in pattern.children() {
                    self.destructure(inner, ExprId::UNKNOWN, Source::Value, parts);
                }
            }
        }
    }

    /// The property of `value` that a pattern takes by `key`.
    fn property_at(&mut self, key: Node<'_>, value: ExprId, source: Source) -> ExprId {
        match (plain_name(key), source) {
            (Some(name), Source::Value) => self.read_member(value, name),
            (Some(name), Source::Module) => self.imported_name(value, name),
            (None, _) => {
                self.visit(key);
                self.out.computed_member(value);
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn bind_pattern(&mut self, pattern: Node<'_>, value: ExprId, binding: Binding) {
        let mut parts = Vec::new();
        self.destructure(pattern, value, Source::Value, &mut parts);
        for (name, value) in parts {
            self.out
                .bind_local(name.text(), Spaces::VALUE, value, binding);
        }
    }

    pub(super) fn loop_or_catch(&mut self, node: Node<'_>) {
        let items = self.visit_field(node, "right");
        let mut item = ExprId::UNKNOWN;
        if node.has("of") {
            item = self.element_of(items);
            let mut iterator = self.out.member(items, ITERATOR);
            if node.has("await") {
                let preferred = self.out.member(items, "[Symbol.asyncIterator]");
                iterator = self.out.first([preferred, iterator]);
            }
            self.out
                .call_implicitly(iterator, Space::Value, node.line());
            let stepped = self.out.result(iterator, Vec::new());
            self.out
                .call_member_implicitly(stepped, "next", node.line());
        }
        for part in node.children().filter(|part| part.role() != "right") {
            match part.role() {
                "left" | "parameter" => self.bind_pattern(part, item, Binding::Hoisted),
                _ => {
                    self.visit(part);
                }
            }
        }
    }
}

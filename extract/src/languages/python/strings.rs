//! Names that stand in strings.

use graph::EdgeKind;

use super::{Walker, last_name, string_content};
use crate::facts::{Expr, ExprId, Space};
use crate::languages::Visit;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn string(&mut self, node: Node<'_>) {
        if let Some(content) = string_content(node) {
            self.dotted_path(content);
            let before_field = content.text().split(['%', '{']).next().unwrap_or_default();
            if before_field.len() < content.text().len() {
                self.out.string_prefix(before_field);
            }
            return self.out.string(content.text());
        }
        for (position, part) in node.children().enumerate() {
            match part.kind() {
                // The first child is the opening quote.
                "string_content" if position == 1 && !part.text().contains('(') => {
                    self.out.string_prefix(part.text());
                }
                "string_content" => self.out.string(part.text()),
                "interpolation" => self.interpolation(part),
                _ => {}
            }
        }
    }

    fn interpolation(&mut self, node: Node<'_>) {
        for part in node.children() {
            let value = self.visit(part);
            if part.role() == "expression" {
                let is_repr = node.field_text("type_conversion") == "!r";
                let method = if is_repr { "__repr__" } else { "__str__" };
                self.out.call_member_implicitly(value, method, node.line());
            }
        }
    }

    /// Notes the start of a name that `sum`, such as `"visit_" + kind`, builds.
    pub(super) fn note_built_name(&mut self, sum: Node<'_>) {
        if let Some(content) = sum.field("left").and_then(string_content) {
            self.out.string_prefix(content.text());
        }
    }

    /// Notes what a string such as `"shop.cart.Cart"` or `"shop.cli:main"` names, as in settings,
    /// entry points and `mock.patch`.
    fn dotted_path(&mut self, content: Node<'_>) {
        let text = content.text();
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && part.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let Some((top, rest)) = text.split_once(['.', ':']) else {
            return;
        };
        if !text.split(['.', ':']).all(is_name) {
            return;
        }
        let mut named = self.out.expr(Expr::Import(top.into()));
        for name in rest.split(['.', ':']) {
            named = self.out.member(named, name);
        }
        self.out
            .guess(EdgeKind::References, named, Space::Value, content.line());
        self.out.may_load(named);
    }

    /// Notes the member that a call such as `getattr(value, "name")` uses.
    pub(super) fn reflection(
        &mut self,
        function: Node<'_>,
        arguments: Node<'_>,
        values: &[ExprId],
    ) {
        let name = last_name(function).map_or("", Node::text);
        let takes_a_name = matches!(name, "getattr" | "setattr" | "hasattr" | "delattr")
            || function.text().ends_with("patch.object");
        if !takes_a_name {
            return;
        }
        let (Some(&object), Some(written)) = (values.first(), arguments.children().nth(1)) else {
            return;
        };
        if let Some(content) = string_content(written) {
            let member = self.out.member(object, content.text());
            self.out
                .refer_by_name(member, content.text(), Space::Value, content.line());
        } else if name == "getattr" && !has_literal_start(written) {
            self.out.computed_member(object);
        }
    }
}

/// Whether the name that `node` builds starts with text, which narrows it down.
fn has_literal_start(node: Node<'_>) -> bool {
    let text = node.text().trim_start_matches('f');
    let inside = text.strip_prefix(['"', '\'']);
    inside.is_some_and(|inside| inside.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}

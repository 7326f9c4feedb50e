//! Properties, and the magic methods that the syntax calls.

use graph::SymbolKind;

use super::Walker;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Home, VisitValues, Walk, listed_in, unquoted};
use crate::syntax::Node;

impl Walker {
    /// Defines the property `element`, which stands in `whole`.
    pub(super) fn property(&mut self, element: Node<'_>, whole: Node<'_>) {
        let value = self.value_of_type(whole.field("type"));
        let (Home::Class, Some(name)) = (self.state.home, element.field("name")) else {
            return;
        };
        let hooks = whole.child_of_kind("property_hook_list");
        let kind = if hooks.is_some() {
            SymbolKind::Property
        } else {
            SymbolKind::Field
        };
        let Some(property) = self.state.variable(name, kind, whole, value) else {
            return;
        };
        self.annotate(property.owner, whole);
        let start = self.state.out.mark();
        self.visit_field(whole, "attributes");
        self.visit_field(element, "default_value");
        self.state
            .out
            .give_initialiser(start, std::slice::from_ref(&property));
        for hook in listed_in(whole, "property_hook_list") {
            self.inside(&property, hook, Home::Scope, |this| {
                this.visit_all(hook.field("body"))
            });
        }
    }

    /// `$object->name`, which calls `magic` if there is no such property.
    pub(super) fn property_access(&mut self, node: Node<'_>, magic: &str) -> ExprId {
        let object = self.visit_field(node, "object");
        let Some(name) = node.field("name") else {
            return ExprId::UNKNOWN;
        };
        if name.kind() != "name" {
            self.visit(name);
            self.state.out.computed_member(object);
            return ExprId::UNKNOWN;
        }
        let property = self.state.out.member(object, &format!("${}", name.text()));
        self.state
            .out
            .refer_by_name(property, name.text(), Space::Value, name.line());
        self.fall_back(object, property, magic, name.line());
        property
    }

    /// Notes a call of the method `magic` of `object`, for the case that `member` doesn't exist.
    pub(super) fn fall_back(&mut self, object: ExprId, member: ExprId, magic: &str, line: u32) {
        let magic = self.state.out.member(object, magic);
        let either = self.state.out.first([member, magic]);
        self.state.out.call_implicitly(either, Space::Value, line);
    }

    /// `$object[key]`, which calls `method` on an `ArrayAccess`.
    pub(super) fn subscript(&mut self, node: Node<'_>, method: &str) -> ExprId {
        let object = self.first_value(node);
        self.state.call_method(object, method, &[], node.line())
    }

    pub(super) fn binary(&mut self, node: Node<'_>) {
        let joins_strings = node.field_text("operator") == ".";
        for operand in node.children() {
            let value = self.visit(operand);
            if !joins_strings {
                continue;
            }
            self.state
                .call_method(value, "__toString", &[], operand.line());
            if operand.role() == "left" && operand.kind().ends_with("string") {
                self.state.out.string_prefix(unquoted(operand));
            }
        }
    }

    /// Notes the constructor that `call` runs to make `object`, and the properties that its named
    /// arguments set.
    pub(super) fn call_constructor(&mut self, object: ExprId, call: Node<'_>) {
        self.state
            .call_method(object, "__construct", &[], call.line());
        for name in listed_in(call, "arguments").filter_map(|argument| argument.field("name")) {
            self.state
                .guess_field(object, &format!("${}", name.text()), name.line());
        }
    }
}

//! The methods that Ruby's syntax calls: operators, setters and patterns.

use super::Walker;
use crate::facts::{ExprId, SETTER, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, unquoted};
use crate::syntax::Node;

impl Walker {
    /// A unary or binary operation.
    pub(super) fn operation(&mut self, node: Node<'_>) {
        let receiver = self.first_value(node);
        let operator = node.field_text("operator");
        // Ruby derives some operators from others.
        let names: &[&str] = match (node.kind(), operator) {
            (_, "&&" | "||" | "and" | "or" | "defined?") => return,
            ("unary", "-") => &["-@"],
            ("unary", "+") => &["+@"],
            (_, "!=") => &[operator, "=="],
            (_, "<" | ">" | "<=" | ">=" | "==") => &[operator, "<=>"],
            _ => &[operator],
        };
        let methods: Vec<_> = names
            .iter()
            .map(|name| self.state.out.member(receiver, name))
            .collect();
        let method = self.state.out.first(methods);
        self.state.call_unnamed(method, &[], node.line());
        if let Some(left) = node.field("left")
            && left.kind() == "string"
        {
            self.state.out.string_prefix(unquoted(left));
        }
    }

    /// Walks `target`, which is `holder.name` or `holder[key]`, and returns that holder.
    pub(super) fn holder_of(&mut self, target: Node<'_>) -> ExprId {
        match target.field("receiver") {
            Some(receiver) => self.visit(receiver),
            None => self.first_value(target),
        }
    }

    /// Notes the call that an assignment to such a `target` makes.
    pub(super) fn call_setter(&mut self, target: Node<'_>, holder: ExprId) {
        let Some(name) = target.field("method") else {
            self.state.call_method(holder, "[]=", &[], target.line());
            return;
        };
        let setter = [name.text(), SETTER].concat();
        let callee = self.state.out.member(holder, &setter);
        self.state
            .out
            .call(callee, &setter, Space::Value, name.line());
    }

    /// `target += value` and the like, which read the target and then write it.
    pub(super) fn update(&mut self, node: Node<'_>) -> ExprId {
        let value = self.visit_field(node, "right");
        let Some(target) = node.field("left") else {
            return value;
        };
        if !matches!(target.kind(), "call" | "element_reference") {
            if self.state.is_local(target) {
                let old = self.visit(target);
                let operator = node.field_text("operator").trim_end_matches('=');
                self.state.call_method(old, operator, &[], node.line());
            }
            self.bind(target, value);
            return value;
        }
        let holder = self.holder_of(target);
        match target.field("method") {
            Some(name) => {
                let getter = self.state.callee(Some(holder), name);
                self.state
                    .out
                    .call(getter, name.text(), Space::Value, name.line());
            }
            None => self
                .state
                .out
                .call_member_implicitly(holder, "[]", target.line()),
        }
        self.call_setter(target, holder);
        value
    }

    /// `Class(name:)` or `Class[a, b]` after `in`.
    pub(super) fn pattern(&mut self, node: Node<'_>) {
        let class = self.visit_field(node, "class");
        let object = self.state.out.instance(class);
        let method = if node.kind() == "hash_pattern" {
            "deconstruct_keys"
        } else {
            "deconstruct"
        };
        self.state.call_method(object, method, &[], node.line());
        for part in node.children().filter(|part| part.role() != "class") {
            let key = part.field("key");
            if let Some(key) = key {
                self.state.guess_method(object, key.text(), key.line());
            }
            match part.field("value").or(key).unwrap_or(part) {
                name if matches!(name.kind(), "identifier" | "hash_key_symbol") => {
                    self.state.local(Some(name), ExprId::UNKNOWN);
                }
                inner => self.visit_all([inner]),
            }
        }
    }
}

//! Exported values that no declaration names, as in `exports.x = …` and `export default …`.

use graph::SymbolKind;

use super::expressions::required_specifier;
use super::functions::Naming;
use super::{Storage, Walker, is_function, unwrapped};
use crate::builder::{Container, Definition};
use crate::declaration::Slot;
use crate::facts::ExprId;
use crate::languages::common::signature_end;
use crate::syntax::Node;

impl Walker {
    /// The value of `module.exports = …` or `export = …`. An object there is a list of exports.
    pub(super) fn exported_whole(&mut self, value: Node<'_>, whole: Node<'_>) -> ExprId {
        let inner = unwrapped(value);
        if inner.kind() == "object" {
            return self.value_as(ExprId::UNKNOWN, value, Storage::Exported);
        }
        self.exported_value(value, inner.field("name"), whole)
    }

    /// The value of an export. It becomes a symbol under `name`, unless it only hands another on.
    pub(super) fn exported_value(
        &mut self,
        value: Node<'_>,
        name: Option<Node<'_>>,
        whole: Node<'_>,
    ) -> ExprId {
        let inner = unwrapped(value);
        if is_function(inner) {
            self.expected = self.assertions_around(value);
            return self
                .named_function(inner, Naming::function(name, whole))
                .expr;
        }
        if inner.kind() == "class" {
            self.assertions_around(value);
            return self.class(inner, name, whole).expr;
        }
        // In `var app = module.exports = make()`, the variable owns the value already.
        if !self.is_top_level || self.initialized.is_some() || makes_no_value(inner) {
            return self.value_as(ExprId::UNKNOWN, value, Storage::Stored);
        }
        self.exported_constant(value, name, whole)
    }

    fn exported_constant(
        &mut self,
        value: Node<'_>,
        name: Option<Node<'_>>,
        whole: Node<'_>,
    ) -> ExprId {
        // The label keeps the id apart from that of `x` in `exports.x = wrap(x)`.
        let exports = Container {
            name: "".into(),
            label: "exports".into(),
        };
        let is_assigned = whole.kind() != "export_statement";
        let body = signature_end(whole, Some(value));
        let constant = self.out.define(Definition {
            container: is_assigned.then_some(&exports),
            ..Self::definition(name, SymbolKind::Constant, whole, body)
        });
        let start = self.out.mark();
        let held = self.value_as(ExprId::UNKNOWN, value, Storage::Stored);
        if name.is_none()
            && let Some(group) = self.group_of_file()
        {
            self.register_group(&group, value, held);
        }
        self.out.describe(&constant.id, Slot::Holds, "", held);
        self.out
            .give_initialiser(start, std::slice::from_ref(&constant));
        constant.expr
    }
}

/// Whether `value` is another name for something, or a placeholder such as `void 0`.
fn makes_no_value(value: Node<'_>) -> bool {
    match value.kind() {
        "identifier" | "member_expression" | "assignment_expression" | "undefined" => true,
        "unary_expression" => value.has("void"),
        "call_expression" => required_specifier(value).is_some(),
        _ => false,
    }
}

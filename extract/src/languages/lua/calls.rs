//! Calls of functions, of methods and of tables.

use super::idioms::{metatable_call, protected_require, required_name};
use super::{Walker, member_parts};
use crate::facts::{CALL, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, listed};
use crate::syntax::Node;

impl Walker {
    pub(super) fn call(&mut self, node: Node<'_>) -> ExprId {
        if let Some(module) = required_name(node) {
            return self.require(module, node.line());
        }
        if let Some(module) = protected_require(node) {
            self.require(module, node.line());
            return ExprId::UNKNOWN;
        }
        if let Some((target, metatable)) = metatable_call(node) {
            return self.metatable_assignment(target, metatable);
        }
        let Some(written) = node.field("name") else {
            return self.first_value(node);
        };
        let mut receiver = ExprId::UNKNOWN;
        let (callee, name, line) = match member_parts(written) {
            Some((table, key)) => {
                receiver = self.visit(table);
                let member = self.state.out.member(receiver, key.text());
                (member, key.text(), key.line())
            }
            None if written.kind() == "identifier" => {
                let named = self.state.out.name(written.text(), Space::Value);
                (named, written.text(), written.line())
            }
            None => (self.visit(written), "", written.end_line()),
        };
        let mut arguments = listed(node, "arguments");
        let first_argument = self.visit_optional(arguments.next());
        self.visit_all(arguments);

        let out = &mut self.state.out;
        out.call(callee, name, Space::Value, line);
        out.call_member_implicitly(callee, CALL, line);
        let result = out.result(callee, Vec::new());
        match name {
            "assert" if receiver == ExprId::UNKNOWN => first_argument,
            // The `new` of a library's class makes an instance as calling the class does.
            "new" if written.kind() == "method_index_expression" => {
                let initialiser = out.member(receiver, CALL);
                let called = out.first([callee, initialiser]);
                out.call_implicitly(called, Space::Value, line);
                let instance = out.instance(receiver);
                out.first([result, instance])
            }
            _ => result,
        }
    }
}

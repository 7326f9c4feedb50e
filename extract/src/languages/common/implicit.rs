//! Calls that the syntax makes without naming what it calls.

use super::state::WalkerState;
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};

impl WalkerState {
    /// Notes that the syntax calls one of `methods` with `arguments`, and returns the result.
    pub fn call_unnamed(&mut self, methods: ExprId, arguments: &[ExprId], line: u32) -> ExprId {
        if methods == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        if !self.rules.has_overloads {
            self.out.call_implicitly(methods, Space::Value, line);
            return self.out.result(methods, arguments.to_vec());
        }
        let arguments = &arguments[..arguments.len().min(MOST_COMPARED_ARGUMENTS)];
        let chosen = self.out.expr(Expr::Overload(methods, arguments.to_vec()));
        // Such a call is never listed as unresolved, so any overload counts if none is chosen.
        let called = self.out.first([chosen, methods]);
        self.out.call_implicitly(called, Space::Method, line);
        self.out.result(chosen, arguments.to_vec())
    }

    /// The same for the method `name` of `receiver`.
    pub fn call_method(
        &mut self,
        receiver: ExprId,
        name: &str,
        arguments: &[ExprId],
        line: u32,
    ) -> ExprId {
        let methods = self.out.member(receiver, name);
        self.call_unnamed(methods, arguments, line)
    }

    /// Notes that the constructor of the present type's base runs with no arguments.
    pub fn call_base_constructor(&mut self, line: u32) {
        let base = self.base();
        let constructors = self.out.member(base, CONSTRUCTOR);
        let chosen = self.out.expr(Expr::Overload(constructors, Vec::new()));
        self.out.call_implicitly(chosen, Space::Method, line);
    }

    /// Notes a loop over `items`, which calls `start` on it and each of `steps` on what that gives.
    pub fn iterate(&mut self, items: ExprId, start: &str, steps: &[&str], line: u32) {
        let iterator = self.call_method(items, start, &[], line);
        for step in steps {
            self.call_method(iterator, step, &[], line);
        }
    }
}

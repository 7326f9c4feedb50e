//! The methods of standard traits that the syntax calls: operators, indexing, loops and `?`.

use graph::EdgeKind;

use super::Walker;
use super::impls::{ARITHMETIC, BORROWING_INTO_ITER};
use super::members::DEREF;
use crate::builder::text;
use crate::facts::{Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::VisitValues;
use crate::link::PRELUDE_MODULE;
use crate::syntax::Node;

/// What is done to a place such as `*x` or `x[i]`.
#[derive(Clone, Copy)]
pub(super) enum Access {
    Read,
    Write,
}

impl Walker<'_> {
    /// Notes a call of `method` on `receiver`. Of several impls, `argument` picks one if it can.
    fn call_with(&mut self, receiver: ExprId, method: &str, argument: ExprId, line: u32) -> ExprId {
        let all = self.out.member(receiver, method);
        // A derived comparison has no method, and must not lose to one for another type.
        let candidates = if method.starts_with("Partial") {
            self.or_nothing(all)
        } else {
            all
        };
        let fitting = self.out.expr(Expr::Overload(candidates, vec![argument]));
        let called = self.out.first([fitting, all]);
        self.out.call_implicitly(called, Space::Value, line);
        called
    }

    /// `methods`, and a standard function that is chosen where none of them fits the argument.
    fn or_nothing(&mut self, methods: ExprId) -> ExprId {
        if methods == ExprId::UNKNOWN {
            return methods;
        }
        let prelude = self.out.standard(PRELUDE_MODULE, Vec::new());
        let identity = self.out.member(prelude, "identity");
        self.out.expr(Expr::Either(vec![methods, identity]))
    }

    /// Notes that outside code may go on to run `method` of `receiver`, as an executor polls a
    /// future. That is a use, and no call that is made here.
    pub(super) fn hand_to(&mut self, receiver: ExprId, method: &str, line: u32) {
        let method = self.out.member(receiver, method);
        self.out
            .guess(EdgeKind::References, method, Space::Value, line);
    }

    pub(super) fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = self.visit_field(node, "left");
        let right = self.visit_field(node, "right");
        let line = node.field("operator").unwrap_or(node).line();
        let method = match node.field_text("operator") {
            "==" | "!=" => "PartialEq::eq",
            "<" | "<=" | ">" | ">=" => "PartialOrd::partial_cmp",
            operator => {
                let Some(name) = arithmetic_trait(operator) else {
                    return ExprId::UNKNOWN;
                };
                let method = format!("{name}::{}", name.to_lowercase());
                let called = self.call_with(left, &method, right, line);
                return self.out.result(called, vec![right]);
            }
        };
        self.call_with(left, method, right, line);
        ExprId::UNKNOWN
    }

    pub(super) fn compound_assignment(&mut self, node: Node<'_>) {
        let left = self.written_place(node.field("left"));
        let right = self.visit_field(node, "right");
        if let Some(name) = arithmetic_trait(node.field_text("operator").trim_end_matches('=')) {
            let method = format!("{name}Assign::{}_assign", name.to_lowercase());
            self.call_with(left, &method, right, node.line());
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) {
        let place = self.written_place(node.field("left"));
        self.visit_field(node, "right");
        self.store(place, node.field("right"));
    }

    /// The value of a place that is assigned to, or borrowed with `&mut`.
    pub(super) fn written_place(&mut self, place: Option<Node<'_>>) -> ExprId {
        match place {
            Some(place) if place.kind() == "index_expression" => self.index(place, Access::Write),
            Some(place) if place.kind() == "unary_expression" => self.unary(place, Access::Write),
            _ => self.visit_optional(place),
        }
    }

    pub(super) fn index(&mut self, node: Node<'_>, access: Access) -> ExprId {
        let base = self.visit_optional(node.first_child());
        let index = self.visit_optional(node.children().nth(1));
        let method = match access {
            Access::Read => "Index::index",
            Access::Write => "IndexMut::index_mut",
        };
        self.call_with(base, method, index, node.end_line());
        if node.has("range_expression") {
            return base;
        }
        self.out.chain(base, &["index"])
    }

    pub(super) fn unary(&mut self, node: Node<'_>, access: Access) -> ExprId {
        let operand = node.first_child();
        let value = self.visit_optional(operand);
        if !node.has("*") {
            let method = if node.has("!") {
                "Not::not"
            } else {
                "Neg::neg"
            };
            self.out.call_member_implicitly(value, method, node.line());
            return value;
        }
        // Types are kept without their references, so a star may only be taking one off.
        if !operand.is_some_and(|operand| self.is_borrowed(operand)) {
            let method = match access {
                Access::Read => "Deref::deref",
                Access::Write => "DerefMut::deref_mut",
            };
            self.out.call_member_implicitly(value, method, node.line());
        }
        // One star takes off the reference, so a second goes through `Deref`.
        if operand.is_some_and(|operand| operand.text().starts_with('*')) {
            return self.out.member(value, DEREF);
        }
        self.out.unwrapped(value, "Pointer")
    }

    /// Notes it if a parameter or a `let` binds a reference.
    pub(super) fn note_borrow(&mut self, binding: Node<'_>) {
        let written = binding.field("type").or(binding.field("value"));
        if written.is_some_and(|written| written.text().starts_with('&')) {
            self.borrowed
                .insert(text::name(binding.field_text("pattern")));
        }
    }

    /// Whether `node` is known to be a reference. `self` nearly always is.
    fn is_borrowed(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "self" | "reference_expression" => true,
            "identifier" => self.borrowed.contains(node.text()),
            _ => false,
        }
    }

    /// Notes the calls of the loop `node` over `items`.
    pub(super) fn iterate(&mut self, node: Node<'_>, items: ExprId) {
        let line = node.line();
        let mut into_iter = self.out.member(items, "IntoIterator::into_iter");
        if node
            .field("value")
            .is_some_and(|value| self.is_borrowed(value))
        {
            let of_reference = self.out.member(items, BORROWING_INTO_ITER);
            into_iter = self.out.first([of_reference, into_iter]);
        }
        self.out.call_implicitly(into_iter, Space::Value, line);
        let made = self.out.result(into_iter, Vec::new());
        let iterator = self.out.first([made, items]);
        self.out
            .call_member_implicitly(iterator, "Iterator::next", line);
    }

    /// Runs `walk` on the body of a function or closure that gives `returned`.
    pub(super) fn returning(
        &mut self,
        returned: ExprId,
        walk: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let error = self.out.held(returned, 1);
        let conversions = self.out.member(error, "From::from");
        // An error that has the right type already is handed on as it is.
        let conversions = self.or_nothing(conversions);
        let outer = std::mem::replace(&mut self.conversions, conversions);
        let value = walk(self);
        self.conversions = outer;
        value
    }

    /// `result?`
    pub(super) fn question_mark(&mut self, node: Node<'_>) -> ExprId {
        let result = self.last_value(node);
        let error = self.out.held(result, 1);
        let conversion = self.out.expr(Expr::Overload(self.conversions, vec![error]));
        self.out
            .call_implicitly(conversion, Space::Value, node.end_line());
        self.out.held(result, 0)
    }

    /// Notes what the standard method `name` hands its work to, given its type arguments.
    pub(super) fn standard_method(&mut self, receiver: ExprId, name: Node<'_>, types: &[ExprId]) {
        let (implementor, method) = match (name.text(), types) {
            ("to_string", _) => (receiver, "Display::fmt"),
            ("into", _) => return self.hand_to(receiver, "Into::into", name.line()),
            ("parse", [parsed]) => (self.out.instance(*parsed), "FromStr::from_str"),
            _ => return,
        };
        self.out
            .call_member_implicitly(implementor, method, name.line());
    }
}

fn arithmetic_trait(operator: &str) -> Option<&'static str> {
    let found = ARITHMETIC.iter().find(|(known, _)| *known == operator);
    found.map(|(_, name)| *name)
}

//! What the syntax calls: operators, indexers, delegates, `using` and `foreach`.

use super::vocabulary::{EXPLICIT, INDEXER};
use super::{Walker, operands};
use crate::facts::{Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, unquoted};
use crate::syntax::Node;

impl Walker {
    /// A unary or binary operation.
    pub(super) fn operation(&mut self, node: Node<'_>) -> ExprId {
        self.visit_directives(node);
        let values: Vec<_> = operands(node).map(|operand| self.visit(operand)).collect();
        let operator = match node.kind() {
            "binary_expression" => node.field_text("operator"),
            "prefix_unary_expression" => node.tokens().next().map_or("", Node::text),
            _ => node.tokens().last().map_or("", Node::text),
        };
        if let Some(left) = node.field("left")
            && left.kind() == "string_literal"
        {
            self.state.out.string_prefix(unquoted(left));
        }
        if node.kind() != "postfix_unary_expression" {
            let overloaded = self.call_operator(operator, &values, node.line());
            let built_in = self.built_in_result(operator, &values);
            return self.state.out.first([overloaded, built_in]);
        }
        // After a value, `!` only says that it isn't null.
        if operator != "!" {
            self.call_operator(operator, &values, node.line());
        }
        values.first().copied().unwrap_or(ExprId::UNKNOWN)
    }

    /// An operator is a static method of the type of one of its `operands`.
    fn call_operator(&mut self, operator: &str, operands: &[ExprId], line: u32) -> ExprId {
        if matches!(operator, "" | "&&" | "||" | "??") {
            return ExprId::UNKNOWN;
        }
        let methods = operands
            .iter()
            .map(|operand| self.state.out.member(*operand, operator))
            .collect();
        let methods = self.state.out.expr(Expr::Either(methods));
        self.state.call_unnamed(methods, operands, line)
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return self.last_value(node);
        };
        if matches!(left.kind(), "declaration_expression" | "tuple_expression") {
            let value = self.visit(right);
            self.deconstruct(left, value);
            return value;
        }
        let place = self.visit(left);
        let value = self.visit_as(right, place);
        let operator = node.field_text("operator").trim_end_matches('=');
        self.call_operator(operator, &[place, value], node.line());
        if operator != "-" && !self.state.is_local(left) {
            self.store(right, value, place);
        }
        value
    }

    /// Notes that `given`, whose value is `value`, is put into `place`, if it may name a method.
    pub(super) fn store(&mut self, given: Node<'_>, value: ExprId, place: ExprId) {
        if matches!(given.kind(), "identifier" | "member_access_expression")
            && !self.state.is_local(given)
        {
            self.state.out.store_function(value, place, given.line());
        }
    }

    /// Notes a use of the indexer of `base`, and returns it.
    pub(super) fn index(&mut self, base: ExprId, line: u32) -> ExprId {
        let indexer = self.state.out.member(base, INDEXER);
        self.state.out.call_implicitly(indexer, Space::Value, line);
        indexer
    }

    /// Notes a call of the method `name` of `value`, which may implement an interface explicitly.
    fn call_for_interface(&mut self, value: ExprId, name: &str, line: u32) -> ExprId {
        let public = self.state.out.member(value, name);
        let explicit = self.state.out.member(value, &[EXPLICIT, name].concat());
        let methods = self.state.out.first([public, explicit]);
        self.state.call_unnamed(methods, &[], line)
    }

    /// Notes what `foreach` calls on `items`.
    pub(super) fn enumerate(&mut self, items: ExprId, line: u32) {
        for (start, step) in [
            ("GetEnumerator", "MoveNext"),
            ("GetAsyncEnumerator", "MoveNextAsync"),
        ] {
            let enumerator = self.call_for_interface(items, start, line);
            self.call_for_interface(enumerator, step, line);
            self.state
                .out
                .call_member_implicitly(enumerator, "Current", line);
        }
    }

    /// A `using` statement or declaration, which disposes of its values.
    pub(super) fn dispose(&mut self, node: Node<'_>) {
        let method = if node.has("await") {
            "DisposeAsync"
        } else {
            "Dispose"
        };
        for part in node.children() {
            let value = self.visit(part);
            if part.role() == "body" {
                continue;
            }
            self.call_for_interface(value, method, part.line());
            for declarator in part
                .children()
                .filter(|child| child.kind() == "variable_declarator")
            {
                let variable = self
                    .state
                    .out
                    .name(declarator.field_text("name"), Space::Value);
                self.call_for_interface(variable, method, declarator.line());
            }
        }
    }

    /// `$"start{value}"`
    pub(super) fn interpolate(&mut self, node: Node<'_>) {
        self.state.note_string(unquoted(node));
        for part in node.children().flat_map(Node::children) {
            let value = self.visit(part);
            let method = self.state.out.member(value, "ToString");
            let chosen = self.state.out.expr(Expr::Overload(method, Vec::new()));
            self.state
                .out
                .call_implicitly(chosen, Space::Method, part.line());
        }
    }
}

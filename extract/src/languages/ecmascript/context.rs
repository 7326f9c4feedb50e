//! Expressions whose meaning depends on the type that is expected of them.

use super::{ITERATOR, Storage, Walker, is_function};
use crate::facts::{Expr, ExprId, TUPLE};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::paths;
use crate::syntax::Node;

impl Walker {
    /// The value of `node`, which is passed or returned where a value like `expected` is wanted.
    pub(super) fn passed_as(&mut self, expected: ExprId, node: Node<'_>) -> ExprId {
        self.value_as(expected, node, Storage::Temporary)
    }

    /// The value of `node`. `expected` types a function's parameters and an object's keys.
    pub(super) fn value_as(
        &mut self,
        expected: ExprId,
        node: Node<'_>,
        storage: Storage,
    ) -> ExprId {
        match (node.kind(), node.first_child()) {
            _ if is_function(node) => {
                self.expected = expected;
                self.function_expression(node)
            }
            ("object", _) => self.object(node, expected, storage),
            ("array", _) if storage == Storage::Returned => self.tuple(node),
            ("array", _) => self.array(node, expected),
            ("call_expression", Some(function)) if function.text() == "Object.freeze" => {
                let frozen = listed(node, "arguments").next();
                frozen.map_or(ExprId::UNKNOWN, |frozen| {
                    self.value_as(expected, frozen, storage)
                })
            }
            ("parenthesized_expression", Some(inner)) if node.children().count() == 1 => {
                if storage == Storage::Returned {
                    return self.value_as(expected, inner, storage);
                }
                self.passed_as(expected, inner)
            }
            ("as_expression" | "satisfies_expression", Some(inner)) => {
                let asserted = self.value_of_type(node.children().nth(1));
                let expected = self.out.first([asserted, expected]);
                let start = self.out.mark();
                let value = self.value_as(expected, inner, storage);
                if node.kind() == "satisfies_expression" {
                    return value;
                }
                // An assertion may claim more than the value has.
                self.out.forget_conversions(start);
                self.out.first([asserted, value])
            }
            ("ternary_expression", _) => {
                self.visit_field(node, "condition");
                self.either(expected, node, ["consequence", "alternative"])
            }
            ("binary_expression", _) if is_choice(node) => {
                self.either(expected, node, ["left", "right"])
            }
            ("assignment_expression", _) => self.chained_assignment(node),
            _ => self.converted(expected, node),
        }
    }

    /// The value of `node`, which TypeScript accepts only if it has the shape of `expected`.
    fn converted(&mut self, expected: ExprId, node: Node<'_>) -> ExprId {
        let value = self.visit(node);
        if paths::extension(&self.out.path).contains("ts") {
            self.out.convert(value, expected, node.line());
        }
        value
    }

    fn either(&mut self, expected: ExprId, node: Node<'_>, fields: [&str; 2]) -> ExprId {
        let mut options = Vec::new();
        for option in fields.into_iter().filter_map(|field| node.field(field)) {
            options.push(self.passed_as(expected, option));
        }
        self.out.expr(Expr::Either(options))
    }

    fn array(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let expected_item = self.item_of(expected, None);
        let mut items = Vec::new();
        for item in node.children() {
            if item.kind() == "spread_element" {
                let spread = self.visit(item);
                self.out
                    .call_member_implicitly(spread, ITERATOR, item.line());
                items.push(self.element_of(spread));
            } else {
                items.push(self.passed_as(expected_item, item));
            }
        }
        match self.out.any_of(items).known() {
            Some(item) => self.out.built("Array", vec![item]),
            None => ExprId::UNKNOWN,
        }
    }

    fn tuple(&mut self, node: Node<'_>) -> ExprId {
        let items = node.children().map(|item| self.visit(item)).collect();
        self.out.built(TUPLE, items)
    }

    /// Notes the types that are asserted around a function or class, which is walked on its own.
    /// Returns a value of the innermost.
    pub(super) fn assertions_around(&mut self, mut node: Node<'_>) -> ExprId {
        let mut asserted = ExprId::UNKNOWN;
        while let "parenthesized_expression" | "as_expression" | "satisfies_expression" =
            node.kind()
            && let Some(inner) = node.first_child()
        {
            if let Some(written) = node.children().nth(1) {
                asserted = self.value_of_type(Some(written));
            }
            node = inner;
        }
        asserted
    }
}

/// Whether the binary expression `node` gives one of its operands.
pub(super) fn is_choice(node: Node<'_>) -> bool {
    matches!(node.field_text("operator"), "||" | "??")
}

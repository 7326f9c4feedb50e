//! The special methods that operators and built-in functions call.

use super::Walker;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::VisitValues;
use crate::syntax::Node;

/// The middle of the name of the method that a binary operator calls.
fn arithmetic_stem(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "+" => "add",
        "-" => "sub",
        "*" => "mul",
        "@" => "matmul",
        "/" => "truediv",
        "//" => "floordiv",
        "%" => "mod",
        "**" => "pow",
        "<<" => "lshift",
        ">>" => "rshift",
        "&" => "and",
        "|" => "or",
        "^" => "xor",
        _ => return None,
    })
}

/// The method that a comparison calls on its left operand, and the one on its right operand.
fn comparison_methods(operator: &str) -> (Option<&'static str>, Option<&'static str>) {
    match operator {
        "==" | "!=" => (Some("__eq__"), Some("__eq__")),
        "<" => (Some("__lt__"), Some("__gt__")),
        ">" => (Some("__gt__"), Some("__lt__")),
        "<=" => (Some("__le__"), Some("__ge__")),
        ">=" => (Some("__ge__"), Some("__le__")),
        "in" | "not in" => (None, Some("__contains__")),
        _ => (None, None),
    }
}

/// The built-in functions that call the special method of their own name.
const DELEGATING_FUNCTIONS: [&str; 14] = [
    "len", "str", "repr", "bool", "int", "float", "bytes", "hash", "iter", "next", "abs", "round",
    "reversed", "format",
];

impl Walker<'_> {
    pub(super) fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = self.visit_field(node, "left");
        let right = self.visit_field(node, "right");
        self.note_built_name(node);
        let Some(stem) = arithmetic_stem(node.field_text("operator")) else {
            return ExprId::UNKNOWN;
        };
        if left == ExprId::UNKNOWN && right == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        let own = self.out.member(left, &format!("__{stem}__"));
        let reflected = self.out.member(right, &format!("__r{stem}__"));
        self.call_first([own, reflected], node)
    }

    /// `left += right`, and the like.
    pub(super) fn operate_in_place(&mut self, node: Node<'_>) {
        let left = self.visit_field(node, "left");
        self.visit_field(node, "right");
        let operator = node.field_text("operator").trim_end_matches('=');
        if let Some(stem) = arithmetic_stem(operator) {
            let in_place = self.out.member(left, &format!("__i{stem}__"));
            let plain = self.out.member(left, &format!("__{stem}__"));
            self.call_first([in_place, plain], node);
        }
        if let Some(target) = node.field("left")
            && let Some(name) = target.field("attribute")
        {
            let object = self.out.base_of(left);
            self.out.assign_member(object, name.text(), name.line());
        }
    }

    /// Calls the first of `methods` that exists, and returns its result.
    fn call_first(&mut self, methods: [ExprId; 2], node: Node<'_>) -> ExprId {
        let method = self.out.first(methods);
        let line = node.field("operator").unwrap_or(node).line();
        self.out.call_implicitly(method, Space::Value, line);
        self.out.result(method, Vec::new())
    }

    pub(super) fn unary(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.visit_field(node, "argument");
        let method = match node.field_text("operator") {
            "-" => "__neg__",
            "+" => "__pos__",
            _ => "__invert__",
        };
        self.out
            .call_member_implicitly(operand, method, node.line());
        self.out.chain(operand, &[method])
    }

    pub(super) fn comparison(&mut self, node: Node<'_>) {
        let operands: Vec<_> = node.children().map(|part| self.visit(part)).collect();
        let operators = node.tokens().filter(|token| token.role() == "operators");
        for (operator, pair) in operators.zip(operands.windows(2)) {
            let line = operator.line();
            let (on_left, on_right) = comparison_methods(operator.kind());
            for (operand, method) in [(pair[0], on_left), (pair[1], on_right)] {
                if let Some(method) = method {
                    self.out.call_member_implicitly(operand, method, line);
                }
            }
            if operator.kind() == "!=" {
                self.out.call_member_implicitly(pair[0], "__ne__", line);
            }
        }
    }

    /// `del a[key], a.name`
    pub(super) fn deletion(&mut self, node: Node<'_>) {
        for target in node.children() {
            match (target.kind(), target.field("attribute")) {
                ("expression_list", _) => self.deletion(target),
                ("subscript", _) => {
                    self.subscript(target, "__delitem__");
                }
                (_, Some(name)) => {
                    let object = self.visit_optional(target.field("object"));
                    self.out.assign_member(object, name.text(), name.line());
                }
                _ => {
                    self.visit(target);
                }
            }
        }
    }

    /// Notes the method that `function` calls on its argument, if it is a built-in such as `len`.
    pub(super) fn built_in_call(&mut self, function: Node<'_>, arguments: &[ExprId]) {
        let name = function.text();
        if let Some(&argument) = arguments.first()
            && DELEGATING_FUNCTIONS.contains(&name)
        {
            let method = format!("__{name}__");
            self.out
                .call_member_implicitly(argument, &method, function.line());
        }
    }
}

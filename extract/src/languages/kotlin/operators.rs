//! The methods that Kotlin's syntax calls by convention.

use graph::EdgeKind;

use super::{Walker, declared_type};
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, unquoted};
use crate::syntax::Node;

fn binary_method(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        ".." => "rangeTo",
        "..<" => "rangeUntil",
        "==" | "!=" => "equals",
        "<" | ">" | "<=" | ">=" => "compareTo",
        _ => return None,
    })
}

impl Walker {
    pub(super) fn binary(&mut self, node: Node<'_>) -> ExprId {
        let mut operands = node.children();
        let left = self.visit_optional(operands.next());
        let written_right = operands.next();
        let right = self.visit_optional(written_right);
        let operator = node.tokens().nth(1).map_or("", Node::text);
        if node.kind() == "in_expression" {
            return self
                .state
                .call_method(right, "contains", &[left], node.line());
        }
        // A comparison with `null` calls nothing.
        match binary_method(operator) {
            Some(method) if written_right.is_some_and(|right| right.text() != "null") => {
                self.state.call_method(left, method, &[right], node.line())
            }
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn unary(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.visit_optional(node.children().last());
        let method = match node.field_text("operator") {
            "+" => "unaryPlus",
            "-" => "unaryMinus",
            "!" => "not",
            "++" => "inc",
            "--" => "dec",
            _ => return operand,
        };
        self.state.call_method(operand, method, &[], node.line());
        operand
    }

    /// `holder[a, b]`, which is written to if there is an `assigned` value.
    pub(super) fn index(&mut self, node: Node<'_>, assigned: Option<ExprId>) -> ExprId {
        let holder = self.visit_optional(node.first_child());
        let mut values: Vec<_> = node
            .children()
            .skip(1)
            .map(|index| self.visit(index))
            .collect();
        values.extend(assigned);
        let method = if assigned.is_some() { "set" } else { "get" };
        self.state.call_method(holder, method, &values, node.line())
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) {
        let value = self.visit_field(node, "right");
        let Some(left) = node.field("left") else {
            return;
        };
        let place = match left.kind() {
            "index_expression" => self.index(left, Some(value)),
            _ => self.visit(left),
        };
        if let Some(operator) = node.field_text("operator").strip_suffix('=')
            && let Some(method) = binary_method(operator)
        {
            let methods =
                [&format!("{method}Assign"), method].map(|name| self.state.out.member(place, name));
            let methods = self.state.out.first(methods);
            self.state.call_unnamed(methods, &[value], node.line());
        }
    }

    /// `receiver name argument`
    pub(super) fn infix(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        let receiver = self.visit_optional(parts.next());
        let Some(name) = parts.next() else {
            return ExprId::UNKNOWN;
        };
        let callee = self.state.callee(Some(receiver), name);
        self.call(callee, name, parts)
    }

    pub(super) fn for_loop(&mut self, node: Node<'_>) {
        let is_variable = |part: &Node<'_>| part.kind().ends_with("variable_declaration");
        let mut parts = node.children().skip_while(|part| !is_variable(part));
        let variable = parts.next();
        let items = self.visit_optional(parts.next());
        self.state
            .iterate(items, "iterator", &["hasNext", "next"], node.line());
        match variable {
            Some(names) if names.kind() == "multi_variable_declaration" => {
                let item = self.state.out.held(items, 0);
                self.destructure(names, item);
            }
            _ => self.visit_all(variable),
        }
        self.visit_all(parts);
    }

    /// Takes `value` apart into `names`, as in `val (a, b) = value`.
    pub(super) fn destructure(&mut self, names: Node<'_>, value: ExprId) {
        for (position, variable) in names.children().enumerate() {
            let method = format!("component{}", position + 1);
            let component = self.state.call_method(value, &method, &[], variable.line());
            let field = self.state.field_at(value, position, variable.line());
            let declared = self.value_of_type(declared_type(variable));
            let held = self.state.out.first([declared, component, field]);
            self.state.local(variable.child_of_kind("identifier"), held);
        }
    }

    /// A string, which may hold `$name` and `${value}`.
    pub(super) fn template(&mut self, node: Node<'_>) {
        self.state.note_string(unquoted(node));
        let mut follows_dollar = false;
        for part in node.children() {
            let value = match part.kind() {
                "interpolation" => self.last_value(part),
                // The grammar reads `$name` as two pieces of text.
                "string_content" if follows_dollar => self.name_at_start(part),
                _ => ExprId::UNKNOWN,
            };
            self.state.call_method(value, "toString", &[], part.line());
            follows_dollar = part.text() == "$";
        }
    }

    /// A use of the name that the text of `content` starts with.
    fn name_at_start(&mut self, content: Node<'_>) -> ExprId {
        let mut words = content
            .text()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = match words.next() {
            Some("this") => return self.state.this(),
            Some(name) if !name.is_empty() => name,
            _ => return ExprId::UNKNOWN,
        };
        let named = self.state.out.name(name, Space::Value);
        self.state
            .out
            .refer(EdgeKind::References, named, Space::Value, content.line());
        named
    }
}

//! The methods that Kotlin's syntax calls by convention.

use super::Walker;
use crate::facts::{Access, ExprId, Passing, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, unquoted};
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
    /// Notes that the syntax calls `name` on `receiver` with `values`, and returns the result.
    pub(super) fn operator(
        &mut self,
        receiver: ExprId,
        name: &str,
        values: &[ExprId],
        line: u32,
    ) -> ExprId {
        let functions = self.operator_functions(receiver, name, values);
        self.state
            .out
            .call_implicitly(functions, Space::Value, line);
        self.state.out.result(functions, Vec::new())
    }

    fn operator_functions(&mut self, receiver: ExprId, name: &str, values: &[ExprId]) -> ExprId {
        if receiver == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        let arguments = values.iter().map(|value| (Passing::Position, *value));
        self.search(Some(receiver), name, Access::Operator, arguments.collect())
    }

    pub(super) fn binary(&mut self, node: Node<'_>) -> ExprId {
        let operator = node.tokens().nth(1).map_or("", Node::text);
        if matches!(node.field_text("operator"), "&&" | "||") && node.first_child().is_some() {
            self.condition(node);
            return self.standard_value("boolean");
        }
        let mut operands = node.children();
        let left = self.visit_optional(operands.next());
        let written_right = operands.next();
        let right = self.visit_optional(written_right);
        self.visit_all(operands);
        if operator == "?:" {
            return self.joined(vec![left, right]);
        }
        // A comparison with `null` calls nothing.
        let is_with_null = written_right.is_none_or(|right| right.text() == "null");
        if node.kind() == "in_expression" {
            self.operator(right, "contains", &[left], node.line());
        } else if let Some(method) = binary_method(operator)
            && !is_with_null
        {
            let result = self.operator(left, method, &[right], node.line());
            if !matches!(method, "equals" | "compareTo") {
                return result;
            }
        }
        self.standard_value("boolean")
    }

    pub(super) fn unary(&mut self, node: Node<'_>) -> ExprId {
        let written = node.children().last();
        let method = match node.field_text("operator") {
            "+" => "unaryPlus",
            "-" => "unaryMinus",
            "!" => "not",
            "++" => "inc",
            "--" => "dec",
            _ => return self.receiver(written),
        };
        let operand = self.visit_optional(written);
        self.operator(operand, method, &[], node.line());
        operand
    }

    /// `holder[a, b]`, which is written to if there is an `assigned` value.
    pub(super) fn index(&mut self, node: Node<'_>, assigned: Option<ExprId>) -> ExprId {
        let holder = self.receiver(node.first_child());
        let mut values: Vec<_> = node
            .children()
            .skip(1)
            .map(|index| self.visit(index))
            .collect();
        values.extend(assigned);
        let method = if assigned.is_some() { "set" } else { "get" };
        self.operator(holder, method, &values, node.line())
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) {
        let value = self.visit_field(node, "right");
        let Some(left) = node.field("left") else {
            return;
        };
        let operator = node.field_text("operator").trim_end_matches('=');
        let method = binary_method(operator);
        let access = match method {
            Some(_) => Access::Read,
            None => Access::Write,
        };
        self.smart_casts.forget(left.text());
        let place = match left.kind() {
            "index_expression" => self.index(left, Some(value)),
            "navigation_expression" => self.navigation(left, access),
            "identifier" => self.value_named(left.text(), access, left.line()),
            _ => self.visit(left),
        };
        if let Some(method) = method {
            let functions = [&format!("{method}Assign"), method]
                .map(|name| self.operator_functions(place, name, &[value]));
            let functions = self.state.out.first(functions);
            self.state
                .out
                .call_implicitly(functions, Space::Value, node.line());
        }
    }

    pub(super) fn for_loop(&mut self, node: Node<'_>) {
        let is_variable = |part: &Node<'_>| part.kind().ends_with("variable_declaration");
        let mut parts = node.children().skip_while(|part| !is_variable(part));
        let variable = parts.next();
        let items = self.visit_optional(parts.next());
        let iterator = self.operator(items, "iterator", &[], node.line());
        self.operator(iterator, "hasNext", &[], node.line());
        let item = self.operator(iterator, "next", &[], node.line());
        if let Some(variable) = variable {
            self.bind_variable(variable, item);
        }
        self.visit_all(parts);
    }

    /// Takes `value` apart into `names`, as in `val (a, b) = value`.
    pub(super) fn destructure(&mut self, names: Node<'_>, value: ExprId) {
        for (position, variable) in names.children().enumerate() {
            let method = format!("component{}", position + 1);
            let component = self.operator(value, &method, &[], variable.line());
            let field = self.state.field_at(value, position, variable.line());
            let held = self.state.out.first([component, field]);
            self.bind_variable(variable, held);
        }
    }

    /// A string, which may hold `$name` and `${value}`.
    pub(super) fn template(&mut self, node: Node<'_>) -> ExprId {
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
        self.standard_value("String")
    }

    /// A use of the name that the text of `content` starts with.
    fn name_at_start(&mut self, content: Node<'_>) -> ExprId {
        let mut words = content
            .text()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        match words.next() {
            Some("this") => self.this(),
            Some(name) if !name.is_empty() => self.value_named(name, Access::Read, content.line()),
            _ => ExprId::UNKNOWN,
        }
    }
}

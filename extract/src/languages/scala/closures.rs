//! Blocks, lambdas, `_` and `for`, whose parameters take their types from where they stand.

use super::{Walker, is_name};
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::Walk;
use crate::syntax::Node;

/// The `_`s of one expression, which make it a function.
pub(super) struct Placeholders {
    /// A function like the one that the expression is passed as.
    expected: ExprId,
    count: usize,
}

impl Placeholders {
    pub fn new(expected: ExprId) -> Self {
        Self { expected, count: 0 }
    }
}

fn is_lambda_parameter(part: &Node<'_>) -> bool {
    let is_in_head = matches!(part.role(), "parameters" | "lambda_start");
    is_in_head && (is_name(part) || matches!(part.kind(), "bindings" | "wildcard"))
}

impl Walker {
    /// The value of `node`, a whole expression that stands where one like `expected` is wanted.
    pub(super) fn expression(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let outer = std::mem::replace(&mut self.placeholders, Placeholders::new(expected));
        let value = self.value(node, expected);
        let own = std::mem::replace(&mut self.placeholders, outer);
        if own.count == 0 {
            return value;
        }
        self.state.out.closure(value)
    }

    /// The value of the next `_`.
    pub(super) fn placeholder(&mut self) -> ExprId {
        let Placeholders { expected, count } = self.placeholders;
        self.placeholders.count += 1;
        self.state.out.taken(expected, count)
    }

    /// The value of `node`, which may be or end with a lambda like `expected`.
    pub(super) fn value(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            "block" | "indented_block" => {
                self.in_block(|this| this.statements(node.children(), expected))
            }
            "parenthesized_expression" => self.statements(node.children(), expected),
            "colon_argument" if node.field("lambda_start").is_none() => {
                self.statements(node.children(), expected)
            }
            "lambda_expression" | "colon_argument" => {
                self.in_block(|this| this.function_literal(node, expected))
            }
            "case_block" | "indented_cases" => {
                let matched = self.state.out.taken(expected, 0);
                let result = self.cases(Some(node), matched);
                self.state.out.closure(result)
            }
            _ => self.visit(node),
        }
    }

    fn function_literal(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.bind_type_parameters(node);
        let mut parameters = Vec::new();
        for part in node.children().filter(is_lambda_parameter) {
            if part.kind() == "bindings" {
                parameters.extend(part.children());
            } else {
                parameters.push(part);
            }
        }
        for (position, parameter) in parameters.into_iter().enumerate() {
            let declared = self.value_of_type(parameter.field("type"));
            let given = self.state.out.taken(expected, position);
            let value = self.state.out.first([declared, given]);
            let name = parameter.field("name").unwrap_or(parameter);
            if is_name(&name) {
                self.local(name, value);
            }
        }
        let body = node.children().filter(|part| part.role().is_empty());
        let expected_result = self.state.out.held(expected, 0);
        let result = self.statements(body, expected_result);
        self.state.out.closure(result)
    }

    /// `for`, which calls methods of what its generators draw from.
    pub(super) fn comprehension(&mut self, node: Node<'_>) -> ExprId {
        let methods: &[&str] = if node.has("yield") {
            &["map", "flatMap"]
        } else {
            &["foreach"]
        };
        self.in_block(|this| {
            let mut first_source = None;
            for enumerator in node.fields("enumerators").flat_map(Node::children) {
                let source = this.enumerator(enumerator, methods);
                first_source = first_source.or(source);
            }
            let yielded = this.statements(node.fields("body"), ExprId::UNKNOWN);
            let out = &mut this.state.out;
            let method = out.member(first_source.unwrap_or(ExprId::UNKNOWN), methods[0]);
            let function = out.closure(yielded);
            out.result(method, vec![function])
        })
    }

    /// Walks one line of a `for`. For a generator, it returns what that draws from.
    fn enumerator(&mut self, node: Node<'_>, methods: &[&str]) -> Option<ExprId> {
        let mut parts = node.children();
        let Some((pattern, written)) = parts.next().zip(parts.next()) else {
            self.visit_all(node.children());
            return None;
        };
        let source = self.expression(written, ExprId::UNKNOWN);
        let is_generator = !node.has("=");
        let mut value = source;
        if is_generator {
            let out = &mut self.state.out;
            for name in methods {
                let method = out.member(source, name);
                out.call_implicitly(method, Space::Method, node.line());
            }
            let method = out.member(source, methods[0]);
            let function = out.taken(method, 0);
            value = out.taken(function, 0);
        }
        self.bind_pattern(pattern, value);
        self.visit_all(parts);
        is_generator.then_some(source)
    }
}

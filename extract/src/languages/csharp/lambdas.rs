//! Lambdas and query expressions.

use super::methods::written_parameters;
use super::vocabulary::{ASYNC_RESULT, ITEM, LAMBDA, STATEMENT_LAMBDA, VOID};
use super::{Walker, has_modifier, operands};
use crate::facts::{ExprId, FUNCTION};
use crate::languages::Visit;
use crate::languages::common::{Home, Parameter, VisitValues, Walk};
use crate::syntax::Node;

pub(super) fn is_lambda(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "lambda_expression" | "anonymous_method_expression"
    )
}

/// The parameters of `lambda` that are only names.
fn bare_parameters(lambda: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let holders = std::iter::once(lambda).chain(lambda.field("parameters"));
    holders
        .flat_map(Node::children)
        .filter(|part| part.kind() == "implicit_parameter")
}

/// Whether the `body` of a lambda could stand as a statement, so that its value may be dropped.
fn is_statement(body: Node<'_>) -> bool {
    match body.kind() {
        "prefix_unary_expression" | "postfix_unary_expression" => body.has("++") || body.has("--"),
        kind => matches!(
            kind,
            "invocation_expression"
                | "assignment_expression"
                | "await_expression"
                | "conditional_access_expression"
                | "object_creation_expression"
                | "throw_expression"
        ),
    }
}

impl Walker {
    /// A `return`, or the expression that is a function's body.
    pub(super) fn give_back(&mut self, result: Option<Node<'_>>) {
        let Some(result) = result else {
            return;
        };
        let mut value = self.visit_as(result, self.returned);
        // A `null` says less than any later result.
        if result.kind() == "null_literal" {
            value = ExprId::UNKNOWN;
        }
        let earlier = self.result.and_then(ExprId::known);
        self.result = Some(earlier.unwrap_or(value));
    }

    /// A lambda that has as many parameters as `node`, and of which nothing else is known.
    pub(super) fn lambda_outline(&mut self, node: Node<'_>) -> ExprId {
        let count = bare_parameters(node).count() + written_parameters(node).len();
        self.state
            .out
            .built(STATEMENT_LAMBDA, vec![ExprId::UNKNOWN; count + 1])
    }

    pub(super) fn lambda_as_argument(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (kind, parts) = self.walk_lambda(node, expected);
        self.state.out.built(kind, parts)
    }

    pub(super) fn lambda_as_value(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (_, parts) = self.walk_lambda(node, expected);
        self.state.out.built(FUNCTION, parts)
    }

    /// Walks the lambda `node`, which is made a value like `expected`. Returns its standard type, and
    /// what that holds.
    fn walk_lambda(&mut self, node: Node<'_>, expected: ExprId) -> (&'static str, Vec<ExprId>) {
        self.attributes(node);
        let bare = bare_parameters(node).map(|name| Parameter::new(Some(name), ExprId::UNKNOWN));
        let mut parameters: Vec<_> = bare.collect();
        parameters.extend(self.parameters(node));
        let declared: Vec<_> = parameters.iter().map(|parameter| parameter.value).collect();
        let delegate = self.state.out.unwrapped(expected, "Expression");
        for (position, parameter) in parameters.iter_mut().enumerate() {
            let given = self.state.out.taken(delegate, position);
            parameter.value = self.state.out.first([parameter.value, given]);
            parameter.takes_rest = false;
        }

        let outer_returned = self.returned;
        let outer_result = self.result.take();
        let outer_home = std::mem::replace(&mut self.state.home, Home::Scope);
        let written = self.value_of_type(node.field("type"));
        let returned = self.state.out.result(delegate, Vec::new());
        self.expect_results(node, returned);
        self.visit_directives(node);
        let body = operands(node).last();
        self.with_parameters(&parameters, |this| match body {
            Some(block) if block.kind() == "block" => this.visit_all([block]),
            expression => this.give_back(expression),
        });
        self.state.home = outer_home;
        self.returned = outer_returned;
        let result = std::mem::replace(&mut self.result, outer_result);

        let may_drop_result = result.is_none() || body.is_some_and(is_statement);
        let mut result = match result {
            Some(value) => value,
            // A body that only throws fits any result.
            None if body.is_some_and(ends_with_throw) => ExprId::UNKNOWN,
            None => self.state.out.built(VOID, Vec::new()),
        };
        if has_modifier(node, "async") {
            result = self.state.out.built(ASYNC_RESULT, vec![result]);
        }
        let result = self.state.out.first([written, result]);
        let kind = if may_drop_result {
            STATEMENT_LAMBDA
        } else {
            LAMBDA
        };
        (kind, [vec![result], declared].concat())
    }

    /// `from a in b … select c`
    pub(super) fn query(&mut self, node: Node<'_>) -> ExprId {
        let mut selected = ExprId::UNKNOWN;
        for clause in node.children() {
            match clause.kind() {
                "from_clause" | "join_clause" => self.range_variable(clause),
                "let_clause" => {
                    let value = self.visit_optional(clause.children().last());
                    self.state.local(clause.field("name"), value);
                }
                "select_clause" => selected = self.last_value(clause),
                "group_clause" => {
                    let item = self.visit_optional(clause.first_child());
                    let key = self.visit_optional(clause.children().nth(1));
                    selected = self.state.out.built("IGrouping`2", vec![key, item]);
                }
                // This is the name after `into`.
                "identifier" => self.state.local(Some(clause), selected),
                _ => self.visit_all(clause.children()),
            }
        }
        self.state.out.built("IEnumerable`1", vec![selected])
    }

    /// `from name in items`, or `join name in items on … equals … into group`.
    fn range_variable(&mut self, clause: Node<'_>) {
        let declared = self.value_of_type(clause.field("type"));
        let mut parts = operands(clause).filter(|part| part.role().is_empty());
        let items = self.visit_optional(parts.next());
        let inferred = self.state.out.member(items, ITEM);
        let item = self.state.out.first([declared, inferred]);
        self.state.local(clause.field("name"), item);
        for part in parts {
            if part.kind() == "join_into_clause" {
                let group = self.state.out.built("IEnumerable`1", vec![item]);
                self.state.local(part.field("name"), group);
            } else {
                self.visit(part);
            }
        }
    }
}

fn ends_with_throw(block: Node<'_>) -> bool {
    let last = block.children().last();
    last.is_some_and(|last| last.kind() == "throw_statement")
}

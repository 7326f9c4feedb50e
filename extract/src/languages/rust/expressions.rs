//! Expressions and patterns.

use graph::EdgeKind;

use super::items::field_name;
use super::members::DEREF;
use super::{Walker, identifier};
use crate::builder::ScopeKind;
use crate::facts::{Expr, ExprId, Space, TUPLE};
use crate::languages::Visit;
use crate::syntax::Node;

impl Visit for Walker<'_> {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "self" => return self.out.name("self", Space::Value),
            "identifier" | "scoped_identifier" => {
                let named = self.named(node, Space::Value);
                self.out
                    .refer(EdgeKind::References, named, Space::Value, node.end_line());
                return named;
            }
            "field_expression" => {
                let value = self.visit_field(node, "value");
                return self.field_use(value, node.field("field"));
            }
            "call_expression" => return self.call(node),
            "struct_expression" => return self.struct_literal(node),
            // One star takes off the reference, so a second goes through `Deref`.
            "unary_expression" if node.text().starts_with("**") => {
                let inner = node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |inner| self.visit(inner));
                return self.out.member(inner, DEREF);
            }
            "reference_expression"
            | "parenthesized_expression"
            | "unary_expression"
            | "await_expression"
            | "try_expression"
            | "unsafe_block"
            | "else_clause"
            | "expression_statement"
            | "async_block" => {
                let inner = node
                    .children()
                    .fold(ExprId::UNKNOWN, |_, inner| self.visit(inner));
                return match node.kind() {
                    "unary_expression" if node.has("*") => self.out.unwrapped(inner, "Pointer"),
                    "await_expression" => self.awaited(inner),
                    "try_expression" => self.out.held(inner, 0),
                    "expression_statement" if node.has(";") => ExprId::UNKNOWN,
                    _ => inner,
                };
            }
            "tuple_expression" | "array_expression" => {
                let items: Vec<_> = node.children().map(|item| self.visit(item)).collect();
                return if node.kind() == "tuple_expression" {
                    self.out.built(TUPLE, items)
                } else {
                    self.out.built("Vec", items.into_iter().take(1).collect())
                };
            }
            "index_expression" => {
                let base = node
                    .children()
                    .map(|part| self.visit(part))
                    .reduce(|first, _| first)
                    .unwrap_or(ExprId::UNKNOWN);
                return if node.has("range_expression") {
                    base
                } else {
                    self.out.chain(base, &["index"])
                };
            }
            "range_expression" => {
                self.visit_all(node.children());
                return self.out.built("Iterator", Vec::new());
            }
            "string_literal" => return self.out.built("str", Vec::new()),
            "type_cast_expression" => {
                self.visit_field(node, "value");
                return self.value_of_type(node.field("type"));
            }
            "block" => return self.scoped(|this| this.statements(node)),
            "generic_function" => {
                let (function, types) = (
                    self.visit_field(node, "function"),
                    self.type_arguments(node),
                );
                return self.out.applied(function, types);
            }
            "macro_invocation" => return self.macro_call(node),
            "let_declaration" | "let_condition" | "for_expression" => self.binding(node),
            "if_expression" | "while_expression" => {
                let then = self.scoped(|this| {
                    node.children()
                        .filter(|part| part.role() != "alternative")
                        .fold(ExprId::UNKNOWN, |_, part| this.visit(part))
                });
                let otherwise = self.visit_field(node, "alternative");
                return self.out.first([then, otherwise]);
            }
            "match_expression" => {
                let subject = self.visit_field(node, "value");
                let arms: Vec<_> = node
                    .field("body")
                    .into_iter()
                    .flat_map(Node::children)
                    .map(|arm| self.scoped(|this| this.arm(arm, subject)))
                    .collect();
                return self.out.first(arms);
            }
            "closure_expression" => {
                let expected = std::mem::replace(&mut self.expected, ExprId::UNKNOWN);
                return self.scoped(|this| {
                    this.parameters(node, expected);
                    let results = [
                        this.value_of_type(node.field("return_type")),
                        this.visit_field(node, "body"),
                    ];
                    let result = this.out.first(results);
                    this.out.closure(result)
                });
            }
            "attribute_item" | "label" | "lifetime" | "token_tree" => {}
            "ERROR" => drop(self.statements(node)),
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker<'_> {
    pub(super) fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.out.scopes.enter(ScopeKind::Block);
        let result = walk(self);
        self.out.scopes.leave();
        result
    }

    pub(super) fn field_use(&mut self, value: ExprId, name: Option<Node<'_>>) -> ExprId {
        let Some(name) = name else {
            return ExprId::UNKNOWN;
        };
        let field = self.out.member(value, &field_name(identifier(name)));
        self.out
            .refer(EdgeKind::References, field, Space::Value, name.line());
        field
    }

    /// An `async fn` is taken to give its output at once, so only other futures have any to take out.
    fn awaited(&mut self, future: ExprId) -> ExprId {
        let polled = self.out.chain(future, &["poll"]);
        let output = self.out.unwrapped(polled, "Poll");
        self.out.first([output, future])
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(mut function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        let types = self.type_arguments(function);
        function = function
            .field("function")
            .filter(|_| function.kind() == "generic_function")
            .unwrap_or(function);
        let (mut callee, name) = match function.kind() {
            "identifier" | "scoped_identifier" => (
                self.named(function, Space::Value),
                function.field("name").or(Some(function)),
            ),
            "field_expression" => {
                let receiver = self.visit_field(function, "value");
                (
                    self.out
                        .member(receiver, function.field("field").map_or("", identifier)),
                    function.field("field"),
                )
            }
            _ => (self.visit(function), None),
        };
        let mut arguments = Vec::new();
        for argument in node.field("arguments").into_iter().flat_map(Node::children) {
            if argument.kind() == "closure_expression" {
                self.expected = self.out.taken(callee, arguments.len());
            }
            arguments.push(self.visit(argument));
        }
        // Several traits, or one with several type arguments, may give a type a function of this name.
        if function.kind() == "scoped_identifier" && !arguments.is_empty() {
            callee = self.out.expr(Expr::Overload(callee, arguments.clone()));
        }
        if let Some(name) = name {
            let is_on_a_literal = function
                .field("value")
                .is_some_and(|value| value.kind().ends_with("_literal"));
            self.out.call(
                callee,
                if is_on_a_literal {
                    ""
                } else {
                    identifier(name)
                },
                Space::Value,
                name.line(),
            );
        }
        let callee = self.out.applied(callee, types);
        self.out.result(callee, arguments)
    }

    fn struct_literal(&mut self, node: Node<'_>) -> ExprId {
        let value = self.value_of_type(node.field("name"));
        for initializer in node.field("body").into_iter().flat_map(Node::children) {
            match initializer.kind() {
                "field_initializer" => self.field_use(value, initializer.field("field")),
                "shorthand_field_initializer" => {
                    self.field_use(value, initializer.children().last())
                }
                _ => ExprId::UNKNOWN,
            };
            self.visit_all(initializer.children());
        }
        value
    }
}

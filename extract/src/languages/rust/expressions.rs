//! Expressions and patterns.

use graph::EdgeKind;

use super::items::field_name;
use super::rules::DEREF;
use super::{Walker, identifier};
use crate::builder::{Binding, ScopeKind};
use crate::facts::{Expr, ExprId, Space, Spaces};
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
            "call_expression" => {
                let callee = node.field("function").map(|function| self.callee(function));
                self.visit_field(node, "arguments");
                return self.out.expr(Expr::Call(callee.unwrap_or(ExprId::UNKNOWN)));
            }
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
            | "unsafe_block" => {
                return node
                    .children()
                    .fold(ExprId::UNKNOWN, |_, inner| self.visit(inner));
            }
            "type_cast_expression" => {
                self.visit_field(node, "value");
                return self.value_of_type(node.field("type"));
            }
            "block" => return self.scoped(|this| this.statements(node)),
            "generic_function" => {
                self.type_arguments(node);
                return self.visit_field(node, "function");
            }
            "macro_invocation" => self.macro_call(node),
            "let_declaration" | "let_condition" | "for_expression" => self.binding(node),
            "if_expression" | "while_expression" => {
                let is_otherwise = |part: &Node<'_>| part.role() == "alternative";
                self.scoped(|this| this.visit_all(node.children().filter(|p| !is_otherwise(p))));
                self.visit_field(node, "alternative");
            }
            "match_arm" => self.scoped(|this| {
                for part in node.field("pattern").into_iter().flat_map(Node::children) {
                    match part.role() {
                        "condition" => drop(this.visit(part)),
                        _ => this.pattern(part, ExprId::UNKNOWN),
                    }
                }
                this.visit_field(node, "value");
            }),
            "closure_expression" => self.scoped(|this| {
                this.parameters(node);
                this.value_of_type(node.field("return_type"));
                this.visit_field(node, "body");
            }),
            "attribute_item" | "label" | "lifetime" | "token_tree" | "string_literal" => {}
            "ERROR" => drop(self.statements(node)),
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker<'_> {
    fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.out.scopes.enter(ScopeKind::Block);
        let result = walk(self);
        self.out.scopes.leave();
        result
    }

    fn field_use(&mut self, value: ExprId, name: Option<Node<'_>>) -> ExprId {
        let Some(name) = name else {
            return ExprId::UNKNOWN;
        };
        let field = self.out.member(value, &field_name(identifier(name)));
        self.out
            .refer(EdgeKind::References, field, Space::Value, name.line());
        field
    }

    /// Notes a call of `function`, and returns what is called.
    fn callee(&mut self, function: Node<'_>) -> ExprId {
        let (callee, name) = match function.kind() {
            "generic_function" => {
                self.type_arguments(function);
                return function
                    .field("function")
                    .map_or(ExprId::UNKNOWN, |f| self.callee(f));
            }
            "identifier" | "scoped_identifier" => {
                let name = function.field("name").unwrap_or(function);
                (self.named(function, Space::Value), Some(name))
            }
            "field_expression" => {
                let receiver = self.visit_field(function, "value");
                let is_on_a_literal = function.first_child().is_some_and(is_literal);
                let name = function.field("field").filter(|_| !is_on_a_literal);
                (self.out.member(receiver, name.map_or("", identifier)), name)
            }
            _ => (self.visit(function), None),
        };
        if let Some(name) = name {
            self.out
                .call(callee, identifier(name), Space::Value, name.line());
        }
        callee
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

    /// `let`, `if let` or `for`.
    fn binding(&mut self, node: Node<'_>) {
        let mut value = self.visit_field(node, "value");
        if let Some(declared) = node.field("type") {
            value = self.value_of_type(Some(declared));
        }
        self.visit_field(node, "alternative");
        match (node.field("pattern"), node.field("body")) {
            (Some(pattern), Some(body)) => self.scoped(|this| {
                this.pattern(pattern, ExprId::UNKNOWN);
                this.visit(body);
            }),
            (Some(pattern), None) => self.pattern(pattern, value),
            (None, body) => self.visit_all(body),
        }
    }

    pub(super) fn parameters(&mut self, function: Node<'_>) {
        for parameter in function
            .field("parameters")
            .into_iter()
            .flat_map(Node::children)
        {
            if parameter.kind() == "self_parameter" || parameter.field_text("pattern") == "self" {
                let receiver = self.out.expr(Expr::Receiver(self.self_type));
                self.out
                    .scopes
                    .bind("self", Spaces::VALUE, receiver, Binding::Replacing);
            } else if parameter.kind() == "parameter" {
                let value = self.value_of_type(parameter.field("type"));
                parameter
                    .fields("pattern")
                    .for_each(|pattern| self.pattern(pattern, value));
            } else {
                self.pattern(parameter, ExprId::UNKNOWN);
            }
        }
    }

    /// Binds the names of a pattern that is matched against `value`.
    fn pattern(&mut self, node: Node<'_>, value: ExprId) {
        match node.kind() {
            // By convention a capital marks a constant or variant, which binds nothing.
            "identifier" | "shorthand_field_identifier"
                if !node.text().starts_with(char::is_uppercase) =>
            {
                self.out
                    .bind_local(identifier(node), Spaces::VALUE, value, Binding::Replacing);
            }
            "identifier" | "scoped_identifier" | "macro_invocation" => drop(self.visit(node)),
            "struct_pattern" => {
                let matched = self.value_of_type(node.field("type"));
                for field in node
                    .children()
                    .filter(|child| child.kind() == "field_pattern")
                {
                    let held = self.field_use(matched, field.field("name"));
                    if let Some(inner) = field.field("pattern").or(field.field("name")) {
                        self.pattern(inner, held);
                    }
                }
            }
            "ref_pattern" | "mut_pattern" | "reference_pattern" | "captured_pattern" => {
                node.children().for_each(|inner| self.pattern(inner, value));
            }
            "attribute_item" => {}
            _ => node
                .children()
                .for_each(|inner| self.pattern(inner, ExprId::UNKNOWN)),
        }
    }
}

fn is_literal(node: Node<'_>) -> bool {
    node.kind().ends_with("_literal")
}

//! The walk over statements and expressions.

use graph::EdgeKind;

use super::{Body, Walker, last_name};
use crate::builder::ScopeKind;
use crate::facts::{Expr, ExprId, Space};
use crate::languages::Visit;
use crate::syntax::Node;

impl Visit for Walker<'_> {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "attribute" => {
                let named = self.named(node);
                let line = last_name(node).unwrap_or(node).line();
                self.out
                    .refer(EdgeKind::References, named, Space::Value, line);
                return named;
            }
            "call" => return self.call(node),
            "assignment" => return self.assignment(node),
            "named_expression" => {
                let value = self.visit_field(node, "value");
                self.assign_field(node, "name", value);
                return value;
            }
            "parenthesized_expression" | "await" => {
                return node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |inner| self.visit(inner));
            }
            "boolean_operator" | "conditional_expression" => {
                let mut options: Vec<_> = node.children().map(|part| self.visit(part)).collect();
                if let [_, condition, _] = &mut options[..] {
                    *condition = ExprId::UNKNOWN;
                }
                return self.out.expr(Expr::Either(options));
            }
            "keyword_argument" => drop(self.visit_field(node, "value")),
            "augmented_assignment" => self.augmented_assignment(node),
            "decorated_definition" => self.decorated(node),
            "function_definition" => self.function(node, node),
            "class_definition" => self.class(node, node),
            "type_alias_statement" => self.type_alias(node),
            "import_statement" => self.import(node),
            "import_from_statement" => self.import_from(node),
            "future_import_statement" => {}
            "global_statement" | "nonlocal_statement" => {
                for name in node
                    .children()
                    .filter(|_| self.context.body == Body::Function)
                {
                    self.out.scopes.keep_outer(name.text());
                }
            }
            "lambda" => self.lambda(node),
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => self.comprehension(node),
            "for_statement" => {
                self.visit_field(node, "right");
                let outer = self.out.scopes.enter_branch();
                self.assign_field(node, "left", ExprId::UNKNOWN);
                self.visit_field(node, "body");
                self.out.scopes.leave_branch(outer);
                self.visit_field(node, "alternative");
            }
            "with_statement" => {
                self.visit_all(node.child_of_kind("with_clause"));
                self.visit_all(node.field("body").into_iter().flat_map(Node::children));
            }
            "as_pattern" => self.with_target(node),
            "block" | "except_clause" | "case_clause" => {
                let outer = self.out.scopes.enter_branch();
                for child in node.children() {
                    match child.kind() {
                        "as_pattern" => self.caught_exception(child),
                        "case_pattern" => self.case_pattern(child),
                        _ => drop(self.visit(child)),
                    }
                }
                self.out.scopes.leave_branch(outer);
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker<'_> {
    /// The value of `node`. If it is a name or attribute, that last name is not yet a reference.
    pub(super) fn named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => self.out.name(node.text(), Space::Value),
            "attribute" => {
                let object = self.visit_field(node, "object");
                if node.field_text("attribute") == "__class__" {
                    return self.class_of(node.field("object"));
                }
                self.out.member(object, node.field_text("attribute"))
            }
            _ => self.visit(node),
        }
    }

    /// The class of `object`, if that is the receiver.
    fn class_of(&self, object: Option<Node<'_>>) -> ExprId {
        let is_receiver = object.map(Node::text) == self.context.receiver.as_deref();
        let class = self.context.class.as_ref().filter(|_| is_receiver);
        class.map_or(ExprId::UNKNOWN, |class| class.expr)
    }

    /// Notes a call of `function`, and returns what is called.
    pub(super) fn callee(&mut self, function: Node<'_>) -> ExprId {
        let callee = self.named(function);
        let is_on_a_literal = function.field("object").is_some_and(|object| {
            matches!(
                object.kind(),
                "string" | "concatenated_string" | "list" | "dictionary"
            )
        });
        if let Some(name) = last_name(function).filter(|_| !is_on_a_literal) {
            self.out
                .call(callee, name.text(), Space::Value, name.line());
        }
        callee
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), Some(arguments)) = (node.field("function"), node.field("arguments"))
        else {
            self.visit_all(node.children());
            return ExprId::UNKNOWN;
        };
        match (function.text(), arguments.first_child()) {
            ("super", named_class) => {
                let class = match named_class {
                    Some(class) => self.named(class),
                    None => self
                        .context
                        .class
                        .as_ref()
                        .map_or(ExprId::UNKNOWN, |c| c.expr),
                };
                self.out.expr(Expr::Super(class))
            }
            ("type", Some(object)) if arguments.children().count() == 1 => {
                self.visit(object);
                self.class_of(Some(object))
            }
            ("cast" | "typing.cast" | "t.cast", Some(annotation)) => {
                let declared = self.annotation(annotation);
                self.visit_all(arguments.children().skip(1));
                let callee = self.callee(function);
                let returned = self.out.expr(Expr::Call(callee));
                self.out.expr(Expr::First(vec![returned, declared]))
            }
            _ => {
                let callee = self.callee(function);
                self.visit(arguments);
                self.out.expr(Expr::Call(callee))
            }
        }
    }

    fn comprehension(&mut self, node: Node<'_>) {
        let outer_body = std::mem::replace(&mut self.context.body, Body::Function);
        self.out.scopes.enter(ScopeKind::Block);
        for clause in node.children().filter(|child| child.role() != "body") {
            if clause.kind() == "for_in_clause" {
                self.visit_all(clause.fields("right"));
                self.assign_field(clause, "left", ExprId::UNKNOWN);
            } else {
                self.visit(clause);
            }
        }
        self.visit_field(node, "body");
        self.out.scopes.leave();
        self.context.body = outer_body;
    }
}

//! The walk over declarations, statements and expressions.

use super::types::{is_type, literal_type};
use super::{Walker, declared_type};
use crate::facts::{Access, Expr, ExprId};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk};
use crate::link::NULL;
use crate::syntax::Node;

/// `node` without a prefix operator. The grammar binds one to the start of `!a.b()`, though it
/// belongs to the whole.
pub(super) fn without_prefix(mut node: Node<'_>) -> Node<'_> {
    while node.kind() == "unary_expression"
        && let Some(operand) = node.field("argument")
        && operand.range().start > node.range().start
    {
        node = operand;
    }
    node
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        let value = self.evaluate(node);
        if node.text().starts_with('!') {
            return self.standard_value("boolean");
        }
        value
    }
}

impl Walker {
    /// Visits `node`, which a dot or a bracket follows.
    pub(super) fn receiver(&mut self, node: Option<Node<'_>>) -> ExprId {
        let Some(node) = node.map(without_prefix) else {
            return ExprId::UNKNOWN;
        };
        let value = self.evaluate(node);
        self.or_package(value, node)
    }

    fn evaluate(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => self.identifier(node),
            "this_expression" => match node.first_child() {
                Some(label) => self.labelled_this(label.text()),
                None => self.this(),
            },
            "super_expression" => match node.children().find(|part| is_type(*part)) {
                Some(base) => {
                    let base = self.type_named(base);
                    self.state.out.expr(Expr::Receiver(base))
                }
                None => self.state.base(),
            },
            "navigation_expression" => self.navigation(node, Access::Read),
            "callable_reference" => {
                let class = node.children().find(|part| is_type(*part));
                let holder = class.map(|class| self.type_named(class));
                let holder = holder.map(|class| self.state.out.expr(Expr::AsType(class)));
                self.callable_reference(holder, node.tokens().last())
            }
            "call_expression" => self.invocation(node),
            "infix_expression" => self.infix(node),
            "binary_expression" | "range_expression" | "in_expression" => self.binary(node),
            "unary_expression" => self.unary(node),
            "index_expression" => self.index(node, None),
            "string_literal" | "multiline_string_literal" => self.template(node),
            "is_expression" => {
                self.condition(node);
                self.standard_value("boolean")
            }
            "as_expression" => self.cast(node),
            "if_expression" => self.if_expression(node),
            "when_expression" => self.in_block(|this| this.when_expression(node)),
            "try_expression" => self.first_value(node),
            "block" => self.in_block(|this| this.last_value(node)),
            "lambda_literal" => self.lambda_literal(node, ExprId::UNKNOWN, ""),
            "anonymous_function" => self.anonymous_function(node),
            "function_body" => self.function_body(node),
            "object_literal" => {
                let class = self.class(node);
                self.state.out.instance(class)
            }
            "parenthesized_expression"
            | "annotated_expression"
            | "labeled_expression"
            | "spread_expression" => self.last_value(node),
            "value_argument" => self.visit_optional(node.children().last()),
            _ if let Some(name) = literal_type(node) => self.standard_value(name),
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// Walks what has no value.
    fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "assignment" => self.assignment(node),
            "for_statement" => self.in_block(|this| this.for_loop(node)),
            "while_statement" => self.in_block(|this| this.while_loop(node)),
            "catch_block" => self.in_block(|this| {
                let caught = this.value_of_type(declared_type(node));
                if let Some(name) = node.child_of_kind("identifier") {
                    this.bind_local(name.text(), caught);
                }
                this.visit_all(node.child_of_kind("block"));
            }),
            "return_expression" => {
                self.visit_all(node.children().filter(|part| part.role() != "label"));
            }
            "class_declaration" | "object_declaration" => {
                self.class(node);
            }
            "companion_object" => self.companion(node),
            "enum_entry" if let Some(name) = node.child_of_kind("identifier") => {
                self.enum_entry(node, name);
            }
            "type_alias" if let Some(name) = node.field("type") => self.type_alias(node, name),
            "function_declaration" if let Some(name) = node.field("name") => {
                self.function_declaration(node, name);
            }
            "secondary_constructor" if let Some(name) = node.child_of_kind("constructor") => {
                self.secondary_constructor(node, name);
            }
            "property_declaration" => self.property_declaration(node),
            _ if is_type(node) => {
                self.type_named(node);
            }
            _ => self.visit_all(node.children()),
        }
    }

    fn identifier(&mut self, node: Node<'_>) -> ExprId {
        match node.text() {
            "null" => self.standard_value(NULL),
            "true" | "false" => self.standard_value("boolean"),
            "break" | "continue" => ExprId::UNKNOWN,
            name => self.value_named(name, Access::Read, node.line()),
        }
    }

    /// `holder.name` or `holder::name`
    pub(super) fn navigation(&mut self, node: Node<'_>, access: Access) -> ExprId {
        let holder = self.receiver(node.first_child());
        let name = node.children().nth(1);
        if node.has("::") {
            return self.callable_reference(Some(holder), name);
        }
        let Some(name) = name else {
            return ExprId::UNKNOWN;
        };
        let value = self.property_named(Some(holder), name.text(), access, name.line());
        self.smart_casts.of(node.text()).unwrap_or(value)
    }

    /// Binds the names of `variable`, which may take `value` apart, as locals.
    pub(super) fn bind_variable(&mut self, variable: Node<'_>, value: ExprId) {
        if variable.kind() == "multi_variable_declaration" {
            return self.destructure(variable, value);
        }
        let value = match declared_type(variable) {
            Some(written) => self.value_of_type(Some(written)),
            None => value,
        };
        if let Some(name) = variable.child_of_kind("identifier") {
            self.bind_local(name.text(), value);
        }
    }
}

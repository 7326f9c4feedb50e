//! The walk over declarations, statements and expressions.

use graph::SymbolKind;

use super::{EXTENSION, INDEXER, Walker};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Parameter, Walk, listed};
use crate::link::NULL;
use crate::syntax::Node;

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        let literal = match node.kind() {
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" => "string",
            "integer_literal" => "int",
            "real_literal" => "double",
            "boolean_literal" => "bool",
            "character_literal" => "char",
            "null_literal" => NULL,
            _ => return self.other(node),
        };
        self.0.out.built(literal, Vec::new())
    }
}

impl Walker {
    fn other(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => return self.0.value_named(node),
            "this" => return self.0.this(),
            "base" => return self.0.base(),
            "generic_name" | "qualified_name" => return self.type_named(node),
            "member_access_expression" => {
                let base = self.visit_field(node, "expression");
                return self.0.member(base, node.field("name"));
            }
            "conditional_access_expression" => {
                let (outer, base) = (self.0.expected, self.visit_field(node, "condition"));
                self.0.expected = base;
                let value = node
                    .children()
                    .skip(1)
                    .fold(ExprId::UNKNOWN, |_, rest| self.visit(rest));
                self.0.expected = outer;
                return value;
            }
            // What stands before the `?.` was left in `expected`.
            "member_binding_expression" => {
                return self.0.member(self.0.expected, node.field("name"));
            }
            "invocation_expression" => return self.invocation(node),
            "object_creation_expression" => {
                let class = self.optional_type(node.field("type"));
                return self.creation(node, class);
            }
            "constructor_initializer" => {
                let own = if node.has("base") {
                    self.0.base()
                } else {
                    self.0.this()
                };
                let constructors = self.0.out.member(own, CONSTRUCTOR);
                let (callee, _) = self.choose(
                    constructors,
                    node.first_child().into_iter().flat_map(Node::children),
                );
                self.0.out.call(callee, "", Space::Value, node.line());
            }
            "element_access_expression" => {
                let [base, _] =
                    ["expression", "subscript"].map(|part| self.visit_field(node, part));
                return self.0.out.member(base, INDEXER);
            }
            "lambda_expression" | "anonymous_method_expression" => {
                let parameters = match node
                    .field("parameters")
                    .filter(|only| only.kind() == "implicit_parameter")
                {
                    Some(only) => vec![Parameter::new(Some(only), ExprId::UNKNOWN)],
                    None => self.signature(node).0,
                };
                return self.lambda(parameters, node.children().last());
            }
            "argument"
            | "parenthesized_expression"
            | "postfix_unary_expression"
            | "arrow_expression_clause"
            | "await_expression" => {
                let parts = node
                    .tokens()
                    .filter(|part| part.role() != "name")
                    .map(|part| self.visit(part));
                let value = parts
                    .filter(|value| *value != ExprId::UNKNOWN)
                    .reduce(|_, last| last)
                    .unwrap_or(ExprId::UNKNOWN);
                return if node.has("await") {
                    self.0.out.unwrapped(value, "Task")
                } else {
                    value
                };
            }
            "interpolated_string_expression" => {
                self.visit_all(node.children());
                return self.0.out.built("string", Vec::new());
            }
            "cast_expression" | "as_expression" => {
                self.visit_all(node.field("value").or(node.field("left")));
                return self.value_of_type(node.field("type").or(node.field("right")));
            }
            "declaration_expression" | "declaration_pattern" | "catch_declaration" => {
                let value = self.value_of_type(node.field("type"));
                self.0.local(node.field("name"), value);
                return value;
            }
            "foreach_statement" => self.scoped(|this| {
                let items = this.visit_field(node, "right");
                let options = [
                    this.value_of_type(node.field("type")),
                    this.0.out.held(items, 0),
                ];
                let item = this.0.out.first(options);
                this.0.local(node.field("left"), item);
                this.visit_field(node, "body");
            }),
            "block"
            | "for_statement"
            | "using_statement"
            | "catch_clause"
            | "switch_expression_arm" => self.scoped(|this| this.visit_all(node.children())),
            "using_directive" => self.using(node),
            "namespace_declaration" => self.in_namespace(node.field_text("name"), |this| {
                this.visit_all(listed(node, "body"))
            }),
            "file_scoped_namespace_declaration" => {
                self.0.out.scopes.enter(crate::builder::ScopeKind::Block);
                self.0.enter_namespace(node.field_text("name"));
                self.visit_all(node.children().skip(1));
            }
            "class_declaration"
            | "interface_declaration"
            | "struct_declaration"
            | "record_declaration"
            | "enum_declaration" => self.class(node),
            "method_declaration"
            | "constructor_declaration"
            | "local_function_statement"
            | "operator_declaration" => self.method(node),
            "property_declaration" | "indexer_declaration" => self.property(node),
            "field_declaration" | "event_field_declaration"
                if let Some(declaration) = node.child_of_kind("variable_declaration") =>
            {
                self.variables(declaration, node)
            }
            "variable_declaration" => self.variables(node, node),
            "enum_member_declaration" if let Some(name) = node.field("name") => {
                let value = self.0.this();
                self.0.variable(name, SymbolKind::Variant, node, value);
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }

    pub(super) fn creation(&mut self, node: Node<'_>, class: ExprId) -> ExprId {
        let made = self.construct(
            class,
            node,
            node.child_of_kind("argument_list")
                .into_iter()
                .flat_map(Node::children),
        );
        for entry in node
            .child_of_kind("initializer_expression")
            .into_iter()
            .flat_map(Node::children)
        {
            self.0.member(made, entry.field("left"));
            self.visit(
                entry
                    .field("right")
                    .filter(|_| entry.kind() == "assignment_expression")
                    .unwrap_or(entry),
            );
        }
        made
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        let last = function
            .child_of_kind("member_binding_expression")
            .filter(|_| function.kind() == "conditional_access_expression")
            .unwrap_or(function);
        let receiver = match function.kind() {
            "identifier" | "generic_name" => None,
            "member_access_expression" => Some(self.visit_field(function, "expression")),
            "conditional_access_expression" => Some(self.visit_field(function, "condition")),
            "member_binding_expression" => Some(self.0.expected),
            _ => {
                self.visit_all(node.children());
                return ExprId::UNKNOWN;
            }
        };
        let written = last.field("name").unwrap_or(last);
        let name = written.first_child().unwrap_or(written);
        let mut callee = self.0.callee(receiver, name);
        let extension = self.0.out.member(
            receiver.unwrap_or(ExprId::UNKNOWN),
            &format!("{EXTENSION}{}", name.text()),
        );
        callee = self.0.out.expr(Expr::Either(vec![callee, extension]));
        let callee = self.with_types(callee, written.child_of_kind("type_argument_list"));
        self.call(callee, name, listed(node, "arguments"))
    }
}

//! The walk over declarations, statements and expressions.

use super::vocabulary::{AWAITED, BOOLEAN, ITEM, STRING};
use super::{Walker, operands};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, listed, unquoted};
use crate::syntax::Node;

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => return self.state.value_by_name(node),
            "this" => return self.state.out.expr(Expr::Receiver(self.own_type)),
            "base" => return self.state.base(),
            "generic_name" => return self.generic_member(None, node),
            "qualified_name" | "alias_qualified_name" | "predefined_type" => {
                return self.type_named(node);
            }
            "member_access_expression" => {
                let base = self.receiver(node.field("expression"));
                return self.member(base, node.field("name"));
            }
            "conditional_access_expression" => return self.conditional_access(node),
            "member_binding_expression" => return self.member(self.accessed, node.field("name")),
            "invocation_expression" => return self.invocation(node),
            "object_creation_expression" => {
                let class = self.optional_type(node.field("type"));
                return self.creation(node, class);
            }
            "implicit_object_creation_expression"
            | "lambda_expression"
            | "anonymous_method_expression"
            | "collection_expression"
            | "conditional_expression"
            | "parenthesized_expression" => return self.visit_as(node, ExprId::UNKNOWN),
            "with_expression" => return self.copy_with(node),
            "assignment_expression" => return self.assignment(node),
            "binary_expression" | "prefix_unary_expression" | "postfix_unary_expression" => {
                return self.operation(node);
            }
            "return_statement" | "arrow_expression_clause" => {
                self.visit_directives(node);
                self.give_back(operands(node).next());
            }
            "switch_expression" | "switch_statement" => return self.test_patterns(node),
            "switch_expression_arm" => {
                return self.scoped(|this| {
                    operands(node).fold(ExprId::UNKNOWN, |_, part| this.visit(part))
                });
            }
            "is_pattern_expression" | "is_expression" => {
                self.test_patterns(node);
                return self.state.out.built(BOOLEAN, Vec::new());
            }
            "list_pattern" => {
                let item = self.state.out.member(self.matched, ITEM);
                self.match_against(node.children(), item);
            }
            "recursive_pattern" => self.recursive_pattern(node),
            "attribute" => self.attribute(node),
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
                self.state.note_string(unquoted(node));
                return self.state.out.built(STRING, Vec::new());
            }
            "constructor_initializer" => {
                let own = if node.has("base") {
                    self.state.base()
                } else {
                    self.state.this()
                };
                let constructors = self.state.out.member(own, CONSTRUCTOR);
                let arguments = node.first_child().into_iter().flat_map(Node::children);
                let (callee, _) = self.choose_overload(constructors, arguments);
                self.state.out.call(callee, "", Space::Value, node.line());
            }
            "element_access_expression" => {
                let base = self.visit_field(node, "expression");
                self.visit_field(node, "subscript");
                let item = self.index(base, node.line());
                let subscript = listed(node, "subscript").next();
                let is_slice = subscript.is_some_and(|it| it.has("range_expression"));
                return if is_slice { base } else { item };
            }
            "element_binding_expression" => {
                let base = self.accessed;
                self.visit_all(node.children());
                return self.index(base, node.line());
            }
            "argument" | "ref_expression" | "checked_expression" => {
                return self.visit_optional(operands(node).last());
            }
            "await_expression" => {
                let task = self.visit_optional(operands(node).next());
                return self.state.out.member(task, AWAITED);
            }
            "interpolated_string_expression" => {
                self.interpolate(node);
                return self.state.out.built(STRING, Vec::new());
            }
            "cast_expression" | "as_expression" => {
                let value = self.value_of_type(node.field("type").or(node.field("right")));
                if let Some(operand) = node.field("value").or(node.field("left")) {
                    self.visit_as(operand, value);
                }
                return value;
            }
            "declaration_expression" | "catch_declaration" => {
                return self.declare_variable(node, ExprId::UNKNOWN);
            }
            "declaration_pattern" | "var_pattern" => {
                self.declare_variable(node, self.matched);
            }
            "foreach_statement" => self.scoped(|this| {
                let items = this.visit_field(node, "right");
                this.enumerate(items, node.line());
                let declared = this.value_of_type(node.field("type"));
                let inferred = this.state.out.member(items, ITEM);
                let item = this.state.out.first([declared, inferred]);
                match node.field("left") {
                    Some(names) if names.kind() != "identifier" => this.deconstruct(names, item),
                    name => this.state.local(name, item),
                }
                this.visit_field(node, "body");
            }),
            "block" | "for_statement" | "catch_clause" => {
                self.scoped(|this| this.visit_all(node.children()))
            }
            "using_statement" => self.scoped(|this| this.dispose(node)),
            "local_declaration_statement" if node.has("using") => self.dispose(node),
            "preproc_else" => self.other_branch(node),
            kind if kind.starts_with("preproc") => {}
            "using_directive" => self.using(node),
            "namespace_declaration" => self.namespace(node),
            "file_scoped_namespace_declaration" => self.file_scoped_namespace(node),
            "delegate_declaration" => self.delegate(node),
            "extension_declaration" => self.extension_block(node),
            "conversion_operator_declaration" => self.conversion_operator(node),
            "class_declaration"
            | "interface_declaration"
            | "struct_declaration"
            | "record_declaration"
            | "enum_declaration" => self.class(node),
            "method_declaration"
            | "constructor_declaration"
            | "local_function_statement"
            | "operator_declaration" => self.method(node),
            "property_declaration" | "indexer_declaration" | "event_declaration" => {
                self.property(node)
            }
            "field_declaration" | "event_field_declaration"
                if let Some(declaration) = node.child_of_kind("variable_declaration") =>
            {
                self.variables(declaration, node)
            }
            "variable_declaration" => self.variables(node, node),
            "enum_member_declaration" if let Some(name) = node.field("name") => {
                self.enum_member(node, name)
            }
            _ => return self.plain_value(node),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// `base?.rest`
    fn conditional_access(&mut self, node: Node<'_>) -> ExprId {
        let condition = self.visit_field(node, "condition");
        let condition = self.state.out.unwrapped(condition, "Nullable");
        let outer = std::mem::replace(&mut self.accessed, condition);
        let value = self.visit_optional(
            node.children()
                .last()
                .filter(|rest| rest.role() != "condition"),
        );
        self.accessed = outer;
        value
    }
}

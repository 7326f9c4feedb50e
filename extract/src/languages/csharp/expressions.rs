//! The walk over declarations, statements and expressions.

use super::{EXTENSION, TYPE_OF, Walker};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Parameter, Walk, listed, unquoted};
use crate::link::NULL;
use crate::syntax::Node;

fn literal_type(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "integer_literal" => "int",
        "real_literal" => "double",
        "boolean_literal" => "bool",
        "character_literal" => "char",
        "null_literal" => NULL,
        _ => return None,
    })
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => return self.state.value_by_name(node),
            "this" => return self.state.this(),
            "base" => return self.state.base(),
            "generic_name" | "qualified_name" => return self.type_named(node),
            "member_access_expression" => {
                let base = self.visit_field(node, "expression");
                return self.state.member(base, node.field("name"));
            }
            "conditional_access_expression" => return self.conditional_access(node),
            // What stands before the `?.` was left in `expected`.
            "member_binding_expression" => {
                return self.state.member(self.state.expected, node.field("name"));
            }
            "invocation_expression" => return self.invocation(node),
            "object_creation_expression" => {
                let class = self.optional_type(node.field("type"));
                return self.creation(node, class);
            }
            "implicit_object_creation_expression" => {
                let expected = std::mem::replace(&mut self.state.expected, ExprId::UNKNOWN);
                let class = self.state.out.member(expected, TYPE_OF);
                return self.creation(node, class);
            }
            "with_expression" => return self.copy_with(node),
            "assignment_expression" => return self.assignment(node),
            "binary_expression" | "prefix_unary_expression" | "postfix_unary_expression" => {
                return self.operation(node);
            }
            "return_statement" | "arrow_expression_clause"
                if let Some(result) = node.first_child() =>
            {
                return self.visit_as(result, self.returned);
            }
            "is_pattern_expression" | "switch_expression" | "switch_statement" => {
                self.test_patterns(node)
            }
            "recursive_pattern" => self.recursive_pattern(node),
            "attribute" => self.attribute(node),
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
                self.state.note_string(unquoted(node));
                return self.state.out.built("string", Vec::new());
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
                return self.index(base, node.line());
            }
            "element_binding_expression" => {
                let base = self.state.expected;
                self.visit_all(node.children());
                return self.index(base, node.line());
            }
            "lambda_expression" | "anonymous_method_expression" => {
                let outer = std::mem::replace(&mut self.returned, ExprId::UNKNOWN);
                let parameters = match node.field("parameters") {
                    Some(only) if only.kind() == "implicit_parameter" => {
                        vec![Parameter::new(Some(only), ExprId::UNKNOWN)]
                    }
                    _ => self.signature(node).0,
                };
                let lambda = self.lambda(parameters, node.children().last());
                self.returned = outer;
                return lambda;
            }
            "argument" | "parenthesized_expression" | "await_expression" => {
                let value = self.last_known_value(node);
                if node.has("await") {
                    return self.state.out.unwrapped(value, "Task");
                }
                return value;
            }
            "interpolated_string_expression" => {
                self.interpolate(node);
                return self.state.out.built("string", Vec::new());
            }
            "cast_expression" | "as_expression" => {
                self.visit_all(node.field("value").or(node.field("left")));
                return self.value_of_type(node.field("type").or(node.field("right")));
            }
            "declaration_expression" | "declaration_pattern" | "catch_declaration" => {
                let value = self.value_of_type(node.field("type"));
                self.state.local(node.field("name"), value);
                return value;
            }
            "foreach_statement" => self.scoped(|this| {
                let items = this.visit_field(node, "right");
                this.enumerate(items, node.line());
                let declared = this.value_of_type(node.field("type"));
                let inferred = this.state.out.held(items, 0);
                let item = this.state.out.first([declared, inferred]);
                match node.field("left") {
                    Some(names) if names.kind() != "identifier" => this.deconstruct(names, item),
                    name => this.state.local(name, item),
                }
                this.visit_field(node, "body");
            }),
            "block" | "for_statement" | "catch_clause" | "switch_expression_arm" => {
                self.scoped(|this| this.visit_all(node.children()))
            }
            "using_statement" => self.scoped(|this| this.dispose(node)),
            "local_declaration_statement" if node.has("using") => self.dispose(node),
            "preproc_else" => self.other_branch(node),
            "preproc_if" => {}
            "using_directive" => self.using(node),
            "namespace_declaration" => self.in_namespace(node.field_text("name"), |this| {
                this.declarations(node.field("body"))
            }),
            "file_scoped_namespace_declaration" => {
                self.state
                    .out
                    .scopes
                    .enter(crate::builder::ScopeKind::Block);
                self.state.enter_namespace(node.field_text("name"));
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
            kind if let Some(name) = literal_type(kind) => {
                return self.state.out.built(name, Vec::new());
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// `base?.rest`
    fn conditional_access(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.state.expected;
        self.state.expected = self.visit_field(node, "condition");
        let mut value = ExprId::UNKNOWN;
        for rest in node.children().skip(1) {
            value = self.visit(rest);
        }
        self.state.expected = outer;
        value
    }

    /// Visits all of `node` but an argument's label, and returns the last value that is known.
    fn last_known_value(&mut self, node: Node<'_>) -> ExprId {
        let mut last = ExprId::UNKNOWN;
        for part in node.tokens().filter(|part| part.role() != "name") {
            let value = self.visit(part);
            if value != ExprId::UNKNOWN {
                last = value;
            }
        }
        last
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        if function.text() == "nameof" {
            self.name_of(node);
            return self.state.out.built("string", Vec::new());
        }
        let last = match function.kind() {
            "conditional_access_expression" => function
                .child_of_kind("member_binding_expression")
                .unwrap_or(function),
            _ => function,
        };
        let receiver = match function.kind() {
            "identifier" | "generic_name" => None,
            "member_access_expression" => Some(self.visit_field(function, "expression")),
            "conditional_access_expression" => Some(self.visit_field(function, "condition")),
            "member_binding_expression" => Some(self.state.expected),
            _ => {
                self.visit_all(node.children());
                return ExprId::UNKNOWN;
            }
        };
        let written = last.field("name").unwrap_or(last);
        let name = written.first_child().unwrap_or(written);
        self.reflection(node, function, name.text());
        let method = self.state.callee(receiver, name);
        let extended = receiver.unwrap_or(ExprId::UNKNOWN);
        let extension = self
            .state
            .out
            .member(extended, &format!("{EXTENSION}{}", name.text()));
        let callee = self.state.out.expr(Expr::Either(vec![method, extension]));
        let callee = self.with_types(callee, written.child_of_kind("type_argument_list"));
        self.call(callee, name, listed(node, "arguments"))
    }
}

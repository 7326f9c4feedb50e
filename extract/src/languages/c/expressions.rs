//! The walk over declarations, statements and expressions.

use graph::SymbolKind;

use super::{Walker, declared_name};
use crate::builder::Binding;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, listed};
use crate::link::NULL;
use crate::syntax::Node;

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => {
                let named = self.state.value_by_name(node);
                // A function that is passed or stored has a namespace of its own.
                if self.may_name_a_function(node) {
                    let function = self.state.out.name(node.text(), Space::Method);
                    self.state.note_use(function, Space::Method, node);
                }
                return named;
            }
            "this" => return self.state.this(),
            "qualified_identifier" => return self.scoped_name(node, Space::Value).0,
            "field_expression" => {
                let holder = self.holder(node);
                return self.state.member(holder, node.field("field"));
            }
            "call_expression" => return self.invocation(node),
            "new_expression" => {
                let class = self.optional_type(node.field("type"));
                return self.construct(class, node, listed(node, "arguments"));
            }
            "parenthesized_expression" => return self.last_value(node),
            "pointer_expression" | "subscript_expression" => {
                let operand = self.first_value(node);
                if node.has("&") {
                    return operand;
                }
                let operator = if node.has("*") {
                    "operator->"
                } else {
                    "operator[]"
                };
                return self.apply_operator(operand, operator);
            }
            "cast_expression" | "compound_literal_expression" => {
                self.visit_field(node, "value");
                return self.value_of_type(node.field("type"));
            }
            "lambda_expression" => {
                let (parameters, _) = self.signature(node);
                return self.lambda(parameters, node.field("body"));
            }
            "for_range_loop" => self.scoped(|this| {
                let items = this.visit_field(node, "right");
                let item = if node.field_text("type") == "auto" {
                    this.state.out.held(items, 0)
                } else {
                    this.value_of_type(node.field("type"))
                };
                this.state
                    .local(declared_name(node.field("declarator")), item);
                this.visit_field(node, "body");
            }),
            "parameter_declaration" => {
                let value = self.value_of_type(node.field("type"));
                self.state
                    .local(declared_name(node.field("declarator")), value);
            }
            "compound_statement" | "for_statement" | "catch_clause" => {
                self.scoped(|this| this.visit_all(node.children()))
            }
            "function_definition" => self.function_definition(node),
            "declaration" | "field_declaration" => self.declaration(node),
            "type_definition" | "alias_declaration" => self.alias(node),
            "enumerator" if let Some(name) = node.field("name") => {
                self.state
                    .variable(name, SymbolKind::Variant, node, ExprId::UNKNOWN);
            }
            "preproc_def" | "preproc_function_def" => self.macro_definition(node),
            "preproc_include" => self.state.include(
                node.field_text("path").trim_matches(['"', '<', '>']),
                node.line(),
            ),
            "namespace_definition" => self.namespace(node),
            "using_declaration" if let Some(target) = node.first_child() => {
                let (named, name) = self.scoped_name(target, Space::Type);
                let scopes = &mut self.state.out.scopes;
                if node.has("namespace") {
                    scopes.add_glob(named);
                } else {
                    scopes.bind(name.text(), Spaces::ALL, named, Binding::Hoisted);
                }
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier"
            | "type_descriptor" | "type_identifier" => {
                self.type_named(node);
            }
            "template_parameter_list" | "friend_declaration" | "preproc_call" => {}
            kind if self.is_cpp
                && let Some(name) = literal_type(kind, node.text()) =>
            {
                return self.state.out.built(name, Vec::new());
            }
            kind if kind.starts_with("preproc_") => self.visit_all(
                node.children()
                    .filter(|part| !matches!(part.role(), "name" | "condition")),
            ),
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

fn literal_type(kind: &str, text: &str) -> Option<&'static str> {
    Some(match kind {
        "string_literal" | "raw_string_literal" => "string",
        "char_literal" => "char",
        "true" | "false" => "bool",
        "null" => NULL,
        "number_literal" => {
            if text.contains('.') {
                "double"
            } else {
                "int"
            }
        }
        _ => return None,
    })
}

impl Walker {
    fn may_name_a_function(&self, name: Node<'_>) -> bool {
        matches!(name.role(), "" | "value" | "right" | "argument")
            && name.text().contains(char::is_lowercase)
            && !self.state.out.scopes.is_local(name.text())
    }

    /// What an overloaded `operator` gives for `operand`, else the operand itself, since a pointer
    /// counts as what it points at.
    fn apply_operator(&mut self, operand: ExprId, operator: &str) -> ExprId {
        if !self.is_cpp {
            return operand;
        }
        let method = self.state.out.member(operand, operator);
        let method = self.state.out.expr(Expr::Overload(method, Vec::new()));
        let given = self.state.out.result(method, Vec::new());
        self.state.out.first([given, operand])
    }

    /// The value before the `.` or `->` of `node`.
    fn holder(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.visit_field(node, "argument");
        if node.has("->") && node.field_text("argument") != "this" {
            return self.apply_operator(operand, "operator->");
        }
        operand
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        let arguments = listed(node, "arguments");
        let (callee, name) = match (function.kind(), function.field("field")) {
            ("template_function", _) if function.field_text("name").ends_with("_cast") => {
                self.visit_all(arguments);
                return self.value_of_type(listed(function, "arguments").next());
            }
            // A local that is called holds a pointer or a lambda, and hides any function of its
            // name.
            ("identifier", _) if !self.state.out.scopes.is_local(function.text()) => {
                (self.state.callee(None, function), function)
            }
            ("qualified_identifier" | "template_function", _) => {
                self.scoped_name(function, Space::Method)
            }
            (_, Some(field)) => {
                let holder = self.holder(function);
                let name = field.field("name").unwrap_or(field);
                if !self.is_cpp {
                    let pointer = self.state.out.member(holder, name.text());
                    self.state
                        .out
                        .call(pointer, name.text(), Space::Value, name.line());
                    self.visit_all(arguments);
                    return ExprId::UNKNOWN;
                }
                (self.state.callee(Some(holder), name), name)
            }
            _ => {
                self.visit_all(node.children());
                return ExprId::UNKNOWN;
            }
        };
        if !self.is_cpp || function.kind() == "field_expression" {
            return self.call(callee, name, arguments);
        }
        // `Name(…)` may as well make a value of that type.
        let (class, _) = self.scoped_name(function, Space::Type);
        let constructors = self.state.out.member(class, CONSTRUCTOR);
        let callee = self.state.out.first([callee, constructors]);
        let result = self.call(callee, name, arguments);
        let made = self.state.out.instance(class);
        self.state.out.first([result, made])
    }
}

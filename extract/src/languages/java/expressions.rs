//! The walk over declarations, statements and expressions.

use super::Walker;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Parameter, VisitValues, Walk, listed};
use crate::link::NULL;
use crate::syntax::Node;

fn literal_type(node: Node<'_>) -> Option<&'static str> {
    Some(match node.kind() {
        "string_literal" => "String",
        "character_literal" => "char",
        "true" | "false" => "boolean",
        "null_literal" => NULL,
        kind if kind.ends_with("integer_literal") => {
            if node.text().ends_with(['l', 'L']) {
                "long"
            } else {
                "int"
            }
        }
        kind if kind.ends_with("point_literal") => {
            if node.text().ends_with(['f', 'F']) {
                "float"
            } else {
                "double"
            }
        }
        _ => return None,
    })
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => return self.identifier(node),
            "this" => return self.state.this(),
            "super" => return self.state.base(),
            "field_access" => return self.field_access(node),
            "method_invocation" => return self.invocation(node),
            "object_creation_expression" => return self.creation(node),
            "explicit_constructor_invocation" => {
                let own = self.visit_field(node, "constructor");
                let constructors = self.state.out.member(own, CONSTRUCTOR);
                let (callee, _) = self.choose_overload(constructors, listed(node, "arguments"));
                self.state.out.call(callee, "", Space::Value, node.line());
            }
            "method_reference" => return self.method_reference(node),
            "lambda_expression" => {
                let parameters = match node.field("parameters") {
                    Some(only) if only.kind() == "identifier" => {
                        vec![Parameter::new(Some(only), ExprId::UNKNOWN)]
                    }
                    _ => self.signature(node).0,
                };
                return self.lambda(parameters, node.field("body"));
            }
            "parenthesized_expression" | "unary_expression" | "update_expression" => {
                return self.last_value(node);
            }
            "assignment_expression" => return self.first_value(node),
            "cast_expression" => {
                self.visit_field(node, "value");
                return self.declared_value(node);
            }
            "ternary_expression" => {
                self.visit_field(node, "condition");
                let then = self.visit_field(node, "consequence");
                let otherwise = self.visit_field(node, "alternative");
                if node.field_text("consequence") == "null" {
                    return otherwise;
                }
                return self.state.out.first([then, otherwise]);
            }
            "binary_expression" => {
                let left = self.visit_field(node, "left");
                let right = self.visit_field(node, "right");
                return match node.field_text("operator") {
                    "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => {
                        self.state.out.built("boolean", Vec::new())
                    }
                    "+" if node.has("string_literal") => self.state.out.built("String", Vec::new()),
                    _ => self.state.out.first([left, right]),
                };
            }
            "array_access" => {
                let array = self.visit_field(node, "array");
                self.visit_field(node, "index");
                return self.state.out.held(array, 0);
            }
            "class_literal" => {
                let class = self.optional_type(node.first_child());
                let literal = self.state.out.standard("Class", vec![class]);
                return self.state.out.instance(literal);
            }
            "instanceof_expression" => {
                self.visit_field(node, "left");
                self.visit_field(node, "pattern");
                let value = self.value_of_type(node.field("right"));
                self.state.local(node.field("name"), value);
            }
            "type_pattern" => {
                let value = self.value_of_type(node.first_child());
                self.state.local(node.children().last(), value);
            }
            "enhanced_for_statement" => self.scoped(|this| {
                let items = this.visit_field(node, "value");
                let declared = this.declared_value(node);
                let inferred = this.state.out.held(items, 0);
                let item = this.state.out.first([declared, inferred]);
                this.state.local(node.field("name"), item);
                this.visit_field(node, "body");
            }),
            "catch_formal_parameter" | "resource" if node.field("name").is_some() => {
                let caught = self.value_of_type(node.child_of_kind("catch_type"));
                let declared = self.declared_value(node);
                let given = self.visit_field(node, "value");
                let value = self.state.out.first([caught, declared, given]);
                self.state.local(node.field("name"), value);
            }
            "block"
            | "for_statement"
            | "catch_clause"
            | "switch_block"
            | "try_with_resources_statement" => self.scoped(|this| this.visit_all(node.children())),
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration" => self.class(node),
            "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration"
            | "annotation_type_element_declaration" => self.method(node),
            "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
                self.variables(node)
            }
            "enum_constant" => self.enum_constant(node),
            "type_identifier" | "generic_type" | "scoped_type_identifier" | "array_type" => {
                return self.type_named(node);
            }
            "break_statement" | "continue_statement" => {}
            _ if let Some(name) = literal_type(node) => {
                return self.state.out.built(name, Vec::new());
            }
            _ => self.visit_all(node.children().filter(|child| child.role() != "key")),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    fn identifier(&mut self, node: Node<'_>) -> ExprId {
        let named = self.state.value_by_name(node);
        let looks_like_a_class =
            node.text().starts_with(char::is_uppercase) && node.text().contains(char::is_lowercase);
        if !looks_like_a_class {
            return named;
        }
        // The name may be that of a class from outside, before a static member.
        let external = self.state.out.standard(node.text(), Vec::new());
        self.state.out.first([named, external])
    }

    /// `new Class(…)`
    fn creation(&mut self, node: Node<'_>) -> ExprId {
        // In `outer.new Inner()`, the outer object fills no field.
        if let Some(outer) = node.first_child()
            && outer.role().is_empty()
        {
            self.visit(outer);
        }
        let written = node.field("type");
        let class = self.optional_type(written);
        let made = self.construct(class, written.unwrap_or(node), listed(node, "arguments"));
        self.anonymous_class(node, class);
        made
    }

    /// `holder::name`
    fn method_reference(&mut self, node: Node<'_>) -> ExprId {
        let holder = self.visit_optional(node.first_child());
        let name = if node.has("new") {
            ""
        } else {
            node.children().last().map_or("", Node::text)
        };
        let method = self.state.out.member(holder, name);
        self.state.note_use(method, Space::Method, node);
        let overload = self.state.out.expr(Expr::Overload(method, Vec::new()));
        let result = self.state.out.result(overload, Vec::new());
        self.state.out.closure(result)
    }

    fn field_access(&mut self, node: Node<'_>) -> ExprId {
        let object = self.visit_field(node, "object");
        if node.field_text("field") == "this" {
            return self.state.out.expr(Expr::Receiver(object));
        }
        let member = self.state.member(object, node.field("field"));
        let is_a_full_name = node.field_text("field").starts_with(char::is_uppercase)
            && node.text().chars().all(|c| c == '.' || c.is_alphanumeric());
        if !is_a_full_name {
            return member;
        }
        let class = self.state.qualified(node.text());
        self.state.out.first([member, class])
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field("name") else {
            return ExprId::UNKNOWN;
        };
        let receiver = node.field("object").map(|object| self.visit(object));
        let callee = self.state.callee(receiver, name);
        let result = self.call(callee, name, listed(node, "arguments"));
        // Every object has these methods, so their results are known even if the receiver isn't.
        let known = match name.text() {
            "toString" => self.state.out.built("String", Vec::new()),
            "getClass" => self.state.out.built("Class", Vec::new()),
            _ => return result,
        };
        self.state.out.first([result, known])
    }
}

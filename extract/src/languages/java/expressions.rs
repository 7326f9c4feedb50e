//! The walk over declarations, statements and expressions.

use super::Walker;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Parameter, VisitValues, Walk, listed, unquoted};
use crate::link::NULL;
use crate::syntax::Node;

fn literal_type(node: Node<'_>) -> Option<&'static str> {
    Some(match node.kind() {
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
                self.visit_field(node, "object");
                self.visit_field(node, "type_arguments");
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
                self.visit_all(node.fields("type").skip(1));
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
            "binary_expression" => return self.binary(node),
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
            "record_pattern" => self.record_pattern(node),
            "annotation" | "marker_annotation" => self.annotation(node),
            "switch_expression" => {
                let switched = self.visit_field(node, "condition");
                let outer = std::mem::replace(&mut self.switched, switched);
                self.visit_field(node, "body");
                self.switched = outer;
            }
            "switch_label" => self.switch_label(node),
            "labeled_statement" => self.visit_all(node.children().skip(1)),
            "string_literal" => {
                self.state.note_string(unquoted(node));
                return self.state.out.built("String", Vec::new());
            }
            "type_pattern" => {
                let value = self.value_of_type(node.first_child());
                self.state.local(node.children().last(), value);
            }
            "enhanced_for_statement" => self.scoped(|this| {
                let items = this.visit_field(node, "value");
                this.state
                    .iterate(items, "iterator", &["hasNext", "next"], node.line());
                this.visit_all(node.child_of_kind("modifiers"));
                let declared = this.declared_value(node);
                let inferred = this.state.out.held(items, 0);
                let item = this.state.out.first([declared, inferred]);
                this.state.local(node.field("name"), item);
                this.visit_field(node, "body");
            }),
            "catch_formal_parameter" => {
                self.visit_all(node.child_of_kind("modifiers"));
                let caught = self.value_of_type(node.child_of_kind("catch_type"));
                self.state.local(node.field("name"), caught);
            }
            "resource" => self.resource(node),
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
            "type_identifier"
            | "generic_type"
            | "scoped_type_identifier"
            | "array_type"
            | "scoped_identifier" => {
                return self.type_named(node);
            }
            "break_statement" | "continue_statement" => {}
            _ if let Some(name) = literal_type(node) => {
                return self.state.out.built(name, Vec::new());
            }
            _ => self.visit_all(node.children()),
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

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = self.visit_field(node, "left");
        let right = self.visit_field(node, "right");
        match node.field_text("operator") {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => {
                self.state.out.built("boolean", Vec::new())
            }
            "+" => self.sum(node, left, right),
            _ => self.state.out.first([left, right]),
        }
    }

    /// `left + right`. An object can only be added to a string, which calls its `toString`.
    fn sum(&mut self, node: Node<'_>, left: ExprId, right: ExprId) -> ExprId {
        for (operand, value) in node.children().zip([left, right]) {
            if matches!(
                operand.kind(),
                "identifier" | "this" | "field_access" | "method_invocation"
            ) {
                self.state
                    .call_method(value, "toString", &[], operand.line());
            }
        }
        let Some(literal) = node.child_of_kind("string_literal") else {
            return self.state.out.first([left, right]);
        };
        if literal.role() == "left" {
            self.state.out.string_prefix(unquoted(literal));
        }
        self.state.out.built("String", Vec::new())
    }

    /// A bare name in a label is a constant of the enum that is tested, or else one in sight.
    fn switch_label(&mut self, node: Node<'_>) {
        for label in node.children() {
            if label.kind() != "identifier" {
                self.visit(label);
                continue;
            }
            let variant = self.state.out.member(self.switched, label.text());
            let constant = self.state.out.name(label.text(), Space::Value);
            let named = self.state.out.first([variant, constant]);
            self.state.note_use(named, Space::Value, label);
        }
    }

    /// A resource of a `try`, which is closed at its end.
    fn resource(&mut self, node: Node<'_>) {
        let value = match node.field("name") {
            Some(name) => {
                self.visit_all(node.child_of_kind("modifiers"));
                let declared = self.declared_value(node);
                let given = self.visit_field(node, "value");
                let value = self.state.out.first([declared, given]);
                self.state.local(Some(name), value);
                value
            }
            None => self.last_value(node),
        };
        self.state.call_method(value, "close", &[], node.line());
    }

    /// `new Class(…)`
    fn creation(&mut self, node: Node<'_>) -> ExprId {
        let mut enclosing = ExprId::UNKNOWN;
        // In `outer.new Inner()`, the outer object fills no field.
        if let Some(outer) = node.first_child()
            && outer.role().is_empty()
            && node.has(".")
        {
            enclosing = self.visit(outer);
        }
        self.visit_field(node, "type_arguments");
        let written = node.field("type");
        let class = match written {
            Some(inner) if enclosing != ExprId::UNKNOWN && inner.kind() == "type_identifier" => {
                self.state.member(enclosing, written)
            }
            _ => self.optional_type(written),
        };
        let made = self.construct(class, written.unwrap_or(node), listed(node, "arguments"));
        self.anonymous_class(node, class);
        made
    }

    /// `holder::name`
    fn method_reference(&mut self, node: Node<'_>) -> ExprId {
        let holder = self.visit_optional(node.first_child());
        self.visit_all(node.child_of_kind("type_arguments"));
        if node.has("new") {
            self.state.guess_method(holder, CONSTRUCTOR, node.line());
            return self.state.out.closure(ExprId::UNKNOWN);
        }
        let name = node.children().last().map_or("", Node::text);
        let method = self.state.out.member(holder, name);
        self.state
            .out
            .refer_by_name(method, name, Space::Method, node.end_line());
        let overload = self.state.out.expr(Expr::Overload(method, Vec::new()));
        let result = self.state.out.result(overload, Vec::new());
        self.state.out.closure(result)
    }

    fn field_access(&mut self, node: Node<'_>) -> ExprId {
        let object = self.visit_field(node, "object");
        if node.field_text("field") == "this" {
            return self.state.out.expr(Expr::Receiver(object));
        }
        let is_a_full_name = node.field_text("field").starts_with(char::is_uppercase)
            && node.text().starts_with(char::is_lowercase)
            && node
                .text()
                .chars()
                .all(|c| matches!(c, '.' | '_') || c.is_alphanumeric());
        if !is_a_full_name {
            return self.state.member(object, node.field("field"));
        }
        let member = self.state.out.member(object, node.field_text("field"));
        let class = self.state.qualified(node.text());
        let named = self.state.out.first([member, class]);
        self.state.note_use(named, Space::Value, node)
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field("name") else {
            return ExprId::UNKNOWN;
        };
        let receiver = node.field("object").map(|object| self.visit(object));
        self.visit_field(node, "type_arguments");
        if let Some(receiver) = receiver {
            self.reflection(node, name.text(), receiver);
        }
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

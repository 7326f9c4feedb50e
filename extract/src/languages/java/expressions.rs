//! The walk over declarations, statements and expressions.

use super::Walker;
use crate::facts::{CONSTRUCTOR, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Parameter, Walk, listed};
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
            "identifier" => {
                let named = self.0.value_named(node);
                // A class from outside, before a static member.
                let is_a_class = node.text().starts_with(char::is_uppercase)
                    && node.text().contains(char::is_lowercase);
                let outside = if is_a_class {
                    self.0.out.standard(node.text(), Vec::new())
                } else {
                    return named;
                };
                return self.0.out.first([named, outside]);
            }
            "this" => return self.0.this(),
            "super" => return self.0.base(),
            "field_access" => return self.field_access(node),
            "method_invocation" => return self.invocation(node),
            "object_creation_expression" => {
                self.visit_all(node.first_child().filter(|outer| outer.role().is_empty()));
                let class = self.optional_type(node.field("type"));
                let made = self.construct(
                    class,
                    node.field("type").unwrap_or(node),
                    listed(node, "arguments"),
                );
                self.anonymous(node, class);
                return made;
            }
            "explicit_constructor_invocation" => {
                let own = self.visit_field(node, "constructor");
                let constructors = self.0.out.member(own, CONSTRUCTOR);
                let (callee, _) = self.choose(constructors, listed(node, "arguments"));
                self.0.out.call(callee, "", Space::Value, node.line());
            }
            "method_reference" => {
                let holder = node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |holder| self.visit(holder));
                let method = self.0.out.member(
                    holder,
                    node.children()
                        .last()
                        .filter(|_| !node.has("new"))
                        .map_or("", Node::text),
                );
                self.0.used(method, Space::Method, node);
                let result = self
                    .0
                    .out
                    .expr(crate::facts::Expr::Overload(method, Vec::new()));
                let result = self.0.out.result(result, Vec::new());
                return self.0.out.closure(result);
            }
            "lambda_expression" => {
                let parameters = match node
                    .field("parameters")
                    .filter(|only| only.kind() == "identifier")
                {
                    Some(only) => vec![Parameter::new(Some(only), ExprId::UNKNOWN)],
                    None => self.signature(node).0,
                };
                return self.lambda(parameters, node.field("body"));
            }
            "parenthesized_expression" | "unary_expression" | "update_expression" => {
                return self.last_value(node);
            }
            "assignment_expression" => {
                return node
                    .children()
                    .map(|side| self.visit(side))
                    .reduce(|left, _| left)
                    .unwrap_or(ExprId::UNKNOWN);
            }
            "cast_expression" => {
                self.visit_field(node, "value");
                return self.declared(node);
            }
            "ternary_expression" => {
                let [_, then, otherwise] = ["condition", "consequence", "alternative"]
                    .map(|part| self.visit_field(node, part));
                return if node.field_text("consequence") == "null" {
                    otherwise
                } else {
                    self.0.out.first([then, otherwise])
                };
            }
            "binary_expression" => {
                let sides = ["left", "right"].map(|side| self.visit_field(node, side));
                return match node.field_text("operator") {
                    "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => {
                        self.0.out.built("boolean", Vec::new())
                    }
                    "+" if node.has("string_literal") => self.0.out.built("String", Vec::new()),
                    _ => self.0.out.first(sides),
                };
            }
            "array_access" => {
                let [array, _] = ["array", "index"].map(|part| self.visit_field(node, part));
                return self.0.out.held(array, 0);
            }
            "class_literal" => {
                let class = self.optional_type(node.first_child());
                let literal = self.0.out.standard("Class", vec![class]);
                return self.0.out.instance(literal);
            }
            "instanceof_expression" | "type_pattern" => {
                self.visit_all(node.field("left").into_iter().chain(node.field("pattern")));
                let value = self.value_of_type(
                    node.field("right")
                        .or(node.first_child().filter(|_| node.kind() == "type_pattern")),
                );
                self.0.local(
                    node.field("name").or(node
                        .children()
                        .last()
                        .filter(|_| node.kind() == "type_pattern")),
                    value,
                );
            }
            "enhanced_for_statement" => self.scoped(|this| {
                let items = this.visit_field(node, "value");
                let options = [this.declared(node), this.0.out.held(items, 0)];
                let item = this.0.out.first(options);
                this.0.local(node.field("name"), item);
                this.visit_field(node, "body");
            }),
            "catch_formal_parameter" | "resource" if node.field("name").is_some() => {
                let options = [
                    self.value_of_type(node.child_of_kind("catch_type")),
                    self.declared(node),
                    self.visit_field(node, "value"),
                ];
                let value = self.0.out.first(options);
                self.0.local(node.field("name"), value);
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
            _ if let Some(name) = literal_type(node) => return self.0.out.built(name, Vec::new()),
            _ => self.visit_all(node.children().filter(|child| child.role() != "key")),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    fn field_access(&mut self, node: Node<'_>) -> ExprId {
        let object = self.visit_field(node, "object");
        if node.field_text("field") == "this" {
            return self.0.out.expr(crate::facts::Expr::Receiver(object));
        }
        let member = self.0.member(object, node.field("field"));
        let is_a_full_name = node.field_text("field").starts_with(char::is_uppercase)
            && node.text().chars().all(|c| c == '.' || c.is_alphanumeric());
        let class = if is_a_full_name {
            self.0.qualified(node.text())
        } else {
            return member;
        };
        self.0.out.first([member, class])
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field("name") else {
            return ExprId::UNKNOWN;
        };
        let receiver = node.field("object").map(|object| self.visit(object));
        let callee = self.0.callee(receiver, name);
        let result = self.call(callee, name, listed(node, "arguments"));
        // Every object has these.
        let known = match name.text() {
            "toString" => self.0.out.built("String", Vec::new()),
            "getClass" => self.0.out.built("Class", Vec::new()),
            _ => return result,
        };
        self.0.out.first([result, known])
    }
}

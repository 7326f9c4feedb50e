//! The walk over declarations, statements and expressions.

use graph::{EdgeKind, SymbolKind};

use super::initialisers::structured_binding;
use super::visibility::BESIDE_TYPE;
use super::{DESTRUCTOR, Walker, declared_name, is_pointer, last_part, without_template_keyword};
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Qualifier, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, listed, unquoted};
use crate::link::NULL;
use crate::syntax::Node;

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        if node.kind() == "compound_statement" {
            self.block(node);
            return ExprId::UNKNOWN;
        }
        self.read_hidden(node, node.range().start);
        match node.kind() {
            "identifier" => return self.state.value_by_name(node),
            "this" => {
                let own = self.state.this();
                return self.qualified(own, Qualifier::Pointer);
            }
            "qualified_identifier" => return self.scoped_name(node, Space::Value).0,
            "field_expression" => {
                let holder = self.holder(node);
                return self.state.member(holder, node.field("field"));
            }
            "call_expression" => return self.invocation(node),
            "new_expression" => {
                let class = self.optional_type(node.field("type"));
                self.visit_all(
                    node.field("placement")
                        .into_iter()
                        .chain(node.field("declarator")),
                );
                if let Some(list) = node.child_of_kind("initializer_list") {
                    let made = self.state.out.instance(class);
                    self.braces(list, made, None);
                    return made;
                }
                let made = self.construct(class, node, listed(node, "arguments"));
                return self.qualified(made, Qualifier::Pointer);
            }
            "delete_expression" => {
                let deleted = self.last_value(node);
                self.state
                    .call_method(deleted, DESTRUCTOR, &[], node.line());
            }
            "parenthesized_expression" | "comma_expression" => return self.last_value(node),
            "conditional_expression" => {
                self.visit_field(node, "condition");
                let options = ["consequence", "alternative"].map(|it| self.visit_field(node, it));
                return self.state.out.first(options);
            }
            "pointer_expression" | "subscript_expression" => {
                let operand = self.first_value(node);
                if node.has("&") {
                    return self.qualified(operand, Qualifier::Pointer);
                }
                let operator = if node.has("*") {
                    "operator*"
                } else {
                    "operator[]"
                };
                return self.dereference(node, operand, operator);
            }
            "assignment_expression" => return self.assignment(node),
            "binary_expression" | "unary_expression" | "update_expression" if self.is_cpp => {
                return self.operation(node);
            }
            "cast_expression" => {
                self.visit_field(node, "value");
                return self.value_of_descriptor(node.field("type"));
            }
            "compound_literal_expression" if let Some(list) = node.field("value") => {
                let written = node.field("type");
                let made = self.value_of_type(written);
                self.braces(
                    list,
                    made,
                    written.and_then(|written| written.field("declarator")),
                );
                return made;
            }
            "concatenated_string" => {
                self.visit_all(node.children());
                return self.literal(node);
            }
            "string_literal" => {
                self.state.note_string(unquoted(node));
                return self.literal(node);
            }
            "lambda_expression" => {
                let (parameters, _) = self.signature(node);
                return self.lambda(parameters, node.field("body"));
            }
            "for_range_loop" => self.scoped(|this| {
                let items = this.visit_field(node, "right");
                this.range_loop(items, node.line());
                let declarator = node.field("declarator");
                this.note_pointer(declarator, is_pointer(declarator));
                let item = if node.field_text("type") == "auto" {
                    this.item_of(items)
                } else {
                    this.value_of_type(node.field("type"))
                };
                let item = this.as_declared(item, node, declarator);
                match structured_binding(declarator) {
                    Some(names) => this.destructure(names, item),
                    None => this.state.local(declared_name(declarator), item),
                }
                this.visit_field(node, "body");
            }),
            "parameter_declaration" => {
                let value = self.value_of_type(node.field("type"));
                self.state
                    .local(declared_name(node.field("declarator")), value);
            }
            "for_statement" | "catch_clause" => self.scoped(|this| this.visit_all(node.children())),
            "function_definition" => self.function_definition(node),
            "declaration" | "field_declaration" => self.declaration(node),
            "type_definition" | "alias_declaration" => self.alias(node),
            "enumerator" if let Some(name) = node.field("name") => {
                let start = self.state.out.mark();
                self.visit_field(node, "value");
                let variant = self
                    .state
                    .variable(name, SymbolKind::Variant, node, ExprId::UNKNOWN);
                self.state.out.give_initialiser(start, variant.as_slice());
            }
            "preproc_if" | "preproc_ifdef" | "preproc_elif" | "preproc_elifdef" => {
                self.conditional(node)
            }
            "preproc_def" | "preproc_function_def" => self.macro_definition(node),
            "preproc_include" => self.include(
                node.field_text("path").trim_matches(['"', '<', '>']),
                node.line(),
            ),
            "namespace_definition" => self.namespace(node),
            "namespace_alias_definition" => self.namespace_alias(node),
            "using_declaration" if let Some(target) = node.first_child() => {
                self.using(node, target);
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier"
            | "type_descriptor" | "type_identifier" => {
                self.type_named(node);
            }
            "template_parameter_list" | "friend_declaration" | "preproc_call" => {}
            "raw_string_literal" | "char_literal" | "number_literal" | "true" | "false"
            | "null" => {
                return self.literal(node);
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

/// What `(*callee)` or `(a.callee)` calls, or else `function` itself.
fn without_dereference(function: Node<'_>) -> Node<'_> {
    if function.kind() != "parenthesized_expression" {
        return function;
    }
    match function.first_child() {
        Some(inner) if inner.kind() == "pointer_expression" => {
            inner.field("argument").unwrap_or(function)
        }
        Some(inner) if inner.kind() == "field_expression" => inner,
        _ => function,
    }
}

fn is_cast(name: &str) -> bool {
    matches!(
        name,
        "static_cast" | "dynamic_cast" | "const_cast" | "reinterpret_cast"
    )
}

fn literal_type(kind: &str, text: &str) -> Option<&'static str> {
    Some(match kind {
        "string_literal" | "raw_string_literal" | "concatenated_string" | "char_literal" => "char",
        "true" | "false" => "bool",
        "null" => NULL,
        "number_literal" if text.contains('.') && text.ends_with(['f', 'F']) => "float",
        "number_literal" if text.contains('.') => "double",
        "number_literal" if text.ends_with(['u', 'U']) => "unsigned",
        "number_literal" if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => "int",
        _ => return None,
    })
}

impl Walker {
    /// The value of the literal `node`. Only C++ needs it, to choose an overload.
    fn literal(&mut self, node: Node<'_>) -> ExprId {
        let value = match literal_type(node.kind(), node.text()) {
            Some(name) if self.is_cpp => self.state.out.built(name, Vec::new()),
            _ => return ExprId::UNKNOWN,
        };
        if node.kind().contains("string") {
            return self.qualified(value, Qualifier::Pointer);
        }
        value
    }

    /// A value of the type that a cast writes.
    fn value_of_descriptor(&mut self, written: Option<Node<'_>>) -> ExprId {
        let value = self.value_of_type(written);
        match written {
            Some(written) => self.as_declared(value, written, written.field("declarator")),
            None => value,
        }
    }

    /// The value before the `.` or `->` of `node`.
    fn holder(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.visit_field(node, "argument");
        if node.has("->") && node.field_text("argument") != "this" {
            return self.dereference(node, operand, "operator->");
        }
        if node.has("->") {
            return self.qualified(operand, Qualifier::Pointee);
        }
        operand
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function").map(without_dereference) else {
            return ExprId::UNKNOWN;
        };
        let arguments = listed(node, "arguments");
        let (callee, name) = match (function.kind(), function.field("field")) {
            ("template_function", _) if is_cast(function.field_text("name")) => {
                self.visit_all(arguments);
                return self.value_of_descriptor(listed(function, "arguments").next());
            }
            // A local that is called holds a pointer or a lambda, and hides any function of its
            // name.
            ("identifier", _) if !self.state.out.scopes.is_local(function.text()) => {
                (self.state.callee(None, function), function)
            }
            ("primitive_type", _) => {
                self.visit_all(arguments);
                return self.value_of_type(Some(function));
            }
            ("qualified_identifier" | "template_function", _) => {
                self.meaning_of_name(function, Space::Method)
            }
            (_, Some(field)) => {
                let holder = self.holder(function);
                let field = without_template_keyword(field);
                let name = field.field("name").unwrap_or(field);
                if !self.is_cpp {
                    let pointer = self.state.out.member(holder, name.text());
                    self.state
                        .out
                        .call(pointer, name.text(), Space::Value, name.line());
                    self.visit_all(arguments);
                    return ExprId::UNKNOWN;
                }
                if field.kind() == "qualified_identifier" {
                    self.meaning_of_name(field, Space::Method)
                } else {
                    let method = self.state.callee(Some(holder), name);
                    (self.with_types(method, field.field("arguments")), name)
                }
            }
            _ => {
                let called = self.visit(function);
                return self.call_object(called, node);
            }
        };
        if !self.is_cpp || function.kind() == "field_expression" {
            return self.call(callee, name, arguments);
        }
        // `Name(…)` may as well make a value of that type.
        let (class, _) = self.meaning_of_name(function, Space::Type);
        self.state
            .out
            .guess(EdgeKind::References, class, Space::Type, name.line());
        let constructors = self.state.out.member(class, CONSTRUCTOR);
        let arguments = arguments.map(|argument| self.visit(argument));
        let mut values: Vec<_> = arguments.collect();
        values.truncate(MOST_COMPARED_ARGUMENTS);
        let mut options = vec![callee];
        if function.kind() == "identifier" {
            let beside = [BESIDE_TYPE, name.text()].concat();
            let functions = values
                .iter()
                .map(|value| self.state.out.member(*value, &beside));
            let functions: Vec<_> = functions.collect();
            options.push(self.state.out.first(functions));
        }
        options.push(constructors);
        let callee = self.state.out.first(options);
        let callee = self.state.out.expr(Expr::Overload(callee, values.clone()));
        if matches!(name.text(), "make_unique" | "make_shared" | "make_optional") {
            let held = self.value_of_type(listed(last_part(function), "arguments").next());
            self.state
                .call_method(held, CONSTRUCTOR, &values, name.line());
        }
        self.state
            .out
            .call(callee, name.text(), Space::Value, name.line());
        let result = self.state.out.result(callee, values);
        let made = self.state.out.instance(class);
        self.state.out.first([result, made])
    }
}

//! The walk over statements and expressions.

use graph::EdgeKind;

use super::objects::Storage;
use super::{BASE_CLASS, Walker, plain_name};
use crate::builder::ScopeKind;
use crate::facts::{Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, listed};
use crate::syntax::Node;

/// React's functions whose result renders the component that they are given.
const COMPONENT_WRAPPERS: [&str; 2] = ["memo", "forwardRef"];

/// Further findings are ignored, since each use of a name looks through them all.
const MOST_NARROWED: usize = 32;

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "member_expression" => {
                let named = self.named(node);
                self.out
                    .refer(EdgeKind::References, named, Space::Value, node.end_line());
                let narrowed = self.narrowed.iter().rfind(|(text, _)| text == node.text());
                return match narrowed {
                    Some((_, narrowed)) => self.out.first([*narrowed, named]),
                    None => named,
                };
            }
            "this" => return self.this.value,
            "super" => return self.super_value(),
            "call_expression" => return self.call(node),
            "new_expression" => return self.construction(node),
            "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "sequence_expression" => {
                let inner = self.last_value(node);
                return if node.has("await") {
                    self.out.unwrapped(inner, "Promise")
                } else {
                    inner
                };
            }
            "array" => return self.array(node),
            "spread_element" => return self.visit_optional(node.first_child()),
            "subscript_expression" => {
                let base = self.visit_field(node, "object");
                self.visit_field(node, "index");
                return self.item_of(base, node.field_text("index").parse().ok());
            }
            "return_statement" => self.note_return(node.first_child()),
            "if_statement" => {
                self.visit_field(node, "condition");
                let outer = self.narrowed.len();
                self.narrow(node.field("condition"));
                self.visit_field(node, "consequence");
                self.narrowed.truncate(outer);
                self.visit_field(node, "alternative");
            }
            "satisfies_expression" | "as_expression" => {
                let value = self.visit_optional(node.first_child());
                return self.asserted(node, value);
            }
            "ternary_expression" => {
                self.visit_field(node, "condition");
                return self.either(node, ["consequence", "alternative"]);
            }
            "binary_expression" if matches!(node.field_text("operator"), "||" | "??") => {
                return self.either(node, ["left", "right"]);
            }
            "assignment_expression" => return self.assignment(node),
            "arrow_function" | "function_expression" | "generator_function" => {
                return self.function_expression(node);
            }
            "class" => return self.class(node, node.field("name"), node).expr,
            "object" => return self.object(node, Storage::Temporary),
            "jsx_opening_element" | "jsx_self_closing_element" => self.element(node),
            "decorator" if let Some(decorator) = node.first_child() => {
                if decorator.kind() == "call_expression" {
                    self.visit(decorator);
                } else {
                    self.callee(decorator);
                }
            }
            "import_statement" => self.import(node),
            "export_statement" => self.export(node),
            "statement_block" | "for_statement" | "switch_body" => {
                self.in_block(|this| this.visit_all(node.children()));
            }
            "for_in_statement" | "catch_clause" => self.in_block(|this| this.loop_or_catch(node)),
            "type_annotation" | "type_arguments" => {
                self.type_named(node);
            }
            "jsx_closing_element" | "string" | "regex" => {}
            _ => {
                if self.declaration(node, node).is_none() {
                    self.visit_all(node.children());
                }
            }
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    pub(super) fn in_block(&mut self, walk: impl FnOnce(&mut Self)) {
        let was_top_level = std::mem::replace(&mut self.is_top_level, false);
        self.out.scopes.enter(ScopeKind::Block);
        walk(self);
        self.out.scopes.leave();
        self.is_top_level = was_top_level;
    }

    /// Notes what holds where `test` is true.
    fn narrow(&mut self, test: Option<Node<'_>>) {
        let Some(test) = test.map(super::unwrapped) else {
            return;
        };
        if self.narrowed.len() >= MOST_NARROWED {
            return;
        }
        match (test.field_text("operator"), test.field("right")) {
            ("&&", _) => {
                for side in test.children() {
                    self.narrow(Some(side));
                }
            }
            ("instanceof", Some(class)) if class.kind() == "identifier" => {
                let class = self.named(class);
                let instance = self.out.instance(class);
                self.narrowed
                    .push((test.field_text("left").into(), instance));
            }
            _ => {}
        }
    }

    /// `new Class(…)`
    fn construction(&mut self, node: Node<'_>) -> ExprId {
        let named = match node.field("constructor") {
            Some(class) => self.callee(class),
            None => ExprId::UNKNOWN,
        };
        let standard = self.standard_type(node.field_text("constructor"));
        let generic = self.out.first([named, standard]);
        let class = self.with_type_arguments(generic, node);
        self.arguments(node, class);
        self.out.instance(class)
    }

    /// An array literal, which is taken to hold what its first known item is.
    fn array(&mut self, node: Node<'_>) -> ExprId {
        let mut first_known = None;
        for item in node.children() {
            let value = self.visit(item);
            if first_known.is_none() && value != ExprId::UNKNOWN {
                first_known = Some((item.kind(), value));
            }
        }
        match first_known {
            Some(("spread_element", items)) => items,
            Some((_, item)) => self.out.built("Array", vec![item]),
            None => ExprId::UNKNOWN,
        }
    }

    /// An item of an array, a record or a tuple.
    pub(super) fn item_of(&mut self, items: ExprId, position: Option<usize>) -> ExprId {
        let any_item = self.out.chain(items, &["at"]);
        let of_tuple = position.map_or(ExprId::UNKNOWN, |position| self.out.held(items, position));
        self.out.first([any_item, of_tuple])
    }

    fn arguments(&mut self, call: Node<'_>, callee: ExprId) -> Vec<ExprId> {
        let mut values = Vec::new();
        for (position, argument) in listed(call, "arguments").enumerate() {
            let expected = self.out.taken(callee, position);
            values.push(self.passed_as(expected, argument));
        }
        values
    }

    fn either(&mut self, node: Node<'_>, fields: [&str; 2]) -> ExprId {
        let options = fields.map(|field| self.visit_field(node, field));
        self.out.expr(Expr::Either(options.to_vec()))
    }

    /// The value of `value as Type`. `as const` and `satisfies` leave it as it is.
    pub(super) fn asserted(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        let Some(asserted) = node.children().nth(1) else {
            return value;
        };
        let declared = self.value_of_type(Some(asserted));
        match node.kind() {
            "as_expression" => self.out.expr(Expr::First(vec![declared, value])),
            _ => value,
        }
    }

    fn super_value(&mut self) -> ExprId {
        if self.this.value == self.this.class {
            // In a static method, `super` is the base class itself.
            return self.out.member(self.this.class, BASE_CLASS);
        }
        self.out.expr(Expr::Super(self.this.class))
    }

    /// The value of `node`. If it is a name or property, that last name is not yet a reference.
    pub(super) fn named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" => {
                self.out.name(node.text(), Space::Value)
            }
            "member_expression" | "nested_identifier" => {
                let object = match node.field("object") {
                    Some(object) if matches!(object.text(), "exports" | "module.exports") => {
                        self.own_module()
                    }
                    Some(object) if matches!(object.text(), "Array" | "Object" | "Promise") => {
                        // The prelude has the static members of `Array` in a type named `Arrays`.
                        let shadowing = self.visit(object);
                        let global = self.out.built(&format!("{}s", object.text()), Vec::new());
                        self.out.first([shadowing, global])
                    }
                    _ => self.visit_field(node, "object"),
                };
                self.out.member(object, node.field_text("property"))
            }
            _ => self.visit(node),
        }
    }

    /// Notes a call of `function`, and returns what is called.
    fn callee(&mut self, function: Node<'_>) -> ExprId {
        let name = match (function.kind(), function.field("property")) {
            ("identifier" | "this", _) => Some(function),
            // `f.call(…)` and `f.apply(…)` call `f`, unless it has a method of that name.
            ("member_expression", Some(property))
                if matches!(property.text(), "call" | "apply") =>
            {
                let object = self.visit_field(function, "object");
                let method = self.out.member(object, property.text());
                let callee = self.out.expr(Expr::First(vec![method, object]));
                self.out
                    .call(callee, property.text(), Space::Value, property.line());
                return callee;
            }
            ("member_expression", property) => {
                let object = function.field("object").map_or("", Node::kind);
                let is_on_a_literal =
                    matches!(object, "string" | "template_string" | "array" | "regex");
                if is_on_a_literal { None } else { property }
            }
            // The grammar reads `await f<T>()` as a call of `await f`.
            (
                "non_null_expression"
                | "await_expression"
                | "parenthesized_expression"
                | "as_expression",
                _,
            ) => {
                return function
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |inner| self.callee(inner));
            }
            _ => None,
        };
        let callee = self.named(function);
        if let Some(name) = name {
            self.out
                .call(callee, name.text(), Space::Value, name.line());
        }
        callee
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        if let Some(specifier) = required_specifier(node) {
            let module = self.imported_module(specifier);
            return self.required(module);
        }
        let callee = if function.kind() == "super" {
            let base = self.out.member(self.this.class, BASE_CLASS);
            self.out.call(base, "", Space::Value, function.line());
            ExprId::UNKNOWN
        } else {
            self.callee(function)
        };
        let callee = self.with_type_arguments(callee, node);
        let arguments = self.arguments(node, callee);
        let first = arguments.first().copied();
        let result = self.out.result(callee, arguments);
        let name = function.field("property").unwrap_or(function).text();
        match first {
            Some(component) if COMPONENT_WRAPPERS.contains(&name) => {
                let wrapped = self.out.expr(Expr::Local(component));
                self.out.first([result, wrapped])
            }
            _ => result,
        }
    }

    /// `<Component …>` calls the component. A name in lower case is an HTML tag.
    fn element(&mut self, node: Node<'_>) {
        for part in node.children() {
            let is_html_tag =
                part.kind() == "identifier" && part.text().starts_with(char::is_lowercase);
            if part.role() != "name" {
                self.visit(part);
            } else if !is_html_tag {
                self.callee(part);
            }
        }
    }
}

/// The specifier of `require("…")` or `import("…")`.
pub(super) fn required_specifier(call: Node<'_>) -> Option<Node<'_>> {
    if !matches!(call.field_text("function"), "require" | "import") {
        return None;
    }
    let argument = listed(call, "arguments").next()?;
    if argument.kind() != "string" {
        return None;
    }
    plain_name(argument)
}

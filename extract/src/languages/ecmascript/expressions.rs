//! The walk over statements and expressions.

use graph::{EdgeKind, Name};

use super::context::is_choice;
use super::helpers::without_selector_wrapper;
use super::members::member_name;
use super::strings::is_test_title;
use super::{BASE_CLASS, ITERATOR, Storage, Walker, plain_name};
use crate::builder::ScopeKind;
use crate::facts::{Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, listed};
use crate::syntax::Node;

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" => {
                let named = self.named(node);
                self.out
                    .refer(EdgeKind::References, named, Space::Value, node.line());
                return self.narrowed(node, named);
            }
            "member_expression" if let Some(name) = node.field("property") => {
                let holder = self.holder_of(node);
                let member = self.read_member(holder, name);
                return self.narrowed(node, member);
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
            "spread_element" => return self.visit_optional(node.first_child()),
            "subscript_expression" => return self.subscript(node),
            "yield_expression" if node.has("*") => {
                let items = self.last_value(node);
                self.out
                    .call_member_implicitly(items, ITERATOR, node.line());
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
            "array"
            | "object"
            | "satisfies_expression"
            | "as_expression"
            | "ternary_expression"
            | "arrow_function"
            | "function_expression"
            | "generator_function" => {
                return self.passed_as(ExprId::UNKNOWN, node);
            }
            "binary_expression" if is_choice(node) => return self.passed_as(ExprId::UNKNOWN, node),
            "binary_expression" => {
                self.note_built_name(node);
                self.visit_all(node.children());
            }
            "assignment_expression" => return self.assignment(node),
            "augmented_assignment_expression" | "update_expression" => self.update(node),
            "class" => {
                let class = self.class(node, node.field("name"), node).expr;
                self.out
                    .refer(EdgeKind::References, class, Space::Value, node.line());
                return class;
            }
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
            "string" | "template_string" => self.string(node),
            "jsx_closing_element" | "regex" => {}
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
        match (test.field_text("operator"), test.field("right")) {
            ("&&", _) => {
                for side in test.children() {
                    self.narrow(Some(side));
                }
            }
            ("instanceof", Some(class)) if class.kind() == "identifier" => {
                let class = self.named(class);
                let instance = self.out.instance(class);
                self.narrowed.push(test.field_text("left"), instance);
            }
            _ => {}
        }
    }

    /// The value of `node`, which is `declared` unless an `instanceof` has shown more.
    fn narrowed(&mut self, node: Node<'_>, declared: ExprId) -> ExprId {
        match self.narrowed.of(node.text()) {
            Some(narrowed) => self.out.first([narrowed, declared]),
            None => declared,
        }
    }

    /// `new Class(…)`
    fn construction(&mut self, node: Node<'_>) -> ExprId {
        self.note_worker(node);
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

    pub(super) fn arguments(&mut self, call: Node<'_>, callee: ExprId) -> Vec<ExprId> {
        let mut values = Vec::new();
        for (position, argument) in listed(call, "arguments").enumerate() {
            if position == 0 && is_test_title(call, argument) {
                values.push(ExprId::UNKNOWN);
                continue;
            }
            let expected = self.out.taken(callee, position);
            let value = self.passed_as(expected, without_selector_wrapper(argument));
            if argument.kind() == "spread_element" {
                self.out
                    .call_member_implicitly(value, ITERATOR, argument.line());
            }
            values.push(value);
        }
        values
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
            "identifier" | "shorthand_property_identifier" => self.variable(node.text()),
            _ if let Some(name) = member_name(node) => {
                let holder = self.holder_of(node);
                self.out.member(holder, name.text())
            }
            _ => self.visit(node),
        }
    }

    /// Notes a call of `function`, and returns what is called.
    pub(super) fn callee(&mut self, function: Node<'_>) -> ExprId {
        let name = match (function.kind(), member_name(function)) {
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
            ("member_expression" | "subscript_expression", property) => {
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
                self.optional_type(function.children().nth(1));
                return function
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |inner| self.callee(inner));
            }
            ("call_expression", _) if let Some(specifier) = required_specifier(function) => {
                super::specifiers::note_loader(&mut self.out, specifier, "require");
                let module = self.imported_module(specifier);
                let exported = self.required(module);
                self.out.call(exported, "", Space::Value, function.line());
                return exported;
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
        if self.template_call(node) {
            return ExprId::UNKNOWN;
        }
        if let Some(specifier) = required_specifier(node) {
            return self.loaded_module(specifier, function);
        }
        let callee = if function.kind() == "super" {
            let base = self.out.member(self.this.class, BASE_CLASS);
            self.out.call(base, "", Space::Value, function.line());
            base
        } else {
            self.callee(function)
        };
        self.note_defined_property(node);
        self.note_pattern_import(node);
        self.note_dispatch(node, function, callee);
        let callee = self.with_type_arguments(callee, node);
        self.call_result(node, function, callee)
    }

    /// `<Component …>` calls the component. A name in lower case is an HTML tag.
    fn element(&mut self, node: Node<'_>) {
        let mut properties = ExprId::UNKNOWN;
        let mut context = None;
        for part in node.children() {
            let is_html_tag =
                part.kind() == "identifier" && part.text().starts_with(char::is_lowercase);
            if part.kind() == "jsx_attribute" {
                self.attribute(part, properties, context.as_ref());
            } else if part.role() != "name" {
                self.visit(part);
            } else if !is_html_tag {
                let component = self.callee(part);
                properties = self.out.taken(component, 0);
                context = self.provided_context(part);
            }
        }
    }

    /// An attribute sets one of the `properties` that its component takes, which may provide a `context`.
    fn attribute(&mut self, node: Node<'_>, properties: ExprId, context: Option<&Name>) {
        let Some(name) = node.first_child() else {
            return;
        };
        let property = self.key_of(properties, name);
        let Some(written) = node.children().nth(1) else {
            return;
        };
        let source = match written.first_child() {
            Some(inner) if written.kind() == "jsx_expression" => inner,
            _ => written,
        };
        if let Some(context) = context
            && name.text() == "value"
        {
            let value = self.value_as(property, source, Storage::Stored);
            self.provide(context, value);
            return;
        }
        let value = self.passed_as(property, source);
        self.store(property, value, source);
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

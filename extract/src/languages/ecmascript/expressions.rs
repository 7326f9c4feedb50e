//! The walk over statements and expressions.

use graph::EdgeKind;

use super::{BASE_CLASS, Walker, plain_name};
use crate::builder::ScopeKind;
use crate::facts::{Expr, ExprId, Space};
use crate::languages::Visit;
use crate::syntax::Node;

/// React's functions whose result renders the component that they are given.
const COMPONENT_WRAPPERS: [&str; 2] = ["memo", "forwardRef"];

/// Older findings are forgotten, since each use of a name looks through them all.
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
            "new_expression" => {
                let class = node
                    .field("constructor")
                    .map_or(ExprId::UNKNOWN, |class| self.callee(class));
                let standard = super::rules::standard_type(node.field_text("constructor"))
                    .map_or(ExprId::UNKNOWN, |name| self.out.standard(name, Vec::new()));
                let class = self.out.first([class, standard]);
                let class = self.with_type_arguments(class, node);
                self.arguments(node, class);
                return self.out.instance(class);
            }
            "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "sequence_expression" => {
                let inner = node
                    .children()
                    .fold(ExprId::UNKNOWN, |_, inner| self.visit(inner));
                return if node.has("await") {
                    self.out.unwrapped(inner, "Promise")
                } else {
                    inner
                };
            }
            "array" => {
                let mut items = node
                    .children()
                    .map(|item| (item.kind(), self.visit(item)))
                    .collect::<Vec<_>>()
                    .into_iter();
                match items.find(|(_, value)| *value != ExprId::UNKNOWN) {
                    Some(("spread_element", items)) => return items,
                    Some((_, item)) => return self.out.built("Array", vec![item]),
                    None => {}
                }
            }
            "spread_element" => {
                return node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |items| self.visit(items));
            }
            "subscript_expression" => {
                let base = self.visit_field(node, "object");
                self.visit_field(node, "index");
                return self.item_of(base, node.field_text("index").parse().ok());
            }
            "return_statement" => self.returning(node.first_child()),
            "if_statement" => {
                self.visit_field(node, "condition");
                let outer = self.narrowed.len();
                self.narrow(node.field("condition"));
                self.visit_field(node, "consequence");
                self.narrowed.truncate(outer);
                self.visit_field(node, "alternative");
            }
            "satisfies_expression" | "as_expression" => {
                let value = node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |inner| self.visit(inner));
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
            "object" => return self.object(node, false),
            "jsx_opening_element" | "jsx_self_closing_element" => self.element(node),
            "decorator" => match node.first_child() {
                Some(call) if call.kind() == "call_expression" => drop(self.visit(call)),
                name => drop(name.map(|name| self.callee(name))),
            },
            "import_statement" => self.import(node),
            "export_statement" => self.export(node),
            "statement_block" | "for_statement" | "switch_body" => {
                self.in_block(|this| this.visit_all(node.children()));
            }
            "for_in_statement" | "catch_clause" => self.in_block(|this| this.loop_or_catch(node)),
            "type_annotation" | "type_arguments" => drop(self.type_named(node)),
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
        let Some(test) = test
            .map(super::unwrapped)
            .filter(|_| self.narrowed.len() < MOST_NARROWED)
        else {
            return;
        };
        match (test.field_text("operator"), test.field("right")) {
            ("&&", _) => test.children().for_each(|side| self.narrow(Some(side))),
            ("instanceof", Some(class)) if class.kind() == "identifier" => {
                let class = self.named(class);
                self.narrowed
                    .push((test.field_text("left").into(), self.out.instance(class)));
            }
            _ => {}
        }
    }

    /// An item of an array, a record or a tuple.
    pub(super) fn item_of(&mut self, items: ExprId, position: Option<usize>) -> ExprId {
        let options = [
            self.out.chain(items, &["at"]),
            position.map_or(ExprId::UNKNOWN, |position| self.out.held(items, position)),
        ];
        self.out.first(options)
    }

    fn arguments(&mut self, call: Node<'_>, callee: ExprId) -> Vec<ExprId> {
        let Some(list) = call.field("arguments") else {
            return Vec::new();
        };
        let passed = list.children().enumerate().map(|(position, argument)| {
            let expected = self.out.taken(callee, position);
            self.passed_as(expected, argument)
        });
        passed.collect()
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
            // In a static method it is the base class itself.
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
                        let options = [
                            self.visit(object),
                            self.out.built(&format!("{}s", object.text()), Vec::new()),
                        ];
                        self.out.first(options)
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
        let (function, name) = match (function.kind(), function.field("property")) {
            ("identifier" | "this", _) => (function, Some(function)),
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
                (function, property.filter(|_| !is_on_a_literal))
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
            _ => (function, None),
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
        match first.filter(|_| {
            COMPONENT_WRAPPERS.contains(&function.field("property").unwrap_or(function).text())
        }) {
            Some(component) => {
                let wrapped = self.out.expr(Expr::Local(component));
                self.out.first([result, wrapped])
            }
            None => result,
        }
    }

    /// `<Component …>` calls the component. A name in lower case is an HTML tag.
    fn element(&mut self, node: Node<'_>) {
        for part in node.children() {
            match part.role() {
                "name"
                    if part.kind() == "identifier"
                        && part.text().starts_with(char::is_lowercase) => {}
                "name" => drop(self.callee(part)),
                _ => drop(self.visit(part)),
            }
        }
    }
}

/// The specifier of `require("…")` or `import("…")`.
pub(super) fn required_specifier(call: Node<'_>) -> Option<Node<'_>> {
    let is_import = matches!(call.field_text("function"), "require" | "import");
    let argument = call
        .field("arguments")
        .filter(|_| is_import)?
        .first_child()?;
    plain_name(argument).filter(|_| argument.kind() == "string")
}

//! Expressions and patterns.

use graph::EdgeKind;

use super::impls::type_name;
use super::items::field_name;
use super::operators::Access;
use super::{Walker, identifier};
use crate::builder::ScopeKind;
use crate::facts::{Expr, ExprId, Space, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, field_if_kind, listed};
use crate::syntax::Node;

/// The functions that a function is commonly wrapped in to be stored.
const WRAPPERS: [&str; 4] = ["Some", "Box::new", "Arc::new", "Rc::new"];

impl Visit for Walker<'_> {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "self" => return self.out.name("self", Space::Value),
            "identifier" | "scoped_identifier" => {
                let mut named = self.named(node, Space::Value);
                let last = node.field("name").unwrap_or(node);
                if self.macro_depth > 0 && last.text().starts_with(char::is_uppercase) {
                    named = self.value_or_type(named);
                }
                self.out
                    .refer(EdgeKind::References, named, Space::Value, node.end_line());
                return named;
            }
            "field_expression" => {
                let value = self.visit_field(node, "value");
                return self.field_use(value, node.field("field"));
            }
            "call_expression" => return self.call(node),
            "struct_expression" => return self.struct_literal(node),
            "unary_expression" => return self.unary(node, Access::Read),
            "binary_expression" => return self.binary(node),
            "assignment_expression" => self.assignment(node),
            "compound_assignment_expr" => self.compound_assignment(node),
            "reference_expression" if node.has("mutable_specifier") => {
                return self.written_place(node.field("value"));
            }
            "try_expression" => return self.question_mark(node),
            "await_expression" => {
                let future = self.last_value(node);
                return self.awaited(future, node.end_line());
            }
            "async_block" => return self.returning(ExprId::UNKNOWN, |this| this.last_value(node)),
            "reference_expression"
            | "parenthesized_expression"
            | "unsafe_block"
            | "else_clause"
            | "expression_statement" => {
                let inner = self.last_value(node);
                return if node.has(";") {
                    ExprId::UNKNOWN
                } else {
                    inner
                };
            }
            // Only a macro's input, or an error, puts a type where a value should be.
            "type_identifier" | "scoped_type_identifier" => {
                self.type_named(node);
            }
            "tuple_expression" => {
                let items = node.children().map(|item| self.visit(item)).collect();
                return self.out.built(TUPLE, items);
            }
            "array_expression" => {
                let mut items: Vec<_> = node.children().map(|item| self.visit(item)).collect();
                items.truncate(1);
                return self.out.built("Vec", items);
            }
            "index_expression" => return self.index(node, Access::Read),
            "range_expression" => {
                self.visit_all(node.children());
                return self.out.built("Iterator", Vec::new());
            }
            "string_literal" => return self.out.built("str", Vec::new()),
            "type_cast_expression" => {
                self.visit_field(node, "value");
                return self.value_of_type(node.field("type"));
            }
            "block" => return self.scoped(|this| this.statements(node)),
            "generic_function" => {
                let function = self.visit_field(node, "function");
                let types = self.type_arguments(node);
                return self.out.applied(function, types);
            }
            "macro_invocation" => return self.macro_call(node),
            "let_declaration" | "let_condition" | "for_expression" => self.binding(node),
            "if_expression" | "while_expression" => {
                let then = self.scoped(|this| {
                    let mut last = ExprId::UNKNOWN;
                    for part in node.children().filter(|part| part.role() != "alternative") {
                        last = this.visit(part);
                    }
                    last
                });
                let otherwise = self.visit_field(node, "alternative");
                return self.out.first([then, otherwise]);
            }
            "match_expression" => {
                let subject = self.visit_field(node, "value");
                let arms: Vec<_> = listed(node, "body")
                    .map(|arm| self.scoped(|this| this.arm(arm, subject)))
                    .collect();
                return self.out.first(arms);
            }
            "closure_expression" => {
                let expected = std::mem::replace(&mut self.expected, ExprId::UNKNOWN);
                return self.scoped(|this| {
                    this.parameters(node, expected);
                    let declared = this.value_of_type(node.field("return_type"));
                    let body = this.returning(declared, |this| this.visit_field(node, "body"));
                    let result = this.out.first([declared, body]);
                    this.out.closure(result)
                });
            }
            "attribute_item" | "label" | "lifetime" | "token_tree" => {}
            "ERROR" => {
                self.statements(node);
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker<'_> {
    pub(super) fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.out.scopes.enter(ScopeKind::Block);
        let result = walk(self);
        self.out.scopes.leave();
        result
    }

    pub(super) fn field_use(&mut self, value: ExprId, name: Option<Node<'_>>) -> ExprId {
        let Some(name) = name else {
            return ExprId::UNKNOWN;
        };
        let field = self.out.member(value, &field_name(identifier(name)));
        // A numbered field is no symbol.
        if name.kind() != "integer_literal" {
            self.out
                .refer_by_name(field, identifier(name), Space::Value, name.line());
        }
        field
    }

    /// Notes that `place` gets a function, if `source` may name one.
    pub(super) fn store(&mut self, place: ExprId, source: Option<Node<'_>>) {
        let Some(mut source) = source else {
            return;
        };
        // A function is often stored as `Some(f)`, `Box::new(f)` or `f as fn()`.
        while let Some(inner) = wrapped(source) {
            source = inner;
        }
        let name = source.field("name").unwrap_or(source).text();
        let is_local = source.kind() == "identifier" && self.out.scopes.is_local(name);
        let is_path = matches!(source.kind(), "identifier" | "scoped_identifier");
        if !is_path || is_local || name.starts_with(char::is_uppercase) {
            return;
        }
        let function = self.named(source, Space::Value);
        self.out.store_function(function, place, source.line());
    }

    /// An `async fn` is taken to give its output at once, so only other futures have any to take
    /// out.
    fn awaited(&mut self, future: ExprId, line: u32) -> ExprId {
        self.out
            .call_member_implicitly(future, "IntoFuture::into_future", line);
        self.hand_to(future, "Future::poll", line);
        let polled = self.out.chain(future, &["poll"]);
        let output = self.out.unwrapped(polled, "Poll");
        self.out.first([output, future])
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        let types = self.type_arguments(function);
        let function = field_if_kind(function, "generic_function", "function").unwrap_or(function);
        let (mut callee, name) = match function.kind() {
            "identifier" | "scoped_identifier" => {
                let name = function.field("name").unwrap_or(function);
                (self.named(function, Space::Value), Some(name))
            }
            "field_expression" => {
                let receiver = self.visit_field(function, "value");
                let name = function.field("field");
                let method = self.out.member(receiver, name.map_or("", identifier));
                if let Some(name) = name {
                    self.standard_method(receiver, name, &types);
                }
                (method, name)
            }
            // `(value.field)(…)` calls what the field holds.
            "parenthesized_expression"
                if let Some(access) = function.first_child()
                    && access.kind() == "field_expression" =>
            {
                let holder = self.visit_field(access, "value");
                let name = field_name(access.field("field").map_or("", identifier));
                (self.out.member(holder, &name), access.field("field"))
            }
            _ => (self.visit(function), None),
        };
        let mut arguments = Vec::new();
        for argument in listed(node, "arguments") {
            if argument.kind() == "closure_expression" {
                self.expected = self.out.taken(callee, arguments.len());
            }
            arguments.push(self.visit(argument));
        }
        // Several traits, or one with several type arguments, may give a type a function of this
        // name.
        let holder = field_if_kind(function, "scoped_identifier", "path").map_or("", type_name);
        let is_on_self = listed(node, "arguments")
            .next()
            .is_some_and(|first| first.kind() == "self");
        if is_on_self && !holder.is_empty() && holder == self.own_trait {
            // In an impl of a trait, `Trait::name(self)` is that impl's own method.
            let own = self.path(self.self_type, name.map_or("", identifier));
            callee = self.out.first([own, callee]);
        } else if !is_module(holder) && !arguments.is_empty() {
            callee = self.out.expr(Expr::Overload(callee, arguments.clone()));
        }
        if let Some(name) = name {
            let is_on_a_literal = function
                .field("value")
                .is_some_and(|value| value.kind().ends_with("_literal"));
            // A call with no name is not listed among the unresolved ones.
            let listed_name = if is_on_a_literal {
                ""
            } else {
                identifier(name)
            };
            self.out
                .call(callee, listed_name, Space::Value, name.line());
        }
        let callee = self.out.applied(callee, types);
        self.out.result(callee, arguments)
    }

    fn struct_literal(&mut self, node: Node<'_>) -> ExprId {
        let value = self.value_of_type(node.field("name"));
        for initializer in listed(node, "body") {
            let field = match initializer.kind() {
                "field_initializer" => initializer.field("field"),
                "shorthand_field_initializer" => initializer.children().last(),
                _ => None,
            };
            let place = self.field_use(value, field);
            self.visit_all(initializer.children());
            self.store(place, initializer.children().last());
        }
        value
    }
}

/// What `node` only wraps, borrows or casts.
fn wrapped(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "reference_expression" | "type_cast_expression" => node.field("value"),
        "call_expression" if WRAPPERS.contains(&node.field_text("function")) => {
            listed(node, "arguments").next()
        }
        _ => None,
    }
}

/// Whether the last name before a `::` is that of a module, going by convention, or there is none.
fn is_module(holder: &str) -> bool {
    holder.chars().all(|c| c.is_lowercase() || c == '_')
}

//! The walk over statements and expressions.

use graph::EdgeKind;

use super::{Body, Walker, last_name, string_content};
use crate::builder::ScopeKind;
use crate::facts::{Expr, ExprId, Space, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, listed};
use crate::syntax::Node;

impl Visit for Walker<'_> {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "attribute" => {
                let named = self.named(node);
                let line = last_name(node).unwrap_or(node).line();
                let name = last_name(node).unwrap_or(node).text();
                self.out.refer_by_name(named, name, Space::Value, line);
                return self.narrowed_value(node, named);
            }
            "call" => return self.call(node),
            "assignment" => return self.assignment(node),
            "named_expression" => {
                let value = self.visit_field(node, "value");
                self.assign_field(node, "name", value);
                return value;
            }
            "parenthesized_expression" | "await" => {
                let inner = self.visit_optional(node.first_child());
                return if node.has("await") {
                    self.out.unwrapped(inner, "Awaitable")
                } else {
                    inner
                };
            }
            "tuple" | "expression_list" => return self.tuple(node),
            "list" | "set" => return self.list(node),
            "subscript" => return self.subscript(node, "__getitem__"),
            "binary_operator" => return self.binary(node),
            "unary_operator" => return self.unary(node),
            "comparison_operator" => self.comparison(node),
            "delete_statement" => self.deletion(node),
            "string" => self.string(node),
            // A string that stands alone documents something.
            "expression_statement" if node.first_child().and_then(string_content).is_some() => {}
            "yield" if self.context.is_fixture => {
                let value = self.visit_optional(node.first_child());
                self.returned.push(value);
            }
            "return_statement" => {
                if let Some(value) = node.first_child() {
                    let value = self.visit(value);
                    self.returned.push(value);
                }
            }
            "if_statement" | "elif_clause" => self.conditional(node),
            "assert_statement" => {
                self.visit_all(node.children());
                self.narrow(node.first_child());
            }
            "boolean_operator" | "conditional_expression" => {
                let mut options: Vec<_> = node.children().map(|part| self.visit(part)).collect();
                if let [_, condition, _] = &mut options[..] {
                    *condition = ExprId::UNKNOWN;
                }
                return self.out.expr(Expr::Either(options));
            }
            "keyword_argument" => {
                self.visit_field(node, "value");
            }
            "augmented_assignment" => self.augmented_assignment(node),
            "decorated_definition" => self.decorated(node),
            "function_definition" => {
                self.function(node, node);
            }
            "class_definition" => {
                self.class(node, node);
            }
            "type_alias_statement" => self.type_alias(node),
            "import_statement" => self.import(node),
            "import_from_statement" => self.import_from(node),
            "future_import_statement" => {}
            "global_statement" | "nonlocal_statement" => {
                if self.context.body == Body::Function {
                    for name in node.children() {
                        self.out.scopes.keep_outer(name.text());
                    }
                }
            }
            "lambda" => self.lambda(node),
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => return self.comprehension(node),
            "for_statement" => {
                let item = self.item_of(node.field("right"));
                let outer = self.out.scopes.enter_branch();
                self.assign_field(node, "left", item);
                self.visit_field(node, "body");
                self.out.scopes.leave_branch(outer);
                self.visit_field(node, "alternative");
            }
            "with_statement" => {
                let clause = node.child_of_kind("with_clause");
                for item in clause.into_iter().flat_map(Node::children) {
                    if let Some(value) = item.field("value") {
                        self.with_item(value, node.has("async"));
                    }
                }
                self.visit_all(listed(node, "body"));
            }
            "as_pattern" => self.with_item(node, false),
            "block" | "except_clause" | "case_clause" => {
                let outer = self.out.scopes.enter_branch();
                let narrowed = self.narrowed.len();
                for child in node.children() {
                    match child.kind() {
                        "as_pattern" => self.caught_exception(child),
                        "case_pattern" => self.case_pattern(child),
                        _ => {
                            self.visit(child);
                        }
                    }
                }
                self.narrowed.truncate(narrowed);
                self.out.scopes.leave_branch(outer);
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker<'_> {
    /// The value of `node`. If it is a name or attribute, that last name is not yet a reference.
    pub(super) fn named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => self.identifier(node, Space::Value),
            "attribute" => {
                let object = self.visit_field(node, "object");
                if node.field_text("attribute") == "__class__" {
                    return self.class_of(node.field("object"));
                }
                self.out.member(object, node.field_text("attribute"))
            }
            _ => self.visit(node),
        }
    }

    pub(super) fn identifier(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let named = self.out.name(node.text(), space);
        let is_bound = || {
            self.out
                .scopes
                .home_of(node.text(), |_, is_bound| is_bound)
                .is_some()
        };
        if !super::rules::is_built_in(node.text()) || is_bound() {
            return named;
        }
        let builtins = self.out.expr(Expr::Import("builtins".into()));
        let built_in = self.out.member(builtins, node.text());
        self.out.first([named, built_in])
    }

    fn tuple(&mut self, node: Node<'_>) -> ExprId {
        let items: Vec<_> = node.children().map(|item| self.visit(item)).collect();
        if items.iter().all(|item| *item == ExprId::UNKNOWN) {
            return ExprId::UNKNOWN;
        }
        self.out.built(TUPLE, items)
    }

    fn list(&mut self, node: Node<'_>) -> ExprId {
        let items = node.children().map(|item| self.visit(item)).collect();
        match self.out.any_of(items).known() {
            Some(item) => self.out.built("list", vec![item]),
            None => ExprId::UNKNOWN,
        }
    }

    /// `base[index]`, which calls `method`.
    pub(super) fn subscript(&mut self, node: Node<'_>, method: &str) -> ExprId {
        let base = self.visit_field(node, "value");
        self.visit_all(node.fields("subscript"));
        self.out.call_member_implicitly(base, method, node.line());
        if node.has("slice") {
            return base;
        }
        match node.field_text("subscript").parse::<usize>() {
            // The prelude's `__getitem__` gives a tuple's first item, so a later one is tried
            // first.
            Ok(position) if position > 0 => {
                let of_tuple = self.out.held(base, position);
                let item = self.out.chain(base, &["__getitem__"]);
                self.out.first([of_tuple, item])
            }
            _ => self.out.chain(base, &["__getitem__"]),
        }
    }

    /// What a loop over `items` gives.
    fn item_of(&mut self, items: Option<Node<'_>>) -> ExprId {
        let line = items.map_or(0, Node::line);
        let items = self.visit_optional(items);
        self.out.call_member_implicitly(items, "__iter__", line);
        self.out.call_member_implicitly(items, "__aiter__", line);
        let iterator = self.out.chain(items, &["__iter__"]);
        self.out.call_member_implicitly(iterator, "__next__", line);
        self.out.chain(iterator, &["__next__"])
    }

    /// The class of `object`, if that is the receiver.
    fn class_of(&self, object: Option<Node<'_>>) -> ExprId {
        let is_receiver = object.map(Node::text) == self.context.receiver.as_deref();
        if is_receiver {
            self.context.class_expr()
        } else {
            ExprId::UNKNOWN
        }
    }

    /// Notes a call of `function`, and returns what is called.
    pub(super) fn callee(&mut self, function: Node<'_>) -> ExprId {
        let callee = self.named(function);
        let is_on_a_literal = function.field("object").is_some_and(|object| {
            matches!(
                object.kind(),
                "string" | "concatenated_string" | "list" | "dictionary"
            )
        });
        if let Some(name) = last_name(function)
            && !is_on_a_literal
        {
            self.out
                .call(callee, name.text(), Space::Value, name.line());
        }
        callee
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), Some(arguments)) = (node.field("function"), node.field("arguments"))
        else {
            self.visit_all(node.children());
            return ExprId::UNKNOWN;
        };
        match (function.text(), arguments.first_child()) {
            ("super", named_class) => {
                let class = match named_class {
                    Some(class) => self.named(class),
                    None => self.context.class_expr(),
                };
                self.out.expr(Expr::Super(class))
            }
            ("type", Some(object)) if arguments.children().count() == 1 => {
                self.visit(object);
                self.class_of(Some(object))
            }
            ("cast" | "typing.cast" | "t.cast", Some(annotation)) => {
                let declared = self.annotation(annotation);
                self.visit_all(arguments.children().skip(1));
                let callee = self.callee(function);
                let returned = self.out.result(callee, Vec::new());
                self.out.expr(Expr::First(vec![returned, declared]))
            }
            ("isinstance" | "issubclass", Some(value)) => {
                self.callee(function);
                self.visit(value);
                for classes in arguments.children().skip(1) {
                    self.tested_classes(classes);
                }
                ExprId::UNKNOWN
            }
            (name, Some(own_name)) if name.ends_with("TypeVar") => {
                let bound = arguments
                    .children()
                    .find(|argument| argument.field_text("name") == "bound")
                    .and_then(|argument| argument.field("value"));
                let bound = self.optional_type(bound);
                self.out
                    .type_parameter(own_name.text().trim_matches(['"', '\'']), bound)
            }
            _ => {
                let callee = self.callee(function);
                let values = match arguments.kind() {
                    "argument_list" => arguments
                        .children()
                        .map(|argument| self.visit(argument))
                        .collect(),
                    _ => vec![self.visit(arguments)],
                };
                if may_be_class(function) {
                    self.keyword_fields(callee, arguments);
                }
                self.fixtures_by_name(function, arguments);
                self.built_in_call(function, &values);
                self.reflection(function, arguments, &values);
                self.out.result(callee, values)
            }
        }
    }

    /// Notes the classes that a value is tested against. As in an annotation, that makes no value.
    fn tested_classes(&mut self, node: Node<'_>) {
        match node.kind() {
            "tuple" => {
                for class in node.children() {
                    self.tested_classes(class);
                }
            }
            "identifier" | "attribute" => {
                self.type_named(node);
            }
            _ => {
                self.visit(node);
            }
        }
    }

    /// Notes the fields that the keywords among `arguments` set, if `callee` is a class.
    fn keyword_fields(&mut self, callee: ExprId, arguments: Node<'_>) {
        for name in arguments
            .children()
            .filter_map(|keyword| keyword.field("name"))
        {
            let instance = self.out.instance(callee);
            let field = self.out.member(instance, name.text());
            self.out
                .guess(EdgeKind::References, field, Space::Value, name.line());
        }
    }

    fn comprehension(&mut self, node: Node<'_>) -> ExprId {
        let outer_body = std::mem::replace(&mut self.context.body, Body::Function);
        self.out.scopes.enter(ScopeKind::Block);
        for clause in node.children().filter(|child| child.role() != "body") {
            if clause.kind() == "for_in_clause" {
                let item = self.item_of(clause.field("right"));
                self.assign_field(clause, "left", item);
            } else {
                self.visit(clause);
            }
        }
        let item = self.visit_field(node, "body");
        self.out.scopes.leave();
        self.context.body = outer_body;
        if item == ExprId::UNKNOWN {
            item
        } else {
            self.out.built("list", vec![item])
        }
    }
}

/// Whether `function` is named like a class. Looking at the keywords of every call costs too much.
fn may_be_class(function: Node<'_>) -> bool {
    let name = last_name(function).map_or("cls", Node::text);
    name.trim_start_matches('_').starts_with(char::is_uppercase)
        || name.ends_with("cls")
        || name.contains("class")
}

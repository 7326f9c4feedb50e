//! Classes and type aliases, and the parts that they share with functions.

use graph::{EdgeKind, SymbolKind};

use super::rules::PRELUDE;
use super::{Body, Class, Context, Walker, decorator_name, decorators, last_name, string_content};
use crate::builder::{Definition, Owner, ScopeKind, text};
use crate::declaration::Slot;
use crate::facts::{ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn decorated(&mut self, node: Node<'_>) {
        let start = self.out.mark();
        for decorator in decorators(node) {
            match last_name(decorator).map(Node::text) {
                Some("setter" | "deleter" | "getter") => {}
                Some(_) => {
                    self.callee(decorator);
                }
                None => {
                    self.visit(decorator);
                }
            }
        }
        let end = self.out.mark();
        let defined = match node.field("definition") {
            Some(class) if class.kind() == "class_definition" => self.class(class, node),
            Some(function) => self.function(function, node),
            None => None,
        };
        if let Some(owner) = defined {
            self.out.share_decorators(start, end, owner);
            for decorator in decorators(node) {
                self.out.annotate(owner, decorator_name(decorator));
            }
        }
    }

    /// Walks a definition's body, which unlike other blocks is no branch.
    pub(super) fn body(&mut self, definition: Node<'_>) {
        match definition.field("body") {
            Some(block) if block.kind() == "block" => self.visit_all(block.children()),
            expression => self.visit_all(expression),
        }
        self.visit_all(
            definition
                .children()
                .filter(|child| child.kind() == "ERROR"),
        );
    }

    /// Defines the class `node`. `whole` is `node` with its decorators.
    pub(super) fn class(&mut self, node: Node<'_>, whole: Node<'_>) -> Option<Owner> {
        let Some(name) = node.field("name") else {
            self.visit_all(node.children());
            return None;
        };
        let defined = self.out.define(Definition {
            doc: docstring(node),
            ..Definition::new(name, SymbolKind::Class, whole, head(node))
        });
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        self.out.scopes.enter(ScopeKind::Block);
        let mut generics = self.type_parameters(node);
        let mut bases = Vec::new();
        for argument in listed(node, "superclasses") {
            let types: Vec<_> = argument.fields("subscript").collect();
            let written = match argument.field("value") {
                Some(generic) if !types.is_empty() => generic,
                _ => argument,
            };
            let base = self.named(written);
            if generics.is_empty() || argument.field_text("value").ends_with("Generic") {
                generics = types.iter().map(|name| text::name(name.text())).collect();
            }
            let types = types
                .into_iter()
                .map(|argument| self.type_named(argument))
                .collect();
            let base = self.out.applied(base, types);
            self.out
                .refer(EdgeKind::Extends, base, Space::Value, argument.line());
            if argument.kind() != "keyword_argument" {
                self.out
                    .declare(&defined.id, Slot::Bases, "", Spaces::ALL, base);
            }
            bases.push(base);
        }

        self.out.declare_generics(generics);
        let class = Class {
            id: defined.id.clone(),
            expr: defined.expr,
            bases,
        };
        let inner = Context {
            body: Body::Class,
            class: Some(class),
            receiver: None,
            is_fixture: false,
        };
        let outer = std::mem::replace(&mut self.context, inner);
        self.out.scopes.enter(ScopeKind::Class);
        self.body(node);
        self.out.declare_scope(&defined.id);
        if is_protocol(node) {
            self.require_methods(node, defined.expr);
        }
        self.out.scopes.leave();
        self.out.scopes.leave();
        self.context = outer;
        self.out.symbols.set_owner(outer_owner);
        self.bind(name.text(), defined.expr);
        Some(defined.owner)
    }

    /// Declares that any class with the methods of the protocol `node` implements it.
    fn require_methods(&mut self, node: Node<'_>, protocol: ExprId) {
        for statement in listed(node, "body") {
            let definition = statement.field("definition").unwrap_or(statement);
            if definition.kind() == "function_definition" {
                self.out
                    .require(PRELUDE.path, protocol, definition.field_text("name"));
            }
        }
    }

    /// `type Name[T] = …`
    pub(super) fn type_alias(&mut self, node: Node<'_>) {
        let mut parts = node.descendants();
        let Some(name) = parts.find(|part| part.kind() == "identifier") else {
            return;
        };
        let defined = self.out.define(Definition::new(
            name,
            SymbolKind::Type,
            node,
            node.head(None),
        ));
        self.bind(name.text(), defined.expr);
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        let aliased = self.optional_type(node.field("right"));
        self.out.describe(&defined.id, Slot::Holds, "", aliased);
        self.out.symbols.set_owner(outer_owner);
    }

    /// Binds the type parameters of `definition`, and returns their names.
    pub(super) fn type_parameters(&mut self, definition: Node<'_>) -> Vec<graph::Name> {
        let mut names = Vec::new();
        for parameter in listed(definition, "type_parameters") {
            let bound = parameter.child_of_kind("constrained_type");
            let bound = bound.and_then(|constrained| constrained.children().nth(1));
            let bound = self.optional_type(bound);
            if let Some(name) = parameter
                .descendants()
                .find(|part| part.kind() == "identifier")
            {
                self.out.bind_type_parameter(name.text(), bound);
                names.push(text::name(name.text()));
            }
        }
        names
    }
}

pub(super) fn head(definition: Node<'_>) -> String {
    definition.head(definition.child_of_kind(":"))
}

pub(super) fn docstring(definition: Node<'_>) -> String {
    if let Some(first) = listed(definition, "body").next()
        && first.kind() == "expression_statement"
        && let Some(content) = first.first_child().and_then(string_content)
    {
        return text::doc(content.text());
    }
    String::new()
}

fn is_protocol(class: Node<'_>) -> bool {
    listed(class, "superclasses").any(|base| {
        let named = base.field("value").unwrap_or(base);
        last_name(named).is_some_and(|name| name.text() == "Protocol")
    })
}

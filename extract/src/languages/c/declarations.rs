//! Functions, types, variables and macros.

use graph::{EdgeKind, SymbolKind};

use super::initialisers::{field_order, has_constructor, structured_binding, vexing_arguments};
use super::qualifiers::is_const_method;
use super::{
    DESTRUCTOR, OBJECT, Walker, declared_name, function_declarator, has_layer, is_pointer,
    may_be_class,
};
use crate::builder::{Binding, text};
use crate::declaration::{Slot, Statement};
use crate::facts::{CALL, CONSTRUCTOR, Expr, ExprId, Qualifier, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Class, Home, Openness, Walk, listed, listed_in};
use crate::syntax::Node;

/// The key of a function such as `size<int>`. Calls end at its template, which it overrides.
const SPECIALISATION: &str = "<specialisation>";

impl Walker {
    /// Runs `walk` with what it defines kept to this file, unless this is a header.
    pub(super) fn file_local(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.state.home;
        if !self.is_header && outer == Home::Namespace {
            self.state.home = Home::Scope;
        }
        walk(self);
        self.state.home = outer;
    }

    /// Runs `walk` with what it defines kept to this file, if `declaration` is `static`.
    fn with_linkage_of(&mut self, declaration: Node<'_>, walk: impl FnOnce(&mut Self)) {
        if Self::is_static(declaration) {
            self.file_local(walk);
        } else {
            walk(self);
        }
    }

    fn is_static(node: Node<'_>) -> bool {
        node.children()
            .any(|part| part.kind() == "storage_class_specifier" && part.text() == "static")
    }

    pub(super) fn function_definition(&mut self, node: Node<'_>) {
        // `for_each(x) { … }` is a macro, and no function inside a function.
        let is_nested =
            self.state.home == Home::Scope && !self.state.out.symbols.owner_id().is_empty();
        let declarator = node.field("declarator");
        let name = match declared_name(declarator) {
            Some(name) if !is_nested && function_declarator(declarator).is_some() => name,
            _ => return self.visit_all(node.field("body")),
        };
        self.with_scope_of(name, |this, name| this.function_in_class(node, name));
    }

    /// Runs `walk` with the class that `name` is a member of in sight, if that is written as in
    /// `a::Class::name`. It is given the last name.
    fn with_scope_of<'t, T>(
        &mut self,
        mut name: Node<'t>,
        walk: impl FnOnce(&mut Self, Node<'t>) -> T,
    ) -> T {
        if name.field("scope").is_none() {
            return walk(self, name);
        }
        let outer_home = std::mem::replace(&mut self.state.home, Home::Class);
        let outer_class = self.state.class.take();
        // The scopes are looked up before they are entered, where their members could hide them.
        let mut scopes = Vec::new();
        while let Some(scope) = name.field("scope")
            && let Some(rest) = name.field("name")
        {
            let written = text::name(scope.field("name").unwrap_or(scope).text());
            let expr = match scopes.last() {
                Some(outer) => self.state.out.expr(Expr::Path(*outer, written.clone())),
                None => self.state.out.name(&written, Space::Type),
            };
            scopes.push(expr);
            self.state.class = Some(Class::of_detached_member(expr, written));
            name = rest;
        }
        let result = self.scoped(|this| {
            for scope in scopes {
                let scope = this.state.out.expr(Expr::AsType(scope));
                this.state.out.scopes.add_glob(scope);
            }
            walk(this, name)
        });
        self.state.home = outer_home;
        self.state.class = outer_class;
        result
    }

    /// Defines the function `node`, with the members of its class in sight if it has one.
    fn function_in_class(&mut self, node: Node<'_>, name: Node<'_>) {
        if self.state.home != Home::Class {
            return self.named_function(node, name);
        }
        let outer_class = self.state.class.clone();
        let is_const = is_const_method(node);
        if is_const && let Some(mut class) = self.state.class.take() {
            class.expr = self.qualified(class.expr, Qualifier::Const);
            self.state.class = Some(class);
        }
        let is_detached = outer_class.as_ref().is_some_and(|class| class.id.is_none());
        self.scoped(|this| {
            if is_detached || is_const {
                let own = this.state.this();
                this.state.out.scopes.add_glob(own);
            }
            this.named_function(node, name);
        });
        self.state.class = outer_class;
    }

    /// Defines the function, method or constructor `node`, whose `name` has no scope.
    fn named_function(&mut self, node: Node<'_>, name: Node<'_>) {
        let is_specialisation = name.field("arguments").is_some();
        let name = name.field("name").unwrap_or(name);
        let is_constructor = match (self.state.home, &self.state.class) {
            (Home::Class, Some(class)) => class.name == name.text(),
            _ => false,
        };
        let without_spaces: String = name.text().split_whitespace().collect();
        let key = if is_constructor {
            CONSTRUCTOR
        } else if name.kind() == "destructor_name" {
            DESTRUCTOR
        } else if is_specialisation {
            SPECIALISATION
        } else {
            &without_spaces
        };
        self.with_linkage_of(node, |this| {
            let function = this.function(node, name, key, node.field("body"));
            this.declare_needs(&function.id);
            this.note_defaults(node.field("declarator"), name);
            if is_const_method(node) {
                let out = &mut this.state.out;
                out.state_of(&function.id, Slot::Const, Statement::Present);
            }
            if node.field_text("default_value") == "0" {
                let out = &mut this.state.out;
                out.state_of(&function.id, Slot::Prototype, Statement::Present);
            }
            this.offer_to_includers(key, function.expr);
            match key {
                CONSTRUCTOR => this.base_constructor(node, &function),
                DESTRUCTOR => this
                    .state
                    .publish(&without_spaces, Spaces::METHOD, function.expr),
                SPECIALISATION => {
                    let template = this.state.out.name(name.text(), Space::Method);
                    let out = &mut this.state.out;
                    let outer = out.symbols.set_owner(function.owner);
                    out.guess(EdgeKind::Overrides, template, Space::Method, name.line());
                    out.symbols.set_owner(outer);
                }
                "operator()" => this.state.publish(CALL, Spaces::METHOD, function.expr),
                _ if name.kind() == "operator_name" && this.state.home != Home::Class => {
                    this.attach_operator(node, key, function.expr);
                }
                _ => {}
            }
        });
    }

    /// Defines the functions whose bodies the friend declarations of `class` hold. They belong to
    /// the namespace around it.
    fn friends(&mut self, class: Node<'_>) {
        let outer = std::mem::replace(&mut self.state.home, Home::Namespace);
        for friend in listed(class, "body").filter(|member| member.kind() == "friend_declaration") {
            self.visit_all(friend.child_of_kind("function_definition"));
        }
        self.state.home = outer;
    }

    /// A struct, union, class or enum with a body.
    pub(super) fn record(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field("name") else {
            return self.record_in_scope(node);
        };
        let own = self.with_scope_of(name, |this, _| {
            // The id of a type doesn't name the scope that it is written outside of.
            if name.field("scope").is_some()
                && let Some(outer) = &mut this.state.class
            {
                outer.container = None;
            }
            this.record_in_scope(node)
        });
        // Whichever file asks, the declarations of this one mean its own type and no namesake.
        if !self.is_header && self.state.home == Home::Namespace && name.kind() == "type_identifier"
        {
            let scopes = &mut self.state.out.scopes;
            scopes.bind(name.text(), Spaces::TYPE, own, Binding::Hoisted);
        }
        own
    }

    fn record_in_scope(&mut self, node: Node<'_>) -> ExprId {
        let kind = match node.kind() {
            "enum_specifier" => SymbolKind::Enum,
            "class_specifier" => SymbolKind::Class,
            _ => SymbolKind::Struct,
        };
        // The members of a plain enum belong to what is around it.
        if kind == SymbolKind::Enum && !node.has("class") {
            let own = match node.field("name") {
                Some(_) => self.type_definition(node, kind, Openness::Closed, |_| {}, |_| {}),
                None => ExprId::UNKNOWN,
            };
            self.file_local(|this| this.visit_all(listed(node, "body")));
            return own;
        }
        let heritage = |this: &mut Self| {
            for base in listed_in(node, "base_class_clause") {
                let named = this.type_named(base);
                this.state.inherit(EdgeKind::Extends, named, base.line());
            }
        };
        self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            this.note_namespace_of_type();
            if !has_constructor(node) {
                this.state.declare_positions(field_order(node));
                if node.has("base_class_clause") {
                    this.state.call_base_constructor(node.line());
                }
            }
            this.visit_all(listed(node, "body"));
            this.friends(node);
            this.read_hidden(node, node.range().end);
        })
    }

    pub(super) fn declaration(&mut self, node: Node<'_>) {
        let written = node.field("type");
        // The members of an anonymous struct or union belong to what is around it.
        if let Some(inner) = written
            && inner.field("name").is_none()
            && node.field("declarator").is_none()
        {
            return self.visit_all(listed(inner, "body"));
        }
        let class = self.optional_type(written);
        let is_extern = node.children().any(|part| part.text() == "extern");
        for declarator in node.fields("declarator") {
            if let Some(names) = structured_binding(Some(declarator)) {
                let given = self.visit_field(declarator, "value");
                self.destructure(names, given);
                continue;
            }
            let Some(name) = declared_name(Some(declarator)) else {
                continue;
            };
            let is_made_here = self.is_cpp
                && self.state.is_in_function()
                && vexing_arguments(declarator).is_some();
            if is_made_here || function_declarator(Some(declarator)).is_none() {
                if !is_extern {
                    self.variable(node, declarator, name, class);
                }
            } else if self.state.home == Home::Class && node.field_text("default_value") == "0" {
                // A pure virtual method has no body anywhere, so its declaration is the symbol.
                self.function_in_class(node, name);
            } else {
                self.prototype(declarator, name);
            }
        }
    }

    /// The variable or field `name`, which `declarator` of `node` declares with the type `class`.
    fn variable(&mut self, node: Node<'_>, declarator: Node<'_>, name: Node<'_>, class: ExprId) {
        let start = self.state.out.mark();
        let declared = self.state.out.instance(class);
        let given = self.initialiser(node, declarator, declared);
        let value = if node.field_text("type") == "auto" {
            given
        } else {
            declared
        };
        let value = self.as_declared(value, node, Some(declarator));
        let is_new = declarator
            .field("value")
            .is_some_and(|given| given.kind() == "new_expression");
        let is_pointer =
            is_pointer(Some(declarator)) || is_new && node.field_text("type") == "auto";
        self.note_pointer(Some(declarator), is_pointer);

        let is_object = self.is_cpp && !is_pointer && may_be_class(node.field("type"));
        let has_typedef = node
            .field("type")
            .is_some_and(|written| written.kind() == "type_identifier");
        let may_be_called = is_object
            || has_layer(Some(declarator), "function_declarator")
            || has_typedef && !self.is_cpp;
        let spaces = if may_be_called {
            Spaces::VALUE_AND_METHOD
        } else {
            Spaces::VALUE
        };
        self.with_linkage_of(node, |this| {
            let Some(variable) =
                this.state
                    .variable_in(spaces, name, SymbolKind::Field, node, value)
            else {
                return;
            };
            if is_object {
                this.state.publish(
                    &[OBJECT, name.text()].concat(),
                    Spaces::VALUE,
                    variable.expr,
                );
            }
            if let Some(written) = declarator.field("value").or(node.field("default_value")) {
                this.store(written, given, variable.expr);
            }
            this.state.out.give_initialiser(start, &[variable]);
        });
    }

    /// `typedef`, or `using Name = …`.
    pub(super) fn alias(&mut self, node: Node<'_>) {
        let written = node.field("type");
        let class = self.optional_type(written);
        let tag = written.map_or("", |written| written.field_text("name"));
        let body = written.and_then(|written| written.field("body"));
        let typedef_names = node
            .fields("declarator")
            .filter_map(|declarator| declared_name(Some(declarator)));
        for name in node.field("name").into_iter().chain(typedef_names) {
            // In `typedef struct a a`, the struct has the name already.
            if name.text() == tag {
                continue;
            }
            let defined = self.state.define(name, SymbolKind::Type, node, body);
            // The type that is written before a function's parameters is only its result.
            if !has_layer(node.field("declarator"), "function_declarator") {
                self.state.out.describe(&defined.id, Slot::Holds, "", class);
            }
            self.state.publish(name.text(), Spaces::TYPE, defined.expr);
        }
    }
}

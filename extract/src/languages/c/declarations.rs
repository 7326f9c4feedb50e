//! Functions, types, variables and macros.

use graph::{EdgeKind, SymbolKind};

use super::initialisers::{field_order, has_constructor, structured_binding, vexing_arguments};
use super::{
    DESTRUCTOR, OBJECT, Walker, declared_name, function_declarator, has_layer, is_pointer,
    may_be_class,
};
use crate::builder::text;
use crate::caps::Cap;
use crate::declaration::Slot;
use crate::facts::{CALL, CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Class, Home, Openness, Walk, listed, listed_in, signature_end};
use crate::syntax::Node;

impl Walker {
    /// Runs `walk` with what it defines kept to this file, unless this is a header.
    fn file_local(&mut self, walk: impl FnOnce(&mut Self)) {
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
        // The class is looked up before its scope is entered, where its members could hide it.
        let (class, name) = self.split_off_class(name);
        let Some(class) = class else {
            return self.named_function(node, name);
        };
        let outer_home = std::mem::replace(&mut self.state.home, Home::Class);
        let outer_class = self.state.class.replace(class);
        self.scoped(|this| {
            let own = this.state.this();
            this.state.out.scopes.add_glob(own);
            this.named_function(node, name);
        });
        self.state.home = outer_home;
        self.state.class = outer_class;
    }

    /// The class that `a::Class::name` is a member of, and the last name.
    fn split_off_class<'t>(&mut self, mut name: Node<'t>) -> (Option<Class>, Node<'t>) {
        let mut class: Option<Class> = None;
        while let Some(scope) = name.field("scope")
            && let Some(rest) = name.field("name")
        {
            let written = text::name(scope.field("name").unwrap_or(scope).text());
            let expr = match class {
                Some(outer) => self.state.out.expr(Expr::Path(outer.expr, written.clone())),
                None => self.state.out.name(&written, Space::Type),
            };
            class = Some(Class::of_detached_member(expr, written));
            name = rest;
        }
        (class, name)
    }

    /// Defines the function, method or constructor `node`, whose `name` has no scope.
    fn named_function(&mut self, node: Node<'_>, name: Node<'_>) {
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
        } else {
            &without_spaces
        };
        self.with_linkage_of(node, |this| {
            if this.test_definition(node, name) {
                return;
            }
            let function = this.function(node, name, key, node.field("body"));
            match key {
                CONSTRUCTOR => this.base_constructor(node, &function),
                DESTRUCTOR => this
                    .state
                    .publish(&without_spaces, Spaces::METHOD, function.expr),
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
            if !has_constructor(node) {
                this.state.declare_positions(field_order(node));
                if node.has("base_class_clause") {
                    this.state.call_base_constructor(node.line());
                }
            }
            this.visit_all(listed(node, "body"));
            this.friends(node);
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
        if node.children().any(|part| part.text() == "extern") {
            return;
        }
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
                self.variable(node, declarator, name, class);
            } else if self.state.home == Home::Class && node.field_text("default_value") == "0" {
                // A pure virtual method has no body anywhere, so its declaration is the symbol.
                self.named_function(node, name);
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

    pub(super) fn macro_definition(&mut self, node: Node<'_>) {
        let is_constant = node.kind() == "preproc_def";
        let value = node.field("value");
        let Some(name) = node.field("name") else {
            return;
        };
        if is_constant {
            // A macro with no value is a flag, such as an include guard.
            if value.is_none() {
                return;
            }
            self.constants += 1;
            if self
                .state
                .out
                .leaves_out(Cap::MacroConstants, self.constants, node)
            {
                return;
            }
        }
        let defined = self
            .state
            .define(name, SymbolKind::Macro, node, signature_end(node, value));
        // `#define old_name new_name` may be called like a function, or stand for a type.
        let is_alias = value.is_some_and(|value| {
            value
                .text()
                .starts_with(|c: char| c.is_lowercase() || c == '_')
        });
        let spaces = if is_constant && is_alias {
            Spaces::ALL
        } else if is_constant {
            Spaces::VALUE
        } else {
            Spaces::METHOD
        };
        let home = if self.is_header {
            Home::Namespace
        } else {
            Home::Scope
        };
        let outer = std::mem::replace(&mut self.state.home, home);
        self.state.publish(name.text(), spaces, defined.expr);
        if is_constant && is_alias && !self.is_header {
            // It renames what is defined under the same name, and so doesn't hide that.
            let top = self.state.namespace_named("");
            let renamed = self.state.out.member(top, name.text());
            self.state.publish(name.text(), spaces, renamed);
        }
        self.state.home = outer;

        let outer = self.state.out.symbols.set_owner(defined.owner);
        self.macro_body(node);
        self.state.out.symbols.set_owner(outer);
    }

    /// `namespace name { … }`. With no name, what it defines is this file's own.
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        match node.field("name") {
            Some(name) => {
                self.in_namespace(name.text(), |this| this.visit_all(listed(node, "body")))
            }
            None => self.file_local(|this| this.visit_all(listed(node, "body"))),
        }
    }
}

//! Functions, types, variables and macros.

use graph::{EdgeKind, SymbolKind};

use super::{Walker, declared_name, function_declarator};
use crate::builder::{Container, text};
use crate::declaration::Slot;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Class, Home, Walk, listed};
use crate::syntax::Node;

/// A file with more macro constants is a generated table, and the rest are left out.
const MOST_CONSTANTS: usize = 1000;

impl Walker {
    /// Runs `walk` with what it defines kept to this file, if `is_private` and this is no header.
    fn privately(&mut self, is_private: bool, walk: impl FnOnce(&mut Self)) {
        let outer = self.kit.home;
        if is_private && !self.is_header && outer == Home::Namespace {
            self.kit.home = Home::Scope;
        }
        walk(self);
        self.kit.home = outer;
    }

    fn is_static(node: Node<'_>) -> bool {
        node.children()
            .any(|part| part.kind() == "storage_class_specifier" && part.text() == "static")
    }

    pub(super) fn function_definition(&mut self, node: Node<'_>) {
        // `for_each(x) { … }` is a macro, and no function inside a function.
        let is_nested = self.kit.home == Home::Scope && !self.kit.out.symbols.owner_id().is_empty();
        let Some(mut name) = declared_name(node.field("declarator"))
            .filter(|_| !is_nested && function_declarator(node.field("declarator")).is_some())
        else {
            return self.visit_all(node.field("body"));
        };
        let outer = (self.kit.home, self.kit.class.clone());
        // Named out here, because the class's members are visible inside.
        let mut scope = None;
        while let Some((part, rest)) = name.field("scope").zip(name.field("name")) {
            let written = text::name(part.field("name").unwrap_or(part).text());
            let expr = match scope {
                Some((outer, _)) => self.kit.out.expr(Expr::Path(outer, written.clone())),
                None => self.kit.out.name(&written, Space::Type),
            };
            (scope, name) = (Some((expr, written)), rest);
        }
        self.scoped_if(scope.is_some(), |this| {
            if let Some((expr, class)) = scope {
                let container = Some(Container {
                    name: class.clone(),
                    label: class.clone(),
                });
                (this.kit.home, this.kit.class) = (
                    Home::Class,
                    Some(Class {
                        expr,
                        name: class,
                        id: None,
                        container,
                    }),
                );
                let own = this.kit.this();
                this.kit.out.scopes.add_glob(own);
            }
            let name = name.field("name").unwrap_or(name);
            let constructs = this.kit.home == Home::Class
                && this
                    .kit
                    .class
                    .as_ref()
                    .is_some_and(|class| class.name == name.text());
            let key: String = name.text().split_whitespace().collect();
            this.privately(Self::is_static(node), |this| {
                drop(this.function(
                    node,
                    name,
                    if constructs { CONSTRUCTOR } else { &key },
                    node.field("body"),
                ))
            });
        });
        (self.kit.home, self.kit.class) = outer;
    }

    fn scoped_if(&mut self, is_scoped: bool, walk: impl FnOnce(&mut Self)) {
        if is_scoped {
            self.scoped(walk)
        } else {
            walk(self)
        }
    }

    /// A struct, union, class or enum with a body.
    pub(super) fn record(&mut self, node: Node<'_>) -> ExprId {
        let kind = match node.kind() {
            "enum_specifier" => SymbolKind::Enum,
            "class_specifier" => SymbolKind::Class,
            _ => SymbolKind::Struct,
        };
        // The members of these belong to what is around them.
        if kind == SymbolKind::Enum && !node.has("class") {
            let own = node.field("name").map_or(ExprId::UNKNOWN, |_| {
                self.type_definition(node, kind, false, |_| {}, |_| {})
            });
            self.privately(true, |this| this.visit_all(listed(node, "body")));
            return own;
        }
        let heritage = |this: &mut Self| {
            for base in node
                .child_of_kind("base_class_clause")
                .into_iter()
                .flat_map(Node::children)
            {
                let named = this.type_named(base);
                this.kit.inherit(EdgeKind::Extends, named, base.line());
            }
        };
        self.type_definition(node, kind, false, heritage, |this| {
            this.visit_all(listed(node, "body"))
        })
    }

    pub(super) fn declaration(&mut self, node: Node<'_>) {
        let written = node.field("type");
        if let Some(inner) = written
            .filter(|inner| inner.field("name").is_none() && node.field("declarator").is_none())
        {
            return self.visit_all(listed(inner, "body"));
        }
        let class = self.optional_type(written);
        let is_elsewhere = node.children().any(|part| part.text() == "extern");
        for declarator in node.fields("declarator") {
            let Some(name) = declared_name(Some(declarator)).filter(|_| !is_elsewhere) else {
                continue;
            };
            if function_declarator(Some(declarator)).is_some() {
                if self.kit.home == Home::Class && node.field_text("default_value") == "0" {
                    self.function(node, name, name.text(), None);
                }
                continue;
            }
            let given = match declarator.field("value").or(node.field("default_value")) {
                Some(list) if list.kind() == "argument_list" => {
                    self.construct(class, name, list.children())
                }
                value => value.map_or(ExprId::UNKNOWN, |value| self.visit(value)),
            };
            let value = if node.field_text("type") == "auto" {
                given
            } else {
                self.kit.out.instance(class)
            };
            self.privately(Self::is_static(node), |this| {
                this.kit.variable(name, SymbolKind::Field, node, value)
            });
        }
    }

    /// `typedef`, or `using Name = …`.
    pub(super) fn alias(&mut self, node: Node<'_>) {
        let class = self.optional_type(node.field("type"));
        let tag = node
            .field("type")
            .map_or("", |written| written.field_text("name"));
        // In `typedef struct a a`, the struct has the name already.
        for name in node
            .field("name")
            .into_iter()
            .chain(
                node.fields("declarator")
                    .filter_map(|declarator| declared_name(Some(declarator))),
            )
            .filter(|name| name.text() != tag)
        {
            let defined = self.kit.define(
                name,
                SymbolKind::Type,
                node,
                node.field("type").and_then(|written| written.field("body")),
            );
            self.kit.out.describe(&defined.id, Slot::Holds, "", class);
            self.kit.publish(name.text(), Spaces::TYPE, defined.expr);
        }
    }

    pub(super) fn macro_definition(&mut self, node: Node<'_>) {
        let is_constant = node.kind() == "preproc_def";
        let Some(name) = node
            .field("name")
            .filter(|_| !is_constant || node.field("value").is_some())
        else {
            return;
        };
        self.constants += usize::from(is_constant);
        if is_constant && self.constants > MOST_CONSTANTS {
            self.kit.out.is_partial = true;
            return;
        }
        let defined = self.kit.define(
            name,
            SymbolKind::Macro,
            node,
            node.field("value")
                .filter(|_| node.line() != node.end_line()),
        );
        let home = if self.is_header {
            Home::Namespace
        } else {
            Home::Scope
        };
        let outer = std::mem::replace(&mut self.kit.home, home);
        self.kit.publish(
            name.text(),
            if is_constant {
                Spaces::VALUE
            } else {
                Spaces::METHOD
            },
            defined.expr,
        );
        self.kit.home = outer;
    }

    /// `namespace name { … }`. With no name, what it defines is this file's own.
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        match node.field("name") {
            Some(name) => {
                self.in_namespace(name.text(), |this| this.visit_all(listed(node, "body")))
            }
            None => self.privately(true, |this| this.visit_all(listed(node, "body"))),
        }
    }
}

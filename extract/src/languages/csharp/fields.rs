//! Properties, fields and local variables.

use graph::SymbolKind;

use super::vocabulary::{EXPLICIT, INDEXER, looks_like_an_interface};
use super::{Walker, operands};
use crate::builder::Binding;
use crate::declaration::Slot;
use crate::facts::{ExprId, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Walk, listed};
use crate::syntax::Node;

/// The namespaces of a field or property of the type `written`. A delegate is called like a method.
pub(super) fn spaces_for(written: Option<Node<'_>>) -> Spaces {
    let may_be_delegate = written.is_some_and(|written| {
        !matches!(written.kind(), "predefined_type" | "array_type")
            && !looks_like_an_interface(written.text())
    });
    if may_be_delegate {
        Spaces::VALUE_AND_METHOD
    } else {
        Spaces::VALUE
    }
}

impl Walker {
    /// A property, an indexer, or an event with accessors.
    pub(super) fn property(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name").or(node.child_of_kind("this")) else {
            return;
        };
        let body = node.field("accessors").or(node.field("value"));
        let defined = self.state.define(name, SymbolKind::Property, node, body);
        let key = node.field("name").map_or(INDEXER, Node::text);
        let prefix = if node.has("explicit_interface_specifier") {
            EXPLICIT
        } else {
            ""
        };
        self.state.publish(
            &[prefix, key].concat(),
            spaces_for(node.field("type")),
            defined.expr,
        );
        if Self::overrides(node) {
            self.state.override_property(&defined, key, name.line());
        }
        self.inside(&defined, node, Home::Scope, |this| {
            let (parameters, value) = this.signature(node);
            this.returned = value;
            this.state.out.describe(&defined.id, Slot::Holds, "", value);
            for parameter in parameters {
                this.state.local(parameter.name, parameter.value);
            }
            for accessor in listed(node, "accessors") {
                this.attributes(accessor);
                this.scoped(|this| {
                    if accessor.field_text("name") != "get" {
                        this.state.out.bind_local(
                            "value",
                            Spaces::VALUE,
                            value,
                            Binding::Replacing,
                        );
                    }
                    this.visit_field(accessor, "body");
                });
            }
            if let Some(given) = node.field("value") {
                this.visit_as(given, value);
            }
        });
    }

    /// The variables of `declaration`, which stands in `whole`.
    pub(super) fn variables(&mut self, declaration: Node<'_>, whole: Node<'_>) {
        let declared = self.value_of_type(declaration.field("type"));
        let before_attributes = self.state.out.mark();
        self.attributes(whole);
        let after_attributes = self.state.out.mark();
        for declarator in declaration.children().filter(|part| part.role() != "type") {
            let start = self.state.out.mark();
            self.visit_directives(declarator);
            let written = operands(declarator).skip(1).last();
            let given = written.map_or(ExprId::UNKNOWN, |written| self.visit_as(written, declared));
            let Some(name) = declarator.field("name") else {
                continue;
            };
            let value = self.state.out.first([declared, given]);
            if self.state.home != Home::Class {
                self.state.local(Some(name), value);
                continue;
            }
            let spaces = spaces_for(declaration.field("type"));
            let Some(field) = self
                .state
                .variable_in(spaces, name, SymbolKind::Field, whole, value)
            else {
                continue;
            };
            if let Some(written) = written {
                self.store(written, given, field.expr);
            }
            let owner = field.owner;
            self.annotate(owner, whole);
            self.state.out.give_initialiser(start, &[field]);
            self.state
                .out
                .share_decorators(before_attributes, after_attributes, owner);
        }
    }

    pub(super) fn enum_member(&mut self, node: Node<'_>, name: Node<'_>) {
        let start = self.state.out.mark();
        self.attributes(node);
        self.visit_field(node, "value");
        let value = self.state.this();
        if let Some(variant) = self.state.variable(name, SymbolKind::Variant, node, value) {
            self.annotate(variant.owner, node);
            self.state.out.give_initialiser(start, &[variant]);
        }
    }
}

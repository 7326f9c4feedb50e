//! Classes, interfaces, objects, companions and enum entries.

use std::cell::Cell;

use graph::{EdgeKind, Name, SymbolKind};

use super::names::Surrounding;
use super::{Walker, has_modifier};
use crate::builder::text;
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Level, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Class, Home, Openness, Walk, generated_id, listed_in};
use crate::link::COMPANION;
use crate::syntax::Node;

/// A base as it is written, and the type that it names.
type Base<'t> = (Node<'t>, ExprId);

/// The call of the constructor of `base`. A respelled delegation only looks like one.
fn constructor_call(base: Node<'_>) -> Option<Node<'_>> {
    let call = base.child_of_kind("constructor_invocation")?;
    let arguments = call.child_of_kind("value_arguments")?;
    arguments.text().starts_with('(').then_some(call)
}

impl Walker {
    /// Defines the class, interface or object `node`, and returns its type.
    pub(super) fn class(&mut self, node: Node<'_>) -> ExprId {
        let kind = if node.has("interface") {
            SymbolKind::Interface
        } else if has_modifier(node, "enum") {
            SymbolKind::Enum
        } else {
            SymbolKind::Class
        };
        let has_outer_instance = self.state.home == Home::Scope
            || node.kind() == "object_literal"
            || has_modifier(node, "inner");
        let bases = Cell::new(Vec::new());
        let heritage = |this: &mut Self| {
            this.visit_all(node.child_of_kind("modifiers"));
            this.annotate(this.state.out.symbols.owner(), node);
            let named = this.bases(node);
            for &(base, named) in &named {
                let edge = if kind == SymbolKind::Interface || constructor_call(base).is_some() {
                    EdgeKind::Extends
                } else {
                    EdgeKind::Implements
                };
                this.state.inherit(edge, named, base.line());
            }
            bases.set(named);
        };
        let members = |this: &mut Self| {
            this.in_class(has_outer_instance, None, |this| {
                if node.kind() == "object_declaration" {
                    let object = this.state.class_expr();
                    this.state.publish("INSTANCE", Spaces::VALUE, object);
                }
                this.class_members(node, &bases.take());
            });
        };
        self.type_definition(node, kind, Openness::Closed, heritage, members)
    }

    /// The bases of `class`. Its superclass is first, as that implements the interfaces.
    fn bases<'t>(&mut self, class: Node<'t>) -> Vec<Base<'t>> {
        let mut bases: Vec<_> = listed_in(class, "delegation_specifiers").collect();
        bases.sort_by_key(|base| constructor_call(*base).is_none());
        let named = |base| (base, self.type_named(base));
        bases.into_iter().map(named).collect()
    }

    /// Runs `walk` with only those surroundings that a class inside the present ones has.
    fn in_class(
        &mut self,
        has_outer_instance: bool,
        companion_of: Option<Name>,
        walk: impl FnOnce(&mut Self),
    ) {
        let surroundings = self.surroundings.clone();
        let parameters = if has_outer_instance {
            self.constructor_parameters.clone()
        } else {
            self.surroundings.retain(|around| around.is_static);
            std::mem::take(&mut self.constructor_parameters)
        };
        let outer_companion = std::mem::replace(&mut self.companion_of, companion_of);
        let functional_interface = self.functional_interface;
        walk(self);
        self.functional_interface = functional_interface;
        self.companion_of = outer_companion;
        self.constructor_parameters = parameters;
        self.surroundings = surroundings;
    }

    /// Walks all of the present class, which `node` defines, but for the names of its `bases`.
    fn class_members(&mut self, node: Node<'_>, bases: &[Base<'_>]) {
        let class = self.state.class_expr();
        if node.has("fun") {
            self.functional_interface = Some(class);
        }
        let body = node.child_of_kind("class_body");
        let body = body.or(node.child_of_kind("enum_class_body"));
        let members = || body.into_iter().flat_map(Node::children);
        if members().any(|member| member.kind() == "companion_object") {
            // The types in a companion are in sight in its class.
            let companion = self.state.out.member(class, COMPANION);
            self.state.out.scopes.add_glob(companion);
        }
        self.surroundings.push(Surrounding {
            level: Level::Class,
            this: self.this(),
            is_static: true,
            ..Surrounding::receiver(class, "")
        });
        if let Some(constructor) = node.child_of_kind("primary_constructor") {
            self.primary_constructor(node, constructor);
        }
        for &(base, named) in bases {
            self.initialise_base(base, named);
        }
        let own = self.state.this();
        let label = node.field("name").map_or("Companion", Node::text);
        self.surroundings.push(Surrounding {
            is_static: matches!(node.kind(), "object_declaration" | "companion_object"),
            ..Surrounding::receiver(own, label)
        });
        // The functions of an object in an initialiser see the parameters that the initialiser does.
        let is_local = node.kind() == "object_literal";
        for member in members() {
            let is_function = matches!(
                member.kind(),
                "function_declaration" | "secondary_constructor"
            );
            if is_function && !is_local {
                let parameters = std::mem::take(&mut self.constructor_parameters);
                self.visit(member);
                self.constructor_parameters = parameters;
            } else {
                self.visit(member);
            }
        }
    }

    /// Walks the arguments of `base`, which names the type `named`, or what it delegates to.
    fn initialise_base(&mut self, base: Node<'_>, named: ExprId) {
        if let Some(call) = constructor_call(base) {
            let object = self.state.out.instance(named);
            return self.call_constructor(object, call);
        }
        self.visit_all(listed_in(base, "explicit_delegation").skip(1));
        self.visit_all(listed_in(base, "constructor_invocation").skip(1));
    }

    /// A companion is no symbol: its members are those of its class. It still has its own type.
    pub(super) fn companion(&mut self, node: Node<'_>) {
        let class_id = self.state.out.symbols.owner_id();
        let name = node.field("name").map_or("Companion", Node::text);
        let id = generated_id(&class_id, COMPANION);
        let symbol = Expr::Symbol(id.clone(), SymbolKind::Class);
        let companion = self.state.out.expr(symbol);
        self.state.publish(name, Spaces::VALUE_AND_TYPE, companion);
        self.state
            .publish(COMPANION, Spaces::VALUE_AND_TYPE, companion);
        self.visit_all(node.child_of_kind("modifiers"));
        let bases = self.bases(node);
        for (_, named) in &bases {
            self.state.out.describe(&id, Slot::Bases, "", *named);
        }
        let outer = self.state.class.replace(Class {
            expr: companion,
            name: text::name(name),
            id: Some(id),
            container: None,
        });
        self.in_class(false, Some(class_id), |this| {
            this.class_members(node, &bases);
        });
        self.state.class = outer;
    }

    pub(super) fn enum_entry(&mut self, node: Node<'_>, name: Node<'_>) {
        let value = self.state.this();
        let class = self.state.class_expr();
        let Some(entry) = self.state.variable(name, SymbolKind::Variant, node, value) else {
            return;
        };
        let start = self.state.out.mark();
        self.visit_all(node.child_of_kind("modifiers"));
        self.call_constructor(value, node);
        self.state
            .out
            .give_initialiser(start, std::slice::from_ref(&entry));
        let Some(body) = node.child_of_kind("class_body") else {
            return;
        };
        self.inside(&entry, name, Home::Scope, |this| {
            let heritage =
                |this: &mut Self| this.state.inherit(EdgeKind::Extends, class, node.line());
            let members = |this: &mut Self| {
                this.in_class(false, None, |this| this.class_members(node, &[]));
            };
            this.type_definition(body, SymbolKind::Class, Openness::Closed, heritage, members);
        });
    }
}

//! The definitions of types.

use graph::{EdgeKind, Name, SymbolKind};

use super::fields::spaces_for;
use super::methods::written_parameters;
use super::vocabulary::{FAMILY, VARIANCE, looks_like_an_interface};
use super::{Walker, has_modifier, plain_type_name};
use crate::builder::text;
use crate::declaration::{Access, Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::common::{Home, Openness, Walk, listed_in};
use crate::syntax::Node;

fn kind_of(node: Node<'_>) -> SymbolKind {
    match node.kind() {
        "interface_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        "struct_declaration" => SymbolKind::Struct,
        "record_declaration" if node.has("struct") => SymbolKind::Struct,
        _ => SymbolKind::Class,
    }
}

impl Walker {
    pub(super) fn class(&mut self, node: Node<'_>) {
        let kind = kind_of(node);
        let openness = if has_modifier(node, "partial") {
            Openness::Open
        } else {
            Openness::Closed
        };
        let access = if kind == SymbolKind::Interface || self.is_in_prelude() {
            Access::Open
        } else {
            Access::Private
        };
        let outer_access = std::mem::replace(&mut self.default_access, access);
        let outer_type = self.own_type;
        self.state.join_namespace();
        let heritage = |this: &mut Self| {
            this.bases(node, kind);
            this.declare_variance(node);
            if openness == Openness::Open {
                this.declare_part(node, kind);
            }
        };
        self.type_definition(node, kind, openness, heritage, |this| {
            this.own_type = this.with_own_parameters(node);
            this.primary_constructor(node);
            this.construct_base(node);
            this.declarations(node.field("body"));
        });
        self.own_type = outer_type;
        self.default_access = outer_access;
    }

    fn bases(&mut self, node: Node<'_>, kind: SymbolKind) {
        // What follows the name of an enum is only how it is stored.
        if kind == SymbolKind::Enum {
            return;
        }
        for base in listed_in(node, "base_list") {
            let is_interface = looks_like_an_interface(plain_type_name(base.text()));
            let edge = if kind != SymbolKind::Interface && is_interface {
                EdgeKind::Implements
            } else {
                EdgeKind::Extends
            };
            let named = self.type_named(base);
            self.state.inherit(edge, named, base.line());
        }
    }

    fn declare_variance(&mut self, node: Node<'_>) {
        let variance_of = |parameter: Node<'_>| {
            let keyword = parameter
                .child_of_kind("in")
                .or(parameter.child_of_kind("out"));
            Name::from(keyword.map_or("", Node::text))
        };
        let variances: Vec<_> = listed_in(node, "type_parameter_list")
            .map(variance_of)
            .collect();
        if variances.iter().any(|variance| !variance.is_empty()) {
            let path = self.state.out.path.clone();
            let id = self.state.out.symbols.owner_id();
            let key = Key::new(&path, &id, Slot::Signature, VARIANCE);
            self.state.out.state(key, Statement::Names(variances));
        }
    }

    /// Lets the other parts of the partial type `node` find this one, if it names bases.
    fn declare_part(&mut self, node: Node<'_>, kind: SymbolKind) {
        let id = self.state.out.symbols.owner_id();
        let unnumbered = id.split('~').next().unwrap_or_default();
        let full_name = format!("{}.{unnumbered}", self.state.namespace);
        let full_name = Self::type_key(node, &full_name.into());
        let out = &mut self.state.out;
        if node.has("base_list") {
            let part = out.expr(Expr::Symbol(id.clone(), kind));
            out.declare_under(
                Key::shared(Slot::Parts, FAMILY, &full_name),
                Spaces::ALL,
                part,
            );
        }
        out.state_of(&id, Slot::Parts, Statement::Names(vec![full_name]));
    }

    /// The present type, which `node` defines, with its type parameters as its type arguments.
    fn with_own_parameters(&mut self, node: Node<'_>) -> ExprId {
        let names = Self::type_parameters(node).into_iter();
        let types = names
            .map(|(name, _)| self.state.out.name(name.text(), Space::Type))
            .collect();
        self.state.out.applied(self.state.class_expr(), types)
    }

    /// The parameters of a primary constructor count as fields.
    fn primary_constructor(&mut self, node: Node<'_>) {
        let (parameters, _) = self.signature(node);
        let mut names = Vec::new();
        for (parameter, written) in parameters.iter().zip(written_parameters(node)) {
            let spaces = spaces_for(written.written_type);
            self.state.variable_in(
                spaces,
                written.name,
                SymbolKind::Field,
                written.name,
                parameter.value,
            );
            names.push(text::name(written.name.text()));
        }
        if node.kind() == "record_declaration" {
            self.state.declare_positions(names);
        }
    }

    /// A delegate type is a name for a type of functions.
    pub(super) fn delegate(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        self.state.join_namespace();
        let defined = self.state.define(name, SymbolKind::Type, node, None);
        let key = Self::type_key(node, &text::name(name.text()));
        self.state
            .publish(&key, Spaces::VALUE_AND_TYPE, defined.expr);
        self.inside(&defined, node, Home::Scope, |this| {
            let (parameters, returned) = this.signature(node);
            let values = parameters.iter().map(|parameter| parameter.value);
            let function = this.state.out.function_type(returned, values.collect());
            this.state
                .out
                .describe(&defined.id, Slot::Holds, "", function);
        });
    }
}

//! TypeScript's types.

use graph::{EdgeKind, SymbolKind};

use super::Walker;
use crate::builder::{Defined, ScopeKind, text};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, SELF, Space, TUPLE};
use crate::languages::Visit;
use crate::syntax::Node;

/// Built-in types that keep the members of their first argument.
const SAME_MEMBERS: [&str; 6] = [
    "Partial",
    "Required",
    "Readonly",
    "NonNullable",
    "Pick",
    "Omit",
];

impl Walker {
    /// A value of the type `node`, if there is one.
    pub(super) fn value_of_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        let named = self.optional_type(node);
        self.out.instance(named)
    }

    fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.type_named(node))
    }

    /// `generic` with the type arguments that `node` has.
    pub(super) fn with_type_arguments(&mut self, generic: ExprId, node: Node<'_>) -> ExprId {
        let arguments = node
            .field("type_arguments")
            .into_iter()
            .flat_map(Node::children)
            .map(|inner| self.type_named(inner))
            .collect();
        self.out.applied(generic, arguments)
    }

    /// The types whose members a value of the type `node` has. Notes every use in it.
    pub(super) fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_identifier" | "nested_type_identifier" => {
                let named = self.type_path(node);
                self.out
                    .refer(EdgeKind::References, named, Space::Type, node.line());
                return named;
            }
            "this_type" => return self.out.type_parameter(SELF, self.this.class),
            "array_type" | "tuple_type" => {
                let items = node.children().map(|item| self.type_named(item)).collect();
                return self.out.standard(
                    if node.kind() == "array_type" {
                        "Array"
                    } else {
                        TUPLE
                    },
                    items,
                );
            }
            "function_type" | "call_signature" => {
                self.out.scopes.enter(ScopeKind::Block);
                self.type_parameters(node);
                let parameters = node
                    .field("parameters")
                    .into_iter()
                    .flat_map(Node::children)
                    .filter(|parameter| parameter.field_text("pattern") != "this");
                let parameters = parameters
                    .map(|parameter| self.optional_type(parameter.field("type")))
                    .collect();
                let result = self.optional_type(node.field("return_type"));
                self.out.scopes.leave();
                return self.out.function_type(result, parameters);
            }
            "generic_type" => {
                let base = node
                    .field("name")
                    .map_or(ExprId::UNKNOWN, |b| self.type_named(b));
                let arguments = node
                    .field("type_arguments")
                    .into_iter()
                    .flat_map(Node::children);
                let arguments: Vec<_> = arguments.map(|inner| self.type_named(inner)).collect();
                let keeps_members = SAME_MEMBERS.contains(&node.field_text("name"));
                let inner = arguments.first().filter(|_| keeps_members);
                let inner = inner.copied().unwrap_or(ExprId::UNKNOWN);
                let standard = super::rules::standard_type(node.field_text("name"))
                    .map_or(ExprId::UNKNOWN, |name| self.out.standard(name, Vec::new()));
                let generic = self.out.first([base, standard]);
                let applied = self.out.applied(generic, arguments);
                return self.out.first([applied, inner]);
            }
            "type_annotation" | "union_type" | "intersection_type" | "parenthesized_type"
            | "constraint" | "readonly_type" | "optional_type" => {
                let options = node
                    .children()
                    .map(|option| self.type_named(option))
                    .collect();
                return self.out.expr(Expr::Either(options));
            }
            "type_query" | "computed_property_name" => self.visit_all(node.children()),
            "type_parameters" => {}
            _ => {
                let has_parameters = node.field("type_parameters").is_some();
                if has_parameters {
                    self.out.scopes.enter(ScopeKind::Block);
                    self.type_parameters(node);
                }
                for part in node.children() {
                    let introduces_a_name = matches!(part.role(), "name" | "pattern");
                    if !introduces_a_name && node.kind() != "infer_type" {
                        self.type_named(part);
                    }
                }
                if has_parameters {
                    self.out.scopes.leave();
                }
            }
        }
        ExprId::UNKNOWN
    }

    /// The type that `node` names. Only its generic arguments are noted as uses.
    pub(super) fn type_path(&mut self, node: Node<'_>) -> ExprId {
        match (node.kind(), node.field("name")) {
            ("generic_type", Some(name)) => {
                let generic = self.type_path(name);
                self.with_type_arguments(generic, node)
            }
            ("nested_type_identifier", Some(name)) => {
                let module = node
                    .field("module")
                    .map_or(ExprId::UNKNOWN, |m| self.named(m));
                self.out.expr(Expr::Path(module, text::name(name.text())))
            }
            _ => self.out.name(node.text(), Space::Type),
        }
    }

    /// Binds the type parameters of `node`, and returns their names.
    pub(super) fn type_parameters(&mut self, node: Node<'_>) -> Vec<graph::Name> {
        let mut names = Vec::new();
        for parameter in node
            .field("type_parameters")
            .into_iter()
            .flat_map(Node::children)
        {
            let constraint = parameter.field("constraint");
            let constraint = constraint.map_or(ExprId::UNKNOWN, |bound| self.type_named(bound));
            self.value_of_type(parameter.field("value"));
            let name = parameter.field_text("name");
            self.out.bind_type_parameter(name, constraint);
            names.push(text::name(name));
        }
        names
    }

    pub(super) fn type_alias(&mut self, node: Node<'_>, whole: Node<'_>) -> Defined {
        let value = node.field("value");
        let body = value.filter(|_| node.line() != node.end_line());
        let alias = self.out.define(Self::definition(
            node.field("name"),
            SymbolKind::Type,
            whole,
            body,
        ));
        let outer_owner = self.out.symbols.set_owner(alias.owner);
        self.out.scopes.enter(ScopeKind::Block);
        let generics = self.type_parameters(node);
        self.out.declare_generics(generics.clone());
        let aliased = match value {
            // It stands for an interface of the same id, which holds the members.
            Some(object) if object.kind() == "object_type" => {
                let expr = self
                    .out
                    .expr(Expr::Symbol(alias.id.clone(), SymbolKind::Interface));
                self.members(
                    object,
                    &Defined {
                        expr,
                        ..alias.clone()
                    },
                    &[],
                );
                let parameters = generics
                    .iter()
                    .map(|name| self.out.name(name, Space::Type))
                    .collect();
                self.out.applied(expr, parameters)
            }
            value => value.map_or(ExprId::UNKNOWN, |value| self.type_named(value)),
        };
        self.out.describe(&alias.id, Slot::Holds, "", aliased);
        self.out.scopes.leave();
        self.out.symbols.set_owner(outer_owner);
        alias
    }
}

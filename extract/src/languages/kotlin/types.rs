//! Types as they are written, and those of literals.

use graph::SymbolKind;

use super::{Walker, declared_type};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Walk, listed_in};
use crate::link::RECEIVER;
use crate::syntax::Node;

/// A standard type goes by its name in Java, so that the signatures of both languages compare.
fn name_in_java(name: &str) -> &str {
    match name {
        "Any" => "Object",
        "Boolean" => "boolean",
        "Byte" => "byte",
        "Char" => "char",
        "Double" => "double",
        "Float" => "float",
        "Int" => "int",
        "Long" => "long",
        "Short" => "short",
        "MutableCollection" => "Collection",
        "MutableEntry" => "Entry",
        "MutableIterable" => "Iterable",
        "MutableIterator" => "Iterator",
        "MutableList" => "List",
        "MutableMap" => "Map",
        "MutableSet" => "Set",
        other => other,
    }
}

pub(super) fn is_type(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "user_type"
            | "nullable_type"
            | "non_nullable_type"
            | "function_type"
            | "parenthesized_type"
    )
}

/// The standard type of `node`, if it is a number or a character.
pub(super) fn literal_type(node: Node<'_>) -> Option<&'static str> {
    Some(match node.kind() {
        "character_literal" => "char",
        "number_literal" if node.text().contains(['u', 'U']) => return None,
        "number_literal" if node.text().ends_with('L') => "long",
        "number_literal" => "int",
        "float_literal" if node.text().ends_with(['f', 'F']) => "float",
        "float_literal" => "double",
        _ => return None,
    })
}

impl Walker {
    /// A value of the standard type `name`.
    pub(super) fn standard_value(&mut self, name: &'static str) -> ExprId {
        let known = self.standard_values.entry(name);
        *known.or_insert_with(|| self.state.out.built(name, Vec::new()))
    }

    /// `named`, or else the type from outside the repository that is known only by its `name`.
    pub(super) fn or_outside_type(&mut self, named: ExprId, name: &str) -> ExprId {
        let outside = self.state.out.standard(name_in_java(name), Vec::new());
        self.state.out.first([named, outside])
    }

    /// The type that `node` writes, or has as a child. Notes every use in it.
    pub(super) fn written_type(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "user_type" => self.user_type(node),
            "function_type" => self.function_type(node),
            // Respelled type arguments are parsed as expressions.
            "identifier" | "navigation_expression" => {
                let parts = std::iter::once(node).chain(node.descendants());
                let names: Vec<_> = parts.filter(|part| part.kind() == "identifier").collect();
                self.dotted_type(&names)
            }
            _ => {
                self.visit_all(node.child_of_kind("type_modifiers"));
                let inner = node.children().find(|part| {
                    is_type(*part)
                        || matches!(
                            part.kind(),
                            "constructor_invocation" | "explicit_delegation"
                        )
                });
                self.optional_type(inner)
            }
        }
    }

    fn user_type(&mut self, node: Node<'_>) -> ExprId {
        self.visit_all(node.child_of_kind("type_modifiers"));
        let names = node.children().filter(|part| part.kind() == "identifier");
        let named = self.dotted_type(&names.collect::<Vec<_>>());
        self.with_types(named, node.child_of_kind("type_arguments"))
    }

    /// The type that is written as `names` with dots between them.
    fn dotted_type(&mut self, names: &[Node<'_>]) -> ExprId {
        let in_package = names
            .iter()
            .position(|name| name.text().starts_with(char::is_uppercase))
            .unwrap_or_default();
        let (package, types) = names.split_at(in_package);
        let (Some((outermost, nested)), Some(last)) = (types.split_first(), types.last()) else {
            return ExprId::UNKNOWN;
        };
        let mut named = if package.is_empty() {
            self.state.out.name(outermost.text(), Space::Type)
        } else {
            let parts: Vec<_> = package.iter().map(|part| part.text()).collect();
            let package = self.state.namespace_named(&parts.join("."));
            self.state.out.member(package, outermost.text())
        };
        self.state.note_use(named, Space::Type, *outermost);
        for name in nested {
            named = self.state.out.expr(Expr::Path(named, name.text().into()));
            self.state.note_use(named, Space::Type, *name);
        }
        self.or_outside_type(named, last.text())
    }

    /// `Receiver.(Parameters) -> Result`
    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        self.visit_all(node.child_of_kind("type_modifiers"));
        let mut parameters = Vec::new();
        for parameter in listed_in(node, "function_type_parameters") {
            let written = declared_type(parameter).unwrap_or(parameter);
            parameters.push(self.written_type(written));
        }
        if node.has(".") {
            let receiver = self.optional_type(node.children().find(|part| is_type(*part)));
            parameters.push(self.state.out.standard(RECEIVER, vec![receiver]));
        }
        let result = self.optional_type(node.children().last().filter(|last| is_type(*last)));
        self.state.out.function_type(result, parameters)
    }

    pub(super) fn type_alias(&mut self, node: Node<'_>, name: Node<'_>) {
        let alias = self.state.define(name, SymbolKind::Type, node, None);
        self.state
            .publish(name.text(), Spaces::VALUE_AND_TYPE, alias.expr);
        self.inside(&alias, node, Home::Scope, |this| {
            this.visit_all(node.child_of_kind("modifiers"));
            let aliased = this.written_type(node);
            this.state.out.describe(&alias.id, Slot::Holds, "", aliased);
        });
    }
}

//! Types, paths and generic parameters.

use graph::EdgeKind;
use rustc_hash::FxHashMap;

use super::impls::type_name;
use super::{Walker, identifier};
use crate::builder::{Binding, text};
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

/// Standard types that hand method calls on to the type inside them.
const SMART_POINTERS: [&str; 5] = ["Box", "Rc", "Arc", "Pin", "ManuallyDrop"];

impl Walker<'_> {
    pub(super) fn path(&mut self, base: ExprId, name: &str) -> ExprId {
        self.out.expr(Expr::Path(base, text::name(name)))
    }

    /// A value of the type `node`, if there is one.
    pub(super) fn value_of_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        let named = node.map_or(ExprId::UNKNOWN, |node| self.type_named(node));
        self.out.expr(Expr::Instance(named))
    }

    /// The types or traits whose methods a value of the type `node` has. Notes every use in it.
    pub(super) fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_identifier" | "identifier" | "scoped_type_identifier" | "scoped_identifier" => {
                let named = self.named(node, Space::Type);
                if node.text() != "Self" {
                    self.out
                        .refer(EdgeKind::References, named, Space::Type, node.end_line());
                }
                named
            }
            "generic_type" | "generic_type_with_turbofish" => {
                let base = node
                    .field("type")
                    .map_or(ExprId::UNKNOWN, |b| self.type_named(b));
                let mut options = vec![base];
                let arguments = self.type_arguments(node);
                if SMART_POINTERS.contains(&type_name(node)) {
                    options.extend(arguments.first());
                }
                self.out.expr(Expr::First(options))
            }
            "reference_type"
            | "dynamic_type"
            | "abstract_type"
            | "bounded_type"
            | "trait_bounds"
            | "higher_ranked_trait_bound"
            | "bracketed_type" => {
                let options = node
                    .children()
                    .map(|option| self.type_named(option))
                    .collect();
                self.out.expr(Expr::Either(options))
            }
            // `<T as Trait>::item` names the trait's item.
            "qualified_type" => {
                (node.children()).fold(ExprId::UNKNOWN, |_, part| self.type_named(part))
            }
            "lifetime" | "primitive_type" | "visibility_modifier" | "attribute_item" => {
                ExprId::UNKNOWN
            }
            "block" | "macro_invocation" | "call_expression" | "binary_expression" => {
                self.visit(node);
                ExprId::UNKNOWN
            }
            _ => {
                for part in node.children() {
                    match part.role() {
                        "name" | "pattern" => {}
                        "length" => drop(self.visit(part)),
                        _ => drop(self.type_named(part)),
                    }
                }
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn type_arguments(&mut self, generic: Node<'_>) -> Vec<ExprId> {
        let arguments = generic
            .field("type_arguments")
            .into_iter()
            .flat_map(Node::children);
        arguments
            .map(|argument| self.type_named(argument))
            .collect()
    }

    /// The trait that `node` names. Only its generic arguments are noted as uses.
    pub(super) fn type_path(&mut self, node: Node<'_>) -> ExprId {
        self.type_arguments(node);
        match node.field("type") {
            Some(inner) => self.type_path(inner),
            None if node.kind().ends_with("identifier") => self.named(node, Space::Type),
            None => ExprId::UNKNOWN,
        }
    }

    /// What a name or path means. Its last name is not yet a reference.
    pub(super) fn named(&mut self, node: Node<'_>, space: Space) -> ExprId {
        if !node.kind().starts_with("scoped") {
            return match identifier(node) {
                "Self" => self.self_type,
                name => self.out.name(name, space),
            };
        }
        let name = node.field("name").map_or("", identifier);
        let base = match node.field("path") {
            None => return self.out.name(name, Space::Type),
            Some(base) if matches!(base.kind(), "crate" | "self" | "super") => {
                self.out.name(base.text(), Space::Type)
            }
            // `Box::<T>::new` is no method of `T`.
            Some(base) if base.kind().starts_with("generic_type") => {
                self.type_arguments(base);
                base.field("type")
                    .map_or(ExprId::UNKNOWN, |base| self.type_named(base))
            }
            Some(base) => self.type_named(base),
        };
        self.path(base, name)
    }

    /// Binds the type parameters of `item`, each standing for the traits that bound it.
    pub(super) fn generics(&mut self, item: Node<'_>) {
        let parameters = item
            .field("type_parameters")
            .into_iter()
            .flat_map(Node::children);
        let predicates = item
            .child_of_kind("where_clause")
            .into_iter()
            .flat_map(Node::children);
        let mut declared = Vec::new();
        let mut bounds = FxHashMap::<&str, Vec<ExprId>>::default();
        for clause in parameters.chain(predicates) {
            let Some(subject) = clause.field("name").or(clause.field("left")) else {
                continue;
            };
            match clause.kind() {
                "type_parameter" | "const_parameter" => declared.push(subject.text()),
                // A `where` may add bounds to a parameter of the `impl` block around it.
                "where_predicate" if subject.kind() == "type_identifier" => {
                    if !bounds.contains_key(subject.text()) && subject.text() != "Self" {
                        let outer = self.out.name(subject.text(), Space::Type);
                        declared.push(subject.text());
                        bounds.insert(subject.text(), vec![outer]);
                    }
                }
                _ => drop(self.type_named(subject)),
            }
            let traits = clause
                .field("bounds")
                .map_or(ExprId::UNKNOWN, |b| self.type_named(b));
            bounds.entry(subject.text()).or_default().push(traits);
        }
        for name in declared {
            let traits = self
                .out
                .expr(Expr::Either(bounds.remove(name).unwrap_or_default()));
            self.out
                .bind_local(name, Spaces::VALUE_AND_TYPE, traits, Binding::Replacing);
        }
    }
}

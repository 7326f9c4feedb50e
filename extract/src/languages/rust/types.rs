//! Types, paths and generic parameters.

use graph::{EdgeKind, Name};
use rustc_hash::FxHashMap;

use super::{Walker, identifier};
use crate::builder::{Binding, text};
use crate::facts::{Expr, ExprId, Space, Spaces, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{field_if_kind, listed, listed_in};
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn path(&mut self, base: ExprId, name: &str) -> ExprId {
        self.out.expr(Expr::Path(base, text::name(name)))
    }

    /// A value of the type `node`, if there is one.
    pub(super) fn value_of_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        let named = self.optional_type(node);
        self.out.instance(named)
    }

    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.type_named(node))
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
                let base = self.optional_type(node.field("type"));
                let arguments = self.type_arguments(node);
                self.out.applied(base, arguments)
            }
            "primitive_type" => self.out.standard(node.text(), Vec::new()),
            "tuple_type" => {
                let items = node.children().map(|item| self.type_named(item)).collect();
                self.out.standard(TUPLE, items)
            }
            "array_type" | "pointer_type" => {
                self.visit_field(node, "length");
                let inner = self.optional_type(node.field("element").or(node.field("type")));
                let name = if node.kind() == "array_type" {
                    "Vec"
                } else {
                    "Pointer"
                };
                self.out.standard(name, vec![inner])
            }
            "function_type" => {
                let mut parameters = Vec::new();
                for parameter in listed(node, "parameters") {
                    let written =
                        field_if_kind(parameter, "parameter", "type").unwrap_or(parameter);
                    parameters.push(self.type_named(written));
                }
                let result = self.optional_type(node.field("return_type"));
                self.out.function_type(result, parameters)
            }
            "type_binding" => self.optional_type(node.field("type")),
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
                let mut last = ExprId::UNKNOWN;
                for part in node.children() {
                    last = self.type_named(part);
                }
                last
            }
            "lifetime" | "visibility_modifier" | "attribute_item" => ExprId::UNKNOWN,
            "block" | "macro_invocation" | "call_expression" | "binary_expression" => {
                self.visit(node);
                ExprId::UNKNOWN
            }
            _ => {
                for part in node.children() {
                    match part.role() {
                        "name" | "pattern" => {}
                        "length" => {
                            self.visit(part);
                        }
                        _ => {
                            self.type_named(part);
                        }
                    }
                }
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn type_arguments(&mut self, generic: Node<'_>) -> Vec<ExprId> {
        listed(generic, "type_arguments")
            .filter(|argument| argument.kind() != "lifetime")
            .map(|argument| self.type_named(argument))
            .collect()
    }

    /// The trait that `node` names. Only its generic arguments are noted as uses.
    pub(super) fn type_path(&mut self, node: Node<'_>) -> ExprId {
        let arguments = self.type_arguments(node);
        match node.field("type") {
            Some(inner) => {
                let generic = self.type_path(inner);
                self.out.applied(generic, arguments)
            }
            None if node.kind().ends_with("identifier") => self.named(node, Space::Type),
            None => {
                self.type_named(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// What `named` means as a value, or else as a type. A macro's tokens don't say which it is.
    pub(super) fn value_or_type(&mut self, named: ExprId) -> ExprId {
        let as_type = self.out.expr(Expr::AsType(named));
        self.out.first([named, as_type])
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
            Some(base) => self.type_named(base),
        };
        self.path(base, name)
    }

    /// Binds the type parameters of `item`, and returns their names.
    pub(super) fn generics(&mut self, item: Node<'_>) -> Vec<Name> {
        let parameters = listed(item, "type_parameters");
        let predicates = listed_in(item, "where_clause");
        let mut declared = Vec::new();
        let mut narrowed = Vec::new();
        let mut bounds = FxHashMap::<&str, Vec<ExprId>>::default();
        for clause in parameters.chain(predicates) {
            let Some(subject) = clause.field("name").or(clause.field("left")) else {
                continue;
            };
            match clause.kind() {
                "type_parameter" | "const_parameter" => {
                    declared.push(subject.text());
                    self.optional_type(clause.field("default_type").or(clause.field("type")));
                    self.visit_field(clause, "value");
                }
                // A `where` may add bounds to a parameter of the `impl` block around it.
                "where_predicate" if subject.kind() == "type_identifier" => {
                    if !bounds.contains_key(subject.text()) && subject.text() != "Self" {
                        let outer = self.type_named(subject);
                        narrowed.push(subject.text());
                        bounds.insert(subject.text(), vec![outer]);
                    }
                }
                _ => {
                    self.type_named(subject);
                }
            }
            let traits = self.optional_type(clause.field("bounds"));
            bounds.entry(subject.text()).or_default().push(traits);
        }
        for name in declared.iter().chain(&narrowed) {
            let own_bounds = bounds.remove(name).unwrap_or_default();
            let traits = self.out.expr(Expr::Either(own_bounds));
            if declared.contains(name) {
                self.out.bind_type_parameter(name, traits);
            } else {
                let parameter = self.out.type_parameter(name, traits);
                self.out
                    .bind_local(name, Spaces::TYPE, parameter, Binding::Replacing);
            }
        }
        declared.into_iter().map(text::name).collect()
    }
}

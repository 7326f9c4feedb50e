//! Types as they are written, type parameters, and type members.

use graph::SymbolKind;

use super::rules::ANY;
use super::{Walker, spelled};
use crate::declaration::Slot;
use crate::facts::{ExprId, SELF, Space, Spaces, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{Home, VisitValues, Walk, listed, listed_in, signature_end};
use crate::syntax::Node;

/// The name under which the linker knows a built-in type, when it chooses among overloads.
fn built_in(name: &str) -> Option<&'static str> {
    Some(match name {
        "Byte" => "byte",
        "Short" => "short",
        "Char" => "char",
        "Int" => "int",
        "Long" => "long",
        "Float" => "float",
        "Double" => "double",
        "Boolean" => "boolean",
        "Any" | "AnyRef" => ANY,
        _ => return None,
    })
}

/// The name of each type parameter of `node`, and its upper bound.
pub(super) fn type_parameters_of(node: Node<'_>) -> Vec<(Node<'_>, Option<Node<'_>>)> {
    let mut parameters = Vec::new();
    for part in listed_in(node, "type_parameters") {
        match part.kind() {
            "covariant_type_parameter" | "contravariant_type_parameter" => {
                let bound = part.child_of_kind("upper_bound");
                parameters.extend(part.field("name").map(|name| (name, bound)));
            }
            "upper_bound" if let Some((_, bound)) = parameters.last_mut() => *bound = Some(part),
            "identifier" | "operator_identifier" => parameters.push((part, None)),
            _ => {}
        }
    }
    parameters
}

impl Walker {
    pub(super) fn written_type(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_identifier" => match built_in(node.text()) {
                Some(name) => self.state.out.standard(name, Vec::new()),
                None => self.state.type_by_name(node),
            },
            "stable_type_identifier" => {
                let holder = self.visit_optional(node.first_child());
                self.type_member_of(holder, node.children().last())
            }
            "projected_type" => {
                let holder = self.value_of_type(node.field("type"));
                self.type_member_of(holder, node.field("selector"))
            }
            "generic_type" => {
                let generic = self.optional_type(node.field("type"));
                self.with_types(generic, node.field("type_arguments"))
            }
            "function_type" => self.function_type(node),
            "tuple_type" => match self.each_type(node.children())[..] {
                [parenthesised] => parenthesised,
                ref items => self.state.out.standard(TUPLE, items.to_vec()),
            },
            "compound_type" => {
                let parts = self.each_type(node.children());
                self.state.out.any_of(parts)
            }
            "infix_type" => {
                let sides = self.each_type(node.fields("left").chain(node.fields("right")));
                match node.field("operator") {
                    Some(operator) if !matches!(operator.text(), "|" | "&") => {
                        let generic = self.state.type_by_name(operator);
                        self.state.out.applied(generic, sides)
                    }
                    _ => self.state.out.any_of(sides),
                }
            }
            "singleton_type" if node.text().starts_with("this.") => {
                let class = self.state.class_expr();
                self.state.out.type_parameter(SELF, class)
            }
            "singleton_type" => {
                let term = self.first_value(node);
                self.as_term(term)
            }
            "annotated_type"
            | "capturing_type"
            | "existential_type"
            | "lazy_parameter_type"
            | "repeated_parameter_type"
            | "upper_bound"
            | "applied_constructor_type" => self.optional_type(node.first_child()),
            _ => {
                self.each_type(node.children());
                ExprId::UNKNOWN
            }
        }
    }

    fn each_type<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Vec<ExprId> {
        nodes.map(|node| self.type_named(node)).collect()
    }

    /// The type `name` in `holder`. One from outside is known by its name alone.
    fn type_member_of(&mut self, holder: ExprId, name: Option<Node<'_>>) -> ExprId {
        let Some(name) = name else {
            return ExprId::UNKNOWN;
        };
        let out = &mut self.state.out;
        let member = out.member(holder, spelled(name));
        out.refer_by_name(member, spelled(name), Space::Type, name.line());
        let external = out.standard(spelled(name), Vec::new());
        out.first([member, external])
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let parameters = self.each_type(listed(node, "parameter_types"));
        let result = self.optional_type(node.field("return_type"));
        // A context function is written, and used, as its result.
        if node.has("?=>") {
            return result;
        }
        self.state.out.function_type(result, parameters)
    }

    /// Notes the type classes that bound the type parameters of `node`.
    pub(super) fn context_bounds(&mut self, node: Node<'_>) {
        for part in listed_in(node, "type_parameters") {
            let parts = part.children().chain([part]);
            self.each_type(parts.filter(|bound| bound.kind() == "context_bound"));
        }
    }

    /// Binds the type parameters of `node`, which is no symbol.
    pub(super) fn bind_type_parameters(&mut self, node: Node<'_>) {
        for (name, bound) in type_parameters_of(node) {
            let bound = self.optional_type(bound);
            self.state.out.bind_type_parameter(name.text(), bound);
        }
        self.context_bounds(node);
    }

    /// `type Name = …`, or an abstract type, which stands for its bound.
    pub(super) fn type_member(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.visit_all(node.children());
        };
        let aliased = node.field("type");
        let end = signature_end(node, aliased);
        let defined = self.define(name.text(), name, SymbolKind::Type, node, end);
        let bound = node.child_of_kind("upper_bound");
        // An opaque type is a type of its own, which extensions are written for.
        let is_opaque = node.has("opaque_modifier");
        let named = if is_opaque {
            self.state.out.symbol_as(&defined, SymbolKind::Class)
        } else {
            defined.expr
        };
        self.publish(name.text(), Spaces::TYPE, named);
        self.inside(&defined, node, Home::Scope, |this| {
            let aliased = this.optional_type(aliased);
            let bound = this.optional_type(bound);
            let out = &mut this.state.out;
            if is_opaque {
                out.describe(&defined.id, Slot::Bases, "", bound);
            } else {
                let meant = out.first([aliased, bound]);
                out.describe(&defined.id, Slot::Holds, "", meant);
            }
        });
    }
}

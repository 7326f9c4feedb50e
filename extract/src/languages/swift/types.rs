//! Types as they are written, and type parameters.

use rustc_hash::FxHashMap;

use super::Walker;
use crate::facts::{ExprId, SELF, Space, TUPLE};
use crate::languages::common::{Walk, listed_in};
use crate::syntax::Node;

pub(super) fn is_type(node: &Node<'_>) -> bool {
    node.kind().ends_with("_type") || node.kind() == "metatype"
}

/// The last type among the children of `node`.
pub(super) fn type_in(node: Node<'_>) -> Option<Node<'_>> {
    node.children().filter(is_type).last()
}

/// Whether the values of the type `node` are types, as those of `T.Type` are.
pub(super) fn is_metatype(node: Node<'_>) -> bool {
    node.text().trim_end_matches('?').ends_with(".Type")
}

/// The name and the type in each constraint of the `where` clause of `node`.
pub(super) fn constraints<'t>(node: Node<'t>) -> impl Iterator<Item = (Node<'t>, Node<'t>)> {
    listed_in(node, "type_constraints").filter_map(|clause| {
        let constraint = clause.first_child()?;
        Some((constraint.field("constrained_type")?, type_in(constraint)?))
    })
}

pub(super) fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
    let later_bounds: FxHashMap<_, _> = constraints(node)
        .map(|(name, bound)| (name.text(), bound))
        .collect();
    listed_in(node, "type_parameters")
        .filter_map(|parameter| {
            let name = parameter.child_of_kind("type_identifier")?;
            let later_bound = later_bounds.get(name.text()).copied();
            Some((name, type_in(parameter).or(later_bound)))
        })
        .collect()
}

impl Walker {
    pub(super) fn written_type(&mut self, node: Node<'_>) -> ExprId {
        if node.kind() == "user_type" {
            return self.type_path(node);
        }
        if node.kind() == "function_type" {
            return self.function_type(node);
        }
        let parts = self.types_in(node);
        let out = &mut self.state.out;
        match (node.kind(), &parts[..]) {
            ("array_type", _) => out.standard("Array", parts),
            ("dictionary_type", _) => out.standard("Dictionary", parts),
            ("protocol_composition_type", _) => out.any_of(parts),
            (_, [only]) => *only,
            ("tuple_type", _) => out.standard(TUPLE, parts),
            _ => ExprId::UNKNOWN,
        }
    }

    fn types_in(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.children()
            .filter(|part| is_type(part) || part.kind() == "tuple_type_item")
            .map(|part| self.written_type(part))
            .collect()
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let parameters = match node.field("params") {
            Some(list) => self.types_in(list),
            None => Vec::new(),
        };
        let result = self.optional_type(type_in(node));
        self.state.out.function_type(result, parameters)
    }

    /// `Outer<T>.Inner`
    fn type_path(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        let mut named = match parts.next() {
            Some(first) if first.text() == SELF => self.own_type(),
            Some(first) if first.text() == "Optional" && node.has("type_arguments") => {
                return self.optional_type(parts.next().and_then(type_in));
            }
            Some(first) => self.state.type_by_name(first),
            None => ExprId::UNKNOWN,
        };
        for part in parts {
            if part.kind() == "type_arguments" {
                named = self.with_types(named, Some(part));
            } else if part.text() != "Type" {
                named = self.state.out.member(named, part.text());
                self.state.note_use(named, Space::Type, part);
            }
        }
        named
    }

    /// `Self`, which stands for the type of the receiver.
    pub(super) fn own_type(&mut self) -> ExprId {
        let class = self.state.class_expr();
        self.state.out.type_parameter(SELF, class)
    }
}

//! Shorthands for reading syntax nodes, for the walkers of all languages.

use crate::facts::ExprId;
use crate::languages::Visit;
use crate::syntax::Node;

/// The children of the field `name`.
pub(in crate::languages) fn listed<'t>(
    node: Node<'t>,
    name: &str,
) -> impl Iterator<Item = Node<'t>> + use<'t> {
    node.field(name).into_iter().flat_map(Node::children)
}

/// The children of the first child that is of this `kind`.
pub(in crate::languages) fn listed_in<'t>(
    node: Node<'t>,
    kind: &str,
) -> impl Iterator<Item = Node<'t>> + use<'t> {
    node.child_of_kind(kind)
        .into_iter()
        .flat_map(Node::children)
}

/// The field `name` of `node`, if `node` is of this `kind`.
pub(in crate::languages) fn field_if_kind<'t>(
    node: Node<'t>,
    kind: &str,
    name: &str,
) -> Option<Node<'t>> {
    if node.kind() == kind {
        node.field(name)
    } else {
        None
    }
}

/// The node before which the signature of `definition` ends. A definition on one line is shown
/// whole, and a longer one up to its `value`.
pub(in crate::languages) fn signature_end<'t>(
    definition: Node<'_>,
    value: Option<Node<'t>>,
) -> Option<Node<'t>> {
    if definition.line() == definition.end_line() {
        None
    } else {
        value
    }
}

/// Visits that return the value of one node, or an unknown value if that node is missing.
pub(in crate::languages) trait VisitValues: Visit {
    fn visit_optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        match node {
            Some(node) => self.visit(node),
            None => ExprId::UNKNOWN,
        }
    }

    /// Visits the children of `node`, and returns the value of the first.
    fn first_value(&mut self, node: Node<'_>) -> ExprId {
        let mut children = node.children();
        let first = self.visit_optional(children.next());
        self.visit_all(children);
        first
    }

    /// Visits the children of `node`, and returns the value of the last.
    fn last_value(&mut self, node: Node<'_>) -> ExprId {
        let mut last = ExprId::UNKNOWN;
        for child in node.children() {
            last = self.visit(child);
        }
        last
    }
}

impl<T: Visit> VisitValues for T {}

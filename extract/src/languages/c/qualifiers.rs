//! What C++ says of a value besides its type: whether it is constant, and whether it points.

use super::{Walker, function_declarator, is_pointer};
use crate::facts::{Expr, ExprId, Qualifier};
use crate::syntax::Node;

fn has_const(node: Node<'_>) -> bool {
    node.children()
        .any(|part| part.kind() == "type_qualifier" && part.text() == "const")
}

/// Whether the function `node` has `const` after its parameters.
pub(super) fn is_const_method(node: Node<'_>) -> bool {
    function_declarator(node.field("declarator")).is_some_and(has_const)
}

impl Walker {
    /// `value` with `qualifier`. C has no overloads, and so needs none.
    pub(super) fn qualified(&mut self, value: ExprId, qualifier: Qualifier) -> ExprId {
        if !self.is_cpp {
            return value;
        }
        self.state.out.expr(Expr::Qualified(value, qualifier))
    }

    /// `value` with the qualifiers that the declaration `node` and its `declarator` write.
    pub(super) fn as_declared(
        &mut self,
        mut value: ExprId,
        node: Node<'_>,
        declarator: Option<Node<'_>>,
    ) -> ExprId {
        if has_const(node) {
            value = self.qualified(value, Qualifier::Const);
        }
        if is_pointer(declarator) {
            value = self.qualified(value, Qualifier::Pointer);
        }
        value
    }
}

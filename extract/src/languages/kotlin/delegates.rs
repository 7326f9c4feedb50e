//! The type of a property that is written with `by`.

use super::Walker;
use super::calls::has_respelled_types;
use crate::facts::ExprId;
use crate::languages::common::{VisitValues, Walk, listed_in};
use crate::syntax::Node;

/// Functions of AndroidX, Koin, Kodein and `Delegates` whose type argument is the property's type.
/// That doesn't hold for every delegate: some give a list or a provider of it.
const TYPED_DELEGATES: [&str; 13] = [
    "activityViewModel",
    "activityViewModels",
    "hiltNavGraphViewModels",
    "inject",
    "instance",
    "navArgs",
    "navGraphViewModels",
    "notNull",
    "observable",
    "sharedViewModel",
    "vetoable",
    "viewModel",
    "viewModels",
];

/// The only type argument of `call`, if that calls one of the [`TYPED_DELEGATES`].
fn delegated_type(call: Node<'_>) -> Option<Node<'_>> {
    let mut types = Vec::new();
    let mut callee = call;
    // The grammar reads `f(x) { … }` as a call of `f(x)`.
    while callee.kind() == "call_expression" {
        types.extend(listed_in(callee, "type_arguments"));
        callee = callee.first_child()?;
    }
    if has_respelled_types(callee) {
        types.extend(callee.children().skip(1));
        callee = callee.first_child()?;
    }
    if callee.kind() == "navigation_expression" {
        callee = callee.children().last()?;
    }
    match types[..] {
        [only] if TYPED_DELEGATES.contains(&callee.text()) => Some(only),
        _ => None,
    }
}

impl Walker {
    /// Walks `by delegate`, and returns what the property holds.
    pub(super) fn delegate(&mut self, node: Node<'_>) -> ExprId {
        let delegate = self.last_value(node);
        self.operator(delegate, "setValue", &[ExprId::UNKNOWN; 3], node.line());
        let read = self.operator(delegate, "getValue", &[ExprId::UNKNOWN; 2], node.line());
        let written = node.children().last().and_then(delegated_type);
        let implied = self.value_of_type(written);
        self.state.out.first([read, implied])
    }
}

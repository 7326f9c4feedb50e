//! React's contexts, which carry a value from a provider to the components below it.

use graph::Name;

use super::Walker;
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId};
use crate::syntax::Node;

/// The member of a context that holds what its providers give.
const PROVIDED: &str = "<provided>";

impl Walker {
    /// The id of the context that an element with this `tag` provides, if this file has made it.
    pub(super) fn provided_context(&mut self, tag: Node<'_>) -> Option<Name> {
        let context = match tag.field_text("property") {
            "Provider" => tag.field("object")?,
            // Since React 19, a context is its own provider.
            "" if tag.text().ends_with("Context") => tag,
            _ => return None,
        };
        let id = self.variables.get(context.text())?.clone();
        let named = self.named(context);
        if self.out.names_a_local(named) {
            return None;
        }
        Some(id)
    }

    /// Notes that a provider gives `value` to those that use the context `id`.
    pub(super) fn provide(&mut self, id: &Name, value: ExprId) {
        let holder = self.out.expr(Expr::Object(id.clone()));
        self.out.describe(id, Slot::Holds, "", holder);
        let value = self.out.local(value);
        self.out.describe(id, Slot::Member, PROVIDED, value);
    }

    /// What `useContext(context)` gives.
    pub(super) fn context_value(&mut self, context: ExprId) -> ExprId {
        self.out.member(context, PROVIDED)
    }
}

//! Methods that an `extension` or an implicit class adds to another type.

use super::rules::{ANY, extension_key};
use super::{Walker, is_implicit_list};
use crate::builder::text;
use crate::facts::ExprId;
use crate::languages::Visit;
use crate::languages::common::Walk;
use crate::syntax::Node;

impl Walker {
    pub(super) fn extension(&mut self, node: Node<'_>) {
        let mut lists = node.fields("parameters");
        let first_list = lists.find(|list| !is_implicit_list(*list));
        let receiver = first_list.and_then(Node::first_child);
        self.scoped(|this| {
            this.bind_type_parameters(node);
            this.parameter_lists(node);
            let extended = receiver.map(|receiver| this.extended_type(node, receiver));
            let outer = std::mem::replace(&mut this.extended, extended);
            for member in node.fields("body") {
                if matches!(member.kind(), "block" | "indented_block") {
                    this.visit_all(member.children());
                } else {
                    this.visit(member);
                }
            }
            this.extended = outer;
        });
    }

    /// The type that `definition` extends, given the parameter for its `receiver`.
    pub(super) fn extended_type(&mut self, definition: Node<'_>, receiver: Node<'_>) -> ExprId {
        let written = receiver.field("type");
        // `=> T` and `F[A]` also extend whatever the type parameter allows.
        let head = receiver.field_text("type").split('[').next();
        let spelling = head.unwrap_or_default().trim_start_matches("=> ");
        let mut parameters = Self::type_parameters(definition).into_iter();
        match parameters.find(|(name, _)| name.text() == spelling) {
            Some((_, Some(bound))) => self.type_named(bound),
            Some((_, None)) => self.state.out.standard(ANY, Vec::new()),
            None => self.optional_type(written),
        }
    }

    /// Adds `method` to the type that is being extended, if there is one.
    pub(super) fn offer_as_extension(&mut self, name: &str, method: ExprId) {
        if let Some(extended) = self.extended {
            let name = text::name(name);
            self.state
                .out
                .attach(extension_key(&name), extended, 0, method);
        }
    }
}

//! Object literals.

use super::functions::Naming;
use super::{This, Walker, is_function, plain_name, unwrapped};
use crate::builder::Owner;
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::syntax::Node;

/// Whether an object literal can be reached again after it is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    /// A variable, field or export holds it, so its members are declared.
    Stored,
    /// It is only passed on, as an argument for example.
    Temporary,
}

impl Walker {
    /// The value of `node`, which is being given a name, so an object's members can be reached.
    pub(super) fn stored_value(&mut self, node: Node<'_>) -> ExprId {
        match (node.kind(), node.first_child()) {
            ("object", _) => self.object(node, Storage::Stored),
            ("call_expression", Some(function)) if function.text() == "Object.freeze" => {
                let frozen = listed(node, "arguments").next();
                frozen.map_or(ExprId::UNKNOWN, |frozen| self.stored_value(frozen))
            }
            ("as_expression" | "satisfies_expression", Some(inner)) => {
                let value = self.stored_value(inner);
                self.asserted(node, value)
            }
            _ => self.visit(node),
        }
    }

    pub(super) fn object(&mut self, node: Node<'_>, storage: Storage) -> ExprId {
        let owner = self.initialized.unwrap_or(self.out.symbols.owner());
        let mut id = None;
        let mut object = ExprId::UNKNOWN;
        if storage == Storage::Stored {
            let new_id = self.new_object_id(owner);
            object = self.out.expr(Expr::Object(new_id.clone()));
            id = Some(new_id);
        }
        let this = This {
            value: object,
            ..This::UNKNOWN
        };

        for member in node.children() {
            let key = member.field("key").or(member.field("name"));
            self.visit_all(key.filter(|key| key.kind() == "computed_property_name"));
            let name = key.and_then(plain_name);
            let value = match (method_of(member, storage), name) {
                (Some(function), Some(name)) => {
                    let outer_owner = self.out.symbols.set_owner(owner);
                    let naming = Naming::method(name, member, this.clone());
                    let method = self.named_function(function, naming);
                    self.out.symbols.set_owner(outer_owner);
                    method.expr
                }
                (Some(function), None) => {
                    self.function_body(function, this.clone(), ExprId::UNKNOWN);
                    ExprId::UNKNOWN
                }
                (None, _) => match member.field("value") {
                    Some(value) if storage == Storage::Stored => self.stored_value(value),
                    Some(value) => self.visit(value),
                    None => self.visit(member),
                },
            };
            let name = match member.kind() {
                "shorthand_property_identifier" => Some(member),
                _ => name,
            };
            if let (Some(id), Some(name)) = (&id, name) {
                self.out.describe(id, Slot::Member, name.text(), value);
            }
        }
        object
    }

    /// Reserves the id under which the members of an object in `owner` are declared.
    fn new_object_id(&mut self, owner: Owner) -> graph::Name {
        let symbols = &mut self.out.symbols;
        let outer_owner = symbols.set_owner(owner);
        let base = format!("{}{{}}", symbols.owner_id());
        symbols.set_owner(outer_owner);
        symbols.unique_id(base.into())
    }
}

/// The function that makes `member` a method. A property's value counts only in a stored object.
fn method_of(member: Node<'_>, storage: Storage) -> Option<Node<'_>> {
    match member.field("value").map(unwrapped) {
        None if member.kind() == "method_definition" => Some(member),
        Some(value) if storage == Storage::Stored && is_function(value) => Some(value),
        _ => None,
    }
}

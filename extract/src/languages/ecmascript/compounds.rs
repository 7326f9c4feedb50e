//! Compound components, which hold other components as members: `<Menu.Row />`.

use super::{Storage, Walker, plain_name};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId};
use crate::languages::common::listed;
use crate::syntax::Node;

impl Walker {
    /// Notes `holder.name = part`, if both are named as components are.
    pub(super) fn add_part(&mut self, holder: Node<'_>, name: &str, part: ExprId) {
        if holder.kind() != "identifier"
            || !is_component_name(holder.text())
            || !is_component_name(name)
        {
            return;
        }
        let named = self.named(holder);
        if self.out.names_a_local(named) {
            return;
        }
        let part = self.out.expr(Expr::Local(part));
        if let Some(function) = self.constructors.get(holder.text()) {
            self.out.describe(&function.id, Slot::Static, name, part);
        } else if let Some(id) = self.variables.get(holder.text()) {
            // Besides its value, the variable holds an object with the parts added to it.
            let parts = self.out.expr(Expr::Object(id.clone()));
            self.out.describe(id, Slot::Holds, "", parts);
            self.out.describe(id, Slot::Member, name, part);
        }
    }

    /// Walks the arguments of `Object.assign(Root, { Row: Item })`, and returns what it gives.
    /// `None` if `call` is anything else.
    pub(super) fn compound(&mut self, call: Node<'_>) -> Option<ExprId> {
        if call.field_text("function") != "Object.assign" {
            return None;
        }
        let root = listed(call, "arguments").next()?;
        let sources = || listed(call, "arguments").skip(1);
        if root.kind() == "object" || sources().flat_map(part_names).next().is_none() {
            return None;
        }
        let component = self.passed_as(ExprId::UNKNOWN, root);
        let mut meanings = vec![self.out.expr(Expr::Local(component))];
        for source in sources() {
            let parts = self.value_as(ExprId::UNKNOWN, source, Storage::Stored);
            for name in part_names(source) {
                let part = self.out.member(parts, name);
                self.add_part(root, name, part);
            }
            meanings.push(self.out.expr(Expr::Local(parts)));
        }
        Some(self.out.expr(Expr::Either(meanings)))
    }
}

/// Whether `name` starts with a capital, and is not all in capitals as a constant's is.
fn is_component_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// The keys of `source` that name components, if it is an object literal.
fn part_names(source: Node<'_>) -> Vec<&str> {
    if source.kind() != "object" {
        return Vec::new();
    }
    let keys = source.children().filter_map(|member| match member.kind() {
        "shorthand_property_identifier" => Some(member),
        _ => plain_name(member.field("key").or(member.field("name"))?),
    });
    let names = keys.map(Node::text);
    names.filter(|name| is_component_name(name)).collect()
}

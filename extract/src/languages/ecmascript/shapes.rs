//! Structural typing: a class implements each interface whose methods it has.

use graph::Name;

use super::rules::PRELUDE;
use super::{Walker, plain_name};
use crate::builder::{Defined, text};
use crate::declaration::{Slot, Statement};
use crate::syntax::Node;

impl Walker {
    /// Declares the methods in the `body` of an interface or object type as its shape.
    pub(super) fn declare_shape(&mut self, body: Node<'_>, interface: &Defined) {
        let mut methods: Vec<Name> = Vec::new();
        let mut required = Vec::new();
        for member in body.children().filter(|member| is_callable(*member)) {
            let Some(name) = member.field("name").and_then(plain_name) else {
                continue;
            };
            methods.push(text::name(name.text()));
            self.declare_arity(&format!("{}.{}", interface.id, name.text()), member);
            if !member.has("?") {
                required.push(text::name(name.text()));
            }
        }
        // Every class would satisfy an interface that requires nothing.
        if required.is_empty() {
            return;
        }
        methods.dedup();
        for method in &methods {
            self.out.require(PRELUDE.path, interface.expr, method);
        }
        self.out
            .state_of(&interface.id, Slot::Requirement, Statement::Names(required));
    }

    /// Declares how many arguments the TypeScript method `id` takes, if `member` lists its parameters.
    pub(super) fn declare_arity(&mut self, id: &str, member: Node<'_>) {
        let Some(list) = member.field("parameters") else {
            return;
        };
        let is_rest = |parameter: &Node<'_>| parameter.has("rest_pattern");
        let is_required = |parameter: &Node<'_>| {
            parameter.kind() == "required_parameter"
                && parameter.field("value").is_none()
                && !parameter.has("this")
                && !is_rest(parameter)
        };
        let capped = |count: usize| u8::try_from(count).unwrap_or(u8::MAX);
        let least = capped(list.children().filter(is_required).count());
        let mut most = capped(list.children().count());
        if list.children().any(|parameter| is_rest(&parameter)) {
            most = u8::MAX;
        }
        self.out
            .state_of(id, Slot::Arity, Statement::Range(least, most));
    }
}

fn is_callable(signature: Node<'_>) -> bool {
    let declared = signature.field("type").and_then(Node::first_child);
    signature.kind() == "method_signature" && !signature.has("set")
        || declared.is_some_and(|declared| declared.kind() == "function_type")
}

/// Whether `member` is a method of a class that code outside the class can call on an instance.
pub(super) fn is_public_method(member: Node<'_>) -> bool {
    let access = member.child_of_kind("accessibility_modifier");
    let is_public = access.is_none_or(|access| access.text() == "public");
    let function = member.field("value").unwrap_or(member);
    is_public && function.field("body").is_some() && !member.has("static") && !member.has("set")
}

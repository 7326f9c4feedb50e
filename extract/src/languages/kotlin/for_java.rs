//! The names by which Java finds what Kotlin defines.

use super::annotations::last_name;
use super::properties::Property;
use super::{Walker, has_modifier};
use crate::accessors::{getter_of, prefixed, setter_of};
use crate::builder::Defined;
use crate::declaration::Slot;
use crate::facts::{ExprId, Spaces};
use crate::languages::common::{Home, listed_in};
use crate::link::NO_FILE;
use crate::paths;
use crate::syntax::Node;

fn annotations(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    listed_in(node, "modifiers").filter(|modifier| modifier.kind() == "annotation")
}

fn is_annotated(node: Node<'_>, name: &str) -> bool {
    annotations(node).any(|annotation| last_name(annotation) == name)
}

/// The name that a `@JvmName` among `annotations` gives, if its text starts with `target`.
fn given_name<'t>(
    mut annotations: impl Iterator<Item = Node<'t>>,
    target: &str,
) -> Option<&'t str> {
    let is_it = |one: &Node<'_>| last_name(*one) == "JvmName" && one.text().starts_with(target);
    annotations.find(is_it)?.text().split('"').nth(1)
}

impl Walker {
    /// Declares the class that holds the functions and properties among the file's `parts`.
    pub(super) fn declare_facade<'t>(&mut self, parts: impl Iterator<Item = Node<'t>>) {
        let parts: Vec<_> = parts.collect();
        let is_member = |part: &Node<'_>| {
            matches!(part.kind(), "function_declaration" | "property_declaration")
        };
        let path = self.state.out.path.clone();
        if path.starts_with(NO_FILE) || !parts.iter().any(is_member) {
            return;
        }
        let annotations = parts.iter().filter(|part| part.kind() == "file_annotation");
        let name = match given_name(annotations.copied(), "@file") {
            Some(name) => name.to_owned(),
            None => prefixed("", paths::without_extension(paths::file_name(&path))) + "Kt",
        };
        // The class is no symbol, and several files may add to it, so it stands as a namespace.
        self.facade = match &*self.state.namespace {
            "" => name.clone(),
            package => format!("{package}.{name}"),
        };
        let facade = self.state.namespace_named(&self.facade);
        self.state.publish(&name, Spaces::VALUE_AND_TYPE, facade);
        let package = std::mem::replace(&mut self.state.namespace, self.facade.clone());
        self.state.join_namespace();
        self.state.namespace = package;
    }

    /// Makes `member` reachable as `name` where Java looks for the static members of its holder.
    fn publish_static(&mut self, name: &str, spaces: Spaces, member: ExprId) {
        if self.state.home == Home::Namespace && !self.facade.is_empty() {
            let package = std::mem::replace(&mut self.state.namespace, self.facade.clone());
            self.state.publish(name, spaces, member);
            self.state.namespace = package;
        } else if let Some(class) = &self.companion_of {
            self.state
                .out
                .declare(class, Slot::Member, name, spaces, member);
        }
    }

    /// Offers `function`, which `node` defines under `name`.
    pub(super) fn offer_function(&mut self, node: Node<'_>, name: &str, function: ExprId) {
        if has_modifier(node, "private") {
            return;
        }
        let renamed = given_name(annotations(node), "@");
        if self.state.home == Home::Namespace || is_annotated(node, "JvmStatic") {
            self.publish_static(renamed.unwrap_or(name), Spaces::METHOD, function);
        }
        if let Some(renamed) = renamed
            && self.state.home == Home::Class
        {
            self.state.publish(renamed, Spaces::METHOD, function);
        }
    }

    /// Offers `property` as a field, or else by its accessors.
    pub(super) fn offer_property(&mut self, property: &Property<'_>, defined: &Defined) {
        let node = property.node;
        let name = property.name.text();
        if has_modifier(node, "private") {
            return;
        }
        let is_only_field = has_modifier(node, "const") || is_annotated(node, "JvmField");
        if is_only_field || has_modifier(node, "lateinit") {
            self.publish_static(name, Spaces::VALUE, defined.expr);
        }
        if is_only_field {
            return;
        }
        let mut parameters = Vec::from_iter(property.receiver);
        let getter = given_name(annotations(node), "@get:").map_or(getter_of(name), str::to_owned);
        self.offer_accessor(node, defined, &getter, &parameters, property.value);
        if node.has("var") {
            parameters.push(property.value);
            let setter =
                given_name(annotations(node), "@set:").map_or(setter_of(name), str::to_owned);
            self.offer_accessor(node, defined, &setter, &parameters, ExprId::UNKNOWN);
        }
    }

    fn offer_accessor(
        &mut self,
        node: Node<'_>,
        property: &Defined,
        name: &str,
        parameters: &[ExprId],
        result: ExprId,
    ) {
        let accessor = self
            .state
            .generated_method(&property.id, name, parameters, result);
        if self.state.home == Home::Class {
            self.state.publish(name, Spaces::METHOD, accessor);
        }
        if self.state.home == Home::Namespace || is_annotated(node, "JvmStatic") {
            self.publish_static(name, Spaces::METHOD, accessor);
        }
    }
}

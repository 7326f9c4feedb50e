//! Pairs of a class and an object of one name, and the `apply` that the compiler gives them.

use rustc_hash::FxHashMap;

use super::{Walker, has_modifier, spelled};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::languages::common::{listed, listed_in};
use crate::syntax::Node;

/// The member of a class that holds its primary constructor alone.
pub(super) const PRIMARY_CONSTRUCTOR: &str = "<primary>";

/// The classes and objects that are defined side by side, by name.
#[derive(Default)]
pub(super) struct Companions<'t> {
    classes: FxHashMap<&'t str, Node<'t>>,
    objects: FxHashMap<&'t str, Node<'t>>,
}

pub(super) fn may_have_companion(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "class_definition" | "enum_definition" | "object_definition"
    )
}

pub(super) fn is_case_class(node: Node<'_>) -> bool {
    node.has("case") || node.kind() == "full_enum_case"
}

pub(super) fn is_concrete_class(node: Node<'_>) -> bool {
    matches!(node.kind(), "class_definition" | "full_enum_case") && !has_modifier(node, "abstract")
}

/// The types in the first parameter list of a class or a method, as they are written.
fn parameter_types(node: Node<'_>) -> impl Iterator<Item = &str> {
    let parameters = listed_in(node, "class_parameters").chain(listed_in(node, "parameters"));
    parameters.map(|parameter| parameter.field_text("type"))
}

impl<'t> Companions<'t> {
    pub fn among(statements: &[Node<'t>]) -> Self {
        let mut found = Self::default();
        for node in statements.iter().filter(|node| may_have_companion(**node)) {
            let name = node.field("name").map_or("", spelled);
            if node.kind() == "object_definition" {
                found.objects.insert(name, *node);
            } else {
                found.classes.insert(name, *node);
            }
        }
        found
    }

    pub fn has_object(&self, name: &str) -> bool {
        self.objects.contains_key(name)
    }

    /// The class or enum that `object` is the companion of.
    pub fn class_of(&self, object: Node<'_>) -> Option<Node<'t>> {
        if object.kind() != "object_definition" {
            return None;
        }
        self.classes.get(spelled(object.field("name")?)).copied()
    }
}

impl Walker {
    /// Gives `object`, which is being walked, the members that it has as the companion of `class`.
    pub(super) fn complete_companion(&mut self, object: Node<'_>, class: Node<'_>) {
        let name = class.field("name").map_or("", spelled);
        let named = self.state.out.name(name, Space::Type);
        if class.kind() == "enum_definition" {
            return self.borrow_members(named);
        }
        if !is_concrete_class(class) {
            return;
        }
        let mut applies = listed(object, "body").filter(|one| one.field_text("name") == "apply");
        let constructors = if is_case_class(class) {
            let is_replaced = applies.any(|own| parameter_types(own).eq(parameter_types(class)));
            if is_replaced {
                return;
            }
            PRIMARY_CONSTRUCTOR
        } else {
            // In Scala 3, any class is made without `new` unless its companion has an `apply`.
            if applies.next().is_some() || object.field("extend").is_some() {
                return;
            }
            CONSTRUCTOR
        };
        let apply = self.member_of_type(named, constructors);
        self.publish("apply", Spaces::METHOD, apply);
    }

    pub(super) fn member_of_type(&mut self, class: ExprId, name: &str) -> ExprId {
        self.state.out.expr(Expr::Path(class, name.into()))
    }
}

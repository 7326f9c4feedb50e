//! Annotations, and the methods that they and reflection name in strings.

use graph::EdgeKind;

use super::Walker;
use crate::builder::Owner;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Walk, listed, listed_in, unquoted};
use crate::syntax::Node;

/// Annotations whose strings name methods, as `name` or as `a.Class#name`.
const NAMING_METHODS: [&str; 3] = ["MethodSource", "EnabledIf", "DisabledIf"];
/// Elements of any annotation that name methods of the same class.
const METHOD_ELEMENTS: [&str; 4] = [
    "dataProvider",
    "dependsOnMethods",
    "fallbackMethod",
    "method",
];

/// The annotations that are children of `node`.
pub(super) fn among(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children()
        .filter(|child| matches!(child.kind(), "annotation" | "marker_annotation"))
}

pub(super) fn last_name(annotation: Node<'_>) -> &str {
    annotation
        .field_text("name")
        .rsplit('.')
        .next()
        .unwrap_or_default()
}

impl Walker {
    /// Walks the annotations of the definition `node`, which is the current owner.
    pub(super) fn annotations_of_owner(&mut self, node: Node<'_>) {
        self.visit_all(node.child_of_kind("modifiers"));
        self.annotate(self.state.out.symbols.owner(), node);
        for parameter in listed(node, "type_parameters") {
            self.visit_all(among(parameter));
        }
        // With no argument, the source is the method that has the test's own name.
        let is_bare_source = |annotation: Node<'_>| {
            annotation.kind() == "marker_annotation" && last_name(annotation) == "MethodSource"
        };
        if listed_in(node, "modifiers").any(is_bare_source) {
            let own = self.state.this();
            self.state
                .guess_method(own, node.field_text("name"), node.line());
        }
    }

    /// Records the names of the annotations of `node`, which defines `owner`.
    pub(super) fn annotate(&mut self, owner: Owner, node: Node<'_>) {
        for annotation in node.child_of_kind("modifiers").into_iter().flat_map(among) {
            self.state.out.annotate(owner, last_name(annotation));
        }
    }

    pub(super) fn annotation(&mut self, node: Node<'_>) {
        let class = self.optional_type(node.field("name"));
        for argument in listed(node, "arguments") {
            let (name, given) = match (argument.field("key"), argument.field("value")) {
                (Some(key), Some(value)) => (key.text(), value),
                _ => ("value", argument),
            };
            let element = self.state.out.member(class, name);
            self.state.out.refer(
                EdgeKind::References,
                element,
                Space::Method,
                argument.line(),
            );
            self.visit(given);
            if NAMING_METHODS.contains(&last_name(node)) || METHOD_ELEMENTS.contains(&name) {
                self.named_methods(given);
            }
        }
    }

    /// Notes the methods that `given`, a string or an array of them, names.
    fn named_methods(&mut self, given: Node<'_>) {
        let literals = given.children().chain([given]);
        for literal in literals.filter(|literal| literal.kind() == "string_literal") {
            let written = unquoted(literal).split('(').next().unwrap_or_default();
            let (holder, name) = match written.split_once('#') {
                Some((class, name)) => (self.state.qualified(&class.replace('$', ".")), name),
                None => (self.state.this(), written),
            };
            self.state.guess_method(holder, name, literal.line());
        }
    }

    /// Notes what the call `node` of `method` finds by reflection, if it is such a call. `receiver`
    /// may be a `Class`.
    pub(super) fn reflection(&mut self, node: Node<'_>, method: &str, receiver: ExprId) {
        let space = match method {
            "getMethod" | "getDeclaredMethod" => Space::Method,
            "getField" | "getDeclaredField" => Space::Value,
            "forName" | "loadClass" => Space::Type,
            "getMethods" | "getDeclaredMethods" => {
                let reflected = self.reflected(node, receiver);
                return self.state.out.computed_member(reflected);
            }
            _ => return,
        };
        let reflected = self.reflected(node, receiver);
        let name = match listed(node, "arguments").next() {
            Some(literal) if literal.kind() == "string_literal" => unquoted(literal),
            _ => return self.state.out.computed_member(reflected),
        };
        let named = match space {
            Space::Type => self.state.qualified(&name.replace('$', ".")),
            _ => self.state.out.member(reflected, name),
        };
        self.state
            .out
            .guess(EdgeKind::References, named, space, node.line());
    }

    /// A value of the class that `receiver` stands for in the call `node`.
    fn reflected(&mut self, node: Node<'_>, receiver: ExprId) -> ExprId {
        match node.field_text("object") {
            "getClass()" | "this.getClass()" => self.state.this(),
            _ => self.state.out.held(receiver, 0),
        }
    }
}

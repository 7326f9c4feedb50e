//! What Lombok's annotations on a class or a field ask for.

use crate::languages::common::{listed, unquoted};
use crate::languages::java::annotations::{among, last_name};
use crate::syntax::Node;

/// The annotation of the definition `node` whose last name is one of `names`.
pub(super) fn annotation<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    among(node.child_of_kind("modifiers")?).find(|one| names.contains(&last_name(*one)))
}

/// What `annotation` gives for its element `name`.
fn element<'t>(annotation: Node<'t>, name: &str) -> Option<Node<'t>> {
    listed(annotation, "arguments").find_map(|argument| match argument.field("key") {
        Some(key) if key.text() == name => argument.field("value"),
        None if name == "value" => Some(argument),
        _ => None,
    })
}

pub(super) fn string<'t>(annotation: Node<'t>, name: &str) -> Option<&'t str> {
    element(annotation, name).map(unquoted)
}

pub(super) fn flag(annotation: Node<'_>, name: &str) -> Option<bool> {
    element(annotation, name).map(|value| value.text() == "true")
}

/// Whether `node` asks for the accessor `name`, by that annotation or one of those that `imply` it.
fn wants(node: Node<'_>, name: &str, imply: &[&str]) -> Option<bool> {
    let Some(own) = annotation(node, &[name]) else {
        return annotation(node, imply).map(|_| true);
    };
    let level = element(own, "value");
    Some(!level.is_some_and(|level| level.text().ends_with("NONE")))
}

/// Each is `None` where the definition doesn't say. A field's own go before those of its class.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub getter: Option<bool>,
    pub setter: Option<bool>,
    pub wither: Option<bool>,
    pub is_fluent: Option<bool>,
    pub is_chained: Option<bool>,
    prefixes: Option<Vec<String>>,
}

impl Settings {
    pub fn of_class(node: Node<'_>) -> Self {
        Self {
            getter: wants(node, "Getter", &["Data", "Value"]),
            setter: wants(node, "Setter", &["Data"]),
            ..Self::of_field(node)
        }
    }

    /// On a field, `@Value` is Spring's.
    pub fn of_field(node: Node<'_>) -> Self {
        let accessors = annotation(node, &["Accessors"]);
        let strings = |given: Node<'_>| {
            let literals = given.children().chain([given]);
            let literals = literals.filter(|one| one.kind() == "string_literal");
            literals.map(|one| unquoted(one).to_owned()).collect()
        };
        Self {
            getter: wants(node, "Getter", &[]),
            setter: wants(node, "Setter", &[]),
            wither: wants(node, "With", &["Wither"]),
            is_fluent: accessors.and_then(|accessors| flag(accessors, "fluent")),
            is_chained: accessors.and_then(|accessors| flag(accessors, "chain")),
            prefixes: accessors
                .and_then(|accessors| element(accessors, "prefix"))
                .map(strings),
        }
    }

    pub fn or(&self, outer: &Self) -> Self {
        Self {
            getter: self.getter.or(outer.getter),
            setter: self.setter.or(outer.setter),
            wither: self.wither.or(outer.wither),
            is_fluent: self.is_fluent.or(outer.is_fluent),
            is_chained: self.is_chained.or(outer.is_chained),
            prefixes: self.prefixes.as_ref().or(outer.prefixes.as_ref()).cloned(),
        }
    }

    /// The name that the accessors of `field` are made from. It has none if it lacks the prefix.
    pub fn property_name(&self, field: &str) -> Option<String> {
        let Some(prefixes) = self.prefixes.as_ref().filter(|all| !all.is_empty()) else {
            return Some(field.to_owned());
        };
        prefixes.iter().find_map(|prefix| {
            let mut rest = field.strip_prefix(prefix.as_str())?.chars();
            let first = rest.next()?;
            let is_within_word = prefix.ends_with(char::is_alphabetic) && first.is_lowercase();
            (!is_within_word).then(|| format!("{}{}", first.to_lowercase(), rest.as_str()))
        })
    }
}

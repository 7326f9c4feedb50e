//! Conditional compilation, judged for a test build on 64-bit Linux with the crate's usual features.

use graph::Name;

use crate::declaration::{Key, Slot, Statement};
use crate::link::Resolver;
use crate::syntax::Node;

const SET: [&str; 4] = ["unix", "test", "debug_assertions", "target_has_atomic"];
const VALUES: [&str; 7] = ["linux", "unix", "gnu", "x86_64", "64", "little", "unwind"];
const LONGEST_PREDICATE: usize = 1000;

/// The predicate of `[cfg(…)]`, given an attribute or the brackets of one among a macro's tokens.
pub(super) fn predicate(attribute: Node<'_>) -> Option<Name> {
    let inner = attribute
        .text()
        .trim_start_matches('#')
        .strip_prefix("[cfg(")?
        .strip_suffix(")]")?;
    (inner.len() <= LONGEST_PREDICATE).then(|| inner.split_whitespace().collect::<String>().into())
}

/// Whether one of `gates` is shut for the file at `path`. Each is a predicate, or a name and `!`
/// for a macro that may put one on the items that it is given.
pub(super) fn is_shut(resolver: &mut Resolver<'_>, path: &str, gates: &[Name]) -> bool {
    let mut predicates = Vec::new();
    for gate in gates {
        match gate
            .strip_suffix('!')
            .map(|name| resolver.lookup(Key::shared(Slot::Dormant, name, "")))
        {
            Some(declared) => {
                predicates.extend(declared.first().and_then(
                    |(_, declaration)| match &declaration.0 {
                        Statement::Names(names) => names.first().cloned(),
                        _ => None,
                    },
                ))
            }
            None => predicates.push(gate.clone()),
        }
    }
    let needs_features = predicates
        .iter()
        .any(|predicate| predicate.contains("feature="));
    let features = needs_features
        .then(|| super::rules::manifest_of(resolver, path))
        .flatten()
        .map(|manifest| manifest.features);
    predicates
        .iter()
        .any(|predicate| !holds(predicate, features.as_deref()))
}

fn holds(predicate: &str, features: Option<&[String]>) -> bool {
    let Some((operator, list)) = predicate
        .strip_suffix(')')
        .and_then(|call| call.split_once('('))
    else {
        let (name, value) = predicate
            .split_once('=')
            .map_or((predicate, ""), |(name, value)| {
                (name, value.trim_matches('"'))
            });
        return match name {
            "feature" => {
                features.is_none_or(|features| features.iter().any(|feature| feature == value))
            }
            _ => SET.contains(&name) || VALUES.contains(&value),
        };
    };
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    };
    let mut each = list
        .split(is_separator)
        .filter(|inner| !inner.is_empty())
        .map(|inner| holds(inner, features));
    match operator {
        "not" => !each.any(|holds| holds),
        "any" => each.any(|holds| holds),
        _ => each.all(|holds| holds),
    }
}

//! Conditional compilation, judged for a test build on 64-bit Linux with the crate's usual
//! features.

use graph::Name;

use crate::caps::lossless::LONGEST_PREDICATE;
use crate::declaration::{Key, Slot, Statement};
use crate::link::Resolver;
use crate::syntax::Node;

/// The names that are set in the build that is assumed.
const SET: [&str; 4] = ["unix", "test", "debug_assertions", "target_has_atomic"];
/// The values that keys such as `target_os` have in that build.
const VALUES: [&str; 7] = ["linux", "unix", "gnu", "x86_64", "64", "little", "unwind"];

/// The predicate of `[cfg(…)]`, given an attribute or the brackets of one among a macro's tokens.
pub(super) fn predicate(attribute: Node<'_>) -> Option<Name> {
    let inner = attribute
        .text()
        .trim_start_matches('#')
        .strip_prefix("[cfg(")?
        .strip_suffix(")]")?;
    if inner.len() > LONGEST_PREDICATE {
        return None;
    }
    Some(inner.split_whitespace().collect::<String>().into())
}

/// The predicate of `#[cfg_attr(predicate, …)]`.
pub(super) fn condition(attribute: Node<'_>) -> Option<Name> {
    let inner = attribute.text().strip_prefix("#[cfg_attr(")?;
    let predicate = list_items(inner).next()?;
    if predicate.len() > LONGEST_PREDICATE {
        return None;
    }
    Some(predicate.split_whitespace().collect::<String>().into())
}

/// The predicate that holds where none of `predicates` does.
pub(super) fn none_of(predicates: &[String]) -> Name {
    format!("not(any({}))", predicates.join(",")).into()
}

/// The parts of `list` between the commas that stand in no brackets.
fn list_items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    };
    list.split(is_separator).filter(|item| !item.is_empty())
}

/// Whether one of `gates` is shut for the file at `path`. Each is a predicate, or a name and `!`
/// for a macro that may put one on the items that it is given.
pub(super) fn is_shut(resolver: &mut Resolver<'_>, path: &str, gates: &[Name]) -> bool {
    let mut predicates = Vec::new();
    for gate in gates {
        match gate.strip_suffix('!') {
            Some(macro_name) => predicates.extend(predicate_of_macro(resolver, macro_name)),
            None => predicates.push(gate.clone()),
        }
    }
    let needs_features = predicates
        .iter()
        .any(|predicate| predicate.contains("feature="));
    let features = if needs_features {
        super::crates::features_of(resolver, path)
    } else {
        None
    };
    predicates
        .iter()
        .any(|predicate| !holds(predicate, features.as_deref()))
}

/// The predicate that the macro `name` puts on the items that it is given.
fn predicate_of_macro(resolver: &mut Resolver<'_>, name: &str) -> Option<Name> {
    let declared = resolver.lookup(Key::shared(Slot::Dormant, name, ""));
    let (_, declaration) = declared.first()?;
    match &declaration.0 {
        Statement::Names(names) => names.first().cloned(),
        _ => None,
    }
}

/// Whether `name` or `name="value"` holds. If the crate's `features` are unknown, all are on.
fn option_holds(option: &str, features: Option<&[String]>) -> bool {
    let (name, quoted) = option.split_once('=').unwrap_or((option, ""));
    let value = quoted.trim_matches('"');
    match name {
        "feature" => {
            features.is_none_or(|features| features.iter().any(|feature| feature == value))
        }
        _ => SET.contains(&name) || VALUES.contains(&value),
    }
}

fn holds(predicate: &str, features: Option<&[String]>) -> bool {
    let call = predicate.strip_suffix(')');
    let Some((operator, list)) = call.and_then(|call| call.split_once('(')) else {
        return option_holds(predicate, features);
    };
    let mut each = list_items(list).map(|inner| holds(inner, features));
    match operator {
        "not" => !each.any(|holds| holds),
        "any" => each.any(|holds| holds),
        _ => each.all(|holds| holds),
    }
}

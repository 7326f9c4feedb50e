//! The members of a type: its own, those of its extensions, and those that it inherits.

use std::cmp::Reverse;

use graph::SymbolKind;

use super::modules::{Sight, sight};
use super::{PRIVATE, REQUIREMENT, STATIC, holder_key};
use crate::declaration::{Key, Label, Slot};
use crate::facts::{CONSTRUCTOR, FUNCTION, Space};
use crate::languages::common::{labels_of, parameters_of};
use crate::link::{Form, Item, Question, Resolver, Value, Values, merge};

pub(super) fn has_modifier(resolver: &mut Resolver<'_>, item: &Item, word: &str) -> bool {
    let modifiers = resolver.names(item, Slot::Modifiers);
    modifiers.iter().any(|modifier| modifier == word)
}

/// Whether `value` is a type, an alias or a type parameter, and not a value of one.
pub(super) fn is_type(value: &Value) -> bool {
    let kind = value.item.kind;
    value.form == Form::Itself && (kind.is_type() || kind == SymbolKind::Type)
}

/// The type of `value`, its bases, and the protocols that extensions make any of them conform to.
pub(super) fn types_of(resolver: &mut Resolver<'_>, value: &Value) -> Values {
    let mut types = resolver.ancestors(value);
    let added = resolver.ask(Question::Satisfied(value.item.clone()), |resolver| {
        let mut added = Vec::new();
        for class in resolver.lineage(&value.item) {
            let holder = holder_key(class.item.name());
            let key = Key::shared(Slot::ImplTrait, &holder, "");
            if let Some((_, protocols)) = resolver.attached(key, &class, Space::Type) {
                for protocol in resolver.settle(protocols) {
                    added = merge(added, types_of(resolver, &protocol));
                }
            }
        }
        added
    });
    for protocol in added {
        if types.iter().all(|known| known.item != protocol.item) {
            types.push(protocol);
        }
    }
    types
}

/// What the extensions that the linked file can see add to `class` under `name`.
fn in_extensions(resolver: &mut Resolver<'_>, class: &Value, name: &str, space: Space) -> Values {
    let holder = holder_key(class.item.name());
    let key = Key::shared(Slot::ImplItem, &holder, name);
    let Some((_, mut members)) = resolver.attached(key, class, space) else {
        return Vec::new();
    };
    let from = resolver.linked_file().path;
    members.retain(|member| {
        let path = &member.item.path;
        let is_beside_type =
            class.item.is_ours() && sight(resolver, &class.item.path, path) >= Sight::SameModule;
        let is_in_sight = is_beside_type || sight(resolver, &from, path) != Sight::Hidden;
        is_in_sight && (space != Space::Type || is_type(member))
    });
    // A module's own extension hides that of a module which it imports.
    let mut nearness =
        |member: &Value| sight(resolver, &from, &member.item.path).min(Sight::SameModule);
    members.sort_by_cached_key(|member| Reverse(nearness(member)));
    let nearest = members.first().map(&mut nearness);
    members.retain(|member| member.is_function() || Some(nearness(member)) == nearest);
    members
}

/// The members `name` of `value`, with one group for each definition or set of extensions that has
/// some. The nearest group comes first.
fn groups(resolver: &mut Resolver<'_>, value: &Value, name: &str, space: Space) -> Vec<Values> {
    let is_protocol = value.item.kind == SymbolKind::Interface;
    let is_concrete = !is_protocol && value.form != Form::Super;
    let mut groups = Vec::new();
    for class in types_of(resolver, value) {
        let mut own = resolver
            .declared(&class.item, Slot::Member, name, space)
            .unwrap_or_default();
        let mut added = in_extensions(resolver, &class, name, space);
        // What a protocol's extension provides implements what the protocol itself requires.
        if value.form == Form::Super && class.item == value.item {
            added.clear();
            if !is_protocol {
                own.clear();
            }
        }
        let mut ordered = [own, added];
        if is_concrete && class.item.kind == SymbolKind::Interface {
            if name == CONSTRUCTOR {
                ordered[0].clear();
            }
            ordered.reverse();
        }
        // A type from outside has members that we don't know, and that may be meant instead.
        let is_doubtful = class.is_inferred || !class.item.is_ours();
        for members in ordered.into_iter().filter(|members| !members.is_empty()) {
            let bindings = resolver.bindings_of(&class);
            let members = resolver.seen_from(value, members, bindings).into_iter();
            groups.push(members.map(|one| one.inferred_if(is_doubtful)).collect());
        }
    }
    groups
}

/// The members of all `groups`, but for the functions that a nearer group has too. A delegate has
/// dozens of methods of one name, and these repeats would crowd out the rest.
fn without_overridden(resolver: &mut Resolver<'_>, mut groups: Vec<Values>) -> Values {
    if groups.len() < 2 {
        return groups.pop().unwrap_or_default();
    }
    let mut kept = Vec::new();
    let mut nearer = Vec::<(Vec<Label>, Value)>::new();
    for group in groups {
        let group = merge(Vec::new(), group);
        let labelled: Vec<_> = group
            .into_iter()
            .map(|member| (labels_of(resolver, &member.item), member))
            .collect();
        for (labels, member) in &labelled {
            let is_overridden = member.is_function()
                && nearer.iter().any(|(other_labels, other)| {
                    other_labels == labels
                        && other.is_function()
                        && take_same_types(resolver, member, other)
                });
            if !is_overridden {
                kept = merge(kept, [member.clone()]);
            }
        }
        nearer.extend(labelled);
    }
    kept
}

fn take_same_types(resolver: &mut Resolver<'_>, first: &Value, second: &Value) -> bool {
    let first = parameters_of(resolver, first);
    let second = parameters_of(resolver, second);
    are_same_types(&first, &second, false)
}

/// Keeps only the members that are `wanted`, if there are any.
fn prefer(groups: &mut Vec<Values>, mut wanted: impl FnMut(&Value) -> bool) -> bool {
    let mut kept = groups.clone();
    for group in &mut kept {
        group.retain(&mut wanted);
    }
    kept.retain(|group| !group.is_empty());
    let has_any = !kept.is_empty();
    if has_any {
        *groups = kept;
    }
    has_any
}

/// What `value.name` means. For a call, that is all the overloads, with the nearest first.
pub(super) fn member(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
    space: Space,
) -> Values {
    let declared_space = if space == Space::Type {
        Space::Type
    } else {
        Space::Value
    };
    let mut groups = groups(resolver, value, name, declared_space);
    let from = resolver.linked_file().path;
    let is_reachable =
        |member: &Value| member.item.path == from || !has_modifier(resolver, &member.item, PRIVATE);
    // A declaration in the type's own file may rest on a private member.
    if !prefer(&mut groups, is_reachable) {
        let is_own =
            |member: &Value| value.form != Form::Super && member.item.path == value.item.path;
        if !prefer(&mut groups, is_own) {
            return Vec::new();
        }
    }
    if value.form != Form::Super && groups.iter().flatten().nth(1).is_some() {
        prefer(&mut groups, |member| {
            let is_static = member.item.kind == SymbolKind::Variant
                || is_type(member)
                || has_modifier(resolver, &member.item, STATIC);
            is_static == (value.form == Form::Itself)
        });
    }
    if space == Space::Method || name == CONSTRUCTOR {
        return without_overridden(resolver, groups);
    }
    let has_properties = prefer(&mut groups, |member| !member.is_function());
    // A property overrides no method.
    if value.form == Form::Super && !has_properties {
        return Vec::new();
    }
    groups.into_iter().next().unwrap_or_default()
}

/// The method `name` of an optional that wraps `value`, which is read as `value` itself.
pub(super) fn method_of_optional(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Values {
    if value.item.is_ours() && matches!(name, "map" | "flatMap") {
        let optional = resolver.standard("Optional").in_form(Form::Instance);
        let optional = optional.with_arguments(vec![vec![value.clone()]]);
        return member(resolver, &optional, name, Space::Method);
    }
    Vec::new()
}

/// Whether the two are one definition, written twice for different platforms or constraints.
pub(super) fn are_twins(resolver: &mut Resolver<'_>, first: &Item, second: &Item) -> bool {
    first.id.split('~').next() == second.id.split('~').next()
        && crate::paths::folder_of(&first.path) == crate::paths::folder_of(&second.path)
        && has_modifier(resolver, first, REQUIREMENT) == has_modifier(resolver, second, REQUIREMENT)
}

/// Whether two parameters are of one type, as far as is known. An `open` type parameter is any type.
fn is_same_type(left: &[Value], right: &[Value], open: bool) -> bool {
    let (Some(left), Some(right)) = (left.first(), right.first()) else {
        return true;
    };
    let generic_count = [left, right]
        .iter()
        .filter(|value| value.item.is_type_parameter())
        .count();
    if generic_count > 0 {
        return open || generic_count == 2;
    }
    if left.item.is_standard(FUNCTION) && left.arguments().len() != right.arguments().len() {
        return false;
    }
    let mut arguments = left.arguments().iter().zip(right.arguments());
    left.item == right.item && arguments.all(|(left, right)| is_same_type(left, right, open))
}

pub(super) fn are_same_types(left: &[Values], right: &[Values], open: bool) -> bool {
    let mut pairs = left.iter().zip(right);
    pairs.all(|(left, right)| is_same_type(left, right, open))
}

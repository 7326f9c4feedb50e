//! How Rust finds fields and methods: in `impl` blocks and traits, and through `Deref`.

use super::impls::{EVERY_TYPE, INHERENT};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{CALL, Space, TUPLE};
use crate::link::{Form, Resolver, Value, Values, merge};

/// How many `Deref` impls a method call passes through.
const MOST_DEREFS: usize = 6;
/// A wrapper mostly has these itself, by a `derive` of a trait that the prelude lacks.
const DERIVABLE_METHODS: [&str; 7] = ["clone", "cmp", "eq", "fmt", "hash", "ne", "partial_cmp"];
/// The member that stands for what a value dereferences to.
pub(super) const DEREF: &str = "*";

pub(super) fn member(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
    space: Space,
) -> Values {
    if value.item.is_standard(TUPLE) {
        return name
            .strip_prefix('.')
            .and_then(|position| position.parse().ok())
            .map(|position| value.argument(position))
            .unwrap_or_default();
    }
    if name == DEREF {
        return Vec::from_iter(deref_target(resolver, value));
    }
    let may_deref = value.form == Form::Instance && !DERIVABLE_METHODS.contains(&name);
    let mut receiver = value.clone();
    for _ in 0..=MOST_DEREFS {
        if receiver.item.is_type_parameter() {
            return resolver.members(vec![receiver], name, space);
        }
        // A method that takes `self: Pin<&mut Self>` is found on what is pinned, before any on `Pin` itself.
        let is_passed_on = |found: &Values| {
            may_deref
                && receiver.item.is_standard("Pin")
                && found.iter().any(|member| member.item.is_ours())
        };
        if let Some(found) =
            own_member(resolver, &receiver, name, space).filter(|found| !is_passed_on(found))
        {
            return found
                .into_iter()
                .map(|member| member.inferred_if(receiver.is_inferred))
                .collect();
        }
        match may_deref.then(|| deref_target(resolver, &receiver)) {
            Some(Some(target)) => receiver = target,
            _ => break,
        }
    }
    match name {
        // The pin-project macros add this method, whose result has the same fields.
        "project" if receiver.item.is_ours() => vec![
            resolver
                .standard(crate::facts::FUNCTION)
                .in_form(Form::Instance)
                .with_arguments(vec![vec![receiver]]),
        ],
        _ => Vec::new(),
    }
}

/// A field, variant or associated item of `value`. `None` if it has none of that name.
fn own_member(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
    space: Space,
) -> Option<Values> {
    let declared = resolver.inherited(
        &value.clone().in_form(Form::Itself),
        Slot::Member,
        name,
        space,
    );
    if !declared.is_empty() {
        return Some(declared);
    }
    if name.starts_with('.') || name == CALL {
        return None;
    }
    match resolver.attached(
        Key::shared(Slot::ImplItem, value.item.name(), name),
        value,
        space,
    ) {
        // Which of several trait impls is meant depends on the arguments, which only a path's call weighs.
        Some((rank, found))
            if rank != INHERENT && found.len() > 1 && value.form == Form::Instance =>
        {
            let active = Vec::from_iter(
                found
                    .into_iter()
                    .filter(|one| !resolver.is_dormant(&one.item)),
            );
            return Some(if active.len() == 1 {
                active
            } else {
                Vec::new()
            });
        }
        Some((_, found)) => return Some(merge(Vec::new(), found)),
        None => {}
    }
    let traits = traits_of(resolver, value);
    traits
        .iter()
        .find_map(|implemented| provided(resolver, value, implemented, name, space))
        .or_else(|| blanket(resolver, value, &traits, name, space))
}

fn traits_of(resolver: &mut Resolver<'_>, value: &Value) -> Values {
    resolver
        .attached(
            Key::shared(Slot::ImplTrait, value.item.name(), ""),
            value,
            Space::Type,
        )
        .map(|(_, traits)| traits)
        .unwrap_or_default()
}

/// The item `name` that the trait `implemented` gives to `value`.
fn provided(
    resolver: &mut Resolver<'_>,
    value: &Value,
    implemented: &Value,
    name: &str,
    space: Space,
) -> Option<Values> {
    let found = resolver.inherited(
        &implemented.clone().in_form(Form::Itself),
        Slot::Member,
        name,
        space,
    );
    let mut bindings = found
        .first()?
        .bindings
        .as_deref()
        .cloned()
        .unwrap_or_default();
    bindings.retain(|(name, _)| name != crate::facts::SELF);
    // The prelude writes associated types as type parameters.
    for associated in resolver
        .names(&implemented.item, Slot::Generics)
        .into_iter()
        .filter(|_| !implemented.item.is_ours())
    {
        bindings.push((
            associated.clone(),
            Vec::from_iter(associated_type(resolver, value, &associated)),
        ));
    }
    Some(resolver.seen_from(value, found, bindings))
}

/// An item from `impl<T: Bound> Trait for T`, if `value` has the bounds that we can see.
fn blanket(
    resolver: &mut Resolver<'_>,
    value: &Value,
    traits: &[Value],
    name: &str,
    space: Space,
) -> Option<Values> {
    resolver
        .lookup(Key::shared(Slot::ImplTrait, EVERY_TYPE, ""))
        .iter()
        .find_map(|(path, declaration)| {
            let Statement::Attached { to, term, .. } = &declaration.0 else {
                return None;
            };
            let implemented = resolver.evaluate_term(path, term, Space::Type).pop()?;
            let found = provided(resolver, value, &implemented, name, space)?;
            let bounds = resolver
                .evaluate_term(path, to, Space::Type)
                .pop()?
                .argument(0);
            let own = Vec::from_iter(
                traits
                    .iter()
                    .chain([value])
                    .flat_map(|one| resolver.lineage(&one.item)),
            );
            (!bounds.is_empty()
                && bounds
                    .iter()
                    .all(|bound| own.iter().any(|one| one.item == bound.item)))
            .then_some(found)
        })
}

fn associated_type(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Option<Value> {
    let (_, aliases) = resolver.attached(
        Key::shared(Slot::ImplItem, value.item.name(), name),
        value,
        Space::Type,
    )?;
    resolver
        .settle(aliases)
        .into_iter()
        .next()
        .map(|target| target.in_form(Form::Instance).inferred_if(true))
}

fn deref_target(resolver: &mut Resolver<'_>, value: &Value) -> Option<Value> {
    associated_type(resolver, value, "Target")
}

//! How Rust finds fields and methods: in `impl` blocks and traits, and through `Deref`.

use super::impls::{EVERY_TYPE, INHERENT};
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{CALL, FUNCTION, SELF, Space, TUPLE};
use crate::link::{Form, Resolver, Value, Values, merge};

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
        return match name.strip_prefix('.').map(str::parse) {
            Some(Ok(position)) => value.argument(position),
            _ => Vec::new(),
        };
    }
    if name == DEREF {
        return Vec::from_iter(deref_target(resolver, value));
    }
    if name.contains("::") {
        return method_of_trait(resolver, value, name);
    }
    let may_deref = value.form == Form::Instance && !DERIVABLE_METHODS.contains(&name);
    let mut receiver = value.clone();
    for derefs in 1.. {
        if receiver.item.is_type_parameter() {
            return resolver.members(vec![receiver], name, space);
        }
        // A method that takes `self: Pin<&mut Self>` is found on what is pinned, before any on
        // `Pin` itself.
        let is_passed_on = |found: &Values| {
            may_deref
                && receiver.item.is_standard("Pin")
                && found.iter().any(|member| member.item.is_ours())
        };
        if let Some(found) = own_member(resolver, &receiver, name, space)
            && !is_passed_on(&found)
        {
            return found
                .into_iter()
                .map(|member| member.inferred_if(receiver.is_inferred))
                .collect();
        }
        if !may_deref {
            break;
        }
        match deref_target(resolver, &receiver) {
            Some(target) if !resolver.exceeds(Cap::Derefs, derefs) => receiver = target,
            _ => break,
        }
    }
    // The pin-project macros add this method, whose result has the same fields.
    if name == "project" && receiver.item.is_ours() {
        let function = resolver.standard(FUNCTION).in_form(Form::Instance);
        return vec![function.with_arguments(vec![vec![receiver]])];
    }
    Vec::new()
}

/// The methods that `Trait::name` means on `value`, which the syntax calls.
fn method_of_trait(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Values {
    let mut receiver = value.clone();
    for derefs in 1.. {
        // A conversion of a standard type, such as `&str`, could be to any of many.
        if receiver.item.is_ours() || !name.starts_with("Into::") {
            let found = attached_methods(resolver, &receiver, name);
            if !found.is_empty() {
                return found;
            }
        }
        // Standard pointers hand most of these traits on, and indexing looks through any `Deref`.
        let is_handed_on = !receiver.item.is_ours() && !name.starts_with("Deref");
        if !is_handed_on && !name.starts_with("Index") {
            break;
        }
        match deref_target(resolver, &receiver) {
            Some(target) if !resolver.exceeds(Cap::Derefs, derefs) => receiver = target,
            _ => break,
        }
    }
    Vec::new()
}

fn attached_methods(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Values {
    let key = Key::shared(Slot::ImplItem, value.item.name(), name);
    match resolver.attached(key, value, Space::Value) {
        Some((_, methods)) => merge(Vec::new(), methods),
        None => Vec::new(),
    }
}

/// The repository's `deref` methods that run on the way from `value` to its member `name`.
pub(super) fn derefs_to(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Values {
    let mut passed = Vec::new();
    if value.form != Form::Instance || DERIVABLE_METHODS.contains(&name) {
        return passed;
    }
    let mut receiver = value.clone();
    for derefs in 1.. {
        // Few types have a target, so this is asked first.
        let Some(target) = deref_target(resolver, &receiver) else {
            break;
        };
        let is_found = own_member(resolver, &receiver, name, Space::Value).is_some();
        if is_found || resolver.exceeds(Cap::Derefs, derefs) {
            break;
        }
        if receiver.item.is_ours() {
            // Whether the use needs `&mut` isn't known here, so it may be either.
            for method in ["Deref::deref", "DerefMut::deref_mut"] {
                passed.extend(attached_methods(resolver, &receiver, method));
            }
        }
        receiver = target;
    }
    passed
}

/// A field, variant or associated item of `value`. `None` if it has none of that name.
fn own_member(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
    space: Space,
) -> Option<Values> {
    let own_type = value.clone().in_form(Form::Itself);
    let declared = resolver.inherited(&own_type, Slot::Member, name, space);
    if !declared.is_empty() {
        return Some(declared);
    }
    if name.starts_with('.') || name == CALL {
        return None;
    }
    let key = Key::shared(Slot::ImplItem, value.item.name(), name);
    if let Some((rank, found)) = resolver.attached(key, value, space) {
        let is_ambiguous = rank != INHERENT && found.len() > 1 && value.form == Form::Instance;
        if !is_ambiguous {
            return Some(merge(Vec::new(), found));
        }
        // Which of several trait impls is meant depends on the arguments, which are compared only
        // in a call by path. So a method call resolves only if just one of them is compiled.
        let mut compiled = found.clone();
        compiled.retain(|one| !resolver.is_dormant(&one.item));
        if compiled.len() > 1 {
            return Some(Vec::new());
        }
        return Some(if resolver.skip_other_build() {
            compiled
        } else {
            found
        });
    }
    let traits = traits_of(resolver, value);
    traits
        .iter()
        .find_map(|implemented| item_from_trait(resolver, value, implemented, name, space))
        .or_else(|| item_from_blanket_impl(resolver, value, &traits, name, space))
}

fn traits_of(resolver: &mut Resolver<'_>, value: &Value) -> Values {
    let key = Key::shared(Slot::ImplTrait, value.item.name(), "");
    match resolver.attached(key, value, Space::Type) {
        Some((_, traits)) => traits,
        None => Vec::new(),
    }
}

/// The item `name` that the trait `implemented` gives to `value`.
fn item_from_trait(
    resolver: &mut Resolver<'_>,
    value: &Value,
    implemented: &Value,
    name: &str,
    space: Space,
) -> Option<Values> {
    let trait_itself = implemented.clone().in_form(Form::Itself);
    let found = resolver.inherited(&trait_itself, Slot::Member, name, space);
    let first = found.first()?;
    let mut bindings = first.bindings.as_deref().cloned().unwrap_or_default();
    bindings.retain(|(name, _)| name != SELF);
    let generics = resolver.names(&implemented.item, Slot::Generics);
    // The prelude writes associated types as type parameters.
    if !implemented.item.is_ours() {
        for associated in generics {
            let bound_to = Vec::from_iter(associated_type(resolver, value, &associated));
            bindings.push((associated, bound_to));
        }
    }
    Some(resolver.seen_from(value, found, bindings))
}

/// An item from `impl<T: Bound> Trait for T`, if `value` has the bounds that we can see.
fn item_from_blanket_impl(
    resolver: &mut Resolver<'_>,
    value: &Value,
    traits: &[Value],
    name: &str,
    space: Space,
) -> Option<Values> {
    let impls = resolver.lookup(Key::shared(Slot::ImplTrait, EVERY_TYPE, ""));
    impls.iter().find_map(|(path, declaration)| {
        let Statement::Attached { to, term, .. } = &declaration.0 else {
            return None;
        };
        let implemented = resolver.evaluate_term(path, term, Space::Type).pop()?;
        let found = item_from_trait(resolver, value, &implemented, name, space)?;
        let parameter = resolver.evaluate_term(path, to, Space::Type).pop()?;
        let bounds = parameter.argument(0);
        let own: Vec<_> = traits
            .iter()
            .chain([value])
            .flat_map(|one| resolver.lineage(&one.item))
            .collect();
        let is_met = |bound: &Value| own.iter().any(|one| one.item == bound.item);
        if bounds.is_empty() || !bounds.iter().all(is_met) {
            return None;
        }
        Some(found)
    })
}

fn associated_type(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Option<Value> {
    let key = Key::shared(Slot::ImplItem, value.item.name(), name);
    let (_, aliases) = resolver.attached(key, value, Space::Type)?;
    let target = resolver.settle(aliases).into_iter().next()?;
    Some(target.in_form(Form::Instance).inferred_if(true))
}

fn deref_target(resolver: &mut Resolver<'_>, value: &Value) -> Option<Value> {
    associated_type(resolver, value, "Target")
}

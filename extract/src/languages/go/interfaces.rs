//! Which interfaces a Go type satisfies.
//!
//! Each interface is filed under one of its methods, with the rarest type in that method's
//! signature. A type looks under each of its own methods, with each type in theirs. So it meets few
//! interfaces that it doesn't satisfy, and a change to an interface has few files linked again.

use std::collections::{BTreeMap, BTreeSet};

use graph::{Name, SymbolKind};

use super::method_sets::{Method, method_set, own_methods};
use super::signatures::{NO_TYPE, with_aliases};
use crate::builder::Builder;
use crate::declaration::{Key, Slot, Spelling, Statement};
use crate::facts::Space;
use crate::languages::common::namespace_path;
use crate::link::{Item, Question, Resolver, Value, Values};
use crate::paths;

/// Stands for the type in a key, for a generic type's method, which can't know what to look under.
const ANY_TYPE: &str = "*";
/// Stands for the method in the key of an interface that only embeds others.
const EMBEDDING: &str = "<embeds>";

/// Files the interface `id`, which has these `methods` and `embedded` types.
pub(super) fn file(
    out: &mut Builder,
    id: &Name,
    methods: &[(Name, Spelling)],
    embedded: &[Spelling],
) {
    let mut file_under = |type_key: &str, method: &str| {
        let key = Key::shared(Slot::Requirement, type_key, method);
        out.state(key, Statement::Names(vec![id.clone()]));
        out.note_shape(key);
    };
    // Of equals, the first counts, so that a new method seldom moves the interface.
    let keyed = methods
        .iter()
        .rev()
        .map(|(name, signature)| (name, rarest_type(signature)));
    match keyed.max_by_key(|(_, (rarity, _))| *rarity) {
        Some((method, (_, type_key))) => {
            file_under(&type_key, method);
            file_under(ANY_TYPE, method);
        }
        None => {
            for part in embedded {
                file_under(&part.first_key(), EMBEDDING);
            }
        }
    }
}

/// The key of the type in `signature` that fewest others are likely to have, and how rare that is.
fn rarest_type(signature: &Spelling) -> (u8, Name) {
    let Spelling::Compound(_, lists) = signature else {
        return (0, NO_TYPE.into());
    };
    let mut rarest = (0, Name::from(NO_TYPE));
    // Results come after parameters, and say more: most methods take a context and some options.
    for (place, list) in (0..).zip(lists) {
        for named in list.named_types() {
            let rarity = match named {
                Spelling::Local { .. } => 4 + place,
                Spelling::Imported { .. } => 2 + place,
                _ => 1,
            };
            if rarity > rarest.0 {
                rarest = (rarity, named.key());
            }
        }
    }
    rarest
}

/// The interfaces that are filed under `method` with one of `type_keys`, or with an alias of one.
fn filed_under(resolver: &mut Resolver<'_>, method: &str, type_keys: Vec<Name>) -> Vec<Item> {
    let mut interfaces = Vec::new();
    for type_key in with_aliases(resolver, type_keys) {
        let filed = resolver.lookup(Key::shared(Slot::Requirement, &type_key, method));
        for (path, declaration) in filed.iter() {
            if let Statement::Names(ids) = &declaration.0 {
                let interface =
                    |id: &Name| Item::new(path.clone(), id.clone(), SymbolKind::Interface);
                interfaces.extend(ids.iter().map(interface));
            }
        }
    }
    interfaces
}

/// Whether `interface` itself declares a method whose name is not among `own`.
fn lacks_a_name(
    resolver: &mut Resolver<'_>,
    own: &BTreeMap<Name, Method>,
    interface: &Item,
) -> bool {
    if !interface.is_ours() || interface.kind != SymbolKind::Interface {
        return false;
    }
    let names = resolver.names(interface, Slot::Export);
    names.iter().any(|name| !own.contains_key(name))
}

fn satisfies(resolver: &mut Resolver<'_>, own: &BTreeMap<Name, Method>, interface: &Item) -> bool {
    resolver.refuel();
    // Most candidates lack a name, which costs no look-up of a signature.
    if lacks_a_name(resolver, own, interface) {
        return false;
    }
    for embedded in resolver.lineage(interface).iter().skip(1) {
        if lacks_a_name(resolver, own, &embedded.item) {
            return false;
        }
    }
    method_set(resolver, interface)
        .iter()
        .all(|(name, required)| {
            own.get(name).is_some_and(|method| {
                let folder = |method: &Method| paths::folder_of(&method.item.path).to_owned();
                let is_visible =
                    name.starts_with(char::is_uppercase) || folder(method) == folder(required);
                is_visible && method.signature.matches(&required.signature)
            })
        })
}

/// The interfaces that `class` satisfies.
fn satisfied(resolver: &mut Resolver<'_>, class: &Item) -> Values {
    resolver.ask(Question::Satisfied(class.clone()), |resolver| {
        let own = method_set(resolver, class);
        let mut candidates = Vec::new();
        for (name, method) in &own {
            let named = method.signature.named_types();
            let mut type_keys: Vec<_> = named.iter().flat_map(|one| one.possible_keys()).collect();
            type_keys.push(NO_TYPE.into());
            if method.signature.has_any() {
                type_keys.push(ANY_TYPE.into());
            }
            candidates.extend(filed_under(resolver, name, type_keys));
        }
        let mut examined = BTreeSet::new();
        let mut found = Vec::new();
        while let Some(interface) = candidates.pop() {
            if examined.insert(interface.node()) && satisfies(resolver, &own, &interface) {
                let as_a_type = Spelling::Local {
                    package: namespace_path("go", paths::folder_of(&interface.path)).into(),
                    name: interface.name().into(),
                };
                candidates.extend(filed_under(resolver, EMBEDDING, as_a_type.possible_keys()));
                found.push(Value::from(interface));
            }
        }
        found
    })
}

/// The method `name` of `interface`. Its lists of names are read first, since all methods share them.
fn declared_method(resolver: &mut Resolver<'_>, interface: &Item, name: &str) -> Vec<Item> {
    for holder in resolver.lineage(interface) {
        if !holder.item.is_ours() {
            continue;
        }
        let names = resolver.names(&holder.item, Slot::Export);
        if names.iter().any(|declared| **declared == *name) {
            let methods = resolver.inherited(&holder, Slot::Member, name, Space::Value);
            return methods.into_iter().map(|method| method.item).collect();
        }
    }
    Vec::new()
}

/// The methods `name` that the interfaces which `class` satisfies declare themselves. With an empty
/// `name`, those interfaces, but for the ones that it embeds.
pub(super) fn implemented(resolver: &mut Resolver<'_>, class: &Item, name: &str) -> Vec<Item> {
    let mut found = Vec::new();
    let interfaces = satisfied(resolver, class);
    let lineage = resolver.lineage(class);
    for interface in interfaces {
        resolver.refuel();
        if !name.is_empty() {
            found.extend(declared_method(resolver, &interface.item, name));
        } else if lineage.iter().all(|base| base.item != interface.item) {
            found.push(interface.item);
        }
    }
    found
}

/// Each promoted method of `class` with the interface method that it implements only there.
pub(super) fn promoted_overrides(resolver: &mut Resolver<'_>, class: &Item) -> Vec<(Item, Item)> {
    let mut interfaces = satisfied(resolver, class);
    // The methods of a struct that satisfies an interface alone have their edges already.
    for base in resolver.lineage(class).iter().skip(1) {
        if base.item.is_ours() && base.item.kind != SymbolKind::Interface {
            let met_alone = satisfied(resolver, &base.item);
            let met_alone: BTreeSet<_> = met_alone.iter().map(|one| one.item.node()).collect();
            interfaces.retain(|interface| !met_alone.contains(&interface.item.node()));
        }
    }
    if interfaces.is_empty() {
        return Vec::new();
    }
    let own = own_methods(resolver, class);
    let methods = method_set(resolver, class);
    let mut found = Vec::new();
    for interface in interfaces {
        for (name, required) in method_set(resolver, &interface.item) {
            if !own.contains(&name)
                && let Some(promoted) = methods.get(&name)
            {
                found.push((promoted.item.clone(), required.item));
            }
        }
    }
    found
}

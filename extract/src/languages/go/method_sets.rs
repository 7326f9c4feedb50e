//! The methods that a Go type has: its own, and those that its embedded fields lend it.
//!
//! Of the fields and methods with one name, only the least deeply embedded counts. If several are
//! equally deep, the type has none of them.

use std::collections::{BTreeMap, BTreeSet};

use graph::{Name, SymbolKind};

use super::signatures::signature_of;
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Spelling, Statement};
use crate::facts::Space;
use crate::languages::common::namespace_path;
use crate::link::{Item, Resolver, Value};
use crate::paths;

/// A method, with its signature in the form that can be compared.
pub(super) struct Method {
    pub item: Item,
    pub signature: Spelling,
}

type Methods = BTreeMap<Name, Method>;

/// A type's folder and id. The definitions of one type for different platforms share them.
type TypeKey = (Name, Name);

fn key_of(class: &Item) -> TypeKey {
    (paths::folder_of(&class.path).into(), class.id.clone())
}

/// A type at one depth of embedding.
struct Embedded {
    definitions: Vec<Value>,
    /// Whether more than one chain of fields leads to it.
    is_repeated: bool,
}

type Level = BTreeMap<TypeKey, Embedded>;

/// The methods that a value of the type `class` has, by name. Those with a pointer receiver count.
pub(super) fn method_set(resolver: &mut Resolver<'_>, class: &Item) -> Methods {
    let outermost = Embedded {
        definitions: vec![Value::from(class.clone())],
        is_repeated: false,
    };
    let mut level = Level::from([(key_of(class), outermost)]);
    let mut shallower = Level::new();
    let mut methods = Methods::new();
    let mut settled = BTreeSet::new();
    while !level.is_empty() && !resolver.exceeds(Cap::Bases, shallower.len()) {
        for (name, method) in methods_at(resolver, &level) {
            if settled.insert(name.clone())
                && let Some(method) = method
                && !has_field(resolver, &shallower, &name)
            {
                methods.insert(name, method);
            }
        }
        let mut deeper = next_level(resolver, &level);
        shallower.append(&mut level);
        deeper.retain(|key, _| !shallower.contains_key(key));
        level = deeper;
    }
    methods
}

/// The methods of the types at one depth. A name that is ambiguous there has none.
fn methods_at(resolver: &mut Resolver<'_>, level: &Level) -> BTreeMap<Name, Option<Method>> {
    let mut found = BTreeMap::new();
    for embedded in level.values() {
        for (name, method) in declared_methods(resolver, &embedded.definitions) {
            let is_ambiguous = embedded.is_repeated || found.contains_key(&name);
            found.insert(name, if is_ambiguous { None } else { Some(method) });
        }
    }
    found
}

/// The methods of one type. An interface has those of the interfaces that it embeds, at no depth.
fn declared_methods(resolver: &mut Resolver<'_>, definitions: &[Value]) -> Methods {
    let mut holders = Vec::new();
    for definition in definitions {
        if definition.item.kind == SymbolKind::Interface {
            holders.extend(resolver.lineage(&definition.item));
        } else {
            holders.push(definition.clone());
        }
    }
    let mut methods = Methods::new();
    for holder in holders.iter().filter(|holder| holder.item.is_ours()) {
        for name in own_methods(resolver, &holder.item) {
            if methods.contains_key(&name) {
                continue;
            }
            resolver.refuel();
            let members = resolver.own_members(holder, Slot::Member, &name, Space::Value);
            let function = members.into_iter().flatten().find(Value::is_function);
            if let Some(Value { item, .. }) = function
                && let Some(signature) = signature_of(resolver, &item)
            {
                methods.insert(name, Method { item, signature });
            }
        }
    }
    methods
}

/// Whether one of `types` has a field called `name`.
fn has_field(resolver: &mut Resolver<'_>, types: &Level, name: &str) -> bool {
    let mut holders = types.values().flat_map(|embedded| &embedded.definitions);
    holders.any(|holder| {
        holder.item.kind != SymbolKind::Interface
            && resolver
                .declared(&holder.item, Slot::Member, name, Space::Value)
                .is_some()
    })
}

/// The types that those of `level` embed.
fn next_level(resolver: &mut Resolver<'_>, level: &Level) -> Level {
    let mut deeper = Level::new();
    for outer in level.values() {
        let mut fields = BTreeMap::<TypeKey, Vec<Value>>::new();
        for definition in &outer.definitions {
            for field in embedded_types(resolver, &definition.item) {
                fields.entry(key_of(&field.item)).or_default().push(field);
            }
        }
        for (key, definitions) in fields {
            let embedded = Embedded {
                definitions,
                is_repeated: outer.is_repeated || deeper.contains_key(&key),
            };
            deeper.insert(key, embedded);
        }
    }
    deeper
}

/// The types of the embedded fields of `class`. `type A B` has the fields of `B`, without its methods.
fn embedded_types(resolver: &mut Resolver<'_>, class: &Item) -> Vec<Value> {
    let mut current = class.clone();
    let mut visited = BTreeSet::new();
    while current.kind != SymbolKind::Interface && visited.insert(current.node()) {
        resolver.refuel();
        let bases = resolver.direct_bases(&current);
        let redefinition = Key::new(&current.path, &current.id, Slot::Redefinition, "");
        let is_redefinition = !resolver.lookup(redefinition).is_empty();
        match bases.first() {
            Some(base) if is_redefinition && base.item.kind != SymbolKind::Interface => {
                if resolver.exceeds(Cap::Bases, visited.len()) {
                    break;
                }
                current = base.item.clone();
            }
            _ => return bases,
        }
    }
    Vec::new()
}

/// The names of the methods that are written for `class` itself.
pub(super) fn own_methods(resolver: &mut Resolver<'_>, class: &Item) -> Vec<Name> {
    if class.kind == SymbolKind::Interface {
        return resolver.names(class, Slot::Export);
    }
    let folder = paths::folder_of(&class.path);
    let mut packages = vec![namespace_path("go", folder)];
    if class.path.ends_with("_test.go") {
        packages.push(namespace_path("go", &format!("{folder} test")));
    }
    let mut names = Vec::new();
    for package in packages {
        let key = Key::new(&package, class.name(), Slot::Methods, "");
        for (_, declaration) in resolver.lookup(key).iter() {
            if let Statement::Names(declared) = &declaration.0 {
                names.extend_from_slice(declared);
            }
        }
    }
    names
}

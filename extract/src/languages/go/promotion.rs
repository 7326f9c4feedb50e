//! Interfaces that a struct satisfies with the methods of its embedded fields.

use std::collections::BTreeSet;

use graph::{Name, SymbolKind};
use rustc_hash::FxHashMap;

use super::rules::satisfies;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::Space;
use crate::languages::common::namespace_path;
use crate::link::{Form, Item, Resolver, Value, Values};
use crate::paths;

/// This member gives the interfaces that a struct satisfies and whose first method is promoted. A
/// method of its own brings the others.
pub(super) const PROMOTED_INTERFACES: &str = "<promoted>";

/// The names of the methods that are written for `class` itself.
fn own_methods(resolver: &mut Resolver<'_>, class: &Item) -> Vec<Name> {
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

/// Each name of a promoted method of `value`, with each satisfied interface that requires it.
fn requirements(resolver: &mut Resolver<'_>, value: &Value) -> Vec<(Name, Value)> {
    let mut promoted = BTreeSet::new();
    for embedded in resolver.lineage(&value.item).iter().skip(1) {
        if embedded.item.is_ours() {
            promoted.extend(own_methods(resolver, &embedded.item));
        }
    }
    for name in own_methods(resolver, &value.item) {
        promoted.remove(&name);
    }
    let mut verdicts = FxHashMap::default();
    let mut met = Vec::new();
    for name in promoted {
        let requiring =
            resolver.each_declared(&Item::file(""), Slot::Requirement, &name, Space::Type);
        for interface in requiring.into_iter().flatten() {
            let verdict = verdicts.entry(interface.item.clone());
            if *verdict.or_insert_with(|| satisfies(resolver, value, &interface)) {
                met.push((name.clone(), interface));
            }
        }
    }
    met
}

pub(super) fn interfaces(resolver: &mut Resolver<'_>, value: &Value) -> Values {
    let lineage = resolver.lineage(&value.item);
    let mut found = Vec::new();
    for (name, interface) in requirements(resolver, value) {
        let is_embedded = lineage.iter().any(|base| base.item == interface.item);
        let methods = resolver.names(&interface.item, Slot::Export);
        if !is_embedded && methods.first() == Some(&name) {
            found.push(interface);
        }
    }
    found
}

/// Each promoted method of `class` with the interface method that it implements only there.
pub(super) fn overrides(resolver: &mut Resolver<'_>, class: &Item) -> Vec<(Item, Item)> {
    let value = Value::from(class.clone()).in_form(Form::Instance);
    let lineage = resolver.lineage(class);
    let mut found = Vec::new();
    for (name, interface) in requirements(resolver, &value) {
        // The methods of a struct that satisfies the interface alone have their edges already.
        let is_met_alone = lineage.iter().skip(1).any(|base| {
            base.item.kind != SymbolKind::Interface && satisfies(resolver, base, &interface)
        });
        if is_met_alone {
            continue;
        }
        let required = resolver.inherited(&interface, Slot::Member, &name, Space::Value);
        for method in resolver.inherited(&value, Slot::Member, &name, Space::Value) {
            let pair = |required: &Value| (method.item.clone(), required.item.clone());
            found.extend(required.iter().map(pair));
        }
    }
    found
}

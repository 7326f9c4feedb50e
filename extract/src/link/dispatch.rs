//! Overrides that no definition states: through a mixin, by shape, or by a stored function.

use std::collections::BTreeSet;

use graph::{Name, SymbolKind};

use super::{Form, Item, Resolver, Value, Values};
use crate::declaration::Slot;
use crate::facts::{CONSTRUCTOR, Facts, Reference, Space};

/// A function, and the method, field or variable through which a call may run it.
pub(super) type Override = (Item, Item);

/// Each function of `reference`'s subject, with each field or variable that it is stored in.
pub(super) fn stored_functions(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> Vec<Override> {
    use SymbolKind::{Constant, Field, Method, Property, Variable};
    let values = resolver.evaluate_own(facts, reference.subject, Space::Value);
    let mut functions = resolver.settle(values);
    if functions.is_empty() && resolver.rules.call_space() != Space::Value {
        functions = resolver.evaluate_own(facts, reference.subject, Space::Method);
    }
    functions.retain(Value::is_function);
    if functions.is_empty() {
        return Vec::new();
    }
    let mut places = resolver.evaluate_own(facts, reference.target, Space::Value);
    places.retain(|place| {
        let kind = place.item.kind;
        place.is_symbol() && matches!(kind, Constant | Field | Method | Property | Variable)
    });
    pairs(&functions, &places)
}

/// What the structural `reference` implements, if its language has a rule of its own for that.
pub(super) fn implemented(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> Option<Vec<Item>> {
    let classes = resolver.evaluate_own(facts, reference.target, Space::Type);
    let classes = resolver.settle(classes);
    let rules = resolver.rules;
    rules.implemented(resolver, &classes.first()?.item, &reference.name)
}

/// The methods that a method overrides because its class has the shape of their interface.
pub(super) fn satisfied_methods(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> Vec<Item> {
    let name = &reference.name;
    let family = Item::new("", resolver.rules.prelude().path, SymbolKind::Module);
    let interfaces = resolver.each_declared(&family, Slot::Requirement, name, Space::Type);
    if interfaces.is_empty() {
        return Vec::new();
    }
    let classes = resolver.evaluate_own(facts, reference.target, Space::Type);
    let Some(class) = classes.first() else {
        return Vec::new();
    };
    let id = facts.owner_id(reference.owner);
    let own = Item::new(resolver.path.clone(), id, SymbolKind::Method);
    let mut satisfied = Vec::new();
    for interface in interfaces.into_iter().flatten() {
        let required = required_names(resolver, &interface.item);
        let has_all = required
            .iter()
            .all(|name| !member(resolver, &class.item, name).is_empty());
        if has_all && interface.item != class.item {
            let mut methods = member(resolver, &interface.item, name);
            methods.retain(|method| can_stand_in(resolver, &own, &method.item));
            satisfied.extend(methods.into_iter().map(|method| method.item));
        }
    }
    satisfied
}

/// Whether `method` needs no more arguments than a call of `declared` can give, as far as is known.
fn can_stand_in(resolver: &mut Resolver<'_>, method: &Item, declared: &Item) -> bool {
    match (resolver.arity(method), resolver.arity(declared)) {
        (Some((needed, _)), Some((_, given))) => needed <= given,
        _ => true,
    }
}

/// The methods that `class` takes from one of its `bases` in place of those of another.
pub(super) fn mixed_in(resolver: &mut Resolver<'_>, class: &Item, bases: &[Item]) -> Vec<Override> {
    let mut shared = names_beside_main_base(resolver, bases);
    // A method of the class itself has its own edges, and no call is dispatched to a constructor.
    for name in resolver.names(class, Slot::Methods).iter() {
        shared.remove(name);
    }
    shared.retain(|name| {
        !matches!(
            &**name,
            CONSTRUCTOR | "__init__" | "__new__" | "constructor"
        )
    });

    let mut overrides = Vec::new();
    for name in shared {
        resolver.refuel();
        let chosen = member(resolver, class, &name);
        for base in bases {
            let inherited = member(resolver, base, &name);
            let is_chosen = |one: &Value| chosen.iter().any(|it| it.item == one.item);
            if inherited.iter().any(is_chosen) {
                continue;
            }
            for (method, hidden) in pairs(&chosen, &inherited) {
                let is_overloaded = chosen.len() > 1 || inherited.len() > 1;
                let fits = !is_overloaded || resolver.arity(&method) == resolver.arity(&hidden);
                if fits && !is_inherited_by(resolver, &hidden, &method) {
                    overrides.push((method, hidden));
                }
            }
        }
    }
    overrides
}

/// The names of the methods that come with `bases`, but for those of the base with most ancestors.
///
/// Two bases can share only such a name. Asking the main base for its list would have each of its
/// heirs linked again whenever it gains any method.
fn names_beside_main_base(resolver: &mut Resolver<'_>, bases: &[Item]) -> BTreeSet<Name> {
    let lineages: Vec<_> = bases.iter().map(|base| resolver.lineage(base)).collect();
    let Some(main) = lineages.iter().max_by_key(|lineage| lineage.len()) else {
        return BTreeSet::new();
    };
    let mut names = BTreeSet::new();
    for ancestor in lineages.iter().flatten() {
        let is_of_main = main.iter().any(|class| class.item == ancestor.item);
        if ancestor.item.is_ours() && !is_of_main {
            names.extend(resolver.names(&ancestor.item, Slot::Methods));
        }
    }
    names
}

/// Whether the class of `method` inherits `hidden`, and so has the edge between them already.
fn is_inherited_by(resolver: &mut Resolver<'_>, hidden: &Item, method: &Item) -> bool {
    let class_of = |member: &Item| {
        let (class, _) = member.id.rsplit_once('.').unwrap_or_default();
        Item::new(member.path.clone(), class, SymbolKind::Class)
    };
    let wanted = class_of(hidden).node();
    let lineage = resolver.lineage(&class_of(method));
    lineage.iter().any(|class| class.item.node() == wanted)
}

/// The methods that a type must have to satisfy `interface`. These are all of its methods, unless
/// it lists those that aren't optional.
fn required_names(resolver: &mut Resolver<'_>, interface: &Item) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    for ancestor in resolver.lineage(interface) {
        names.extend(resolver.names(&ancestor.item, Slot::Requirement));
    }
    if names.is_empty() {
        return method_names(resolver, interface);
    }
    names
}

/// The names of the methods that `class` has or inherits.
fn method_names(resolver: &mut Resolver<'_>, class: &Item) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    for ancestor in resolver.lineage(class) {
        if ancestor.item.is_ours() {
            names.extend(resolver.names(&ancestor.item, Slot::Methods));
        }
    }
    names
}

/// The definitions that `name` means on a value of the type `class`.
fn member(resolver: &mut Resolver<'_>, class: &Item, name: &str) -> Values {
    let instance = Value::from(class.clone()).in_form(Form::Instance);
    let mut members = resolver.members(vec![instance], name, resolver.rules.call_space());
    members.retain(Value::is_symbol);
    members
}

fn pairs(functions: &[Value], overridden: &[Value]) -> Vec<Override> {
    let mut all = Vec::new();
    for function in functions {
        for other in overridden {
            all.push((function.item.clone(), other.item.clone()));
        }
    }
    all
}

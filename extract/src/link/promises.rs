//! The places that work only while a type has certain members, though they don't name them.

use graph::{EdgeKind, Name, NodeId, SymbolKind};
use rustc_hash::FxHashMap;

use super::dispatch::mixed_in;
use super::targets::meaning_of;
use super::{Cache, Declarations, Form, Item, Resolver, Rules, Values};
use crate::declaration::{Key, Slot};
use crate::facts::{ExprId, Facts, Reference, Space, Usage};

/// A place that takes one type for another: the head of a class or an `impl` block, or a value
/// that has the shape of the interface that it is used as.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Promise {
    /// The symbol or file that it is written in.
    pub from: NodeId,
    /// Its line.
    pub line: u32,
    /// The names of the types that it is about, which tell it from others in `from`.
    pub types: Vec<Name>,
    /// The members that keep it.
    pub duties: Vec<Duty>,
}

/// A member that a type must have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Duty {
    /// Its name.
    pub name: Name,
    /// The type's member.
    pub member: NodeId,
    /// The declaration that asks for it, unless that is of the standard library.
    pub required_by: Option<NodeId>,
}

/// The head of a class or an `impl` block.
#[derive(Default)]
struct Head<'a> {
    bases: Vec<&'a Reference>,
    /// The references by which its members name what they override.
    overrides: Vec<&'a Reference>,
}

/// The promises of the source file at `path`.
pub(crate) fn promises_of(
    declarations: &dyn Declarations,
    cache: &mut Cache,
    rules: &'static dyn Rules,
    path: &Name,
    facts: &Facts,
) -> Vec<Promise> {
    let mut resolver = Resolver::new(declarations, cache, rules, path);
    let mut promises = Vec::new();
    for head in heads(facts) {
        promises.extend(promise_of_head(&mut resolver, facts, &head));
    }
    for reference in &facts.references {
        if reference.usage == Usage::Conversion {
            resolver.refuel();
            promises.extend(promise_of_conversion(&mut resolver, facts, reference));
        }
    }
    promises
}

fn heads(facts: &Facts) -> Vec<Head<'_>> {
    let mut heads = Vec::<Head<'_>>::new();
    // A member belongs to the latest head that was written in its parent.
    let mut latest = FxHashMap::default();
    for reference in &facts.references {
        let is_base = matches!(reference.kind, EdgeKind::Extends | EdgeKind::Implements);
        if is_base && reference.usage == Usage::Written {
            let is_impl_block = reference.subject != ExprId::UNKNOWN;
            if is_impl_block || !latest.contains_key(&reference.owner) {
                latest.insert(reference.owner, heads.len());
                heads.push(Head::default());
            }
            heads[latest[&reference.owner]].bases.push(reference);
        } else if let Some(member) = facts.owner(reference.owner)
            && is_override(reference, member.kind)
            && let Some(position) = latest.get(&member.parent)
        {
            heads[*position].overrides.push(reference);
        }
    }
    heads
}

fn is_override(reference: &Reference, member: SymbolKind) -> bool {
    match reference.usage {
        Usage::Written => reference.kind == EdgeKind::Overrides,
        // The types and constants of an `impl` block name those of the trait in this way.
        Usage::Binding => matches!(member, SymbolKind::Type | SymbolKind::Constant),
        _ => false,
    }
}

fn is_abstract(resolver: &mut Resolver<'_>, item: &Item) -> bool {
    let key = Key::new(&item.path, &item.id, Slot::Abstract, "");
    !resolver.lookup(key).is_empty()
}

/// The types that the expression `id` names.
fn types_named(resolver: &mut Resolver<'_>, facts: &Facts, id: ExprId, space: Space) -> Values {
    resolver.refuel();
    let values = resolver.evaluate_own(facts, id, space);
    resolver.settle(values)
}

fn promise_of_head(resolver: &mut Resolver<'_>, facts: &Facts, head: &Head<'_>) -> Option<Promise> {
    let first = head.bases.first()?;
    let from = NodeId::new(resolver.path.clone(), facts.owner_id(first.owner));
    if let Some(owner) = facts.owner(first.owner) {
        let class = Item::new(from.path.clone(), owner.id.clone(), owner.kind);
        if owner.kind == SymbolKind::Interface || is_abstract(resolver, &class) {
            return None;
        }
    }
    let subjects = types_named(resolver, facts, first.subject, Space::Type);
    let subject_names = subjects.iter().map(|subject| subject.item.name().into());
    let base_names = head.bases.iter().map(|base| base.name.clone());
    let types = subject_names.chain(base_names).collect();

    let outside = outside_bases(resolver, facts, head);
    let mut duties = Vec::new();
    for overrides in head.overrides.chunk_by(|a, b| a.owner == b.owner) {
        duties.extend(duty_of(resolver, facts, overrides, &outside));
    }
    if let Some(owner) = facts.owner(first.owner)
        && owner.kind.is_type()
        && !outside.has_superclass
    {
        let class = Item::new(from.path.clone(), owner.id.clone(), owner.kind);
        duties.extend(inherited_duties(resolver, facts, head, &class));
    }
    Some(Promise {
        from,
        line: first.line,
        types,
        duties,
    })
}

/// The duties that `class` meets with what it inherits from another of its bases.
fn inherited_duties(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    head: &Head<'_>,
    class: &Item,
) -> Vec<Duty> {
    let mut bases = Vec::new();
    for base in &head.bases {
        let types = types_named(resolver, facts, base.target, base.space).into_iter();
        bases.extend(types.map(|base| base.item).filter(Item::is_ours));
    }
    let mut duties = Vec::new();
    for (method, declared) in mixed_in(resolver, class, &bases) {
        if is_abstract(resolver, &declared) && !is_abstract(resolver, &method) {
            duties.push(Duty {
                name: method.name().into(),
                member: method.node(),
                required_by: Some(declared.node()),
            });
        }
    }
    duties
}

/// The types from outside the repository that a head builds on.
struct OutsideBases {
    names: Vec<Name>,
    /// Whether it extends such a class, which may have any member that the other bases ask for.
    has_superclass: bool,
}

fn outside_bases(resolver: &mut Resolver<'_>, facts: &Facts, head: &Head<'_>) -> OutsideBases {
    let mut names = Vec::new();
    for base in &head.bases {
        let types = types_named(resolver, facts, base.target, base.space);
        let Some(ours) = types.iter().find(|one| one.item.is_ours()) else {
            if base.kind == EdgeKind::Extends {
                return OutsideBases {
                    names: vec![base.name.clone()],
                    has_superclass: true,
                };
            }
            names.push(base.name.clone());
            continue;
        };
        let lineage = resolver.lineage(&ours.item);
        let outside = lineage.iter().filter(|ancestor| !ancestor.item.is_ours());
        names.extend(outside.map(|ancestor| Name::from(ancestor.item.name())));
    }
    OutsideBases {
        names,
        has_superclass: false,
    }
}

/// The duty of the member that makes the references `overrides`, if nothing can stand in for it.
fn duty_of(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    overrides: &[&Reference],
    outside: &OutsideBases,
) -> Option<Duty> {
    let first = overrides.first()?;
    let member = NodeId::new(resolver.path.clone(), facts.owner_id(first.owner));
    let mut overridden = Vec::new();
    for reference in overrides {
        resolver.refuel();
        if reference.usage == Usage::Binding {
            for space in [Space::Type, Space::Value] {
                let values = resolver.evaluate_own(facts, reference.target, space);
                overridden.extend(values.into_iter().map(|value| value.item));
            }
        } else {
            let targets = meaning_of(resolver, facts, reference, &member).targets;
            overridden.extend(targets.into_iter().map(|target| target.item));
        }
    }
    overridden.retain(Item::is_ours);
    let is_required = if overridden.is_empty() {
        let asks_for_it = |(base, members): &(&str, &[&str])| {
            outside.names.iter().any(|name| name == base) && members.contains(&&*first.name)
        };
        resolver.rules.required_members().iter().any(asks_for_it)
    } else {
        !outside.has_superclass && overridden.iter().all(|item| is_abstract(resolver, item))
    };
    is_required.then(|| Duty {
        name: first.name.clone(),
        member,
        required_by: overridden.first().map(Item::node),
    })
}

/// What it takes for the value that is `reference`'s subject to be used as its target, if that is a
/// value of an interface.
pub(super) fn promise_of_conversion(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> Option<Promise> {
    let mut only_value = |id| {
        let values = resolver.evaluate_own(facts, id, Space::Value);
        let [value] = resolver.settle(values).try_into().ok()?;
        value.item.is_ours().then_some(value)
    };
    let given = only_value(reference.subject)?;
    if given.form != Form::Instance {
        return None;
    }
    let wanted = only_value(reference.target)?;
    if wanted.item.kind != SymbolKind::Interface || wanted.item == given.item {
        return None;
    }
    let mut duties = Vec::new();
    for interface in resolver.lineage(&wanted.item) {
        let interface = interface.in_form(Form::Instance);
        // Go lists an interface's methods in the first slot, and TypeScript in the second.
        let lists =
            [Slot::Export, Slot::Requirement].map(|slot| resolver.names(&interface.item, slot));
        for name in lists.concat() {
            let members = resolver.inherited(&given, Slot::Member, &name, Space::Value);
            let declared = resolver.inherited(&interface, Slot::Member, &name, Space::Value);
            duties.extend(members.first().map(|member| Duty {
                name,
                member: member.item.node(),
                required_by: declared.first().map(|method| method.item.node()),
            }));
        }
    }
    Some(Promise {
        from: NodeId::new(resolver.path.clone(), facts.owner_id(reference.owner)),
        line: reference.line,
        types: vec![given.item.name().into(), wanted.item.name().into()],
        duties,
    })
}

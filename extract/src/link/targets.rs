//! The definitions that one reference leads to.

use graph::{Confidence, EdgeKind, NodeId, SymbolKind};

use super::{Form, Item, Resolver, Value, Values, merge};
use crate::facts::{CALL, Expr, Facts, Reference, Space, Usage};

/// The far end of an edge.
#[derive(Clone)]
pub(crate) struct Target {
    pub item: Item,
    pub kind: EdgeKind,
    pub confidence: Confidence,
    pub is_other_build: bool,
}

/// What a reference turned out to mean.
#[derive(Default)]
pub(super) struct Meaning {
    /// These may be of the standard library.
    pub targets: Vec<Target>,
    /// Whether it means anything at all, though that may be a module or a value with no symbol.
    pub is_known: bool,
}

fn is_definition(value: &Value) -> bool {
    value.is_symbol() && value.item.kind != SymbolKind::Module
}

pub(super) fn meaning_of(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
    from: &NodeId,
) -> Meaning {
    let mut values = resolver.evaluate_own(facts, reference.target, reference.space);
    let is_known = !values.is_empty();
    let mut called_objects = Vec::new();
    if reference.kind == EdgeKind::Calls && reference.usage != Usage::Implicit {
        called_objects = call_methods(resolver, &values);
    }
    values.retain(is_definition);
    let mut dormant = take_other_builds(resolver, &mut values, from);
    let is_in_other_build = !dormant.is_empty() && resolver.is_dormant(&referrer(from));
    let is_doubtful = values.len() > 1
        || is_in_other_build
        || matches!(reference.usage, Usage::Guess | Usage::Implicit);

    dormant.extend(take_unlikely(resolver, &mut values));

    let mut targets = Vec::new();
    for value in merge(suiting(resolver, facts, reference, values), called_objects) {
        let is_inferred = is_doubtful || value.is_inferred;
        targets.push(target(reference, value, is_inferred));
    }
    for value in suiting(resolver, facts, reference, dormant) {
        targets.push(Target {
            is_other_build: true,
            ..target(reference, value, true)
        });
    }
    if reference.kind == EdgeKind::Implements && resolver.rules.lists_bases_alike() {
        for base in &mut targets {
            if base.item.kind == SymbolKind::Class {
                base.kind = EdgeKind::Extends;
            }
        }
    }
    Meaning { targets, is_known }
}

fn target(reference: &Reference, value: Value, is_inferred: bool) -> Target {
    // A field's copy of its initialiser only mentions what that calls.
    let runs_accessor = value.item.kind == SymbolKind::Property
        && reference.kind == EdgeKind::References
        && matches!(reference.usage, Usage::Written);
    Target {
        item: value.item,
        kind: if runs_accessor {
            EdgeKind::Calls
        } else {
            reference.kind
        },
        confidence: if is_inferred {
            Confidence::Inferred
        } else {
            Confidence::Exact
        },
        is_other_build: false,
    }
}

/// What an edge of the reference's kind can end at, given the definitions that it names.
fn suiting(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
    mut values: Values,
) -> Values {
    use SymbolKind::{Field, Property};
    if values.is_empty() {
        return values;
    }
    match reference.kind {
        EdgeKind::Calls if reference.usage == Usage::Implicit => {
            values.retain(|value| value.is_function() || value.item.kind == Property);
        }
        // A call of a variable also reaches the function that it holds.
        EdgeKind::Calls => {
            let held = resolver.settle(values.clone()).into_iter();
            values = merge(values, held.filter(is_definition));
            // A call of a local has that local as its callee, as it has for a compiler. The place
            // where the local got the function is a reference.
            if let Some(Expr::Local(held)) = facts.expr(reference.target)
                && !matches!(facts.expr(*held), Some(Expr::HandedOver(_)))
            {
                values.retain(|value| !value.is_function());
            }
        }
        EdgeKind::Extends | EdgeKind::Implements => {
            let types = resolver.settle(values.clone());
            if types.iter().any(Value::is_symbol) {
                values = types.into_iter().filter(Value::is_symbol).collect();
            }
        }
        EdgeKind::Overrides => values.retain(|value| {
            value.item.kind.is_function() || matches!(value.item.kind, Property | Field)
        }),
        EdgeKind::Imports | EdgeKind::References => {}
    }
    values
}

/// The methods that run if one of `callees` is an object, such as Python's `__call__`.
fn call_methods(resolver: &mut Resolver<'_>, callees: &Values) -> Values {
    let may_be_object = |callee: &Value| callee.form == Form::Instance || callee.is_indirect();
    if !callees.iter().any(may_be_object) {
        return Vec::new();
    }
    let mut objects = resolver.settle(callees.clone());
    objects.retain(|object| object.form == Form::Instance && object.item.is_ours());
    let methods = resolver.members(objects, CALL, Space::Method).into_iter();
    let methods = methods.filter(|method| method.is_function() && method.item.is_ours());
    methods.map(|method| method.inferred_if(true)).collect()
}

/// Of definitions for different platforms, leaves those of the usual build in `values` if `from`
/// is in it too, and returns the others.
fn take_other_builds(resolver: &mut Resolver<'_>, values: &mut Values, from: &NodeId) -> Values {
    let marks_all = resolver.rules.marks_all_other_builds();
    if values.len() < 2 && !marks_all {
        return Vec::new();
    }
    let (dormant, active): (Values, Values) = values
        .iter()
        .cloned()
        .partition(|value| resolver.is_dormant(&value.item));
    if dormant.is_empty() || active.is_empty() && !marks_all {
        return Vec::new();
    }
    // The mark is kept for a whole file, so one dormant function must not take it from the others.
    let judged = if marks_all && !active.is_empty() {
        Item::file(from.path.clone())
    } else {
        referrer(from)
    };
    if resolver.is_dormant(&judged) {
        return Vec::new();
    }
    *values = active;
    dormant
}

fn referrer(from: &NodeId) -> Item {
    Item::new(from.path.clone(), from.symbol.clone(), SymbolKind::Function)
}

/// Takes out of `values` those that the usual build most likely lacks, unless it lacks them all.
fn take_unlikely(resolver: &mut Resolver<'_>, values: &mut Values) -> Values {
    if values.len() < 2 {
        return Vec::new();
    }
    let rules = resolver.rules;
    let (unlikely, likely): (Values, Values) = values
        .iter()
        .cloned()
        .partition(|value| rules.is_unlikely(resolver, &value.item));
    if likely.is_empty() {
        return Vec::new();
    }
    *values = likely;
    unlikely
}

//! Uses that a compiler rejects, though linking finds something for them to mean.

use graph::{EdgeKind, SymbolKind};

use super::origin::{bases_of, named_part};
use super::{Resolver, Value};
use crate::declaration::Slot;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Facts, Reference, Space, Usage};

/// Whether `reference` is a call that no overload can take. Linking settles for the only overload
/// with so many parameters, or for the class in place of a constructor.
pub(super) fn fits_no_overload(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> bool {
    let called = match facts.expr(reference.target) {
        Some(Expr::First(options)) => options.first().and_then(|first| facts.expr(*first)),
        other => other,
    };
    let Some(Expr::Overload(callee, arguments)) = called else {
        return false;
    };
    let is_required = reference.usage == Usage::Written || is_constructor(resolver, facts, *callee);
    if reference.kind != EdgeKind::Calls || !is_required {
        return false;
    }
    let overloads = resolver.evaluate_own(facts, *callee, resolver.rules.call_space());
    if overloads.is_empty() {
        // A class with no constructor can be made without arguments.
        return !arguments.is_empty();
    }
    let mut given = Vec::new();
    for argument in arguments {
        let values = resolver.evaluate_own(facts, *argument, Space::Value);
        given.push(resolver.settle(values));
    }
    let mut overloads = overloads.into_iter();
    overloads.all(|overload| overload.is_function() && !resolver.can_take(overload, &given))
}

/// Whether `callee` stands for the constructors of a class that is known.
fn is_constructor(resolver: &mut Resolver<'_>, facts: &Facts, callee: ExprId) -> bool {
    let Some(Expr::Member(class, name)) = facts.expr(callee) else {
        return false;
    };
    if name != CONSTRUCTOR {
        return false;
    }
    let classes = resolver.evaluate_own(facts, *class, Space::Value);
    classes.iter().any(|class| class.item.is_ours())
}

/// Whether `reference` is a member of a value that may be of several types, one of which lacks it.
pub(super) fn is_missing_on_some_type(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> bool {
    if reference.usage != Usage::Written || reference.kind == EdgeKind::Overrides {
        return false;
    }
    let Some(expr @ (Expr::Member(_, name) | Expr::Path(_, name))) =
        named_part(facts, reference.target)
    else {
        return false;
    };
    let bases = bases_of(resolver, facts, expr).unwrap_or_default();
    let lacks_it = |base: &Value| {
        base.item.is_ours()
            && resolver
                .members(vec![base.clone()], name, reference.space)
                .is_empty()
    };
    bases.len() > 1 && bases.iter().any(lacks_it)
}

/// Whether an item of an `impl` block is none of its trait's own. Linking also finds those of other
/// traits that the trait's values have.
pub(super) fn is_missing_on_trait(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> bool {
    let Some(Expr::Path(holder, name)) = facts.expr(reference.target) else {
        return false;
    };
    if reference.usage != Usage::Binding {
        return false;
    }
    let holders = resolver.evaluate_own(facts, *holder, Space::Type);
    let [Value { item, .. }] = &holders[..] else {
        return false;
    };
    let lacks_it = |space| resolver.declared(item, Slot::Member, name, space).is_none();
    item.kind == SymbolKind::Trait
        && item.is_ours()
        && [Space::Type, Space::Value].into_iter().all(lacks_it)
}

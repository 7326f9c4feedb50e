//! What can still be said of a name that resolves to nothing.

use graph::{Name, Origin};

use super::{Form, Resolver, Value, Values};
use crate::declaration::{Key, Slot};
use crate::facts::{Expr, ExprId, Facts, Reference, Space};
use crate::paths;

/// The expression that holds the last name of `id`, without the arguments that it is given.
pub(super) fn named_part(facts: &Facts, mut id: ExprId) -> Option<&Expr> {
    // An operand comes before its expression, so this ends.
    loop {
        id = match facts.expr(id)? {
            Expr::Overload(inner, _) | Expr::Applied(inner, _) | Expr::Gated(inner, _) => *inner,
            Expr::AsType(inner) | Expr::Unique(inner) | Expr::Labelled(inner, ..) => *inner,
            Expr::First(options) | Expr::Either(options) => *options.last()?,
            named => return Some(named),
        };
    }
}

/// The values of which `expr` is a member, if it is one.
pub(super) fn bases_of(resolver: &mut Resolver<'_>, facts: &Facts, expr: &Expr) -> Option<Values> {
    let bases = match expr {
        Expr::Member(base, _) | Expr::MethodsAt { receiver: base, .. } => {
            resolver.evaluate_own(facts, *base, Space::Value)
        }
        Expr::Path(base, _) => resolver.evaluate_own(facts, *base, Space::Type),
        Expr::Search(search) => resolver.evaluate_own(facts, search.receiver?, Space::Value),
        _ => return None,
    };
    Some(resolver.settle(bases))
}

/// Where the name of `reference` comes from. `None` if it is known to be no definition.
pub(super) fn origin_of(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
    is_call: bool,
) -> Option<Origin> {
    let unexplained = if reference.is_member {
        Origin::Member
    } else {
        Origin::Name
    };
    // The name means one of several definitions, whatever its receiver is.
    if let Some(Expr::Unique(tied)) = facts.expr(reference.target)
        && !resolver.evaluate_own(facts, *tied, Space::Value).is_empty()
    {
        return Some(Origin::Name);
    }
    let Some(expr) = named_part(facts, reference.target) else {
        return Some(unexplained);
    };
    let Some(bases) = bases_of(resolver, facts, expr) else {
        return Some(missing_module(resolver, facts, expr).unwrap_or(unexplained));
    };
    let Some(first) = bases.first() else {
        return Some(missing_module(resolver, facts, expr).unwrap_or(unexplained));
    };
    let is_standard = |base: &Value| !base.item.is_ours() && !base.item.is_type_parameter();
    if first.item.is_module() && !first.item.is_namespace() && is_standard(first) {
        return None;
    }
    if first.item.is_module() {
        return Some(Origin::Name);
    }
    if bases.iter().all(is_standard) {
        return is_call.then_some(Origin::Outside);
    }
    if first.form == Form::Super && has_outside_base(resolver, first) {
        return None;
    }
    if !is_call && is_attribute(resolver, first, &reference.name) {
        return None;
    }
    Some(Origin::Member)
}

/// Where the original name of an import under an alias comes from. `None` if it leads somewhere.
pub(super) fn of_renamed(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> Option<Origin> {
    for space in [Space::Value, Space::Type, Space::Method] {
        let meanings = resolver.evaluate_own(facts, reference.target, space);
        if !meanings.is_empty() {
            return None;
        }
    }
    match origin_of(resolver, facts, reference, false)? {
        // The last part of an import's path is no member of a value.
        Origin::Member => Some(Origin::Name),
        origin => Some(origin),
    }
}

/// Whether the class of `value` names a base that the repository doesn't define.
fn has_outside_base(resolver: &mut Resolver<'_>, value: &Value) -> bool {
    let bases = resolver.each_declared(&value.item, Slot::Bases, "", Space::Type);
    let is_outside = |meanings: &Values| meanings.iter().all(|base| !base.item.is_ours());
    bases.iter().any(is_outside)
}

/// Whether a method assigns `name` to such a value, which makes it no symbol.
fn is_attribute(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> bool {
    if value.form != Form::Instance {
        return false;
    }
    resolver.lineage(&value.item).iter().any(|class| {
        let key = Key::new(&class.item.path, &class.item.id, Slot::Assigned, name);
        !resolver.lookup(key).is_empty()
    })
}

/// The origin of `expr` if it starts at a module that the repository doesn't have.
fn missing_module(resolver: &mut Resolver<'_>, facts: &Facts, expr: &Expr) -> Option<Origin> {
    let mut expr = expr;
    let mut is_of_instance = false;
    loop {
        let inner = match expr {
            Expr::Member(base, _) | Expr::Path(base, _) => *base,
            // What a value of an outside type holds can be of any type.
            Expr::Instance(class) if !is_of_instance => {
                is_of_instance = true;
                *class
            }
            Expr::Local(held) => *held,
            _ => return None,
        };
        expr = named_part(facts, inner)?;
        if let Expr::Import(specifier) = expr {
            if !resolver.evaluate_own(facts, inner, Space::Type).is_empty() {
                return None;
            }
            if is_of_instance {
                return Some(Origin::Outside);
            }
            return Some(Origin::Module(last_part(specifier)));
        }
    }
}

/// The name that a module's specifier ends with, such as `tax` for `@/lib/tax.js` or `lib.tax`.
pub(super) fn last_part(specifier: &str) -> Name {
    if specifier.contains('/') {
        return paths::without_extension(paths::file_name(specifier)).into();
    }
    specifier
        .rsplit(['.', ':'])
        .next()
        .unwrap_or_default()
        .into()
}

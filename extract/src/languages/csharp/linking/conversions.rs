//! Whether a value converts to a type by itself.
//!
//! Of most outside types only the name is known, so an answer may be a guess.

use graph::{Name, SymbolKind};

use super::types::{
    comparable, delegate_of, first_or_unknown, held, is_array, is_number, is_record, is_span,
    is_undescribed, is_unknown, is_value_type, item_of, outside_name, signature_of, supertypes,
    widens,
};
use crate::declaration::{Key, Passing, Slot, Statement};
use crate::facts::{FUNCTION, Space};
use crate::languages::csharp::vocabulary::{
    ASYNC_RESULT, COLLECTION, CONVERSIONS, INTEGER, LAMBDA, REFERENCE_TYPE, STATEMENT_LAMBDA,
    STRING, TYPELESS, VARIANCE, VOID, looks_like_an_interface,
};
use crate::link::{Form, Item, NULL, Resolver, Value};

/// How sure it is that something holds, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    /// Only a relation between outside types could make it hold, and their names suggest none.
    Unlikely,
    Maybe,
    Yes,
}

impl Fit {
    fn yes_if(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

pub(super) fn is_lambda(value: &Value) -> bool {
    matches!(outside_name(value), LAMBDA | STATEMENT_LAMBDA)
}

/// Whether the two are of one type.
pub(super) fn identity(left: &Value, right: &Value) -> Fit {
    if is_unknown(left) || is_unknown(right) {
        return Fit::Maybe;
    }
    if left.item != right.item && !(is_record(left) && is_record(right)) {
        return Fit::No;
    }
    // A type that is named from inside itself has no type arguments.
    if left.item.is_type_parameter() || left.arguments.is_none() || right.arguments.is_none() {
        return Fit::Yes;
    }
    if left.arguments().len() != right.arguments().len() {
        return Fit::No;
    }
    let each = (0..left.arguments().len()).map(|at| identity(&held(left, at), &held(right, at)));
    each.min().unwrap_or(Fit::Yes)
}

/// Whether one of the two methods would override or hide the other.
pub(super) fn have_same_parameters(
    resolver: &mut Resolver<'_>,
    left: &Value,
    right: &Value,
) -> bool {
    let left_shape = shape_of(resolver, left);
    if left.item == right.item || left_shape != shape_of(resolver, right) {
        return left.item == right.item;
    }
    let left = comparable_parameters(resolver, left);
    let right = comparable_parameters(resolver, right);
    left.iter()
        .zip(&right)
        .all(|(left, right)| identity(left, right) != Fit::No)
}

/// The number of the type parameters of `method`, and whether each parameter is a reference.
fn shape_of(resolver: &mut Resolver<'_>, method: &Value) -> Option<(usize, Vec<bool>)> {
    let signature = signature_of(resolver, &method.item)?;
    let passings = signature.parameters.iter();
    let references =
        passings.map(|(_, passing)| matches!(passing, Passing::In | Passing::Ref | Passing::Out));
    Some((
        resolver.names(&method.item, Slot::Generics).len(),
        references.collect(),
    ))
}

/// The parameters of `method`, with its own type parameters named by their positions.
fn comparable_parameters(resolver: &mut Resolver<'_>, method: &Value) -> Vec<Value> {
    let mut bindings = Vec::new();
    for (position, name) in resolver
        .names(&method.item, Slot::Generics)
        .into_iter()
        .enumerate()
    {
        let numbered = Value::from(Item::type_parameter(&position.to_string().into()));
        bindings.push((name, vec![numbered.in_form(Form::Instance)]));
    }
    bindings.extend(resolver.bindings_of(method));
    let declared = resolver.parameters(&method.item).into_iter();
    declared
        .map(|it| comparable(&resolver.substitute(it, &bindings)))
        .collect()
}

/// Whether `from` converts to the type of `to` by itself, in any way.
pub(super) fn conversion(resolver: &mut Resolver<'_>, from: &Value, to: &Value) -> Fit {
    let built_in = built_in_conversion(resolver, from, to);
    if built_in >= Fit::Maybe {
        return built_in;
    }
    let mut operators = Vec::new();
    for class in [from, to] {
        let declared =
            resolver.each_declared(&class.item, Slot::Signature, CONVERSIONS, Space::Value);
        let bindings = resolver.bindings_of(class);
        operators.extend(
            declared
                .into_iter()
                .flat_map(|it| resolver.substitute(it, &bindings)),
        );
    }
    let mut best = built_in;
    for operator in operators {
        let takes = built_in_conversion(resolver, from, &held(&operator, 1));
        let gives = built_in_conversion(resolver, &held(&operator, 0), to);
        best = best.max(takes.min(gives));
    }
    best
}

fn built_in_conversion(resolver: &mut Resolver<'_>, from: &Value, to: &Value) -> Fit {
    if is_unknown(from) || is_unknown(to) || !resolver.step() {
        return Fit::Maybe;
    }
    let is_to_nullable = outside_name(to) == "Nullable";
    match outside_name(from) {
        TYPELESS => Fit::Yes,
        NULL if is_undescribed(resolver, to) && !is_reference_by_name(to) => Fit::Maybe,
        NULL => Fit::yes_if(is_to_nullable || !is_value_type(to)),
        LAMBDA | STATEMENT_LAMBDA => lambda_conversion(resolver, from, to),
        "Nullable" if is_to_nullable => built_in_conversion(resolver, &held(from, 0), &held(to, 0)),
        _ if is_to_nullable => built_in_conversion(resolver, from, &held(to, 0)),
        COLLECTION => match item_of(resolver, to) {
            Some(_) if outside_name(to) == STRING => Fit::No,
            Some(_) if from.arguments.is_none() => Fit::Yes,
            Some(item) => conversion(resolver, &held(from, 0), &first_or_unknown(&item)),
            None if is_undescribed(resolver, to) => Fit::Maybe,
            None => Fit::No,
        },
        INTEGER if is_number(to) => Fit::yes_if(outside_name(to) != "Char"),
        // Zero converts to any enum.
        INTEGER if to.item.kind == SymbolKind::Enum => Fit::Unlikely,
        INTEGER => {
            let integer = resolver.standard("Int32");
            subtyping(resolver, &integer, to)
        }
        _ if widens(from, to) => Fit::Yes,
        _ if is_record(from) && is_record(to) && from.arguments().len() == to.arguments().len() => {
            let positions = 0..from.arguments().len();
            let each = positions.map(|at| conversion(resolver, &held(from, at), &held(to, at)));
            each.min().unwrap_or(Fit::Yes)
        }
        _ => subtyping(resolver, from, to),
    }
}

/// Whether the name of the outside type of `value` says that it is no struct.
fn is_reference_by_name(value: &Value) -> bool {
    let name = outside_name(value);
    looks_like_an_interface(name) || name.ends_with("Exception")
}

fn lambda_conversion(resolver: &mut Resolver<'_>, lambda: &Value, to: &Value) -> Fit {
    let Some(delegate) = delegate_of(to) else {
        return match outside_name(to) {
            // These take a lambda only if it has a type of its own, and no delegate is offered.
            "Object" | "Delegate" | "Expression" | "LambdaExpression" => Fit::Unlikely,
            _ if is_undescribed(resolver, to) && !is_reference_by_name(to) => Fit::Maybe,
            _ => Fit::No,
        };
    };
    let count = lambda.arguments().len();
    let differs = |at| identity(&held(lambda, at), &held(&delegate, at)) == Fit::No;
    if count != delegate.arguments().len() || (1..count).any(differs) {
        return Fit::No;
    }
    let given = held(lambda, 0);
    let wanted = held(&delegate, 0);
    match (outside_name(&given), outside_name(&wanted)) {
        (VOID, VOID) => Fit::Yes,
        (ASYNC_RESULT, VOID) if outside_name(&held(&given, 0)) == VOID => Fit::Yes,
        (_, VOID) => Fit::yes_if(outside_name(lambda) == STATEMENT_LAMBDA),
        (VOID, _) => Fit::No,
        // An async lambda makes whichever kind of task is wanted.
        (ASYNC_RESULT, "Task" | "ValueTask") => {
            let is_void = outside_name(&held(&given, 0)) == VOID;
            if wanted.arguments.is_none() {
                return Fit::yes_if(is_void || outside_name(lambda) == STATEMENT_LAMBDA);
            }
            if is_void {
                return Fit::No;
            }
            conversion(resolver, &held(&given, 0), &held(&wanted, 0))
        }
        _ => conversion(resolver, &given, &wanted),
    }
}

/// Whether `from` is of the type of `to`, or of one that derives from it.
pub(super) fn subtyping(resolver: &mut Resolver<'_>, from: &Value, to: &Value) -> Fit {
    let same = identity(from, to);
    if same != Fit::No || !resolver.step() {
        return same;
    }
    match outside_name(to) {
        "Object" => return Fit::yes_if(!is_span(from)),
        "Delegate" if from.item.is_standard(FUNCTION) => return Fit::Yes,
        "Enum" if from.item.kind == SymbolKind::Enum => return Fit::Yes,
        "ValueType" if is_value_type(from) => return Fit::yes_if(outside_name(from) != "Nullable"),
        REFERENCE_TYPE => return Fit::yes_if(!is_value_type(from)),
        _ => {}
    }
    let supertypes = supertypes(resolver, from);
    if let Some(base) = supertypes.iter().find(|base| base.item == to.item) {
        return variant_conversion(resolver, base, to);
    }
    if outside_name(to).is_empty() {
        return Fit::No;
    }
    let each = supertypes
        .iter()
        .map(|base| guess_subtyping(resolver, base, to));
    each.max().unwrap_or(Fit::No)
}

/// Whether the type of `from` may derive from the outside type of `to`, going by their names.
fn guess_subtyping(resolver: &mut Resolver<'_>, from: &Value, to: &Value) -> Fit {
    let derived = outside_name(from);
    let base = outside_name(to);
    let is_sealed = is_value_type(to) || is_array(to) || base == STRING || base.starts_with('<');
    if derived.is_empty() || derived.starts_with('<') || derived == "Object" || is_sealed {
        return Fit::No;
    }
    let is_to_class = !looks_like_an_interface(base);
    if !is_undescribed(resolver, from) {
        let is_possible = !is_to_class && is_undescribed(resolver, to);
        return if is_possible { Fit::Unlikely } else { Fit::No };
    }
    if base == "Exception" {
        return Fit::yes_if(derived.ends_with(base));
    }
    if is_to_class && looks_like_an_interface(derived) {
        return Fit::No;
    }
    let last_word = &base[base.rfind(char::is_uppercase).unwrap_or(0)..];
    let is_longer = derived.len() > base.len() || !is_to_class;
    if derived.ends_with(last_word) && is_longer {
        return Fit::Maybe;
    }
    Fit::Unlikely
}

/// The `in`, `out` or nothing of each of the type parameters of the type of `value`.
pub(super) fn variances(resolver: &mut Resolver<'_>, value: &Value) -> Vec<Name> {
    if value.item.is_standard(FUNCTION) {
        let mut variances = vec!["out".into()];
        variances.resize(value.arguments().len().max(1), "in".into());
        return variances;
    }
    let key = Key::new(&value.item.path, &value.item.id, Slot::Signature, VARIANCE);
    match resolver
        .lookup(key)
        .first()
        .map(|(_, declaration)| &declaration.0)
    {
        Some(Statement::Names(variances)) => variances.clone(),
        _ => Vec::new(),
    }
}

/// Whether the type arguments of `from` suit those of `to`, which is of the same generic type.
fn variant_conversion(resolver: &mut Resolver<'_>, from: &Value, to: &Value) -> Fit {
    let same = identity(from, to);
    if same != Fit::No || from.arguments().len() != to.arguments().len() {
        return same;
    }
    let variances = variances(resolver, to);
    let mut fit = Fit::Yes;
    for position in 0..to.arguments().len() {
        let given = held(from, position);
        let wanted = held(to, position);
        let is_plain = is_value_type(&given) || is_value_type(&wanted);
        fit = fit.min(match variances.get(position).map(|variance| &**variance) {
            Some("out") if !is_plain => subtyping(resolver, &given, &wanted),
            Some("in") if !is_plain => subtyping(resolver, &wanted, &given),
            _ if is_undescribed(resolver, to) => identity(&given, &wanted).max(Fit::Unlikely),
            _ => identity(&given, &wanted),
        });
    }
    fit
}

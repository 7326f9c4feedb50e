//! Which of two methods suits the arguments of a call better, by the rules of the C# standard.

use std::cmp::Ordering;

use super::candidates::{Candidate, Passed};
use super::conversions::{Fit, conversion, identity, is_lambda};
use super::types::{delegate_of, held, is_number, is_unknown, outside_name};
use crate::languages::csharp::vocabulary::{ASYNC_RESULT, COLLECTION, INTEGER, VOID};
use crate::link::{Resolver, Value};

/// Whether `left` is better than `right`.
pub(super) fn is_better(resolver: &mut Resolver<'_>, left: &Candidate, right: &Candidate) -> bool {
    let pairs = || left.passed.iter().zip(&right.passed);
    let mut known = Vec::new();
    let mut guessed = Vec::new();
    for (left, right) in pairs() {
        if is_unknown(&left.argument.value) {
            guessed.push(likelihood(left).cmp(&likelihood(right)));
        } else {
            known.push(compare_conversions(
                resolver,
                &left.argument.value,
                &left.wanted,
                &right.wanted,
            ));
        }
    }
    for verdicts in [known, guessed] {
        if verdicts.iter().any(|verdict| verdict.is_ne()) {
            return !verdicts.contains(&Ordering::Less);
        }
    }
    // Most rules for ties hold only between methods that take the same types.
    if pairs().any(|(left, right)| identity(&left.wanted, &right.wanted) == Fit::No) {
        let directness = |it: &Candidate| (!it.uses_defaults, !it.has_in_parameters);
        let is_sure = left.fit == Fit::Yes && right.fit == Fit::Yes;
        return is_sure && directness(left) > directness(right);
    }
    let plainness = |it: &Candidate| {
        let declared = if it.is_expanded {
            it.parameter_count
        } else {
            0
        };
        (
            !it.is_generic,
            !it.is_expanded,
            declared,
            !it.uses_defaults,
            !it.has_in_parameters,
        )
    };
    let specificity = || {
        combined(pairs().map(|(left, right)| compare_specificity(&left.declared, &right.declared)))
    };
    plainness(left)
        .cmp(&plainness(right))
        .then_with(specificity)
        == Ordering::Greater
}

/// How likely a parameter is to be the best for an argument of unknown type; more is likelier.
/// The types that can't be worked out are mostly from outside the repository.
fn likelihood(passed: &Passed) -> u8 {
    let is_hinted = |class: &Value| passed.argument.hint.as_deref() == Some(outside_name(class));
    let is_nullable = outside_name(&passed.wanted) == "Nullable";
    if is_hinted(&passed.wanted) {
        return 4;
    }
    if is_nullable && is_hinted(&held(&passed.wanted, 0)) {
        return 3;
    }
    if passed.wanted.item.is_ours() {
        return 0;
    }
    if passed.is_inferred { 2 } else { 1 }
}

/// The one way in which `verdicts` lean, if they don't lean both ways.
fn combined(verdicts: impl Iterator<Item = Ordering>) -> Ordering {
    let verdicts: Vec<_> = verdicts.collect();
    verdicts
        .contains(&Ordering::Greater)
        .cmp(&verdicts.contains(&Ordering::Less))
}

/// A type parameter is less specific than any other type.
fn compare_specificity(left: &Value, right: &Value) -> Ordering {
    if left.item.is_type_parameter() || right.item.is_type_parameter() {
        return right
            .item
            .is_type_parameter()
            .cmp(&left.item.is_type_parameter());
    }
    let positions = 0..left.arguments().len().min(right.arguments().len());
    combined(positions.map(|at| compare_specificity(&held(left, at), &held(right, at))))
}

/// `Greater` if `given` converts better to `left` than to `right`.
fn compare_conversions(
    resolver: &mut Resolver<'_>,
    given: &Value,
    left: &Value,
    right: &Value,
) -> Ordering {
    if identity(left, right) != Fit::No || !resolver.step() {
        return Ordering::Equal;
    }
    if is_lambda(given) {
        return match (delegate_of(left), delegate_of(right)) {
            (Some(left), Some(right)) => compare_delegates(resolver, given, &left, &right),
            (left, right) => left.is_some().cmp(&right.is_some()),
        };
    }
    let is_exact = |wanted: &Value| match outside_name(given) {
        INTEGER => outside_name(wanted) == "Int32",
        COLLECTION => outside_name(wanted) == "ReadOnlySpan",
        _ => !is_unknown(given) && identity(given, wanted) != Fit::No,
    };
    let by_exactness = is_exact(left).cmp(&is_exact(right));
    by_exactness.then_with(|| compare_targets(resolver, left, right))
}

/// The same for a `lambda`. Of two delegates that take the same types, the results decide.
fn compare_delegates(
    resolver: &mut Resolver<'_>,
    lambda: &Value,
    left: &Value,
    right: &Value,
) -> Ordering {
    let mut positions = 1..left.arguments().len();
    if positions.any(|at| identity(&held(left, at), &held(right, at)) == Fit::No) {
        return Ordering::Equal;
    }
    compare_results(resolver, &held(lambda, 0), &held(left, 0), &held(right, 0))
}

fn compare_results(
    resolver: &mut Resolver<'_>,
    given: &Value,
    left: &Value,
    right: &Value,
) -> Ordering {
    let gives_something = |result: &Value| outside_name(result) != VOID;
    if !gives_something(left) || !gives_something(right) {
        return gives_something(left).cmp(&gives_something(right));
    }
    if outside_name(given) != ASYNC_RESULT {
        return compare_conversions(resolver, given, left, right);
    }
    let by_result = left.arguments.is_some().cmp(&right.arguments.is_some());
    by_result.then_with(|| {
        compare_conversions(resolver, &held(given, 0), &held(left, 0), &held(right, 0))
    })
}

/// The type that converts to the other is the better, and so is a signed number.
fn compare_targets(resolver: &mut Resolver<'_>, left: &Value, right: &Value) -> Ordering {
    let forth = conversion(resolver, left, right) >= Fit::Maybe;
    let back = conversion(resolver, right, left) >= Fit::Maybe;
    if forth != back || !is_number(left) || !is_number(right) {
        return forth.cmp(&back);
    }
    let is_signed = |number: &Value| outside_name(number).starts_with("Int");
    is_signed(left).cmp(&is_signed(right))
}

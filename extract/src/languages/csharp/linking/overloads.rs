//! Chooses among the overloads that a call can reach.

use graph::SymbolKind;

use super::arguments::Argument;
use super::betterness::is_better;
use super::candidates::{Candidate, receiver_of};
use super::conversions::{Fit, have_same_parameters};
use super::types::{delegate_of, held, is_unknown, outside_name, signature_of, supertypes};
use crate::declaration::{Key, Slot};
use crate::languages::csharp::vocabulary::{INSTANCE_METHOD, OVERRIDER, looks_like_an_interface};
use crate::link::{Item, OverloadRules, PRELUDE_MODULE, Resolver, Value, Values, merge};
use crate::paths;

pub(super) struct Overloads;

impl OverloadRules for Overloads {
    fn choose(&self, resolver: &mut Resolver<'_>, mut methods: Values, given: &[Values]) -> Values {
        let arguments = read(given);
        if let [only] = &arguments[..]
            && outside_name(&only.value) == OVERRIDER
        {
            let overrider = held(&only.value, 0);
            methods.retain(|method| have_same_parameters(resolver, &overrider, method));
            return methods;
        }
        let is_asked = arguments.iter().any(|argument| argument.is_asked);
        if !methods.iter().any(Value::is_function) {
            // These are fields that hold delegates.
            return if is_asked { Vec::new() } else { methods };
        }
        let candidates = applicable(resolver, &methods, &arguments, is_asked);
        if is_asked {
            return asked_type(resolver, candidates);
        }
        let has_rivals = candidates.len() > 1;
        let mut best = unbeaten(resolver, candidates);
        // Only definitions for different builds or programs may tie.
        if !best
            .windows(2)
            .all(|pair| are_twins(resolver, &pair[0].method, &pair[1].method))
        {
            return Vec::new();
        }
        let closeness = |it: &Candidate| paths::closeness(resolver.path, &it.method.item.path);
        let nearest = best.iter().map(closeness).max();
        best.retain(|candidate| Some(closeness(candidate)) == nearest);
        let chosen = |it: Candidate| {
            let is_guess = it.fit < Fit::Maybe || (has_rivals && rests_on_a_guess(&it));
            it.method.inferred_if(is_guess)
        };
        let stands_in = best
            .iter()
            .any(|it| it.receiver().is_some() && resolver.is_dormant(&it.method.item));
        let mut chosen: Values = best.into_iter().map(chosen).collect();
        // An extension method that only older platforms get stands in for one that today's has.
        if stands_in {
            let prelude = resolver.standard(PRELUDE_MODULE).item.path;
            chosen.push(Item::new(prelude, "<method>", SymbolKind::Method).into());
        }
        chosen
    }

    fn can_take(&self, resolver: &mut Resolver<'_>, method: Value, given: &[Values]) -> bool {
        // The prelude lists only some of a method's overloads.
        !method.item.is_ours()
            || Candidate::new(resolver, &method, &read(given)).is_some_and(|it| it.fit != Fit::No)
    }
}

fn read(given: &[Values]) -> Vec<Argument> {
    given.iter().cloned().map(Argument::new).collect()
}

fn rests_on_a_guess(candidate: &Candidate) -> bool {
    let mut passed = candidate.passed.iter();
    candidate.fit != Fit::Yes || passed.any(|passed| is_unknown(&passed.argument.value))
}

/// The nearest of `methods` that can take `arguments`.
fn applicable(
    resolver: &mut Resolver<'_>,
    methods: &[Value],
    arguments: &[Argument],
    is_asked: bool,
) -> Vec<Candidate> {
    let mut candidates: Vec<_> = methods
        .iter()
        .filter_map(|method| Candidate::new(resolver, method, arguments))
        .collect();
    candidates.retain(|candidate| is_plausible(resolver, candidate));
    // Code mostly compiles, so the only method with enough parameters is meant in any case.
    if let [only] = &candidates[..]
        && (is_asked || only.fit != Fit::No || !may_have_unseen_rivals(resolver, &only.method))
    {
        return candidates;
    }
    let best_fit = candidates.iter().map(|candidate| candidate.fit).max();
    let needed = best_fit.unwrap_or(Fit::No).clamp(Fit::Unlikely, Fit::Maybe);
    candidates.retain(|candidate| candidate.fit >= needed);
    let nearest = candidates.iter().map(|it| it.method.distance).min();
    candidates.retain(|candidate| Some(candidate.method.distance) == nearest);
    candidates
}

/// An extension method must suit its receiver. If that is in doubt, a call could as well mean any
/// instance method of its name.
fn is_plausible(resolver: &mut Resolver<'_>, candidate: &Candidate) -> bool {
    let Some(receiver) = candidate.receiver() else {
        return true;
    };
    let fit = receiver.fit(resolver);
    if fit == Fit::Unlikely || is_unknown(&receiver.argument.value) {
        let key = Key::shared(
            Slot::Signature,
            INSTANCE_METHOD,
            candidate.method.item.name(),
        );
        return candidate.fit != Fit::No && resolver.lookup(key).is_empty();
    }
    fit != Fit::No && candidate.fit != Fit::No
}

/// Whether an outside base, or a `using static` of an outside type, may bring namesakes of `method`.
fn may_have_unseen_rivals(resolver: &mut Resolver<'_>, method: &Value) -> bool {
    if signature_of(resolver, &method.item).is_some_and(|signature| signature.is_static) {
        return true;
    }
    let is_of_object = matches!(
        method.item.name(),
        "Equals" | "ToString" | "GetHashCode" | "GetType"
    );
    let is_outside_class = |base: &Value| {
        let name = outside_name(base);
        !name.is_empty() && !looks_like_an_interface(name)
    };
    is_of_object
        || supertypes(resolver, &receiver_of(method).value)
            .iter()
            .any(is_outside_class)
}

/// Those of `candidates` than which no other is better.
fn unbeaten(resolver: &mut Resolver<'_>, candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut best: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if !best
            .iter()
            .any(|rival| is_better(resolver, rival, &candidate))
        {
            best.retain(|rival| !is_better(resolver, &candidate, rival));
            best.push(candidate);
        }
    }
    best
}

/// Whether the two are the same definition, made for different builds or programs.
fn are_twins(resolver: &mut Resolver<'_>, left: &Value, right: &Value) -> bool {
    left.item.id.split('~').next() == right.item.id.split('~').next()
        && have_same_parameters(resolver, left, right)
}

/// The type of the parameter that takes the argument which is asked about. Where delegates tie, each
/// parameter of the lambda may have the type that any of them gives it.
fn asked_type(resolver: &mut Resolver<'_>, candidates: Vec<Candidate>) -> Values {
    let mut types = Vec::new();
    for candidate in unbeaten(resolver, candidates) {
        let asked = candidate
            .passed
            .into_iter()
            .find(|passed| passed.argument.is_asked);
        types.extend(asked.map(|passed| delegate_of(&passed.wanted).unwrap_or(passed.wanted)));
    }
    let Some(first) = types.first() else {
        return Vec::new();
    };
    if delegate_of(first).is_none() {
        return if types.iter().all(|other| other.item == first.item) {
            vec![first.clone()]
        } else {
            Vec::new()
        };
    }
    let mut parts = first.arguments().to_vec();
    for other in types.iter().filter(|other| other.item == first.item) {
        for (part, more) in parts.iter_mut().zip(other.arguments()) {
            *part = merge(std::mem::take(part), more.clone());
        }
    }
    vec![first.clone().with_arguments(parts)]
}

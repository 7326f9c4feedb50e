//! Chooses among the functions of a name: by the labels of the arguments, and then by their types.

use graph::SymbolKind;

use super::TRAILING;
use super::members::{are_same_types, are_twins, is_type, types_of};
use crate::declaration::Label;
use crate::facts::{CONSTRUCTOR, Choice, FUNCTION, SELF, Space, TUPLE};
use crate::languages::common::{labels_of, parameters_of};
use crate::link::{Form, Resolver, Value, Values};

// These score how well an argument suits a parameter, best first.
const EXACT: u32 = 5;
const SUBTYPE: u32 = 4;
const UNKNOWN: u32 = 3;
const GENERIC: u32 = 2;
/// It takes a literal, or a conformance that is declared outside the repository.
const UNLIKELY: u32 = 0;

/// No other type's value is one of these.
const CLOSED_TYPES: [&str; 7] = [
    "Array",
    "Bool",
    "Dictionary",
    "Double",
    "Int",
    "Set",
    "String",
];

/// A function whose labels fit a call.
struct Candidate {
    function: Value,
    parameter_count: usize,
    /// For each argument, a value of the parameter that it goes to.
    wanted: Vec<Values>,
}

/// For each of the arguments with these `labels`, the position of its parameter. `None` if the
/// `parameters` can't take them.
fn positions(parameters: &[Label], labels: &[&str]) -> Option<Vec<usize>> {
    let may_be_left_out = |at: &usize| parameters[*at].is_optional || parameters[*at].takes_rest;
    let mut positions = Vec::new();
    let mut next = 0;
    for (index, label) in labels.iter().enumerate() {
        if label.is_empty()
            && let Some(&last) = positions.last()
            && parameters
                .get(last)
                .is_some_and(|last: &Label| last.takes_rest)
        {
            positions.push(last);
            continue;
        }
        let position = if *label == TRAILING {
            // The closure is for the parameter that still needs one, else for the last that is free.
            let following = labels.get(index + 1);
            let end = (next..parameters.len())
                .find(|at| following.is_some_and(|label| parameters[*at].name == *label))
                .unwrap_or(parameters.len());
            let required = (next..end).find(|at| !may_be_left_out(at));
            required.or((next..end).next_back())?
        } else {
            let is_named = |at: &usize| parameters[*at].name == *label;
            let stop = (next..parameters.len()).find(|at| is_named(at) || !may_be_left_out(at));
            stop.filter(is_named)?
        };
        positions.push(position);
        next = position + 1;
    }
    let is_complete = (next..parameters.len()).all(|at| may_be_left_out(&at));
    is_complete.then_some(positions)
}

fn is_callable(value: &Value) -> bool {
    value.is_function() || value.item.is_standard(FUNCTION)
}

/// Whether the closure `given` has as many parameters as the function type `wanted`, if it lists them.
fn takes_as_many(wanted: &Value, given: &Value) -> bool {
    // The result comes before the parameters. A closure may take one tuple apart.
    let takes_tuple = wanted
        .argument(1)
        .iter()
        .any(|first| first.item.is_standard(TUPLE));
    let count = given.arguments().len();
    count < 2 || count == wanted.arguments().len() || takes_tuple
}

/// How well `given` suits a parameter of the type `wanted`. `None` if it can't be passed.
fn fit(resolver: &mut Resolver<'_>, wanted: &[Value], given: &[Value]) -> Option<u32> {
    let (Some(wanted), Some(given)) = (wanted.first(), given.first()) else {
        return Some(UNKNOWN);
    };
    if given.item.is_type_parameter() {
        let bounds = given.argument(0);
        let is_bound = bounds.iter().any(|bound| bound.item == wanted.item);
        return Some(if is_bound { SUBTYPE } else { UNKNOWN });
    }
    if wanted.item.is_type_parameter() {
        let to_bound = fit(resolver, &wanted.argument(0), std::slice::from_ref(given))?;
        return Some(to_bound.min(GENERIC));
    }
    if wanted.item.is_standard("Any") {
        return Some(GENERIC);
    }
    if is_callable(wanted) {
        return (is_callable(given) && takes_as_many(wanted, given)).then_some(EXACT);
    }
    // A key path is read as a closure.
    if is_callable(given) {
        return wanted.item.id.ends_with("KeyPath").then_some(EXACT);
    }
    if wanted.item == given.item {
        let of_items = fit(resolver, &wanted.argument(0), &given.argument(0))?;
        return Some(if of_items == UNLIKELY {
            UNLIKELY
        } else {
            EXACT
        });
    }
    let given_types = types_of(resolver, given);
    if given_types.iter().any(|class| class.item == wanted.item) {
        return Some(SUBTYPE);
    }
    let is_possible = if given.item.is_ours() {
        let is_closed = CLOSED_TYPES
            .iter()
            .any(|name| wanted.item.is_standard(name));
        !wanted.item.is_ours()
            && !is_closed
            && given_types.iter().any(|class| !class.item.is_ours())
    } else {
        let wanted_types = types_of(resolver, wanted);
        wanted.item.kind == SymbolKind::Interface
            || wanted_types.iter().any(|class| !class.item.is_ours())
    };
    is_possible.then_some(UNLIKELY)
}

/// Whether an extension adds `function` to a type from outside, whose own overloads we can't see.
fn extends_outside_type(function: &Value) -> bool {
    let mut bindings = function
        .bindings
        .iter()
        .flat_map(|bindings| bindings.iter());
    let receiver = bindings.find(|(name, _)| name == SELF);
    let is_outside = |(_, types): &(_, Values)| types.iter().all(|class| !class.item.is_ours());
    function.item.is_ours() && receiver.is_some_and(is_outside)
}

/// The functions among `named` and the initialisers of its types, and then all else in it.
fn functions_and_others(resolver: &mut Resolver<'_>, named: Values) -> (Values, Values) {
    let mut functions = Vec::new();
    let mut others = Vec::new();
    for value in named {
        if value.is_function() {
            functions.push(value);
        } else if is_type(&value) {
            let types = resolver.settle(vec![value]);
            functions.extend(resolver.members(types.clone(), CONSTRUCTOR, Space::Method));
            others.extend(types.into_iter().filter(|class| class.item.is_ours()));
        } else {
            others.push(value);
        }
    }
    (functions, others)
}

/// See [`crate::link::Rules::choose`]. A type with no initialiser that fits is called itself.
pub(super) fn choose<'r>(
    resolver: &mut Resolver<'r>,
    named: Values,
    choice: Choice,
    labels: &[&str],
    argument: &mut dyn FnMut(&mut Resolver<'r>, usize) -> Values,
) -> Values {
    let (functions, mut others) = functions_and_others(resolver, named);
    let mut fitting = Vec::new();
    for function in functions {
        let parameters = labels_of(resolver, &function.item);
        if let Some(positions) = positions(&parameters, labels) {
            fitting.push((function, parameters.len(), positions));
        }
    }
    if fitting.is_empty() && choice != Choice::Overridden {
        return others;
    }
    let is_settled = match (choice, &fitting[..]) {
        (Choice::Possible, _) | (_, []) => true,
        // A struct's memberwise initialiser may have the same labels.
        (Choice::Best, [(only, ..)]) => {
            let makes_struct = others
                .iter()
                .any(|class| class.item.kind == SymbolKind::Struct);
            !makes_struct && !extends_outside_type(only)
        }
        _ => false,
    };
    if is_settled {
        return fitting.into_iter().map(|(function, ..)| function).collect();
    }

    let given: Vec<_> = (0..labels.len()).map(|at| argument(resolver, at)).collect();
    let mut candidates = Vec::new();
    for (function, parameter_count, positions) in fitting {
        let parameters = parameters_of(resolver, &function);
        let wanted_at = |at: &usize| parameters.get(*at).cloned().unwrap_or_default();
        candidates.push(Candidate {
            function,
            parameter_count,
            wanted: positions.iter().map(wanted_at).collect(),
        });
    }
    if choice == Choice::Overridden {
        let overridden = candidates.into_iter().find(|candidate| {
            candidate.parameter_count == labels.len()
                && are_same_types(&candidate.wanted, &given, true)
        });
        return Vec::from_iter(overridden.map(|candidate| candidate.function));
    }
    let best = best_by_types(resolver, candidates, labels, &given);
    if best.is_empty() {
        others.retain(|other| other.form == Form::Itself && other.item.kind.is_type());
        return others;
    }
    best
}

/// How well the arguments `given` suit `candidate`. `None` if it can't be the one that is called.
fn score(
    resolver: &mut Resolver<'_>,
    candidate: &Candidate,
    labels: &[&str],
    given: &[Values],
) -> Option<u32> {
    // Outside types have many conversions such as `String(x)`, so one of ours must be seen to fit.
    let needs_proof = extends_outside_type(&candidate.function)
        && candidate.function.item.name() == "init"
        && labels.iter().all(|label| label.is_empty());
    let mut total = 0;
    for (wanted, given) in candidate.wanted.iter().zip(given) {
        let score = fit(resolver, wanted, given)?;
        if needs_proof && score < SUBTYPE {
            return None;
        }
        total += score;
    }
    Some(total)
}

/// Those of `candidates` that `given` suits best. There are none if what is unknown would decide.
fn best_by_types(
    resolver: &mut Resolver<'_>,
    candidates: Vec<Candidate>,
    labels: &[&str],
    given: &[Values],
) -> Values {
    let Some(first) = candidates.first() else {
        return Vec::new();
    };
    let do_types_decide = candidates
        .iter()
        .any(|other| !are_same_types(&first.wanted, &other.wanted, false));
    let mut scored: Vec<_> = candidates
        .iter()
        .filter_map(|candidate| Some((score(resolver, candidate, labels, given)?, candidate)))
        .collect();
    let highest = scored.iter().map(|(score, _)| *score).max();
    scored.retain(|(score, _)| Some(*score) == highest);
    // Of equals, the one with the fewest defaults wins, and then the nearest.
    scored.sort_by_key(|(_, candidate)| candidate.parameter_count);
    let Some(&(_, best)) = scored.first() else {
        return Vec::new();
    };
    let mut chosen = Vec::new();
    for (_, rival) in scored {
        if !are_same_types(&best.wanted, &rival.wanted, false) {
            return Vec::new();
        }
        if rival.parameter_count == best.parameter_count
            && are_twins(resolver, &best.function.item, &rival.function.item)
        {
            chosen.push(rival.function.clone().inferred_if(do_types_decide));
        }
    }
    chosen
}

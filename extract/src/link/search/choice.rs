//! Chooses among the definitions of one place, by how a use fits each.

use std::cmp::Reverse;
use std::slice;

use graph::{Name, SymbolKind};

use super::candidates::Candidate;
use super::types::Fit;
use crate::declaration::Presence;
use crate::facts::{Access, CONSTRUCTOR, Passing, Search};
use crate::link::{NULL, Resolver, Value, Values};
use crate::paths;

/// A use of a name, with the types that are known of it.
pub(super) struct Use<'a> {
    pub search: &'a Search,
    pub given: &'a [Option<Value>],
    /// The receiver, known or not, if only extensions count.
    pub receiver: Option<Option<&'a Value>>,
    pub path: &'a Name,
}

pub(super) struct Choice {
    pub values: Values,
    /// False if they fit only by a relation of types that we can't see.
    pub is_likely: bool,
}

/// The receiver or an argument, and the parameter that it goes to.
struct Pairing<'a> {
    given: Option<&'a Value>,
    /// The parameter's place among the candidate's types.
    position: usize,
    wanted: Option<Value>,
    fit: Fit,
}

/// A candidate that can take the arguments.
struct Applicable<'a> {
    candidate: &'a Candidate,
    pairings: Vec<Pairing<'a>>,
    /// Of two that are equally specific, the one with the lesser cost wins.
    cost: Cost,
    assumes_default: bool,
}

/// What counts against a candidate, the gravest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    is_variable: bool,
    takes_rest: bool,
    defaults_used: usize,
    distance: Reverse<usize>,
}

impl Applicable<'_> {
    fn is_likely(&self) -> bool {
        let mut pairings = self.pairings.iter();
        !self.assumes_default && pairings.all(|pairing| pairing.fit > Fit::Unlikely)
    }
}

fn is_rest((_, presence): &(Name, Presence)) -> bool {
    *presence == Presence::Rest
}

fn first_item(array: Option<&Value>) -> Option<&Value> {
    array?.arguments().first()?.first()
}

/// Where the arguments of a call go.
struct Assignment {
    /// The parameter of each.
    positions: Vec<usize>,
    defaults_used: usize,
    /// Whether a parameter is left out that is not known to have a default.
    assumes_default: bool,
}

/// `None` if `candidate` can't take the arguments of `search`, whatever their types are.
fn assign(candidate: &Candidate, search: &Search) -> Option<Assignment> {
    let parameters = &candidate.signature.parameters;

    let mut positions = Vec::new();
    let mut is_given = vec![false; parameters.len()];
    let mut next = 0;
    for (passing, _) in &search.arguments {
        let position = match passing {
            Passing::Position | Passing::Spread => next,
            Passing::Trailing => parameters.len().checked_sub(1)?,
            Passing::Named(name) => match parameters.iter().position(|(own, _)| own == name) {
                Some(position) => position,
                // The prelude has one `vararg` for all the parameters that don't matter to it.
                None if !candidate.value.item.is_ours() => parameters.iter().position(is_rest)?,
                None => return None,
            },
        };
        let takes_rest = is_rest(parameters.get(position)?);
        if !takes_rest && (is_given[position] || *passing == Passing::Spread) {
            return None;
        }
        is_given[position] = true;
        let takes_more = takes_rest && !matches!(passing, Passing::Named(_));
        next = position + usize::from(!takes_more);
        positions.push(position);
    }
    let mut assignment = Assignment {
        positions,
        defaults_used: 0,
        assumes_default: false,
    };
    for ((_, presence), is_given) in parameters.iter().zip(is_given) {
        match presence {
            Presence::Required if !is_given => return None,
            Presence::Optional if !is_given => assignment.defaults_used += 1,
            Presence::Unstated if !is_given => assignment.assumes_default = true,
            _ => {}
        }
    }
    Some(assignment)
}

impl Resolver<'_> {
    /// Those of `candidates` that fit `used`, and that no other is more specific than.
    pub(super) fn most_specific(
        &mut self,
        candidates: &[Candidate],
        used: &Use<'_>,
    ) -> Option<Choice> {
        let mut fitting: Vec<_> = candidates
            .iter()
            .filter_map(|candidate| self.applicable(candidate, used))
            .collect();
        let is_likely = fitting.iter().any(Applicable::is_likely);
        fitting.retain(|one| one.is_likely() == is_likely);
        let mut values = Vec::new();
        for one in &fitting {
            let is_beaten = fitting.len() > 1 && fitting.iter().any(|rival| self.beats(rival, one));
            if !self.step() {
                return None;
            }
            if !is_beaten {
                values.push(self.with_type_arguments(one, used));
            }
        }
        (!values.is_empty()).then_some(Choice { values, is_likely })
    }

    fn applicable<'a>(
        &mut self,
        candidate: &'a Candidate,
        used: &Use<'a>,
    ) -> Option<Applicable<'a>> {
        let is_extension = candidate.signature.is_extension;
        let mut pairings = Vec::new();
        match used.receiver {
            Some(receiver) if is_extension => pairings.push(self.pair(candidate, 0, receiver)?),
            None if is_extension => return None,
            _ => {}
        }
        let mut cost = Cost {
            is_variable: !candidate.value.is_function(),
            takes_rest: false,
            defaults_used: 0,
            distance: Reverse(paths::closeness(used.path, &candidate.value.item.path)),
        };
        let mut assumes_default = false;
        if candidate.value.is_function() && used.search.access != Access::Reference {
            let assignment = assign(candidate, used.search)?;
            let parameters = &candidate.signature.parameters;
            cost.takes_rest = parameters.iter().any(is_rest);
            cost.defaults_used = assignment.defaults_used;
            assumes_default = assignment.assumes_default;
            let arguments = used.search.arguments.iter().zip(used.given);
            for (position, ((passing, _), given)) in assignment.positions.into_iter().zip(arguments)
            {
                // A `vararg` that is named takes a whole array.
                let is_array =
                    is_rest(&parameters[position]) && matches!(passing, Passing::Named(_));
                let given = if is_array {
                    first_item(given.as_ref())
                } else {
                    given.as_ref()
                };
                let position = position + usize::from(is_extension);
                pairings.push(self.pair(candidate, position, given)?);
            }
        }
        Some(Applicable {
            candidate,
            pairings,
            cost,
            assumes_default,
        })
    }

    fn pair<'a>(
        &mut self,
        candidate: &Candidate,
        position: usize,
        given: Option<&'a Value>,
    ) -> Option<Pairing<'a>> {
        let wanted = self.wanted_type(candidate, position);
        let fit = match (&wanted, given) {
            (Some(wanted), Some(given)) => self.kotlin_fit(wanted, given)?,
            _ => Fit::Possible,
        };
        Some(Pairing {
            given,
            position,
            wanted,
            fit,
        })
    }

    fn beats(&mut self, one: &Applicable<'_>, rival: &Applicable<'_>) -> bool {
        if std::ptr::eq(one, rival) || !self.is_as_specific(one, rival) {
            return false;
        }
        one.cost < rival.cost || !self.is_as_specific(rival, one)
    }

    /// Whether `one` suits the receiver and each argument at least as well as `rival` does.
    fn is_as_specific(&mut self, one: &Applicable<'_>, rival: &Applicable<'_>) -> bool {
        one.pairings
            .iter()
            .zip(&rival.pairings)
            .all(|(own, other)| {
                let (Some(own_type), Some(other_type)) = (&own.wanted, &other.wanted) else {
                    return own.wanted.is_none() && other.wanted.is_none();
                };
                // An unknown value may be one that only the more general of the two can take.
                if own.given.is_none() {
                    return own_type.item == other_type.item;
                }
                if own.fit != other.fit {
                    return own.fit > other.fit;
                }
                self.is_subtype(own_type, other_type)
            })
    }

    /// The definition of `chosen`, with its type parameters bound by what it is given.
    fn with_type_arguments(&mut self, chosen: &Applicable<'_>, used: &Use<'_>) -> Value {
        let mut value = chosen.candidate.value.clone();
        let mut bindings = self.bindings_of(&value);
        for pairing in &chosen.pairings {
            if let Some(given) = pairing.given
                && !given.item.is_standard(NULL)
                && let Some(declared) = chosen.candidate.types.get(pairing.position)
            {
                self.unify(declared, slice::from_ref(given), &mut bindings, 0);
            }
        }
        if !bindings.is_empty() {
            value.bindings = Some(bindings.into());
        }
        // A primary constructor is part of its class, and no method that could be called.
        if used.search.name == CONSTRUCTOR && value.item.is_generated() {
            value.item.kind = SymbolKind::Class;
        }
        let receiver = used.receiver.flatten();
        value.inferred_if(receiver.is_some_and(|receiver| receiver.is_inferred))
    }
}

//! What a function takes and gives, and which of several of one name a call means.

use graph::SymbolKind;

use super::{Bindings, Form, Item, Resolver, Value, Values, merge};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{CALL, CONSTRUCTOR, FUNCTION, Space};
use crate::paths;

/// The standard type of `null`.
pub(crate) const NULL: &str = "<null>";
/// Each converts by itself to those after it.
const NUMBERS: [&str; 7] = ["byte", "short", "char", "int", "long", "float", "double"];
/// Nothing else is one of these, and they are no other thing but an object.
const CLOSED_TYPES: [&str; 5] = ["boolean", "bool", "String", "string", "Class"];

/// The outside types that a value of a closed type can be given for, besides its box.
const GENERAL_TYPES: [&str; 7] = [
    "Byte",
    "CharSequence",
    "Comparable",
    "Number",
    "Serializable",
    "Short",
    "Type",
];

/// Each primitive type, and the class that boxes it.
const BOXES: [(&str, &str); 6] = [
    ("int", "Integer"),
    ("long", "Long"),
    ("double", "Double"),
    ("float", "Float"),
    ("boolean", "Boolean"),
    ("char", "Character"),
];

// These score how well an argument suits a parameter, best first.
const EXACT: u32 = 20;
/// A number that widens by no step would get this. Each step costs one.
const WIDENED: u32 = 19;
/// A subtype gets this, less its distance.
const RELATED: u32 = 12;
const BOXED: u32 = 6;
const DISTANTLY_RELATED: u32 = 5;
const UNKNOWN: u32 = 4;
/// The parameter takes any object.
const TAKES_ANYTHING: u32 = 3;
/// A number or a string is given for an outside type.
const UNLIKELY: u32 = 2;
/// One of the repository's types is given for a type that we can't see, and so is none of them.
const BARELY_POSSIBLE: u32 = 1;

/// An overload that can take the arguments of a call.
struct Candidate {
    function: Value,
    score: u32,
    /// Whether it takes no more arguments than were given. Such a one wins a tie.
    is_fixed: bool,
    parameter_types: Vec<Option<Item>>,
}

impl Candidate {
    fn rank(&self) -> (u32, bool) {
        (self.score, self.is_fixed)
    }

    /// Whether the two are the same definition, made for different builds or programs.
    fn is_twin_of(&self, other: &Self) -> bool {
        self.parameter_types == other.parameter_types
            && self.unnumbered_id() == other.unnumbered_id()
    }

    fn unnumbered_id(&self) -> &str {
        self.function.item.id.split('~').next().unwrap_or_default()
    }
}

/// The position of `value`'s type in [`NUMBERS`].
fn number_width(value: &Value) -> Option<usize> {
    NUMBERS.iter().position(|name| value.item.is_standard(name))
}

/// Whether `value` is a number, or of one of the [`CLOSED_TYPES`].
fn is_closed(value: &Value) -> bool {
    number_width(value).is_some() || CLOSED_TYPES.iter().any(|name| value.item.is_standard(name))
}

fn is_box_of(class: &Value, primitive: &Value) -> bool {
    BOXES
        .iter()
        .any(|(plain, boxed)| primitive.item.is_standard(plain) && class.item.is_standard(boxed))
}

impl Resolver<'_> {
    /// A value of each of the parameters of `function`.
    pub fn parameters(&mut self, function: &Item) -> Vec<Values> {
        let declared = self
            .declared(function, Slot::Parameters, "", Space::Value)
            .unwrap_or_default();
        declared
            .first()
            .map(|tuple| tuple.arguments().to_vec())
            .unwrap_or_default()
    }

    /// The least and the most arguments that `function` takes, if it declares that.
    pub fn arity(&mut self, function: &Item) -> Option<(usize, usize)> {
        let declared = self.lookup(Key::new(&function.path, &function.id, Slot::Arity, ""));
        let (_, declaration) = declared.first()?;
        match declaration.0 {
            Statement::Range(least, u8::MAX) => Some((least.into(), usize::MAX)),
            Statement::Range(least, most) => Some((least.into(), most.into())),
            _ => None,
        }
    }

    /// `value` as one of the standard type of functions, if it can be called.
    pub(super) fn as_function(&mut self, value: &Value) -> Option<Value> {
        if value.item.is_standard(FUNCTION) {
            return Some(value.clone());
        }
        if !self.step() {
            return None;
        }
        if value.form != Form::Itself {
            let through = if value.item.is_type_parameter() {
                value.argument(0)
            } else {
                self.members(vec![value.clone()], CALL, Space::Method)
            };
            return through
                .iter()
                .filter(|inner| inner.item != value.item)
                .find_map(|inner| self.as_function(inner));
        }
        let bindings = self.bindings_of(value);
        let parameters = self
            .parameters(&value.item)
            .into_iter()
            .map(|parameter| self.substitute(parameter, &bindings))
            .collect();
        let result = self.result_of(value.clone(), &mut |_, _| Vec::new());
        let signature = [vec![result], parameters].concat();
        Some(
            self.standard(FUNCTION)
                .in_form(Form::Instance)
                .with_arguments(signature),
        )
    }

    /// What calling `callee` gives. An `argument` is worked out only if the result depends on it.
    pub(super) fn result_of(
        &mut self,
        callee: Value,
        argument: &mut dyn FnMut(&mut Self, usize) -> Values,
    ) -> Values {
        if callee.form != Form::Itself {
            return self
                .as_function(&callee)
                .map(|function| function.argument(0))
                .unwrap_or_default();
        }
        let slot = if callee.item.kind == SymbolKind::Variant {
            Slot::Holds
        } else {
            Slot::Returns
        };
        let returned = match self.declared(&callee.item, slot, "", Space::Value) {
            Some(returned) if callee.arguments.is_none() || !callee.item.kind.is_type() => returned,
            _ if callee.item.kind.is_type() => return vec![callee.in_form(Form::Instance)],
            _ => return Vec::new(),
        };
        let mut bindings = self.bindings_of(&callee);
        if self.has_unbound_parameter(&returned, &bindings, 0) {
            for (position, parameter) in self.parameters(&callee.item).iter().enumerate() {
                if self.has_unbound_parameter(parameter, &bindings, 0) {
                    let given = argument(self, position);
                    self.unify(parameter, &given, &mut bindings, 0);
                }
            }
        }
        self.substitute(returned, &bindings)
    }

    /// Those of `candidates` that fit `count` arguments best. None, if what is unknown would decide.
    pub(super) fn best_overloads(
        &mut self,
        mut candidates: Values,
        count: usize,
        argument: &mut dyn FnMut(&mut Self, usize) -> Values,
    ) -> Values {
        let own_rules = self.rules.overload_rules();
        if own_rules.is_none_or(|rules| rules.goes_by_count_first()) {
            candidates.retain(|candidate| {
                self.arity(&candidate.item)
                    .is_none_or(|(least, most)| (least..=most).contains(&count))
            });
            if candidates.len() < 2 || !candidates.iter().all(Value::is_function) {
                return candidates;
            }
        } else if candidates.is_empty() {
            return candidates;
        }
        let given: Vec<_> = (0..count)
            .map(|position| argument(self, position))
            .collect();
        self.best_of_each_build(candidates, &given)
    }

    /// Whether `function` could be called with the arguments `given`.
    pub(super) fn can_take(&mut self, function: Value, given: &[Values]) -> bool {
        if let Some(own_rules) = self.rules.overload_rules() {
            return own_rules.can_take(self, function, given);
        }
        let arity = self.arity(&function.item);
        if arity.is_some_and(|(least, most)| !(least..=most).contains(&given.len())) {
            return false;
        }
        let parameters = self.parameters(&function.item);
        for (wanted, given) in parameters.iter().zip(given) {
            let is_general = |wanted: &Value| {
                GENERAL_TYPES
                    .iter()
                    .any(|name| wanted.item.is_standard(name))
            };
            if self.fit(wanted, given) == Some(UNLIKELY) && !wanted.iter().any(is_general) {
                return false;
            }
        }
        self.score(function, given).is_some()
    }

    /// Those of `candidates` that the arguments `given` suit best.
    pub(super) fn best_fitting(&mut self, candidates: Values, given: &[Values]) -> Values {
        if let Some(own_rules) = self.rules.overload_rules() {
            return own_rules.choose(self, candidates, given);
        }
        let mut scored: Vec<_> = candidates
            .into_iter()
            .filter_map(|function| self.score(function, given))
            .collect();
        if self.rules.avoids_default_arguments() && scored.iter().any(|one| one.is_fixed) {
            scored.retain(|one| {
                let arity = self.arity(&one.function.item);
                one.is_fixed || arity.is_some_and(|(_, most)| most == usize::MAX)
            });
        }
        let best = scored.iter().map(Candidate::rank).max();
        scored.retain(|candidate| Some(candidate.rank()) == best);
        if self.sees_all_builds {
            // Each build has its own best, whose parameters may be of its own types.
            return scored
                .into_iter()
                .map(|candidate| candidate.function)
                .collect();
        }
        // Only definitions for different builds or programs may tie.
        if !scored.windows(2).all(|pair| pair[0].is_twin_of(&pair[1])) {
            return Vec::new();
        }
        let closeness =
            |candidate: &Candidate| paths::closeness(self.path, &candidate.function.item.path);
        let nearest = scored.iter().map(closeness).max();
        scored.retain(|candidate| Some(closeness(candidate)) == nearest);
        scored
            .into_iter()
            .map(|candidate| candidate.function)
            .collect()
    }

    /// How well the arguments `given` suit `function`. `None` if it can't take them.
    fn score(&mut self, function: Value, given: &[Values]) -> Option<Candidate> {
        let parameters = self.parameters(&function.item);
        let fit = |(position, given): (usize, &Values)| {
            // The last parameter takes all the arguments that are left.
            let wanted = parameters.get(position).or(parameters.last());
            self.fit(wanted.map_or(&[], Vec::as_slice), given)
        };
        let score: Option<u32> = given.iter().enumerate().map(fit).sum();
        let is_fixed = self
            .arity(&function.item)
            .is_none_or(|(_, most)| most == given.len());
        let type_of = |parameter: &Values| parameter.first().map(|first| first.item.clone());
        Some(Candidate {
            function,
            score: score?,
            is_fixed,
            parameter_types: parameters.iter().map(type_of).collect(),
        })
    }

    /// How well `given` suits a parameter of the type `wanted`. `None` if it can't be passed.
    fn fit(&mut self, wanted: &[Value], given: &[Value]) -> Option<u32> {
        let Some(given) = given.first() else {
            return Some(UNKNOWN);
        };
        let Some(wanted) = wanted.first() else {
            return Some(if given.item.is_ours() {
                BARELY_POSSIBLE
            } else {
                UNKNOWN
            });
        };
        if wanted.item == given.item {
            return Some(EXACT);
        }
        if is_box_of(wanted, given) || is_box_of(given, wanted) {
            return Some(BOXED);
        }
        if given.item.is_standard(NULL) {
            let is_primitive = BOXES
                .iter()
                .any(|(plain, _)| wanted.item.is_standard(plain));
            return if is_primitive { None } else { Some(UNKNOWN) };
        }
        if let Some(wanted) = number_width(wanted)
            && let Some(given) = number_width(given)
        {
            let steps = wanted.checked_sub(given)?;
            return Some(WIDENED - steps as u32);
        }
        if wanted.item.is_type_parameter()
            || wanted.item.is_standard("Object")
            || wanted.item.is_standard("object")
        {
            return Some(TAKES_ANYTHING);
        }
        let ancestors = if given.item.is_type_parameter() {
            given.argument(0)
        } else {
            self.ancestors(given)
        };
        if let Some(distance) = ancestors
            .iter()
            .position(|ancestor| ancestor.item == wanted.item)
        {
            return Some(
                RELATED
                    .saturating_sub(distance as u32)
                    .max(DISTANTLY_RELATED),
            );
        }
        if given.item.is_standard(FUNCTION) || given.is_function() {
            return match self.as_function(wanted) {
                Some(_) => Some(RELATED),
                None => (!wanted.item.is_ours() && !is_closed(wanted)).then_some(UNKNOWN),
            };
        }
        // All that is left is a relation between outside types, which we can't see.
        let has_outside_part = ancestors.iter().any(|ancestor| !ancestor.item.is_ours());
        if wanted.item.is_ours() || is_closed(wanted) || !has_outside_part {
            return None;
        }
        Some(if is_closed(given) { UNLIKELY } else { UNKNOWN })
    }

    /// The methods named `name` of `value` and its bases, but for those that are overridden.
    pub fn inherited_overloads(&mut self, value: &Value, name: &str) -> Values {
        let mut found = Vec::new();
        let mut signatures = Vec::new();
        // Constructors are not inherited.
        let searched = if name == CONSTRUCTOR { 1 } else { usize::MAX };
        let skipped = usize::from(value.form == Form::Super);
        for class in self
            .ancestors(value)
            .into_iter()
            .skip(skipped)
            .take(searched)
        {
            let Some(methods) = self.own_members(&class, Slot::Member, name, Space::Method) else {
                continue;
            };
            let bindings = self.bindings_of(&class);
            let from_subclasses = signatures.len();
            for method in self.seen_from(value, methods, bindings.clone()) {
                let signature = self.parameter_types(&method.item, &bindings);
                let is_overridden = signatures[..from_subclasses].contains(&signature);
                if !is_overridden {
                    signatures.push(signature);
                    found = merge(found, [method.inferred_if(class.is_inferred)]);
                }
            }
        }
        found
    }

    /// The type of each parameter of `method` under `bindings`, where that is a known type.
    fn parameter_types(&mut self, method: &Item, bindings: &Bindings) -> Vec<Option<Item>> {
        let parameters = self.parameters(method);
        let type_of = |parameter| {
            let first = self.substitute(parameter, bindings).into_iter().next()?;
            if first.item.is_type_parameter() {
                None
            } else {
                Some(first.item)
            }
        };
        parameters.into_iter().map(type_of).collect()
    }
}

//! What a function takes and gives, and which of several of one name a call means.

use graph::SymbolKind;

use super::{Form, Item, Resolver, Value, Values, merge};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{CALL, FUNCTION, Space};

/// The standard type of `null`.
pub(crate) const NULL: &str = "<null>";
/// Each converts by itself to those after it.
const NUMBERS: [&str; 7] = ["byte", "short", "char", "int", "long", "float", "double"];
/// Nothing else is one of these, and they are no other thing but an object.
const CLOSED_TYPES: [&str; 5] = ["boolean", "bool", "String", "string", "Class"];

const BOXES: [(&str, &str); 6] = [
    ("int", "Integer"),
    ("long", "Long"),
    ("double", "Double"),
    ("float", "Float"),
    ("boolean", "Boolean"),
    ("char", "Character"),
];

const EXACT: u32 = 20;
const RELATED: u32 = 12;
const UNKNOWN: u32 = 4;

impl Resolver<'_> {
    fn parameters(&mut self, function: &Item) -> Vec<Values> {
        let declared = self
            .declared(function, Slot::Parameters, "", Space::Value)
            .unwrap_or_default();
        declared
            .first()
            .map(|tuple| tuple.arguments().to_vec())
            .unwrap_or_default()
    }

    pub fn arity(&mut self, function: &Item) -> Option<(usize, usize)> {
        match self
            .lookup(Key::new(&function.path, &function.id, Slot::Arity, ""))
            .first()?
            .1
            .0
        {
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
        let signature = [
            vec![self.result_of(value.clone(), &mut |_, _| Vec::new())],
            parameters,
        ]
        .concat();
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
        if self.is_open(&returned, &bindings, 0) {
            for (position, parameter) in self.parameters(&callee.item).iter().enumerate() {
                if self.is_open(parameter, &bindings, 0) {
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
        candidates.retain(|candidate| {
            self.arity(&candidate.item)
                .is_none_or(|(least, most)| (least..=most).contains(&count))
        });
        if candidates.len() < 2 || !candidates.iter().all(Value::is_function) {
            return candidates;
        }
        let given = Vec::from_iter((0..count).map(|position| argument(self, position)));
        let mut scored = Vec::new();
        for candidate in candidates {
            let parameters = self.parameters(&candidate.item);
            let wanted = |position: usize| {
                parameters
                    .get(position)
                    .or(parameters.last())
                    .map_or(&[][..], Vec::as_slice)
            };
            let score: Option<u32> = given
                .iter()
                .enumerate()
                .map(|(position, given)| self.fit(wanted(position), given))
                .sum();
            let is_fixed = self
                .arity(&candidate.item)
                .is_none_or(|(_, most)| most == count);
            let types = Vec::from_iter(
                parameters
                    .iter()
                    .map(|parameter| parameter.first().map(|first| first.item.clone())),
            );
            scored.extend(score.map(|score| ((score, is_fixed), types, candidate)));
        }
        let best = scored.iter().map(|(score, ..)| *score).max();
        scored.retain(|(score, ..)| Some(*score) == best);
        // Only definitions for different builds or programs may tie.
        let are_twins = |pair: &[(_, Vec<Option<Item>>, Value)]| {
            pair[0].1 == pair[1].1
                && pair[0].2.item.id.split('~').next() == pair[1].2.item.id.split('~').next()
        };
        if !scored.windows(2).all(are_twins) {
            return Vec::new();
        }
        let closeness =
            |candidate: &Value| crate::paths::closeness(self.path, &candidate.item.path);
        let nearest = scored
            .iter()
            .map(|(.., candidate)| closeness(candidate))
            .max();
        scored.retain(|(.., candidate)| Some(closeness(candidate)) == nearest);
        scored
            .into_iter()
            .map(|(.., candidate)| candidate)
            .collect()
    }

    /// How well `given` suits a parameter of the type `wanted`. `None` if it can't be passed.
    fn fit(&mut self, wanted: &[Value], given: &[Value]) -> Option<u32> {
        let (Some(wanted), Some(given)) = (wanted.first(), given.first()) else {
            // A type that we can't see is none of the repository's.
            return Some(if given.first().is_some_and(|given| given.item.is_ours()) {
                1
            } else {
                UNKNOWN
            });
        };
        let number = |value: &Value| NUMBERS.iter().position(|name| value.item.is_standard(name));
        let is_closed = |value: &Value| {
            number(value).is_some() || CLOSED_TYPES.iter().any(|name| value.item.is_standard(name))
        };
        if wanted.item == given.item {
            return Some(EXACT);
        }
        if BOXES.iter().any(|pair| {
            [[wanted, given], [given, wanted]]
                .iter()
                .any(|[plain, boxed]| {
                    plain.item.is_standard(pair.0) && boxed.item.is_standard(pair.1)
                })
        }) {
            return Some(UNKNOWN + 2);
        }
        if given.item.is_standard(NULL) {
            return (!BOXES.iter().any(|pair| wanted.item.is_standard(pair.0))).then_some(UNKNOWN);
        }
        if let Some((wanted, given)) = number(wanted).zip(number(given)) {
            return Some(RELATED + 7 - wanted.checked_sub(given)? as u32);
        }
        if wanted.item.is_type_parameter()
            || wanted.item.is_standard("Object")
            || wanted.item.is_standard("object")
        {
            return Some(UNKNOWN - 1);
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
            return Some(RELATED.saturating_sub(distance as u32).max(UNKNOWN + 1));
        }
        if given.item.is_standard(FUNCTION) || given.is_function() {
            return match self.as_function(wanted) {
                Some(_) => Some(RELATED),
                None => (!wanted.item.is_ours() && !is_closed(wanted)).then_some(UNKNOWN),
            };
        }
        // All that is left is a relation between outside types, which we can't see.
        let has_outside_part = ancestors.iter().any(|ancestor| !ancestor.item.is_ours());
        match (
            wanted.item.is_ours() || is_closed(wanted) || !has_outside_part,
            is_closed(given),
        ) {
            (true, _) => None,
            (false, true) => Some(UNKNOWN - 2),
            (false, false) => Some(UNKNOWN),
        }
    }

    /// The methods named `name` of `value` and its bases, but for those that are overridden.
    pub fn inherited_overloads(&mut self, value: &Value, name: &str) -> Values {
        let (mut found, mut signatures) = (Vec::new(), Vec::<Vec<Option<Item>>>::new());
        let searched = if name == crate::facts::CONSTRUCTOR {
            1
        } else {
            usize::MAX
        };
        for class in self
            .ancestors(value)
            .into_iter()
            .skip(usize::from(value.form == Form::Super))
            .take(searched)
        {
            let Some(methods) = self.own_members(&class, Slot::Member, name, Space::Method) else {
                continue;
            };
            let (bindings, nearer) = (self.bindings_of(&class), signatures.len());
            for method in self.seen_from(value, methods, bindings.clone()) {
                let types = self
                    .parameters(&method.item)
                    .into_iter()
                    .map(|parameter| self.substitute(parameter, &bindings).into_iter().next());
                let signature = Vec::from_iter(types.map(|first| {
                    first
                        .map(|first| first.item)
                        .filter(|item| !item.is_type_parameter())
                }));
                if !signatures[..nearer].contains(&signature) {
                    signatures.push(signature);
                    found = merge(found, [method.inferred_if(class.is_inferred)]);
                }
            }
        }
        found
    }
}

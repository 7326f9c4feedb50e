//! Type parameters. A declaration is evaluated once, with placeholders, and each use fills them in.

use std::rc::Rc;

use graph::Name;

use super::{Bindings, Form, Item, Resolver, Value, Values, merge};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{FUNCTION, SELF};

/// Type arguments nested deeper are left as they are.
const DEEPEST_ARGUMENT: usize = 6;

fn bound<'a>(bindings: &'a Bindings, name: &str) -> Option<&'a Values> {
    bindings
        .iter()
        .find(|(other, values)| other == name && !values.is_empty())
        .map(|(_, values)| values)
}

impl Resolver<'_> {
    /// The names listed for `item` in `slot`.
    pub fn names(&mut self, item: &Item, slot: Slot) -> Vec<Name> {
        match self
            .lookup(Key::new(&item.path, &item.id, slot, ""))
            .first()
            .map(|(_, declaration)| &declaration.0)
        {
            Some(Statement::Names(names)) => names.clone(),
            _ => Vec::new(),
        }
    }

    /// What the type parameters in the declaration of `value` stand for, as far as it says itself.
    pub fn bindings_of(&mut self, value: &Value) -> Bindings {
        let mut bindings = match value.arguments() {
            [] => Vec::new(),
            arguments => self
                .names(&value.item, Slot::Generics)
                .into_iter()
                .zip(arguments.iter().cloned())
                .collect(),
        };
        bindings.extend(
            value
                .bindings
                .iter()
                .flat_map(|outer| outer.iter().cloned()),
        );
        bindings
    }

    pub fn substitute(&mut self, values: Values, bindings: &Bindings) -> Values {
        self.substitute_within(values, bindings, DEEPEST_ARGUMENT)
    }

    fn substitute_within(&mut self, values: Values, bindings: &Bindings, depth: usize) -> Values {
        let is_generic =
            |value: &Value| value.item.is_type_parameter() || value.arguments.is_some();
        if bindings.is_empty() || depth == 0 || !values.iter().any(is_generic) || !self.step() {
            return values;
        }
        values.into_iter().fold(Vec::new(), |all, value| {
            match bound(bindings, &value.item.id).filter(|_| value.item.is_type_parameter()) {
                Some(actual) => merge(
                    all,
                    actual.iter().cloned().map(|one| {
                        if value.form == Form::Itself {
                            one.in_form(Form::Itself)
                        } else {
                            one
                        }
                        .inferred_if(true)
                    }),
                ),
                None => {
                    let arguments = value
                        .arguments()
                        .iter()
                        .map(|argument| {
                            self.substitute_within(argument.clone(), bindings, depth - 1)
                        })
                        .collect();
                    merge(all, [value.with_arguments(arguments)])
                }
            }
        })
    }

    /// `members` of `receiver`, which were declared under `bindings`.
    pub fn seen_from(
        &mut self,
        receiver: &Value,
        members: Values,
        mut bindings: Bindings,
    ) -> Values {
        bindings.push((SELF.into(), vec![receiver.clone().in_form(Form::Instance)]));
        let bindings = Rc::new(bindings);
        members.into_iter().fold(Vec::new(), |all, member| {
            match member.is_function() || member.is_indirect() {
                true => merge(
                    all,
                    [Value {
                        bindings: Some(Rc::clone(&bindings)),
                        ..member
                    }],
                ),
                false => merge(all, self.substitute(vec![member], &bindings)),
            }
        })
    }

    /// Whether `values` mention a type parameter that `bindings` lack.
    pub(super) fn is_open(&mut self, values: &[Value], bindings: &Bindings, depth: usize) -> bool {
        depth < DEEPEST_ARGUMENT
            && self.step()
            && values
                .iter()
                .any(|value| match value.item.is_type_parameter() {
                    true => bound(bindings, &value.item.id).is_none(),
                    false => value
                        .arguments()
                        .iter()
                        .any(|argument| self.is_open(argument, bindings, depth + 1)),
                })
    }

    /// Adds to `bindings` what the type parameters in `declared` must be for `actual` to fit.
    pub fn unify(
        &mut self,
        declared: &[Value],
        actual: &[Value],
        bindings: &mut Bindings,
        depth: usize,
    ) {
        if actual.is_empty() || depth == DEEPEST_ARGUMENT || !self.step() {
            return;
        }
        for wanted in declared {
            if wanted.item.is_type_parameter() {
                if bound(bindings, &wanted.item.id).is_none() {
                    let as_instance = |one: &Value| {
                        if wanted.form == Form::Itself {
                            one.clone().in_form(Form::Instance)
                        } else {
                            one.clone()
                        }
                    };
                    bindings.push((
                        wanted.item.id.clone(),
                        actual.iter().map(as_instance).collect(),
                    ));
                }
                self.unify(&wanted.argument(0), actual, bindings, depth + 1);
            } else if wanted.arguments.is_some()
                && let Some((wanted, given)) =
                    actual.iter().find_map(|one| self.aligned(wanted, one))
            {
                for (wanted, given) in wanted.arguments().iter().zip(given.arguments()) {
                    self.unify(wanted, given, bindings, depth + 1);
                }
            }
        }
    }

    /// The two as values of one generic type, if `given` is of the type `wanted`.
    fn aligned(&mut self, wanted: &Value, given: &Value) -> Option<(Value, Value)> {
        if given.item == wanted.item {
            return Some((wanted.clone(), given.clone()));
        }
        if wanted.item.is_standard(FUNCTION)
            || given.item.is_standard(FUNCTION)
            || given.is_function()
        {
            return self.as_function(wanted).zip(self.as_function(given));
        }
        let ancestor = self
            .ancestors(given)
            .into_iter()
            .find(|ancestor| ancestor.item == wanted.item);
        // The preludes don't say which containers are which others.
        let alike =
            (!wanted.item.is_ours() && !given.item.is_ours() && !given.item.is_type_parameter())
                .then(|| given.clone());
        Some((wanted.clone(), ancestor.or(alike)?))
    }
}

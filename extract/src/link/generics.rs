//! Type parameters. A declaration is evaluated once, with placeholders, and each use fills them in.

use std::rc::Rc;

use graph::Name;

use super::{Bindings, Form, Item, Resolver, Value, Values, merge};
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{FUNCTION, SELF};

fn bound<'a>(bindings: &'a Bindings, name: &str) -> Option<&'a Values> {
    bindings
        .iter()
        .find(|(other, values)| other == name && !values.is_empty())
        .map(|(_, values)| values)
}

impl Resolver<'_> {
    /// The names listed for `item` in `slot`.
    pub fn names(&mut self, item: &Item, slot: Slot) -> Vec<Name> {
        let declared = self.lookup(Key::new(&item.path, &item.id, slot, ""));
        match declared.first().map(|(_, declaration)| &declaration.0) {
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
        if let Some(outer) = &value.bindings {
            bindings.extend(outer.iter().cloned());
        }
        bindings
    }

    pub fn substitute(&mut self, values: Values, bindings: &Bindings) -> Values {
        self.substitute_within(values, bindings, 0)
    }

    /// Takes a step into type arguments that are `depth` levels down, if the caps allow it.
    fn descend(&mut self, depth: usize) -> bool {
        !self.exceeds(Cap::TypeArgumentDepth, depth + 1) && self.step()
    }

    fn substitute_within(&mut self, values: Values, bindings: &Bindings, depth: usize) -> Values {
        let is_generic =
            |value: &Value| value.item.is_type_parameter() || value.arguments.is_some();
        if bindings.is_empty() || !values.iter().any(is_generic) || !self.descend(depth) {
            return values;
        }
        let mut all = Vec::new();
        for value in values {
            if value.item.is_type_parameter()
                && let Some(actual) = bound(bindings, &value.item.id)
            {
                // Bindings hold instances, and the parameter may be meant as the type itself.
                let in_place_of_parameter = |one: &Value| {
                    let form = if value.form == Form::Itself {
                        Form::Itself
                    } else {
                        one.form
                    };
                    one.clone().in_form(form).inferred_if(true)
                };
                all = merge(all, actual.iter().map(in_place_of_parameter));
            } else {
                let arguments = value
                    .arguments()
                    .iter()
                    .map(|argument| self.substitute_within(argument.clone(), bindings, depth + 1))
                    .collect();
                all = merge(all, [value.with_arguments(arguments)]);
            }
        }
        all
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
        let mut all = Vec::new();
        for mut member in members {
            if member.is_function() || member.is_indirect() {
                member.bindings = Some(Rc::clone(&bindings));
                all = merge(all, [member]);
            } else {
                all = merge(all, self.substitute(vec![member], &bindings));
            }
        }
        all
    }

    /// Whether `values` mention a type parameter that `bindings` lack.
    pub(super) fn has_unbound_parameter(
        &mut self,
        values: &[Value],
        bindings: &Bindings,
        depth: usize,
    ) -> bool {
        if values.is_empty() || !self.descend(depth) {
            return false;
        }
        values.iter().any(|value| {
            if value.item.is_type_parameter() {
                return bound(bindings, &value.item.id).is_none();
            }
            let mut arguments = value.arguments().iter();
            arguments.any(|argument| self.has_unbound_parameter(argument, bindings, depth + 1))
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
        if declared.is_empty() || actual.is_empty() || !self.descend(depth) {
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
        if let Some(ancestor) = ancestor {
            return Some((wanted.clone(), ancestor));
        }
        // The preludes don't say which containers are which others, so any two may be alike.
        let both_are_standard =
            !wanted.item.is_ours() && !given.item.is_ours() && !given.item.is_type_parameter();
        both_are_standard.then(|| (wanted.clone(), given.clone()))
    }
}

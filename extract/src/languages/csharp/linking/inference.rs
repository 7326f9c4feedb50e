//! Works out a generic method's type arguments from the arguments of a call.

use graph::Name;

use super::conversions::{Fit, conversion, is_lambda, subtyping, variances};
use super::types::{
    delegate_of, first_or_unknown, held, is_record, is_span, is_unknown, item_of, outside_name,
    supertypes, unknown,
};
use crate::facts::FUNCTION;
use crate::languages::csharp::vocabulary::{ASYNC_RESULT, COLLECTION, INTEGER, TYPELESS, VOID};
use crate::link::{Form, NULL, Resolver, Value, Values};

/// How firmly an argument decides a type parameter, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// Something decides it that we can't see.
    Unknown,
    /// It is that type or a subtype, as for the parameter of a delegate that is given.
    Upper,
    /// It is that type or a base.
    Lower,
    Exact,
}

struct Variable {
    name: Name,
    found: Option<(Strength, Value)>,
    /// What its `where` clause demands.
    bounds: Values,
}

/// What is known so far of the type parameters of one method.
pub(super) struct Inference {
    variables: Vec<Variable>,
}

impl Inference {
    pub fn new(names: &[Name]) -> Self {
        let variable = |name: &Name| Variable {
            name: name.clone(),
            found: None,
            bounds: Vec::new(),
        };
        Self {
            variables: names.iter().map(variable).collect(),
        }
    }

    /// Learns from `given` being passed to a parameter of the `declared` type.
    pub fn pass(&mut self, resolver: &mut Resolver<'_>, declared: &Value, given: &Value) {
        self.infer(resolver, declared, given, Strength::Lower);
    }

    /// The type arguments. `None` if nothing decides one, or if it breaks its `where` clause.
    pub fn finish(self, resolver: &mut Resolver<'_>) -> Option<Vec<Values>> {
        let mut arguments = Vec::new();
        for variable in self.variables {
            let (_, found) = variable.found?;
            if is_span(&found) {
                return None;
            }
            for mut bound in variable.bounds {
                // A bound's type arguments may be type parameters that are still open.
                bound.arguments = None;
                let is_checked = !bound.item.is_type_parameter() && !found.item.is_type_parameter();
                if is_checked && subtyping(resolver, &found, &bound) == Fit::No {
                    return None;
                }
            }
            arguments.push(vec![found.in_form(Form::Instance)]);
        }
        Some(arguments)
    }

    fn infer(
        &mut self,
        resolver: &mut Resolver<'_>,
        declared: &Value,
        given: &Value,
        strength: Strength,
    ) {
        if matches!(outside_name(given), NULL | TYPELESS | VOID) || !resolver.step() {
            return;
        }
        if declared.item.is_type_parameter() {
            return self.decide(resolver, declared, given, strength);
        }
        if declared.arguments.is_none() {
            return;
        }
        if is_lambda(given)
            && let Some(delegate) = delegate_of(declared)
        {
            return self.infer_from_lambda(resolver, &delegate, given);
        }
        if outside_name(given) == COLLECTION
            && let Some(item) = item_of(resolver, declared)
        {
            return self.pass(resolver, &first_or_unknown(&item), &held(given, 0));
        }
        let aligned = aligned(resolver, declared, given).unwrap_or_else(unknown);
        let variances = variances(resolver, declared);
        for position in 0..declared.arguments().len() {
            let inner = match variances.get(position).map(|variance| &**variance) {
                Some("out") => strength,
                Some("in") => Strength::Upper,
                _ if is_record(declared) => strength,
                _ => Strength::Exact,
            };
            self.infer(
                resolver,
                &held(declared, position),
                &held(&aligned, position),
                inner,
            );
        }
    }

    fn infer_from_lambda(&mut self, resolver: &mut Resolver<'_>, delegate: &Value, lambda: &Value) {
        for position in 1..delegate.arguments().len() {
            let declared = held(delegate, position);
            self.infer(
                resolver,
                &declared,
                &held(lambda, position),
                Strength::Exact,
            );
        }
        self.pass(resolver, &held(delegate, 0), &held(lambda, 0));
    }

    /// Notes that the type parameter `declared` stands for the type of `given`, if it is the method's.
    fn decide(
        &mut self,
        resolver: &mut Resolver<'_>,
        declared: &Value,
        given: &Value,
        strength: Strength,
    ) {
        let is_declared = |variable: &&mut Variable| variable.name == declared.item.id;
        let Some(variable) = self.variables.iter_mut().find(is_declared) else {
            return;
        };
        let given = match outside_name(given) {
            INTEGER => resolver.standard("Int32"),
            COLLECTION => return,
            ASYNC_RESULT => task_of(resolver, held(given, 0)),
            _ if is_lambda(given) || given.is_function() => return,
            _ => given.clone(),
        };
        let strength = if is_unknown(&given) {
            Strength::Unknown
        } else {
            strength
        };
        let is_better = match &variable.found {
            Some((Strength::Lower, found)) if strength == Strength::Lower => {
                conversion(resolver, &given, found) < conversion(resolver, found, &given)
            }
            Some((earlier, _)) => strength > *earlier,
            None => true,
        };
        if is_better {
            variable.found = Some((strength, given));
            variable.bounds = declared.argument(0);
        }
    }
}

/// The task that an async lambda makes by default, if its body gives `result`.
fn task_of(resolver: &mut Resolver<'_>, result: Value) -> Value {
    if outside_name(&result) == VOID {
        return resolver.standard("Task");
    }
    resolver
        .standard("Task`1")
        .with_arguments(vec![vec![result]])
}

/// `given` as a value whose type arguments line up with those of `declared`.
fn aligned(resolver: &mut Resolver<'_>, declared: &Value, given: &Value) -> Option<Value> {
    let is_alike = match outside_name(declared) {
        "Task" | "ValueTask" => outside_name(given) == ASYNC_RESULT,
        "Span" | "ReadOnlySpan" => {
            item_of(resolver, given).is_some() && given.arguments().len() == 1
        }
        FUNCTION => given.item == declared.item,
        _ => is_record(declared) && is_record(given),
    };
    if is_alike {
        return Some(given.clone());
    }
    let mut supertypes = supertypes(resolver, given).into_iter();
    supertypes.find(|base| base.item == declared.item)
}

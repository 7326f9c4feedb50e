//! Whether one method can take the arguments of a call.

use graph::Name;

use super::arguments::Argument;
use super::conversions::{Fit, conversion, identity, subtyping};
use super::inference::Inference;
use super::scopes::NEAREST_EXTENSION;
use super::types::{
    comparable, delegate_of, first_or_unknown, is_undescribed, is_unknown, item_of, outside_name,
    signature_of, unknown,
};
use crate::declaration::{Passing, Slot};
use crate::facts::{SELF, Space};
use crate::languages::csharp::vocabulary::{LAMBDA, TYPELESS, VOID};
use crate::link::{Form, Resolver, Value};

/// An argument, and the parameter that takes it.
pub(super) struct Passed {
    pub argument: Argument,
    /// The parameter's type as it is written.
    pub declared: Value,
    /// The same with the type arguments filled in.
    pub wanted: Value,
    /// Whether the type is a type parameter that is inferred from the arguments.
    pub is_inferred: bool,
}

/// A method that has a parameter for each argument, and an argument for each that needs one.
pub(super) struct Candidate {
    /// It has its type arguments, if it is generic.
    pub method: Value,
    /// There is one for each argument, and first one for the receiver of an extension method.
    pub passed: Vec<Passed>,
    /// How sure it is that each argument converts to its parameter.
    pub fit: Fit,
    pub is_generic: bool,
    /// Whether its `params` parameter takes the arguments one by one.
    pub is_expanded: bool,
    pub uses_defaults: bool,
    pub has_in_parameters: bool,
    pub parameter_count: usize,
}

impl Candidate {
    /// `method` in the form that suits `arguments` best. `None` if their number or names rule it out.
    pub fn new(
        resolver: &mut Resolver<'_>,
        method: &Value,
        arguments: &[Argument],
    ) -> Option<Self> {
        let parameters = signature_of(resolver, &method.item)?.parameters;
        let mut arguments = arguments.to_vec();
        if method.distance >= NEAREST_EXTENSION {
            arguments.insert(0, receiver_of(method));
        }
        let normal = Self::in_form(resolver, method, &parameters, &arguments, false);
        let has_params = matches!(parameters.last(), Some((_, Passing::Params)));
        // A value of unknown type is more often an item than the whole collection.
        let is_settled = normal
            .as_ref()
            .is_some_and(|normal| normal.fit >= Fit::Maybe)
            && arguments.last().is_none_or(|last| !is_unknown(&last.value));
        if !has_params || is_settled {
            return normal;
        }
        Self::in_form(resolver, method, &parameters, &arguments, true).or(normal)
    }

    fn in_form(
        resolver: &mut Resolver<'_>,
        method: &Value,
        parameters: &[(Name, Passing)],
        arguments: &[Argument],
        is_expanded: bool,
    ) -> Option<Self> {
        let generics = resolver.names(&method.item, Slot::Generics);
        let written = method.arguments().len();
        if written != 0 && written != generics.len() {
            return None;
        }
        let positions = positions(parameters, arguments, is_expanded)?;
        let types = resolver.parameters(&method.item);
        let mut passed = Vec::new();
        for (argument, &position) in arguments.iter().zip(&positions) {
            let mut declared = types
                .get(position)
                .map_or_else(unknown, |it| comparable(it));
            if is_expanded && position + 1 == parameters.len() {
                declared = first_or_unknown(&item_of(resolver, &declared).unwrap_or_default());
            }
            let is_own_parameter =
                declared.item.is_type_parameter() && generics.contains(&declared.item.id);
            passed.push(Passed {
                argument: method_group_as_lambda(resolver, argument, &declared),
                wanted: declared.clone(),
                declared,
                is_inferred: is_own_parameter && written == 0,
            });
        }
        let is_left_out = |position: usize| !positions.contains(&position);
        let mut optional =
            (0..parameters.len()).filter(|at| parameters[*at].1 == Passing::Optional);
        let mut candidate = Self {
            method: method.clone(),
            passed,
            fit: Fit::Yes,
            is_generic: !generics.is_empty(),
            is_expanded,
            uses_defaults: optional.any(is_left_out),
            has_in_parameters: parameters
                .iter()
                .any(|(_, passing)| *passing == Passing::In),
            parameter_count: parameters.len(),
        };
        candidate.fill_in_type_arguments(resolver, &generics);
        candidate.check_arguments(resolver);
        Some(candidate)
    }

    fn fill_in_type_arguments(&mut self, resolver: &mut Resolver<'_>, generics: &[Name]) {
        let mut types = self.method.arguments().to_vec();
        if types.len() < generics.len() {
            let mut inference = Inference::new(generics);
            for passed in &self.passed {
                inference.pass(resolver, &passed.declared, &passed.argument.value);
            }
            match inference.finish(resolver) {
                Some(inferred) => types = inferred,
                None => self.fit = Fit::No,
            }
        }
        types.resize(generics.len(), Vec::new());
        for missing in types.iter_mut().filter(|values| values.is_empty()) {
            missing.push(unknown());
        }
        self.method = self.method.clone().with_arguments(types);
    }

    fn check_arguments(&mut self, resolver: &mut Resolver<'_>) {
        let bindings = resolver.bindings_of(&self.method);
        for passed in &mut self.passed {
            let wanted = resolver.substitute(vec![passed.declared.clone()], &bindings);
            passed.wanted = comparable(&wanted);
            if self.fit != Fit::No {
                self.fit = self.fit.min(passed.fit(resolver));
            }
        }
    }

    /// The receiver, if it is called as an extension method.
    pub fn receiver(&self) -> Option<&Passed> {
        self.passed
            .first()
            .filter(|first| first.argument.is_receiver)
    }
}

impl Passed {
    pub fn fit(&self, resolver: &mut Resolver<'_>) -> Fit {
        let given = &self.argument.value;
        if outside_name(given) == TYPELESS {
            return Fit::Yes;
        }
        if self.argument.is_receiver {
            return subtyping(resolver, given, &self.wanted);
        }
        if self.argument.passing != Passing::Required {
            return identity(given, &self.wanted);
        }
        if given.is_function() {
            return match outside_name(&self.wanted) {
                "Delegate" | "Object" => Fit::Unlikely,
                _ if is_undescribed(resolver, &self.wanted) => Fit::Maybe,
                _ => Fit::No,
            };
        }
        conversion(resolver, given, &self.wanted)
    }
}

/// The value that `method` is called on.
pub(super) fn receiver_of(method: &Value) -> Argument {
    let mut bindings = method.bindings.iter().flat_map(|bindings| bindings.iter());
    let receivers = bindings.find(|(name, _)| name == SELF);
    Argument {
        is_receiver: true,
        ..Argument::new(
            receivers
                .map(|(_, values)| values.clone())
                .unwrap_or_default(),
        )
    }
}

/// The position of the parameter that takes each of `arguments`, if all have one and none is missing.
fn positions(
    parameters: &[(Name, Passing)],
    arguments: &[Argument],
    is_expanded: bool,
) -> Option<Vec<usize>> {
    let mut positions = Vec::new();
    for (written_at, argument) in arguments.iter().enumerate() {
        let position = match &argument.name {
            Some(name) => parameters.iter().position(|(other, _)| other == name)?,
            None if is_expanded => written_at.min(parameters.len() - 1),
            None => written_at,
        };
        let passing = match parameters.get(position)?.1 {
            Passing::Optional | Passing::Params | Passing::In => Passing::Required,
            other => other,
        };
        let is_taken = argument.name.is_some() && positions.contains(&position);
        if is_taken || (passing != argument.passing && !argument.is_receiver) {
            return None;
        }
        positions.push(position);
    }
    let is_served = |(position, (_, passing)): (usize, &(Name, Passing))| match passing {
        Passing::Optional => true,
        Passing::Params if is_expanded => true,
        _ => positions.contains(&position),
    };
    let has_all = parameters.iter().enumerate().all(is_served);
    has_all.then_some(positions)
}

/// If `argument` names methods, and one could be the delegate `declared`: a lambda that calls it.
fn method_group_as_lambda(
    resolver: &mut Resolver<'_>,
    argument: &Argument,
    declared: &Value,
) -> Argument {
    let mut argument = argument.clone();
    let Some(delegate) = delegate_of(declared).filter(|delegate| delegate.item == declared.item)
    else {
        return argument;
    };
    let count = delegate.arguments().len();
    for method in argument
        .meanings
        .iter()
        .filter(|meaning| meaning.is_function())
    {
        let signature = signature_of(resolver, &method.item);
        if signature.is_none_or(|signature| signature.parameters.len() + 1 != count) {
            continue;
        }
        let returned = resolver.declared(&method.item, Slot::Returns, "", Space::Value);
        let mut returned = returned.unwrap_or_default();
        let is_generic = !resolver.names(&method.item, Slot::Generics).is_empty();
        if is_generic && outside_name(&first_or_unknown(&returned)) != VOID {
            returned.clear();
        }
        let bindings = resolver.bindings_of(method);
        let mut parts = vec![resolver.substitute(returned, &bindings)];
        parts.resize(count, Vec::new());
        argument.value = resolver
            .standard(LAMBDA)
            .in_form(Form::Instance)
            .with_arguments(parts);
        break;
    }
    argument
}

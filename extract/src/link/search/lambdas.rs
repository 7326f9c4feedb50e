//! The types that a lambda gets from the function that it is given to.

use super::types::{RECEIVER, is_function};
use crate::facts::{CALL, Space};
use crate::link::{Form, Resolver, Value, Values};

/// This member of a function is a value of one of its parameters. The parameter's name or position
/// follows, or nothing for the last.
pub(crate) const PARAMETER: &str = "<parameter>";

/// The member `name` of `value`, if it is [`PARAMETER`] or [`RECEIVER`].
pub(crate) fn member_for_lambda(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
) -> Option<Values> {
    let found = if name == RECEIVER {
        receiver(value)
    } else {
        parameter(resolver, value, name.strip_prefix(PARAMETER)?)
    };
    Some(found.unwrap_or_default())
}

fn receiver(function_type: &Value) -> Option<Values> {
    let last = function_type.arguments().last()?.first()?;
    last.item.is_standard(RECEIVER).then(|| last.argument(0))
}

fn parameter(resolver: &mut Resolver<'_>, callee: &Value, which: &str) -> Option<Values> {
    if is_function(callee) {
        // The result comes before the parameters.
        let parameters = callee.arguments().get(1..)?;
        return match which.parse::<usize>() {
            Ok(position) => parameters.get(position).cloned(),
            Err(_) => parameters.last().cloned(),
        };
    }
    let function = &match callee.form {
        Form::Itself => callee.clone(),
        Form::Instance | Form::Super => resolver
            .members(vec![callee.clone()], CALL, Space::Method)
            .pop()?,
    };
    let signature = resolver.signature_of(&function.item);
    let parameters = &signature.parameters;
    let position = if which.is_empty() {
        parameters.len().checked_sub(1)?
    } else if let Ok(position) = which.parse() {
        position
    } else {
        parameters.iter().position(|(name, _)| name == which)?
    };
    let types = resolver.parameters(&function.item);
    let declared = types.get(position + usize::from(signature.is_extension))?;
    let bindings = resolver.bindings_of(function);
    Some(resolver.substitute(declared.clone(), &bindings))
}

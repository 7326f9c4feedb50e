//! The arguments of a call, read back from what the walker made of them.

use graph::Name;

use super::types::{comparable, first_or_unknown, held, outside_name};
use crate::declaration::Passing;
use crate::languages::csharp::vocabulary::{ASKED, HINT, NAMED, OUT, REF};
use crate::link::{Form, Value, Values};

#[derive(Clone)]
pub(super) struct Argument {
    pub value: Value,
    /// All that it may be: the parts of a partial type, or the overloads of a method group.
    pub meanings: Values,
    /// The parameter that it names.
    pub name: Option<Name>,
    /// The name of the outside type that it probably has, if its type is unknown.
    pub hint: Option<Name>,
    /// `Ref`, `Out`, or else `Required`.
    pub passing: Passing,
    /// Whether the type of its parameter is what the choice is made for.
    pub is_asked: bool,
    /// Whether it is the receiver of an extension method.
    pub is_receiver: bool,
}

impl Argument {
    pub fn new(meanings: Values) -> Self {
        let mut argument = Self {
            value: first_or_unknown(&meanings),
            meanings,
            name: None,
            hint: None,
            passing: Passing::Required,
            is_asked: false,
            is_receiver: false,
        };
        loop {
            match outside_name(&argument.value) {
                ASKED => argument.is_asked = true,
                REF => argument.passing = Passing::Ref,
                OUT => argument.passing = Passing::Out,
                other if let Some(name) = other.strip_prefix(NAMED) => {
                    argument.name = Some(name.into());
                }
                other if let Some(name) = other.strip_prefix(HINT) => {
                    argument.hint = Some(name.into());
                }
                _ => break,
            }
            argument.meanings = argument.value.argument(0);
            argument.value = held(&argument.value, 0);
        }
        argument.value = comparable(&argument.meanings);
        if !argument.value.is_function() {
            argument.value.form = Form::Instance;
        }
        argument
    }
}

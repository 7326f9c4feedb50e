//! Overloads that only their second list of parameters tells apart.
//!
//! Such a method is declared a second time, under another id and with its first two lists joined.
//! A call with two lists chooses among those stand-ins, and then goes back to the method.

use super::Walker;
use super::members::values_of;
use crate::builder::Defined;
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::declaration::{Key, Slot};
use crate::facts::{Expr, ExprId};
use crate::languages::common::{Parameter, arity};
use crate::link::{Resolver, Value};

/// The member of a method that is its stand-in. It also starts the id of that.
const STAND_IN: &str = "<joined>";
/// The member of a stand-in that is its method.
const METHOD: &str = "<method>";

/// The member `name` of `function`, which is a method or a stand-in.
pub(super) fn counterpart(
    resolver: &mut Resolver<'_>,
    function: &Value,
    name: &str,
) -> Option<Value> {
    let item = &function.item;
    let id = match name {
        METHOD => item.id.strip_prefix(STAND_IN)?.to_owned(),
        STAND_IN => [STAND_IN, &item.id].concat(),
        _ => return None,
    };
    let arity = resolver.lookup(Key::new(&item.path, &id, Slot::Arity, ""));
    if arity.is_empty() {
        return None;
    }
    let mut counterpart = function.clone();
    counterpart.item.id = id.into();
    Some(counterpart)
}

impl Walker {
    /// Declares what `function` takes, given its `lists` of parameters.
    pub(super) fn declare_parameters(
        &mut self,
        function: &Defined,
        lists: Vec<Vec<Parameter<'_>>>,
    ) {
        let out = &mut self.state.out;
        let mut lists = lists.into_iter();
        let mut parameters = lists.next().unwrap_or_default();
        out.state_of(&function.id, Slot::Arity, arity(&parameters));
        let mut values = values_of(&parameters);
        if let Some(second) = lists.next() {
            let takes_rest = parameters.iter().any(|parameter| parameter.takes_rest);
            parameters.extend(second);
            let stand_in = [STAND_IN, &function.id].concat();
            out.state_of(&stand_in, Slot::Arity, arity(&parameters));
            if !takes_rest {
                // With equal first lists alone, two overloads would pass for the same method.
                values = values_of(&parameters);
                out.declare_parameters(&stand_in, values.clone());
            }
        }
        out.declare_parameters(&function.id, values);
    }

    /// The one of `methods` that takes the arguments `first`, and then `second` if there are more.
    pub(super) fn overload(
        &mut self,
        methods: ExprId,
        first: &[ExprId],
        second: Option<&[ExprId]>,
    ) -> ExprId {
        let out = &mut self.state.out;
        let by_first = out.expr(Expr::Overload(methods, first.to_vec()));
        let Some(second) = second else {
            return by_first;
        };
        let mut joined = [first, second].concat();
        joined.truncate(MOST_COMPARED_ARGUMENTS);
        let stand_ins = out.member(methods, STAND_IN);
        let stand_in = out.expr(Expr::Overload(stand_ins, joined));
        let by_both = out.member(stand_in, METHOD);
        // The first option names the call, and the last explains a failure.
        out.first([by_first, by_both, by_first])
    }
}

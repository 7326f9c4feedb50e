//! Members that a compiler makes, such as the getter of a field. They are no symbols: a use of one
//! is an edge to the symbol that it is made from.

use graph::{Name, SymbolKind};

use super::state::WalkerState;
use super::walk::{Parameter, arity};
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, GENERATED};

/// The id under which `name`, which is made from the symbol `origin`, is declared.
pub(in crate::languages) fn generated_id(origin: &str, name: &str) -> Name {
    format!("{origin}{GENERATED}{name}>").into()
}

impl WalkerState {
    /// Describes the method `name` that is made from the symbol `origin`, and returns it. It is
    /// not yet reachable.
    pub fn generated_function(
        &mut self,
        origin: &str,
        name: &str,
        parameters: &[Parameter<'_>],
        result: ExprId,
    ) -> ExprId {
        if origin.is_empty() {
            return ExprId::UNKNOWN;
        }
        let id = generated_id(origin, name);
        let compared = parameters.iter().take(MOST_COMPARED_ARGUMENTS);
        let out = &mut self.out;
        out.state_of(&id, Slot::Arity, arity(parameters));
        out.declare_parameters(&id, compared.map(|parameter| parameter.value).collect());
        out.describe(&id, Slot::Returns, "", result);
        out.expr(Expr::Symbol(id, SymbolKind::Method))
    }

    /// The same for a method that takes exactly these `values`.
    pub fn generated_method(
        &mut self,
        origin: &str,
        name: &str,
        values: &[ExprId],
        result: ExprId,
    ) -> ExprId {
        let required = |value: &ExprId| Parameter::new(None, *value);
        let parameters: Vec<_> = values.iter().map(required).collect();
        self.generated_function(origin, name, &parameters, result)
    }
}

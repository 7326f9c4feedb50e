//! Shorthands for the expressions and declarations that type inference needs.

use graph::Name;

use super::{Binding, Builder, text};
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, FUNCTION, Spaces, TUPLE};

impl Builder {
    pub fn instance(&mut self, of_type: ExprId) -> ExprId {
        self.expr(Expr::Instance(of_type))
    }

    pub fn first(&mut self, options: impl Into<Vec<ExprId>>) -> ExprId {
        self.bounded(Cap::Operands, options.into(), Expr::First)
    }

    /// Any of `options`.
    pub fn any_of(&mut self, mut options: Vec<ExprId>) -> ExprId {
        options.retain(|option| *option != ExprId::UNKNOWN);
        self.bounded(Cap::Alternatives, options, Expr::Either)
    }

    pub fn applied(&mut self, generic: ExprId, types: Vec<ExprId>) -> ExprId {
        if types.is_empty() {
            generic
        } else {
            self.bounded(Cap::Operands, types, |types| Expr::Applied(generic, types))
        }
    }

    /// The standard type `name`, with these type arguments.
    pub fn standard(&mut self, name: &str, types: Vec<ExprId>) -> ExprId {
        let standard = self.expr(Expr::Standard(text::name(name)));
        self.applied(standard, types)
    }

    /// A value of the standard type `name` that holds these values.
    pub fn built(&mut self, name: &str, values: Vec<ExprId>) -> ExprId {
        self.bounded(Cap::Operands, values, |values| {
            Expr::Built(name.into(), values)
        })
    }

    pub fn function_type(&mut self, result: ExprId, parameters: Vec<ExprId>) -> ExprId {
        self.standard(FUNCTION, [vec![result], parameters].concat())
    }

    /// A function that gives the value `result`.
    pub fn closure(&mut self, result: ExprId) -> ExprId {
        self.built(FUNCTION, vec![result])
    }

    pub fn result(&mut self, callee: ExprId, arguments: Vec<ExprId>) -> ExprId {
        self.bounded(Cap::Operands, arguments, |arguments| {
            Expr::Call(callee, arguments)
        })
    }

    /// What calling each of `methods` in turn gives.
    pub fn chain(&mut self, value: ExprId, methods: &[&str]) -> ExprId {
        methods.iter().fold(value, |value, method| {
            let method = self.member(value, method);
            self.result(method, Vec::new())
        })
    }

    pub fn held(&mut self, holder: ExprId, position: usize) -> ExprId {
        self.at_position(position, |position| Expr::Held(holder, position))
    }

    pub fn taken(&mut self, function: ExprId, position: usize) -> ExprId {
        self.at_position(position, |position| Expr::Taken(function, position))
    }

    pub fn unwrapped(&mut self, value: ExprId, wrapper: &str) -> ExprId {
        self.expr(Expr::Unwrapped(value, wrapper.into()))
    }

    pub fn type_parameter(&mut self, name: &str, bounds: ExprId) -> ExprId {
        self.expr(Expr::Parameter(text::name(name), bounds))
    }

    /// Binds a type parameter. Bounds may name any of them, so each is visible in the whole scope.
    pub fn bind_type_parameter(&mut self, name: &str, bounds: ExprId) {
        let parameter = self.type_parameter(name, bounds);
        self.bind_local(name, Spaces::VALUE_AND_TYPE, parameter, Binding::Hoisted);
    }

    /// Declares something of `owner` that needs no evaluating.
    pub fn state_of(&mut self, owner: &str, slot: Slot, statement: Statement) {
        let path = self.path.clone();
        self.state(Key::new(&path, owner, slot, ""), statement);
    }

    /// Declares the names of the current owner's type parameters.
    pub fn declare_generics(&mut self, names: Vec<Name>) {
        if !names.is_empty() {
            self.state_of(
                &self.symbols.owner_id(),
                Slot::Generics,
                Statement::Names(names),
            );
        }
    }

    /// Declares a value of each of the parameters of `function`, unless none is known.
    pub fn declare_parameters(&mut self, function: &str, parameters: Vec<ExprId>) {
        if parameters
            .iter()
            .any(|parameter| *parameter != ExprId::UNKNOWN)
        {
            let tuple = self.built(TUPLE, parameters);
            self.describe(function, Slot::Parameters, "", tuple);
        }
    }
}

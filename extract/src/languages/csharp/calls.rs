//! Members, calls and their arguments.

use super::lambdas::is_lambda;
use super::types::{simple_name, with_arity};
use super::vocabulary::{ASKED, BOOLEAN, HINT, INTEGER, NAMED, OUT, REF, STRING, TYPELESS};
use super::{Walker, operands};
use crate::builder::text;
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::facts::{Expr, ExprId, Space, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, listed};
use crate::link::PRELUDE_MODULE;
use crate::syntax::Node;

/// The type that the method `name` gives on any object.
fn result_on_any_object(name: &str) -> Option<&'static str> {
    match name {
        "ToString" => Some(STRING),
        "GetType" => Some("Type"),
        "GetHashCode" => Some("Int32"),
        "Equals" => Some(BOOLEAN),
        _ => None,
    }
}

/// What `argument` gives. The entry of a collection initialiser is that itself.
fn expression_of(argument: Node<'_>) -> Node<'_> {
    if argument.kind() != "argument" {
        return argument;
    }
    operands(argument).last().unwrap_or(argument)
}

/// Whether the expression `node` takes its type from the parameter that it is passed to.
fn is_typed_by_parameter(node: Node<'_>) -> bool {
    match node.kind() {
        "implicit_object_creation_expression" => true,
        "declaration_expression" => node.field_text("type") == "var",
        _ => is_lambda(node),
    }
}

impl Walker {
    /// The value before a dot. A name that the repository lacks may be a type that the prelude has.
    pub(super) fn receiver(&mut self, node: Option<Node<'_>>) -> ExprId {
        let value = self.visit_optional(node);
        let Some(name) = node.filter(|node| self.may_name_a_type(*node)) else {
            return value;
        };
        let described = self.described_type(name.text());
        self.state.out.first([value, described])
    }

    fn may_name_a_type(&self, node: Node<'_>) -> bool {
        node.kind() == "identifier"
            && node.text().starts_with(char::is_uppercase)
            && !self.state.is_local(node)
    }

    fn described_type(&mut self, key: &str) -> ExprId {
        let prelude = self.state.out.standard(PRELUDE_MODULE, Vec::new());
        self.state.out.member(prelude, key)
    }

    /// A use of the member `name` of `base`.
    pub(super) fn member(&mut self, base: ExprId, name: Option<Node<'_>>) -> ExprId {
        match name {
            Some(name) if name.kind() == "generic_name" => self.generic_member(Some(base), name),
            _ => self.state.member(base, name),
        }
    }

    /// A use of `Name<Types>` as a value, inside `base` if that is given. It is a type or a method.
    pub(super) fn generic_member(&mut self, base: Option<ExprId>, node: Node<'_>) -> ExprId {
        let types = self.type_arguments(node);
        let name = simple_name(node).text();
        let key = with_arity(name, types.len());
        let out = &mut self.state.out;
        let options = [&*key, name].map(|name| match base {
            Some(base) => out.member(base, name),
            None => out.name(name, Space::Value),
        });
        let named = out.first(options);
        out.refer_by_name(named, name, Space::Value, node.line());
        let described = self.described_type(&key);
        let named = self.state.out.first([named, described]);
        self.state.out.applied(named, types)
    }

    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        if function.text() == "nameof" {
            self.name_of(node);
            return self.state.out.built(STRING, Vec::new());
        }
        let receiver = match function.kind() {
            "identifier" | "generic_name" => None,
            "member_access_expression" => Some(self.receiver(function.field("expression"))),
            "member_binding_expression" => Some(self.accessed),
            _ => {
                let delegate = self.visit(function);
                self.visit_all(listed(node, "arguments"));
                return self.state.out.result(delegate, Vec::new());
            }
        };
        let written = function.field("name").unwrap_or(function);
        let name = simple_name(written);
        self.reflection(node, function, name.text());
        if receiver.is_none() && self.state.is_local(name) {
            let delegate = self.state.out.name(name.text(), Space::Value);
            self.visit_all(listed(node, "arguments"));
            self.state
                .out
                .call(delegate, name.text(), Space::Value, name.line());
            return self.state.out.result(delegate, Vec::new());
        }
        let methods = match receiver {
            Some(receiver) => self.methods_on(receiver, name.text()),
            None => self.state.callee(None, name),
        };
        let types = self.type_arguments(written);
        let methods = self.state.out.applied(methods, types);
        let result = self.call(methods, name, listed(node, "arguments"));
        let Some(usual) = result_on_any_object(name.text()) else {
            return result;
        };
        let usual = self.state.out.built(usual, Vec::new());
        self.state.out.first([result, usual])
    }

    /// The methods and extension methods that `receiver.name(…)` can reach from here.
    pub(super) fn methods_on(&mut self, receiver: ExprId, name: &str) -> ExprId {
        let scope = self.scope();
        let caller = self.state.this();
        let site = self.state.out.built(TUPLE, vec![scope, caller]);
        let name = text::name(name);
        self.state.out.expr(Expr::MethodsAt {
            receiver,
            site,
            name,
        })
    }

    /// Visits the `arguments` of a call of `callee`. Returns the overload that they choose, and their
    /// values.
    pub(super) fn pass_arguments(
        &mut self,
        callee: ExprId,
        arguments: Vec<Node<'_>>,
    ) -> (ExprId, Vec<ExprId>) {
        let (directives, arguments): (Vec<_>, Vec<_>) = arguments
            .into_iter()
            .partition(|it| it.kind().starts_with("preproc"));
        self.visit_all(directives);
        let (compared, further) = arguments.split_at(arguments.len().min(MOST_COMPARED_ARGUMENTS));
        let mut values = Vec::new();
        let mut postponed = Vec::new();
        for (position, &argument) in compared.iter().enumerate() {
            let given = expression_of(argument);
            let value = if is_typed_by_parameter(given) {
                postponed.push((position, given));
                self.outline_of(given)
            } else {
                self.argument_value(given)
            };
            values.push(self.as_passed(argument, value));
        }
        // The other arguments, and the lambdas before it, say what such an argument is passed as.
        for (position, given) in postponed {
            let mut asking = values.clone();
            asking[position] = self.state.out.built(ASKED, vec![values[position]]);
            let expected = self.state.out.expr(Expr::Overload(callee, asking));
            if given.kind() == "declaration_expression" {
                self.declare_variable(given, expected);
            } else if given.field("parameters").is_some() {
                let lambda = self.lambda_as_argument(given, expected);
                values[position] = self.as_passed(compared[position], lambda);
            } else {
                self.visit_as(given, expected);
            }
        }
        self.visit_all(further.iter().copied());
        let chosen = self.state.out.expr(Expr::Overload(callee, values.clone()));
        (chosen, values)
    }

    /// What can be said of the argument `given` before the type of its parameter is known.
    fn outline_of(&mut self, given: Node<'_>) -> ExprId {
        if is_lambda(given) && given.field("parameters").is_some() {
            return self.lambda_outline(given);
        }
        self.state.out.built(TYPELESS, Vec::new())
    }

    fn argument_value(&mut self, given: Node<'_>) -> ExprId {
        let text = given.text();
        let is_discard = text == "_" && !self.state.is_local(given);
        if text == "default" || is_discard {
            return self.state.out.built(TYPELESS, Vec::new());
        }
        if given.kind() == "integer_literal" && !text.ends_with(['l', 'L', 'u', 'U']) {
            return self.state.out.built(INTEGER, Vec::new());
        }
        let value = self.visit(given);
        // A static member, such as `Encoding.UTF8` or that of an enum, is mostly of its own type.
        let member = given.field("function").unwrap_or(given);
        let Some(class) = member
            .field("expression")
            .filter(|holder| self.may_name_a_type(*holder))
        else {
            return value;
        };
        let hint = self
            .state
            .out
            .built(&text::name(&[HINT, class.text()].concat()), Vec::new());
        self.state.out.first([value, hint])
    }

    /// `value` with the name and the `ref` or `out` that its `argument` has.
    fn as_passed(&mut self, argument: Node<'_>, mut value: ExprId) -> ExprId {
        if argument.kind() != "argument" {
            return value;
        }
        let out = &mut self.state.out;
        if argument.has("out") {
            value = out.built(OUT, vec![value]);
        } else if argument.has("ref") || argument.has("ref_expression") {
            value = out.built(REF, vec![value]);
        }
        match argument.field("name") {
            Some(name) => out.built(&text::name(&[NAMED, name.text()].concat()), vec![value]),
            None => value,
        }
    }
}

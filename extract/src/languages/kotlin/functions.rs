//! Functions, secondary constructors and lambdas.

use graph::SymbolKind;

use super::calls::INVOKE_ON_TYPE;
use super::names::Surrounding;
use super::types::is_type;
use super::{Walker, declared_type, extended_type, has_modifier};
use crate::builder::text;
use crate::caps::lossless::MOST_JVM_PARAMETERS;
use crate::declaration::{KotlinSignature, Presence, Slot, Statement};
use crate::facts::{CALL, CONSTRUCTOR, Expr, ExprId, FUNCTION, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Parameter, VisitValues, Walk, listed_in};
use crate::link::RECEIVER;
use crate::syntax::Node;

/// Standard functions whose lambda takes no parameter, so that `it` in one is an outer lambda's.
const WITHOUT_IT: [&str; 14] = [
    "apply",
    "buildList",
    "buildMap",
    "buildSet",
    "buildString",
    "check",
    "getOrPut",
    "lazy",
    "require",
    "run",
    "runCatching",
    "synchronized",
    "with",
    "withLock",
];

fn presence(parameter: &Parameter<'_>, is_actual: bool) -> Presence {
    if parameter.takes_rest {
        Presence::Rest
    } else if parameter.is_optional {
        Presence::Optional
    } else if is_actual {
        Presence::Unstated
    } else {
        Presence::Required
    }
}

impl Walker {
    pub(super) fn function_declaration(&mut self, node: Node<'_>, name: Node<'_>) {
        let body = node.child_of_kind("function_body");
        self.defines_local_function = self.state.home == Home::Scope;
        let function = self.with_own_names(|this| this.function(node, name, name.text(), body));
        if self.state.home == Home::Scope {
            return self.bind_local_function(name.text(), function.expr);
        }
        self.offer_function(node, name.text(), function.expr);
        if self.state.home == Home::Class && name.text() == "invoke" {
            self.publish_invoke(function.expr);
        }
        if body.is_none() && self.functional_interface == Some(self.state.class_expr()) {
            self.make_callable(&function);
        }
    }

    /// Lets the values of the present class be called. An object is called by its name, and a
    /// companion by that of its class.
    fn publish_invoke(&mut self, invoke: ExprId) {
        self.state.publish(CALL, Spaces::METHOD, invoke);
        if let Some(class) = &self.companion_of {
            let out = &mut self.state.out;
            out.declare(class, Slot::Member, INVOKE_ON_TYPE, Spaces::METHOD, invoke);
        } else if self.surroundings.last().is_some_and(|own| own.is_static) {
            self.state.publish(INVOKE_ON_TYPE, Spaces::METHOD, invoke);
        }
    }

    fn bind_local_function(&mut self, name: &str, function: ExprId) {
        let overloads = self.local_functions.of(name).unwrap_or(ExprId::UNKNOWN);
        let all = self.state.out.any_of(vec![function, overloads]);
        self.local_functions.push(name, all);
    }

    pub(super) fn secondary_constructor(&mut self, node: Node<'_>, name: Node<'_>) {
        let body = node.child_of_kind("block");
        self.with_own_names(|this| this.function(node, name, CONSTRUCTOR, body));
    }

    /// Binds and returns the parameters of the function `node`. An extension's receiver is the
    /// first, as it is for Java.
    pub(super) fn function_signature<'t>(
        &mut self,
        node: Node<'t>,
    ) -> (Vec<Parameter<'t>>, ExprId) {
        self.visit_all(node.child_of_kind("modifiers"));
        self.annotate(self.state.out.symbols.owner(), node);
        let id = self.state.out.symbols.owner_id();
        let name = node.field_text("name");
        // A local function is in sight of its own body.
        if std::mem::take(&mut self.defines_local_function) && !id.is_empty() {
            let own = Expr::Symbol(id.clone(), SymbolKind::Function);
            let own = self.state.out.expr(own);
            self.bind_local_function(name, own);
        }
        let receiver = self.enter_extension(extended_type(node), name);
        let mut parameters = self.bind_parameters(node);
        self.declare_signature(&id, node, &parameters);
        if let Some(receiver) = receiver {
            parameters.insert(0, Parameter::new(None, receiver));
        }
        if let Some(call) = node.child_of_kind("constructor_delegation_call") {
            let own = if call.has("super") {
                self.state.base()
            } else {
                self.state.this()
            };
            self.call_constructor(own, call);
            return (parameters, ExprId::UNKNOWN);
        }
        let result = self.value_of_type(declared_type(node));
        (parameters, result)
    }

    /// Makes a value of the type `extended` the implicit receiver, and returns it.
    pub(super) fn enter_extension(
        &mut self,
        extended: Option<Node<'_>>,
        label: &str,
    ) -> Option<ExprId> {
        let receiver = self.value_of_type(Some(extended?));
        self.surroundings
            .push(Surrounding::receiver(receiver, label));
        Some(receiver)
    }

    /// What the variable of `parameter` holds.
    pub(super) fn parameter_value(&mut self, parameter: &Parameter<'_>) -> ExprId {
        if parameter.takes_rest {
            return self.state.out.built("Array", vec![parameter.value]);
        }
        parameter.value
    }

    fn bind_parameters<'t>(&mut self, function: Node<'t>) -> Vec<Parameter<'t>> {
        let mut parameters = Vec::<Parameter<'t>>::new();
        let mut takes_rest = false;
        for part in listed_in(function, "function_value_parameters") {
            match part.kind() {
                "parameter_modifiers" => {
                    self.visit(part);
                    takes_rest = part.children().any(|one| one.text() == "vararg");
                }
                "parameter" => {
                    let parameter = Parameter {
                        takes_rest: std::mem::take(&mut takes_rest),
                        ..Parameter::new(
                            part.first_child(),
                            self.value_of_type(declared_type(part)),
                        )
                    };
                    let value = self.parameter_value(&parameter);
                    self.bind_local(parameter.name.map_or("", Node::text), value);
                    parameters.push(parameter);
                }
                // Anything else is the default value of the parameter before it.
                _ => {
                    let expected = parameters.last().map_or(ExprId::UNKNOWN, |last| last.value);
                    self.visit_as(part, expected);
                    if let Some(last) = parameters.last_mut() {
                        last.is_optional = true;
                    }
                }
            }
        }
        parameters
    }

    /// Declares how `id`, which `node` defines, may be used.
    pub(super) fn declare_signature(
        &mut self,
        id: &str,
        node: Node<'_>,
        parameters: &[Parameter<'_>],
    ) {
        let is_actual = has_modifier(node, "actual");
        let named = |parameter: &Parameter<'_>| {
            let name = parameter.name.map_or("", Node::text);
            (text::name(name), presence(parameter, is_actual))
        };

        let signature = KotlinSignature {
            is_private: has_modifier(node, "private"),
            is_extension: extended_type(node).is_some(),
            parameters: parameters
                .iter()
                .take(MOST_JVM_PARAMETERS)
                .map(named)
                .collect(),
        };
        if signature != KotlinSignature::default() {
            let statement = Statement::KotlinSignature(signature);
            self.state
                .out
                .state_of(id, Slot::KotlinSignature, statement);
        }
    }

    /// The body of a function or an accessor. Only one that is an expression has a value.
    pub(super) fn function_body(&mut self, node: Node<'_>) -> ExprId {
        let value = self.in_block(|this| this.last_value(node));
        if !node.has("=") {
            return ExprId::UNKNOWN;
        }
        let before = || std::iter::successors(node.sibling_before(), |part| part.sibling_before());
        let is_of_function = before().any(|part| part.role() == "name");
        if is_of_function && !before().any(|part| part.kind() == ":") {
            let id = self.state.out.symbols.owner_id();
            self.state.out.describe(&id, Slot::Returns, "", value);
        }
        value
    }

    /// Visits `node`, which stands where a value like `expected` is wanted.
    pub(super) fn visit_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        if node.kind() == "lambda_literal" {
            return self.lambda_literal(node, expected, "");
        }
        self.visit(node)
    }

    /// A lambda that is given as a value like `expected`, to the function `label`.
    pub(super) fn lambda_literal(
        &mut self,
        node: Node<'_>,
        expected: ExprId,
        label: &str,
    ) -> ExprId {
        let result = self.in_block(|this| {
            if expected != ExprId::UNKNOWN {
                let receiver = this.state.out.member(expected, RECEIVER);
                let outer = this.this();
                this.surroundings.push(Surrounding {
                    this: this.state.out.first([receiver, outer]),
                    ..Surrounding::receiver(receiver, label)
                });
            }
            if !node.has("->") && !WITHOUT_IT.contains(&label) {
                let only = this.state.out.taken(expected, 0);
                this.bind_local("it", only);
            }
            for (position, variable) in listed_in(node, "lambda_parameters").enumerate() {
                let given = this.state.out.taken(expected, position);
                this.bind_variable(variable, given);
            }
            let mut last = ExprId::UNKNOWN;
            for part in node.children() {
                if part.kind() != "lambda_parameters" {
                    last = this.visit(part);
                }
            }
            last
        });
        self.lambda_value(node, result)
    }

    /// A function that gives `result`, and has as many parameters as the lambda `node` names.
    pub(super) fn lambda_value(&mut self, node: Node<'_>, result: ExprId) -> ExprId {
        let parameters = listed_in(node, "lambda_parameters").map(|_| ExprId::UNKNOWN);
        let signature = std::iter::once(result).chain(parameters).collect();
        self.state.out.built(FUNCTION, signature)
    }

    pub(super) fn anonymous_function(&mut self, node: Node<'_>) -> ExprId {
        let result = self.in_block(|this| {
            this.enter_extension(node.first_child().filter(|first| is_type(*first)), "");
            this.bind_parameters(node);
            let declared = this.value_of_type(declared_type(node));
            let given = this.visit_optional(node.child_of_kind("function_body"));
            this.state.out.first([declared, given])
        });
        self.state.out.closure(result)
    }
}

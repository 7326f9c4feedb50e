//! Calls of functions and constructors, and references to them.

use super::Walker;
use super::expressions::without_prefix;
use super::names::looks_like_a_type;
use crate::builder::text;
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::facts::{Access, CONSTRUCTOR, Expr, ExprId, Passing, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, listed_in};
use crate::link::PARAMETER;
use crate::syntax::Node;

/// The member that holds the `invoke` of an object or a companion, which is called by a type's name.
pub(super) const INVOKE_ON_TYPE: &str = "<invoke>";

/// The arguments of a call. Its lambdas are walked last, as their types depend on the others.
#[derive(Default)]
struct Arguments<'t> {
    values: Vec<(Passing, ExprId)>,
    lambdas: Vec<Lambda<'t>>,
}

struct Lambda<'t> {
    position: usize,
    literal: Node<'t>,
    label: Option<&'t str>,
}

/// A call with a name.
struct Call<'t> {
    receiver: Option<ExprId>,
    name: Node<'t>,
    type_arguments: Vec<ExprId>,
    arguments: Arguments<'t>,
}

/// Whether `node` is the `f<A>` of a call, which was respelled with square brackets.
pub(super) fn has_respelled_types(node: Node<'_>) -> bool {
    node.kind() == "index_expression" && node.text().ends_with('>')
}

impl Walker {
    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        // The grammar reads `f(x) { … }` as a call of `f(x)`.
        let lacks_lambda =
            |call: Node<'_>| call.kind() == "call_expression" && !call.has("annotated_lambda");
        let inner = match node.first_child() {
            Some(inner) if lacks_lambda(inner) && !node.has("value_arguments") => inner,
            _ => node,
        };
        let Some(mut callee) = inner.first_child() else {
            return ExprId::UNKNOWN;
        };
        // It also reads `a ?: f<A?>()` as a call of `a ?: f`.
        while callee.kind() == "binary_expression"
            && let Some(right) = callee.field("right")
        {
            self.visit_field(callee, "left");
            callee = right;
        }
        let mut types: Vec<_> = listed_in(inner, "type_arguments").collect();
        if has_respelled_types(callee) {
            types = callee.children().skip(1).collect();
            callee = callee.first_child().unwrap_or(callee);
        }
        let type_arguments = types.into_iter().map(|one| self.type_named(one)).collect();
        let written =
            listed_in(inner, "value_arguments").chain(node.child_of_kind("annotated_lambda"));
        let callee = without_prefix(callee);
        let (receiver, name) = match callee.children().nth(1) {
            _ if callee.kind() == "identifier" => (None, callee),
            Some(name) if callee.kind() == "navigation_expression" => {
                (Some(self.receiver(callee.first_child())), name)
            }
            _ => {
                let called = self.receiver(Some(callee));
                let values: Vec<_> = written.map(|argument| self.visit(argument)).collect();
                let invoked = self.operator(called, "invoke", &values, node.line());
                let result = self.state.out.result(called, Vec::new());
                return self.state.out.first([invoked, result]);
            }
        };
        let is_assertion = receiver.is_none() && matches!(name.text(), "require" | "check");
        let arguments = self.arguments(written, is_assertion);
        let result = self.named_call(Call {
            receiver,
            name,
            type_arguments,
            arguments,
        });
        if name.text() == "copy" || looks_like_a_type(name.text()) {
            self.named_fields(result, inner);
        }
        result
    }

    /// `receiver name argument`
    pub(super) fn infix(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        let receiver = self.visit_optional(parts.next());
        let Some(name) = parts.next() else {
            return ExprId::UNKNOWN;
        };
        let arguments = self.arguments(parts, false);
        self.named_call(Call {
            receiver: Some(receiver),
            name,
            type_arguments: Vec::new(),
            arguments,
        })
    }

    /// Visits all of `written` but the lambdas. What an assertion is given holds afterwards.
    fn arguments<'t>(
        &mut self,
        written: impl Iterator<Item = Node<'t>>,
        is_assertion: bool,
    ) -> Arguments<'t> {
        let mut arguments = Arguments::default();
        for (position, argument) in written.enumerate() {
            let mut passing = Passing::Position;
            let mut given = argument;
            if matches!(argument.kind(), "value_argument" | "annotated_lambda") {
                given = argument.children().last().unwrap_or(argument);
                if argument.kind() == "annotated_lambda" {
                    passing = Passing::Trailing;
                } else if argument.has("=") {
                    let name = argument.first_child().map_or("", Node::text);
                    passing = Passing::Named(text::name(name));
                } else if argument.text().starts_with('*') {
                    passing = Passing::Spread;
                }
            }
            let mut value = if given.kind() == "lambda_literal" {
                arguments.lambdas.push(Lambda {
                    position,
                    literal: given,
                    label: argument.child_of_kind("label").map(Node::text),
                });
                self.lambda_value(given, ExprId::UNKNOWN)
            } else if is_assertion {
                let findings = self.condition(given);
                self.assume(&findings.if_true);
                self.standard_value("boolean")
            } else {
                self.visit(given)
            };
            if position >= MOST_COMPARED_ARGUMENTS {
                value = ExprId::UNKNOWN;
            } else if passing == Passing::Spread {
                value = self.state.out.held(value, 0);
            }
            arguments.values.push((passing, value));
        }
        arguments
    }

    /// Walks the lambdas among `arguments`, each as the parameter of the first of `callees` that
    /// has one for it, or else as a value of the type `interface`.
    fn walk_lambdas(
        &mut self,
        arguments: &mut Arguments<'_>,
        callees: &[ExprId],
        interface: ExprId,
        name: &str,
    ) {
        for lambda in &arguments.lambdas {
            let (passing, value) = &mut arguments.values[lambda.position];
            let parameter = match passing {
                Passing::Trailing => PARAMETER.to_owned(),
                Passing::Named(name) => format!("{PARAMETER}{name}"),
                Passing::Position | Passing::Spread => format!("{PARAMETER}{}", lambda.position),
            };
            let out = &mut self.state.out;
            let mut options: Vec<_> = callees
                .iter()
                .map(|callee| out.member(*callee, &parameter))
                .collect();
            options.push(interface);
            let expected = out.first(options);
            let label = lambda.label.unwrap_or(name).trim_end_matches('@');
            *value = self.lambda_literal(lambda.literal, expected, label);
        }
    }

    /// The functions that fit `call`, as far as its arguments were walked.
    fn functions_for(&mut self, call: &Call<'_>) -> ExprId {
        let arguments = call.arguments.values.clone();
        self.search(call.receiver, call.name.text(), Access::Call, arguments)
    }

    fn named_call(&mut self, mut call: Call<'_>) -> ExprId {
        let name = call.name.text();
        if looks_like_a_type(name) {
            return self.call_of_type(call);
        }
        let mut functions = self.functions_for(&call);
        let chosen = self.state.out.expr(Expr::Unique(functions));
        if call.receiver.is_none() && self.locals.of(name).is_some() {
            // Unless a function fits, the call is that of the variable, and not unresolved.
            self.state
                .out
                .call(chosen, "", Space::Value, call.name.line());
        } else {
            self.state
                .out
                .call(chosen, name, Space::Value, call.name.line());
        }
        let has_lambda = !call.arguments.lambdas.is_empty();
        if has_lambda {
            let typed = self
                .state
                .out
                .applied(functions, call.type_arguments.clone());
            self.walk_lambdas(&mut call.arguments, &[typed], ExprId::UNKNOWN, name);
            // The results of the lambdas may decide that of the call.
            functions = self.functions_for(&call);
        }
        let receiver = call.receiver.unwrap_or(self.this());
        let typed = self.state.out.applied(functions, call.type_arguments);
        let result = self.state.out.result(typed, Vec::new());
        // What follows holds without the prelude, which Java's files are linked without.
        let implied = match name {
            "apply" | "also" if has_lambda => return receiver,
            "copy" => receiver,
            "toString" => self.standard_value("String"),
            "valueOf" => self.state.out.instance(receiver),
            "values" => {
                let entries = self.state.out.standard("Array", vec![receiver]);
                self.state.out.instance(entries)
            }
            "use" => {
                self.state
                    .call_method(receiver, "close", &[], call.name.line());
                return result;
            }
            _ => return result,
        };
        self.state.out.first([result, implied])
    }

    /// A call whose name may be that of a class, an object, or a function that looks like one.
    fn call_of_type(&mut self, mut call: Call<'_>) -> ExprId {
        let name = call.name.text();
        let line = call.name.line();
        let functions = self.functions_for(&call);
        let function = self.state.out.expr(Expr::Unique(functions));
        let class = self.class_named(call.receiver, name);
        let callee = self.state.out.first([function, class]);
        self.state.out.call(callee, name, Space::Value, line);

        let values: Vec<_> = call.arguments.values.iter().map(|one| one.1).collect();
        let companion = self.state.out.member(class, INVOKE_ON_TYPE);
        let invoked = self.state.call_unnamed(companion, &values, line);
        let class = self.or_outside_type(class, name);
        let is_inferred = call.type_arguments.is_empty();
        let functions = self
            .state
            .out
            .applied(functions, call.type_arguments.clone());
        let class = self.state.out.applied(class, call.type_arguments);
        let object = self.state.out.instance(class);
        let constructors = self.note_construction(object, &call.arguments, line);
        self.walk_lambdas(
            &mut call.arguments,
            &[functions, constructors],
            object,
            name,
        );

        let out = &mut self.state.out;
        let mut results = vec![out.result(functions, Vec::new())];
        if is_inferred && !values.is_empty() {
            results.push(out.result(constructors, Vec::new()));
        }
        results.extend([invoked, object]);
        out.first(results)
    }

    /// `holder::name` or `::name`, which means a class, a function, a property or a constructor.
    pub(super) fn callable_reference(
        &mut self,
        holder: Option<ExprId>,
        name: Option<Node<'_>>,
    ) -> ExprId {
        let Some(name) = name else {
            return ExprId::UNKNOWN;
        };
        if name.text() == "class" {
            let value = self.state.out.instance(holder.unwrap_or(ExprId::UNKNOWN));
            return self.state.out.built("KClass", vec![value]);
        }
        let named = self.search(holder, name.text(), Access::Reference, Vec::new());
        let property = self.search(holder, name.text(), Access::Read, Vec::new());
        let out = &mut self.state.out;
        out.refer_by_name(named, name.text(), Space::Value, name.line());
        let returned = out.result(named, Vec::new());
        let result = out.first([returned, property]);
        out.closure(result)
    }

    /// Walks the arguments of `call`, which makes `object`.
    pub(super) fn call_constructor(&mut self, object: ExprId, call: Node<'_>) {
        let mut arguments = self.arguments(listed_in(call, "value_arguments"), false);
        let constructors = self.note_construction(object, &arguments, call.line());
        self.walk_lambdas(&mut arguments, &[constructors], ExprId::UNKNOWN, "");
        self.named_fields(object, call);
    }

    /// Returns the constructors of `object` that fit `arguments`, and notes a call if that is a
    /// secondary one. The primary one is part of the class.
    fn note_construction(
        &mut self,
        object: ExprId,
        arguments: &Arguments<'_>,
        line: u32,
    ) -> ExprId {
        let values = arguments.values.clone();
        let constructors = self.search(Some(object), CONSTRUCTOR, Access::Operator, values);
        let chosen = self.state.out.expr(Expr::Unique(constructors));
        self.state.out.call_implicitly(chosen, Space::Value, line);
        constructors
    }

    /// Notes the fields that the named arguments of `call` set in `object`.
    fn named_fields(&mut self, object: ExprId, call: Node<'_>) {
        for argument in listed_in(call, "value_arguments") {
            if let Some(name) = argument.first_child()
                && argument.has("=")
            {
                self.state.guess_field(object, name.text(), name.line());
            }
        }
    }
}

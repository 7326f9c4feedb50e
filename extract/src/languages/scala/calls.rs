//! Calls of methods, constructors and `apply`, in all the ways that they are written.

use graph::EdgeKind;

use super::{Walker, is_name, spelled};
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk};
use crate::syntax::Node;

/// Numbers and truth values have these, so a use that stays unresolved is not worth listing.
const BUILT_IN_OPERATORS: [&str; 22] = [
    "+", "-", "*", "/", "%", "==", "!=", "<", ">", "<=", ">=", "&&", "||", "&", "|", "^", "<<",
    ">>", ">>>", "+=", "-=", "*=",
];

/// What stands before the arguments of a call.
struct Callee<'t> {
    /// The methods of that name, or the value whose `apply` is meant.
    named: ExprId,
    /// It is empty if the call is not listed when it stays unresolved.
    name: &'t str,
    is_local: bool,
    type_arguments: Vec<ExprId>,
    line: u32,
}

impl<'t> Callee<'t> {
    fn new(named: ExprId, name: &'t str, line: u32) -> Self {
        Self {
            named,
            name,
            is_local: false,
            type_arguments: Vec::new(),
            line,
        }
    }
}

/// The arguments in `list`, which is in parentheses or else is one argument itself.
fn arguments_in(list: Node<'_>) -> Vec<Node<'_>> {
    match list.kind() {
        "arguments" | "tuple_expression" | "parenthesized_expression" | "unit" => {
            list.children().collect()
        }
        _ => vec![list],
    }
}

/// The name of `argument`, if it is written as `name = value`.
fn argument_name(argument: Node<'_>) -> Option<Node<'_>> {
    if argument.kind() != "assignment_expression" {
        return None;
    }
    argument.field("left").filter(is_name)
}

fn passes_givens(call: Node<'_>) -> bool {
    call.field("arguments")
        .is_some_and(|list| list.has("using"))
}

/// The callee and the arguments of `node`, if it is the call of a name with its first list.
fn first_application(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if node.kind() != "call_expression" || passes_givens(node) {
        return None;
    }
    let function = node.field("function")?;
    if function.kind() == "call_expression" || function.text() == "this" {
        return None;
    }
    Some((function, node.field("arguments")?))
}

impl Walker {
    pub(super) fn application(&mut self, node: Node<'_>) -> ExprId {
        let Some((function, list)) = node.field("function").zip(node.field("arguments")) else {
            return self.first_value(node);
        };
        if passes_givens(node) {
            let value = self.visit(function);
            self.visit_all(list.children());
            return value;
        }
        if function.text() == "this" {
            return self.call_constructor(self.state.class_expr(), &[list], node.line());
        }
        if let Some((named, first)) = first_application(function) {
            let callee = self.callee(named, first.line());
            return self.invoke_twice(&callee, first, list);
        }
        let callee = self.callee(function, list.line());
        let arguments = arguments_in(list);
        let function = self.function_of(&callee);
        let values = self.argument_values(function, &arguments);
        let mut result = self.note_call(&callee, values, None);
        if callee.name == "copy" {
            let original = self.state.out.base_of(callee.named);
            result = self.state.out.first([result, original]);
        }
        if callee.name == "copy" || callee.name.starts_with(char::is_uppercase) {
            self.named_fields(result, &arguments);
        }
        result
    }

    fn callee<'t>(&mut self, function: Node<'t>, line: u32) -> Callee<'t> {
        match (function.kind(), function.field("function")) {
            ("identifier" | "operator_identifier", _) => {
                let name = spelled(function);
                let named = self.state.out.name(name, Space::Method);
                Callee {
                    is_local: self.state.out.scopes.is_local(name),
                    ..Callee::new(named, name, function.line())
                }
            }
            ("field_expression", _) if let Some(name) = function.field("field") => {
                let receiver = self.visit_field(function, "value");
                let named = self.state.out.member(receiver, spelled(name));
                Callee::new(named, spelled(name), name.line())
            }
            ("generic_function", Some(generic)) => Callee {
                type_arguments: self.type_arguments(function),
                ..self.callee(generic, line)
            },
            ("call_expression", Some(inner)) if passes_givens(function) => {
                self.visit_field(function, "arguments");
                self.callee(inner, line)
            }
            _ => Callee::new(self.visit(function), "", line),
        }
    }

    fn type_arguments(&mut self, generic: Node<'_>) -> Vec<ExprId> {
        let list = generic.field("type_arguments");
        let written = list.into_iter().flat_map(Node::children);
        written.map(|argument| self.type_named(argument)).collect()
    }

    /// Walks the `arguments` of a call of `function`, and returns their values.
    fn argument_values(&mut self, function: ExprId, arguments: &[Node<'_>]) -> Vec<ExprId> {
        let mut values = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            // A named argument may be for any parameter, so its type chooses no overload.
            let value = if argument_name(*argument).is_some() {
                self.statements(argument.field("right"), ExprId::UNKNOWN);
                ExprId::UNKNOWN
            } else if argument.kind() == "wildcard" {
                self.placeholder()
            } else if position < MOST_COMPARED_ARGUMENTS {
                let expected = self.state.out.taken(function, position);
                self.expression(*argument, expected)
            } else {
                self.expression(*argument, ExprId::UNKNOWN)
            };
            values.push(value);
        }
        values.truncate(MOST_COMPARED_ARGUMENTS);
        values
    }

    /// The methods that a call of `callee` may run, whatever its arguments are.
    fn function_of(&mut self, callee: &Callee<'_>) -> ExprId {
        let out = &mut self.state.out;
        let applies = out.member(callee.named, "apply");
        let function = out.first([applies, callee.named]);
        out.applied(function, callee.type_arguments.clone())
    }

    /// `callee(first)(second)`, where the second list may be for the callee or for its result.
    fn invoke_twice(&mut self, callee: &Callee<'_>, first: Node<'_>, second: Node<'_>) -> ExprId {
        let function = self.function_of(callee);
        let first_values = self.argument_values(function, &arguments_in(first));
        let out = &mut self.state.out;
        let likely = out.expr(Expr::Overload(function, first_values.clone()));
        let likely = out.first([likely, function]);
        let rest = out.result(likely, first_values.clone());
        let second_values = self.argument_values(rest, &arguments_in(second));
        let rest = self.note_call(callee, first_values, Some(&second_values));
        self.note_call(&Callee::new(rest, "", second.line()), second_values, None)
    }

    /// Notes a call of `callee`, and of its `apply` if it is no method. Returns the result. The
    /// `next` list of arguments only helps to choose an overload and its type arguments.
    fn note_call(
        &mut self,
        callee: &Callee<'_>,
        mut values: Vec<ExprId>,
        next: Option<&[ExprId]>,
    ) -> ExprId {
        let out = &mut self.state.out;
        let generic = out.applied(callee.named, callee.type_arguments.clone());
        let chosen = self.overload(generic, &values, next);
        let out = &mut self.state.out;
        if callee.is_local {
            out.call(callee.named, callee.name, Space::Method, callee.line);
        } else if !callee.name.is_empty() {
            out.call(chosen, callee.name, Space::Value, callee.line);
        }
        let applies = out.member(chosen, "apply");
        let applies = out.applied(applies, callee.type_arguments.clone());
        let apply = self.overload(applies, &values, next);
        let out = &mut self.state.out;
        // This call is never listed as unresolved, so each `apply` counts if none is chosen.
        let called = out.first([apply, applies]);
        if called != ExprId::UNKNOWN {
            out.call(called, "", Space::Method, callee.line);
        }
        let function = out.first([apply, chosen]);
        values.extend(next.unwrap_or_default());
        values.truncate(MOST_COMPARED_ARGUMENTS);
        out.result(function, values)
    }

    /// Notes a call of a constructor of `class` with these `lists` of arguments.
    pub(super) fn call_constructor(
        &mut self,
        class: ExprId,
        lists: &[Node<'_>],
        line: u32,
    ) -> ExprId {
        let arguments = lists.first().map_or(Vec::new(), |list| arguments_in(*list));
        let constructors = self.member_of_type(class, CONSTRUCTOR);
        let values = self.argument_values(constructors, &arguments);
        let out = &mut self.state.out;
        let chosen = out.expr(Expr::Overload(constructors, values.clone()));
        let called = out.first([chosen, class]);
        out.call(called, "", Space::Type, line);
        let instance = out.instance(class);
        let mut made = out.result(chosen, values);
        self.named_fields(instance, &arguments);
        for list in lists.iter().skip(1) {
            let values = self.argument_values(made, &arguments_in(*list));
            made = self.state.out.result(made, values);
        }
        made
    }

    fn named_fields(&mut self, object: ExprId, arguments: &[Node<'_>]) {
        for name in arguments.iter().copied().filter_map(argument_name) {
            self.state.guess_field(object, spelled(name), name.line());
        }
    }

    /// `value[Type]`, with no arguments after it.
    pub(super) fn type_application(&mut self, node: Node<'_>) -> ExprId {
        let types = self.type_arguments(node);
        let function = node.field("function");
        let generic = self.visit_optional(function);
        let out = &mut self.state.out;
        let name = function.map_or("", |function| function.field_text("field"));
        if let ("asInstanceOf", [class]) = (name, &types[..]) {
            return out.instance(*class);
        }
        if node.field_text("function") == "super" {
            return out.instance(types.first().copied().unwrap_or(ExprId::UNKNOWN));
        }
        // `Show[T]` calls an `apply` that has only implicit parameters.
        let mut options = vec![out.applied(generic, types.clone())];
        let last_name = function.map(|path| path.field("field").unwrap_or(path));
        if last_name.is_some_and(|name| name.text().starts_with(char::is_uppercase)) {
            let apply = out.member(generic, "apply");
            out.call_implicitly(apply, Space::Value, node.line());
            options.insert(0, out.applied(apply, types));
        }
        out.first(options)
    }

    /// `left operator right`
    pub(super) fn infix(&mut self, node: Node<'_>) -> ExprId {
        let sides = node.field("left").zip(node.field("right"));
        let Some((operator, (left, right))) = node.field("operator").zip(sides) else {
            return self.first_value(node);
        };
        let name = spelled(operator);
        // An operator that ends with a colon is a method of its right side.
        let (receiver, argument) = if name.ends_with(':') {
            (right, left)
        } else {
            (left, right)
        };
        let receiver = self.visit(receiver);
        let mut named = self.state.out.member(receiver, name);
        if let Some(plain) = name.strip_suffix('=')
            && !name.starts_with('=')
            && !matches!(name, "<=" | ">=" | "!=")
        {
            let plain = self.state.out.member(receiver, plain);
            named = self.state.out.first([named, plain]);
        }
        // Without parentheses of its own, a `_` in the argument belongs to the whole expression.
        let values = match argument.kind() {
            "field_expression" | "call_expression" | "infix_expression" => {
                vec![self.visit(argument)]
            }
            _ => self.argument_values(named, &arguments_in(argument)),
        };
        let listed_as = if BUILT_IN_OPERATORS.contains(&name) {
            ""
        } else {
            name
        };
        let out = &mut self.state.out;
        let chosen = out.expr(Expr::Overload(named, values.clone()));
        out.call(chosen, listed_as, Space::Value, operator.line());
        out.result(chosen, values)
    }

    /// `!value` and the like.
    pub(super) fn prefix(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.last_value(node);
        let operator = node.tokens().next().map_or("", Node::text);
        let out = &mut self.state.out;
        let method = out.member(operand, &["unary_", operator].concat());
        out.call_implicitly(method, Space::Value, node.line());
        method
    }

    /// An assignment, which may call a setter or `update`.
    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let value = self.statements(node.field("right"), ExprId::UNKNOWN);
        let Some(left) = node.field("left") else {
            return ExprId::UNKNOWN;
        };
        if let Some(list) = left.field("arguments") {
            let container = self.visit_field(left, "function");
            let mut values = self.argument_values(ExprId::UNKNOWN, &arguments_in(list));
            values.push(value);
            self.state
                .call_method(container, "update", &values, left.line());
        } else if let Some(name) = left.field("field") {
            let holder = self.visit_field(left, "value");
            let out = &mut self.state.out;
            let setter = out.member(holder, &[spelled(name), "_="].concat());
            let field = out.member(holder, spelled(name));
            let assigned = out.first([setter, field]);
            out.refer_by_name(assigned, spelled(name), Space::Value, name.line());
            out.call_implicitly(setter, Space::Value, name.line());
        } else {
            if is_name(&left) {
                let out = &mut self.state.out;
                let setter = out.name(&[spelled(left), "_="].concat(), Space::Value);
                out.guess(EdgeKind::Calls, setter, Space::Value, left.line());
            }
            self.visit(left);
        }
        ExprId::UNKNOWN
    }
}

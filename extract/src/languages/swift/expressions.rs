//! Expressions, each of which is walked with a value of the type that its place expects.

use super::types::{is_type, type_in};
use super::{TYPE_OF, Walker, unquoted};
use crate::facts::{CONSTRUCTOR, ExprId, FUNCTION, SELF, Space, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{Parameter, Place, VisitValues, Walk, listed, listed_in};
use crate::syntax::Node;

/// What the first name in a chain such as `a.b().c` is looked up in.
#[derive(Clone, Copy)]
pub(super) enum Start {
    /// The scopes around it. This is what the chain's place expects.
    Scope(ExprId),
    /// The type of this expected value, because a dot stands before the name.
    Expected(ExprId),
}

/// Whether `name` is spelled as that of a type.
pub(super) fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// The name after the dot of `node`.
pub(super) fn member_name(node: Node<'_>) -> Option<Node<'_>> {
    node.field("suffix")?.field("suffix")
}

fn is_operation(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "additive_expression"
            | "multiplicative_expression"
            | "comparison_expression"
            | "equality_expression"
            | "conjunction_expression"
            | "disjunction_expression"
            | "bitwise_operation"
            | "infix_expression"
            | "nil_coalescing_expression"
            | "range_expression"
    )
}

impl Walker {
    pub(super) fn optional_value(&mut self, node: Option<Node<'_>>, expected: ExprId) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.value(node, expected))
    }

    /// Walks `node`, which stands where a value like `expected` is wanted.
    pub(super) fn value(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            "navigation_expression" if node.text().starts_with('\\') => {
                let end_of_key_path = self.chain(node, Start::Scope(expected));
                self.state.out.closure(end_of_key_path)
            }
            "simple_identifier"
            | "navigation_expression"
            | "call_expression"
            | "prefix_expression"
            | "postfix_expression"
            | "try_expression"
            | "await_expression" => self.chain(node, Start::Scope(expected)),
            "self_expression" => {
                let own = self.state.this();
                self.state
                    .out
                    .any_of(vec![own, self.surroundings.self_bound])
            }
            "super_expression" => self.state.base(),
            "constructor_expression" => self.construction(node),
            "lambda_literal" => self.closure(node, expected),
            "assignment" => {
                let place = self.visit_field(node, "target");
                self.optional_value(node.field("result"), place);
                ExprId::UNKNOWN
            }
            "directly_assignable_expression" => self.first_value(node),
            "as_expression" => {
                let cast = self.value_of_type(type_in(node));
                self.optional_value(node.first_child(), cast);
                cast
            }
            "ternary_expression" => {
                self.visit_field(node, "condition");
                let chosen = self.optional_value(node.field("if_true"), expected);
                let other = self.optional_value(node.field("if_false"), expected);
                self.state.out.first([chosen, other])
            }
            "tuple_expression" => self.tuple(node, expected),
            "array_literal" => self.array(node, expected),
            "dictionary_literal" => self.dictionary(node, expected),
            "key_path_expression" => self.key_path_root(node, expected),
            "line_string_literal" | "multi_line_string_literal" => {
                self.visit_all(node.children());
                self.state.out.built("String", Vec::new())
            }
            "integer_literal" => self.state.out.built("Int", Vec::new()),
            "real_literal" => self.state.out.built("Double", Vec::new()),
            "boolean_literal" => self.state.out.built("Bool", Vec::new()),
            "macro_invocation" => self.macro_invocation(node),
            _ if is_operation(node) => self.operation(node, expected),
            _ if is_type(&node) => self.type_named(node),
            _ => self.statement(node),
        }
    }

    /// A name, a member or a call.
    pub(super) fn chain(&mut self, node: Node<'_>, start: Start) -> ExprId {
        let (node, start) = self.last_operand(node, start);
        match node.kind() {
            "simple_identifier" => self.name(node, start),
            "navigation_expression" => self.navigation(node, start),
            "call_expression" => self.invocation(node, start),
            "postfix_expression" if let Some(operand) = node.first_child() => {
                self.chain(operand, start)
            }
            "postfix_expression" | "prefix_expression" | "try_expression" | "await_expression" => {
                ExprId::UNKNOWN
            }
            _ => {
                let (Start::Scope(expected) | Start::Expected(expected)) = start;
                self.value(node, expected)
            }
        }
    }

    /// The grammar reads `a + b.f()` as a call of `a + b.f`, and `!f()` as one of `!f`. This walks
    /// what stands before the operand that the call or the member really belongs to.
    pub(super) fn last_operand<'t>(
        &mut self,
        mut node: Node<'t>,
        mut start: Start,
    ) -> (Node<'t>, Start) {
        while let Some(last) = node.children().last() {
            match (node.kind(), start) {
                ("prefix_expression", Start::Scope(expected)) if node.has(".") => {
                    start = Start::Expected(expected);
                }
                ("prefix_expression" | "try_expression" | "await_expression", _) => {}
                _ if is_operation(node) => {
                    start = Start::Scope(self.visit_optional(node.first_child()));
                }
                _ => break,
            }
            node = last;
            if node.kind() == "simple_identifier" {
                break;
            }
        }
        (node, start)
    }

    /// What the bare name `node` means, without noting a use of it.
    pub(super) fn meaning(&mut self, node: Node<'_>, start: Start) -> ExprId {
        let out = &mut self.state.out;
        if let Start::Expected(expected) = start {
            let class = out.member(expected, TYPE_OF);
            return out.member(class, unquoted(node));
        }
        if let Some(position) = node.text().strip_prefix('$').and_then(|at| at.parse().ok()) {
            return out.taken(self.closure, position);
        }
        // A local is bound as it is written.
        if out.scopes.is_local(node.text()) {
            return out.name(node.text(), Space::Value);
        }
        if node.text() == SELF {
            return self.state.class_expr();
        }
        // `$name` is what the wrapper of the property `name` projects.
        out.name(unquoted(node).trim_start_matches('$'), Space::Value)
    }

    /// `named`, or else the type from outside that has the name `node`.
    pub(super) fn or_outside_type(&mut self, named: ExprId, node: Node<'_>) -> ExprId {
        if !is_capitalised(node.text()) {
            return named;
        }
        let outside = self.state.out.standard(node.text(), Vec::new());
        self.state.out.first([named, outside])
    }

    fn name(&mut self, node: Node<'_>, start: Start) -> ExprId {
        let named = self.meaning(node, start);
        let name = unquoted(node).trim_start_matches('$');
        if name == SELF || name.starts_with(char::is_numeric) {
            return named;
        }
        self.state
            .out
            .refer_by_name(named, name, Space::Value, node.line());
        if node.text().starts_with('$') {
            return ExprId::UNKNOWN;
        }
        self.or_outside_type(named, node)
    }

    /// What stands before the dot of `node`.
    pub(super) fn receiver(&mut self, node: Node<'_>, start: Start) -> ExprId {
        match node.first_child() {
            Some(receiver) => self.chain(receiver, start),
            None => ExprId::UNKNOWN,
        }
    }

    fn navigation(&mut self, node: Node<'_>, start: Start) -> ExprId {
        let receiver = self.receiver(node, start);
        let Some(name) = member_name(node) else {
            return ExprId::UNKNOWN;
        };
        let out = &mut self.state.out;
        if let Ok(position) = name.text().parse() {
            return out.held(receiver, position);
        }
        match name.text() {
            "self" => receiver,
            "init" => {
                self.pass_initialiser(receiver, name.line());
                receiver
            }
            _ => {
                let member = out.member(receiver, unquoted(name));
                out.refer_by_name(member, unquoted(name), Space::Value, name.line());
                member
            }
        }
    }

    /// Operators are not resolved. The right operand is expected to be like the left.
    fn operation(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let left = self.optional_value(node.first_child(), expected);
        let right = self.optional_value(node.children().skip(1).last(), left);
        match node.kind() {
            "nil_coalescing_expression" => self.state.out.first([left, right]),
            "additive_expression" => left,
            _ => ExprId::UNKNOWN,
        }
    }

    fn tuple(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let parts: Vec<_> = node.fields("value").collect();
        if let [only] = parts[..] {
            return self.value(only, expected);
        }
        let mut values = Vec::new();
        for part in parts {
            let wanted = self.state.out.held(expected, values.len());
            values.push(self.value(part, wanted));
        }
        self.state.out.built(TUPLE, values)
    }

    fn array(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        // The items of an option set are of the set's own type.
        let item = self.state.out.held(expected, 0);
        let initialisers = self.state.out.member(expected, CONSTRUCTOR);
        let taken = self
            .state
            .wanted_at(initialisers, Place::Labelled("arrayLiteral"));
        let wanted = self.state.out.first([item, taken, expected]);
        let mut items = node.children();
        let first = self.optional_value(items.next(), wanted);
        for item in items {
            self.value(item, wanted);
        }
        self.state.out.built("Array", vec![first])
    }

    fn dictionary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let wanted = [0, 1].map(|position| self.state.out.held(expected, position));
        let mut first_entry = Vec::new();
        for (part, wanted) in node.children().zip(wanted.into_iter().cycle()) {
            let value = self.value(part, wanted);
            if first_entry.len() < 2 {
                first_entry.push(value);
            }
        }
        self.state.out.built("Dictionary", first_entry)
    }

    /// The value that `\Type.name` or `\.name` starts from. A key path may stand for a closure.
    fn key_path_root(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let Some(name) = node.child_of_kind("type_identifier") else {
            return self.state.out.taken(expected, 0);
        };
        let class = self.state.type_by_name(name);
        self.state.out.instance(class)
    }

    fn closure(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let head = node.field("type");
        let mut parameters = Vec::new();
        for parameter in head
            .into_iter()
            .flat_map(|head| listed_in(head, "lambda_function_type_parameters"))
        {
            let value = self.value_of_type(type_in(parameter));
            parameters.push(Parameter::new(parameter.field("name"), value));
        }
        let parameter_count = parameters.len();
        let declared = self.value_of_type(head.and_then(type_in));
        let wanted = self.state.out.held(expected, 0);
        let returned = declared.known().unwrap_or(wanted);
        let outer_returned = std::mem::replace(&mut self.returned, returned);
        let outer_closure = std::mem::replace(&mut self.closure, expected);
        let closure = self.scoped(|this| {
            for capture in listed(node, "captures") {
                if let Some(value) = capture.field("value") {
                    let value = this.visit(value);
                    this.state.local(capture.field("name"), value);
                }
            }
            this.state.expected = expected;
            this.lambda(parameters, node.child_of_kind("statements"))
        });
        self.returned = outer_returned;
        self.closure = outer_closure;
        // The number of parameters tells overloads apart.
        let given = self.state.out.held(closure, 0);
        let mut signature = vec![declared.known().unwrap_or(given)];
        signature.resize(1 + parameter_count, ExprId::UNKNOWN);
        self.state.out.built(FUNCTION, signature)
    }
}

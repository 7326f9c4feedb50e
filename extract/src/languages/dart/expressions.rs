//! Expressions, each of which is walked with a value of the type that its place expects.

use super::{Walker, is_capitalised};
use crate::facts::{CONSTRUCTOR, ExprId, SETTER, Space, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk};
use crate::syntax::Node;

impl Walker {
    pub(super) fn optional_value(&mut self, node: Option<Node<'_>>, expected: ExprId) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.value(node, expected))
    }

    /// Walks `node`, which stands where a value like `expected` is wanted.
    pub(super) fn value(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            "call_expression" | "cascade_call_expression" => {
                return self.invocation(node, expected);
            }
            "const_object_expression" | "new_expression" | "constructor_invocation" => {
                return self.construction(node);
            }
            _ => {}
        }
        if let Some((receiver, name)) = self.access(node) {
            return self.read(receiver, name);
        }
        match node.kind() {
            "this" => self.holder.this,
            "super" => self.state.base(),
            "type" => self.type_named(node),
            "function_expression" => self.closure(node, expected),
            "function_body" | "function_expression_body" => {
                self.optional_value(node.first_child(), self.returned)
            }
            "parenthesized_expression" => self.optional_value(node.first_child(), expected),
            "null_assertion_expression" | "cascade_null_assertion_expression" => {
                self.visit_field(node, "value")
            }
            "await_expression" => {
                let future = self.first_value(node);
                self.state.out.unwrapped(future, "Future")
            }
            "type_cast_expression" => {
                self.visit_all(node.first_child());
                let cast = node.child_of_kind("type_cast").and_then(Node::first_child);
                self.value_of_type(cast)
            }
            "instantiation_expression" => {
                let generic = self.visit_field(node, "function");
                self.with_types(generic, node.field("type_arguments"))
            }
            "constructor_tearoff" => {
                let class = self.type_named(node);
                let constructor = self.state.out.member(class, CONSTRUCTOR);
                self.state
                    .out
                    .refer_in_context(constructor, "new", Space::Value, node.line());
                constructor
            }
            "static_member_shorthand" => {
                let member = self.shorthand(node, expected);
                let name = node.child_of_kind("identifier").map_or("", Node::text);
                self.state
                    .out
                    .refer_by_name(member, name, Space::Value, node.line());
                self.visit_all(node.child_of_kind("arguments"));
                expected
            }
            "cascade" => self.cascade(node, expected),
            "assignment_expression" => self.assignment(
                node.field("left"),
                node.field_text("operator"),
                node.field("right"),
            ),
            "conditional_expression" => self.conditional(node, expected),
            "if_null_expression" => {
                let options: Vec<_> = node
                    .children()
                    .map(|part| self.value(part, expected))
                    .collect();
                self.state.out.first(options)
            }
            "unary_expression" => self.unary(node),
            "list_literal" | "set_or_map_literal" => self.collection(node, expected),
            "record_literal" => {
                let values = node
                    .children()
                    .map(|field| self.last_value(field))
                    .collect();
                self.state.out.built(TUPLE, values)
            }
            "string_literal" => {
                self.visit_all(node.children());
                self.state.out.built("String", Vec::new())
            }
            "decimal_integer_literal" => self.state.out.built("int", Vec::new()),
            "decimal_floating_point_literal" => self.state.out.built("double", Vec::new()),
            "cascade_selector" => self.index(node, "[]"),
            _ if node.field("index").is_some() => self.index(node, "[]"),
            _ if node.kind().ends_with("_pattern") => self.pattern(node, expected),
            _ if node.kind().ends_with("_expression") && node.field("operator").is_some() => {
                self.operation(node)
            }
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// If `node` is a name or a member, walks its receiver. Returns that, if there is one, and the name.
    pub(super) fn access<'t>(&mut self, node: Node<'t>) -> Option<(Option<ExprId>, Node<'t>)> {
        match node.kind() {
            "identifier" | "identifier_dollar_escaped" => Some((None, node)),
            "cascade_selector" if !node.has("[") => {
                Some((Some(self.cascaded), node.first_child()?))
            }
            "assignable_expression" if node.field("object").is_none() => {
                Some((None, node.first_child()?))
            }
            _ => {
                let name = node.field("property")?;
                Some((Some(self.receiver(node)), name))
            }
        }
    }

    /// What the member or the index `node` is of. In a cascade, that may stand further back.
    fn receiver(&mut self, node: Node<'_>) -> ExprId {
        match node.field("object") {
            Some(object) => self.visit(object),
            None => self.cascaded,
        }
    }

    /// What `name` means on `receiver`, or with none, here.
    pub(super) fn meaning(&mut self, receiver: Option<ExprId>, name: &str) -> ExprId {
        let out = &mut self.state.out;
        if let Some(receiver) = receiver {
            return out.member(receiver, name);
        }
        let in_scope = out.name(name, Space::Value);
        if out.scopes.is_local(name) || self.holder.this == ExprId::UNKNOWN {
            return in_scope;
        }
        let inherited = out.member(self.holder.this, name);
        // A failure is explained by the last option, so the plainest reading comes again.
        out.first([in_scope, inherited, in_scope])
    }

    /// Notes a use of `name` on `receiver`, and returns what it means.
    pub(super) fn read(&mut self, receiver: Option<ExprId>, name: Node<'_>) -> ExprId {
        // The fields of a record are numbered from 1.
        if let Some(record) = receiver
            && let Some(number) = name.text().strip_prefix('$')
            && let Ok(number @ 1..) = number.parse::<usize>()
        {
            return self.state.out.held(record, number - 1);
        }
        let named = self.meaning(receiver, name.text());
        let out = &mut self.state.out;
        out.refer_by_name(named, name.text(), Space::Value, name.line());
        if receiver.is_some() || !is_capitalised(name.text()) {
            return named;
        }
        let outside = out.standard(name.text(), Vec::new());
        out.first([named, outside])
    }

    fn assignment(
        &mut self,
        target: Option<Node<'_>>,
        operator: &str,
        value: Option<Node<'_>>,
    ) -> ExprId {
        let place = match target {
            Some(target) => self.write(target, operator != "="),
            None => ExprId::UNKNOWN,
        };
        self.optional_value(value, place)
    }

    /// Notes an assignment to `target`, which calls its setter if it has one.
    fn write(&mut self, target: Node<'_>, also_reads: bool) -> ExprId {
        let Some((receiver, name)) = self.access(target) else {
            return self.index(target, "[]=");
        };
        if receiver.is_none() && self.state.is_local(name) {
            return self.meaning(None, name.text());
        }
        if also_reads {
            self.read(receiver, name);
        }
        let setter = self.meaning(receiver, &format!("{}{SETTER}", name.text()));
        let variable = self.meaning(receiver, name.text());
        let out = &mut self.state.out;
        let assigned = out.first([setter, variable]);
        out.refer_by_name(assigned, name.text(), Space::Value, name.line());
        assigned
    }

    /// `object[index]`, which calls the `operator`.
    fn index(&mut self, node: Node<'_>, operator: &str) -> ExprId {
        let receiver = self.receiver(node);
        let index = self.visit_optional(node.children().last());
        self.state
            .call_method(receiver, operator, &[index], node.end_line())
    }

    fn cascade(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let target = self.optional_value(node.tokens().next(), expected);
        let outer = std::mem::replace(&mut self.cascaded, target);
        for section in node
            .children()
            .filter(|part| part.kind() == "cascade_section")
        {
            match section.tokens().collect::<Vec<_>>()[..] {
                [_, place, operator, value] => {
                    self.assignment(Some(place), operator.text(), Some(value));
                }
                _ => self.visit_all(section.children()),
            }
        }
        self.cascaded = outer;
        target
    }

    fn unary(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.last_value(node);
        match node.field_text("operator") {
            "" => operand,
            "-" => self.state.call_method(operand, "unary-", &[], node.line()),
            "~" => self.state.call_method(operand, "~", &[], node.line()),
            _ => ExprId::UNKNOWN,
        }
    }

    /// Each binary operator is a method of what stands before it.
    fn operation(&mut self, node: Node<'_>) -> ExprId {
        let mut tokens = node.tokens();
        let mut left = self.visit_optional(tokens.next());
        while let Some(operator) = tokens.next() {
            let right = self.optional_value(tokens.next(), left);
            let method = if operator.text() == "!=" {
                "=="
            } else {
                operator.text()
            };
            left = self
                .state
                .call_method(left, method, &[right], operator.line());
        }
        left
    }

    fn collection(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut held = Vec::new();
        let mut is_map = false;
        let wanted = self.state.out.held(expected, 0);
        for part in node.children() {
            let values = match part.kind() {
                "type_arguments" => part
                    .children()
                    .map(|written| self.value_of_type(Some(written)))
                    .collect(),
                "map_element" => part.children().map(|half| self.visit(half)).collect(),
                _ => vec![self.value(part, wanted)],
            };
            if held.is_empty() {
                is_map = values.len() == 2;
                held = values;
            }
        }
        let name = if node.kind() == "list_literal" {
            "List"
        } else if is_map || held.is_empty() {
            "Map"
        } else {
            "Set"
        };
        self.state.out.built(name, held)
    }
}

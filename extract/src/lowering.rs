//! What the languages share in lowering their syntax trees to the form that [`flow`] analyses.

use flow::{Condition, Form, FunctionForm, Loop, Pattern, SUBJECT, Span};
use graph::Name;
use graph::flow::Slot;

use crate::builder::text;
use crate::syntax::Node;

/// The span of all of `node`.
pub(crate) fn span_of(node: Node<'_>) -> Span {
    Span {
        end_line: node.end_line(),
        ..Span::starting(node.line(), node.text())
    }
}

/// The span of `node` up to its child `end`, or of all of it if there is no such child.
pub(crate) fn span_until(node: Node<'_>, end: Option<Node<'_>>) -> Span {
    let length = end.map(|end| end.range().start.saturating_sub(node.range().start));
    let text = length
        .and_then(|length| node.text().get(..length))
        .unwrap_or(node.text());
    let last_token = node
        .tokens()
        .take_while(|token| end.is_none_or(|end| token.range().end <= end.range().start))
        .last();
    Span {
        end_line: last_token.map_or(node.line(), Node::end_line),
        ..Span::starting(node.line(), text)
    }
}

/// The span of `node` up to its body.
pub(crate) fn head_of(node: Node<'_>) -> Span {
    span_until(node, node.field("body"))
}

/// The function that is written at `node`, with nothing in it yet.
pub(crate) fn empty_function(node: Node<'_>) -> FunctionForm {
    let name = text::name(node.field_text("name"));
    FunctionForm::new(name, head_of(node), node.end_line())
}

/// The named children of the field `name` of `node`, such as the statements of its body.
pub(crate) fn items_of<'t>(node: Node<'t>, name: &str) -> impl Iterator<Item = Node<'t>> + use<'t> {
    node.field(name).into_iter().flat_map(Node::children)
}

/// A language's way from its syntax to the shared form.
pub(crate) trait Lower {
    /// The form of any `node`.
    fn lower(&mut self, node: Node<'_>) -> Form;

    fn lower_optional(&mut self, node: Option<Node<'_>>) -> Form {
        node.map(|node| self.lower(node)).unwrap_or_default()
    }

    fn lower_field(&mut self, node: Node<'_>, field: &str) -> Form {
        self.lower_optional(node.field(field))
    }

    fn lower_children(&mut self, node: Node<'_>) -> Vec<Form> {
        node.children().map(|child| self.lower(child)).collect()
    }

    /// The form of the first named child, for syntax that only wraps something.
    fn lower_inner(&mut self, node: Node<'_>) -> Form {
        self.lower_optional(node.first_child())
    }

    /// The forms of `nodes`, one after another.
    fn sequence<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Form {
        Form::Sequence(nodes.map(|node| self.lower(node)).collect())
    }

    /// Something that is computed from its parts, for syntax with no rule of its own.
    fn combined(&mut self, node: Node<'_>) -> Form {
        match node.first_child() {
            Some(_) => Form::Combine(self.lower_children(node)),
            None => Form::Nothing,
        }
    }

    /// A part of a statement that may not run.
    fn operand(&mut self, node: Option<Node<'_>>) -> Form {
        node.map(|node| self.lower(node).expression(span_of(node)))
            .unwrap_or_default()
    }

    /// A test with no `and`, `or` or `not` at its top.
    fn test(&mut self, node: Node<'_>) -> Condition {
        self.lower(node).tested(span_of(node))
    }

    fn condition(&mut self, node: Option<Node<'_>>) -> Condition {
        let Some(node) = node else {
            return Condition::Always;
        };
        let is_negation = node
            .tokens()
            .next()
            .is_some_and(|first| matches!(first.kind(), "!" | "not"));
        match node.field_text("operator") {
            "&&" | "and" => Condition::And(self.both_sides(node)),
            "||" | "or" => Condition::Or(self.both_sides(node)),
            _ if is_negation => Condition::Not(Box::new(self.condition(node.children().last()))),
            _ if node.kind() == "parenthesized_expression" => self.condition(node.first_child()),
            _ => self.test(node),
        }
    }

    /// The conditions on the left and the right of an operator.
    fn both_sides(&mut self, node: Node<'_>) -> Box<[Condition; 2]> {
        let left = self.condition(node.field("left"));
        let right = self.condition(node.field("right"));
        Box::new([left, right])
    }

    /// The condition of a loop, which `true` makes endless.
    fn loop_condition(&mut self, node: Option<Node<'_>>) -> Condition {
        let is_true = node
            .is_some_and(|node| matches!(node.text(), "true" | "(true)" | "True" | "1" | "(1)"));
        if is_true {
            Condition::Always
        } else {
            self.condition(node)
        }
    }

    /// A binary operator, which may be one that skips its right side.
    fn binary(&mut self, node: Node<'_>) -> Form {
        let goes_on_if = match node.field_text("operator") {
            "&&" | "and" => true,
            "||" | "or" | "??" => false,
            _ => return self.combined(node),
        };
        Form::ShortCircuit(
            self.condition(node.field("left")),
            goes_on_if,
            Box::new(self.operand(node.field("right"))),
        )
    }

    /// `a ? b : c`, with the usual names for its parts.
    fn ternary(&mut self, node: Node<'_>) -> Form {
        let condition = self.condition(node.field("condition"));
        let then = self.operand(node.field("consequence"));
        let otherwise = self.operand(node.field("alternative"));
        Form::choice(vec![(Some(condition), then), (None, otherwise)])
    }

    /// An `if` with the usual names for its parts.
    fn if_else(&mut self, node: Node<'_>) -> Form {
        let condition = self.condition(node.field("condition"));
        let then = self.lower_field(node, "consequence");
        let otherwise = self.lower_field(node, "alternative");
        Form::choice(vec![(Some(condition), then), (None, otherwise)])
    }

    /// The loop at `node` with its body, and as yet no condition.
    fn endless_loop(&mut self, node: Node<'_>, label: Option<Name>) -> Loop {
        let body = self.lower_field(node, "body");
        Loop {
            label,
            ..Loop::new(head_of(node), body)
        }
    }

    /// A `while`, `do` or `for` loop in the style of C.
    fn c_loop(&mut self, node: Node<'_>, label: Option<Name>) -> Form {
        let initializers = node
            .children()
            .filter(|part| matches!(part.role(), "init" | "initializer"));
        let start = self.loop_clauses(initializers);
        let condition = self.loop_condition(node.field("condition"));
        let mut repeated = self.endless_loop(node, label);
        repeated.condition = condition;
        repeated.step = self.loop_clauses(node.fields("update"));
        repeated.tests_first = node.kind() != "do_statement";
        Form::Sequence(vec![start, repeated.into()]).scoped()
    }

    /// What a `for` runs at its start or after each round, with a node for each of `clauses`.
    fn loop_clauses<'t>(&mut self, clauses: impl Iterator<Item = Node<'t>>) -> Form {
        let forms = clauses.map(|clause| match self.lower(clause) {
            statement @ Form::Statement(..) => statement,
            other => other.expression(span_of(clause)),
        });
        Form::Sequence(forms.collect())
    }

    /// `left = right`, or an update.
    fn assignment(&mut self, node: Node<'_>) -> Form {
        if node.field_text("operator") != "=" {
            return self.update(node);
        }
        let value = self.lower_field(node, "right");
        let place = self.lower_inner(node);
        value.assigned_to(Pattern::place(place))
    }

    /// `left += right` with any operator, or `left++`.
    fn update(&mut self, node: Node<'_>) -> Form {
        let parts = self.lower_children(node);
        let place = parts.first().map(Form::as_place).unwrap_or_default();
        Form::Combine(parts).assigned_to(Pattern::place(place))
    }

    /// The children of `list`, passed in order.
    fn positional(&mut self, list: Option<Node<'_>>) -> Vec<(Slot, Form)> {
        list.into_iter()
            .flat_map(Node::children)
            .map(|argument| (Slot::Positional, self.lower(argument)))
            .collect()
    }

    /// Whether the subject of a `switch` is one of `values`. With none, the case is the default.
    fn case_test<'t>(
        &mut self,
        span: Span,
        values: impl Iterator<Item = Node<'t>>,
    ) -> Option<Condition> {
        let mut compared: Vec<_> = values.map(|value| self.lower(value)).collect();
        if compared.is_empty() {
            return None;
        }
        compared.insert(0, Form::read(SUBJECT));
        Some(Form::Combine(compared).tested(span))
    }

    /// `base[index]`. A literal index names a field.
    fn indexed(&mut self, base: Option<Node<'_>>, index: Option<Node<'_>>) -> Form {
        let base = self.lower_optional(base);
        match index.and_then(literal_key) {
            Some(key) => base.member(key),
            None => Form::Item(vec![base, self.lower_optional(index)]),
        }
    }
}

/// The text of a number or of a plain string.
pub(crate) fn literal_key(node: Node<'_>) -> Option<&str> {
    let text = node.text();
    let quoted = ['"', '\''].into_iter().find_map(|quote| {
        text.strip_prefix(quote)?
            .strip_suffix(quote)
            .filter(|inner| !inner.contains(quote))
    });
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { Some(text) } else { quoted }
}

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

/// A language's way from its syntax to the shared form.
pub(crate) trait Lower {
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

    /// For syntax with no rule of its own: something computed from its parts.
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
            "&&" | "and" => Condition::And(Box::new(
                ["left", "right"].map(|side| self.condition(node.field(side))),
            )),
            "||" | "or" => Condition::Or(Box::new(
                ["left", "right"].map(|side| self.condition(node.field(side))),
            )),
            _ if is_negation => Condition::Not(Box::new(self.condition(node.children().last()))),
            _ if node.kind() == "parenthesized_expression" => self.condition(node.first_child()),
            _ => self.test(node),
        }
    }

    /// The same for a loop, which `true` makes endless.
    fn loop_condition(&mut self, node: Option<Node<'_>>) -> Condition {
        self.condition(
            node.filter(|node| !matches!(node.text(), "true" | "(true)" | "True" | "1" | "(1)")),
        )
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

    /// `a ? b : c`
    fn ternary(&mut self, [condition, then, otherwise]: [Option<Node<'_>>; 3]) -> Form {
        Form::choice(vec![
            (Some(self.condition(condition)), self.operand(then)),
            (None, self.operand(otherwise)),
        ])
    }

    /// An `if` with the usual names for its parts.
    fn if_else(&mut self, node: Node<'_>) -> Form {
        let then = (
            Some(self.condition(node.field("condition"))),
            self.lower_field(node, "consequence"),
        );
        Form::choice(vec![then, (None, self.lower_field(node, "alternative"))])
    }

    /// A `while`, `do` or `for` loop in the style of C.
    fn c_loop(&mut self, node: Node<'_>, label: Option<Name>) -> Form {
        let parts = |this: &mut Self, fields: [&str; 2]| {
            Form::Sequence(
                node.children()
                    .filter(|part| fields.contains(&part.role()))
                    .map(|part| match this.lower(part) {
                        statement @ Form::Statement(..) => statement,
                        other => other.expression(span_of(part)),
                    })
                    .collect(),
            )
        };
        let (start, condition) = (
            parts(self, ["init", "initializer"]),
            self.loop_condition(node.field("condition")),
        );
        let (body, step) = (
            self.lower_field(node, "body"),
            parts(self, ["update", "update"]),
        );
        let repeated = Loop {
            label,
            condition,
            step,
            tests_first: node.kind() != "do_statement",
            ..Loop::new(head_of(node), body)
        };
        Form::Sequence(vec![start, Form::Loop(Box::new(repeated))]).scoped()
    }

    /// `left = right`, or an update.
    fn assignment(&mut self, node: Node<'_>) -> Form {
        if node.field_text("operator") != "=" {
            return self.update(node);
        }
        self.lower_field(node, "right")
            .assigned_to(Pattern::place(self.lower_optional(node.first_child())))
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
        let values = Vec::from_iter(values.map(|value| self.lower(value)));
        (!values.is_empty())
            .then(|| Form::Combine([vec![Form::read(SUBJECT)], values].concat()).tested(span))
    }

    /// `base[index]`. A literal index names a field.
    fn indexed(&mut self, base: Option<Node<'_>>, index: Option<Node<'_>>) -> Form {
        let base = self.lower_optional(base);
        match index.and_then(literal_key) {
            Some(key) => base.member(key),
            None => Form::Combine(vec![base, self.lower_optional(index)]),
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
    quoted.or(Some(text)
        .filter(|text| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())))
}

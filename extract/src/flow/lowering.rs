//! What the languages' lowerings share.

use graph::Name;
use graph::flow::Slot;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::form::{Condition, Form, FunctionForm, Loop, Pattern, SUBJECT, Span};
use crate::syntax::Node;

/// A file in the shared form.
#[derive(Default)]
pub(crate) struct Lowered {
    pub top_level: Form,
    /// The outermost functions, each with a hash of all that its form depends on.
    pub units: Vec<(u64, FunctionForm)>,
    pub aliases: Vec<(Name, Name)>,
}

impl Lowered {
    /// Sets `function`, which is written at `node`, apart from the code around it.
    pub fn add_unit(&mut self, node: Node<'_>, function: FunctionForm) {
        // Where it stands decides these two.
        let role = function
            .parameters
            .first()
            .map_or(0, |(kind, _)| 1 + *kind as u64)
            * 2
            + u64::from(function.is_constructor);
        self.units
            .push((xxh3_64_with_seed(node.text().as_bytes(), role), function));
    }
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
        node.map(|node| self.lower(node).expression(node))
            .unwrap_or_default()
    }

    /// A test with no `and`, `or` or `not` at its top.
    fn test(&mut self, node: Node<'_>) -> Condition {
        self.lower(node).tested(Span::of(node))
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
                        other => other.expression(part),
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
            ..Loop::new(Span::head(node, node.field("body")), body)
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
            Some(key) => base.field(key),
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

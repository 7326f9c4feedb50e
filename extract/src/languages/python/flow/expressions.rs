//! Expressions, and what they are assigned to.

use flow::{Form, Jump, Loop, Pattern};
use graph::flow::Slot;

use super::Lowering;
use crate::lowering::{Lower, literal_key, span_of};
use crate::syntax::Node;

const COLLECTED: &str = "<collected>";

impl Lower for Lowering {
    fn lower(&mut self, node: Node<'_>) -> Form {
        match node.kind() {
            "identifier" => Form::read(node.text()),
            "attribute" => self
                .lower_field(node, "object")
                .member(node.field_text("attribute")),
            "subscript" if !node.has(",") => {
                self.indexed(node.field("value"), node.field("subscript"))
            }
            "parenthesized_expression" | "await" => self.lower_optional(node.first_child()),
            "string" if !node.has("interpolation") => Form::Nothing,
            "tuple" | "list" | "expression_list" if !node.has("list_splat") => {
                Form::tuple(self.lower_children(node))
            }
            "dictionary" => {
                let entries =
                    node.children()
                        .map(|entry| match entry.field("key").and_then(literal_key) {
                            Some(key) => (Some(key.into()), self.lower_field(entry, "value")),
                            None if entry.kind() == "dictionary_splat" => {
                                (None, self.lower_optional(entry.first_child()))
                            }
                            None => (None, self.combined(entry)),
                        });
                Form::Record(entries.collect())
            }
            "call" => self.call(node),
            "keyword_argument" => self.lower_field(node, "value"),
            "assignment" if node.field("right").is_none() => Form::Nothing,
            "assignment" => self
                .lower_field(node, "right")
                .assigned_to(self.target(node.field("left"), false)),
            "augmented_assignment" => self
                .combined(node)
                .assigned_to(self.target(node.field("left"), false)),
            "named_expression" => self
                .lower_field(node, "value")
                .assigned_to(self.target(node.field("name"), false)),
            "as_pattern" => self
                .lower_optional(node.first_child())
                .assigned_to(self.target(node.field("alias"), false)),
            "boolean_operator" => self.binary(node),
            "conditional_expression" => self.ternary([1, 0, 2].map(|at| node.children().nth(at))),
            "lambda" => Form::Closure(Box::new(self.function(node, None))),
            "yield" => Form::Yield(Box::new(self.lower_optional(node.first_child()))),
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => self.comprehension(node),
            _ => self.combined(node),
        }
    }
}

impl Lowering {
    fn call(&mut self, node: Node<'_>) -> Form {
        let receiver = self.names.as_ref().and_then(|names| names.receiver.clone());
        let (function, list) = (node.field("function"), node.field("arguments"));
        if let Some(receiver) = receiver
            .clone()
            .filter(|_| node.field_text("function") == "super")
        {
            return Form::Read(receiver);
        }
        let callee = self.lower_optional(function);
        let arguments = match list {
            Some(list) if list.kind() == "argument_list" => list
                .children()
                .map(|argument| self.argument(argument))
                .collect(),
            generator => vec![(Slot::Positional, self.lower_optional(generator))],
        };
        let call = callee.called(function.map_or(node.line(), Node::end_line), arguments);
        match receiver.filter(|_| {
            function.is_some_and(|function| function.field_text("attribute") == "__init__")
        }) {
            // A base's constructor adds its fields to the same object.
            Some(receiver) => {
                Form::Record(vec![(None, call), (None, Form::Read(receiver.clone()))])
                    .assigned_to(Pattern::place(Form::Read(receiver)))
            }
            None => call,
        }
    }

    fn argument(&mut self, node: Node<'_>) -> (Slot, Form) {
        match node.kind() {
            "keyword_argument" => (
                Slot::Keyword(node.field_text("name").into()),
                self.lower(node),
            ),
            "list_splat" => (Slot::Spread, self.lower_optional(node.first_child())),
            "dictionary_splat" => (Slot::KeywordSpread, self.lower_optional(node.first_child())),
            _ => (Slot::Positional, self.lower(node)),
        }
    }

    fn comprehension(&mut self, node: Node<'_>) -> Form {
        let Some(item) = node.field("body") else {
            return Form::Nothing;
        };
        let added = Form::Combine(vec![Form::read(COLLECTED), self.lower(item)]);
        let mut inner = added
            .assigned_to(Pattern::place(Form::read(COLLECTED)))
            .expression(span_of(item));
        for clause in Vec::from_iter(node.children().skip(1)).into_iter().rev() {
            let span = span_of(clause);
            inner = match clause.field("right") {
                Some(items) => self.lower(items).for_each(
                    Some(span_of(items)),
                    self.target(clause.field("left"), true),
                    Loop::new(span, inner),
                ),
                None => {
                    let skip = Form::Nothing.jump(span, Jump::Continue(None));
                    Form::Sequence(vec![
                        Form::Guard(self.condition(clause.first_child()), Box::new(skip)),
                        inner,
                    ])
                }
            };
        }
        let start = Form::Nothing.assigned_to(Pattern::Declare(COLLECTED.into()));
        Form::Sequence(vec![start, inner, Form::read(COLLECTED)]).scoped()
    }

    /// The left side of an assignment. Its names are new ones if it `declares`.
    pub(super) fn target(&mut self, node: Option<Node<'_>>, declares: bool) -> Pattern {
        let Some(node) = node else {
            return Pattern::Ignore;
        };
        match node.kind() {
            "identifier" if declares || self.is_in_class => Pattern::Declare(node.text().into()),
            "identifier" => {
                if let Some(names) = &mut self.names {
                    names.assigned.push(node.text().into());
                }
                Pattern::place(Form::read(node.text()))
            }
            "as_pattern_target"
            | "parenthesized_expression"
            | "list_splat_pattern"
            | "list_splat" => self.target(node.first_child(), declares),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => Pattern::tuple(
                node.children()
                    .map(|item| {
                        (
                            item.text().starts_with('*'),
                            self.target(Some(item), declares),
                        )
                    })
                    .collect(),
            ),
            _ => Pattern::place(self.lower(node)),
        }
    }

    pub(super) fn case_tuple(&mut self, items: Vec<Node<'_>>) -> Pattern {
        Pattern::tuple(
            items
                .into_iter()
                .map(|item| (item.text().starts_with('*'), self.case_pattern(item)))
                .collect(),
        )
    }

    pub(super) fn case_pattern(&mut self, node: Node<'_>) -> Pattern {
        match node.kind() {
            "identifier" => self.target(Some(node), false),
            "dotted_name" if node.has(".") => Pattern::Ignore,
            "list_pattern" | "tuple_pattern" => self.case_tuple(node.children().collect()),
            "keyword_pattern" => {
                let field = node.first_child().map(|name| name.text().into());
                Pattern::Parts(
                    node.children()
                        .skip(1)
                        .map(|inner| (field.clone(), self.case_pattern(inner)))
                        .collect(),
                )
            }
            "class_pattern" => Pattern::All(
                node.children()
                    .skip(1)
                    .map(|inner| match inner.has("keyword_pattern") {
                        true => self.case_pattern(inner),
                        false => Pattern::Parts(vec![(None, self.case_pattern(inner))]),
                    })
                    .collect(),
            ),
            "dict_pattern" => {
                let mut key = None;
                let mut entries = Vec::new();
                for part in node.children() {
                    match part.role() {
                        "key" => key = literal_key(part).map(Into::into),
                        _ => entries.push((key.take(), self.case_pattern(part))),
                    }
                }
                Pattern::Parts(entries)
            }
            _ => Pattern::All(
                node.children()
                    .map(|inner| self.case_pattern(inner))
                    .collect(),
            ),
        }
    }
}

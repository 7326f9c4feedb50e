//! Expressions, and what they are assigned to.

use flow::{Form, Jump, Loop, Pattern};
use graph::Name;
use graph::flow::Slot;

use super::Lowering;
use crate::lowering::{Lower, literal_key, span_of};
use crate::syntax::Node;

/// The variable that holds what a comprehension has made so far.
const COLLECTED: &str = "<collected>";

/// Whether a target's names are the function's own, or new ones of a comprehension.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    Assign,
    Declare,
}

fn is_collection(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "list" | "set" | "dictionary" | "list_comprehension" | "set_comprehension"
    )
}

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
            "subscript" => Form::Item(self.lower_children(node)),
            "parenthesized_expression" | "await" => self.lower_inner(node),
            "string" if !node.has("interpolation") => Form::Nothing,
            "tuple" | "list" | "expression_list" if !node.has("list_splat") => {
                Form::tuple(self.lower_children(node))
            }
            "dictionary" => Form::Record(node.children().map(|entry| self.entry(entry)).collect()),
            "call" => self.call(node),
            "keyword_argument" => self.lower_field(node, "value"),
            "assignment" if node.field("right").is_none() => Form::Nothing,
            "assignment" => self
                .lower_field(node, "right")
                .assigned_to(self.target(node.field("left"))),
            // `+=` with a list changes the list in place, which all who have it can see.
            "augmented_assignment" if node.field("right").is_some_and(is_collection) => {
                let collection = self.lower_field(node, "left");
                self.lower_field(node, "right")
                    .assigned_to(Pattern::place(collection.item()))
            }
            "augmented_assignment" => self
                .combined(node)
                .assigned_to(self.target(node.field("left"))),
            "named_expression" => self
                .lower_field(node, "value")
                .assigned_to(self.target(node.field("name"))),
            "as_pattern" => self
                .lower_inner(node)
                .assigned_to(self.target(node.field("alias"))),
            "boolean_operator" => self.binary(node),
            "conditional_expression" => self.conditional(node),
            "lambda" => Form::Closure(Box::new(self.function(node, None))),
            "yield" => Form::Yield(Box::new(self.lower_inner(node))),
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => self.comprehension(node),
            _ => self.combined(node),
        }
    }
}

impl Lowering {
    /// An entry of a dictionary, with its key if that is a literal.
    fn entry(&mut self, entry: Node<'_>) -> (Option<Name>, Form) {
        match entry.field("key").and_then(literal_key) {
            Some(key) => (Some(key.into()), self.lower_field(entry, "value")),
            None if entry.kind() == "dictionary_splat" => (None, self.lower_inner(entry)),
            None => (None, self.combined(entry)),
        }
    }

    /// `then if condition else otherwise`
    fn conditional(&mut self, node: Node<'_>) -> Form {
        let condition = self.condition(node.children().nth(1));
        let then = self.operand(node.first_child());
        let otherwise = self.operand(node.children().nth(2));
        Form::choice(vec![(Some(condition), then), (None, otherwise)])
    }

    fn call(&mut self, node: Node<'_>) -> Form {
        let receiver = self.names.as_ref().and_then(|names| names.receiver.clone());
        if let Some(receiver) = &receiver
            && node.field_text("function") == "super"
        {
            return Form::Read(receiver.clone());
        }
        let function = node.field("function");
        let callee = self.lower_optional(function);
        let arguments = match node.field("arguments") {
            Some(list) if list.kind() == "argument_list" => list
                .children()
                .map(|argument| self.argument(argument))
                .collect(),
            generator => vec![(Slot::Positional, self.lower_optional(generator))],
        };
        let mut call = callee.called(function.map_or(node.line(), Node::end_line), arguments);
        let object = function.and_then(|function| function.field("object"));
        if object.is_some_and(|object| object.field_text("function") == "super") {
            call = call.on_base();
        }
        let calls_a_constructor =
            function.is_some_and(|function| function.field_text("attribute") == "__init__");
        match receiver {
            // A base's constructor adds its fields to the same object.
            Some(receiver) if calls_a_constructor => {
                Form::Record(vec![(None, call), (None, Form::Read(receiver.clone()))])
                    .assigned_to(Pattern::place(Form::Read(receiver)))
            }
            _ => call,
        }
    }

    fn argument(&mut self, node: Node<'_>) -> (Slot, Form) {
        match node.kind() {
            "keyword_argument" => (
                Slot::Keyword(node.field_text("name").into()),
                self.lower(node),
            ),
            "list_splat" => (Slot::Spread, self.lower_inner(node)),
            "dictionary_splat" => (Slot::KeywordSpread, self.lower_inner(node)),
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
        let clauses: Vec<_> = node.children().skip(1).collect();
        for clause in clauses.into_iter().rev() {
            let span = span_of(clause);
            inner = match clause.field("right") {
                Some(items) => self.lower(items).for_each(
                    Some(span_of(items)),
                    self.bound_target(clause.field("left"), Binding::Declare),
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

    /// The left side of an assignment.
    pub(super) fn target(&mut self, node: Option<Node<'_>>) -> Pattern {
        self.bound_target(node, Binding::Assign)
    }

    fn bound_target(&mut self, node: Option<Node<'_>>, binding: Binding) -> Pattern {
        let Some(node) = node else {
            return Pattern::Ignore;
        };
        match node.kind() {
            "identifier" if binding == Binding::Declare => Pattern::Declare(node.text().into()),
            "identifier" if let Some(class) = &self.class => Pattern::All(vec![
                Pattern::Declare(node.text().into()),
                Pattern::initial(class, node.text()),
            ]),
            "identifier" => {
                if let Some(names) = &mut self.names {
                    names.assigned.push(node.text().into());
                }
                Pattern::place(Form::read(node.text()))
            }
            "as_pattern_target"
            | "parenthesized_expression"
            | "list_splat_pattern"
            | "list_splat" => self.bound_target(node.first_child(), binding),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
                let items = node.children().map(|item| {
                    let takes_rest = item.text().starts_with('*');
                    (takes_rest, self.bound_target(Some(item), binding))
                });
                Pattern::tuple(items.collect())
            }
            _ => Pattern::place(self.lower(node)),
        }
    }

    pub(super) fn case_tuple(&mut self, items: Vec<Node<'_>>) -> Pattern {
        let items = items.into_iter().map(|item| {
            let takes_rest = item.text().starts_with('*');
            (takes_rest, self.case_pattern(item))
        });
        Pattern::tuple(items.collect())
    }

    pub(super) fn case_pattern(&mut self, node: Node<'_>) -> Pattern {
        match node.kind() {
            "identifier" => self.target(Some(node)),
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
            "class_pattern" => {
                let mut parts = Vec::new();
                for argument in node.children().skip(1) {
                    let pattern = self.case_pattern(argument);
                    if argument.has("keyword_pattern") {
                        parts.push(pattern);
                    } else {
                        // Which field a position means is for the class to say.
                        parts.push(Pattern::Parts(vec![(None, pattern)]));
                    }
                }
                Pattern::All(parts)
            }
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

//! Go in the form for flow analysis. A deferred call counts as made where it is written.

use flow::{Form, FunctionForm, Jump, Loop, Lowered, Pattern, SUBJECT};
use graph::Name;
use graph::flow::{ParameterKind, Slot};

use crate::languages::common::listed;
use crate::lowering::{Lower, empty_function, head_of, span_of, span_until};
use crate::syntax::{Node, Parser};

#[derive(Default)]
struct Lowering {
    out: Lowered,
    /// The present function's named results.
    results: Vec<Name>,
    label: Option<Name>,
}

pub(super) fn lower(_: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering::default();
    lowering.out.top_level = Form::Sequence(lowering.lower_children(root));
    lowering.out
}

/// One value, or a tuple of several.
fn together(mut values: Vec<Form>) -> Form {
    if values.len() == 1 {
        values.swap_remove(0)
    } else {
        Form::tuple(values)
    }
}

impl Lower for Lowering {
    fn lower(&mut self, node: Node<'_>) -> Form {
        let (span, label) = (|| span_of(node), self.label.take());
        let named_label = || {
            node.child_of_kind("label_name")
                .map(|label| Name::from(label.text()))
        };
        match node.kind() {
            "import_spec" => {
                let package = super::package_name(node.field_text("path").trim_matches('"'));
                self.out.aliases.extend(
                    node.field("name")
                        .map(|alias| (alias.text().into(), package.into())),
                );
                Form::Nothing
            }
            "function_declaration" | "method_declaration" => {
                let function = self.function(node);
                self.out.add_unit(node.text(), function);
                Form::Nothing
            }
            "func_literal" => Form::Closure(Box::new(self.function(node))),
            "block" => Form::Sequence(self.lower_children(node)).scoped(),
            "statement_list" | "import_declaration" | "import_spec_list" | "var_declaration"
            | "const_declaration" | "var_spec_list" | "ERROR" => {
                Form::Sequence(self.lower_children(node))
            }
            "expression_statement" | "go_statement" | "defer_statement" => {
                self.lower_optional(node.first_child()).statement(span())
            }
            "var_spec" | "const_spec" => self
                .assign(node.fields("name").collect(), node.field("value"), true)
                .statement(span()),
            "short_var_declaration" | "assignment_statement" | "receive_statement"
                if node.has(":=") || node.has("=") =>
            {
                self.assign(
                    listed(node, "left").collect(),
                    node.field("right"),
                    node.has(":="),
                )
                .statement(span())
            }
            "assignment_statement" | "inc_statement" | "dec_statement" | "send_statement" => {
                self.assignment(node).statement(span())
            }
            "if_statement" => Form::Sequence(vec![
                self.lower_field(node, "initializer"),
                self.if_else(node),
            ])
            .scoped(),
            "for_statement" => self.repeat(node, label),
            "expression_switch_statement" | "type_switch_statement" | "select_statement" => {
                Form::Sequence(vec![
                    self.lower_field(node, "initializer"),
                    self.switch(node),
                ])
                .scoped()
            }
            "labeled_statement" => {
                let target = Form::Label(
                    span_until(node, node.children().nth(1)),
                    node.field_text("label").into(),
                );
                self.label = named_label();
                // A labelled declaration lives on after its statement, so this opens no scope.
                Form::Sequence(vec![
                    target,
                    Form::Breakable(
                        named_label(),
                        Box::new(self.lower_optional(node.children().nth(1))),
                    ),
                ])
            }
            "return_statement" => node
                .first_child()
                .map(|values| self.lower(values))
                .unwrap_or_else(|| self.named_results())
                .jump(span(), Jump::Return),
            "break_statement" => Form::Nothing.jump(span(), Jump::Break(named_label())),
            "continue_statement" => Form::Nothing.jump(span(), Jump::Continue(named_label())),
            "goto_statement" => {
                Form::Nothing.jump(span(), Jump::Goto(named_label().unwrap_or_default()))
            }
            "identifier" => Form::read(node.text()),
            "expression_list" => together(self.lower_children(node)),
            "selector_expression" => self
                .lower_field(node, "operand")
                .member(node.field_text("field")),
            "index_expression" => self.indexed(node.field("operand"), node.field("index")),
            "parenthesized_expression"
            | "literal_element"
            | "variadic_argument"
            | "type_assertion_expression" => self.lower_optional(node.first_child()),
            "unary_expression" if node.has("&") || node.has("*") => {
                self.lower_field(node, "operand")
            }
            "binary_expression" => self.binary(node),
            "composite_literal" => self.lower_field(node, "body"),
            "literal_value" => Form::Record(
                node.children()
                    .map(|element| {
                        match element.field("key").filter(|key| {
                            key.has("identifier") || key.has("interpreted_string_literal")
                        }) {
                            Some(key) => (
                                Some(key.text().trim_matches('"').into()),
                                self.lower_field(element, "value"),
                            ),
                            None => (None, self.lower(element).derived()),
                        }
                    })
                    .collect(),
            ),
            "call_expression" if node.field_text("function") == "panic" => self
                .lower_field(node, "arguments")
                .jump(span(), Jump::Throw),
            "call_expression" => {
                let callee = self.lower_field(node, "function");
                let arguments = listed(node, "arguments").map(|argument| {
                    (
                        if argument.has("...") {
                            Slot::Spread
                        } else {
                            Slot::Positional
                        },
                        self.lower(argument),
                    )
                });
                callee.called(
                    node.field("function").map_or(node.line(), Node::end_line),
                    arguments.collect(),
                )
            }
            "type_declaration"
            | "package_clause"
            | "interpreted_string_literal"
            | "raw_string_literal" => Form::Nothing,
            _ => self.combined(node),
        }
    }
}

impl Lowering {
    fn named_results(&self) -> Form {
        together(self.results.iter().cloned().map(Form::Read).collect())
    }

    fn target(&mut self, node: Node<'_>, declares: bool) -> Pattern {
        match node.text() {
            "_" => Pattern::Ignore,
            name if declares => Pattern::Declare(name.into()),
            _ => Pattern::place(self.lower(node)),
        }
    }

    fn assign(&mut self, targets: Vec<Node<'_>>, values: Option<Node<'_>>, declares: bool) -> Form {
        let (value, mut patterns) = (
            self.lower_optional(values),
            Vec::from_iter(
                targets
                    .into_iter()
                    .map(|target| self.target(target, declares)),
            ),
        );
        // In `v, ok := m[k]` and its like, the value is not a pair.
        let is_tuple =
            values.is_some_and(|list| list.children().count() > 1 || list.has("call_expression"));
        value.assigned_to(match patterns.len() {
            2.. if is_tuple => Pattern::tuple(
                patterns
                    .into_iter()
                    .map(|pattern| (false, pattern))
                    .collect(),
            ),
            1 => patterns.swap_remove(0),
            _ => Pattern::All(patterns),
        })
    }

    fn function(&mut self, node: Node<'_>) -> FunctionForm {
        let mut function = empty_function(node);
        let groups = listed(node, "receiver").map(|group| (group, ParameterKind::ExplicitReceiver));
        for (group, kind) in groups.chain(listed(node, "parameters").map(|group| {
            (
                group,
                if group.has("...") {
                    ParameterKind::Rest
                } else {
                    ParameterKind::Positional
                },
            )
        })) {
            let names = group
                .fields("name")
                .map(|name| Pattern::Declare(name.text().into()));
            function.parameters.extend(
                names
                    .chain(group.field("name").is_none().then_some(Pattern::Ignore))
                    .map(|pattern| (kind, pattern)),
            );
        }
        function.locals = listed(node, "result")
            .filter(|group| group.kind() == "parameter_declaration")
            .flat_map(|group| group.fields("name"))
            .map(|name| name.text().into())
            .collect();
        let outer = std::mem::replace(&mut self.results, function.locals.clone());
        function.body = self.lower_field(node, "body");
        self.results = outer;
        function
    }

    fn repeat(&mut self, node: Node<'_>, label: Option<Name>) -> Form {
        let repeated = Loop {
            label,
            ..Loop::new(head_of(node), self.lower_field(node, "body"))
        };
        let Some(head) = node.first_child().filter(|head| head.role() != "body") else {
            return Form::Loop(Box::new(repeated));
        };
        match head.kind() {
            "range_clause" => {
                let targets = Pattern::All(
                    listed(head, "left")
                        .map(|target| self.target(target, head.has(":=")))
                        .collect(),
                );
                self.lower_field(head, "right").for_each(
                    head.field("right").map(span_of),
                    targets,
                    repeated,
                )
            }
            "for_clause" => {
                let (start, condition) = (
                    self.lower_field(head, "initializer"),
                    self.loop_condition(head.field("condition")),
                );
                Form::Sequence(vec![
                    start,
                    Form::Loop(Box::new(Loop {
                        condition,
                        step: self.lower_field(head, "update"),
                        ..repeated
                    })),
                ])
                .scoped()
            }
            _ => Form::Loop(Box::new(Loop {
                condition: self.loop_condition(Some(head)),
                ..repeated
            })),
        }
    }

    fn switch(&mut self, node: Node<'_>) -> Form {
        let subject = self.lower_field(node, "value");
        let arms = node
            .children()
            .filter(|case| case.kind().ends_with("_case"))
            .map(|case| {
                let (head, statements) = (
                    span_until(case, case.child_of_kind(":")),
                    case.child_of_kind("statement_list"),
                );
                let test = (case.kind() != "default_case").then(|| {
                    Form::Combine(vec![Form::read(SUBJECT), self.lower_field(case, "value")])
                        .tested(head.clone())
                });
                let alias = listed(node, "alias").next().map(|alias| {
                    Form::read(SUBJECT)
                        .assigned_to(self.target(alias, true))
                        .statement(head.clone())
                });
                let mut body = vec![
                    alias.unwrap_or_default(),
                    self.lower_field(case, "communication"),
                    self.lower_optional(statements),
                ];
                if !statements.is_some_and(|list| list.has("fallthrough_statement")) {
                    body.push(Form::Nothing.jump(head, Jump::Break(None)));
                }
                (test, Form::Sequence(body).scoped())
            });
        subject.switch(head_of(node), arms.collect())
    }
}

//! Java in the form for flow analysis.

use flow::{Condition, Form, FunctionForm, Jump, Loop, Lowered, Pattern, SUBJECT, THROWN, Try};
use graph::Name;
use graph::flow::ParameterKind;
use rustc_hash::FxHashSet;

use crate::languages::common::listed;
use crate::lowering::{Lower, empty_function, head_of, span_of};
use crate::syntax::{Node, Parser};

#[derive(Default)]
struct Lowering {
    out: Lowered,
    /// The names that the present method has declared so far. `None` outside every method.
    locals: Option<FxHashSet<Name>>,
    label: Option<Name>,
}

const YIELD: &str = "<yield>";

pub(super) fn lower(_: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering::default();
    lowering.out.top_level = Form::Sequence(lowering.lower_children(root));
    lowering.out
}

impl Lower for Lowering {
    fn lower(&mut self, node: Node<'_>) -> Form {
        let (span, label) = (|| span_of(node), self.label.take());
        let named_label = || {
            node.child_of_kind("identifier")
                .map(|label| label.text().into())
        };
        match node.kind() {
            "import_declaration" => {
                let full = node.first_child().map_or("", Node::text);
                self.out
                    .aliases
                    .push((graph::flow::last_name(full).into(), full.into()));
                Form::Nothing
            }
            "method_declaration" | "constructor_declaration" if self.locals.is_none() => {
                self.locals = Some(FxHashSet::default());
                let function = self.function(node);
                self.locals = None;
                self.out.add_unit(node.text(), function);
                Form::Nothing
            }
            "method_declaration" | "constructor_declaration" | "lambda_expression" => {
                Form::Closure(Box::new(self.function(node)))
            }
            "block"
            | "constructor_body"
            | "class_body"
            | "interface_body"
            | "enum_body"
            | "enum_body_declarations"
            | "static_initializer"
            | "synchronized_statement"
            | "finally_clause"
            | "ERROR" => Form::Sequence(self.lower_children(node)).scoped(),
            "local_variable_declaration" | "field_declaration" => {
                let each = node.fields("declarator").map(|declarator| {
                    self.lower_field(declarator, "value")
                        .assigned_to(self.declare(declarator.field("name")))
                });
                Form::Sequence(each.collect()).statement(span())
            }
            kind if kind.ends_with("_declaration") || kind == "enum_constant" => {
                self.lower_field(node, "body")
            }
            "expression_statement" => self.lower_optional(node.first_child()).statement(span()),
            "explicit_constructor_invocation" => {
                let built = Form::read(node.field_text("constructor"))
                    .called(node.line(), self.positional(node.field("arguments")));
                Form::Record(vec![(None, built), (None, Form::read("this"))])
                    .assigned_to(Pattern::place(Form::read("this")))
                    .statement(span())
            }
            "if_statement" => self.if_else(node),
            "while_statement" | "do_statement" | "for_statement" => self.c_loop(node, label),
            "enhanced_for_statement" => {
                let (items, item) = (
                    self.lower_field(node, "value"),
                    self.declare(node.field("name")),
                );
                items.for_each(
                    node.field("value").map(span_of),
                    item,
                    Loop {
                        label,
                        ..Loop::new(head_of(node), self.lower_field(node, "body"))
                    },
                )
            }
            "labeled_statement" => {
                self.label = named_label();
                Form::Breakable(
                    named_label(),
                    Box::new(self.lower_optional(node.children().last())),
                )
            }
            "switch_expression" => self.switch(node),
            "try_statement" | "try_with_resources_statement" => self.attempt(node),
            "resource" if node.field("name").is_some() => self
                .lower_field(node, "value")
                .assigned_to(self.declare(node.field("name")))
                .statement(span()),
            "return_statement" => self
                .lower_optional(node.first_child())
                .jump(span(), Jump::Return),
            "throw_statement" => self
                .lower_optional(node.first_child())
                .jump(span(), Jump::Throw),
            "yield_statement" => self
                .lower_optional(node.first_child())
                .jump(span(), Jump::Break(Some(YIELD.into()))),
            "break_statement" => Form::Nothing.jump(span(), Jump::Break(named_label())),
            "continue_statement" => Form::Nothing.jump(span(), Jump::Continue(named_label())),
            "assert_statement" => self.combined(node).statement(span()),
            // A name in lower case that is no local is a field.
            "identifier"
                if node.text().starts_with(char::is_lowercase)
                    && self
                        .locals
                        .as_ref()
                        .is_some_and(|locals| !locals.contains(node.text())) =>
            {
                Form::read("this").member(node.text())
            }
            "identifier" => Form::read(node.text()),
            "this" | "super" => Form::read("this"),
            "field_access" => self
                .lower_field(node, "object")
                .member(node.field_text("field")),
            "array_access" => Form::Combine(self.lower_children(node)),
            "parenthesized_expression" | "cast_expression" => {
                self.lower_optional(node.children().last())
            }
            "assignment_expression" | "update_expression" => self.assignment(node),
            "binary_expression" => self.binary(node),
            "ternary_expression" => self
                .ternary(["condition", "consequence", "alternative"].map(|part| node.field(part))),
            "instanceof_expression" => self
                .lower_field(node, "left")
                .assigned_to(self.declare(node.field("name"))),
            "method_invocation" => {
                let receiver = node
                    .field("object")
                    .map_or(Form::read("this"), |object| self.lower(object));
                receiver.member(node.field_text("name")).called(
                    node.field("name").map_or(node.line(), Node::line),
                    self.positional(node.field("arguments")),
                )
            }
            "object_creation_expression" => {
                let class = node
                    .field_text("type")
                    .split('<')
                    .next()
                    .and_then(|name| name.rsplit('.').next())
                    .unwrap_or_default();
                let made = Form::read(class).called(
                    node.field("type").map_or(node.line(), Node::line),
                    self.positional(node.field("arguments")),
                );
                Form::Sequence(vec![
                    self.lower_optional(node.child_of_kind("class_body")),
                    made,
                ])
            }
            "string_literal" | "class_literal" | "method_reference" => Form::Nothing,
            _ => self.combined(node),
        }
    }
}

impl Lowering {
    fn declare(&mut self, name: Option<Node<'_>>) -> Pattern {
        let Some(name) = name.map(|name| Name::from(name.text())) else {
            return Pattern::Ignore;
        };
        self.locals
            .iter_mut()
            .for_each(|locals| _ = locals.insert(name.clone()));
        Pattern::Declare(name)
    }

    fn function(&mut self, node: Node<'_>) -> FunctionForm {
        let mut function = FunctionForm {
            is_constructor: node.kind() == "constructor_declaration",
            binds_late: false,
            ..empty_function(node)
        };
        if node.kind() != "lambda_expression" {
            function
                .parameters
                .push((ParameterKind::Receiver, Pattern::Declare("this".into())));
        }
        let only = node
            .field("parameters")
            .filter(|only| only.kind() == "identifier");
        for parameter in listed(node, "parameters").chain(only) {
            let rest = parameter.child_of_kind("variable_declarator");
            let name = rest.unwrap_or(parameter).field("name").unwrap_or(parameter);
            function.parameters.push((
                if rest.is_some() {
                    ParameterKind::Rest
                } else {
                    ParameterKind::Positional
                },
                self.declare(Some(name)),
            ));
        }
        let is_expression = node
            .field("body")
            .is_some_and(|body| !body.text().starts_with('{'));
        function.body = if is_expression {
            self.operand(node.field("body"))
        } else {
            self.lower_field(node, "body")
        };
        function
    }

    fn switch(&mut self, node: Node<'_>) -> Form {
        let subject = self.lower_field(node, "condition");
        let arms = Vec::from_iter(listed(node, "body").map(|case| {
            let labels = || case.children().filter(|part| part.kind() == "switch_label");
            let test = (!labels().any(|label| label.has("default"))).then(|| self.label_test(case));
            let body = case
                .children()
                .filter(|part| part.kind() != "switch_label")
                .map(|part| match case.kind() {
                    "switch_rule" if part.kind() == "expression_statement" => {
                        self.operand(part.first_child())
                    }
                    _ => self.lower(part),
                });
            (test, Form::Sequence(body.collect()))
        }));
        let whole = match listed(node, "body").any(|case| case.kind() == "switch_rule") {
            true => subject.kept_as(SUBJECT, head_of(node), Form::choice(arms)),
            false => subject.switch(head_of(node), arms),
        };
        Form::Breakable(Some(YIELD.into()), Box::new(whole))
    }

    fn label_test(&mut self, case: Node<'_>) -> Condition {
        let label = case.first_child().unwrap_or(case);
        let bound = label
            .descendants()
            .find(|part| part.kind() == "type_pattern")
            .and_then(|pattern| pattern.children().last());
        Form::read(SUBJECT).matching(span_of(label), self.declare(bound), false)
    }

    fn attempt(&mut self, node: Node<'_>) -> Form {
        let body = Form::Sequence(
            listed(node, "resources")
                .chain(node.field("body"))
                .map(|part| self.lower(part))
                .collect(),
        )
        .scoped();
        let mut arms = Vec::from_iter(
            node.children()
                .filter(|clause| clause.kind() == "catch_clause")
                .map(|clause| {
                    let caught = self.declare(
                        clause
                            .first_child()
                            .and_then(|parameter| parameter.field("name")),
                    );
                    (
                        Some(Form::read(THROWN).matching(head_of(clause), caught, false)),
                        self.lower_field(clause, "body"),
                    )
                }),
        );
        let catch = (!arms.is_empty()).then(|| {
            arms.push((None, Form::read(THROWN).jump(head_of(node), Jump::Throw)));
            Form::choice(arms)
        });
        Form::Try(Box::new(Try {
            body,
            catch,
            finally: node
                .child_of_kind("finally_clause")
                .map(|clause| self.lower(clause)),
            ..Try::default()
        }))
    }
}

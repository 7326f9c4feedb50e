//! C in the form for flow analysis. A pointer counts as what it points at.

use flow::{Form, FunctionForm, Jump, Lowered, Pattern};
use graph::flow::ParameterKind;

use super::{declared_name, function_declarator};
use crate::lowering::{Lower, empty_function, head_of, span_of, span_until};
use crate::syntax::{Node, Parser};

#[derive(Default)]
struct Lowering {
    out: Lowered,
    is_in_function: bool,
}

pub(super) fn lower(_: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering::default();
    lowering.out.top_level = Form::Sequence(lowering.lower_children(root));
    lowering.out
}

/// The position of the argument that a function of the standard library writes its result into.
fn written_argument(name: &str) -> Option<usize> {
    match name {
        "strcpy" | "strncpy" | "strlcpy" | "strcat" | "strncat" | "strlcat" | "memcpy"
        | "memmove" | "sprintf" | "snprintf" | "fgets" | "gets" | "fread" | "getline" => Some(0),
        "read" | "recv" | "scanf" => Some(1),
        _ => None,
    }
}

impl Lower for Lowering {
    fn lower(&mut self, node: Node<'_>) -> Form {
        let span = || span_of(node);
        match node.kind() {
            "function_definition" if !self.is_in_function => self.function(node),
            "function_definition" => self.lower_field(node, "body"),
            "compound_statement" => Form::Sequence(self.lower_children(node)).scoped(),
            "else_clause" | "parenthesized_expression" | "pointer_expression" => {
                self.lower_optional(node.first_child())
            }
            "comma_expression" | "linkage_specification" | "declaration_list" | "ERROR" => {
                Form::Sequence(self.lower_children(node))
            }
            "preproc_if" | "preproc_ifdef" | "preproc_elif" | "preproc_else" => {
                let body = Form::Sequence(
                    node.children()
                        .filter(|part| part.role().is_empty())
                        .map(|part| self.lower(part))
                        .collect(),
                );
                match node.field("alternative").filter(|_| self.is_in_function) {
                    Some(other) => Form::choice(vec![
                        (
                            Some(Form::Nothing.tested(span_until(node, node.children().nth(1)))),
                            body,
                        ),
                        (None, self.lower(other)),
                    ]),
                    None => Form::Sequence(vec![body, self.lower_field(node, "alternative")]),
                }
            }
            "expression_statement" => self.lower_optional(node.first_child()).statement(span()),
            "declaration" if function_declarator(node.field("declarator")).is_none() => {
                let each = node.fields("declarator").filter_map(|declarator| {
                    Some(
                        self.lower_field(declarator, "value")
                            .assigned_to(Pattern::Declare(
                                declared_name(Some(declarator))?.text().into(),
                            )),
                    )
                });
                Form::Sequence(each.collect()).statement(span())
            }
            "if_statement" => self.if_else(node),
            "while_statement" | "do_statement" | "for_statement" => self.c_loop(node, None),
            "switch_statement" => {
                let (subject, cases) = (
                    self.lower_field(node, "condition"),
                    node.field("body").into_iter().flat_map(Node::children),
                );
                let arms = cases
                    .filter(|case| case.kind() == "case_statement")
                    .map(|case| {
                        let test = self.case_test(
                            span_until(case, case.child_of_kind(":")),
                            case.fields("value"),
                        );
                        (
                            test,
                            Form::Sequence(
                                case.children()
                                    .filter(|part| part.role() != "value")
                                    .map(|part| self.lower(part))
                                    .collect(),
                            ),
                        )
                    });
                subject.switch(head_of(node), arms.collect())
            }
            "labeled_statement" => Form::Sequence(vec![
                Form::Label(
                    span_until(node, node.children().nth(1)),
                    node.field_text("label").into(),
                ),
                self.lower_optional(node.children().nth(1)),
            ]),
            "goto_statement" => {
                Form::Nothing.jump(span(), Jump::Goto(node.field_text("label").into()))
            }
            "break_statement" => Form::Nothing.jump(span(), Jump::Break(None)),
            "continue_statement" => Form::Nothing.jump(span(), Jump::Continue(None)),
            "return_statement" => self
                .lower_optional(node.first_child())
                .jump(span(), Jump::Return),
            "identifier" => Form::read(node.text()),
            "field_expression" => self
                .lower_field(node, "argument")
                .member(node.field_text("field")),
            "subscript_expression" => Form::Combine(self.lower_children(node)),
            "cast_expression" | "compound_literal_expression" => self.lower_field(node, "value"),
            "initializer_list" => Form::Record(
                node.children()
                    .map(|item| {
                        match item
                            .field("designator")
                            .and_then(Node::first_child)
                            .filter(|name| name.kind() == "field_identifier")
                        {
                            Some(name) => {
                                (Some(name.text().into()), self.lower_field(item, "value"))
                            }
                            None => (None, self.lower(item).derived()),
                        }
                    })
                    .collect(),
            ),
            "assignment_expression" | "update_expression" => self.assignment(node),
            "binary_expression" => self.binary(node),
            "conditional_expression" => self
                .ternary(["condition", "consequence", "alternative"].map(|part| node.field(part))),
            "call_expression" => {
                let (callee, arguments) = (
                    self.lower_field(node, "function"),
                    self.positional(node.field("arguments")),
                );
                let written = written_argument(node.field_text("function"))
                    .and_then(|position| arguments.get(position))
                    .map(|(_, place)| place.as_place());
                let call = callee.called(
                    node.field("function").map_or(node.line(), Node::end_line),
                    arguments,
                );
                match written {
                    Some(place) => call.assigned_to(Pattern::place(place)),
                    None => call,
                }
            }
            "declaration" | "sizeof_expression" | "string_literal" | "type_definition" => {
                Form::Nothing
            }
            kind if kind.starts_with("preproc_") || kind.ends_with("_specifier") => Form::Nothing,
            _ => self.combined(node),
        }
    }
}

impl Lowering {
    fn function(&mut self, node: Node<'_>) -> Form {
        let list = function_declarator(node.field("declarator"))
            .and_then(|declarator| declarator.field("parameters"));
        let names = list
            .into_iter()
            .flat_map(Node::children)
            .map(|parameter| declared_name(parameter.field("declarator")));
        self.is_in_function = true;
        let function = FunctionForm {
            name: declared_name(node.field("declarator"))
                .map_or("", Node::text)
                .into(),
            parameters: names
                .map(|name| {
                    (
                        ParameterKind::Positional,
                        name.map(|name| Pattern::Declare(name.text().into()))
                            .unwrap_or_default(),
                    )
                })
                .collect(),
            body: self.lower_field(node, "body"),
            ..empty_function(node)
        };
        self.is_in_function = false;
        self.out.add_unit(node.text(), function);
        Form::Nothing
    }
}

//! Rust in the form for flow analysis: items, blocks and control.

mod expressions;
mod macros;

use flow::{Condition, Form, FunctionForm, Jump, Loop, Lowered, Pattern, SUBJECT};
use graph::Name;
use graph::flow::ParameterKind;

use crate::lowering::{Lower, empty_function, head_of, span_of, span_until};
use crate::syntax::{Node, Parser};
use expressions::pattern;

struct Lowering<'a> {
    out: Lowered,
    parser: &'a mut Parser,
    macro_depth: usize,
}

pub(super) fn lower(parser: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering {
        out: Lowered::default(),
        parser,
        macro_depth: 0,
    };
    lowering.out.top_level = lowering.statements(root);
    lowering.out
}

fn label_of(node: Node<'_>) -> Option<Name> {
    node.child_of_kind("label").map(|label| label.text().into())
}

impl Lowering<'_> {
    fn statements(&mut self, node: Node<'_>) -> Form {
        let parts = node
            .children()
            .filter(|part| part.kind() != "label")
            .map(|part| match part.kind() {
                "expression_statement" if let Some(inner) = part.first_child() => {
                    match self.control(inner) {
                        // Without its semicolon it may be the block's value.
                        Some(control) if !part.has(";") => control,
                        Some(control) => Form::Sequence(vec![control, Form::Nothing]),
                        None => self.lower(inner).statement(span_of(part)),
                    }
                }
                _ => self.value(Some(part)),
            });
        Form::Sequence(parts.collect())
    }

    /// `node` with nodes of its own, as the end of a block or the value of an arm.
    fn value(&mut self, node: Option<Node<'_>>) -> Form {
        node.and_then(|node| self.control(node))
            .unwrap_or_else(|| self.operand(node))
    }

    /// `None` for an expression that makes no nodes of its own.
    fn control(&mut self, node: Node<'_>) -> Option<Form> {
        let (span, body) = (|| span_of(node), node.field("body"));
        let operand = || node.children().find(|part| part.kind() != "label");
        Some(match node.kind() {
            "block" if node.has("label") => {
                Form::Breakable(label_of(node), Box::new(self.statements(node).scoped()))
            }
            "block" | "declaration_list" | "ERROR" => self.statements(node).scoped(),
            "unsafe_block" | "const_block" | "else_clause" => self.value(node.first_child()),
            "mod_item" | "impl_item" | "trait_item" => self.value(body),
            "function_item" => {
                let function = self.function(node);
                self.out.add_unit(node.text(), function);
                Form::Nothing
            }
            "const_item" | "static_item" => self
                .lower_field(node, "value")
                .assigned_to(Pattern::place(Form::read(node.field_text("name"))))
                .statement(span()),
            "use_declaration" => {
                self.note_uses(node.field("argument"), "");
                Form::Nothing
            }
            "let_declaration" => {
                let (value, bound) = (
                    self.lower_field(node, "value"),
                    pattern(node.field("pattern")),
                );
                match node.field("alternative") {
                    // The names are not bound in the `else`, so it stands before them.
                    Some(otherwise) => {
                        let head = span_until(node, Some(otherwise));
                        let guard = Form::Guard(
                            value.matching(
                                head.clone(),
                                Pattern::Declare("<matched>".into()),
                                false,
                            ),
                            Box::new(self.lower(otherwise)),
                        );
                        Form::Sequence(vec![
                            guard,
                            Form::read("<matched>").assigned_to(bound).statement(head),
                        ])
                    }
                    None => value.assigned_to(bound).statement(span()),
                }
            }
            "if_expression" => self.if_else(node),
            "match_expression" => {
                let subject = self.lower_field(node, "value");
                let mut arms = body
                    .into_iter()
                    .flat_map(Node::children)
                    .filter(|arm| arm.kind() == "match_arm")
                    .peekable();
                let mut lowered = Vec::new();
                while let Some(arm) = arms.next() {
                    lowered.push((
                        arm.field("pattern")
                            .map(|head| self.arm_test(head, arms.peek().is_none())),
                        self.value(arm.field("value")),
                    ));
                }
                subject.kept_as(SUBJECT, span_until(node, body), Form::choice(lowered))
            }
            "loop_expression" | "while_expression" => Form::Loop(Box::new(Loop {
                condition: self.condition(node.field("condition")),
                ..self.repeated(node)
            })),
            "for_expression" => self.lower_field(node, "value").for_each(
                node.field("value").map(span_of),
                pattern(node.field("pattern")),
                self.repeated(node),
            ),
            "return_expression" => self.lower_optional(operand()).jump(span(), Jump::Return),
            "break_expression" => self
                .lower_optional(operand())
                .jump(span(), Jump::Break(label_of(node))),
            "continue_expression" => Form::Nothing.jump(span(), Jump::Continue(label_of(node))),
            "macro_invocation" if macros::diverges(node) => {
                self.macro_call(node).jump(span(), Jump::Throw)
            }
            "macro_definition"
            | "empty_statement"
            | "associated_type"
            | "extern_crate_declaration" => Form::Nothing,
            kind if kind.ends_with("_item") => Form::Nothing,
            _ => return None,
        })
    }

    fn arm_test(&mut self, head: Node<'_>, is_last: bool) -> Condition {
        let bound = pattern(
            head.first_child()
                .filter(|first| first.role() != "condition"),
        );
        let guard = head
            .field("condition")
            .map(|guard| self.condition(Some(guard)));
        Form::read(SUBJECT)
            .matching(span_of(head), bound, is_last)
            .and(guard)
    }

    fn repeated(&mut self, node: Node<'_>) -> Loop {
        Loop {
            label: label_of(node),
            ..Loop::new(head_of(node), self.lower_field(node, "body"))
        }
    }

    /// A function, a closure or an `async` block.
    fn function(&mut self, node: Node<'_>) -> FunctionForm {
        let parameters = node
            .field("parameters")
            .into_iter()
            .flat_map(Node::children)
            .filter(|parameter| parameter.kind() != "attribute_item");
        let parameters =
            parameters.map(
                |parameter| match parameter.field("pattern").unwrap_or(parameter) {
                    own if matches!(own.kind(), "self" | "self_parameter") => (
                        ParameterKind::ExplicitReceiver,
                        Pattern::Declare("self".into()),
                    ),
                    other => (ParameterKind::Positional, pattern(Some(other))),
                },
            );
        FunctionForm {
            parameters: parameters.collect(),
            body: self.value(node.field("body").or(node.child_of_kind("block"))),
            // The borrow checker allows no write to a variable while a closure has it.
            binds_late: false,
            ..empty_function(node)
        }
    }

    fn note_uses(&mut self, node: Option<Node<'_>>, prefix: &str) {
        let Some(node) = node else { return };
        let joined = |path: &str| format!("{prefix}{}", path.replace("::", "."));
        match node.kind() {
            "scoped_use_list" => {
                self.note_uses(node.field("list"), &(joined(node.field_text("path")) + "."))
            }
            "use_list" => node
                .children()
                .for_each(|item| self.note_uses(Some(item), prefix)),
            "use_as_clause" => self.out.aliases.push((
                node.field_text("alias").into(),
                joined(node.field_text("path")).into(),
            )),
            _ => {
                let full = joined(node.text());
                let full = full.strip_suffix(".self").unwrap_or(&full);
                self.out
                    .aliases
                    .push((graph::flow::last_name(full).into(), full.into()));
            }
        }
    }
}

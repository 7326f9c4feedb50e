//! Rust in the form for flow analysis: items, blocks and control.

mod expressions;
mod macros;

use flow::{Condition, Form, FunctionForm, Jump, Loop, Lowered, Pattern, SUBJECT};
use graph::Name;
use graph::flow::ParameterKind;

use crate::lowering::{Lower, empty_function, head_of, items_of, span_of, span_until};
use crate::syntax::{Node, Parser};
use expressions::pattern;

/// The variable that holds the value of a `let … else` between its test and its bindings.
const MATCHED: &str = "<matched>";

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

fn parameter(node: Node<'_>) -> (ParameterKind, Pattern) {
    let bound = node.field("pattern").unwrap_or(node);
    if matches!(bound.kind(), "self" | "self_parameter") {
        (
            ParameterKind::ExplicitReceiver,
            Pattern::Declare("self".into()),
        )
    } else {
        (ParameterKind::Positional, pattern(Some(bound)))
    }
}

impl Lowering<'_> {
    fn statements(&mut self, node: Node<'_>) -> Form {
        let parts = node.children().filter(|part| part.kind() != "label");
        Form::Sequence(parts.map(|part| self.statement(part)).collect())
    }

    fn statement(&mut self, node: Node<'_>) -> Form {
        let inner = match node.first_child() {
            Some(inner) if node.kind() == "expression_statement" => inner,
            _ => return self.value(Some(node)),
        };
        match self.control(inner) {
            // Without its semicolon it may be the block's value.
            Some(control) if !node.has(";") => control,
            Some(control) => Form::Sequence(vec![control, Form::Nothing]),
            None => self.lower(inner).statement(span_of(node)),
        }
    }

    /// `node` with nodes of its own, as the end of a block or the value of an arm.
    fn value(&mut self, node: Option<Node<'_>>) -> Form {
        node.and_then(|node| self.control(node))
            .unwrap_or_else(|| self.operand(node))
    }

    /// `None` for an expression that makes no nodes of its own.
    fn control(&mut self, node: Node<'_>) -> Option<Form> {
        let span = || span_of(node);
        let operand = || node.children().find(|part| part.kind() != "label");
        Some(match node.kind() {
            "block" if node.has("label") => {
                Form::Breakable(label_of(node), Box::new(self.statements(node).scoped()))
            }
            "block" | "declaration_list" | "ERROR" => self.statements(node).scoped(),
            "unsafe_block" | "const_block" | "else_clause" => self.value(node.first_child()),
            "mod_item" | "impl_item" | "trait_item" => self.value(node.field("body")),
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
            "let_declaration" => self.let_declaration(node),
            "if_expression" => self.if_else(node),
            "match_expression" => self.match_expression(node),
            "loop_expression" | "while_expression" => Form::from(Loop {
                condition: self.condition(node.field("condition")),
                ..self.endless_loop(node, label_of(node))
            }),
            "for_expression" => {
                let items = self.lower_field(node, "value");
                let bound = pattern(node.field("pattern"));
                let repeated = self.endless_loop(node, label_of(node));
                items.for_each(node.field("value").map(span_of), bound, repeated)
            }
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
            .matching(span_of(head), bound)
            .certain_if(is_last)
            .and(guard)
    }

    fn let_declaration(&mut self, node: Node<'_>) -> Form {
        let value = self.lower_field(node, "value");
        let bound = pattern(node.field("pattern"));
        let Some(otherwise) = node.field("alternative") else {
            return value.assigned_to(bound).statement(span_of(node));
        };
        // The names are not bound in the `else`, so it stands before them.
        let head = span_until(node, Some(otherwise));
        let test = value.matching(head.clone(), Pattern::Declare(MATCHED.into()));
        let guard = Form::Guard(test, Box::new(self.lower(otherwise)));
        let binding = Form::read(MATCHED).assigned_to(bound).statement(head);
        Form::Sequence(vec![guard, binding])
    }

    fn match_expression(&mut self, node: Node<'_>) -> Form {
        let subject = self.lower_field(node, "value");
        let mut arms = items_of(node, "body")
            .filter(|arm| arm.kind() == "match_arm")
            .peekable();
        let mut lowered = Vec::new();
        while let Some(arm) = arms.next() {
            let is_last = arms.peek().is_none();
            let test = arm
                .field("pattern")
                .map(|head| self.arm_test(head, is_last));
            lowered.push((test, self.value(arm.field("value"))));
        }
        subject.kept_as(SUBJECT, head_of(node), Form::choice(lowered))
    }

    /// A function, a closure or an `async` block.
    fn function(&mut self, node: Node<'_>) -> FunctionForm {
        let parameters = items_of(node, "parameters")
            .filter(|item| item.kind() != "attribute_item")
            .map(parameter);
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
            "use_list" => {
                for item in node.children() {
                    self.note_uses(Some(item), prefix);
                }
            }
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

//! Python in the form for flow analysis: functions and statements.

mod expressions;

use flow::{Condition, Form, FunctionForm, Jump, Loop, Lowered, Pattern, SUBJECT, THROWN, Try};
use graph::Name;
use graph::flow::ParameterKind;

use crate::lowering::{Lower, empty_function, head_of, span_of, span_until};
use crate::syntax::{Node, Parser};

/// The names that one function binds.
#[derive(Default)]
struct Names {
    assigned: Vec<Name>,
    outer: Vec<Name>,
    receiver: Option<Name>,
}

#[derive(Default)]
struct Lowering {
    out: Lowered,
    /// `None` outside every function.
    names: Option<Names>,
    is_in_class: bool,
}

pub(super) fn lower(_: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering::default();
    lowering.out.top_level = lowering.statement(root);
    lowering.out
}

impl Lowering {
    fn block(&mut self, node: Option<Node<'_>>) -> Form {
        node.map(|node| self.statement(node)).unwrap_or_default()
    }

    fn statement(&mut self, node: Node<'_>) -> Form {
        let (span, body) = (|| span_of(node), node.field("body"));
        match node.kind() {
            "module" | "block" | "ERROR" => {
                Form::Sequence(node.children().map(|child| self.statement(child)).collect())
            }
            "else_clause" | "finally_clause" => self.block(node.child_of_kind("block")),
            "decorated_definition" => {
                let decorators =
                    Vec::from_iter(node.children().filter(|child| child.kind() == "decorator"));
                let mut parts = Vec::from_iter(
                    decorators
                        .iter()
                        .map(|&decorator| self.combined(decorator).statement(span_of(decorator))),
                );
                parts.extend(
                    node.field("definition")
                        .map(|inner| self.definition(inner, &decorators)),
                );
                Form::Sequence(parts)
            }
            "function_definition" | "class_definition" => self.definition(node, &[]),
            "if_statement" => {
                let arms =
                    [node]
                        .into_iter()
                        .chain(node.fields("alternative"))
                        .map(|arm| match arm.field("condition") {
                            Some(condition) => (
                                Some(self.condition(Some(condition))),
                                self.block(arm.field("consequence")),
                            ),
                            None => (None, self.statement(arm)),
                        });
                Form::choice(arms.collect())
            }
            "while_statement" => Form::Loop(Box::new(Loop {
                condition: self.loop_condition(node.field("condition")),
                ..self.repeated(node)
            })),
            "for_statement" => self.lower_field(node, "right").for_each(
                node.field("right").map(span_of),
                self.target(node.field("left"), false),
                self.repeated(node),
            ),
            "try_statement" => self.attempt(node),
            "with_statement" => self.with(node),
            "match_statement" => {
                let mut subjects =
                    Vec::from_iter(node.fields("subject").map(|subject| self.lower(subject)));
                let subject = subjects
                    .pop_if(|_| !node.has(","))
                    .unwrap_or_else(|| Form::tuple(subjects));
                let arms = body
                    .into_iter()
                    .flat_map(Node::children)
                    .map(|arm| self.case(arm))
                    .collect();
                subject.kept_as(SUBJECT, span_until(node, body), Form::choice(arms))
            }
            "return_statement" => self
                .lower_optional(node.first_child())
                .jump(span(), Jump::Return),
            "raise_statement" if node.first_child().is_none() => {
                Form::read(THROWN).jump(span(), Jump::Throw)
            }
            "raise_statement" => self.combined(node).jump(span(), Jump::Throw),
            "break_statement" => Form::Nothing.jump(span(), Jump::Break(None)),
            "continue_statement" => Form::Nothing.jump(span(), Jump::Continue(None)),
            "assert_statement" => {
                let condition = self.condition(node.first_child());
                Form::Guard(
                    condition,
                    Box::new(
                        self.lower_optional(node.children().nth(1))
                            .jump(span(), Jump::Throw),
                    ),
                )
            }
            "global_statement" | "nonlocal_statement" => {
                if let Some(names) = &mut self.names {
                    names
                        .outer
                        .extend(node.children().map(|name| name.text().into()));
                }
                Form::Nothing
            }
            "import_statement" | "import_from_statement" => {
                let module = node.field_text("module_name").trim_start_matches('.');
                for item in node.fields("name") {
                    let name = item.field("name").unwrap_or(item).text();
                    let full = if module.is_empty() {
                        name.into()
                    } else {
                        format!("{module}.{name}").into()
                    };
                    self.out
                        .aliases
                        .push((item.field("alias").map_or(name, Node::text).into(), full));
                }
                Form::Combine(Vec::new()).statement(span())
            }
            "expression_statement"
                if node
                    .first_child()
                    .is_some_and(|only| only.kind() == "string" && !only.has("interpolation")) =>
            {
                Form::Nothing
            }
            "expression_statement" if !node.has(",") => {
                self.lower_optional(node.first_child()).statement(span())
            }
            _ => self.lower(node).statement(span()),
        }
    }

    fn repeated(&mut self, node: Node<'_>) -> Loop {
        let body = node.field("body");
        let repeated = Loop::new(span_until(node, body), self.block(body));
        Loop {
            otherwise: self.block(node.field("alternative")),
            ..repeated
        }
    }

    fn attempt(&mut self, node: Node<'_>) -> Form {
        let body = self.block(node.field("body"));
        let clauses = || {
            node.children()
                .filter(|clause| clause.kind().starts_with("except"))
        };
        let mut arms = Vec::from_iter(clauses().map(|clause| self.handler(clause)));
        if let Some(last) = clauses().last().filter(|last| last.children().count() > 1) {
            arms.push((
                None,
                Form::read(THROWN).jump(span_until(last, last.child_of_kind("block")), Jump::Throw),
            ));
        }
        let attempt = Try {
            body,
            catch: (!arms.is_empty()).then(|| Form::choice(arms)),
            otherwise: self.block(node.child_of_kind("else_clause")),
            finally: node
                .child_of_kind("finally_clause")
                .map(|clause| self.statement(clause)),
            is_quiet: false,
        };
        Form::Sequence(vec![
            Form::Nothing.statement(head_of(node)),
            Form::Try(Box::new(attempt)),
        ])
    }

    fn handler(&mut self, clause: Node<'_>) -> (Option<Condition>, Form) {
        let (block, class) = (
            clause.child_of_kind("block"),
            clause.first_child().filter(|first| first.kind() != "block"),
        );
        let pattern = self.target(
            class
                .and_then(|class| class.field("alias"))
                .or(clause.field("alias")),
            false,
        );
        (
            Some(Form::read(THROWN).matching(span_until(clause, block), pattern, class.is_none())),
            self.block(block),
        )
    }

    fn with(&mut self, node: Node<'_>) -> Form {
        let (head, clause) = (head_of(node), node.child_of_kind("with_clause"));
        let items = clause
            .into_iter()
            .flat_map(Node::children)
            .map(|item| self.lower_field(item, "value"));
        let entered = Form::Combine(items.collect()).statement(head.clone());
        let (body, left) = (
            self.block(node.field("body")),
            Form::Expression(head, Box::default()),
        );
        // These managers swallow what is raised.
        let swallows = clause.is_some_and(|clause| {
            ["suppress(", "aises(", "aisesRegex(", "aisesMessage("]
                .iter()
                .any(|name| clause.text().contains(name))
        });
        let attempt = Try {
            body,
            catch: swallows.then_some(Form::Nothing),
            finally: Some(left),
            is_quiet: true,
            ..Try::default()
        };
        Form::Sequence(vec![entered, Form::Try(Box::new(attempt))])
    }

    fn case(&mut self, arm: Node<'_>) -> (Option<Condition>, Form) {
        let mut patterns =
            Vec::from_iter(arm.children().filter(|part| part.kind() == "case_pattern"));
        let only = patterns.pop_if(|_| !arm.has(","));
        let is_certain =
            only.is_some_and(|only| only.text().chars().all(|c| c == '_' || c.is_lowercase()));
        let pattern = match only {
            Some(only) => self.case_pattern(only),
            None => self.case_tuple(patterns),
        };
        let matched = Form::read(SUBJECT).matching(
            span_until(arm, arm.field("consequence")),
            pattern,
            is_certain,
        );
        let guard = arm
            .field("guard")
            .map(|guard| self.condition(guard.first_child()));
        (
            Some(matched.and(guard)),
            self.block(arm.field("consequence")),
        )
    }

    fn definition(&mut self, node: Node<'_>, decorators: &[Node<'_>]) -> Form {
        let (head, body) = (head_of(node), node.field("body"));
        if node.kind() == "class_definition" {
            let bases = self.lower_field(node, "superclasses").statement(head);
            let was_in_class = std::mem::replace(&mut self.is_in_class, true);
            let members = self.block(body);
            self.is_in_class = was_in_class;
            return Form::Sequence(vec![bases, members.scoped()]);
        }
        let is_marked = |name: &str| {
            decorators
                .iter()
                .any(|decorator| decorator.text().trim_end().ends_with(name))
        };
        let receiver = match self.is_in_class {
            true if is_marked("classmethod") || node.field_text("name") == "__new__" => {
                Some(ParameterKind::Receiver)
            }
            true if !is_marked("staticmethod") => Some(ParameterKind::ExplicitReceiver),
            _ => None,
        };
        let function = self.function(node, receiver);
        if self.names.is_none() {
            self.out.add_unit(node.text(), function);
            return Form::Nothing;
        }
        Form::Closure(Box::new(function))
            .assigned_to(self.target(node.field("name"), false))
            .statement(head)
    }

    /// A `def` or a lambda.
    fn function(&mut self, node: Node<'_>, receiver: Option<ParameterKind>) -> FunctionForm {
        let mut function = empty_function(node);
        let was_in_class = std::mem::take(&mut self.is_in_class);
        let mut kind = ParameterKind::Positional;
        for parameter in node
            .field("parameters")
            .into_iter()
            .flat_map(Node::children)
        {
            let Some(name) = [parameter]
                .into_iter()
                .chain(parameter.descendants())
                .find(|part| part.kind() == "identifier")
            else {
                kind = if parameter.text() == "*" {
                    ParameterKind::Keyword
                } else {
                    kind
                };
                continue;
            };
            let own_kind = match parameter.text() {
                text if text.starts_with("**") => ParameterKind::KeywordRest,
                text if text.starts_with('*') => {
                    kind = ParameterKind::Keyword;
                    ParameterKind::Rest
                }
                _ => receiver
                    .filter(|_| function.parameters.is_empty())
                    .unwrap_or(kind),
            };
            let default = parameter.field("value").map(|value| self.lower(value));
            function.parameters.push((
                own_kind,
                Pattern::Declare(name.text().into()).or_default(default),
            ));
        }
        let receiver = receiver
            .and(function.parameters.first())
            .and_then(|(_, pattern)| pattern.name().cloned());
        function.is_constructor = receiver.is_some() && function.name == "__init__";
        let outer = self.names.replace(Names {
            receiver,
            ..Names::default()
        });
        function.body = if node.kind() == "lambda" {
            self.operand(node.field("body"))
        } else {
            self.block(node.field("body"))
        };
        if let Some(names) = std::mem::replace(&mut self.names, outer) {
            function.locals = names
                .assigned
                .into_iter()
                .filter(|name| !names.outer.contains(name))
                .collect();
            function.locals.sort_unstable();
            function.locals.dedup();
        }
        self.is_in_class = was_in_class;
        function
    }
}

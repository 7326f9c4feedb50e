//! Python in the form for flow analysis: functions and statements.

mod expressions;

use flow::{Condition, Form, FunctionForm, Jump, Loop, Lowered, Pattern, SUBJECT, THROWN, Try};
use graph::Name;
use graph::flow::ParameterKind;

use crate::lowering::{Lower, empty_function, head_of, items_of, span_of, span_until};
use crate::syntax::{Node, Parser};

/// The names that one function binds.
#[derive(Default)]
struct Names {
    assigned: Vec<Name>,
    /// The names that `global` or `nonlocal` keeps from being its own.
    outer: Vec<Name>,
    receiver: Option<Name>,
}

#[derive(Default)]
struct Lowering {
    out: Lowered,
    /// `None` outside every function.
    names: Option<Names>,
    /// The class whose body this is, outside its methods.
    class: Option<Name>,
}

pub(super) fn lower(_: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering::default();
    lowering.out.top_level = lowering.statement(root);
    lowering.out
}

fn is_docstring(node: Node<'_>) -> bool {
    node.kind() == "string" && !node.has("interpolation")
}

impl Lowering {
    fn block(&mut self, node: Option<Node<'_>>) -> Form {
        node.map(|node| self.statement(node)).unwrap_or_default()
    }

    fn statement(&mut self, node: Node<'_>) -> Form {
        let span = || span_of(node);
        match node.kind() {
            "module" | "block" | "ERROR" => {
                Form::Sequence(node.children().map(|child| self.statement(child)).collect())
            }
            "else_clause" | "finally_clause" => self.block(node.child_of_kind("block")),
            "decorated_definition" => self.decorated(node),
            "function_definition" | "class_definition" => self.definition(node, &[]),
            "if_statement" => self.if_chain(node),
            "while_statement" => Form::from(Loop {
                condition: self.loop_condition(node.field("condition")),
                ..self.repeated(node)
            }),
            "for_statement" => {
                let items = self.lower_field(node, "right");
                let pattern = self.target(node.field("left"));
                let repeated = self.repeated(node);
                items.for_each(node.field("right").map(span_of), pattern, repeated)
            }
            "try_statement" => self.attempt(node),
            "with_statement" => self.with(node),
            "match_statement" => self.match_statement(node),
            "return_statement" => self.lower_inner(node).jump(span(), Jump::Return),
            "raise_statement" if node.first_child().is_none() => {
                Form::read(THROWN).jump(span(), Jump::Throw)
            }
            "raise_statement" => self.combined(node).jump(span(), Jump::Throw),
            "break_statement" => Form::Nothing.jump(span(), Jump::Break(None)),
            "continue_statement" => Form::Nothing.jump(span(), Jump::Continue(None)),
            "assert_statement" => {
                let condition = self.condition(node.first_child());
                let message = self.lower_optional(node.children().nth(1));
                Form::Guard(condition, Box::new(message.jump(span(), Jump::Throw)))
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
                self.note_imports(node);
                Form::Combine(Vec::new()).statement(span())
            }
            "expression_statement" if node.first_child().is_some_and(is_docstring) => Form::Nothing,
            "expression_statement" if !node.has(",") => self.lower_inner(node).statement(span()),
            _ => self.lower(node).statement(span()),
        }
    }

    fn decorated(&mut self, node: Node<'_>) -> Form {
        let decorators: Vec<_> = node
            .children()
            .filter(|child| child.kind() == "decorator")
            .collect();
        let mut parts = Vec::new();
        for &decorator in &decorators {
            parts.push(self.combined(decorator).statement(span_of(decorator)));
        }
        if let Some(definition) = node.field("definition") {
            parts.push(self.definition(definition, &decorators));
        }
        Form::Sequence(parts)
    }

    /// An `if` with its `elif`s and its `else`.
    fn if_chain(&mut self, node: Node<'_>) -> Form {
        let mut arms = Vec::new();
        for clause in std::iter::once(node).chain(node.fields("alternative")) {
            if let Some(condition) = clause.field("condition") {
                let condition = self.condition(Some(condition));
                arms.push((Some(condition), self.block(clause.field("consequence"))));
            } else {
                arms.push((None, self.statement(clause)));
            }
        }
        Form::choice(arms)
    }

    fn match_statement(&mut self, node: Node<'_>) -> Form {
        let mut subjects: Vec<_> = node
            .fields("subject")
            .map(|subject| self.lower(subject))
            .collect();
        let only = if node.has(",") { None } else { subjects.pop() };
        let subject = only.unwrap_or_else(|| Form::tuple(subjects));
        let arms = items_of(node, "body").map(|arm| self.case(arm)).collect();
        subject.kept_as(SUBJECT, head_of(node), Form::choice(arms))
    }

    /// Notes what the names that an import binds stand for.
    fn note_imports(&mut self, node: Node<'_>) {
        let module = node.field_text("module_name").trim_start_matches('.');
        for item in node.fields("name") {
            let name = item.field("name").unwrap_or(item).text();
            let alias = item.field("alias").map_or(name, Node::text);
            let full = if module.is_empty() {
                name.into()
            } else {
                format!("{module}.{name}").into()
            };
            self.out.aliases.push((alias.into(), full));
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
        // Unless the last clause is a bare `except`, what no clause catches is thrown on.
        if let Some(last) = clauses().last()
            && last.children().count() > 1
        {
            let head = span_until(last, last.child_of_kind("block"));
            arms.push((None, Form::read(THROWN).jump(head, Jump::Throw)));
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
        Form::Sequence(vec![Form::Nothing.statement(head_of(node)), attempt.into()])
    }

    fn handler(&mut self, clause: Node<'_>) -> (Option<Condition>, Form) {
        let block = clause.child_of_kind("block");
        let class = clause.first_child().filter(|first| first.kind() != "block");
        let alias = class
            .and_then(|class| class.field("alias"))
            .or(clause.field("alias"));
        let test = Form::read(THROWN)
            .matching(span_until(clause, block), self.target(alias))
            .certain_if(class.is_none());
        (Some(test), self.block(block))
    }

    fn with(&mut self, node: Node<'_>) -> Form {
        let head = head_of(node);
        let clause = node.child_of_kind("with_clause");
        let items = clause
            .into_iter()
            .flat_map(Node::children)
            .map(|item| self.lower_field(item, "value"));
        let entered = Form::Combine(items.collect()).statement(head.clone());
        let body = self.block(node.field("body"));
        let left = Form::Expression(head, Box::default());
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
        Form::Sequence(vec![entered, attempt.into()])
    }

    fn case(&mut self, arm: Node<'_>) -> (Option<Condition>, Form) {
        let mut patterns =
            Vec::from_iter(arm.children().filter(|part| part.kind() == "case_pattern"));
        let only = if arm.has(",") { None } else { patterns.pop() };
        // A bare name or `_` matches anything.
        let is_certain =
            only.is_some_and(|only| only.text().chars().all(|c| c == '_' || c.is_lowercase()));
        let pattern = match only {
            Some(only) => self.case_pattern(only),
            None => self.case_tuple(patterns),
        };
        let head = span_until(arm, arm.field("consequence"));
        let matched = Form::read(SUBJECT)
            .matching(head, pattern)
            .certain_if(is_certain);
        let guard = arm
            .field("guard")
            .map(|guard| self.condition(guard.first_child()));
        (
            Some(matched.and(guard)),
            self.block(arm.field("consequence")),
        )
    }

    fn definition(&mut self, node: Node<'_>, decorators: &[Node<'_>]) -> Form {
        let head = head_of(node);
        let body = node.field("body");
        if node.kind() == "class_definition" {
            let bases = self.lower_field(node, "superclasses").statement(head);
            let outer_class = self.class.replace(node.field_text("name").into());
            let members = self.block(body);
            self.class = outer_class;
            return Form::Sequence(vec![bases, members.scoped()]);
        }
        let is_marked = |name: &str| {
            decorators
                .iter()
                .any(|decorator| decorator.text().trim_end().ends_with(name))
        };
        let receiver = if self.class.is_none() {
            None
        } else if is_marked("classmethod") || node.field_text("name") == "__new__" {
            Some(ParameterKind::Receiver)
        } else if is_marked("staticmethod") {
            None
        } else {
            Some(ParameterKind::ExplicitReceiver)
        };
        let function = self.function(node, receiver);
        if self.names.is_none() {
            self.out.add_unit(node.text(), function);
            return Form::Nothing;
        }
        Form::Closure(Box::new(function))
            .assigned_to(self.target(node.field("name")))
            .statement(head)
    }

    /// The parameters of `function`. The first has the kind `receiver`, if that is given.
    fn parameters(
        &mut self,
        function: Node<'_>,
        receiver: Option<ParameterKind>,
    ) -> Vec<(ParameterKind, Pattern)> {
        let mut parameters = Vec::new();
        let mut plain_kind = ParameterKind::Positional;
        for parameter in items_of(function, "parameters") {
            let text = parameter.text();
            let mut parts = std::iter::once(parameter).chain(parameter.descendants());
            let Some(name) = parts.find(|part| part.kind() == "identifier") else {
                if text == "*" {
                    plain_kind = ParameterKind::Keyword;
                }
                continue;
            };
            let kind = if text.starts_with("**") {
                ParameterKind::KeywordRest
            } else if text.starts_with('*') {
                plain_kind = ParameterKind::Keyword;
                ParameterKind::Rest
            } else if parameters.is_empty() {
                receiver.unwrap_or(plain_kind)
            } else {
                plain_kind
            };
            let default = parameter.field("value").map(|value| self.lower(value));
            let pattern = Pattern::Declare(name.text().into()).or_default(default);
            parameters.push((kind, pattern));
        }
        parameters
    }

    /// A `def` or a lambda.
    fn function(&mut self, node: Node<'_>, receiver: Option<ParameterKind>) -> FunctionForm {
        let mut function = empty_function(node);
        let class = self.class.take();
        function.parameters = self.parameters(node, receiver);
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
        self.class = class;
        function
    }
}

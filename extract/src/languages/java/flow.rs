//! Java in the form for flow analysis.

use flow::{Condition, Form, FunctionForm, Jump, Lowered, Pattern, SUBJECT, THROWN, Try};
use graph::Name;
use graph::flow::ParameterKind;
use rustc_hash::FxHashSet;

use crate::lowering::{Lower, empty_function, head_of, items_of, span_of};
use crate::syntax::{Node, Parser};

#[derive(Default)]
struct Lowering {
    out: Lowered,
    /// The names that the current method has declared so far. `None` outside every method.
    locals: Option<FxHashSet<Name>>,
    /// The name of the innermost class that has one.
    class: Name,
    /// The static fields that are in scope.
    statics: FxHashSet<Name>,
    /// Those of them that the current method names.
    named_statics: Vec<Name>,
    /// The label of the statement that comes next.
    label: Option<Name>,
}

/// The label that a `yield` leaves a `switch` by.
const YIELD: &str = "<yield>";

pub(super) fn lower(_: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering::default();
    lowering.out.top_level = Form::Sequence(lowering.lower_children(root));
    lowering.out
}

impl Lower for Lowering {
    fn lower(&mut self, node: Node<'_>) -> Form {
        let span = || span_of(node);
        let label = self.label.take();
        let named_label = || {
            node.child_of_kind("identifier")
                .map(|label| label.text().into())
        };
        match node.kind() {
            "import_declaration" => {
                let full = node.first_child().map_or("", Node::text);
                let name = Name::from(graph::flow::last_name(full));
                if node.has("static") {
                    self.statics.insert(name.clone());
                }
                self.out.aliases.push((name, full.into()));
                Form::Nothing
            }
            "method_declaration" if node.field("body").is_none() => Form::Nothing,
            "method_declaration" | "constructor_declaration" if self.locals.is_none() => {
                self.add_method(node);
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
            "field_declaration" | "constant_declaration" if self.locals.is_none() => {
                let each = node.fields("declarator").map(|declarator| {
                    let field = Pattern::initial(&self.class, declarator.field_text("name"));
                    self.lower_field(declarator, "value").assigned_to(field)
                });
                Form::Sequence(each.collect()).statement(span())
            }
            "local_variable_declaration" | "field_declaration" => {
                let each = node.fields("declarator").map(|declarator| {
                    self.lower_field(declarator, "value")
                        .assigned_to(self.declare(declarator.field("name")))
                });
                Form::Sequence(each.collect()).statement(span())
            }
            "enum_constant" => self.lower_field(node, "body"),
            kind if kind.ends_with("_declaration") => self.class_body(node),
            "expression_statement" => self.lower_inner(node).statement(span()),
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
                let items = self.lower_field(node, "value");
                let item = self.declare(node.field("name"));
                let repeated = self.endless_loop(node, label);
                items.for_each(node.field("value").map(span_of), item, repeated)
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
            "return_statement" => self.lower_inner(node).jump(span(), Jump::Return),
            "throw_statement" => self.lower_inner(node).jump(span(), Jump::Throw),
            "yield_statement" => self
                .lower_inner(node)
                .jump(span(), Jump::Break(Some(YIELD.into()))),
            "break_statement" => Form::Nothing.jump(span(), Jump::Break(named_label())),
            "continue_statement" => Form::Nothing.jump(span(), Jump::Continue(named_label())),
            "assert_statement" => self.combined(node).statement(span()),
            "identifier" => self.named(node.text()),
            "this" | "super" => Form::read("this"),
            "field_access" => self
                .lower_field(node, "object")
                .member(node.field_text("field")),
            "array_access" => Form::Item(self.lower_children(node)),
            "parenthesized_expression" | "cast_expression" => {
                self.lower_optional(node.children().last())
            }
            "assignment_expression" | "update_expression" => self.assignment(node),
            "binary_expression" => self.binary(node),
            "ternary_expression" => self.ternary(node),
            "instanceof_expression" => self
                .lower_field(node, "left")
                .assigned_to(self.declare(node.field("name"))),
            "method_invocation" => self.call(node),
            "object_creation_expression" => self.creation(node),
            "method_reference" => {
                let method = node.children().last().map_or("", Node::text);
                self.lower_inner(node).member(method)
            }
            "string_literal" | "class_literal" => Form::Nothing,
            _ => self.combined(node),
        }
    }
}

impl Lowering {
    /// Inside a method, a name in lower case that is no local and not static is a field of `this`.
    fn named(&mut self, name: &str) -> Form {
        let Some(locals) = &self.locals else {
            return Form::read(name);
        };
        if !name.starts_with(char::is_lowercase) || locals.contains(name) {
            return Form::read(name);
        }
        if self.statics.contains(name) {
            self.named_statics.push(name.into());
            return Form::read(name);
        }
        Form::read("this").member(name)
    }

    /// The members of the type that `declaration` declares, with its fields in scope.
    fn class_body(&mut self, declaration: Node<'_>) -> Form {
        let outer_statics = self.statics.clone();
        let name = declaration.field_text("name").into();
        let outer_class = std::mem::replace(&mut self.class, name);
        for member in items_of(declaration, "body") {
            let modifiers = member.child_of_kind("modifiers");
            let is_static = member.kind() == "constant_declaration"
                || modifiers.is_some_and(|modifiers| modifiers.has("static"));
            for declarator in member.fields("declarator") {
                let field = declarator.field_text("name");
                if is_static {
                    self.statics.insert(field.into());
                } else {
                    self.statics.remove(field);
                }
            }
        }
        let members = self.lower_field(declaration, "body");
        self.class = outer_class;
        self.statics = outer_statics;
        members
    }

    fn add_method(&mut self, node: Node<'_>) {
        self.locals = Some(FxHashSet::default());
        let function = self.function(node);
        self.locals = None;
        // Its form also depends on which of its names are static, and its own text doesn't say.
        let statics = std::mem::take(&mut self.named_statics).join(" ");
        let text = format!("{}{statics}", node.text());
        self.out.add_unit(&text, function);
    }

    fn call(&mut self, node: Node<'_>) -> Form {
        let receiver = match node.field("object") {
            Some(object) => self.lower(object),
            None => Form::read("this"),
        };
        let line = node.field("name").map_or(node.line(), Node::line);
        let arguments = self.positional(node.field("arguments"));
        let method = receiver.member(node.field_text("name"));
        let call = method.called(line, arguments);
        if node.has("super") {
            call.on_base()
        } else {
            call
        }
    }

    /// `new Class(…)`, perhaps with the body of an anonymous class.
    fn creation(&mut self, node: Node<'_>) -> Form {
        let qualified = node
            .field_text("type")
            .split('<')
            .next()
            .unwrap_or_default();
        let class = qualified.rsplit('.').next().unwrap_or_default();
        let line = node.field("type").map_or(node.line(), Node::line);
        let made = Form::read(class).called(line, self.positional(node.field("arguments")));
        let members = self.lower_optional(node.child_of_kind("class_body"));
        Form::Sequence(vec![members, made])
    }

    fn declare(&mut self, name: Option<Node<'_>>) -> Pattern {
        let Some(name) = name.map(|name| Name::from(name.text())) else {
            return Pattern::Ignore;
        };
        if let Some(locals) = &mut self.locals {
            locals.insert(name.clone());
        }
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
        for parameter in items_of(node, "parameters").chain(only) {
            let rest = parameter.child_of_kind("variable_declarator");
            let name = rest.unwrap_or(parameter).field("name").unwrap_or(parameter);
            let kind = if rest.is_some() {
                ParameterKind::Rest
            } else {
                ParameterKind::Positional
            };
            function.parameters.push((kind, self.declare(Some(name))));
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
        let arms = items_of(node, "body").map(|case| self.case(case)).collect();
        // A case that is written with `->` doesn't run on into the next.
        let has_arrows = items_of(node, "body").any(|case| case.kind() == "switch_rule");
        let whole = if has_arrows {
            subject.kept_as(SUBJECT, head_of(node), Form::choice(arms))
        } else {
            subject.switch(head_of(node), arms)
        };
        Form::Breakable(Some(YIELD.into()), Box::new(whole))
    }

    /// The test and body of one case of a `switch`.
    fn case(&mut self, case: Node<'_>) -> (Option<Condition>, Form) {
        let is_label = |part: &Node<'_>| part.kind() == "switch_label";
        let is_default = case
            .children()
            .filter(is_label)
            .any(|label| label.has("default"));
        let test = if is_default {
            None
        } else {
            Some(self.label_test(case))
        };
        let mut body = Vec::new();
        for part in case.children().filter(|part| !is_label(part)) {
            let is_value = case.kind() == "switch_rule" && part.kind() == "expression_statement";
            body.push(if is_value {
                self.operand(part.first_child())
            } else {
                self.lower(part)
            });
        }
        (test, Form::Sequence(body))
    }

    fn label_test(&mut self, case: Node<'_>) -> Condition {
        let label = case.first_child().unwrap_or(case);
        let bound = label
            .descendants()
            .find(|part| part.kind() == "type_pattern")
            .and_then(|pattern| pattern.children().last());
        Form::read(SUBJECT).matching(span_of(label), self.declare(bound))
    }

    fn attempt(&mut self, node: Node<'_>) -> Form {
        let parts = items_of(node, "resources").chain(node.field("body"));
        let body = self.sequence(parts).scoped();
        let catch = self.handlers(node);
        let finally = node
            .child_of_kind("finally_clause")
            .map(|clause| self.lower(clause));
        Form::from(Try {
            body,
            catch,
            finally,
            ..Try::default()
        })
    }

    /// The choice among the `catch` clauses of a `try`, if it has any.
    fn handlers(&mut self, node: Node<'_>) -> Option<Form> {
        let mut arms = Vec::new();
        for clause in node.children().filter(|part| part.kind() == "catch_clause") {
            let name = clause
                .first_child()
                .and_then(|parameter| parameter.field("name"));
            let test = Form::read(THROWN).matching(head_of(clause), self.declare(name));
            arms.push((Some(test), self.lower_field(clause, "body")));
        }
        if arms.is_empty() {
            return None;
        }
        // What no clause catches is thrown on.
        arms.push((None, Form::read(THROWN).jump(head_of(node), Jump::Throw)));
        Some(Form::choice(arms))
    }
}

//! Go in the form for flow analysis. A deferred call counts as made where it is written.

use flow::{Condition, Form, FunctionForm, Jump, Lowered, Pattern, SUBJECT};
use graph::Name;
use graph::flow::{ParameterKind, Slot};

use crate::lowering::{Lower, empty_function, head_of, items_of, span_of, span_until};
use crate::syntax::{Node, Parser};

#[derive(Default)]
struct Lowering {
    out: Lowered,
    /// The current function's named results.
    results: Vec<Name>,
    /// The current function's parameters that are copies of a struct, and not pointers.
    copies: Vec<Name>,
    /// The label of the statement that comes next.
    label: Option<Name>,
}

pub(super) fn lower(_: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering::default();
    lowering.out.top_level = Form::Sequence(lowering.lower_children(root));
    lowering.out
}

/// Whether the left side of an assignment makes new variables.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    Declare,
    Assign,
}

impl Binding {
    fn of(assignment: Node<'_>) -> Self {
        if assignment.has(":=") {
            Self::Declare
        } else {
            Self::Assign
        }
    }
}

/// One value, or a tuple of several.
fn together(mut values: Vec<Form>) -> Form {
    if values.len() == 1 {
        values.swap_remove(0)
    } else {
        Form::tuple(values)
    }
}

/// Adds the parameters that share one type, as in `a, b int`. A type alone is one with no name.
fn add_parameters(function: &mut FunctionForm, group: Node<'_>, kind: ParameterKind) {
    for name in group.fields("name") {
        let pattern = Pattern::Declare(name.text().into());
        function.parameters.push((kind, pattern));
    }
    if group.field("name").is_none() {
        function.parameters.push((kind, Pattern::Ignore));
    }
}

/// The receiver and parameters of `function` that are not declared as pointers.
fn copied_parameters(function: Node<'_>) -> Vec<Name> {
    let mut names = Vec::new();
    for group in items_of(function, "receiver").chain(items_of(function, "parameters")) {
        if !group.has("pointer_type") {
            names.extend(group.fields("name").map(|name| Name::from(name.text())));
        }
    }
    names
}

impl Lower for Lowering {
    fn lower(&mut self, node: Node<'_>) -> Form {
        let span = || span_of(node);
        let label = self.label.take();
        let named_label = || {
            node.child_of_kind("label_name")
                .map(|label| Name::from(label.text()))
        };
        match node.kind() {
            "import_spec" => {
                if let Some(alias) = node.field("name") {
                    let package =
                        super::imports::package_name(node.field_text("path").trim_matches('"'));
                    self.out.aliases.push((alias.text().into(), package.into()));
                }
                Form::Nothing
            }
            "function_declaration" if node.field("body").is_none() => Form::Nothing,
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
                self.lower_inner(node).statement(span())
            }
            "var_spec" | "const_spec" => self
                .assign(node.fields("name"), node.field("value"), Binding::Declare)
                .statement(span()),
            "short_var_declaration" | "assignment_statement" | "receive_statement"
                if node.has(":=") || node.has("=") =>
            {
                let targets = items_of(node, "left");
                self.assign(targets, node.field("right"), Binding::of(node))
                    .statement(span())
            }
            "send_statement" => {
                let channel = self.lower_field(node, "channel");
                self.lower_field(node, "value")
                    .assigned_to(Pattern::place(channel.item()))
                    .statement(span())
            }
            "assignment_statement" | "inc_statement" | "dec_statement" => {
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
                let statement = node.children().nth(1);
                let target =
                    Form::Label(span_until(node, statement), node.field_text("label").into());
                self.label = named_label();
                let body = Box::new(self.lower_optional(statement));
                // A labelled declaration lives on after its statement, so this opens no scope.
                Form::Sequence(vec![target, Form::Breakable(named_label(), body)])
            }
            "return_statement" => {
                let result = match node.first_child() {
                    Some(values) => self.lower(values),
                    None => self.named_results(),
                };
                result.jump(span(), Jump::Return)
            }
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
            | "type_assertion_expression" => self.lower_inner(node),
            "unary_expression" if node.has("&") => self.lower_field(node, "operand").address(),
            "unary_expression" if node.has("*") => self.lower_field(node, "operand").pointee(),
            "slice_expression" => Form::Item(self.lower_children(node)),
            "binary_expression" => self.binary(node),
            "composite_literal" => self.lower_field(node, "body"),
            "literal_value" => Form::Record(
                node.children()
                    .map(|element| self.element(element))
                    .collect(),
            ),
            "call_expression" if node.field_text("function") == "panic" => self
                .lower_field(node, "arguments")
                .jump(span(), Jump::Throw),
            "call_expression" => self.call(node),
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

    /// An element of a composite literal, with the field or key that it names, if any.
    fn element(&mut self, element: Node<'_>) -> (Option<Name>, Form) {
        match element.field("key") {
            Some(key) if key.has("identifier") || key.has("interpreted_string_literal") => {
                let name = key.text().trim_matches('"').into();
                (Some(name), self.lower_field(element, "value"))
            }
            _ => (None, self.lower(element).derived()),
        }
    }

    fn call(&mut self, node: Node<'_>) -> Form {
        let callee = self.lower_field(node, "function");
        let mut arguments = Vec::new();
        for argument in items_of(node, "arguments") {
            let slot = if argument.has("...") {
                Slot::Spread
            } else {
                Slot::Positional
            };
            arguments.push((slot, self.lower(argument)));
        }
        let line = node.field("function").map_or(node.line(), Node::end_line);
        callee.called(line, arguments)
    }

    fn target(&mut self, node: Node<'_>, binding: Binding) -> Pattern {
        let holder = node.field_text("operand");
        if node.kind() == "selector_expression" && self.copies.iter().any(|name| name == holder) {
            return Pattern::OwnField(holder.into(), node.field_text("field").into());
        }
        match node.text() {
            "_" => Pattern::Ignore,
            name if binding == Binding::Declare => Pattern::Declare(name.into()),
            _ => Pattern::place(self.lower(node)),
        }
    }

    fn assign<'t>(
        &mut self,
        targets: impl Iterator<Item = Node<'t>>,
        values: Option<Node<'_>>,
        binding: Binding,
    ) -> Form {
        let value = self.lower_optional(values);
        let mut patterns: Vec<_> = targets.map(|target| self.target(target, binding)).collect();
        // In `v, ok := m[k]` and its like, the value is not a pair.
        let is_tuple =
            values.is_some_and(|list| list.children().count() > 1 || list.has("call_expression"));
        let pattern = match patterns.len() {
            1 => patterns.swap_remove(0),
            2.. if is_tuple => {
                Pattern::tuple(patterns.into_iter().map(|item| (false, item)).collect())
            }
            _ => Pattern::All(patterns),
        };
        value.assigned_to(pattern)
    }

    fn function(&mut self, node: Node<'_>) -> FunctionForm {
        let mut function = empty_function(node);
        for group in items_of(node, "receiver") {
            add_parameters(&mut function, group, ParameterKind::ExplicitReceiver);
        }
        for group in items_of(node, "parameters") {
            let kind = if group.has("...") {
                ParameterKind::Rest
            } else {
                ParameterKind::Positional
            };
            add_parameters(&mut function, group, kind);
        }
        function.locals = items_of(node, "result")
            .filter(|group| group.kind() == "parameter_declaration")
            .flat_map(|group| group.fields("name"))
            .map(|name| name.text().into())
            .collect();
        let outer = std::mem::replace(&mut self.results, function.locals.clone());
        let outer_copies = std::mem::replace(&mut self.copies, copied_parameters(node));
        function.body = self.lower_field(node, "body");
        self.copies = outer_copies;
        self.results = outer;
        function
    }

    fn repeat(&mut self, node: Node<'_>, label: Option<Name>) -> Form {
        let mut repeated = self.endless_loop(node, label);
        let Some(head) = node.first_child().filter(|head| head.role() != "body") else {
            return repeated.into();
        };
        match head.kind() {
            "range_clause" => {
                let binding = Binding::of(head);
                let targets = items_of(head, "left").map(|target| self.target(target, binding));
                let pattern = Pattern::All(targets.collect());
                let items = self.lower_field(head, "right");
                items.for_each(head.field("right").map(span_of), pattern, repeated)
            }
            "for_clause" => {
                let start = self.lower_field(head, "initializer");
                repeated.condition = self.loop_condition(head.field("condition"));
                repeated.step = self.lower_field(head, "update");
                Form::Sequence(vec![start, repeated.into()]).scoped()
            }
            _ => {
                repeated.condition = self.loop_condition(Some(head));
                repeated.into()
            }
        }
    }

    fn switch(&mut self, node: Node<'_>) -> Form {
        let subject = self.lower_field(node, "value");
        let cases = node
            .children()
            .filter(|case| case.kind().ends_with("_case"));
        let arms = cases.map(|case| self.case(node, case)).collect();
        subject.switch(head_of(node), arms)
    }

    /// The test and body of one `case` of `switch`.
    fn case(&mut self, switch: Node<'_>, case: Node<'_>) -> (Option<Condition>, Form) {
        let head = span_until(case, case.child_of_kind(":"));
        let test = if case.kind() == "default_case" {
            None
        } else {
            let compared = vec![Form::read(SUBJECT), self.lower_field(case, "value")];
            Some(Form::Combine(compared).tested(head.clone()))
        };
        // A type switch declares its variable anew in each case.
        let alias = match items_of(switch, "alias").next() {
            Some(alias) => Form::read(SUBJECT)
                .assigned_to(self.target(alias, Binding::Declare))
                .statement(head.clone()),
            None => Form::Nothing,
        };
        let statements = case.child_of_kind("statement_list");
        let mut body = vec![
            alias,
            self.lower_field(case, "communication"),
            self.lower_optional(statements),
        ];
        if !statements.is_some_and(|list| list.has("fallthrough_statement")) {
            body.push(Form::Nothing.jump(head, Jump::Break(None)));
        }
        (test, Form::Sequence(body).scoped())
    }
}

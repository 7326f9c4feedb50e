//! C in the form for flow analysis. A pointer counts as what it points at.

use flow::{Form, Jump, Lowered, Pattern};
use graph::Name;
use graph::flow::ParameterKind;

use super::{declared_name, function_declarator};
use crate::lowering::{Lower, empty_function, head_of, items_of, span_of, span_until};
use crate::syntax::{Node, Parser};

/// The variable that holds what is passed for `...`.
const REST: &str = "<rest>";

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
        "read" | "pread" | "recv" | "recvfrom" | "scanf" => Some(1),
        "fscanf" => Some(2),
        _ => None,
    }
}

/// The left side of `assignment`, if that is `name.field = …`. Such a struct is a copy of its own.
fn own_field(assignment: Node<'_>) -> Option<Pattern> {
    let left = assignment.field("left")?;
    let holder = left.field("argument")?;
    if !assignment.has("=") || !left.has(".") || holder.kind() != "identifier" {
        return None;
    }
    let field = left.field_text("field");
    Some(Pattern::OwnField(holder.text().into(), field.into()))
}

impl Lower for Lowering {
    fn lower(&mut self, node: Node<'_>) -> Form {
        let span = || span_of(node);
        match node.kind() {
            "function_definition" if !self.is_in_function => self.function(node),
            "function_definition" => self.lower_field(node, "body"),
            "compound_statement" => Form::Sequence(self.lower_children(node)).scoped(),
            "else_clause" | "parenthesized_expression" => self.lower_inner(node),
            "pointer_expression" if node.has("&") => self.lower_inner(node).address(),
            "pointer_expression" => self.lower_inner(node).pointee(),
            "comma_expression" | "linkage_specification" | "declaration_list" | "ERROR" => {
                Form::Sequence(self.lower_children(node))
            }
            "preproc_if" | "preproc_ifdef" | "preproc_elif" | "preproc_else" => {
                self.preprocessor_branch(node)
            }
            "expression_statement" => self.lower_inner(node).statement(span()),
            "declaration" if function_declarator(node.field("declarator")).is_none() => {
                self.variables(node).statement(span())
            }
            "if_statement" => self.if_else(node),
            "while_statement" | "do_statement" | "for_statement" => self.c_loop(node, None),
            "switch_statement" => self.switch(node),
            "labeled_statement" => {
                let statement = node.children().nth(1);
                let label =
                    Form::Label(span_until(node, statement), node.field_text("label").into());
                Form::Sequence(vec![label, self.lower_optional(statement)])
            }
            "goto_statement" => {
                Form::Nothing.jump(span(), Jump::Goto(node.field_text("label").into()))
            }
            "break_statement" => Form::Nothing.jump(span(), Jump::Break(None)),
            "continue_statement" => Form::Nothing.jump(span(), Jump::Continue(None)),
            "return_statement" => self.lower_inner(node).jump(span(), Jump::Return),
            "identifier" => Form::read(node.text()),
            "field_expression" => self
                .lower_field(node, "argument")
                .member(node.field_text("field")),
            "subscript_expression" => Form::Item(self.lower_children(node)),
            "cast_expression" | "compound_literal_expression" => self.lower_field(node, "value"),
            "initializer_list" => {
                Form::Record(node.children().map(|item| self.initializer(item)).collect())
            }
            "assignment_expression" if let Some(field) = own_field(node) => {
                self.lower_field(node, "right").assigned_to(field)
            }
            "assignment_expression" | "update_expression" => self.assignment(node),
            // A pointer plus an offset points into the same object.
            "binary_expression" if node.has("+") => Form::Item(self.lower_children(node)),
            "binary_expression" => self.binary(node),
            "conditional_expression" => self.ternary(node),
            "call_expression" => self.call(node),
            "declaration" | "sizeof_expression" | "string_literal" | "type_definition" => {
                Form::Nothing
            }
            kind if kind.starts_with("preproc_") || kind.ends_with("_specifier") => Form::Nothing,
            _ => self.combined(node),
        }
    }
}

impl Lowering {
    /// Inside a function, the sides of an `#if` are alternatives. Outside, all of them count.
    fn preprocessor_branch(&mut self, node: Node<'_>) -> Form {
        let body = self.sequence(node.children().filter(|part| part.role().is_empty()));
        let alternative = node.field("alternative");
        let otherwise = self.lower_optional(alternative);
        if alternative.is_none() || !self.is_in_function {
            return Form::Sequence(vec![body, otherwise]);
        }
        let test = Form::Nothing.tested(span_until(node, node.children().nth(1)));
        Form::choice(vec![(Some(test), body), (None, otherwise)])
    }

    fn variables(&mut self, declaration: Node<'_>) -> Form {
        let mut assignments = Vec::new();
        for declarator in declaration.fields("declarator") {
            let value = self.lower_field(declarator, "value");
            if let Some(name) = declared_name(Some(declarator)) {
                assignments.push(value.assigned_to(Pattern::Declare(name.text().into())));
            }
        }
        Form::Sequence(assignments)
    }

    fn switch(&mut self, node: Node<'_>) -> Form {
        let subject = self.lower_field(node, "condition");
        let mut arms = Vec::new();
        for case in items_of(node, "body").filter(|case| case.kind() == "case_statement") {
            let head = span_until(case, case.child_of_kind(":"));
            let test = self.case_test(head, case.fields("value"));
            let body = self.sequence(case.children().filter(|part| part.role() != "value"));
            arms.push((test, body));
        }
        subject.switch(head_of(node), arms)
    }

    /// An item of an initializer list, with the field that it names, if any.
    fn initializer(&mut self, item: Node<'_>) -> (Option<Name>, Form) {
        match item.field("designator").and_then(Node::first_child) {
            Some(name) if name.kind() == "field_identifier" => {
                (Some(name.text().into()), self.lower_field(item, "value"))
            }
            _ => (None, self.lower(item).derived()),
        }
    }

    fn call(&mut self, node: Node<'_>) -> Form {
        if node.field_text("function") == "va_start" {
            let list = self.lower_optional(items_of(node, "arguments").next());
            return Form::read(REST).assigned_to(Pattern::place(list));
        }
        let callee = self.lower_field(node, "function");
        let arguments = self.positional(node.field("arguments"));
        let written = written_argument(node.field_text("function"))
            .and_then(|position| arguments.get(position))
            .map(|(_, place)| place.as_place());
        let line = node.field("function").map_or(node.line(), Node::end_line);
        let call = callee.called(line, arguments);
        match written {
            Some(place) => call.assigned_to(Pattern::place(place.pointee())),
            None => call,
        }
    }

    fn function(&mut self, node: Node<'_>) -> Form {
        let mut function = empty_function(node);
        function.name = declared_name(node.field("declarator"))
            .map_or("", Node::text)
            .into();
        if let Some(declarator) = function_declarator(node.field("declarator")) {
            for parameter in items_of(declarator, "parameters") {
                if parameter.kind() == "variadic_parameter" {
                    let rest = Pattern::Declare(REST.into());
                    function.parameters.push((ParameterKind::Rest, rest));
                    continue;
                }
                let pattern = match declared_name(parameter.field("declarator")) {
                    Some(name) => Pattern::Declare(name.text().into()),
                    None => Pattern::Ignore,
                };
                function
                    .parameters
                    .push((ParameterKind::Positional, pattern));
            }
        }
        self.is_in_function = true;
        function.body = self.lower_field(node, "body");
        self.is_in_function = false;
        self.out.add_unit(node.text(), function);
        Form::Nothing
    }
}

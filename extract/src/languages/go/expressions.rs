//! The walk over declarations, statements and expressions.

use graph::{EdgeKind, SymbolKind};

use super::rules::{CONTAINER, ITEM};
use super::{Walker, new_values};
use crate::facts::{ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{
    Home, VisitValues, Walk, field_if_kind, listed, listed_in, unquoted,
};
use crate::syntax::Node;

/// Names that a package hardly ever defines for itself, so that no use of one needs a lookup.
pub(super) fn is_predeclared(name: &str) -> bool {
    matches!(
        name,
        "_" | "any"
            | "append"
            | "bool"
            | "byte"
            | "cap"
            | "error"
            | "float64"
            | "int"
            | "int32"
            | "int64"
            | "len"
            | "make"
            | "panic"
            | "rune"
            | "string"
            | "uint"
            | "uint8"
            | "uint32"
            | "uint64"
    )
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" if !is_predeclared(node.text()) => return self.state.value_by_name(node),
            "selector_expression" => {
                let operand = self.selected_from(node.field("operand"));
                return self.state.member(operand, node.field("field"));
            }
            "call_expression" => return self.invocation(node),
            "composite_literal" => return self.composite_literal(node),
            "return_statement" => self.return_statement(node),
            "assignment_statement" => self.assignment(node),
            "interpreted_string_literal" | "raw_string_literal" => {
                self.state.note_string(unquoted(node))
            }
            "binary_expression" => {
                if let Some(left) = node.field("left")
                    && left.kind() == "interpreted_string_literal"
                {
                    self.state.out.string_prefix(unquoted(left));
                }
                self.visit_all(node.children());
            }
            // The grammar reads `f[T](x)` as a conversion to a generic type.
            "type_conversion_expression"
                if let Some(generic) = node.child_of_kind("generic_type") =>
            {
                return self.generic_call(generic, node.field("operand"));
            }
            "type_assertion_expression" | "type_conversion_expression" => {
                let operand = self.visit_field(node, "operand");
                let asserted = self.value_of_type(node.field("type"));
                // Only a type that implements an interface may be asked of it.
                if node.kind() == "type_assertion_expression" {
                    self.state.out.convert(asserted, operand, node.line());
                }
                return asserted;
            }
            "index_expression" => {
                let container = self.first_value(node);
                return self.range_part(container, ITEM);
            }
            "slice_expression" => return self.first_value(node),
            "parenthesized_expression" | "unary_expression" | "literal_element" => {
                let inner = self.last_value(node);
                if node.has("<-") {
                    return self.range_part(inner, ITEM);
                }
                return inner;
            }
            "func_literal" => {
                return self.scoped(|this| {
                    let outer_results = std::mem::take(&mut this.results);
                    let (parameters, result) = this.signature(node);
                    this.lambda(parameters, node.field("body"));
                    this.results = outer_results;
                    this.state.out.closure(result)
                });
            }
            "short_var_declaration" | "receive_statement" | "range_clause" if node.has(":=") => {
                self.bind(listed(node, "left").collect(), node.field("right"), node)
            }
            "var_spec" | "const_spec" => {
                self.bind(node.fields("name").collect(), node.field("value"), node)
            }
            "type_switch_statement" => self.scoped(|this| this.type_switch(node)),
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => self.scoped(|this| this.visit_all(node.children())),
            "import_spec" => self.import(node),
            "function_declaration" if let Some(name) = node.field("name") => {
                self.function(node, name, name.text(), node.field("body"));
            }
            "method_declaration"
                if let Some(name) = node.field("name")
                    && self.state.home == Home::Namespace =>
            {
                self.method(node, name)
            }
            "type_declaration" => {
                for spec in node.children() {
                    let whole = if node.has("(") { spec } else { node };
                    self.type_spec(spec, whole);
                }
            }
            "type_identifier" | "qualified_type" | "generic_type" | "pointer_type"
            | "slice_type" | "array_type" | "map_type" | "channel_type" | "function_type"
            | "struct_type" | "interface_type" => return self.type_named(node),
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// What a `range` over the container `value` gives at `position`.
    pub(super) fn range_part(&mut self, value: ExprId, position: usize) -> ExprId {
        let container = self.state.out.member(value, CONTAINER);
        self.state.out.held(container, position)
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        // The grammar reads `f[T](x, y)` as a call of an item of `f`.
        self.visit_all(field_if_kind(function, "index_expression", "index"));
        let function = field_if_kind(function, "index_expression", "operand").unwrap_or(function);
        let mut arguments = listed(node, "arguments");
        if matches!(function.text(), "new" | "make" | "append") {
            let first = arguments.next();
            let result = match function.text() {
                "append" => self.visit_optional(first),
                "new" => self.allocated(node, first),
                _ => self.value_of_type(first),
            };
            self.visit_all(arguments);
            return result;
        }
        let (callee, name) = match function.field("field") {
            Some(name) => {
                let receiver = self.selected_from(function.field("operand"));
                (self.state.callee(Some(receiver), name), name)
            }
            None if function.kind() == "identifier" && !is_predeclared(function.text()) => {
                (self.state.callee(None, function), function)
            }
            None => {
                let callee = self.visit(function);
                self.visit_all(arguments);
                return self.state.out.result(callee, Vec::new());
            }
        };
        let callee = self.with_types(callee, node.field("type_arguments"));
        if function.field_text("operand") != "fmt" {
            return self.converting_call(callee, name, arguments);
        }
        for argument in arguments {
            let value = self.visit(argument);
            self.format(value, argument.line());
        }
        self.call(callee, name, None)
    }

    /// What the `call` of `new` points to. Its argument is a type, or a value to copy.
    fn allocated(&mut self, call: Node<'_>, argument: Option<Node<'_>>) -> ExprId {
        if new_values::is_value(call.field_text("arguments")) {
            return self.visit_optional(argument);
        }
        match argument {
            Some(name) if self.state.out.scopes.is_local(name.text()) => {
                self.state.value_by_name(name)
            }
            // The grammar reads `new(point.X)` as a type of the package `point`.
            Some(field) if self.state.out.scopes.is_local(field.field_text("package")) => {
                let holder = self.selected_from(field.field("package"));
                self.state.member(holder, field.field("name"))
            }
            _ => self.value_of_type(argument),
        }
    }

    /// The value or package before a dot.
    fn selected_from(&mut self, operand: Option<Node<'_>>) -> ExprId {
        match operand {
            Some(name)
                if matches!(name.kind(), "identifier" | "package_identifier")
                    && !is_predeclared(name.text()) =>
            {
                let named = self.qualifier(name.text(), Space::Value);
                self.state.note_use(named, Space::Value, name)
            }
            _ => self.visit_optional(operand),
        }
    }

    /// Notes a call, and that each argument stands for its parameter. Returns the result.
    fn converting_call<'t>(
        &mut self,
        callee: ExprId,
        name: Node<'_>,
        arguments: impl Iterator<Item = Node<'t>>,
    ) -> ExprId {
        let arguments: Vec<_> = arguments.collect();
        let (callee, values) = self.choose_overload(callee, arguments.iter().copied());
        let out = &mut self.state.out;
        for (position, (argument, value)) in arguments.iter().zip(&values).enumerate() {
            let parameter = out.taken(callee, position);
            out.convert(*value, parameter, argument.line());
        }
        out.call(callee, name.text(), Space::Value, name.line());
        if arguments.is_empty() {
            out.note_no_arguments();
        }
        out.result(callee, values)
    }

    fn return_statement(&mut self, node: Node<'_>) {
        for (position, returned) in listed_in(node, "expression_list").enumerate() {
            let value = self.visit(returned);
            if let Some(result) = self.results.get(position) {
                self.state.out.convert(value, *result, returned.line());
            }
        }
    }

    /// Notes that `fmt` gets `value`. Whether it calls one of these methods depends on the verb, so
    /// this is only a reference.
    fn format(&mut self, value: ExprId, line: u32) {
        let methods = ["Error", "String"].map(|name| self.state.out.member(value, name));
        let method = self.state.out.first(methods);
        self.state
            .out
            .guess(EdgeKind::References, method, Space::Value, line);
    }

    /// A call of the function, or a conversion to the type, that `generic` writes.
    fn generic_call(&mut self, generic: Node<'_>, argument: Option<Node<'_>>) -> ExprId {
        let Some(function) = generic.field("type") else {
            return self.visit_optional(argument);
        };
        let holder = function
            .field("package")
            .map(|package| self.selected_from(Some(package)));
        let name = function.field("name").unwrap_or(function);
        let callee = self.state.callee(holder, name);
        // In `handlers[i](x)`, what looks like a type is an index.
        for index in listed(generic, "type_arguments").filter_map(Node::first_child) {
            if self.state.out.scopes.is_local(index.text()) {
                return self.call(callee, name, argument);
            }
        }
        let callee = self.with_types(callee, generic.field("type_arguments"));
        self.call(callee, name, argument)
    }

    fn bind(&mut self, names: Vec<Node<'_>>, right: Option<Node<'_>>, node: Node<'_>) {
        let start = self.state.out.mark();
        let written = match right {
            Some(list) if list.kind() == "expression_list" => list.children().collect(),
            Some(only) => vec![only],
            None => Vec::new(),
        };
        let values: Vec<_> = written.iter().map(|value| self.visit(*value)).collect();
        let value_at = |position: usize| values.get(position).copied().unwrap_or(ExprId::UNKNOWN);
        let declared = self.value_of_type(node.field("type"));
        for (given, value) in written.iter().zip(&values) {
            self.state.out.convert(*value, declared, given.line());
        }
        let is_spread =
            names.len() > 1 && matches!(written[..], [only] if only.kind() == "call_expression");
        let kind = if node.kind() == "const_spec" {
            SymbolKind::Constant
        } else {
            SymbolKind::Variable
        };
        let mut variables = Vec::new();
        for (position, name) in names.into_iter().enumerate() {
            if name.text() == "_" {
                continue;
            }
            let value = if node.field("type").is_some() {
                declared
            } else if node.kind() == "range_clause" {
                self.range_part(value_at(0), position)
            } else if is_spread {
                self.state.out.held(value_at(0), position)
            } else {
                value_at(position)
            };
            if self.state.home == Home::Namespace {
                // The grammar may read an index as a type argument.
                let spaces = Spaces::VALUE_AND_TYPE;
                variables.extend(self.state.variable_in(spaces, name, kind, node, value));
            } else {
                self.state.local(Some(name), value);
            }
        }
        self.state.out.give_initialiser(start, &variables);
    }

    fn type_switch(&mut self, node: Node<'_>) {
        self.visit_field(node, "initializer");
        let subject = self.visit_field(node, "value");
        for case in node
            .children()
            .filter(|case| case.kind().ends_with("_case"))
        {
            self.scoped(|this| {
                let types: Vec<_> = case
                    .fields("type")
                    .map(|written| this.value_of_type(Some(written)))
                    .collect();
                for listed_type in &types {
                    this.state.out.convert(*listed_type, subject, case.line());
                }
                let value = match types[..] {
                    [only] => only,
                    _ => subject,
                };
                this.state.local(listed(node, "alias").next(), value);
                this.visit_all(case.child_of_kind("statement_list"));
            });
        }
    }
}

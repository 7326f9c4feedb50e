//! The walk over declarations, statements and expressions.

use graph::SymbolKind;

use super::Walker;
use super::rules::CONTAINER;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Home, VisitValues, Walk, field_if_kind, listed};
use crate::syntax::Node;

/// The position of the item among what `range` gives. The key comes before it.
const ITEM: usize = 1;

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
                let operand = self.visit_field(node, "operand");
                return self.state.member(operand, node.field("field"));
            }
            "call_expression" => return self.invocation(node),
            "composite_literal" => {
                let value = self.value_of_type(node.field("type"));
                self.elements(node.field("body"), value);
                return value;
            }
            "type_assertion_expression" | "type_conversion_expression" => {
                self.visit_field(node, "operand");
                return self.value_of_type(node.field("type"));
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
                    let (parameters, result) = this.signature(node);
                    this.lambda(parameters, node.field("body"));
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
            | "slice_type" | "map_type" | "channel_type" => return self.type_named(node),
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// What a `range` over the container `value` gives at `position`.
    fn range_part(&mut self, value: ExprId, position: usize) -> ExprId {
        let container = self.state.out.member(value, CONTAINER);
        self.state.out.held(container, position)
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else {
            return ExprId::UNKNOWN;
        };
        // The grammar reads `f[T](x)` as a call of an item of `f`.
        let function = field_if_kind(function, "index_expression", "operand").unwrap_or(function);
        let mut arguments = listed(node, "arguments");
        if matches!(function.text(), "new" | "make" | "append") {
            let first = arguments.next();
            let result = if function.text() == "append" {
                self.visit_optional(first)
            } else {
                self.value_of_type(first)
            };
            self.visit_all(arguments);
            return result;
        }
        let (callee, name) = match function.field("field") {
            Some(name) => {
                let receiver = self.visit_field(function, "operand");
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
        self.call(callee, name, arguments)
    }

    /// The elements of a literal of the type that `value` has.
    fn elements(&mut self, body: Option<Node<'_>>, value: ExprId) {
        for element in body.into_iter().flat_map(Node::children) {
            match element.field("key").and_then(Node::first_child) {
                Some(key) if key.kind() == "identifier" => {
                    let field = self.state.out.member(value, key.text());
                    let variable = self.state.out.name(key.text(), Space::Value);
                    let named = self.state.out.first([field, variable]);
                    self.state.note_use(named, Space::Value, key);
                }
                key => self.visit_all(key),
            }
            let given = element.field("value").unwrap_or(element);
            match given.child_of_kind("literal_value") {
                Some(inner) => {
                    let item = self.range_part(value, ITEM);
                    self.elements(Some(inner), item);
                }
                None => {
                    self.visit(given);
                }
            }
        }
    }

    fn bind(&mut self, names: Vec<Node<'_>>, right: Option<Node<'_>>, node: Node<'_>) {
        let written = match right {
            Some(list) if list.kind() == "expression_list" => list.children().collect(),
            Some(only) => vec![only],
            None => Vec::new(),
        };
        let values: Vec<_> = written.iter().map(|value| self.visit(*value)).collect();
        let value_at = |position: usize| values.get(position).copied().unwrap_or(ExprId::UNKNOWN);
        let declared = self.value_of_type(node.field("type"));
        let is_spread =
            names.len() > 1 && matches!(written[..], [only] if only.kind() == "call_expression");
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
            if self.state.home != Home::Namespace {
                self.state.local(Some(name), value);
            } else if node.kind() == "const_spec" {
                self.state.variable(name, SymbolKind::Constant, node, value);
            } else {
                self.state.variable(name, SymbolKind::Variable, node, value);
            }
        }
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

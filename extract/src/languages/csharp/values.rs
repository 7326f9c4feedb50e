//! The types of literals, and of the other expressions that name nothing.

use super::lambdas::is_lambda;
use super::types::record_type;
use super::vocabulary::{ARITHMETIC, ARRAY, BOOLEAN, COLLECTION, ITEM, TYPE_OF};
use super::{Walker, operands};
use crate::facts::{ExprId, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk};
use crate::link::NULL;
use crate::syntax::Node;

/// The standard type of `node`, if its kind and its suffix say that.
fn fixed_type(node: Node<'_>) -> Option<&'static str> {
    let has_suffix = |letter: char| {
        let mut last_two = node.text().chars().rev().take(2);
        last_two.any(|other| other.eq_ignore_ascii_case(&letter))
    };
    Some(match node.kind() {
        "integer_literal" if has_suffix('u') && has_suffix('l') => "UInt64",
        "integer_literal" if has_suffix('u') => "UInt32",
        "integer_literal" if has_suffix('l') => "Int64",
        "integer_literal" => "Int32",
        "real_literal" if has_suffix('f') => "Single",
        "real_literal" if has_suffix('m') => "Decimal",
        "real_literal" => "Double",
        "boolean_literal" => BOOLEAN,
        "character_literal" => "Char",
        "null_literal" => NULL,
        _ => return None,
    })
}

impl Walker {
    /// Visits `node`, which stands where a value like `expected` is wanted.
    pub(super) fn visit_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            "implicit_object_creation_expression" => {
                let expected = self.state.out.unwrapped(expected, "Nullable");
                let class = self.state.out.member(expected, TYPE_OF);
                self.creation(node, class)
            }
            "parenthesized_expression" => match operands(node).last() {
                Some(inner) => self.visit_as(inner, expected),
                None => ExprId::UNKNOWN,
            },
            "conditional_expression" => self.conditional(node, expected),
            "collection_expression" | "initializer_expression" => {
                let first = self.items(node, expected);
                self.state.out.built(COLLECTION, Vec::from_iter(first))
            }
            _ if is_lambda(node) => self.lambda_as_value(node, expected),
            _ => self.visit(node),
        }
    }

    /// `condition ? a : b`
    fn conditional(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut values = Vec::new();
        self.visit_directives(node);
        for part in operands(node) {
            let value = self.visit_as(part, expected);
            if part.role() != "condition" && part.kind() != "null_literal" {
                values.push(value);
            }
        }
        self.state.out.first(values)
    }

    /// Visits the items in `list`, which make a value like `collection`. Returns the first.
    fn items(&mut self, list: Node<'_>, collection: ExprId) -> Option<ExprId> {
        let expected = self.state.out.member(collection, ITEM);
        let mut first = None;
        self.visit_directives(list);
        for mut item in operands(list) {
            while matches!(item.kind(), "collection_element" | "expression_element")
                && let Some(inner) = operands(item).next()
            {
                item = inner;
            }
            let value = if item.kind() == "spread_element" {
                let spread = self.last_value(item);
                self.state.out.member(spread, ITEM)
            } else {
                self.visit_as(item, expected)
            };
            if item.kind() != "null_literal" {
                first = first.or(Some(value));
            }
        }
        first
    }

    /// Visits `node`, which is of no kind that defines or names something by itself.
    pub(super) fn plain_value(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "typeof_expression" => {
                self.optional_type(node.field("type"));
                self.state.out.built("Type", Vec::new())
            }
            "default_expression" => self.value_of_type(node.field("type")),
            "array_creation_expression" => {
                let array = self.value_of_type(node.field("type"));
                if let Some(list) = node.child_of_kind("initializer_expression") {
                    self.items(list, array);
                }
                array
            }
            "implicit_array_creation_expression" if let Some(list) = node.first_child() => {
                let first = self.items(list, ExprId::UNKNOWN);
                self.state
                    .out
                    .built(ARRAY, vec![first.unwrap_or(ExprId::UNKNOWN)])
            }
            "tuple_expression" => {
                let name = record_type(node.children().map(|part| part.field_text("name")));
                let parts = node.children().map(|part| self.visit(part)).collect();
                self.state.out.built(&name, parts)
            }
            "anonymous_object_creation_expression" => self.anonymous_object(node),
            "query_expression" => self.scoped(|this| this.query(node)),
            _ if let Some(name) = fixed_type(node) => self.state.out.built(name, Vec::new()),
            _ => {
                self.visit_all(node.children());
                ExprId::UNKNOWN
            }
        }
    }

    /// `new { Name = value, other.Name }`
    fn anonymous_object(&mut self, node: Node<'_>) -> ExprId {
        let mut names = Vec::new();
        let mut values = Vec::new();
        let tokens: Vec<_> = node.tokens().collect();
        for entry in tokens.split(|token| matches!(token.kind(), "new" | "{" | "," | "}")) {
            let (name, value) = match *entry {
                [name, _, value] => (name, value),
                [only]
                    if only.kind() == "assignment_expression"
                        && let Some(name) = only.field("left")
                        && let Some(value) = only.field("right") =>
                {
                    (name, value)
                }
                [only] => (only.field("name").unwrap_or(only), only),
                _ => {
                    self.visit_all(entry.iter().copied());
                    continue;
                }
            };
            names.push(if name.kind() == "identifier" {
                name.text()
            } else {
                ""
            });
            values.push(self.visit(value));
        }
        self.state
            .out
            .built(&record_type(names.into_iter()), values)
    }

    /// What `operator` gives for `values` if no type defines it.
    pub(super) fn built_in_result(&mut self, operator: &str, values: &[ExprId]) -> ExprId {
        let out = &mut self.state.out;
        match (operator, values) {
            ("!" | "&&" | "||" | "==" | "!=" | "<" | "<=" | ">" | ">=", _) => {
                out.built(BOOLEAN, Vec::new())
            }
            ("??", &[left, right]) => {
                let left = out.unwrapped(left, "Nullable");
                out.first([left, right])
            }
            ("-" | "+" | "~" | "++" | "--", &[only]) => only,
            (_, [_, _]) => {
                let pair = out.built(TUPLE, values.to_vec());
                out.member(pair, ARITHMETIC)
            }
            _ => ExprId::UNKNOWN,
        }
    }
}

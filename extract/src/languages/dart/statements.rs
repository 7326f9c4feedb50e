//! Locals, patterns, and the statements that bind names or promote their types.

use super::Walker;
use crate::facts::ExprId;
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk};
use crate::syntax::Node;

/// Whether the statement `node` ends by leaving the block around it.
fn leaves(node: Node<'_>) -> bool {
    match node.kind() {
        "block" | "expression_statement" => node.children().last().is_some_and(leaves),
        "return_statement" | "break_statement" | "continue_statement" | "throw_expression" => true,
        _ => false,
    }
}

impl Walker {
    /// `Type a = x, b = y`
    pub(super) fn locals(&mut self, node: Node<'_>) {
        let written = node.child_of_kind("type");
        let others = node
            .children()
            .filter(|part| part.kind() == "initialized_identifier");
        for variable in std::iter::once(node).chain(others) {
            let value = self.variable_value(written, variable.field("value"));
            self.state.local(variable.field("name"), value);
        }
    }

    /// `final (a, b) = value`
    pub(super) fn destructure(&mut self, node: Node<'_>) {
        let value = self.visit_optional(node.children().last());
        self.optional_value(node.first_child(), value);
    }

    /// Binds the names in the pattern `node`. Returns `subject` as it is known to be if that matches.
    pub(super) fn pattern(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        match node.kind() {
            "variable_pattern" => {
                let value = match node.child_of_kind("type") {
                    Some(written) => self.value_of_type(Some(written)),
                    None => subject,
                };
                self.state.local(node.field("name"), value);
                return value;
            }
            "object_pattern" => return self.object_pattern(node),
            "constant_pattern" if node.text() == "_" => {}
            "constant_pattern" if node.has("identifier") => {
                let mut receiver = node.text().starts_with('.').then_some(subject);
                for name in node.children() {
                    receiver = Some(self.read(receiver, name));
                }
            }
            "cast_pattern" => {
                let cast = self.value_of_type(node.field("type"));
                self.optional_value(node.first_child(), cast);
            }
            "record_pattern" if !node.has(":") && !node.has("label") => {
                for (position, field) in node.children().enumerate() {
                    let part = self.state.out.held(subject, position);
                    self.value(field, part);
                }
            }
            "record_pattern" | "map_pattern" => self.visit_all(node.children()),
            _ => {
                let mut part = subject;
                if node.kind() == "list_pattern" {
                    part = self.state.out.held(subject, 0);
                }
                for inner in node.children() {
                    self.value(inner, part);
                }
            }
        }
        subject
    }

    /// `Type(getter: pattern, :var other)`
    fn object_pattern(&mut self, node: Node<'_>) -> ExprId {
        let object = self.value_of_type(Some(node));
        let mut label = None;
        for part in node.tokens().skip_while(|token| token.kind() != "(") {
            match part.kind() {
                "(" | ")" | "," | ":" => {}
                "label" => label = part.first_child(),
                _ => {
                    let variable = part
                        .descendants()
                        .take(3)
                        .find(|inner| inner.role() == "name");
                    let field = self.state.member(object, label.take().or(variable));
                    self.value(part, field);
                }
            }
        }
        object
    }

    /// Gives `variable` the type of `value` from here on, if it is a local.
    fn promote(&mut self, variable: Option<Node<'_>>, value: ExprId) {
        if variable.is_some_and(|name| self.state.is_local(name)) {
            self.state.local(variable, value);
        }
    }

    /// Promotes the variable of `test`, if that is a type test with this `operator`.
    fn promote_by(&mut self, test: Node<'_>, operator: &str) {
        if let Some(clause) = test.child_of_kind("type_test")
            && clause
                .first_child()
                .is_some_and(|written| written.text() == operator)
        {
            let value = self.value_of_type(clause.child_of_kind("type"));
            self.promote(test.first_child(), value);
        }
    }

    /// Walks the condition `node`, and promotes variables as they are if it holds.
    fn condition(&mut self, node: Node<'_>) -> ExprId {
        if node.kind() == "logical_and_expression" {
            for part in node.children() {
                self.condition(part);
            }
            return ExprId::UNKNOWN;
        }
        let value = self.visit(node);
        self.promote_by(node, "is");
        value
    }

    /// `if`, as a statement or in a collection.
    pub(super) fn branch(&mut self, node: Node<'_>) {
        let Some(condition) = node.field("condition") else {
            return self.visit_all(node.children());
        };
        self.scoped(|this| {
            let subject = this.condition(condition);
            for part in node
                .children()
                .filter(|part| !matches!(part.role(), "condition" | "alternative"))
            {
                this.value(part, subject);
            }
        });
        self.visit_field(node, "alternative");
        if node.field("consequence").is_some_and(leaves) {
            self.promote_by(condition, "is!");
        }
    }

    pub(super) fn conditional(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let chosen = self.scoped(|this| {
            if let Some(condition) = node.first_child() {
                this.condition(condition);
            }
            this.optional_value(node.field("consequence"), expected)
        });
        let other = self.optional_value(node.field("alternative"), expected);
        self.state.out.any_of(vec![chosen, other])
    }

    pub(super) fn for_loop(&mut self, node: Node<'_>) {
        self.scoped(|this| {
            let Some(items) = node.field("value") else {
                return this.visit_all(node.children());
            };
            let items = this.visit(items);
            // The first of a stream is a future.
            let first = this.state.out.member(items, "first");
            let mut item = this.state.out.unwrapped(first, "Future");
            for part in node.children().filter(|part| part.role() != "value") {
                if part.kind() == "type" {
                    item = this.value_of_type(Some(part));
                } else if part.role() == "name" {
                    this.state.local(Some(part), item);
                } else {
                    this.value(part, item);
                }
            }
        });
    }

    /// `switch`, as a statement or an expression.
    pub(super) fn switch(&mut self, node: Node<'_>) {
        let written = node.field("condition").and_then(Node::first_child);
        let subject = self.visit_optional(written);
        let block = node.child_of_kind("switch_block").unwrap_or(node);
        for case in block.children().filter(|part| part.role() != "condition") {
            self.scoped(|this| {
                for part in case.children() {
                    if part.kind().ends_with("_pattern") {
                        let matched = this.pattern(part, subject);
                        this.promote(written, matched);
                    } else {
                        this.visit(part);
                    }
                }
            });
        }
    }

    pub(super) fn try_statement(&mut self, node: Node<'_>) {
        let mut caught = ExprId::UNKNOWN;
        let mut clause = None;
        for part in node.children() {
            match part.kind() {
                "type" => caught = self.value_of_type(Some(part)),
                "catch_clause" => clause = Some(part),
                _ => {
                    self.scoped(|this| {
                        if let Some(clause) = clause.take() {
                            this.state.local(clause.field("exception"), caught);
                            this.state
                                .local(clause.field("stack_trace"), ExprId::UNKNOWN);
                        }
                        this.visit(part);
                    });
                    caught = ExprId::UNKNOWN;
                }
            }
        }
    }
}

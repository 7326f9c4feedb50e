//! Conditions and branches, with the smart casts that they bring.

use super::Walker;
use super::names::Surrounding;
use crate::facts::{Expr, ExprId};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, listed_in};
use crate::syntax::Node;

/// The text of an expression, and a value of the type that it was shown to have.
type Finding<'t> = (&'t str, ExprId);

/// What a condition shows.
#[derive(Default)]
pub(super) struct Findings<'t> {
    pub if_true: Vec<Finding<'t>>,
    if_false: Vec<Finding<'t>>,
}

impl<'t> Findings<'t> {
    fn of_type_test(test: Node<'_>, tested: &'t str, value: ExprId) -> Self {
        let findings = Self {
            if_true: vec![(tested, value)],
            if_false: Vec::new(),
        };
        findings.negated_if(test.has("!is"))
    }

    fn negated_if(mut self, is_negated: bool) -> Self {
        if is_negated {
            std::mem::swap(&mut self.if_true, &mut self.if_false);
        }
        self
    }
}

/// Whether the code after the branch `node` can't be reached through it.
fn jumps(node: Node<'_>) -> bool {
    match node.kind() {
        "return_expression" | "throw_expression" => true,
        "block" => node.children().last().is_some_and(jumps),
        "call_expression" => node.text().starts_with("error("),
        _ => matches!(node.text(), "break" | "continue"),
    }
}

impl Walker {
    /// Takes `findings` for true until the block ends.
    pub(super) fn assume(&mut self, findings: &[Finding<'_>]) {
        for &(text, value) in findings {
            if text == "this" {
                self.surroundings.push(Surrounding::receiver(value, ""));
            } else {
                self.smart_casts.push(text, value);
            }
        }
    }

    /// Visits the condition `node`.
    pub(super) fn condition<'t>(&mut self, node: Node<'t>) -> Findings<'t> {
        let operator = node.field_text("operator");
        match (node.kind(), node.first_child()) {
            ("parenthesized_expression", Some(inner)) => self.condition(inner),
            ("unary_expression", Some(inner))
                if operator == "!" && inner.text().starts_with('(') =>
            {
                self.condition(inner).negated_if(true)
            }
            ("is_expression", Some(tested)) => {
                self.visit(tested);
                let value = self.value_of_type(node.field("right"));
                Findings::of_type_test(node, tested.text(), value)
            }
            ("binary_expression", Some(left)) if matches!(operator, "&&" | "||") => {
                self.logical(left, node.field("right"), operator == "||")
            }
            _ => {
                self.visit(node);
                Findings::default()
            }
        }
    }

    /// `left && right`. An `||` is the negation of that for the negated operands.
    fn logical<'t>(
        &mut self,
        left: Node<'t>,
        right: Option<Node<'t>>,
        is_or: bool,
    ) -> Findings<'t> {
        let mut if_true = self.condition(left).negated_if(is_or).if_true;
        if let Some(right) = right {
            let of_right = self.with_own_names(|this| {
                this.assume(&if_true);
                this.condition(right)
            });
            if_true.extend(of_right.negated_if(is_or).if_true);
        }
        let if_false = Vec::new();
        Findings { if_true, if_false }.negated_if(is_or)
    }

    fn branch(&mut self, node: Option<Node<'_>>, findings: &[Finding<'_>]) -> ExprId {
        self.in_block(|this| {
            this.assume(findings);
            this.visit_optional(node)
        })
    }

    /// The value of an expression with these `branches`. The first and the last stand for all.
    pub(super) fn joined(&mut self, mut branches: Vec<ExprId>) -> ExprId {
        branches.retain(|value| *value != ExprId::UNKNOWN);
        match branches[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            [first, .., last] => self.state.out.expr(Expr::Either(vec![first, last])),
        }
    }

    pub(super) fn if_expression(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        let findings = match parts.next() {
            Some(condition) => self.condition(condition),
            None => Findings::default(),
        };
        let then = parts.next();
        let then_value = self.branch(then, &findings.if_true);
        let otherwise = parts.next();
        let other_value = self.branch(otherwise, &findings.if_false);
        self.visit_all(parts);
        if then.is_some_and(jumps) {
            self.assume(&findings.if_false);
        } else if otherwise.is_some_and(jumps) {
            self.assume(&findings.if_true);
        }
        self.joined(vec![then_value, other_value])
    }

    pub(super) fn while_loop(&mut self, node: Node<'_>) {
        for part in node.children() {
            if part.role() == "condition" {
                let findings = self.condition(part);
                self.assume(&findings.if_true);
            } else {
                self.visit(part);
            }
        }
    }

    pub(super) fn when_expression(&mut self, node: Node<'_>) -> ExprId {
        let subject = listed_in(node, "when_subject").last();
        let value = self.visit_optional(subject);
        let mut tested = subject.map_or("", Node::text);
        let mut declared = listed_in(node, "when_subject");
        if let Some(variable) = declared.find(|part| part.kind() == "variable_declaration") {
            self.bind_variable(variable, value);
            tested = variable.child_of_kind("identifier").map_or("", Node::text);
        }
        let mut branches = Vec::new();
        for entry in node.children().filter(|part| part.kind() != "when_subject") {
            branches.push(self.when_entry(entry, tested));
        }
        self.joined(branches)
    }

    /// An entry of a `when` whose subject has the text `tested`.
    fn when_entry(&mut self, entry: Node<'_>, tested: &str) -> ExprId {
        let mut each = Vec::new();
        for condition in entry.fields("condition") {
            each.push(if condition.kind() == "type_test" {
                let value = self.value_of_type(condition.first_child());
                Findings::of_type_test(condition, tested, value)
            } else {
                self.condition(condition)
            });
        }
        let if_true = match &each[..] {
            [only] => &only.if_true[..],
            _ => &[],
        };
        let mut value = ExprId::UNKNOWN;
        for body in entry.children().filter(|part| part.role() != "condition") {
            value = self.branch(Some(body), if_true);
        }
        for findings in &each {
            self.assume(&findings.if_false);
        }
        value
    }

    /// `value as Type`
    pub(super) fn cast(&mut self, node: Node<'_>) -> ExprId {
        self.visit_field(node, "left");
        let value = self.value_of_type(node.field("right"));
        if let Some(variable) = node.field("left")
            && variable.kind() == "identifier"
            && node.has("as")
        {
            self.assume(&[(variable.text(), value)]);
        }
        value
    }
}

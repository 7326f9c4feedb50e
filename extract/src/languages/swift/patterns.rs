//! Patterns, and the statements that bind names through them.

use super::types::{is_type, type_in};
use super::{PAYLOAD, TYPE_OF, Walker, unquoted};
use crate::builder::Binding;
use crate::facts::{ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::Walk;
use crate::syntax::Node;

/// What a bare name in a pattern does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Names {
    Bind,
    /// It is a value that the subject is compared with.
    Compare,
}

impl Walker {
    pub(super) fn bind(&mut self, name: &str, value: ExprId) {
        self.state
            .out
            .bind_local(name, Spaces::VALUE, value, Binding::Replacing);
    }

    /// Binds each name in `pattern` to its part of `value`.
    pub(super) fn bind_all(&mut self, pattern: Node<'_>, value: ExprId) {
        self.pattern(pattern, value, Names::Bind);
    }

    fn pattern(&mut self, node: Node<'_>, subject: ExprId, names: Names) {
        let tokens: Vec<_> = node.tokens().collect();
        self.pattern_tokens(&tokens, subject, names);
    }

    /// The grammar has no node for the pattern of a condition, so patterns are read by their tokens.
    fn pattern_tokens(&mut self, tokens: &[Node<'_>], mut subject: ExprId, mut names: Names) {
        // The type stands last, and says what the names before it are.
        let mut tokens = tokens;
        if let [before @ .., last] = tokens
            && (is_type(last) || last.kind() == "type_annotation")
        {
            let written = if is_type(last) {
                Some(*last)
            } else {
                type_in(*last)
            };
            subject = self.value_of_type(written);
            tokens = before;
        }
        let mut parts = subject;
        let mut position = None;
        let mut follows_dot = false;
        for &token in tokens {
            match token.kind() {
                "value_binding_pattern" => names = Names::Bind,
                "case" => names = Names::Compare,
                "(" => position = Some(0),
                "user_type" => subject = self.value_of_type(Some(token)),
                "simple_identifier" if follows_dot => parts = self.match_case(subject, token),
                // This is the label of a part.
                "simple_identifier" if position.is_some() => {}
                "simple_identifier" if names == Names::Bind => self.bind(token.text(), subject),
                "pattern" if let Some(at) = position => {
                    let part = self.state.out.held(parts, at);
                    self.pattern(token, part, names);
                    position = Some(at + 1);
                }
                "pattern" => self.pattern(token, subject, names),
                _ => {
                    self.value(token, subject);
                }
            }
            follows_dot = token.kind() == ".";
        }
    }

    /// Notes a use of the case `name` of `subject`, and returns what that case holds.
    fn match_case(&mut self, subject: ExprId, name: Node<'_>) -> ExprId {
        let out = &mut self.state.out;
        let class = out.member(subject, TYPE_OF);
        let case = out.member(class, unquoted(name));
        out.refer_by_name(case, unquoted(name), Space::Value, name.line());
        out.member(subject, &format!("{PAYLOAD}{}", unquoted(name)))
    }

    /// Walks the conditions of `node`, and binds their names in the present scope.
    fn conditions(&mut self, node: Node<'_>) {
        let is_in_condition = |token: &Node<'_>| !token.role().is_empty();
        let tokens: Vec<_> = node.tokens().collect();
        for clause in tokens.split(|token| !is_in_condition(token)) {
            let equals = clause.iter().position(|token| token.kind() == "=");
            let (pattern, value) = match (equals, clause) {
                (Some(at), _) => (&clause[..at], clause.get(at + 1).copied()),
                // `if let name` unwraps the variable of that name.
                (None, [_, name]) if name.role() == "bound_identifier" => (clause, Some(*name)),
                (None, _) => {
                    self.visit_all(clause.iter().copied());
                    continue;
                }
            };
            let subject = self.optional_value(value, ExprId::UNKNOWN);
            self.pattern_tokens(pattern, subject, Names::Compare);
        }
    }

    /// `if`, `while` or `repeat`. What the conditions bind is not in sight after `else`.
    pub(super) fn branch(&mut self, node: Node<'_>) {
        let mut blocks = node.children().filter(|part| part.role().is_empty());
        self.scoped(|this| {
            this.conditions(node);
            this.visit_all(blocks.by_ref().take_while(|part| part.kind() != "else"));
        });
        self.visit_all(blocks);
    }

    /// What `guard` binds is in sight after it, and not in its block.
    pub(super) fn guard(&mut self, node: Node<'_>) {
        self.visit_all(node.child_of_kind("statements"));
        self.conditions(node);
    }

    pub(super) fn for_loop(&mut self, node: Node<'_>) {
        let items = self.visit_field(node, "collection");
        let item = match node.child_of_kind("type_annotation") {
            Some(annotation) => self.value_of_type(type_in(annotation)),
            None => self.state.out.member(items, "first"),
        };
        self.scoped(|this| {
            if let Some(pattern) = node.field("item") {
                this.bind_all(pattern, item);
            }
            this.visit_all(node.child_of_kind("where_clause"));
            this.visit_all(node.child_of_kind("statements"));
        });
    }

    pub(super) fn switch(&mut self, node: Node<'_>) {
        let subject = self.visit_field(node, "expr");
        for entry in node.children().filter(|part| part.kind() == "switch_entry") {
            self.arm(entry, subject);
        }
    }

    /// A `case` that is matched with `subject`, or a `catch`.
    pub(super) fn arm(&mut self, node: Node<'_>, subject: ExprId) {
        self.scoped(|this| {
            if node.kind() == "catch_block" && !node.has("pattern") {
                let error = this.state.out.standard("Error", Vec::new());
                let error = this.state.out.instance(error);
                this.bind("error", error);
            }
            for part in node.children() {
                if matches!(part.kind(), "switch_pattern" | "pattern") {
                    this.pattern(part, subject, Names::Compare);
                } else {
                    this.visit(part);
                }
            }
        });
    }
}

//! What binds local names: `let`, `for`, arms and parameters.

use super::items::field_name;
use super::{Walker, identifier};
use crate::builder::Binding;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

/// No written pattern has more, and finding the position of each is quadratic.
const MOST_ITEMS: usize = 256;

impl Walker<'_> {
    /// `let`, `if let` or `for`.
    pub(super) fn binding(&mut self, node: Node<'_>) {
        let mut value = self.visit_field(node, "value");
        if let Some(declared) = node.field("type") {
            let written = self.value_of_type(Some(declared));
            // `Vec<_>` says less than the value does.
            value = if declared.text().contains("_>") {
                self.out.first([value, written])
            } else {
                written
            };
        }
        self.visit_field(node, "alternative");
        match (node.field("pattern"), node.field("body")) {
            (Some(pattern), Some(body)) => self.scoped(|this| {
                let steps = [
                    this.out.chain(value, &["into_iter", "next"]),
                    this.out.chain(value, &["next"]),
                ];
                let next = this.out.first(steps);
                let item = this.out.held(next, 0);
                this.pattern(pattern, item);
                this.visit(body);
            }),
            (Some(pattern), None) => self.pattern(pattern, value),
            (None, body) => self.visit_all(body),
        }
    }

    pub(super) fn arm(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        for part in node.field("pattern").into_iter().flat_map(Node::children) {
            match part.role() {
                "condition" => drop(self.visit(part)),
                _ => self.pattern(part, subject),
            }
        }
        self.visit_field(node, "value")
    }

    /// Binds the parameters of a function, or of a closure that is passed as `expected`. Returns all but `self`.
    pub(super) fn parameters(&mut self, function: Node<'_>, expected: ExprId) -> Vec<ExprId> {
        let mut values = Vec::new();
        let list = function
            .field("parameters")
            .into_iter()
            .flat_map(Node::tokens);
        for parameter in
            list.filter(|token| !matches!(token.kind(), "(" | ")" | "|" | "," | "attribute_item"))
        {
            let is_typed = parameter.kind() == "parameter";
            let declared = self.value_of_type(parameter.field("type").filter(|_| is_typed));
            if parameter.kind() == "self_parameter" || parameter.field_text("pattern") == "self" {
                let receiver = if is_typed {
                    declared
                } else {
                    self.out.expr(Expr::Receiver(self.self_type))
                };
                self.out
                    .scopes
                    .bind("self", Spaces::VALUE, receiver, Binding::Replacing);
                continue;
            }
            let value = if is_typed {
                declared
            } else {
                self.out.taken(expected, values.len())
            };
            self.pattern(
                parameter
                    .field("pattern")
                    .filter(|_| is_typed)
                    .unwrap_or(parameter),
                value,
            );
            values.push(value);
        }
        values
    }

    /// The field `name` of a `value` that matches the struct or variant at `path`.
    fn part_of(&mut self, value: ExprId, path: Node<'_>, name: &str) -> ExprId {
        let variant = path.field("name").unwrap_or(path).text();
        let options = [
            self.out.member(value, &format!(".{variant}.{name}")),
            self.out.member(value, &field_name(name)),
        ];
        self.out.first(options)
    }

    /// `value`, or else what the struct or variant at `path` makes.
    fn matched(&mut self, value: ExprId, path: Node<'_>, space: Space) -> ExprId {
        let named = if space == Space::Type {
            self.type_named(path)
        } else {
            self.visit(path)
        };
        let made = if space == Space::Type {
            self.out.instance(named)
        } else {
            self.out.result(named, Vec::new())
        };
        // A variant with named fields is no type, and only its enum is.
        let holder = path
            .field("path")
            .filter(|_| space == Space::Type)
            .map(|holder| self.named(holder, space));
        let of_holder = self.out.instance(holder.unwrap_or(ExprId::UNKNOWN));
        self.out.first([value, made, of_holder])
    }

    /// Binds the names of a pattern that is matched against `value`.
    fn pattern(&mut self, node: Node<'_>, value: ExprId) {
        let items = || {
            node.tokens()
                .filter(|token| !matches!(token.kind(), "(" | "," | ")") && token.role() != "type")
        };
        let known = |position: usize| items().take(position).all(|item| item.text() != "..");
        match (node.kind(), node.field("type")) {
            // By convention a capital marks a constant or variant, which binds nothing.
            ("identifier" | "shorthand_field_identifier", _)
                if !node.text().starts_with(char::is_uppercase) =>
            {
                self.out
                    .bind_local(identifier(node), Spaces::VALUE, value, Binding::Replacing);
            }
            ("identifier" | "scoped_identifier" | "macro_invocation", _) => drop(self.visit(node)),
            ("struct_pattern", Some(path)) => {
                let matched = self.matched(value, path, Space::Type);
                for field in node
                    .children()
                    .filter(|child| child.kind() == "field_pattern")
                {
                    self.field_use(matched, field.field("name"));
                    let held = self.part_of(matched, path, field.field_text("name"));
                    field
                        .field("pattern")
                        .or(field.field("name"))
                        .into_iter()
                        .for_each(|inner| self.pattern(inner, held));
                }
            }
            ("tuple_struct_pattern", Some(path)) => {
                let matched = self.matched(value, path, Space::Value);
                for (position, item) in items().enumerate().take(MOST_ITEMS) {
                    let held = if known(position) {
                        self.part_of(matched, path, &position.to_string())
                    } else {
                        ExprId::UNKNOWN
                    };
                    self.pattern(item, held);
                }
            }
            ("tuple_pattern", _) => {
                for (position, item) in items().enumerate().take(MOST_ITEMS) {
                    let held = if known(position) {
                        self.out.held(value, position)
                    } else {
                        ExprId::UNKNOWN
                    };
                    self.pattern(item, held);
                }
            }
            (
                "ref_pattern" | "mut_pattern" | "reference_pattern" | "captured_pattern"
                | "or_pattern",
                _,
            ) => {
                node.children().for_each(|inner| self.pattern(inner, value));
            }
            ("slice_pattern", _) => {
                let item = self.out.held(value, 0);
                node.children().for_each(|inner| self.pattern(inner, item));
            }
            ("attribute_item", _) => {}
            _ => node
                .children()
                .for_each(|inner| self.pattern(inner, ExprId::UNKNOWN)),
        }
    }
}

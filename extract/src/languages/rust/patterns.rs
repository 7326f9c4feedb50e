//! What binds local names: `let`, `for`, arms and parameters.

use super::items::field_name;
use super::{Walker, identifier};
use crate::builder::Binding;
use crate::caps::Cap;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{field_if_kind, listed};
use crate::syntax::Node;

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
        self.note_borrow(node);
        match (node.field("pattern"), node.field("body")) {
            (Some(pattern), Some(body)) => self.scoped(|this| {
                this.iterate(node, value);
                let of_collection = this.out.chain(value, &["into_iter", "next"]);
                let of_iterator = this.out.chain(value, &["next"]);
                let next = this.out.first([of_collection, of_iterator]);
                let item = this.out.held(next, 0);
                this.pattern(pattern, item);
                this.visit(body);
            }),
            (Some(pattern), None) => self.pattern(pattern, value),
            (None, body) => self.visit_all(body),
        }
    }

    pub(super) fn arm(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        for part in listed(node, "pattern") {
            match part.role() {
                "condition" => {
                    self.visit(part);
                }
                _ => self.pattern(part, subject),
            }
        }
        self.visit_field(node, "value")
    }

    /// Binds the parameters of a function, or of a closure that is passed as `expected`. Returns
    /// the values of all but `self`.
    pub(super) fn parameters(&mut self, function: Node<'_>, expected: ExprId) -> Vec<ExprId> {
        let mut values = Vec::new();
        let list = function
            .field("parameters")
            .into_iter()
            .flat_map(Node::tokens);
        for parameter in
            list.filter(|token| !matches!(token.kind(), "(" | ")" | "|" | "," | "attribute_item"))
        {
            self.note_borrow(parameter);
            let is_typed = parameter.kind() == "parameter";
            let declared = self.value_of_type(field_if_kind(parameter, "parameter", "type"));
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
            let pattern = field_if_kind(parameter, "parameter", "pattern").unwrap_or(parameter);
            self.pattern(pattern, value);
            values.push(value);
        }
        values
    }

    /// The field `name` of a `value` that matches the struct or variant at `path`.
    fn part_of(&mut self, value: ExprId, path: Node<'_>, name: &str) -> ExprId {
        let variant = path.field("name").unwrap_or(path).text();
        let of_variant = self.out.member(value, &format!(".{variant}.{name}"));
        let of_struct = self.out.member(value, &field_name(name));
        self.out.first([of_variant, of_struct])
    }

    /// `value`, or else a value of the struct or variant with named fields at `path`.
    fn matched_struct(&mut self, value: ExprId, path: Node<'_>) -> ExprId {
        let named = self.type_named(path);
        let made = self.out.instance(named);
        // A variant with named fields is no type, and only its enum is.
        let holder = match path.field("path") {
            Some(holder) => self.named(holder, Space::Type),
            None => ExprId::UNKNOWN,
        };
        let of_holder = self.out.instance(holder);
        self.out.first([value, made, of_holder])
    }

    /// `value`, or else what the tuple struct or variant at `path` makes.
    fn matched_tuple_struct(&mut self, value: ExprId, path: Node<'_>) -> ExprId {
        let constructor = self.visit(path);
        let made = self.out.result(constructor, Vec::new());
        self.out.first([value, made])
    }

    /// Binds the items of a tuple-like pattern, each to what `item_at` gives for its position.
    fn positional_patterns(
        &mut self,
        node: Node<'_>,
        mut item_at: impl FnMut(&mut Self, usize) -> ExprId,
    ) {
        let items = node
            .tokens()
            .filter(|token| !matches!(token.kind(), "(" | "," | ")") && token.role() != "type");
        // After `..`, a position in the pattern is no longer the position in the value.
        let mut is_after_rest = false;
        for (position, item) in items.enumerate() {
            let held = if is_after_rest {
                ExprId::UNKNOWN
            } else if self.out.hits.exceeds(Cap::Position, position) {
                self.out.capped(ExprId::UNKNOWN)
            } else {
                item_at(self, position)
            };
            self.pattern(item, held);
            is_after_rest |= item.text() == "..";
        }
    }

    /// Matches each child of `node` against `value`.
    fn inner_patterns(&mut self, node: Node<'_>, value: ExprId) {
        for inner in node.children() {
            self.pattern(inner, value);
        }
    }

    /// Binds the names of a pattern that is matched against `value`.
    fn pattern(&mut self, node: Node<'_>, value: ExprId) {
        match (node.kind(), node.field("type")) {
            // By convention a capital marks a constant or variant, which binds nothing.
            ("identifier" | "shorthand_field_identifier", _)
                if !node.text().starts_with(char::is_uppercase) =>
            {
                self.out
                    .bind_local(identifier(node), Spaces::VALUE, value, Binding::Replacing);
            }
            ("identifier" | "scoped_identifier" | "macro_invocation", _) => {
                self.visit(node);
            }
            ("struct_pattern", Some(path)) => {
                let matched = self.matched_struct(value, path);
                for field in node
                    .children()
                    .filter(|child| child.kind() == "field_pattern")
                {
                    self.field_use(matched, field.field("name"));
                    let held = self.part_of(matched, path, field.field_text("name"));
                    if let Some(inner) = field.field("pattern").or(field.field("name")) {
                        self.pattern(inner, held);
                    }
                }
            }
            ("tuple_struct_pattern", Some(path)) => {
                let matched = self.matched_tuple_struct(value, path);
                self.positional_patterns(node, |this, position| {
                    this.part_of(matched, path, &position.to_string())
                });
            }
            ("tuple_pattern", _) => {
                self.positional_patterns(node, |this, position| this.out.held(value, position));
            }
            (
                "ref_pattern" | "mut_pattern" | "reference_pattern" | "captured_pattern"
                | "or_pattern",
                _,
            ) => {
                self.inner_patterns(node, value);
            }
            ("slice_pattern", _) => {
                let item = self.out.held(value, 0);
                self.inner_patterns(node, item);
            }
            ("attribute_item", _) => {}
            _ => self.inner_patterns(node, ExprId::UNKNOWN),
        }
    }
}

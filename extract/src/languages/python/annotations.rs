//! Type annotations.

use super::{GRAMMAR, Walker, last_name, string_content};
use crate::facts::{Expr, ExprId, SELF, Space, TUPLE};
use crate::languages::Visit;
use crate::syntax::Node;

impl Walker<'_> {
    /// A value that has the type `annotation`.
    pub(super) fn annotation(&mut self, annotation: Node<'_>) -> ExprId {
        let inner = match annotation.kind() {
            "type" => annotation.first_child().unwrap_or(annotation),
            _ => annotation,
        };
        if let Some((base, arguments)) = generic_parts(inner)
            && last_name(base).is_some_and(|name| matches!(name.text(), "type" | "Type"))
        {
            let classes = arguments
                .into_iter()
                .map(|class| self.type_named(class))
                .collect();
            return self.out.expr(Expr::Either(classes));
        }
        let class = self.type_named(inner);
        self.out.expr(Expr::Instance(class))
    }

    pub(super) fn optional_annotation(&mut self, annotation: Option<Node<'_>>) -> Option<ExprId> {
        annotation.map(|annotation| self.annotation(annotation))
    }

    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.type_named(node))
    }

    /// The classes that the type `node` stands for.
    pub(super) fn type_named(&mut self, node: Node<'_>) -> ExprId {
        if let Some((base, arguments)) = generic_parts(node) {
            return self.generic(base, &arguments);
        }
        match node.kind() {
            _ if last_name(node).is_some_and(|name| name.text() == SELF) => {
                self.out.type_parameter(SELF, self.context.class_expr())
            }
            "type" | "union_type" | "binary_operator" | "parenthesized_expression" => {
                let options = node
                    .children()
                    .map(|option| self.type_named(option))
                    .collect();
                self.out.expr(Expr::Either(options))
            }
            "member_type" | "attribute" => {
                let base = self.optional_type(node.first_child());
                let name = node.children().last().map_or("", Node::text);
                let named = self.out.member(base, name);
                self.out
                    .refer_in_annotation(named, Space::Value, node.line());
                named
            }
            "string" => self.quoted_type(node),
            "identifier" => {
                let named = self.identifier(node, Space::Type);
                self.out
                    .refer_in_annotation(named, Space::Value, node.line());
                named
            }
            _ => self.visit(node),
        }
    }

    pub(super) fn generic(&mut self, base: Node<'_>, arguments: &[Node<'_>]) -> ExprId {
        let class = self.type_named(base);
        let name = last_name(base).map_or("", Node::text);
        let type_count = match name {
            "Literal" => 0,
            "Annotated" => arguments.len().min(1),
            _ => arguments.len(),
        };
        let (types, values) = arguments.split_at(type_count);
        let types: Vec<_> = types
            .iter()
            .map(|argument| self.type_named(*argument))
            .collect();
        self.visit_all(values.iter().copied());
        match name {
            "Optional" | "Union" | "Annotated" | "Final" | "ClassVar" => {
                self.out.expr(Expr::Either(types))
            }
            "tuple" | "Tuple" if arguments.last().is_some_and(|last| last.text() == "...") => {
                self.out.standard("list", types)
            }
            "tuple" | "Tuple" => self.out.standard(TUPLE, types),
            "Callable" => {
                let result = types.last().copied().unwrap_or(ExprId::UNKNOWN);
                self.out.function_type(result, Vec::new())
            }
            _ => self.out.applied(class, types),
        }
    }

    fn quoted_type(&mut self, string: Node<'_>) -> ExprId {
        let content = string_content(string).map_or("", Node::text).trim();
        let tree = self.parser.parse(&GRAMMAR, content, string.line());
        if tree.is_partial {
            return ExprId::UNKNOWN;
        }
        let statement = tree.root().and_then(Node::first_child);
        let statement = statement.filter(|first| first.kind() == "expression_statement");
        match statement.and_then(Node::first_child) {
            Some(expression) if expression.kind() != "assignment" => self.type_named(expression),
            _ => ExprId::UNKNOWN,
        }
    }
}

/// The two parts of `Base[A, B]`.
fn generic_parts(node: Node<'_>) -> Option<(Node<'_>, Vec<Node<'_>>)> {
    let arguments = match node.kind() {
        "subscript" => node.fields("subscript").collect(),
        "generic_type" => node.child_of_kind("type_parameter")?.children().collect(),
        _ => return None,
    };
    Some((node.first_child()?, arguments))
}

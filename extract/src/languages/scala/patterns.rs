//! Patterns, and the cases of a `match`.

use super::{Walker, is_name, spelled};
use crate::facts::{Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::Walk;
use crate::syntax::Node;

/// The names that a pattern binds, each with its value.
type Bound<'t> = Vec<(Node<'t>, ExprId)>;

/// Which type argument a standard extractor takes out.
fn extracted_argument(extractor: &str) -> Option<usize> {
    match extractor {
        "Some" | "Success" | "Left" | "Seq" | "List" | "Vector" | "Array" => Some(0),
        "Right" => Some(1),
        _ => None,
    }
}

/// Whether a name in a pattern binds a variable. Any other is a value to compare with.
fn is_variable(name: Node<'_>) -> bool {
    name.text()
        .starts_with(|c: char| c.is_lowercase() || c == '_')
}

impl Walker {
    /// Walks the cases in `block`, which are tried on `matched`. Returns the value of the first
    /// that has a known one.
    pub(super) fn cases(&mut self, block: Option<Node<'_>>, matched: ExprId) -> ExprId {
        let mut result = ExprId::UNKNOWN;
        for case in block.into_iter().flat_map(Node::children) {
            let value = self.case(case, matched);
            result = result.known().unwrap_or(value);
        }
        result
    }

    pub(super) fn case(&mut self, node: Node<'_>, matched: ExprId) -> ExprId {
        self.in_block(|this| {
            if let Some(pattern) = node.field("pattern") {
                this.bind_pattern(pattern, matched);
            }
            let rest = node.children().filter(|part| part.role() != "pattern");
            this.statements(rest, ExprId::UNKNOWN)
        })
    }

    pub(super) fn bind_pattern(&mut self, pattern: Node<'_>, matched: ExprId) {
        let mut bound = Vec::new();
        self.pattern(pattern, matched, &mut bound);
        for (name, value) in bound {
            self.local(name, value);
        }
    }

    /// Walks `node`, which is tried on `matched`, and adds its variables to `bound`.
    pub(super) fn pattern<'t>(&mut self, node: Node<'t>, matched: ExprId, bound: &mut Bound<'t>) {
        self.narrowed_by(node, matched, bound);
    }

    /// The same. It returns what `matched` is known to be if the pattern fits.
    fn narrowed_by<'t>(
        &mut self,
        node: Node<'t>,
        matched: ExprId,
        bound: &mut Bound<'t>,
    ) -> ExprId {
        match node.kind() {
            "identifier" if is_variable(node) => bound.push((node, matched)),
            "wildcard" => {}
            "typed_pattern" | "given_pattern" => {
                let narrowed = self.value_of_type(node.field("type"));
                if let Some(inner) = node.field("pattern") {
                    self.pattern(inner, narrowed, bound);
                }
                return narrowed;
            }
            "capture_pattern" if let Some(inner) = node.field("pattern") => {
                let narrowed = self.narrowed_by(inner, matched, bound);
                let name = node.field("name").filter(is_name);
                bound.extend(name.map(|name| (name, narrowed)));
                return narrowed;
            }
            "tuple_pattern" if node.children().nth(1).is_some() => {
                for (position, item) in node.children().enumerate() {
                    let value = self.state.out.held(matched, position);
                    self.pattern(item, value, bound);
                }
            }
            "infix_pattern" if matches!(node.field_text("operator"), "::" | "+:") => {
                let head = self.state.out.held(matched, 0);
                for side in node.fields("left") {
                    self.pattern(side, head, bound);
                }
                for side in node.fields("right") {
                    self.pattern(side, matched, bound);
                }
            }
            "infix_pattern" if let Some(extractor) = node.field("operator") => {
                let sides = node.fields("left").chain(node.fields("right"));
                return self.extractor(extractor, sides.collect(), matched, bound);
            }
            "case_class_pattern" if let Some(extractor) = node.field("type") => {
                return self.extractor(extractor, node.fields("pattern").collect(), matched, bound);
            }
            "alternative_pattern" | "tuple_pattern" => {
                for inner in node.children() {
                    self.pattern(inner, matched, bound);
                }
            }
            "repeat_pattern" | "named_tuple_pattern" | "named_pattern" => {
                let names = usize::from(node.kind() == "named_pattern");
                for inner in node.children().skip(names) {
                    self.pattern(inner, ExprId::UNKNOWN, bound);
                }
            }
            _ => {
                self.visit(node);
            }
        }
        matched
    }

    /// `Name(parts)`, which takes a case class apart or calls `unapply`.
    fn extractor<'t>(
        &mut self,
        name: Node<'t>,
        parts: Vec<Node<'t>>,
        matched: ExprId,
        bound: &mut Bound<'t>,
    ) -> ExprId {
        let line = name.line();
        let (term, class) = if name.kind() == "stable_type_identifier" {
            let member = self.selection(name);
            (member, member)
        } else {
            let class = self.state.out.name(spelled(name), Space::Type);
            (self.term(name), class)
        };
        let out = &mut self.state.out;
        let unapply = out.member(term, "unapply");
        let unapply_seq = out.member(term, "unapplySeq");
        let method = out.first([unapply, unapply_seq]);
        out.call_implicitly(method, Space::Method, line);
        let class = out.expr(Expr::AsType(class));
        let instance = out.instance(class);
        let standard_position = extracted_argument(name.text());
        for (position, part) in parts.into_iter().enumerate() {
            let value = match standard_position {
                Some(argument) => self.state.out.held(matched, argument),
                None => self.state.field_at(instance, position, line),
            };
            self.pattern(part, value, bound);
        }
        match standard_position {
            Some(_) => matched,
            None => self.state.out.first([instance, matched]),
        }
    }
}

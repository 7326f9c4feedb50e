//! The branches of an `#if` after its first, which the grammar passes over as plain text.

use super::{GRAMMAR, Walker};
use crate::caps::Cap;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::Home;
use crate::syntax::{Node, Parser};

impl Walker {
    /// Walks the declarations in `list`. Those of other branches come last, so that a definition's
    /// id doesn't depend on them.
    pub(super) fn declarations(&mut self, list: Option<Node<'_>>) {
        let all = || list.into_iter().flat_map(Node::children);
        let first_branches = all().filter(|part| part.kind() != "preproc_else");
        self.visit_by_build(first_branches);
        self.visit_all(all().filter(|part| part.kind() == "preproc_else"));
    }

    /// Walks `declarations`, and marks those that only a build for an older platform has.
    pub(super) fn visit_by_build<'t>(&mut self, declarations: impl Iterator<Item = Node<'t>>) {
        let was_dormant = self.state.is_dormant;
        for declaration in declarations {
            // An `#if` may hold only the attributes that a declaration starts with.
            let line = declaration.field("name").unwrap_or(declaration).line();
            self.state.is_dormant = was_dormant || self.conditions.leaves_out(line);
            self.visit(declaration);
        }
        self.state.is_dormant = was_dormant;
    }

    /// Walks the other branches that stand between the operands of `node`.
    pub(super) fn visit_directives(&mut self, node: Node<'_>) {
        self.visit_all(node.children().filter(|part| part.kind() == "preproc_else"));
    }

    /// Walks the code that `node` holds after its `#else` or `#elif`. That belongs to another build,
    /// unless the first branch does.
    pub(super) fn other_branch(&mut self, node: Node<'_>) {
        if self
            .state
            .out
            .leaves_out(Cap::Branches, self.open_branches + 1, node)
        {
            return;
        }
        let code = node.text().split_once('\n').map_or("", |(_, code)| code);
        let holds_members = self.state.home == Home::Class;
        let (start, end) = if holds_members {
            ("class C {", "}")
        } else {
            ("", "")
        };
        let text = format!("{start}\n#if C\n{code}\n#endif\n{end}");
        let tree = Parser::default().parse(&GRAMMAR, &text, node.line().saturating_sub(1));
        let list = match tree.root() {
            Some(root) if holds_members => root.first_child().and_then(|class| class.field("body")),
            root => root,
        };
        if tree.is_partial {
            return self.fragment(code, node.line() + 1);
        }
        let was_dormant = self.state.is_dormant;
        self.state.is_dormant |= !self.conditions.leaves_out(node.line().saturating_sub(1));
        self.open_branches += 1;
        self.declarations(list);
        self.open_branches -= 1;
        self.state.is_dormant = was_dormant;
    }

    /// Keeps each word of `code`, which doesn't parse by itself, as an unresolved use.
    fn fragment(&mut self, code: &str, first_line: u32) {
        for (line, text) in (first_line..).zip(code.lines()) {
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            for word in words.filter(|word| !word.is_empty()) {
                self.state
                    .out
                    .refer_by_name(ExprId::UNKNOWN, word, Space::Value, line);
            }
        }
    }
}

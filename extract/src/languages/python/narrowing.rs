//! What a test says about the type of a name.

use super::Walker;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::syntax::Node;

/// Older findings are forgotten, since each use of a name looks through them all.
const MOST_NARROWED: usize = 32;

impl Walker<'_> {
    /// Notes what holds where `test` is true.
    pub(super) fn narrow(&mut self, test: Option<Node<'_>>) {
        let Some(test) = test.filter(|_| self.narrowed.len() < MOST_NARROWED) else {
            return;
        };
        if test.field_text("operator") == "and" {
            return test.children().for_each(|side| self.narrow(Some(side)));
        }
        let mut arguments = test
            .field("arguments")
            .filter(|_| test.field_text("function") == "isinstance")
            .into_iter()
            .flat_map(Node::children);
        if let Some((subject, class)) = arguments
            .next()
            .zip(arguments.next())
            .filter(|(_, class)| class.kind() == "identifier")
        {
            let class = self.identifier(class, Space::Value);
            self.narrowed
                .push((subject.text().into(), self.out.instance(class)));
        }
    }

    /// `value`, unless a test has shown more of `node`.
    pub(super) fn narrowed(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        match self.narrowed.iter().rfind(|(text, _)| text == node.text()) {
            Some((_, narrowed)) => self.out.first([*narrowed, value]),
            None => value,
        }
    }

    /// An `if` or `elif`.
    pub(super) fn conditional(&mut self, node: Node<'_>) {
        let outer = self.narrowed.len();
        self.visit_field(node, "condition");
        self.narrow(node.field("condition"));
        self.visit_field(node, "consequence");
        self.narrowed.truncate(outer);
        self.visit_all(
            node.children()
                .filter(|part| !matches!(part.role(), "condition" | "consequence")),
        );
    }

    /// Forgets what was known of `target`, which is being assigned to.
    pub(super) fn widen(&mut self, target: Node<'_>) {
        for (_, value) in self
            .narrowed
            .iter_mut()
            .filter(|(text, _)| text == target.text())
        {
            *value = ExprId::UNKNOWN;
        }
    }
}

//! What a test says about the type of a name, and about the imports under it.

use graph::ImportKind;

use super::Walker;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::syntax::Node;

impl Walker<'_> {
    /// Notes what holds where `test` is true.
    pub(super) fn narrow(&mut self, test: Option<Node<'_>>) {
        let Some(test) = test else {
            return;
        };
        if test.field_text("operator") == "and" {
            for side in test.children() {
                self.narrow(Some(side));
            }
        } else if test.field_text("function") == "isinstance" {
            let mut arguments = listed(test, "arguments");
            if let Some(subject) = arguments.next()
                && let Some(class) = arguments.next()
                && class.kind() == "identifier"
            {
                let class = self.identifier(class, Space::Value);
                let instance = self.out.instance(class);
                self.narrowed.push(subject.text(), instance);
            }
        }
    }

    /// `value`, unless a test has shown more of `node`.
    pub(super) fn narrowed_value(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        match self.narrowed.of(node.text()) {
            Some(narrowed) => self.out.first([narrowed, value]),
            None => value,
        }
    }

    /// An `if` or `elif`.
    pub(super) fn conditional(&mut self, node: Node<'_>) {
        let outer = self.narrowed.len();
        self.visit_field(node, "condition");
        self.narrow(node.field("condition"));
        let start = self.out.mark();
        self.visit_field(node, "consequence");
        if let Some(kind) = kind_of_imports_under(node.field_text("condition")) {
            self.out.classify_imports(start, kind);
        }
        self.narrowed.truncate(outer);
        self.visit_all(
            node.children()
                .filter(|part| !matches!(part.role(), "condition" | "consequence")),
        );
    }

    /// Forgets what was known of `target`, which is being assigned to.
    pub(super) fn widen(&mut self, target: Node<'_>) {
        self.narrowed.forget(target.text());
    }
}

/// The kind of the imports under `condition`, if that is false while the module is imported.
fn kind_of_imports_under(condition: &str) -> Option<ImportKind> {
    let last_name = condition.rsplit('.').next().unwrap_or_default();
    if matches!(last_name, "TYPE_CHECKING" | "MYPY" | "False") && !condition.contains(' ') {
        return Some(ImportKind::Types);
    }
    let is_main_guard = condition.contains("__main__") && condition.contains("==");
    is_main_guard.then_some(ImportKind::Deferred)
}

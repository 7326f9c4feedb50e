//! Decorators, which the scope around a definition runs on it.

use super::Walker;
use crate::builder::{Mark, Owner};
use crate::languages::Visit;
use crate::syntax::Node;

/// Decorators that have been walked, and wait for their definition.
pub(super) struct Decorators<'t> {
    pub nodes: Vec<Node<'t>>,
    start: Mark,
    end: Mark,
}

impl Walker {
    pub(super) fn decorators<'t>(&mut self, nodes: Vec<Node<'t>>) -> Decorators<'t> {
        let start = self.out.mark();
        self.visit_all(nodes.iter().copied());
        let end = self.out.mark();
        Decorators { nodes, start, end }
    }

    pub(super) fn decorate(&mut self, decorated: Owner, decorators: &Decorators<'_>) {
        self.out
            .share_decorators(decorators.start, decorators.end, decorated);
        for name in decorators.nodes.iter().copied().filter_map(last_name) {
            self.out.annotate(decorated, name);
        }
    }
}

/// The `Get` of `@http.Get("/")`.
fn last_name(decorator: Node<'_>) -> Option<&str> {
    let written = decorator.first_child()?;
    let function = written.field("function").unwrap_or(written);
    Some(function.field("property").unwrap_or(function).text())
}

//! Annotations, and the methods that they name in strings.

use super::Walker;
use crate::builder::Owner;
use crate::languages::common::listed_in;
use crate::syntax::Node;

pub(super) fn last_name(annotation: Node<'_>) -> &str {
    let mut parts = annotation.text().split(['(', '<']);
    let written = parts.next().unwrap_or_default();
    let name = written.rsplit(['@', ':', '.']).next().unwrap_or_default();
    name.trim()
}

impl Walker {
    /// Records the names of the annotations of `node`, which defines `owner`.
    pub(super) fn annotate(&mut self, owner: Owner, node: Node<'_>) {
        for annotation in
            listed_in(node, "modifiers").filter(|modifier| modifier.kind() == "annotation")
        {
            let name = last_name(annotation);
            self.state.out.annotate(owner, name);
            if name == "MethodSource" {
                self.method_sources(annotation);
            }
        }
    }

    /// Notes the methods that the strings in `annotation` name.
    fn method_sources(&mut self, annotation: Node<'_>) {
        let own = self.state.this();
        for name in annotation
            .descendants()
            .filter(|part| part.kind() == "string_content")
        {
            self.state.guess_method(own, name.text(), name.line());
        }
    }
}

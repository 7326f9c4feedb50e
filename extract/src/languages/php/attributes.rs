//! Attributes, and the tags in doc comments that do the same.

use super::Walker;
use crate::builder::Owner;
use crate::languages::Visit;
use crate::languages::common::{Walk, listed, unquoted};
use crate::syntax::Node;

/// The doc tags that make a method a test, or have it run around tests.
const RUNNER_TAGS: [&str; 5] = ["test", "before", "after", "beforeClass", "afterClass"];

impl Walker {
    pub(super) fn attribute(&mut self, node: Node<'_>) {
        let made = self.value_of_type(node.first_child());
        self.visit_field(node, "parameters");
        self.call_constructor(made, node);
    }

    /// Records the attributes and doc tags of `node`, which defines `owner`.
    pub(super) fn annotate(&mut self, owner: Owner, node: Node<'_>) {
        let outer = self.state.out.symbols.set_owner(owner);
        for attribute in listed(node, "attributes").flat_map(Node::children) {
            let written = attribute.first_child().map_or("", Node::text);
            let name = written.rsplit('\\').next().unwrap_or_default();
            self.state.out.annotate(owner, name);
            if matches!(name, "DataProvider" | "Depends") {
                let method = listed(attribute, "parameters").next().map_or("", unquoted);
                self.own_method(method, attribute.line());
            }
        }
        for comment in node.comments_above() {
            self.doc_tags(owner, comment, node.line());
        }
        self.state.out.symbols.set_owner(outer);
    }

    fn doc_tags(&mut self, owner: Owner, comment: &str, line: u32) {
        for tagged in comment.split('@').skip(1) {
            let mut words = tagged
                .split(|c: char| c.is_whitespace() || c == '*')
                .filter(|word| !word.is_empty());
            match words.next() {
                Some("dataProvider" | "depends") => {
                    self.own_method(words.next().unwrap_or_default(), line)
                }
                Some(tag) if RUNNER_TAGS.contains(&tag) => self.state.out.annotate(owner, tag),
                _ => {}
            }
        }
    }

    fn own_method(&mut self, name: &str, line: u32) {
        let own = self.state.this();
        self.state
            .guess_method(own, name.trim_end_matches("()"), line);
    }
}

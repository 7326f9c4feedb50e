//! Strings, by which code may find a member.

use super::Walker;
use crate::languages::common::VisitValues;
use crate::syntax::Node;

/// The functions whose first argument is the title of a test.
const TITLED_CALLS: [&str; 6] = ["describe", "it", "test", "suite", "context", "specify"];

impl Walker {
    /// A string or a template.
    pub(super) fn string(&mut self, node: Node<'_>) {
        for part in node.children() {
            match part.kind() {
                "string_fragment" => self.out.string(part.text()),
                "template_substitution" => {
                    let value = self.last_value(part);
                    self.out
                        .call_member_implicitly(value, "toString", part.line());
                }
                _ => {}
            }
        }
        self.note_built_name(node);
    }

    /// Notes the start of the name that `node` builds, as `"on" + kind` does.
    pub(super) fn note_built_name(&mut self, node: Node<'_>) {
        if let Some(start) = literal_start(node) {
            self.out.string_prefix(start.text());
        }
    }
}

/// The text of a string or template that is all of one piece.
pub(super) fn string_content(node: Node<'_>) -> Option<Node<'_>> {
    if !matches!(node.kind(), "string" | "template_string") || node.children().nth(1).is_some() {
        return None;
    }
    node.first_child()
        .filter(|part| part.kind() == "string_fragment")
}

/// The text at the start of a string that `node` completes at run time.
fn literal_start(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "template_string" if node.has("template_substitution") => node
            .first_child()
            .filter(|part| part.kind() == "string_fragment"),
        "binary_expression" if node.has("+") => node.field("left").and_then(string_content),
        _ => None,
    }
}

/// Whether the name that `node` builds starts with enough text to narrow it down.
pub(super) fn has_literal_start(node: Node<'_>) -> bool {
    literal_start(node).is_some_and(|start| {
        start.text().len() > 1 && start.text().chars().all(|c| c.is_alphabetic() || c == '_')
    })
}

/// Whether `argument`, the first of `call`, is the title of a test or a group of tests.
pub(super) fn is_test_title(call: Node<'_>, argument: Node<'_>) -> bool {
    if argument.kind() != "string" {
        return false;
    }
    let Some(function) = call.field("function") else {
        return false;
    };
    // `it.only` and `describe.skip` have titles too.
    let runner = function.field("object").unwrap_or(function);
    TITLED_CALLS.contains(&runner.text()) && call.field("arguments").is_some_and(has_several)
}

fn has_several(list: Node<'_>) -> bool {
    list.children().nth(1).is_some()
}

//! What a whole file does with each name, which decides what its definition is.

use graph::Name;
use rustc_hash::FxHashSet;

use super::member_parts;
use crate::builder::text;
use crate::syntax::Node;

/// Tables, by their last names.
#[derive(Default)]
pub(super) struct Survey {
    /// Those that are given a member.
    extended: FxHashSet<Name>,
    /// Those that are given a method with a colon, or an `__index`.
    classes: FxHashSet<Name>,
}

impl Survey {
    pub fn of(root: Node<'_>) -> Self {
        let mut survey = Self::default();
        for node in root.descendants() {
            if matches!(node.kind(), "function_declaration" | "variable_list") {
                for target in node.fields("name") {
                    survey.note_assignment(target);
                }
            }
        }
        survey
    }

    fn note_assignment(&mut self, target: Node<'_>) {
        let Some((table, key)) = member_parts(target) else {
            return;
        };
        let last = member_parts(table).map_or(table, |(_, last)| last);
        let name = text::name(last.text());
        if target.kind() == "method_index_expression" || key.text() == "__index" {
            self.classes.insert(name.clone());
        }
        self.extended.insert(name);
    }

    pub fn is_extended(&self, name: &str) -> bool {
        self.extended.contains(name)
    }

    pub fn is_class(&self, name: &str) -> bool {
        self.classes.contains(name)
    }
}

//! Idioms that make a function a member. It then runs when that member is used, and not before.

use super::Walker;
use super::strings::string_content;
use crate::languages::common::listed;
use crate::syntax::Node;

impl Walker {
    /// `a.b = wrap(a.b)`
    pub(super) fn note_reinstalled(&mut self, target: Node<'_>, source: Node<'_>) {
        if listed(source, "arguments").any(|argument| argument.text() == target.text()) {
            self.out.install(target.field_text("property"));
        }
    }

    /// `Object.defineProperty(a, "b", { get: function b() {} })`, and helpers that are named so.
    pub(super) fn note_defined_property(&mut self, call: Node<'_>) {
        let Some(function) = call.field("function") else {
            return;
        };
        let helper = function.field("property").unwrap_or(function).text();
        let helper = helper.trim_start_matches('_');
        let defines = ["defineProperty", "defineGetter", "defineSetter"];
        if defines.iter().any(|start| helper.starts_with(start))
            && let Some(name) = listed(call, "arguments").find_map(string_content)
        {
            self.out.install(name.text());
        }
    }
}

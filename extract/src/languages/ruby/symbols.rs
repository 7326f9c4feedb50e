//! Symbols and strings that name methods.

use graph::EdgeKind;

use super::Walker;
use crate::builder::text;
use crate::facts::{ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, listed};
use crate::syntax::Node;

/// The starts of the names of macros whose arguments name methods of the class.
const NAMING_MACROS: [&str; 14] = [
    "before_",
    "after_",
    "around_",
    "skip_",
    "prepend_",
    "append_",
    "validate",
    "helper_method",
    "module_function",
    "private",
    "protected",
    "public",
    "setup",
    "teardown",
];
/// The options of any macro that name methods of the class.
const NAMING_OPTIONS: [&str; 6] = ["if", "unless", "with", "to", "only", "except"];

/// The name that `node` spells out, if it is a symbol or a plain string.
pub(super) fn name_in(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "simple_symbol" | "hash_key_symbol" => Some(node.text().trim_start_matches(':')),
        "string" | "delimited_symbol" | "bare_symbol" | "bare_string"
            if !node.has("interpolation") =>
        {
            node.first_child().map(Node::text)
        }
        _ => None,
    }
}

impl Walker {
    /// A string or a symbol.
    pub(super) fn literal(&mut self, node: Node<'_>) {
        if let Some(content) = name_in(node) {
            return self.state.note_string(content);
        }
        if let Some(start) = node.first_child()
            && start.kind() == "string_content"
        {
            self.state.out.string_prefix(start.text());
        }
        self.visit_all(node.children());
    }

    /// Notes the methods that the arguments name in a `call` of `method` on `receiver`.
    pub(super) fn named_methods(&mut self, call: Node<'_>, method: &str, receiver: Option<ExprId>) {
        let kind = match method {
            "send" | "public_send" | "__send__" | "try" | "try!" => EdgeKind::Calls,
            "method" | "public_method" | "instance_method" | "respond_to?" => EdgeKind::References,
            _ if receiver.is_none() && self.state.home == Home::Class => {
                return self.class_macro(call, method);
            }
            _ => return,
        };
        let Some(first) = listed(call, "arguments").next() else {
            return;
        };
        let holder = receiver.unwrap_or_else(|| self.state.this());
        let Some(name) = name_in(first) else {
            return self.state.out.computed_member(holder);
        };
        let named = self.state.out.member(holder, name);
        self.state
            .out
            .guess(kind, named, Space::Value, first.line());
        if holder == ExprId::UNKNOWN {
            self.state
                .out
                .refer_by_name(named, name, Space::Value, first.line());
        }
    }

    /// A `call` of `method` in the body of a class.
    fn class_macro(&mut self, call: Node<'_>, method: &str) {
        let mut names = listed(call, "arguments").filter_map(name_in);
        match method {
            "alias_method" => {
                if let (Some(new), Some(old)) = (names.next(), names.next()) {
                    self.alias(new, old, call.line());
                }
            }
            // These are methods of a value whose type we don't know.
            "delegate" | "def_delegator" | "def_delegators" => {
                for name in names {
                    self.state
                        .out
                        .refer_by_name(ExprId::UNKNOWN, name, Space::Value, call.line());
                }
            }
            _ => {}
        }
        let names_methods = NAMING_MACROS.iter().any(|start| method.starts_with(start));
        for argument in listed(call, "arguments") {
            match (
                argument.field("key").and_then(name_in),
                argument.field("value"),
            ) {
                (Some(option), Some(value)) if NAMING_OPTIONS.contains(&option) => {
                    self.own_methods(value)
                }
                _ if names_methods => self.own_methods(argument),
                _ => {}
            }
        }
    }

    /// Notes the methods of the class that `given`, a name or an array of them, names.
    fn own_methods(&mut self, given: Node<'_>) {
        if given.kind().ends_with("array") {
            for item in given.children() {
                self.own_methods(item);
            }
        } else if let Some(name) = name_in(given) {
            let own = self.state.this();
            self.state.guess_method(own, name, given.line());
        }
    }

    /// Gives the method `old` the name `new` too. Both may be written as symbols.
    pub(super) fn alias(&mut self, new: &str, old: &str, line: u32) {
        let old = old.trim_start_matches(':');
        let own = self.state.this();
        self.state.guess_method(own, old, line);
        let key = (self.state.out.symbols.owner().0, text::name(old));
        if let Some(method) = self.methods.get(&key) {
            self.state
                .publish(new.trim_start_matches(':'), Spaces::VALUE, *method);
        }
    }
}

//! Strings and arrays that stand for a function.

use graph::EdgeKind;

use super::{Walker, dotted};
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, listed, unquoted};
use crate::syntax::Node;

/// The starts of the names of functions that take another by its name.
const TAKING_CALLBACKS: [&str; 20] = [
    "call_user_func",
    "forward_static_call",
    "array_map",
    "array_filter",
    "array_reduce",
    "array_walk",
    "array_u",
    "usort",
    "uasort",
    "uksort",
    "preg_replace_callback",
    "register_",
    "spl_autoload_register",
    "set_error_handler",
    "set_exception_handler",
    "function_exists",
    "is_callable",
    "add_action",
    "add_filter",
    "add_shortcode",
];
/// Where Laravel looks for the class of `'Class@method'`.
const CONTROLLERS: &str = "App.Http.Controllers";

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '\\'))
}

/// The name that `node`, an argument or an element of an array, holds as a string.
fn name_in(node: Node<'_>) -> Option<&str> {
    let literal = node.first_child()?;
    let is_string = matches!(literal.kind(), "string" | "encapsed_string");
    (is_string && is_name(unquoted(literal))).then(|| unquoted(literal))
}

impl Walker {
    /// A string, which may be `'Class@method'` or `'Class::method'`.
    pub(super) fn string(&mut self, node: Node<'_>) {
        let content = unquoted(node);
        self.state.note_string(content);
        if let Some((class, method)) = content.split_once('@').or(content.split_once("::"))
            && is_name(class)
            && is_name(method)
        {
            let class = self.class_in_string(class);
            self.state.guess_method(class, method, node.line());
            self.state.out.string(method);
        }
        for part in node.children() {
            let value = self.visit(part);
            self.state
                .call_method(value, "__toString", &[], part.line());
        }
    }

    fn class_in_string(&mut self, written: &str) -> ExprId {
        let name = dotted(&written.replace("\\\\", "\\"));
        let absolute = self.state.qualified(&name);
        let controller = self.state.qualified(&format!("{CONTROLLERS}.{name}"));
        let in_sight = self.state.out.name(&name, Space::Type);
        self.state.out.first([absolute, controller, in_sight])
    }

    /// An array, which may be `[$object, 'method']` or `[Class::class, 'method']`.
    pub(super) fn array(&mut self, node: Node<'_>) {
        let mut elements = node.children();
        let (Some(first), Some(second), None) = (elements.next(), elements.next(), elements.next())
        else {
            return self.visit_all(node.children());
        };
        let mut holder = self.last_value(first);
        self.visit(second);
        let Some(method) = name_in(second) else {
            return;
        };
        if first.has("=>") || second.has("=>") {
            return;
        }
        if first.text() == "__CLASS__" {
            holder = self.state.class_expr();
        } else if let Some(class) = name_in(first) {
            holder = self.class_in_string(class);
        }
        self.state.guess_method(holder, method, second.line());
    }

    /// Notes the functions that the strings in a `call` of `function` name, if it takes such.
    pub(super) fn callback_names(&mut self, call: Node<'_>, function: &str) {
        let function = function.trim_start_matches('\\');
        if !TAKING_CALLBACKS
            .iter()
            .any(|start| function.starts_with(start))
        {
            return;
        }
        for name in listed(call, "arguments").filter_map(name_in) {
            let callback = self.state.qualified(&dotted(name));
            self.state
                .out
                .guess(EdgeKind::References, callback, Space::Value, call.line());
        }
    }
}

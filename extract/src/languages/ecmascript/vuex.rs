//! Vuex's actions and mutations, which are called by strings.

use super::options::name_of;
use super::strings::string_content;
use super::{Walker, registry, unwrapped};
use crate::facts::{ExprId, Space};
use crate::languages::common::listed;
use crate::paths;
use crate::syntax::Node;

/// Whether `name` is that of an object or a file that lists a store's functions.
pub(super) fn is_group(name: &str) -> bool {
    matches!(name, "actions" | "mutations")
}

impl Walker {
    /// Registers the members of `object`, if `group` names a group and `written` is a literal.
    pub(super) fn register_group(&mut self, group: &str, written: Node<'_>, object: ExprId) {
        let literal = unwrapped(written);
        if !is_group(group) || literal.kind() != "object" {
            return;
        }
        for member in literal.children() {
            if let Some(name) = name_of(member) {
                let function = self.out.member(object, name.text());
                self.register_in_group(group, name.text(), function);
            }
        }
    }

    /// The group that the whole file is, as `actions.js` is.
    pub(super) fn group_of_file(&self) -> Option<String> {
        let stem = paths::without_extension(paths::file_name(&self.out.path));
        is_group(stem).then(|| stem.to_owned())
    }

    /// Registers `function` under its name, both alone and after that of its module.
    pub(super) fn register_in_group(&mut self, group: &str, name: &str, function: ExprId) {
        let in_module = format!("{}/{name}", self.store_module());
        for name in [name, &in_module] {
            self.register(&registry::store_function(group, name), function);
        }
    }

    /// The likely name of the module here: the key that it stands under, or its file or folder.
    fn store_module(&self) -> &str {
        if let Some(key) = &self.module_key {
            return key;
        }
        let path = &self.out.path;
        let stem = paths::without_extension(paths::file_name(path));
        if stem == "index" || is_group(stem) {
            return paths::file_name(paths::folder_of(path));
        }
        stem
    }

    /// `dispatch("cart/add")` calls an action `add`, and `commit("cart/add")` a mutation.
    pub(super) fn note_dispatch(&mut self, call: Node<'_>, function: Node<'_>, callee: ExprId) {
        let group = match function.field("property").unwrap_or(function).text() {
            "dispatch" => "actions",
            "commit" => "mutations",
            _ => return,
        };
        let is_of_store = match function.field("object") {
            Some(receiver) => may_be_store(receiver),
            // An action gets both as parameters. Svelte's `dispatch` is a constant of the script.
            None => self.out.names_a_local(callee),
        };
        if !is_of_store {
            return;
        }
        let first = listed(call, "arguments").next();
        let Some(written) = first.and_then(string_content) else {
            return;
        };
        let mut parts = written.text().rsplit('/');
        let name = parts.next().unwrap_or_default();
        let module = parts.next().unwrap_or(self.store_module());
        let in_module = format!("{module}/{name}");
        let of_module = self.registered(&registry::store_function(group, &in_module));
        let of_any = self.registered(&registry::store_function(group, name));
        let target = self.out.first([of_module, of_any]);
        self.out.call(target, name, Space::Value, written.line());
    }
}

/// Whether `receiver` is named as a store is, or as the context that an action gets.
fn may_be_store(receiver: Node<'_>) -> bool {
    let receiver = receiver.field("function").unwrap_or(receiver);
    let name = receiver.field("property").unwrap_or(receiver).text();
    name.ends_with("store") || name.ends_with("Store") || matches!(name, "context" | "ctx" | "this")
}

//! What the rules of a `macro_rules!` use. Their names are looked up where the macro is defined.

use graph::EdgeKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Walker;
use super::formats::is_template;
use super::macros::QUOTING_MACROS;
use super::tokens::{TokenPath, paths_in};
use crate::facts::{ExprId, Space};
use crate::syntax::Node;

/// A name after one of these is being defined.
const DEFINING_WORDS: [&str; 9] = [
    "enum", "fn", "let", "mod", "ref", "struct", "trait", "type", "|",
];

impl Walker<'_> {
    pub(super) fn macro_bodies(&mut self, definition: Node<'_>) {
        for body in definition.children().filter_map(|rule| rule.field("right")) {
            let mut lists = Vec::new();
            collect_code(body, &mut lists);
            let paths: Vec<_> = lists.iter().copied().flat_map(paths_in).collect();
            let bindings = paths.iter().filter(|path| binds(path));
            let bound: FxHashSet<_> = bindings.map(|path| path.name).collect();
            for path in &paths {
                let start = path.prefix.first().unwrap_or(&path.name);
                if path.before == "." || !bound.contains(start) {
                    self.use_in_macro(path);
                }
            }
            let tokens = lists.into_iter().flat_map(Node::children);
            for template in tokens.filter(|token| is_template(*token)) {
                self.fill(template, &[], &FxHashMap::default());
            }
        }
    }

    fn use_in_macro(&mut self, path: &TokenPath<'_>) {
        let TokenPath { name, line, .. } = *path;
        // A lifetime follows a quote, and the name of a rule an `@`.
        if matches!(path.before, "'" | "@" | "$") {
            return;
        }
        self.use_prefix_in_macro(path);
        if name.starts_with('$') || matches!(name, "self" | "Self" | "crate" | "super") {
            return;
        }
        let is_of_unknown = path.prefix.is_empty() && matches!(path.before, "." | "::");
        let space = if path.is_before("!") {
            Space::Macro
        } else {
            Space::Value
        };
        let named = if is_of_unknown {
            ExprId::UNKNOWN
        } else {
            self.spelled_path(&path.prefix, name, space)
        };
        let is_function = !name.starts_with(char::is_uppercase);
        let has_type_arguments = path.is_before("::") && is_function;
        if space == Space::Macro || path.has_arguments() || has_type_arguments {
            self.out.call(named, name, space, line);
        } else if is_function && path.prefix.is_empty() && !is_of_unknown {
            // It is more likely a local of a pattern than a function that is passed.
            self.out.guess(EdgeKind::References, named, space, line);
        } else {
            let named = self.value_or_type(named);
            self.out.refer_by_name(named, name, space, line);
        }
    }

    /// Notes the types and modules on the way to the last name of `path`.
    fn use_prefix_in_macro(&mut self, path: &TokenPath<'_>) {
        let Some((holder, before)) = path.prefix.split_last() else {
            return;
        };
        if !holder.starts_with('$') && *holder != "Self" {
            let named = self.spelled_path(before, holder, Space::Type);
            self.out
                .refer_in_context(named, holder, Space::Type, path.line);
        }
    }
}

/// Whether `path` is a name that the macro's own code defines: an item, a local or a parameter.
fn binds(path: &TokenPath<'_>) -> bool {
    let is_lower_case = !path.name.starts_with(char::is_uppercase);
    let is_local = is_lower_case && matches!(path.before, "for" | "mut");
    let is_defined = DEFINING_WORDS.contains(&path.before) && (path.before != "|" || is_lower_case);
    let is_called_after_bar = path.before == "|" && path.has_arguments();
    path.prefix.is_empty()
        && !is_called_after_bar
        && (is_defined || is_local || path.is_before(":"))
}

/// Adds `list` and the lists in it to `lists`, but for attributes and what is only quoted.
fn collect_code<'t>(list: Node<'t>, lists: &mut Vec<Node<'t>>) {
    lists.push(list);
    let mut previous = ["", ""];
    for token in list.tokens() {
        let is_code = match previous {
            [_, "#"] | ["#", "!"] => false,
            [name, "!"] => !QUOTING_MACROS.contains(&name),
            _ => true,
        };
        if is_code && matches!(token.kind(), "token_tree" | "token_repetition") {
            collect_code(token, lists);
        }
        previous = [previous[1], token.text()];
    }
}

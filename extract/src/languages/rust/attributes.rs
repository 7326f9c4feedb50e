//! Attributes: they mark tests, call procedural macros, and name functions for those to call.

use graph::EdgeKind;

use super::tokens::{TokenPath, is_word, paths_in};
use super::{Walker, identifier};
use crate::builder::Owner;
use crate::facts::Space;
use crate::languages::common::listed;
use crate::syntax::Node;

/// The compiler's own attributes, which name no code.
const BUILT_IN: [&str; 16] = [
    "allow",
    "cfg",
    "cold",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "ignore",
    "inline",
    "must_use",
    "non_exhaustive",
    "repr",
    "should_panic",
    "test",
    "track_caller",
    "warn",
];
/// The traits that the compiler derives itself.
const BUILT_IN_DERIVES: [&str; 9] = [
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
];
/// The attributes whose arguments are expressions. In others, only what follows a `=` is one.
const TAKING_EXPRESSIONS: [&str; 6] = ["case", "error", "from", "test_case", "values", "with"];
/// The keys whose string is a path, besides those that end in `with`, `_if` or `_fn`.
const PATH_KEYS: [&str; 10] = [
    "custom",
    "default",
    "from",
    "function",
    "getter",
    "into",
    "remote",
    "try_from",
    "validator",
    "value_parser",
];

/// One attribute, which may stand inside a `cfg_attr`.
struct Attribute<'t> {
    prefix: Vec<&'t str>,
    name: &'t str,
    arguments: Option<Node<'t>>,
    line: u32,
}

/// The attributes that `items` apply in any build.
fn applied<'t>(items: &[Node<'t>]) -> Vec<Attribute<'t>> {
    let mut all = Vec::new();
    for written in items.iter().filter_map(|item| item.first_child()) {
        let mut prefix: Vec<_> = written
            .first_child()
            .map_or("", Node::text)
            .split("::")
            .collect();
        let name = prefix.pop().unwrap_or_default();
        let arguments = written.field("arguments");
        match arguments {
            // The first item is the predicate.
            Some(list) if name == "cfg_attr" => {
                let inner = paths_in(list).into_iter().filter(|path| path.before == ",");
                all.extend(inner.map(|path| Attribute {
                    arguments: path.after.filter(|after| after.kind() == "token_tree"),
                    prefix: path.prefix,
                    name: path.name,
                    line: path.line,
                }));
            }
            _ => all.push(Attribute {
                prefix,
                name,
                arguments,
                line: written.line(),
            }),
        }
    }
    all
}

/// The name of the procedural macro that `function` defines, if its `attributes` make it one.
pub(super) fn defined_macro<'t>(function: Node<'t>, attributes: &[Node<'t>]) -> Option<&'t str> {
    applied(attributes)
        .into_iter()
        .find_map(|attribute| match attribute.name {
            "proc_macro" | "proc_macro_attribute" => function.field("name").map(identifier),
            "proc_macro_derive" => attribute.arguments?.first_child().map(identifier),
            _ => None,
        })
}

impl Walker<'_> {
    pub(super) fn annotate(&mut self, owner: Owner, attributes: &[Node<'_>]) {
        for attribute in applied(attributes) {
            self.out.annotate(owner, attribute.name);
        }
    }

    /// Notes what `attributes` use, on behalf of the current owner.
    pub(super) fn attribute_uses(&mut self, attributes: &[Node<'_>]) {
        for attribute in applied(attributes) {
            if attribute.prefix.is_empty() && BUILT_IN.contains(&attribute.name) {
                continue;
            }
            if attribute.name == "derive" {
                for path in attribute.arguments.into_iter().flat_map(paths_in) {
                    if !BUILT_IN_DERIVES.contains(&path.name) {
                        self.expand(&path.prefix, path.name, path.line);
                    }
                }
                continue;
            }
            self.expand(&attribute.prefix, attribute.name, attribute.line);
            if let Some(list) = attribute.arguments {
                // `#[case::empty(…)]` is a case with a label.
                let kind = attribute.prefix.first().unwrap_or(&attribute.name);
                self.attribute_arguments(list, TAKING_EXPRESSIONS.contains(kind));
            }
        }
    }

    /// The same for the attributes of the fields or parameters in `list`.
    pub(super) fn inner_attribute_uses(&mut self, list: Node<'_>) {
        let attributes = list
            .children()
            .filter(|part| part.kind() == "attribute_item");
        self.attribute_uses(&attributes.collect::<Vec<_>>());
    }

    /// Notes the call of a procedural macro, if the repository defines it.
    fn expand(&mut self, prefix: &[&str], name: &str, line: u32) {
        let called = self.spelled_path(prefix, name, Space::Macro);
        // That takes only a function, and so no `macro_rules!` of the same name.
        self.out.call_implicitly(called, Space::Macro, line);
    }

    fn attribute_arguments(&mut self, list: Node<'_>, is_expression: bool) {
        for path in paths_in(list) {
            if is_expression || path.before == "=" {
                self.path_in_attribute(&path);
            }
        }
        let mut key = "";
        let mut is_value = false;
        for token in list.tokens() {
            match token.kind() {
                "=" => is_value = true,
                "," => is_value = false,
                "token_tree" => self.attribute_arguments(token, is_expression || is_value),
                "string_literal" if is_value => self.path_in_string(key, token),
                _ if !is_value => key = token.text(),
                _ => {}
            }
        }
    }

    fn path_in_attribute(&mut self, path: &TokenPath<'_>) {
        if path.before == "." {
            return;
        }
        let space = if path.is_before("!") {
            Space::Macro
        } else {
            Space::Value
        };
        if let Some((holder, before)) = path.prefix.split_last() {
            let named = self.spelled_path(before, holder, Space::Type);
            self.out
                .refer_in_context(named, holder, Space::Type, path.line);
        }
        let named = self.spelled_path(&path.prefix, path.name, space);
        let named = self.value_or_type(named);
        self.out
            .refer_in_context(named, path.name, space, path.line);
    }

    /// Notes what `string` names, if its `key` takes a path, as in `#[serde(default = "port")]`.
    fn path_in_string(&mut self, key: &str, string: Node<'_>) {
        let has_path_ending = ["with", "_if", "_fn"]
            .iter()
            .any(|ending| key.ends_with(ending));
        if !has_path_ending && !PATH_KEYS.contains(&key) {
            return;
        }
        let content = string.text().trim_matches('"').trim_end_matches("()");
        let mut prefix: Vec<_> = content.split("::").collect();
        if !prefix.iter().copied().all(is_word) {
            return;
        }
        let name = prefix.pop().unwrap_or_default();
        let named = self.spelled_path(&prefix, name, Space::Value);
        let named = self.value_or_type(named);
        self.out
            .refer_in_context(named, name, Space::Value, string.line());
        if key == "with" {
            // Serde takes two functions from a module.
            let module = self.spelled_path(&prefix, name, Space::Type);
            for function in ["serialize", "deserialize"] {
                let function = self.path(module, function);
                self.out
                    .guess(EdgeKind::References, function, Space::Value, string.line());
            }
        }
    }

    /// Notes the fixtures that rstest calls for `function`, which are named like its parameters.
    pub(super) fn ask_for_fixtures(&mut self, function: Node<'_>, attributes: &[Node<'_>]) {
        let takes_fixtures =
            |attribute: &Attribute<'_>| matches!(attribute.name, "rstest" | "fixture");
        if !applied(attributes).iter().any(takes_fixtures) {
            return;
        }
        // A parameter with an attribute such as `#[case]` gets its value from that.
        let mut is_given = false;
        for parameter in listed(function, "parameters") {
            if let Some(name) = parameter.field("pattern")
                && !is_given
            {
                let fixture = self
                    .out
                    .name(identifier(name).trim_start_matches('_'), Space::Value);
                self.out
                    .guess(EdgeKind::Calls, fixture, Space::Value, name.line());
            }
            is_given = ["#[case", "#[values"]
                .iter()
                .any(|start| parameter.text().starts_with(start));
        }
        if let Some(list) = function.field("parameters") {
            self.inner_attribute_uses(list);
        }
    }
}

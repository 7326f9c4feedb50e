//! The functions of frameworks through which a program's own functions and values pass.

use graph::Name;

use super::Walker;
use crate::languages::common::listed;
use crate::syntax::Node;

/// What such a function gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Helper {
    /// Something that behaves like its first argument.
    Wrapper,
    /// A function that runs its first argument.
    Callback,
    /// What its first argument returns.
    Memo,
    /// A wrapper of components, as `connect(…)` does.
    WrapperFactory,
    /// The component that its first argument loads.
    Lazy,
    /// An instance of its first argument.
    Injector,
    /// What the providers of its first argument, a context, are given.
    ContextReader,
    /// A cell that holds its first argument.
    Cell,
    /// A cell that holds what its first argument returns.
    ComputedCell,
    /// A hook for the state that its first argument returns, as zustand makes one.
    StateHook,
    /// A function that gives a store, as Pinia makes one.
    StoreFunction,
    /// An action for each of its reducers.
    Slice,
    /// A component that an object of options describes.
    Component,
}

/// Each with the package that it must come from, if its name is too common to go by.
const HELPERS: &[(Helper, Option<&str>, &[&str])] = &[
    (
        Helper::Wrapper,
        None,
        &[
            "memo",
            "forwardRef",
            "observer",
            "injectIntl",
            "reactive",
            "shallowReactive",
            "readonly",
            "markRaw",
            "toRefs",
            "storeToRefs",
            "$state",
            "$derived",
        ],
    ),
    (
        Helper::Callback,
        None,
        &[
            "useCallback",
            "useEffectEvent",
            "useEvent",
            "useEventCallback",
            "useMemoizedFn",
            "useDebouncedCallback",
            "useDebounceFn",
            "useThrottleFn",
            "debounce",
            "throttle",
        ],
    ),
    (Helper::Memo, None, &["useMemo"]),
    (
        Helper::WrapperFactory,
        None,
        &["connect", "compose", "reduxForm"],
    ),
    (
        Helper::Lazy,
        None,
        &["lazy", "dynamic", "loadable", "defineAsyncComponent"],
    ),
    (Helper::ContextReader, None, &["useContext"]),
    (Helper::ContextReader, Some("react"), &["use"]),
    (Helper::Injector, None, &["inject"]),
    (
        Helper::Cell,
        None,
        &["ref", "shallowRef", "useRef", "signal"],
    ),
    (Helper::ComputedCell, None, &["computed"]),
    (
        Helper::StateHook,
        Some("zustand"),
        &["create", "createStore", "createWithEqualityFn"],
    ),
    (Helper::StoreFunction, None, &["defineStore"]),
    (Helper::Slice, None, &["createSlice"]),
    (
        Helper::Component,
        None,
        &["defineComponent", "defineNuxtComponent"],
    ),
    (Helper::Component, Some("vue"), &["extend"]),
];

/// What is wrapped around a selector, and changes nothing of what it selects.
const SELECTOR_WRAPPERS: [&str; 1] = ["useShallow"];
/// The values on which `.component("name", …)` makes a Vue component known everywhere.
pub(super) const VUE_APPLICATIONS: [&str; 3] = ["app", "Vue", "vueApp"];
/// The globals that a page may have in place of an import, and their packages.
const GLOBALS: [(&str, &str); 3] = [("React", "react"), ("Vue", "vue"), ("_", "lodash")];

/// Where an imported name comes from.
pub(super) struct Import {
    pub specifier: Name,
    /// Its name there. A default import has its own.
    pub name: Name,
}

impl Walker {
    /// What `function`, the callee of a call, is.
    pub(super) fn helper_of(&self, function: Node<'_>) -> Option<Helper> {
        let (specifier, name) = self.source_of_callee(function)?;
        let package = specifier.split('/').next();
        let mut rows = HELPERS.iter();
        let row = rows.find(|(_, from, names)| {
            names.contains(&name) && from.is_none_or(|from| Some(from) == package)
        });
        row.map(|(helper, ..)| *helper)
    }

    /// The specifier that `function` is imported from, if any, and its name there.
    fn source_of_callee<'a>(&'a self, function: Node<'a>) -> Option<(&'a str, &'a str)> {
        if function.kind() == "identifier" {
            return Some(match self.imports.get(function.text()) {
                Some(import) => (&import.specifier, &import.name),
                None => ("", function.text()),
            });
        }
        let object = function.field("object")?;
        if object.kind() != "identifier" {
            return None;
        }
        let specifier = match self.imports.get(object.text()) {
            Some(import) => &*import.specifier,
            None => GLOBALS.iter().find(|(name, _)| *name == object.text())?.1,
        };
        Some((specifier, function.field_text("property")))
    }
}

/// Whether `name` is `prefix` and then a word, as `useCart` is for `use`.
fn has_prefix(name: &str, prefix: &str) -> bool {
    let rest = name.strip_prefix(prefix);
    rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

pub(super) fn is_hook(name: &str) -> bool {
    has_prefix(name, "use")
}

/// Whether `name` is that of a higher-order component, such as `withRouter`.
pub(super) fn is_higher_order(name: &str) -> bool {
    has_prefix(name, "with")
}

/// `argument` without a wrapper such as `useShallow`.
pub(super) fn without_selector_wrapper(argument: Node<'_>) -> Node<'_> {
    if SELECTOR_WRAPPERS.contains(&argument.field_text("function")) {
        return listed(argument, "arguments").next().unwrap_or(argument);
    }
    argument
}

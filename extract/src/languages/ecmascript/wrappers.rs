//! What calls give that pass a function or a component on: hooks, wrappers and lazy loaders.

use super::expressions::required_specifier;
use super::functions::Factory;
use super::helpers::{
    Helper, VUE_APPLICATIONS, is_higher_order, is_hook, without_selector_wrapper,
};
use super::strings::string_content;
use super::{Walker, is_function, registry, unwrapped};
use crate::facts::{Expr, ExprId, FUNCTION};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::languages::embedded::names::pascal_case;
use crate::syntax::Node;

impl Walker {
    /// Walks the arguments of `call`, and returns what it gives. `function` is written for `callee`.
    pub(super) fn call_result(
        &mut self,
        call: Node<'_>,
        function: Node<'_>,
        callee: ExprId,
    ) -> ExprId {
        if let Some(compound) = self.compound(call) {
            return compound;
        }
        let helper = self.helper_of(function);
        let inner_function = function.field("function");
        let inner_helper = inner_function.and_then(|inner| self.helper_of(inner));
        match (helper, inner_helper) {
            (Some(Helper::StateHook), _) => return self.state_hook(call, call),
            (_, Some(Helper::StateHook)) => return self.state_hook(call, function),
            (Some(Helper::StoreFunction), _) => return self.store_function(call, callee),
            (Some(Helper::Component), _) => return self.defined_component(call, callee),
            (Some(Helper::Slice), _) => return self.slice(call, callee),
            _ => {}
        }
        let name = last_name(function);
        let first_written = listed(call, "arguments").next();
        let is_selection = is_hook(name) && first_written.is_some_and(is_selector);
        if is_selection || helper == Some(Helper::Memo) || follows_import(function) {
            self.mark_factory(first_written, Factory::default());
        }
        let arguments = self.arguments(call, callee);
        self.note_registration(call, function, &arguments);
        let first = arguments.first().copied().unwrap_or(ExprId::UNKNOWN);
        let result = self.out.result(callee, arguments);
        if let Some(helper) = helper {
            // A function of the repository's own says best what it gives.
            let usual = self.usual_result(helper, first, call);
            return self.out.first([result, usual]);
        }
        if name == "bind" {
            let unbound = self.out.base_of(callee);
            let unbound = self.out.expr(Expr::Local(unbound));
            return self.out.first([result, unbound]);
        }
        if is_selection {
            let selected = self.selected(callee, first);
            return self.out.first([selected, result]);
        }
        let wraps_component = inner_helper == Some(Helper::WrapperFactory)
            || is_higher_order(last_name(inner_function.unwrap_or(function)));
        if wraps_component && first_written.is_some_and(may_be_component) {
            let wrapped = self.out.local(first);
            return self.out.expr(Expr::Either(vec![result, wrapped]));
        }
        result
    }

    /// What `call` gives if its callee is `helper`, and its first argument is `first`.
    fn usual_result(&mut self, helper: Helper, first: ExprId, call: Node<'_>) -> ExprId {
        match helper {
            Helper::Wrapper | Helper::Callback => self.out.expr(Expr::Local(first)),
            Helper::Memo => self.out.result(first, Vec::new()),
            Helper::Lazy => self.lazily_loaded(first),
            Helper::Injector => {
                let declared = self.declared_content(call);
                let instance = self.out.instance(first);
                self.out.first([instance, declared])
            }
            Helper::ContextReader => self.context_value(first),
            Helper::Cell => self.cell(first, call),
            Helper::ComputedCell => {
                let content = self.out.result(first, Vec::new());
                self.cell(content, call)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// A value of the type argument of `call`.
    pub(super) fn declared_content(&mut self, call: Node<'_>) -> ExprId {
        self.value_of_type(listed(call, "type_arguments").next())
    }

    /// A template reads a cell as its content, and code by a call or through a member.
    fn cell(&mut self, given: ExprId, call: Node<'_>) -> ExprId {
        let declared = self.declared_content(call);
        let Some(content) = self.out.first([declared, given]).known() else {
            return ExprId::UNKNOWN;
        };
        let cell = self.out.built("Cell", vec![content]);
        let content = self.out.local(content);
        self.out.expr(Expr::Either(vec![cell, content]))
    }

    /// The component that `loader`, a function that imports it, gives.
    pub(super) fn lazily_loaded(&mut self, loader: ExprId) -> ExprId {
        let of_options = self.out.member(loader, "loader");
        let loader = self.out.first([of_options, loader]);
        let promise = self.out.result(loader, Vec::new());
        let loaded = self.out.unwrapped(promise, "Promise");
        let default = self.out.member(loaded, "default");
        self.out.first([default, loaded])
    }

    /// A function that takes these `parameters`.
    pub(super) fn function_taking(&mut self, parameters: Vec<ExprId>) -> ExprId {
        let signature = [vec![ExprId::UNKNOWN], parameters].concat();
        self.out.built(FUNCTION, signature)
    }

    /// `app.component("my-card", Card)`
    fn note_registration(&mut self, call: Node<'_>, function: Node<'_>, arguments: &[ExprId]) {
        if function.field_text("property") != "component" {
            return;
        }
        let mut application = function;
        while let Some(inner) = application
            .field("object")
            .or(application.field("function"))
        {
            application = inner;
        }
        let is_vue = VUE_APPLICATIONS.contains(&application.text())
            || application.text().starts_with("create");
        if is_vue
            && let Some(name) = listed(call, "arguments").next().and_then(string_content)
            && let Some(component) = arguments.get(1)
        {
            self.register(&registry::tag(&pascal_case(name.text())), *component);
        }
    }

    /// The function in a `value` such as `useCallback(() => …, [])`. All around it is then walked.
    pub(super) fn wrapped_callback<'t>(&mut self, value: Node<'t>) -> Option<Node<'t>> {
        let mut calls = Vec::new();
        let mut inner = unwrapped(value);
        while !is_function(inner) {
            let first = listed(inner, "arguments").next()?;
            calls.push(inner);
            inner = match self.helper_of(inner.field("function")?)? {
                Helper::Callback => unwrapped(first),
                Helper::Memo => unwrapped(first.field("body")?),
                _ => return None,
            };
        }
        for call in calls {
            let callee = self.callee(call.field("function")?);
            self.with_type_arguments(callee, call);
            self.visit_all(listed(call, "arguments").skip(1));
        }
        Some(inner)
    }

    /// Whether what `pattern` takes from `value` is what a hook or a factory has returned.
    pub(super) fn is_handed_over(&self, pattern: Node<'_>, mut value: Node<'_>) -> bool {
        let mut takes_member = pattern.kind() == "object_pattern";
        while let kind @ ("await_expression" | "non_null_expression" | "member_expression") =
            unwrapped(value).kind()
            && let Some(inner) = unwrapped(value).first_child()
        {
            takes_member |= kind == "member_expression";
            value = inner;
        }
        let value = unwrapped(value);
        match (pattern.kind(), value.kind()) {
            ("array_pattern", "call_expression") => is_hook(value.field_text("function")),
            (_, "call_expression") => true,
            (_, "identifier") => takes_member && self.handed_over.contains(value.text()),
            _ => false,
        }
    }
}

/// The `b` of `a.b`, or the name that `function` is.
fn last_name(function: Node<'_>) -> &str {
    match function.kind() {
        "identifier" => function.text(),
        _ => function.field_text("property"),
    }
}

/// Whether `function` is the `then` of an `import("…")`.
fn follows_import(function: Node<'_>) -> bool {
    function.field_text("property") == "then"
        && function
            .field("object")
            .and_then(required_specifier)
            .is_some()
}

fn may_be_component(argument: Node<'_>) -> bool {
    argument.kind() == "call_expression"
        || argument.kind() == "identifier" && argument.text().starts_with(char::is_uppercase)
}

/// Whether `argument` is a function such as `(state) => state.user`.
fn is_selector(argument: Node<'_>) -> bool {
    let function = without_selector_wrapper(argument);
    let parameters = listed(function, "parameters").chain(function.field("parameter"));
    function.kind() == "arrow_function" && parameters.count() == 1
}

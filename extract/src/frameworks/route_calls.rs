//! The calls that add routes to a router.

use std::ops::Range;

use graph::routes::ANY_METHOD;

use super::tables::{Action, Framework, HANDLER_KEYS, METHOD_KEYS, PATH_KEYS, Receiver};
use super::values::{Argument, Base, Included, Invocation, Router, Text, Value};
use super::{FoundRoute, Handler, Reader};
use crate::builder::Owner;

/// The positional arguments of a call that have not been accounted for yet.
type Rest<'c, 't> = Vec<&'c Argument<'t>>;

/// The methods that `call` names. An argument that does is taken from `rest`.
fn take_methods<'t>(
    call: &Invocation<'t>,
    action: Action,
    router: &Router<'t>,
    rest: &mut Rest<'_, 't>,
) -> Vec<&'static str> {
    if let Action::Verb(method) = action {
        return vec![method];
    }
    let mut methods = router.methods.clone();
    // They may stand before the path or after it.
    let mut first_two = rest.iter().take(2);
    if let Some(position) = first_two.position(|given| !given.methods().is_empty()) {
        methods.extend(rest.remove(position).methods());
    }
    if let Some(option) = call.option(&METHOD_KEYS) {
        methods.extend(option.methods());
    }
    methods
}

/// The paths that `call` names. An argument that does is taken from `rest`.
fn take_paths<'t>(
    call: &Invocation<'t>,
    router: &Router<'t>,
    rest: &mut Rest<'_, 't>,
) -> Option<Vec<Text<'t>>> {
    let mut arguments = call.arguments.iter();
    if let Some(keyed) = arguments.find(|given| given.has_key(&PATH_KEYS)) {
        return Some(keyed.texts());
    }
    let first = rest.first()?;
    let has_only_a_handler = rest.len() == 1 && !first.is_text() && !call.is_decorator;
    if router.has_path || has_only_a_handler {
        return Some(vec![Text::default()]);
    }
    Some(rest.remove(0).texts())
}

/// Whether `last`, the last argument of `call`, can be a handler, and not a body or options.
fn can_be_a_handler(
    call: &Invocation<'_>,
    framework: &Framework,
    router: &Router<'_>,
    last: &Argument<'_>,
) -> bool {
    // Only there is a handler named by a string.
    if matches!(framework.receiver, Receiver::Facade(_)) {
        return true;
    }
    let has_path = call.arguments.len() > 1 || !router.prefix.0.is_empty();
    let is_entry = |item: &Argument<'_>| item.key.is_some() && last.key.is_none();
    let is_data = last
        .each()
        .iter()
        .any(|item| item.is_text() || is_entry(item));
    has_path && !last.each().is_empty() && !is_data
}

impl<'t> Reader<'t, '_> {
    /// Reads a `call` that adds a route, or that mounts a router as if it were a handler.
    pub(super) fn route_call(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        action: Action,
        router: Router<'t>,
    ) -> Option<Value<'t>> {
        match call.positional().next_back().map(|last| &last.value) {
            Some(Value::Included(child, prefix)) => self.mount(&router, prefix, child.clone()),
            // A router that is a handler gets the whole path.
            Some(Value::Router(child)) if let Base::Own(position) = child.base => {
                let whole = Router::on(router.base.clone());
                self.mount(&whole, &Text::default(), Included::Own(position));
            }
            _ => {
                let routes = self.add_routes(call, framework, action, &router, None)?;
                if framework.gives_routes() {
                    return Some(Value::Routes(routes));
                }
            }
        }
        Some(router.into())
    }

    /// Adds a route for each path and method of `call`. `None` if it has no handler.
    pub(super) fn add_routes(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        action: Action,
        router: &Router<'t>,
        decorated: Option<Owner>,
    ) -> Option<Range<usize>> {
        let mut rest: Rest<'_, 't> = call.positional().collect();
        let methods = take_methods(call, action, router, &mut rest);
        if framework.receiver == Receiver::Bare {
            return self.add_conventional_routes(call, router, methods);
        }
        let paths = take_paths(call, router, &mut rest)?;
        let mut handlers = Vec::new();
        if let Some(function) = decorated {
            handlers.push((methods, Handler::of(self.symbol_expr(function))));
        } else {
            let is_handler =
                |keyed: &&Argument<'t>| can_be_a_handler(call, framework, router, keyed);
            rest.extend(call.option(&HANDLER_KEYS).filter(is_handler));
            let last = rest.last()?;
            if let Value::Handlers(each) = &last.value {
                for (method, node) in each {
                    handlers.push((vec![*method], self.handler_at(*node)));
                }
            } else if can_be_a_handler(call, framework, router, last) {
                handlers.push((methods, self.handler(router, &rest)));
            } else {
                return None;
            }
        }
        let first = self.routes.len();
        for mut path in paths {
            let method_in_path = path.take_method();
            let path = router.prefix.join(&framework.own_path(path));
            for (methods, handler) in &handlers {
                let mut methods = methods.clone();
                methods.extend(method_in_path);
                if methods.is_empty() && handler.is_view {
                    methods.push(ANY_METHOD);
                } else if methods.is_empty() {
                    methods.push(framework.default_method);
                }
                for method in methods {
                    self.add_route(call, router, method, path.clone(), handler.clone());
                }
            }
        }
        Some(first..self.routes.len())
    }

    /// Adds the route that `call` makes. `path` has the prefix of `router`.
    pub(super) fn add_route(
        &mut self,
        call: &Invocation<'t>,
        router: &Router<'t>,
        method: &'static str,
        path: Text<'t>,
        handler: Handler<'t>,
    ) {
        let mut shown_prefix = String::new();
        let mut outlives_its_function = !self.is_in_function();
        if let Base::Own(position) = router.base {
            shown_prefix = self.routers[position].prefix.shown();
            outlives_its_function |= self.routers[position].is_variable;
        }
        if self.is_test && !outlives_its_function {
            if let Some(test) = self.scopes.last_mut() {
                test.has_own_routes = true;
            }
            return;
        }
        // A chain of calls is one node, in which each route starts at the name of its call.
        let start = if call.is_chained() {
            call.name
        } else {
            call.node
        };
        let name = call.literal_option(&["name", "endpoint"]);
        self.routes.push(FoundRoute {
            shown_prefix,
            name: name.unwrap_or_default().into(),
            name_prefix: router.name_prefix.clone(),
            ..FoundRoute::new(
                router.base.clone(),
                method,
                path,
                (start, call.node),
                handler,
            )
        });
    }

    /// Reads a `call` that names the `routes` which another has added, or gives them methods.
    pub(super) fn amend_routes(
        &mut self,
        call: &Invocation<'t>,
        action: Action,
        routes: Range<usize>,
    ) -> Value<'t> {
        let name = call.positional().next().and_then(Argument::literal);
        let methods = call.named_methods();
        self.replace_routes(routes, |route| match (action, &name) {
            (Action::Methods, _) if route.method == ANY_METHOD && !methods.is_empty() => {
                let with_method = |method: &&'static str| FoundRoute {
                    method,
                    ..route.clone()
                };
                methods.iter().map(with_method).collect()
            }
            (Action::Name, Some(name)) => vec![FoundRoute {
                name: name.into(),
                ..route
            }],
            _ => vec![route],
        })
    }

    /// Replaces each of the `old` routes by what `replace` makes of it.
    pub(super) fn replace_routes(
        &mut self,
        old: Range<usize>,
        replace: impl Fn(FoundRoute<'t>) -> Vec<FoundRoute<'t>>,
    ) -> Value<'t> {
        let Some(routes) = self.routes.get(old.clone()) else {
            return Value::Unknown;
        };
        let new: Vec<_> = routes.iter().cloned().flat_map(replace).collect();
        let replaced = old.start..old.start + new.len();
        self.routes.splice(old, new);
        Value::Routes(replaced)
    }
}

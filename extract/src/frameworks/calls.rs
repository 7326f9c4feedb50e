//! The calls that make routers, add routes to them, and mount them on each other.

use std::ops::Range;

use graph::Name;
use graph::routes::ANY_METHOD;

use super::tables::{Action, Framework, Receiver, is_client_name};
use super::values::{Argument, Base, Included, Invocation, Router, Text, Value};
use super::{FoundMount, FoundRoute, Handler, OwnRouter, Reader};
use crate::builder::Owner;
use crate::facts::{Expr, ExprId};
use crate::routing::GLOBAL_ROUTER;

const PATH_KEYS: [&str; 4] = ["path", "rule", "route", "pattern"];
const PREFIX_KEYS: [&str; 2] = ["prefix", "url_prefix"];
const HANDLER_KEYS: [&str; 6] = ["view_func", "endpoint", "view", "handler", "to", "uses"];
const METHOD_KEYS: [&str; 3] = ["methods", "method", "via"];

/// What a call gives, and the router that its closures add routes to.
pub(super) type Outcome<'t> = (Value<'t>, Option<Router<'t>>);

fn is_router_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let endings = ["app", "router", "routes", "server"];
    endings.iter().any(|ending| name.ends_with(ending))
}

/// Whether `given` is a path that no other kind of string is mistaken for.
fn is_rooted(given: &Argument<'_>) -> bool {
    let mut text = given.text();
    text.take_method();
    given.is_text() && text.shown().starts_with(['/', '*'])
}

impl<'t> Reader<'t, '_> {
    /// Reads `call` if a framework knows it. `earlier` counts the routes and mounts before it.
    pub(super) fn framework_call(
        &mut self,
        call: &Invocation<'t>,
        earlier: (usize, usize),
    ) -> Option<Outcome<'t>> {
        let (framework, action) = self.action_of(call)?;
        let value = match action {
            Action::MakesRouter => self.make_router(call),
            Action::GlobalPrefix(name) => self.set_global_prefix(call, name)?,
            Action::Include => self.include(call)?,
            Action::Handler(method) => handlers(call, method)?,
            _ if let Some(Value::Routes(routes)) = call.receiver_value() => {
                self.amend_routes(call, action, routes.clone())
            }
            _ => {
                let router = self.router_of(call, framework, action, false)?;
                return self.router_call(call, framework, action, router, earlier);
            }
        };
        Some((value, None))
    }

    fn action_of(&self, call: &Invocation<'t>) -> Option<(&'static Framework, Action)> {
        self.frameworks.iter().find_map(|framework| {
            let mut calls = framework.calls.iter();
            let (_, action) = calls.find(|(name, _)| self.is_call_of(call, name))?;
            Some((*framework, *action))
        })
    }

    /// Reads the decorator `call` of the function `decorated`, if it makes a route.
    pub(super) fn read_decorator(&mut self, call: &Invocation<'t>, decorated: Owner) -> Option<()> {
        let (framework, action) = self.action_of(call)?;
        let methods = match action {
            Action::Verb(method) => vec![method],
            Action::Route => Vec::new(),
            _ => return None,
        };
        let router = self.router_of(call, framework, action, true)?;
        let first = self
            .add_routes(call, framework, &router, methods, Some(decorated))?
            .start;
        let function = self.out.symbols.get(decorated)?.name.clone();
        for route in self.routes[first..]
            .iter_mut()
            .filter(|route| route.name.is_empty())
        {
            route.name = function.clone();
        }
        Some(())
    }

    /// The router that `call` is made on. `None` if it seems to be something else.
    fn router_of(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        action: Action,
        decorates: bool,
    ) -> Option<Router<'t>> {
        match call.receiver_value() {
            Some(Value::Router(router)) => return Some((**router).clone()),
            Some(Value::Unknown) | None => {}
            Some(_) => return None,
        }
        let name = self.receiver_name(call);
        let has_path = call
            .positional()
            .take(2)
            .flat_map(Argument::each)
            .any(is_rooted);
        let has_closure = call
            .positional()
            .any(|given| matches!(given.value, Value::Closure));
        let is_router = match framework.receiver {
            Receiver::Bare if call.receiver.is_none() => return Some(self.present_group(call)),
            Receiver::Facade(facade) if name == facade => return Some(self.present_group(call)),
            Receiver::Bare | Receiver::Facade(_) => false,
            Receiver::Decorator => match action {
                Action::Verb(_) => decorates && (has_path || is_router_name(name)),
                Action::Route => decorates || call.name.text().starts_with("add_"),
                _ => call.name.text().contains('_') || is_router_name(name),
            },
            Receiver::Named => {
                is_router_name(name) && (has_path || action == Action::Mount)
                    || (has_path && has_closure && !is_client_name(name))
            }
            Receiver::Any => {
                let has_text = call.positional().any(Argument::is_text);
                let is_library = name == "http" && action == Action::Route;
                let is_distinct =
                    call.name.text().starts_with("Map") || call.name.text() == "merge";
                (has_path || has_text && is_distinct)
                    && (is_library || !is_client_name(name) || is_distinct)
            }
        };
        let receiver = call.receiver.as_ref()?;
        if !is_router {
            return None;
        }
        let named = self.expr_of(receiver.node);
        let holder = self.symbol_expr(self.owner_of(call.name));
        Some(Router::on(Base::Other(vec![named, holder])))
    }

    fn present_group(&mut self, call: &Invocation<'t>) -> Router<'t> {
        if let Some(group) = &self.group {
            return group.clone();
        }
        let mut router = self.router_of_holder(call.name);
        // Laravel serves this file under its name.
        if self.out.path.ends_with("routes/api.php") {
            router.prefix = Text::literal("api");
        }
        router
    }

    fn router_call(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        action: Action,
        mut router: Router<'t>,
        earlier: (usize, usize),
    ) -> Option<Outcome<'t>> {
        let first = call.positional().next();
        match action {
            Action::Verb(_) | Action::Route => {
                return self.route_call(call, framework, action, router);
            }
            Action::Pattern(is_regex) => return self.pattern(call, &router, is_regex, earlier),
            Action::Resource(resource) => return self.resource(call, framework, router, resource),
            Action::Root => return self.root(call, router),
            Action::Group => {
                self.enter_group(call, &mut router);
                if framework.receiver == Receiver::Bare {
                    router.prefix = router.prefix.without_optional_parts();
                }
            }
            Action::Namespace | Action::Member | Action::Collection => {
                self.enter_block(call, action, &mut router)
            }
            Action::Path => {
                router.prefix = router.prefix.join(&first?.text());
                router.has_path = true;
            }
            Action::Mount | Action::Remount => {
                self.mount_call(call, &router, action == Action::Remount);
                return Some((router.into(), None));
            }
            Action::Methods => {
                router.methods = call.positional().filter_map(Argument::method).collect()
            }
            Action::Name => router.name_prefix += &first?.literal()?,
            Action::Controller => router.controller = Some(self.controller_in(&router, first?)),
            Action::MakesRouter
            | Action::GlobalPrefix(_)
            | Action::Include
            | Action::Handler(_) => return None,
        }
        Some((router.clone().into(), Some(router)))
    }

    fn make_router(&mut self, call: &Invocation<'t>) -> Value<'t> {
        self.routers.push(OwnRouter {
            prefix: call
                .option(&PREFIX_KEYS)
                .map(Argument::text)
                .unwrap_or_default(),
            holder: self.owner_of(call.name),
            is_variable: false,
            is_mounted: false,
        });
        Router::on(Base::Own(self.routers.len() - 1)).into()
    }

    fn set_global_prefix(&mut self, call: &Invocation<'t>, framework: &str) -> Option<Value<'t>> {
        let prefix = call.positional().next()?.text();
        let global = self.global_router(framework);
        let application = Router::on(Base::Other(Vec::new()));
        self.mount(
            &application,
            &prefix,
            Included::Other(global, Name::default()),
            false,
        );
        Some(Value::Unknown)
    }

    pub(super) fn global_router(&mut self, framework: &str) -> ExprId {
        let specifier = format!("{GLOBAL_ROUTER}{framework}");
        self.out.expr(Expr::Import(specifier.into()))
    }

    /// `include("a.urls")`, `include([…])`, `include((other, "name"))` or `StripPrefix("/a", other)`
    fn include(&mut self, call: &Invocation<'t>) -> Option<Value<'t>> {
        let mut given = call.positional();
        let first = given.next()?;
        if let Some(second) = given.next() {
            return Some(Value::Included(self.included(second)?, first.text()));
        }
        let inner = first.each().first()?;
        let included = match (inner.literal(), &inner.value) {
            (Some(module), _) => self.included_module(&module),
            (None, Value::Items(_) | Value::Routes(_)) => Included::Inline,
            (None, _) => self.included(inner)?,
        };
        Some(Value::Included(included, Text::default()))
    }

    fn enter_group(&mut self, call: &Invocation<'t>, router: &mut Router<'t>) {
        let is_path =
            |given: &&Argument<'t>| matches!(given.value, Value::Text(_) | Value::Unknown);
        let first = call.positional().next().filter(is_path);
        // Laravel's `group` may be given a file of routes.
        let last = call.positional().next_back();
        let file = last.and_then(|last| routes_file_in(last.node.text()));
        let prefix = call.option(&["prefix", "path"]);
        if let Some(prefix) =
            prefix.or(first.filter(|first| routes_file_in(first.node.text()).is_none()))
        {
            router.prefix = router.prefix.join(&prefix.text());
        }
        if let Some(module) = call.literal_option(&["module"]) {
            router.modules.extend(module.split('/').map(Name::from));
        }
        if let Some(controller) = call.option(&["controller"]) {
            router.controller = Some(self.controller_in(router, controller));
        }
        router.name_prefix += &call.literal_option(&["as"]).unwrap_or_default();
        if let Some(file) = file {
            let module = self.out.expr(Expr::Import(file.into()));
            self.mount(
                router,
                &Text::default(),
                Included::Other(module, Name::default()),
                false,
            );
        }
    }

    fn mount_call(&mut self, call: &Invocation<'t>, router: &Router<'t>, replaces: bool) {
        let mut given: Vec<_> = call.positional().collect();
        let is_prefix = |first: &Argument<'t>| {
            let is_constant = self
                .last_name(first.node)
                .chars()
                .all(|c| !c.is_lowercase());
            first.each().iter().all(Argument::is_text)
                || is_constant && !self.last_name(first.node).is_empty()
        };
        let mut prefix = call.option(&PREFIX_KEYS);
        if given.len() > 1 && is_prefix(given[0]) {
            prefix = Some(given.remove(0));
        }
        let prefixes = prefix.map_or(vec![Text::default()], |prefix| {
            prefix.each().iter().map(Argument::text).collect()
        });
        for child in given.into_iter().flat_map(Argument::each) {
            if let Some(included) = self.included(child) {
                for text in &prefixes {
                    self.mount(
                        router,
                        &text.clone().without_last_slash(),
                        included.clone(),
                        replaces && prefix.is_some(),
                    );
                }
            }
        }
    }

    pub(super) fn mount(
        &mut self,
        router: &Router<'t>,
        prefix: &Text<'t>,
        child: Included,
        replaces_prefix: bool,
    ) {
        if let Included::Own(position) = child {
            self.routers[position].is_mounted = true;
        }
        self.mounts.push(FoundMount {
            base: router.base.clone(),
            prefix: router.prefix.join(prefix),
            child,
            replaces_prefix,
        });
    }

    fn route_call(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        action: Action,
        router: Router<'t>,
    ) -> Option<Outcome<'t>> {
        let last = call.positional().next_back();
        match last.map(|last| &last.value) {
            Some(Value::Included(child, prefix)) => {
                self.mount(&router, prefix, child.clone(), false)
            }
            // Go hands the whole path on to a router that is a handler.
            Some(Value::Router(child)) if let Base::Own(position) = child.base => {
                let whole = Router::on(router.base.clone());
                self.mount(&whole, &Text::default(), Included::Own(position), false);
            }
            _ => {
                let methods = match action {
                    Action::Verb(method) => vec![method],
                    _ => Vec::new(),
                };
                let routes = self.add_routes(call, framework, &router, methods, None)?;
                let can_be_amended = framework
                    .calls
                    .iter()
                    .any(|(_, action)| matches!(action, Action::Methods | Action::Name));
                if can_be_amended {
                    return Some((Value::Routes(routes), None));
                }
            }
        }
        Some((router.into(), None))
    }

    /// Adds a route for each path and method of `call`. `None` if it has no handler.
    fn add_routes(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        router: &Router<'t>,
        mut methods: Vec<&'static str>,
        decorated: Option<Owner>,
    ) -> Option<Range<usize>> {
        let mut given: Vec<_> = call.positional().collect();
        if methods.is_empty() {
            // The methods may stand before the path or after it.
            if let Some(position) = given
                .iter()
                .take(2)
                .position(|one| !one.methods().is_empty())
            {
                methods = given.remove(position).methods();
            }
            methods.extend(
                call.option(&METHOD_KEYS)
                    .map(Argument::methods)
                    .unwrap_or_default(),
            );
            methods.extend(&router.methods);
        }
        if framework.receiver == Receiver::Bare {
            return self.add_conventional_routes(call, router, methods);
        }
        let paths = match call
            .arguments
            .iter()
            .find(|one| one.key.is_some_and(|key| PATH_KEYS.contains(&key)))
        {
            Some(path) => path.each().iter().map(Argument::text).collect(),
            // `PathPrefix("/a").Handler(h)` has no path of its own either.
            None if router.has_path
                || (given.len() == 1 && !given[0].is_text() && decorated.is_none()) =>
            {
                vec![Text::default()]
            }
            None if given.is_empty() => return None,
            None => given
                .remove(0)
                .each()
                .iter()
                .map(Argument::text)
                .collect::<Vec<_>>(),
        };
        given.extend(
            call.option(&HANDLER_KEYS)
                .filter(|keyed| !keyed.is_text() || keyed.key == Some("uses")),
        );
        let mut handlers = Vec::new();
        match (decorated, given.last().map(|last| &last.value)) {
            (Some(function), _) => {
                let candidates = vec![self.symbol_expr(function)];
                handlers.push((
                    methods,
                    Handler {
                        candidates,
                        ..Handler::default()
                    },
                ));
            }
            (None, Some(Value::Handlers(all))) => {
                for (method, node) in all {
                    let mut handler = Handler::default();
                    self.add_handler(&mut handler, *node);
                    handlers.push((vec![*method], handler));
                }
            }
            (None, Some(_)) if takes_handler(framework, router, call, &given) => {
                handlers.push((methods, self.handler(router, &given)))
            }
            (None, _) => return None,
        }
        let first = self.routes.len();
        for mut path in paths {
            let own_method = path.take_method();
            if !framework.keeps_last_slash {
                path = path.without_last_slash();
            }
            for (methods, handler) in &handlers {
                let mut methods = methods.clone();
                methods.extend(own_method);
                if methods.is_empty() {
                    methods.push(framework.default_method);
                }
                for method in methods {
                    self.add_route(
                        call,
                        router,
                        method,
                        router.prefix.join(&path),
                        handler.clone(),
                    );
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
        let mut is_shared = !self.is_in_function();
        if let Base::Own(position) = router.base {
            shown_prefix = self.routers[position].prefix.shown();
            is_shared |= self.routers[position].is_variable;
        }
        if self.is_test && !is_shared {
            if let Some(test) = self.scopes.last_mut() {
                test.has_own_routes = true;
            }
            return;
        }
        // A chain of calls is one node, in which each route starts at the name of its call.
        let is_chained = call
            .receiver
            .as_ref()
            .is_some_and(|receiver| receiver.node.text().ends_with(')'));
        let name = call
            .literal_option(&["name", "endpoint"])
            .unwrap_or_default();
        self.routes.push(FoundRoute {
            base: router.base.clone(),
            method,
            path,
            shown_prefix,
            span: (if is_chained { call.name } else { call.node }, call.node),
            handler,
            name: name.into(),
            name_prefix: router.name_prefix.clone(),
        });
    }

    /// Reads a `call` on the `routes` that another has added.
    fn amend_routes(
        &mut self,
        call: &Invocation<'t>,
        action: Action,
        routes: Range<usize>,
    ) -> Value<'t> {
        let first = routes.start;
        let added = self
            .routes
            .get(routes)
            .map(<[_]>::to_vec)
            .unwrap_or_default();
        let mut amended = Vec::new();
        for mut route in added.iter().cloned() {
            if action == Action::Methods && route.method == ANY_METHOD {
                for method in call.positional().filter_map(Argument::method) {
                    amended.push(FoundRoute {
                        method,
                        ..route.clone()
                    });
                }
                continue;
            }
            if action == Action::Name
                && let Some(name) = call.positional().next().and_then(Argument::literal)
            {
                route.name = name.into();
            }
            amended.push(route);
        }
        if amended.is_empty() {
            amended.clone_from(&added);
        }
        self.replace_routes(first..first + added.len(), amended)
    }

    pub(super) fn replace_routes(
        &mut self,
        old: Range<usize>,
        new: Vec<FoundRoute<'t>>,
    ) -> Value<'t> {
        if old.end > self.routes.len() {
            return Value::Unknown;
        }
        let replaced = old.start..old.start + new.len();
        self.routes.splice(old, new);
        Value::Routes(replaced)
    }

    /// Reads a `call` that no table knows. A function that is handed a router adds routes to it.
    pub(super) fn other_call(&mut self, call: Invocation<'t>) -> Value<'t> {
        if let Some(Value::Routes(routes)) = call.receiver_value() {
            return self.narrow_resource(&call, routes.clone());
        }
        let is_facade = |framework: &&Framework| matches!(framework.receiver, Receiver::Facade(name) if name == self.receiver_name(&call));
        if self.frameworks.iter().any(is_facade) {
            return self.present_group(&call).into();
        }
        for given in call.receiver.iter().chain(call.positional()) {
            if let Value::Router(router) = &given.value {
                let receiver = call.receiver.as_ref().map(|receiver| receiver.node);
                let callee = self.named_expr(receiver, call.name);
                self.mount(
                    router,
                    &Text::default(),
                    Included::Other(callee, Name::default()),
                    false,
                );
            }
        }
        // Calls on these mostly set something, and give them back.
        match call.receiver.map(|receiver| receiver.value) {
            Some(value @ (Value::Router(_) | Value::Handlers(_))) => value,
            Some(Value::Client(Some(method))) => Value::Client(Some(method)),
            _ => Value::Unknown,
        }
    }
}

/// Whether the last of `given` can be a handler, and not a request's body or options.
fn takes_handler(
    framework: &Framework,
    router: &Router<'_>,
    call: &Invocation<'_>,
    given: &[&Argument<'_>],
) -> bool {
    let Some(last) = given.last() else {
        return false;
    };
    if let Receiver::Facade(_) = framework.receiver {
        return true;
    }
    let has_path = call.arguments.len() > 1 || !router.prefix.0.is_empty();
    let is_data =
        |item: &Argument<'_>| item.is_text() || (item.key.is_some() && last.key.is_none());
    has_path && !last.each().is_empty() && !last.each().iter().any(is_data)
}

/// `get(handler)`, alone or after others.
fn handlers<'t>(call: &Invocation<'t>, method: &'static str) -> Option<Value<'t>> {
    let mut all = match &call.receiver {
        Some(Argument {
            value: Value::Handlers(earlier),
            ..
        }) => earlier.clone(),
        Some(receiver) if !receiver.node.text().ends_with("routing") => return None,
        _ => Vec::new(),
    };
    all.retain(|(earlier, _)| *earlier != method);
    all.push((method, call.positional().next()?.node));
    Some(Value::Handlers(all))
}

/// The path in code such as `base_path('routes/admin.php')`.
fn routes_file_in(code: &str) -> Option<&str> {
    let before_quote = code.trim_end_matches(')').strip_suffix(['\'', '"'])?;
    let path = before_quote.rsplit(['\'', '"']).next()?;
    path.ends_with(".php")
        .then(|| path.trim_start_matches(['/', '.']))
}

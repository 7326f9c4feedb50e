//! Routes that follow from a framework's conventions: resources, blocks, and lists of patterns.

use std::ops::Range;

use graph::Name;
use graph::routes::ANY_METHOD;

use super::tables::{Action, Framework, Receiver, Resource};
use super::values::{
    Argument, Base, Included, Invocation, Outcome, Router, Text, Value, with_groups,
};
use super::{Handler, Progress, Reader};
use crate::builder::Owner;
use crate::facts::{ExprId, Space};

/// The English singular of `plural`, by the commonest rules.
fn singular(plural: &str) -> String {
    if let Some(stem) = plural.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let adds_two = ["sses", "shes", "ches", "xes", "uses"]
        .iter()
        .any(|ending| plural.ends_with(ending));
    let ending = if adds_two { "es" } else { "s" };
    plural.strip_suffix(ending).unwrap_or(plural).to_owned()
}

fn plural(singular: &str) -> String {
    match singular.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["ss", "sh", "ch", "x", "us"]
            .iter()
            .any(|ending| singular.ends_with(ending)) =>
        {
            format!("{singular}es")
        }
        _ if singular.ends_with('s') => singular.to_owned(),
        _ => format!("{singular}s"),
    }
}

fn camel_case(snake: &str) -> String {
    let mut camel = String::new();
    for word in snake.split('_') {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel += letters.as_str();
    }
    camel
}

/// The path that the regular expression `pattern` stands for.
fn path_of_regex(pattern: &str) -> String {
    let path = with_groups(pattern, |group| {
        let named = group
            .strip_prefix("?P<")
            .and_then(|rest| rest.split_once('>'));
        let (name, matched) = named.unwrap_or(("", group));
        let star = if matches!(matched, ".*" | ".+") {
            "*"
        } else {
            ""
        };
        format!("{{{star}{name}}}")
    });
    path.replace(['^', '$', '\\', '?'], "")
}

fn literals(given: Option<&Argument<'_>>) -> Option<Vec<String>> {
    Some(given?.each().iter().filter_map(Argument::literal).collect())
}

impl<'t> Reader<'t, '_> {
    /// `path("a/", view)` or `path("a/", include(…))`. `earlier` is from before its arguments.
    pub(super) fn pattern(
        &mut self,
        call: &Invocation<'t>,
        router: &Router<'t>,
        is_regex: bool,
        earlier: Progress,
    ) -> Option<Outcome<'t>> {
        let mut given = call.positional();
        let mut path = given.next().or(call.option(&["route"]))?.text();
        let view = given.next().or(call.option(&["view"]))?;
        if is_regex {
            path = path.map_literals(path_of_regex);
        }
        match &view.value {
            Value::Included(Included::Inline, _) => {
                for route in self.routes.iter_mut().skip(earlier.routes) {
                    route.path = path.join(&route.path);
                }
                for mount in self.mounts.iter_mut().skip(earlier.mounts) {
                    mount.prefix = path.join(&mount.prefix);
                }
            }
            Value::Included(child, _) => self.mount(router, &path, child.clone()),
            // Such as `admin.site.urls`, whose routes are a library's.
            _ if self.last_name(view.node) == "urls" => {}
            _ => {
                let handler = self.handler(router, &[view]);
                self.add_route(call, router, ANY_METHOD, path, handler);
            }
        }
        Some((Value::Routes(earlier.routes..earlier.routes), None))
    }

    /// The class that Rails means by `photos` or `admin/photos` in the modules of `router`.
    pub(super) fn controller_named(&mut self, router: &Router<'t>, written: &str) -> ExprId {
        let mut names: Vec<&str> = Vec::new();
        if !written.starts_with('/') {
            names.extend(router.modules.iter().map(Name::as_str));
        }
        let class = format!("{written}_controller");
        names.extend(class.split('/').filter(|name| !name.is_empty()));
        let mut named = ExprId::UNKNOWN;
        for (position, name) in names.into_iter().enumerate() {
            named = match position {
                0 => self.out.name(&camel_case(name), Space::Value),
                _ => self.out.member(named, &camel_case(name)),
            };
        }
        named
    }

    /// The controller that `given` names, in a string or as a class.
    pub(super) fn controller_in(&mut self, router: &Router<'t>, given: &Argument<'t>) -> ExprId {
        match given.literal() {
            Some(written) => self.controller_named(router, &written),
            None => self.expr_of(given.node),
        }
    }

    /// `namespace :admin`, `member` or `collection`
    pub(super) fn enter_block(
        &mut self,
        call: &Invocation<'t>,
        action: Action,
        router: &mut Router<'t>,
    ) {
        if action == Action::Namespace {
            let Some(name) = call.positional().next() else {
                return;
            };
            let path = call.option(&["path"]).unwrap_or(name);
            router.prefix = router.prefix.join(&path.text());
            let module = call.literal_option(&["module"]).or(name.literal());
            router.modules.extend(module.map(Name::from));
        } else if let Some((collection, member)) = router.resource.clone() {
            router.prefix = if action == Action::Member {
                member
            } else {
                collection
            };
        }
    }

    pub(super) fn root(
        &mut self,
        call: &Invocation<'t>,
        router: Router<'t>,
    ) -> Option<Outcome<'t>> {
        let target = call.option(&["to"]).or(call.positional().next())?;
        let handler = self.handler(&router, &[target]);
        self.add_route(call, &router, "GET", router.prefix.clone(), handler);
        Some((Value::Unknown, None))
    }

    /// `get "a", to: "b#c"`, `get "a" => "b#c"`, `get "b/c"` or, in a resource, `get :c`
    pub(super) fn add_conventional_routes(
        &mut self,
        call: &Invocation<'t>,
        router: &Router<'t>,
        mut methods: Vec<&'static str>,
    ) -> Option<Range<usize>> {
        let first = call.arguments.first()?;
        let (path, target) = match first.key {
            Some(path) => (Text::literal(path), Some(first)),
            None => (first.text(), call.option(&["to"])),
        };
        let path = path.without_optional_parts();
        let mut router = router.clone();
        match call.literal_option(&["on"]).as_deref() {
            Some("member") => self.enter_block(call, Action::Member, &mut router),
            Some("collection") => self.enter_block(call, Action::Collection, &mut router),
            _ => {}
        }
        if let Some(controller) = call.option(&["controller"]) {
            router.controller = Some(self.controller_in(&router, controller));
        }
        let handler = match target.or(call.option(&["action"])) {
            Some(target) => self.handler(&router, &[target]),
            None => self.handler_by_path(&router, &path.shown()),
        };
        if methods.is_empty() {
            methods.push(ANY_METHOD);
        }
        let first_route = self.routes.len();
        for method in methods {
            self.add_route(
                call,
                &router,
                method,
                router.prefix.join(&path),
                handler.clone(),
            );
        }
        Some(first_route..self.routes.len())
    }

    /// The action that `path` is named after, as `photos/search` or `search` in a resource is.
    fn handler_by_path(&mut self, router: &Router<'t>, path: &str) -> Handler<'t> {
        let names = path.trim_start_matches('/').replace('-', "_");
        let (controller, action) = names.rsplit_once('/').unwrap_or(("", &names));
        let class = match &router.controller {
            Some(class) if controller.is_empty() => *class,
            _ => self.controller_named(router, controller),
        };
        Handler::of(self.out.member(class, action))
    }

    /// `resources :photos`, `Route::resource('photos', C::class)` or `router.register("photos", C)`
    pub(super) fn resource(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        router: Router<'t>,
        resource: &Resource,
    ) -> Option<Outcome<'t>> {
        let first_route = self.routes.len();
        let mut names: Vec<_> = call.positional().map_while(Argument::literal).collect();
        let mut class = None;
        if framework.receiver != Receiver::Bare {
            names.truncate(1);
            let named = self.expr_of(call.positional().nth(1)?.node);
            class = Some(named);
            if framework.receiver == Receiver::Named {
                self.mount(
                    &router,
                    &Text::literal(names.first()?),
                    Included::expr(named),
                );
            }
        }
        let mut nested = None;
        for name in names {
            nested = Some(self.add_resource(call, &router, resource, &name, class));
        }
        Some((Value::Routes(first_route..self.routes.len()), nested))
    }

    /// Adds the routes of the resource `name`, and returns the router for those nested in it.
    fn add_resource(
        &mut self,
        call: &Invocation<'t>,
        router: &Router<'t>,
        resource: &Resource,
        name: &str,
        class: Option<ExprId>,
    ) -> Router<'t> {
        let mut inner = router.clone();
        if let Some(module) = call.literal_option(&["module"]) {
            inner.modules.push(module.into());
        }
        let own_name = name.rsplit(['.', '/']).next().unwrap_or(name);
        let controller = match resource.key {
            Some(_) => name.to_owned(),
            None => plural(name),
        };
        let controller = call.literal_option(&["controller"]).unwrap_or(controller);
        let class = class.unwrap_or_else(|| self.controller_named(&inner, &controller));

        // Laravel nests a resource in another as `photos.comments`.
        let mut written = String::new();
        let (parents, last) = name.rsplit_once('.').unwrap_or(("", name));
        for parent in parents.split_terminator('.') {
            written += &format!("{parent}/{{{}}}/", singular(parent).replace('-', "_"));
        }
        written += &call.literal_option(&["path"]).unwrap_or(last.to_owned());
        let collection = router.prefix.join(&Text::literal(&written));
        let one = singular(own_name).replace('-', "_");
        let key = call
            .literal_option(&["param"])
            .or(resource.key.map(str::to_owned));
        let parameter = match key.as_deref() {
            Some("") => format!("{{{one}}}"),
            Some(key) => format!("{{{key}}}"),
            None => String::new(),
        };

        let only = literals(call.option(&["only"]));
        let except = literals(call.option(&["except"])).unwrap_or_default();
        let basename = call.literal_option(&["basename"]).unwrap_or(one.clone());
        for (action, method, rest) in resource.routes {
            let is_named = |names: &Vec<String>| names.iter().any(|name| name == action);
            if !only.as_ref().is_none_or(is_named) || is_named(&except) {
                continue;
            }
            let mut handler = Handler::default();
            let mut route_name = format!("{name}.{action}");
            if *method == ANY_METHOD {
                self.add_view(&mut handler, class);
                route_name = format!("{basename}-{action}");
            } else {
                handler.candidates.push(self.out.member(class, action));
            }
            let position = self.routes.len();
            let path = collection.join(&Text::literal(&rest.replace('*', &parameter)));
            self.add_route(call, router, method, path, handler);
            if let Some(route) = self.routes.get_mut(position) {
                route.name = route_name.into();
            }
        }

        let member = collection.join(&Text::literal(&parameter));
        inner.prefix = match key {
            Some(key) => collection.join(&Text::literal(&format!("{{{one}_{key}}}"))),
            None => collection.clone(),
        };
        inner.controller = Some(class);
        inner.resource = Some((collection, member));
        inner
    }

    /// `@action(detail=True)` on the method `decorated`. Its class is mounted where it is registered.
    pub(super) fn view_action(&mut self, call: &Invocation<'t>, decorated: Owner) -> Option<()> {
        let method = self.out.symbols.get(decorated)?.name.to_string();
        let class = self
            .out
            .symbols
            .places
            .get(decorated.0 as usize - 1)?
            .parent;
        let is_detail = call
            .option(&["detail"])
            .or(call.positional().next())?
            .node
            .text()
            == "True";
        let own_path = call.literal_option(&["url_path"]).unwrap_or(method.clone());
        let member = if is_detail { "{pk}/" } else { "" };
        let path = Text::literal(&format!("{member}{}/", path_of_regex(&own_path)));
        let name = call
            .literal_option(&["url_name"])
            .unwrap_or(method.replace('_', "-"));
        let router = Router::on(Base::Other(vec![self.symbol_expr(class)]));
        let handler = Handler::of(self.symbol_expr(decorated));
        let first = self.routes.len();
        for verb in call
            .option(&["methods"])
            .map_or(vec!["GET"], Argument::methods)
        {
            self.add_route(call, &router, verb, path.clone(), handler.clone());
        }
        for route in &mut self.routes[first..] {
            route.name = format!("-{name}").into();
        }
        Some(())
    }

    /// Reads `->only(…)` and `->except(…)` on the `routes` of a resource.
    pub(super) fn narrow_resource(
        &mut self,
        call: &Invocation<'t>,
        routes: Range<usize>,
    ) -> Value<'t> {
        let keeps_named = match call.name.text() {
            "only" => true,
            "except" => false,
            _ => return Value::Routes(routes),
        };
        let given = call.positional().flat_map(Argument::each);
        let actions: Vec<_> = given.filter_map(Argument::literal).collect();
        self.replace_routes(routes, |route| {
            let action = route.name.rsplit('.').next().unwrap_or_default();
            let is_named = actions.iter().any(|named| named == action);
            if is_named == keeps_named {
                vec![route]
            } else {
                Vec::new()
            }
        })
    }
}

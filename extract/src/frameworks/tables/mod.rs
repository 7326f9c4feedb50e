//! What is known of each framework.

mod clients;
mod servers;

pub(super) use clients::{CLIENTS, Clients, VERB_SUFFIXES, is_client_name, is_wrapper_name};
pub(super) use servers::{CONTROLLERS, FRAMEWORKS};

use super::values::Text;

/// The names of the arguments that give a route's parts, in one framework or another.
pub(super) const PATH_KEYS: [&str; 4] = ["path", "rule", "route", "pattern"];
pub(super) const PREFIX_KEYS: [&str; 2] = ["prefix", "url_prefix"];
pub(super) const HANDLER_KEYS: [&str; 5] = ["view_func", "view", "handler", "uses", "endpoint"];
pub(super) const CHILD_KEYS: [&str; 3] = ["router", "blueprint", "app"];
pub(super) const BASE_KEYS: [&str; 4] = ["baseURL", "baseUrl", "base_url", "prefixUrl"];
pub(super) const METHOD_KEYS: [&str; 3] = ["methods", "method", "via"];

/// The methods that a framework calls on a class which is given as a handler.
#[rustfmt::skip]
pub(super) const METHODS_OF_VIEWS: [&str; 19] = [
    "dispatch", "dispatch_request", "get", "post", "put", "patch", "delete", "get_queryset",
    "get_object", "get_context_data", "form_valid", "list", "create", "retrieve", "update",
    "partial_update", "destroy", "perform_create", "perform_update",
];
/// The methods by which an object that is given as a handler is called.
pub(super) const CALL_METHODS: [&str; 2] = ["__invoke", "ServeHTTP"];

/// Whether a variable of this name is likely to hold a router.
pub(super) fn is_router_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let endings = ["app", "router", "routes", "server"];
    endings.iter().any(|ending| name.ends_with(ending))
}

/// A framework in which calls add routes.
pub(super) struct Framework {
    pub language: &'static str,
    /// It is used in a file that has one of these in its text or its path.
    pub markers: &'static [&'static str],
    pub receiver: Receiver,
    /// A parameter whose type has one of these in its name is a router.
    pub router_types: &'static [&'static str],
    /// Whether `/users` and `/users/` are two paths.
    pub keeps_last_slash: bool,
    /// The methods of a route that names none.
    pub default_method: &'static str,
    /// Whether parentheses in a path mark what may be left out.
    pub has_optional_parts: bool,
    /// The end of the path of a file whose routes are served under a prefix, and that prefix.
    pub prefixed_file: Option<(&'static str, &'static str)>,
    pub calls: &'static [(&'static str, Action)],
}

impl Framework {
    /// A `path` that is written for this framework, without what makes no difference to it.
    pub fn own_path<'t>(&self, path: Text<'t>) -> Text<'t> {
        if self.has_optional_parts {
            path.without_optional_parts()
        } else if self.keeps_last_slash {
            path
        } else {
            path.without_last_slash()
        }
    }

    /// Whether a call that adds a route gives that route, and not its router.
    pub fn gives_routes(&self) -> bool {
        let mut actions = self.calls.iter().map(|(_, action)| action);
        actions.any(|action| matches!(action, Action::Methods | Action::Name))
    }
}

/// What a framework's calls are made on, if that is not known to be a router.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Receiver {
    /// Anything, because the calls are like no others.
    Any,
    /// Anything that is given a path, and is not named like a client.
    WithPath,
    /// Anything, if the call decorates its handler.
    Decorator,
    /// What is named like a router, or anything else that is given a closure.
    Named,
    /// The class of this name.
    Facade(&'static str),
    /// Nothing. Blocks and lists around the call say where it belongs.
    Bare,
}

/// What a call does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// `Router(prefix="/a")`
    MakesRouter,
    /// `router.get("/a", handler)`, with the method in its name.
    Verb(&'static str),
    /// `router.route("/a", handler)`, with the methods anywhere among the arguments.
    Route,
    /// `router.Group("/a")`, which gives a router, and may hand it to a closure.
    Group,
    /// `router.route("/a")`, which gives a router that takes only handlers.
    Path,
    /// `router.use("/a", other)`
    Mount,
    /// The same, where the prefix takes the place of the other's own.
    Remount,
    /// `app.setGlobalPrefix("api")`, for the controllers of this framework.
    GlobalPrefix(&'static str),
    /// `include("shop.urls")`, or `StripPrefix("/a", other)`.
    Include,
    /// `.Methods("GET")`, before or after the route.
    Methods,
    /// `.name("a")`, which names a route or starts the names in a group.
    Name,
    /// `.controller(A::class)`
    Controller,
    /// `get(handler)`, which gives the handler with its method.
    Handler(&'static str),
    /// `path("a/", view)`, which is a route or a mount. `true` if the path is a regular expression.
    Pattern(bool),
    /// `resources :photos`
    Resource(&'static Resource),
    /// `namespace :admin`, which is both a prefix and a module.
    Namespace,
    /// `member do … end`
    Member,
    /// `collection do … end`
    Collection,
    /// `require 'admin.php'`, whose routes join the group around it.
    Require,
    /// `@action(detail=True)`, on a method of a view set.
    Extra,
    /// `root "pages#home"`
    Root,
}

/// The routes that one call makes for a kind of thing.
#[derive(PartialEq, Eq)]
pub(super) struct Resource {
    /// The name of the parameter that picks one. Empty if that is the singular of the resource's
    /// name, and `None` if there is only one such thing.
    pub key: Option<&'static str>,
    /// The handler's name, the method, and the path, in which `*` stands for the parameter.
    pub routes: &'static [(&'static str, &'static str, &'static str)],
}

/// A framework in which annotations on a class and its methods make routes.
pub(super) struct Controllers {
    pub name: &'static str,
    pub languages: &'static [&'static str],
    pub markers: &'static [&'static str],
    /// On a class, this gives the prefix.
    pub prefix: &'static str,
    /// Whether only a class with that annotation has routes.
    pub needs_prefix: bool,
    /// A method's annotation is one of these two around the name of an HTTP method.
    pub verb_affixes: (&'static str, &'static str),
    /// On a method, this gives a path, and perhaps methods.
    pub mapping: &'static str,
    /// The methods of a class with this annotation make requests, and are no routes.
    pub client: &'static str,
    /// The path of a method for which nothing gives one.
    pub default_path: &'static str,
    /// Whether a method's path that starts with a slash leaves out the prefix.
    pub has_absolute_paths: bool,
}

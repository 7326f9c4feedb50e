//! What a file declares of HTTP routes. `T` is an expression: a draft at first, and then a term.

use graph::Name;
use graph::routes::{is_literal, path_segments};
use serde::{Deserialize, Serialize};

/// Starts the specifier of a router that a framework has one of, and that no code defines.
pub(crate) const GLOBAL_ROUTER: &str = "\0router:";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Routing<T> {
    Route(RouteFacts<T>),
    Mount(MountFacts<T>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RouteFacts<T> {
    /// The id of its symbol.
    pub id: Name,
    pub method: Name,
    /// What may stand for its router. The first that is known counts.
    pub router: Vec<T>,
    /// What it adds to the prefixes of that router.
    pub path: T,
    /// What may be its handler, the likeliest first.
    pub handlers: Vec<T>,
}

/// That the routes of `child` are served under `prefix` of `router`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct MountFacts<T> {
    pub router: Vec<T>,
    pub prefix: T,
    /// A router, or a function or module that holds routes.
    pub child: T,
    /// Whether the child's own prefix is dropped, as in Flask.
    pub replaces_prefix: bool,
}

impl<T> Routing<T> {
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Routing<U> {
        let each = |all: Vec<T>| all.into_iter().map(&convert).collect();
        match self {
            Self::Route(route) => Routing::Route(RouteFacts {
                id: route.id,
                method: route.method,
                router: each(route.router),
                path: convert(route.path),
                handlers: each(route.handlers),
            }),
            Self::Mount(mount) => Routing::Mount(MountFacts {
                router: each(mount.router),
                prefix: convert(mount.prefix),
                child: convert(mount.child),
                replaces_prefix: mount.replaces_prefix,
            }),
        }
    }
}

/// What a route with this own `path` is filed under: a segment that each of its URLs has, or nothing.
pub(crate) fn filing_segment(path: &str) -> String {
    let mut segments = path_segments(path).into_iter();
    let last_literal = segments.rfind(|segment| is_literal(segment));
    last_literal.unwrap_or_default().to_ascii_lowercase()
}

/// What a mount of the Python module `dotted` is filed under. A project may have hundreds of such
/// mounts, and this spares resolving them all for each route.
pub(crate) fn filing_module(dotted: &str) -> &str {
    match dotted.rmatch_indices('.').nth(1) {
        Some((position, _)) => &dotted[position + 1..],
        None => dotted,
    }
}

/// The last part of a route's name, without its namespace or blueprint.
pub(crate) fn filing_name(name: &str) -> &str {
    name.rsplit([':', '.']).next().unwrap_or_default()
}

/// `path` with the tokens of ASP.NET filled in, given the names of a controller and its method.
pub(crate) fn with_tokens(path: &str, class: &str, method: &str) -> String {
    let controller = class.strip_suffix("Controller").unwrap_or(class);
    let action = method.strip_suffix("Async").unwrap_or(method);
    path.replace("[controller]", controller)
        .replace("[action]", action)
}

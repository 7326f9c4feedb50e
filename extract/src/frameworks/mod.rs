//! Finds a file's routes and HTTP requests, once its language's walker has been over it.
//!
//! `shapes` gives each language's syntax one form, and `tables` says what frameworks mean by it.
//! The [`Reader`] goes through the file, and follows strings and routers through its variables.
//! What a name means in the end is left to the linker.

mod annotations;
mod calls;
mod conventions;
mod file_routes;
mod handlers;
mod mounts;
mod names;
mod output;
mod requests;
mod route_calls;
mod shapes;
mod tables;
mod values;
mod walk;

use std::cell::OnceCell;

use graph::Name;
use graph::naming::is_test_path;
use rustc_hash::FxHashMap;

use crate::builder::{Builder, Owner, Walked};
use crate::facts::ExprId;
use crate::syntax::Node;
use shapes::ShapeOf;
use tables::{CLIENTS, CONTROLLERS, Clients, Controllers, FRAMEWORKS, Framework};
use values::{Base, Included, Router, Text, Value};

struct Reader<'t, 'b> {
    out: &'b mut Builder,
    /// Files of one family can mount each other's routers.
    family: &'static str,
    shape_of: ShapeOf,
    frameworks: Vec<&'static Framework>,
    controllers: Option<&'static Controllers>,
    clients: &'static Clients,
    is_test: bool,
    /// Whether the file uses a library that mocks servers.
    has_mocks: bool,
    /// It is made when the first name is looked up.
    walked: OnceCell<Walked>,
    /// The file's scope comes first.
    scopes: Vec<Scope<'t>>,
    /// The router of the group that is being read, in frameworks whose calls name none.
    group: Option<Router<'t>>,
    controller: Option<Controller<'t>>,
    routers: Vec<OwnRouter<'t>>,
    routes: Vec<FoundRoute<'t>>,
    mounts: Vec<FoundMount<'t>>,
}

#[derive(Default)]
struct Scope<'t> {
    names: FxHashMap<&'t str, Value<'t>>,
    is_function: bool,
    /// Whether it is a test that sets up routes of its own. Its requests are for those.
    has_own_routes: bool,
}

/// The class whose methods are being read.
#[derive(Clone)]
struct Controller<'t> {
    owner: Owner,
    prefix: Option<Text<'t>>,
    is_client: bool,
    /// Whether it has no base that could give it a prefix.
    has_no_own_base: bool,
}

/// A router that the file makes.
struct OwnRouter<'t> {
    prefix: Text<'t>,
    /// The variable, function or file through which other files reach it.
    holder: Owner,
    /// Whether `holder` is a variable that holds nothing else.
    is_variable: bool,
    is_mounted: bool,
}

#[derive(Clone)]
struct FoundRoute<'t> {
    base: Base,
    method: &'static str,
    /// What follows the prefix of `base`.
    path: Text<'t>,
    /// What its name has before `path`.
    shown_prefix: String,
    /// Where it starts and ends.
    span: (Node<'t>, Node<'t>),
    handler: Handler<'t>,
    /// The name that its URL can be made from.
    name: Name,
    /// What the groups around it put before that name.
    name_prefix: String,
}

impl<'t> FoundRoute<'t> {
    /// A route with no name.
    fn new(
        base: Base,
        method: &'static str,
        path: Text<'t>,
        span: (Node<'t>, Node<'t>),
        handler: Handler<'t>,
    ) -> Self {
        Self {
            base,
            method,
            path,
            shown_prefix: String::new(),
            span,
            handler,
            name: Name::default(),
            name_prefix: String::new(),
        }
    }
}

/// What a route runs.
#[derive(Clone, Default)]
struct Handler<'t> {
    /// What may be the handler, the likeliest first.
    candidates: Vec<ExprId>,
    /// What else it calls, such as the methods of a class that is a view.
    called: Vec<ExprId>,
    /// The functions that are written in the route itself.
    closures: Vec<Node<'t>>,
    /// Whether it is a class, which has a method for each HTTP method that it takes.
    is_view: bool,
    /// Its name, if a string has that. The walker has then noted no use of it.
    name_in_string: Option<Name>,
}

impl Handler<'_> {
    fn of(function: ExprId) -> Self {
        Self {
            candidates: vec![function],
            ..Self::default()
        }
    }
}

/// How many routes and mounts had been found at some point.
#[derive(Clone, Copy)]
struct Progress {
    routes: usize,
    mounts: usize,
}

struct FoundMount<'t> {
    base: Base,
    prefix: Text<'t>,
    child: Included,
    replaces_prefix: bool,
}

/// Adds the routes and requests under `root` to `out`.
pub(crate) fn read(language: &str, family: &'static str, root: Node<'_>, out: &mut Builder) {
    let Some(shape_of) = shapes::shapes_of(language) else {
        return;
    };
    let mut clients = CLIENTS.iter();
    let Some(clients) = clients.find(|clients| clients.languages.contains(&language)) else {
        return;
    };
    let path = out.path.clone();
    let is_marked = |markers: &[&str]| {
        let mut markers = markers.iter();
        markers.any(|marker| root.text().contains(marker) || path.contains(marker))
    };
    let mut frameworks = FRAMEWORKS.to_vec();
    frameworks.retain(|framework| framework.language == language && is_marked(framework.markers));
    let mut controllers = CONTROLLERS.into_iter();
    let controllers =
        controllers.find(|table| table.languages.contains(&language) && is_marked(table.markers));
    let has_signs = !frameworks.is_empty() || controllers.is_some() || is_marked(clients.markers);
    let mut reader = Reader {
        out,
        family,
        shape_of,
        frameworks,
        controllers,
        clients,
        is_test: is_test_path(&path),
        has_mocks: is_marked(clients.mock_markers),
        walked: OnceCell::new(),
        scopes: vec![Scope::default()],
        group: None,
        controller: None,
        routers: Vec::new(),
        routes: Vec::new(),
        mounts: Vec::new(),
    };
    if has_signs {
        reader.value_of(root);
    }
    if language == "javascript" {
        reader.read_file_routes(root);
    }
    reader.finish();
}

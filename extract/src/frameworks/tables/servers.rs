//! The frameworks that serve routes.

use graph::routes::ANY_METHOD;

use super::Action::{
    Collection, Controller, GlobalPrefix, Group, Handler, Include, MakesRouter, Member, Methods,
    Mount, Name, Namespace, Path, Pattern, Remount, Root, Route, Verb,
};
use super::{Action, Controllers, Framework, Receiver, Resource};

/// The first that knows a call decides what it does.
pub(in crate::frameworks) static FRAMEWORKS: [&Framework; 13] = [
    &FLASK,
    &FASTAPI,
    &DJANGO,
    &DJANGO_REST,
    &EXPRESS,
    &GIN,
    &CHI,
    &GORILLA,
    &NET_HTTP,
    &ASP_NET,
    &AXUM,
    &LARAVEL,
    &RAILS,
];

const USUAL: Framework = Framework {
    language: "",
    markers: &[],
    receiver: Receiver::WithPath,
    router_types: &[],
    keeps_last_slash: false,
    default_method: ANY_METHOD,
    has_optional_parts: false,
    prefixed_file: None,
    calls: &[],
};

static FLASK: Framework = Framework {
    language: "python",
    markers: &["flask", ".route(", "quart"],
    receiver: Receiver::Decorator,
    keeps_last_slash: true,
    default_method: "GET",
    calls: &[
        ("Flask", MakesRouter),
        ("Quart", MakesRouter),
        ("Blueprint", MakesRouter),
        ("route", Route),
        ("add_url_rule", Route),
        ("register_blueprint", Remount),
    ],
    ..USUAL
};

/// Flask has the same five decorators, and a file that imports its router names neither.
static FASTAPI: Framework = Framework {
    language: "python",
    markers: &["fastapi", "flask", "\n@"],
    receiver: Receiver::Decorator,
    keeps_last_slash: true,
    default_method: "GET",
    calls: &[
        ("FastAPI", MakesRouter),
        ("APIRouter", MakesRouter),
        ("get", Verb("GET")),
        ("post", Verb("POST")),
        ("put", Verb("PUT")),
        ("patch", Verb("PATCH")),
        ("delete", Verb("DELETE")),
        ("head", Verb("HEAD")),
        ("options", Verb("OPTIONS")),
        ("websocket", Verb("GET")),
        ("api_route", Route),
        ("add_api_route", Route),
        ("include_router", Mount),
        ("mount", Mount),
    ],
    ..USUAL
};

static DJANGO: Framework = Framework {
    language: "python",
    markers: &["urlpatterns", "get_urls"],
    receiver: Receiver::Bare,
    keeps_last_slash: true,
    calls: &[
        ("path", Pattern(false)),
        ("re_path", Pattern(true)),
        ("url", Pattern(true)),
        ("include", Include),
    ],
    ..USUAL
};

static DJANGO_REST: Framework = Framework {
    language: "python",
    markers: &["DefaultRouter", "SimpleRouter", "@action("],
    receiver: Receiver::Named,
    keeps_last_slash: true,
    calls: &[
        ("DefaultRouter", MakesRouter),
        ("SimpleRouter", MakesRouter),
        ("action", Action::Extra),
        ("register", Action::Resource(&VIEW_SET)),
    ],
    ..USUAL
};

/// Which methods a view set has depends on its bases, so each of its paths takes any.
static VIEW_SET: Resource = Resource {
    key: Some("pk"),
    routes: &[("list", ANY_METHOD, "/"), ("detail", ANY_METHOD, "*/")],
};

static EXPRESS: Framework = Framework {
    language: "javascript",
    markers: &["express", "Router", "router.", "app.", "server."],
    receiver: Receiver::Named,
    router_types: &["Express", "Application"],
    calls: &[
        ("express", MakesRouter),
        ("Router", MakesRouter),
        ("get", Verb("GET")),
        ("post", Verb("POST")),
        ("put", Verb("PUT")),
        ("patch", Verb("PATCH")),
        ("delete", Verb("DELETE")),
        ("head", Verb("HEAD")),
        ("options", Verb("OPTIONS")),
        ("all", Verb(ANY_METHOD)),
        ("route", Path),
        ("use", Mount),
        ("setGlobalPrefix", GlobalPrefix(NEST.name)),
    ],
    ..USUAL
};

static GIN: Framework = Framework {
    language: "go",
    markers: &["gin-gonic/gin", "labstack/echo"],
    router_types: &[
        "gin.Engine",
        "gin.RouterGroup",
        "gin.IRoute",
        "echo.Echo",
        "echo.Group",
    ],
    keeps_last_slash: true,
    calls: &[
        ("gin.Default", MakesRouter),
        ("gin.New", MakesRouter),
        ("echo.New", MakesRouter),
        ("GET", Verb("GET")),
        ("POST", Verb("POST")),
        ("PUT", Verb("PUT")),
        ("PATCH", Verb("PATCH")),
        ("DELETE", Verb("DELETE")),
        ("HEAD", Verb("HEAD")),
        ("OPTIONS", Verb("OPTIONS")),
        ("Any", Verb(ANY_METHOD)),
        ("Handle", Route),
        ("Group", Group),
    ],
    ..USUAL
};

static CHI: Framework = Framework {
    language: "go",
    markers: &["go-chi/chi"],
    router_types: &["chi.Router", "chi.Mux"],
    calls: &[
        ("NewRouter", MakesRouter),
        ("NewMux", MakesRouter),
        ("Get", Verb("GET")),
        ("Post", Verb("POST")),
        ("Put", Verb("PUT")),
        ("Patch", Verb("PATCH")),
        ("Delete", Verb("DELETE")),
        ("Head", Verb("HEAD")),
        ("Options", Verb("OPTIONS")),
        ("Method", Route),
        ("MethodFunc", Route),
        ("Handle", Route),
        ("HandleFunc", Route),
        ("Route", Group),
        ("Group", Group),
        ("Mount", Mount),
    ],
    ..USUAL
};

static GORILLA: Framework = Framework {
    language: "go",
    markers: &["gorilla/mux"],
    router_types: &["mux.Router"],
    keeps_last_slash: true,
    calls: &[
        ("NewRouter", MakesRouter),
        ("PathPrefix", Group),
        ("Path", Path),
        ("Handle", Route),
        ("HandleFunc", Route),
        ("Handler", Route),
        ("HandlerFunc", Route),
        ("Methods", Methods),
    ],
    ..USUAL
};

static NET_HTTP: Framework = Framework {
    language: "go",
    markers: &["\"net/http\""],
    router_types: &["http.ServeMux"],
    keeps_last_slash: true,
    calls: &[
        ("NewServeMux", MakesRouter),
        ("Handle", Route),
        ("HandleFunc", Route),
        ("StripPrefix", Include),
    ],
    ..USUAL
};

static ASP_NET: Framework = Framework {
    language: "csharp",
    markers: &[".Map"],
    receiver: Receiver::Any,
    router_types: &[
        "IEndpointRouteBuilder",
        "RouteGroupBuilder",
        "WebApplication",
    ],
    calls: &[
        ("MapGet", Verb("GET")),
        ("MapPost", Verb("POST")),
        ("MapPut", Verb("PUT")),
        ("MapPatch", Verb("PATCH")),
        ("MapDelete", Verb("DELETE")),
        ("MapMethods", Route),
        ("MapGroup", Group),
    ],
    ..USUAL
};

static AXUM: Framework = Framework {
    language: "rust",
    markers: &["axum", "Router::new"],
    calls: &[
        ("Router", MakesRouter),
        ("route", Route),
        ("nest", Mount),
        ("merge", Mount),
        ("get", Handler("GET")),
        ("post", Handler("POST")),
        ("put", Handler("PUT")),
        ("patch", Handler("PATCH")),
        ("delete", Handler("DELETE")),
        ("head", Handler("HEAD")),
        ("options", Handler("OPTIONS")),
        ("any", Handler(ANY_METHOD)),
    ],
    ..USUAL
};

static LARAVEL: Framework = Framework {
    language: "php",
    markers: &["Route::"],
    receiver: Receiver::Facade("Route"),
    prefixed_file: Some(("routes/api.php", "api")),
    calls: &[
        ("get", Verb("GET")),
        ("post", Verb("POST")),
        ("put", Verb("PUT")),
        ("patch", Verb("PATCH")),
        ("delete", Verb("DELETE")),
        ("options", Verb("OPTIONS")),
        ("any", Verb(ANY_METHOD)),
        ("view", Verb("GET")),
        ("match", Route),
        ("prefix", Group),
        ("require", Action::Require),
        ("require_once", Action::Require),
        ("group", Group),
        ("name", Name),
        ("as", Name),
        ("controller", Controller),
        ("resource", Action::Resource(&LARAVEL_RESOURCE)),
        ("apiResource", Action::Resource(&LARAVEL_API_RESOURCE)),
    ],
    ..USUAL
};

static LARAVEL_RESOURCE: Resource = Resource {
    key: Some(""),
    routes: &[
        ("index", "GET", ""),
        ("create", "GET", "create"),
        ("store", "POST", ""),
        ("show", "GET", "*"),
        ("edit", "GET", "*/edit"),
        ("update", "PUT", "*"),
        ("update", "PATCH", "*"),
        ("destroy", "DELETE", "*"),
    ],
};

static LARAVEL_API_RESOURCE: Resource = Resource {
    key: Some(""),
    routes: &[
        ("index", "GET", ""),
        ("store", "POST", ""),
        ("show", "GET", "*"),
        ("update", "PUT", "*"),
        ("update", "PATCH", "*"),
        ("destroy", "DELETE", "*"),
    ],
};

static RAILS: Framework = Framework {
    language: "ruby",
    markers: &["routes.draw", "config/routes/"],
    has_optional_parts: true,
    receiver: Receiver::Bare,
    calls: &[
        ("get", Verb("GET")),
        ("post", Verb("POST")),
        ("put", Verb("PUT")),
        ("patch", Verb("PATCH")),
        ("delete", Verb("DELETE")),
        ("options", Verb("OPTIONS")),
        ("match", Route),
        ("root", Root),
        ("scope", Group),
        ("namespace", Namespace),
        ("controller", Controller),
        ("member", Member),
        ("collection", Collection),
        ("resources", Action::Resource(&RAILS_RESOURCES)),
        ("resource", Action::Resource(&RAILS_RESOURCE)),
    ],
    ..USUAL
};

static RAILS_ROUTES: [(&str, &str, &str); 8] = [
    ("index", "GET", ""),
    ("new", "GET", "new"),
    ("create", "POST", ""),
    ("show", "GET", "*"),
    ("edit", "GET", "*/edit"),
    ("update", "PATCH", "*"),
    ("update", "PUT", "*"),
    ("destroy", "DELETE", "*"),
];

static RAILS_RESOURCES: Resource = Resource {
    key: Some("id"),
    routes: &RAILS_ROUTES,
};

/// A single resource has no index.
static RAILS_RESOURCE: Resource = Resource {
    key: None,
    routes: RAILS_ROUTES.split_at(1).1,
};

pub(in crate::frameworks) static CONTROLLERS: [&Controllers; 3] = [&SPRING, &NEST, &ASP_NET_MVC];

static SPRING: Controllers = Controllers {
    name: "spring",
    languages: &["java", "kotlin"],
    markers: &["Mapping"],
    prefix: "RequestMapping",
    needs_prefix: false,
    verb_affixes: ("", "Mapping"),
    mapping: "RequestMapping",
    client: "FeignClient",
    default_path: "",
    has_absolute_paths: false,
};

static NEST: Controllers = Controllers {
    name: "nest",
    languages: &["javascript"],
    markers: &["@Controller"],
    prefix: "Controller",
    needs_prefix: true,
    verb_affixes: ("", ""),
    mapping: "",
    client: "",
    default_path: "",
    has_absolute_paths: false,
};

static ASP_NET_MVC: Controllers = Controllers {
    name: "asp.net",
    languages: &["csharp"],
    markers: &["[Http", "Route("],
    prefix: "Route",
    needs_prefix: false,
    verb_affixes: ("Http", ""),
    mapping: "Route",
    client: "",
    default_path: "[controller]/[action]",
    has_absolute_paths: true,
};

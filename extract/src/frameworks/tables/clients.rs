//! The libraries that make requests.

/// What makes requests in one language.
pub(in crate::frameworks) struct Clients {
    pub languages: &'static [&'static str],
    /// A file with none of these makes no request, and has no constant that a URL could use.
    pub markers: &'static [&'static str],
    /// Modules and classes whose functions make requests.
    pub libraries: &'static [&'static str],
    /// What makes a client, when it is called.
    pub makers: &'static [&'static str],
    /// Functions that make a request, which is a `GET` unless an argument says otherwise.
    pub functions: &'static [&'static str],
    /// The same for a client's methods.
    pub methods: &'static [&'static str],
    /// Functions whose request is always a `GET`.
    pub getters: &'static [&'static str],
    /// A file with one of these mocks a server with calls that look like requests.
    pub mock_markers: &'static [&'static str],
    /// Functions that take the method and then the URL, each with the position of the method.
    pub with_method: &'static [(&'static str, usize)],
    /// Functions that make a URL from the name of a route.
    pub reversers: &'static [&'static str],
    /// How the names of the functions end that a framework generates to give URLs.
    pub url_endings: &'static [&'static str],
    /// Whether tests call `get` and its like on nothing, or on the test itself.
    pub tests_are_clients: bool,
}

const USUAL: Clients = Clients {
    languages: &[],
    markers: &[],
    libraries: &[],
    makers: &[],
    functions: &[],
    methods: &[],
    getters: &[],
    mock_markers: &[],
    with_method: &[],
    reversers: &[],
    url_endings: &[],
    tests_are_clients: false,
};

pub(in crate::frameworks) static CLIENTS: [Clients; 8] = [
    Clients {
        languages: &["python"],
        markers: &[
            "\"/",
            "'/",
            "client.",
            "requests.",
            "httpx",
            "reverse",
            "url_for",
            "PREFIX",
        ],
        libraries: &["requests", "httpx"],
        makers: &[
            "TestClient",
            "APIClient",
            "AsyncClient",
            "httpx.Client",
            "requests.Session",
            "ClientSession",
            "test_client",
        ],
        functions: &["urlopen"],
        with_method: &[("request", 0), ("stream", 0)],
        reversers: &["reverse", "reverse_lazy", "url_for", "url_path_for"],
        ..USUAL
    },
    Clients {
        languages: &["javascript"],
        markers: &[
            "\"/", "'/", "`/", "}/", "etch(", "etch<", "axios", "ttp", "api.", "PREFIX",
        ],
        libraries: &["axios", "ky", "got", "superagent"],
        makers: &[
            "axios.create",
            "ky.create",
            "ky.extend",
            "got.extend",
            "supertest",
            "request",
            "agent",
        ],
        functions: &[
            "fetch", "$fetch", "useFetch", "ofetch", "axios", "ky", "got",
        ],
        methods: &["request"],
        getters: &["useSWR", "useSWRImmutable", "EventSource"],
        mock_markers: &["'msw", "\"msw"],
        with_method: &[("open", 0)],
        ..USUAL
    },
    Clients {
        languages: &["go"],
        markers: &["\"/", "\"net/http"],
        libraries: &["http", "httptest"],
        with_method: &[("NewRequest", 0), ("NewRequestWithContext", 1)],
        ..USUAL
    },
    Clients {
        languages: &["java", "kotlin"],
        markers: &["\"/", "RestTemplate", "MockMvc", "PREFIX"],
        libraries: &["MockMvcRequestBuilders", "mockMvc", "restTemplate"],
        makers: &["HttpRequest.newBuilder"],
        methods: &["exchange", "uri"],
        tests_are_clients: true,
        ..USUAL
    },
    Clients {
        languages: &["csharp"],
        markers: &["\"/", "\"api/", "Async(", "Async<"],
        makers: &["HttpClient", "CreateClient"],
        with_method: &[("HttpRequestMessage", 0)],
        ..USUAL
    },
    Clients {
        languages: &["rust"],
        markers: &["\"/", "reqwest"],
        libraries: &["reqwest", "Request"],
        makers: &["Request.builder", "reqwest.Client"],
        methods: &["uri"],
        with_method: &[("method", 0), ("request", 0)],
        ..USUAL
    },
    Clients {
        languages: &["php"],
        markers: &[
            "\"/",
            "'/",
            "api/",
            "route(",
            "Http::",
            "$this->get",
            "$this->post",
        ],
        libraries: &["Http"],
        with_method: &[("request", 0), ("json", 0), ("call", 0)],
        reversers: &["route", "to_route"],
        tests_are_clients: true,
        ..USUAL
    },
    Clients {
        languages: &["ruby"],
        markers: &["\"/", "'/", "_path", "_url"],
        libraries: &["Faraday", "HTTParty", "RestClient"],
        functions: &["visit"],
        url_endings: &["_path", "_url"],
        tests_are_clients: true,
        ..USUAL
    },
];

/// What may follow the HTTP method in the name of a client's function.
pub(in crate::frameworks) const VERB_SUFFIXES: [&str; 15] = [
    "",
    "Async",
    "AsJsonAsync",
    "FromJsonAsync",
    "StringAsync",
    "StreamAsync",
    "ByteArrayAsync",
    "ForObject",
    "ForEntity",
    "ForLocation",
    "Form",
    "Json",
    "JSON",
    "_json",
    "As",
];

/// Whether a variable of this name is likely to hold an HTTP client.
pub(in crate::frameworks) fn is_client_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let endings = ["client", "http", "api", "axios", "template", "request"];
    endings.iter().any(|ending| name.ends_with(ending))
}

/// Whether a function of this name is likely to make a request for the URL that it is given.
pub(in crate::frameworks) fn is_wrapper_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words = ["fetch", "request", "api", "http"];
    words
        .iter()
        .any(|word| name.starts_with(word) || name.ends_with(word))
}

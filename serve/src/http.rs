//! The HTTP server.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use query::{
    Action, CommandEntry, Envelope, Keeper, Phase, Progress, Service, Unavailable, json_line,
};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Map, Value};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use ui::{Activity, Pages};

use crate::catalog::{Catalog, operation_named};
use crate::mcp::{Handler, Source, Style};
use crate::metrics::Metrics;
use crate::signal::shutdown_signal;
use crate::{guard, openapi, pages};

const LARGEST_HEAD: usize = 64 << 10;
const LARGEST_BODY: usize = 64 << 10;
/// JSON can take six bytes for each byte of a question.
const LARGEST_BODY_WITH_QUESTION: usize = 8 * query::LONGEST_QUESTION;
const MOST_CONNECTIONS: usize = 512;
const HEAD_TIMEOUT: Duration = Duration::from_secs(30);
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than a model may take by default.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(150);
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

struct Shared {
    catalog: Arc<dyn Catalog>,
    service: Service,
    metrics: Arc<Metrics>,
    activity: Arc<Activity>,
    token: Option<String>,
}

/// The pages show how far a heal has come, and the metrics count those that are over.
struct Observers(Arc<Activity>, Arc<Metrics>);

impl Progress for Observers {
    fn begin(&self, phase: Phase, steps: usize) {
        self.0.begin(phase, steps);
    }

    fn advance_by(&self, steps: usize) {
        self.0.advance_by(steps);
    }

    fn healed(&self, name: &str, action: Option<Action>, took: Duration) {
        self.1.healed(name, action, took);
    }
}

/// A server that has its address.
pub struct Server {
    listener: TcpListener,
    shared: Arc<Shared>,
    _keeper: Keeper,
}

impl Server {
    /// Listens on `address`, which must be loopback unless the settings have a token.
    pub async fn bind(
        address: SocketAddr,
        catalog: Arc<dyn Catalog>,
        service: Service,
    ) -> Result<Self, Unavailable> {
        let token = service
            .settings()
            .serve_token
            .as_ref()
            .map(|token| token.reveal().to_owned());
        if token.is_none() && !address.ip().is_loopback() {
            return Err(Unavailable::usage(
                format!("{address} can be reached from other machines, so it needs a bearer token"),
                "set INTEL_QUERY_SERVE_TOKEN, or listen on 127.0.0.1",
            ));
        }
        let listener = TcpListener::bind(address).await.map_err(|error| {
            Unavailable::new(
                format!("cannot listen on {address}: {error}"),
                "choose another address with --listen",
            )
        })?;
        let metrics = Arc::new(Metrics::default());
        let activity = Arc::new(Activity::default());
        let observers = Observers(activity.clone(), metrics.clone());
        let (service, keeper) = service.resident(Arc::new(observers), true);
        Ok(Self {
            listener,
            shared: Arc::new(Shared {
                catalog,
                service,
                metrics,
                activity,
                token,
            }),
            _keeper: keeper,
        })
    }

    /// The address, with the port that was really taken.
    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until a signal, and then lets the requests under way end.
    pub async fn run(self) {
        let router = TowerToHyperService::new(router(self.shared));
        let graceful = GracefulShutdown::new();
        let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        let accept = async {
            while let Ok(place) = Arc::clone(&room).acquire_owned().await {
                let Ok((stream, _)) = self.listener.accept().await else {
                    // The process has most likely run out of descriptors, which only time mends.
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                };
                drop(stream.set_nodelay(true));
                let mut http = hyper::server::conn::http1::Builder::new();
                http.timer(TokioTimer::new())
                    .header_read_timeout(HEAD_TIMEOUT)
                    .max_buf_size(LARGEST_HEAD);
                let connection =
                    graceful.watch(http.serve_connection(TokioIo::new(stream), router.clone()));
                tokio::spawn(async move {
                    // A client that goes away is no failure of the server's.
                    drop(connection.await);
                    drop(place);
                });
            }
        };
        tokio::select! {
            () = accept => {}
            () = shutdown_signal() => {}
        }
        drop(self.listener);
        drop(tokio::time::timeout(SHUTDOWN_TIMEOUT, graceful.shutdown()).await);
    }
}

fn mcp_service(
    shared: &Shared,
    style: Style,
) -> StreamableHttpService<Handler, NeverSessionManager> {
    let handler = Handler {
        style,
        catalog: shared.catalog.clone(),
        source: Arc::new(Source::Fixed(shared.service.clone())),
        metrics: shared.metrics.clone(),
    };
    // There are no sessions, so a client costs nothing between its calls. The guard checks the host.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    StreamableHttpService::new(
        move || Ok(handler.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    )
}

fn router(shared: Arc<Shared>) -> Router {
    let pages = Pages::new(shared.service.clone(), shared.activity.clone());
    Router::new()
        .merge(pages::router(pages, shared.token.clone()))
        .route("/v1/{command}", get(answer).post(answer))
        .route("/health", get(health))
        .route("/metrics", get(metrics))
        .route("/openapi.json", get(openapi_document))
        .route_service("/mcp", mcp_service(&shared, Style::Full))
        .route_service("/mcp/compact", mcp_service(&shared, Style::Compact))
        .fallback(async || no_such_route())
        .method_not_allowed_fallback(wrong_method)
        .layer(middleware::from_fn_with_state(shared.clone(), guarded))
        .with_state(shared)
}

async fn health() -> Response {
    json(StatusCode::OK, r#"{"status":"ok"}"#.to_owned())
}

async fn metrics(State(shared): State<Arc<Shared>>) -> Response {
    let content_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let headers = [(header::CONTENT_TYPE, content_type)];
    (headers, shared.metrics.text()).into_response()
}

async fn openapi_document(State(shared): State<Arc<Shared>>) -> Response {
    let document = openapi::document(&*shared.catalog);
    json(StatusCode::OK, document.to_string())
}

async fn wrong_method() -> Response {
    let why = Unavailable::usage("this route doesn't take that method", "see /openapi.json");
    refusal(StatusCode::METHOD_NOT_ALLOWED, why)
}

fn json(status: StatusCode, text: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], text).into_response()
}

fn refusal(status: StatusCode, why: Unavailable) -> Response {
    let mut response = json(
        status,
        json_line(&Envelope::Unavailable(why)).unwrap_or_default(),
    );
    if status == StatusCode::UNAUTHORIZED {
        response
            .headers_mut()
            .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

fn no_such_route() -> Response {
    refusal(
        StatusCode::NOT_FOUND,
        Unavailable::usage("there is no such route", "see /openapi.json"),
    )
}

/// The most bytes in the body of a request for the route `path`.
fn largest_body(path: &str) -> usize {
    let takes_question = match path.strip_prefix("/v1/") {
        Some(name) => CommandEntry::named(name).is_some_and(CommandEntry::takes_question),
        None => path.starts_with("/mcp"),
    };
    if takes_question {
        LARGEST_BODY_WITH_QUESTION
    } else {
        LARGEST_BODY
    }
}

/// Checks who asks, and bounds the request in size and time.
async fn guarded(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let path = head.uri.path();
    let needs_no_header = path == "/health" || pages::has(path);
    let token = shared.token.as_deref();
    if let Err((status, why)) = guard::check(&head.headers, token, needs_no_header) {
        return refusal(status, why);
    }
    let largest = largest_body(path);
    let body = match tokio::time::timeout(BODY_TIMEOUT, axum::body::to_bytes(body, largest)).await {
        Ok(Ok(bytes)) => Body::from(bytes),
        Ok(Err(_)) => {
            return refusal(
                StatusCode::PAYLOAD_TOO_LARGE,
                Unavailable::usage(
                    "the body is too large, or was cut off",
                    format!("send at most {largest} bytes"),
                ),
            );
        }
        Err(_) => {
            return refusal(
                StatusCode::REQUEST_TIMEOUT,
                Unavailable::usage("the body did not arrive in time", "send it at once"),
            );
        }
    };
    let response =
        tokio::time::timeout(REQUEST_TIMEOUT, next.run(Request::from_parts(head, body))).await;
    response.unwrap_or_else(|_| {
        refusal(
            StatusCode::GATEWAY_TIMEOUT,
            Unavailable::new(
                format!("there was no answer within {REQUEST_TIMEOUT:?}"),
                "ask about something narrower",
            ),
        )
    })
}

/// The fields of a JSON body, and then those of the query string.
fn arguments(query: Option<String>, body: &[u8]) -> Result<Map<String, Value>, Unavailable> {
    let mut all: Map<_, _> = match body.trim_ascii() {
        [] => Map::new(),
        body => serde_json::from_slice(body).map_err(|error| {
            Unavailable::usage(
                format!("the body is no JSON object: {error}"),
                "send the arguments as in {\"symbol\": \"main\"}",
            )
        })?,
    };
    for (name, value) in url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
        match all.entry(name).or_insert(Value::Array(Vec::new())) {
            Value::Array(values) => values.push(value.into()),
            other => *other = value.into(),
        }
    }
    Ok(all)
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    Path(command): Path<String>,
    RawQuery(query): RawQuery,
    body: axum::body::Bytes,
) -> Response {
    if operation_named(&*shared.catalog, &command).is_none() {
        return no_such_route();
    }
    let arguments = arguments(query, &body);
    let request = arguments.and_then(|arguments| shared.catalog.request(&command, &arguments));
    let envelope = match request {
        Ok(request) => {
            let answer = shared.service.answer(request);
            shared.metrics.observe(&command, answer).await
        }
        Err(why) => Envelope::Unavailable(why),
    };
    match envelope {
        Envelope::Unavailable(why) if why.is_usage_error => refusal(StatusCode::BAD_REQUEST, why),
        Envelope::Unavailable(why) => refusal(StatusCode::SERVICE_UNAVAILABLE, why),
        answer => json(StatusCode::OK, json_line(&answer).unwrap_or_default()),
    }
}

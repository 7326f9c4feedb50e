//! The routes under `/ui`, and the cookie by which a browser shows that it has the token.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use staleness::Digest;
use subtle::ConstantTimeEq;
use ui::{Pages, Reply};

/// Nothing but the server's own style sheet, script and pages, and no other site's frame.
const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

struct Shared {
    pages: Pages,
    token: Option<String>,
}

pub(crate) fn router<S>(pages: Pages, token: Option<String>) -> Router<S> {
    Router::new()
        .route("/", get(async || Redirect::to(ui::ROOT)))
        .route("/ui", get(page))
        .route("/ui/", get(page))
        .route(
            ui::SIGN_IN,
            post(sign_in).get(async || Redirect::to(ui::ROOT)),
        )
        .route("/ui/{*rest}", get(page))
        .with_state(Arc::new(Shared { pages, token }))
}

/// Whether `path` is one of these routes, which ask a browser for the token in their own way.
pub(crate) fn has(path: &str) -> bool {
    matches!(path, "/" | "/ui") || path.starts_with("/ui/")
}

fn respond(reply: Reply) -> Response {
    let status = StatusCode::from_u16(reply.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let headers = [
        (header::CONTENT_TYPE, reply.content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // With `no-referrer`, a form would be sent with an Origin that the guard refuses.
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (status, headers, reply.body).into_response()
}

/// The cookie for `token`. A browser sends it to every port of the host, so it is no token itself,
/// and opens only the pages. Its name lets each server on the host have its own.
fn cookie(headers: &HeaderMap, token: &str) -> String {
    let host = headers.get(header::HOST).map(HeaderValue::as_bytes);
    let name = Digest::of(host.unwrap_or_default());
    let value = Digest::of(format!("pages {token}").as_bytes());
    format!("intel-query-{name}={value}")
}

fn is_signed_in(headers: &HeaderMap, token: &str) -> bool {
    let expected = cookie(headers, token);
    let lines = headers.get_all(header::COOKIE).iter();
    let mut given = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    given.any(|one| one.trim_ascii().ct_eq(expected.as_bytes()).into())
        || crate::guard::bears_token(headers, token)
}

async fn page(State(shared): State<Arc<Shared>>, uri: Uri, headers: HeaderMap) -> Response {
    if let Some(asset) = ui::asset(uri.path()) {
        return respond(asset);
    }
    if let Some(token) = &shared.token
        && !is_signed_in(&headers, token)
    {
        return respond(ui::sign_in(&uri.to_string(), false));
    }
    let query = uri.query().unwrap_or_default();
    // A script's request accepts any type.
    let accepted = headers.get(header::ACCEPT).map(HeaderValue::as_bytes);
    let is_opening = accepted.is_some_and(|types| types.starts_with(b"text/html"));
    respond(shared.pages.reply(uri.path(), query, is_opening).await)
}

async fn sign_in(State(shared): State<Arc<Shared>>, headers: HeaderMap, body: Bytes) -> Response {
    let field = |name: &str| {
        let mut fields = url::form_urlencoded::parse(&body);
        let found = fields.find(|(own, _)| own == name);
        found
            .map(|(_, value)| value.into_owned())
            .unwrap_or_default()
    };
    // Only our own pages may follow, so that no link can send the user on to another site.
    let mut next = field("next");
    if !next.starts_with("/ui/") || next.parse::<Uri>().is_err() {
        next = ui::ROOT.to_owned();
    }
    let Some(token) = &shared.token else {
        return Redirect::to(&next).into_response();
    };
    if !bool::from(field("token").trim().as_bytes().ct_eq(token.as_bytes())) {
        return respond(ui::sign_in(&next, true));
    }
    let cookie = format!(
        "{}; Path=/ui; HttpOnly; SameSite=Strict",
        cookie(&headers, token)
    );
    ([(header::SET_COOKIE, cookie)], Redirect::to(&next)).into_response()
}

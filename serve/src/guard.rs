//! Who may ask over HTTP.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use query::Unavailable;
use subtle::ConstantTimeEq;

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        name.eq_ignore_ascii_case("localhost")
            || name
                .trim_matches(['[', ']'])
                .parse::<IpAddr>()
                .is_ok_and(|address| address.is_loopback())
    })
}

/// Without a token the server is on loopback, where only a browser can be made to reach it: by a
/// name that is rebound, or from another site's page.
pub(crate) fn check(
    headers: &HeaderMap,
    token: Option<&str>,
    is_public: bool,
) -> Result<(), (StatusCode, Unavailable)> {
    let text = |name| {
        headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    let host = text(header::HOST).unwrap_or_default();
    if token.is_none() && !is_loopback(host) {
        return Err((
            StatusCode::FORBIDDEN,
            Unavailable::new(
                "the Host header names no loopback address",
                "use localhost, or set `serve.token` to serve under other names",
            ),
        ));
    }
    if text(header::ORIGIN).is_some_and(|origin| !is_same_site(origin, host)) {
        return Err((
            StatusCode::FORBIDDEN,
            Unavailable::new(
                "requests from other sites' pages are refused",
                "send no Origin header",
            ),
        ));
    }
    if let Some(token) = token
        && !is_public
        && !bears_token(headers, token)
    {
        return Err((
            StatusCode::UNAUTHORIZED,
            Unavailable::new(
                "the bearer token is missing or wrong",
                "send `Authorization: Bearer TOKEN`",
            ),
        ));
    }
    Ok(())
}

fn is_same_site(origin: &str, host: &str) -> bool {
    let Some((_scheme, site)) = origin.split_once("://") else {
        return false;
    };
    site.eq_ignore_ascii_case(host)
}

pub(crate) fn bears_token(headers: &HeaderMap, token: &str) -> bool {
    let authorization = headers.get(header::AUTHORIZATION);
    let authorization = authorization.and_then(|value| value.to_str().ok());
    let Some((scheme, given)) = authorization.and_then(|text| text.split_once(' ')) else {
        return false;
    };
    let is_equal = given.trim().as_bytes().ct_eq(token.as_bytes());
    scheme.eq_ignore_ascii_case("bearer") && is_equal.into()
}

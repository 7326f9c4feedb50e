//! The HTTP client.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Connector, DefaultConnector};

use crate::cancellable::CancellableConnector;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A client for `url` that trusts the system's roots, and gives up on a peer that is silent for
/// `patience`.
pub(crate) fn agent(url: &str, patience: Duration) -> Agent {
    #[allow(
        deprecated,
        reason = "the Neo4j driver brings ring, and a second provider would double the C that is built"
    )]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let mut config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .user_agent(concat!("intel-query/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT.min(patience)))
        .timeout_per_read(Some(patience))
        .timeout_per_write(Some(patience));
    // A proxy would see code that was meant to stay on this machine.
    if is_loopback(url) {
        config = config.proxy(None);
    }
    let connector = DefaultConnector::new().chain(CancellableConnector);
    Agent::with_parts(config.build(), connector, DefaultResolver::default())
}

fn is_loopback(url: &str) -> bool {
    let Ok(uri) = url.parse::<Uri>() else {
        return false;
    };
    let host = uri.host().unwrap_or_default().to_ascii_lowercase();
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}

/// `url` without a user, password or query, which can hold secrets.
pub(crate) fn shown(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or(("http", url));
    let rest = rest.rsplit('@').next().unwrap_or(rest);
    format!("{scheme}://{}", rest.split('?').next().unwrap_or(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_of_this_machine_is_loopback() {
        for host in [
            "localhost:1",
            "LocalHost",
            "127.0.0.2",
            "[::1]:80",
            "me@0.0.0.0:8",
        ] {
            assert!(is_loopback(&format!("http://{host}/v1")), "{host}");
        }
        for host in [
            "localhost.example.invalid",
            "192.0.2.1",
            "localhost@example.invalid",
        ] {
            assert!(!is_loopback(&format!("http://{host}/v1")), "{host}");
        }
    }
}

//! The HTTP client.

use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A client that trusts the system's roots, and gives up on a peer that is silent for `patience`.
pub(crate) fn agent(patience: Duration) -> Agent {
    #[allow(
        deprecated,
        reason = "the Neo4j driver brings ring, and a second provider would double the C that is built"
    )]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .user_agent(concat!("intel-query/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT.min(patience)))
        .timeout_per_read(Some(patience))
        .timeout_per_write(Some(patience));
    config.build().into()
}

/// `url` without a user, password or query, which can hold secrets.
pub(crate) fn shown(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or(("http", url));
    let rest = rest.rsplit('@').next().unwrap_or(rest);
    format!("{scheme}://{}", rest.split('?').next().unwrap_or(rest))
}

//! The query service over MCP and HTTP. Both parse and print, and nothing else.

mod guard;
mod http;
mod mcp;
mod metrics;
mod openapi;
mod reply;
mod tools;

use query::{Request, Unavailable};
use serde_json::{Map, Value};

pub use http::Server;
pub use mcp::{Opener, serve_stdio};

/// A query, and the arguments that it takes.
#[derive(Clone, Debug)]
pub struct Operation {
    /// The command's name.
    pub name: String,
    /// One line on what it does.
    pub summary: String,
    /// A JSON Schema of its arguments.
    pub arguments: Map<String, Value>,
}

/// The queries that can be served. The command line defines them, so that all front ends agree.
pub trait Catalog: Send + Sync {
    /// All of them.
    fn operations(&self) -> &[Operation];

    /// The request for the operation `name` with `arguments`.
    fn request(&self, name: &str, arguments: &Map<String, Value>) -> Result<Request, Unavailable>;
}

/// Waits for Ctrl-C or a request to terminate.
pub async fn shutdown_signal() {
    use tokio::signal::unix::{SignalKind, signal};
    match (
        signal(SignalKind::interrupt()),
        signal(SignalKind::terminate()),
    ) {
        (Ok(mut interrupt), Ok(mut terminate)) => tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        },
        // The signals then end the process by themselves.
        _ => std::future::pending().await,
    }
}

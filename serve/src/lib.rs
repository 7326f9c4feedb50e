//! The query service over MCP and HTTP. Both parse and print, and nothing else.

mod catalog;
mod compact;
mod guard;
mod http;
mod mcp;
mod metrics;
mod openapi;
mod pages;
mod reply;
mod roots;
mod signal;
mod tools;

pub use catalog::{Catalog, Commands, Operation};
pub use http::Server;
pub use mcp::{Opener, serve_compact_stdio, serve_stdio};
pub use signal::shutdown_signal;

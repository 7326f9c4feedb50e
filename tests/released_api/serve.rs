//! The public items of `serve`.

use std::fmt::Debug;
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value};
use serve::{Catalog, Opener, Operation, Server, serve_stdio, shutdown_signal};

use crate::checks::{any, implements};

fn functions_and_constants() {
    let _: Box<
        dyn Fn(Option<PathBuf>) -> Result<query::Service, query::Unavailable> + Send + Sync,
    > = any::<Opener>();
}

async fn call_serve_stdio(
    catalog: Arc<dyn Catalog>,
    open: Opener,
) -> Result<(), query::Unavailable> {
    serve_stdio(catalog, open).await
}

async fn call_shutdown_signal() {
    shutdown_signal().await
}

struct OutsideCatalog;

impl Catalog for OutsideCatalog {
    fn operations(&self) -> &[Operation] {
        any()
    }
    fn request(
        &self,
        _: &str,
        _: &Map<String, Value>,
    ) -> Result<query::Request, query::Unavailable> {
        any()
    }
}

fn catalog() {
    let _: &dyn Catalog = &OutsideCatalog;
}

fn operation_type() {
    implements!(Operation: Clone, Debug, Send, Sync);
    let _ = Operation {
        name: any::<String>(),
        summary: any::<String>(),
        arguments: any::<Map<String, Value>>(),
    };
}

fn server_type() {
    implements!(Server: Send, Sync);
    let _: fn(&Server) -> io::Result<SocketAddr> = Server::address;
}

async fn call_server_bind(
    address: SocketAddr,
    catalog: Arc<dyn Catalog>,
    service: query::Service,
) -> Result<Server, query::Unavailable> {
    Server::bind(address, catalog, service).await
}

async fn call_server_run(it: Server) {
    Server::run(it).await
}

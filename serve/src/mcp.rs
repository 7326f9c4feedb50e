//! The MCP server.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use query::{Envelope, Keeper, Service, Unavailable};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler, ServiceExt};
use tokio::io::AsyncWriteExt;
use tokio::sync::Mutex;

use crate::catalog::{Catalog, operation_named};
use crate::metrics::Metrics;
use crate::signal::shutdown_signal;
use crate::{reply, tools};

const ROOTS_TIMEOUT: Duration = Duration::from_secs(3);
/// How long calls under way may take once the client has closed its end.
const LAST_REPLIES: Duration = Duration::from_secs(1);
const INPUT_BUFFER: usize = 64 << 10;

/// Opens the repository around a folder that the client names, or else the usual one.
pub type Opener = Box<dyn Fn(Option<PathBuf>) -> Result<Service, Unavailable> + Send + Sync>;

pub(crate) enum Source {
    Fixed(Service),
    /// Opened at the first call, and again when the client's roots change.
    Roots(Opener, Mutex<Option<(Service, Keeper)>>),
}

#[derive(Clone)]
pub(crate) struct Handler {
    pub catalog: Arc<dyn Catalog>,
    pub source: Arc<Source>,
    pub metrics: Arc<Metrics>,
}

#[allow(deprecated, reason = "most clients still name their folder this way")]
async fn first_root(peer: &Peer<RoleServer>) -> Option<PathBuf> {
    peer.peer_info()?.capabilities.roots.as_ref()?;
    let reply = tokio::time::timeout(ROOTS_TIMEOUT, peer.list_roots()).await;
    let Ok(Ok(listed)) = reply else {
        return None;
    };
    let as_path = |uri: &str| url::Url::parse(uri).ok()?.to_file_path().ok();
    listed.roots.iter().find_map(|root| as_path(&root.uri))
}

impl Handler {
    async fn service(&self, peer: &Peer<RoleServer>) -> Result<Service, Unavailable> {
        let (open, opened) = match &*self.source {
            Source::Fixed(service) => return Ok(service.clone()),
            Source::Roots(open, opened) => (open, opened),
        };
        let mut opened = opened.lock().await;
        if let Some((service, _)) = &*opened {
            return Ok(service.clone());
        }
        let service = open(first_root(peer).await)?;
        let (service, keeper) = service.resident(self.metrics.clone(), false);
        *opened = Some((service.clone(), keeper));
        Ok(service)
    }

    async fn answer(
        &self,
        call: CallToolRequestParams,
        peer: &Peer<RoleServer>,
    ) -> Result<Envelope, Unavailable> {
        let arguments = call.arguments.unwrap_or_default();
        let request = self.catalog.request(&call.name, &arguments)?;
        let service = self.service(peer).await?;
        let answer = service.answer(request);
        Ok(self.metrics.observe(&call.name, answer).await)
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                "intel-query",
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::tools(
            &*self.catalog,
        )))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if operation_named(&*self.catalog, &call.name).is_none() {
            let message = format!("there is no tool `{}`; list the tools", call.name);
            return Err(ErrorData::invalid_params(message, None));
        }
        let answered = self.answer(call, &context.peer).await;
        let envelope = answered.unwrap_or_else(Envelope::Unavailable);
        Ok(reply::of(&envelope).into())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        if let Source::Roots(_, opened) = &*self.source {
            opened.lock().await.take();
        }
    }
}

/// Serves one client on standard input and output, until it goes away.
pub async fn serve_stdio(catalog: Arc<dyn Catalog>, open: Opener) -> Result<(), Unavailable> {
    let source = Arc::new(Source::Roots(open, Mutex::new(None)));
    let handler = Handler {
        catalog,
        source: Arc::clone(&source),
        metrics: Arc::default(),
    };
    // The input is passed on by hand, so that its end is seen even while a call is under way.
    let (mut feed, input) = tokio::io::duplex(INPUT_BUFFER);
    let client_gone = async {
        drop(tokio::io::copy(&mut tokio::io::stdin(), &mut feed).await);
        drop(feed.shutdown().await);
        tokio::time::sleep(LAST_REPLIES).await;
    };
    let session = async {
        let running = handler
            .serve((input, tokio::io::stdout()))
            .await
            .map_err(|error| {
                Unavailable::new(
                    format!("the MCP handshake failed: {error}"),
                    "start this command from an MCP client",
                )
            })?;
        drop(running.waiting().await);
        Ok(())
    };
    let outcome = tokio::select! {
        outcome = session => outcome,
        () = client_gone => Ok(()),
        () = shutdown_signal() => Ok(()),
    };
    if let Source::Roots(_, opened) = &*source
        && let Ok(mut opened) = opened.try_lock()
    {
        opened.take();
    }
    outcome
}

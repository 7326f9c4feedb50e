//! The MCP server.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use query::{Envelope, Keeper, Page, Service, Unavailable};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::sync::Mutex;

use crate::catalog::{Catalog, operation_named};
use crate::metrics::Metrics;
use crate::signal::shutdown_signal;
use crate::{compact, reply, roots, tools};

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

/// Which tools a server has, and how they reply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Every tool, and the JSON envelope.
    Full,
    /// A few tools, and terse text.
    Compact,
}

#[derive(Clone)]
pub(crate) struct Handler {
    pub style: Style,
    pub catalog: Arc<dyn Catalog>,
    pub source: Arc<Source>,
    pub metrics: Arc<Metrics>,
}

#[allow(deprecated, reason = "most clients still name their folder this way")]
async fn client_roots(peer: &Peer<RoleServer>) -> Vec<PathBuf> {
    if peer
        .peer_info()
        .is_none_or(|client| client.capabilities.roots.is_none())
    {
        return Vec::new();
    }
    let reply = tokio::time::timeout(ROOTS_TIMEOUT, peer.list_roots()).await;
    let Ok(Ok(listed)) = reply else {
        return Vec::new();
    };
    let uris = listed.roots.iter().map(|root| &*root.uri);
    uris.filter_map(roots::path_of_uri).collect()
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
        let service = open(client_roots(peer).await.into_iter().next())?;
        let (service, keeper) = service.resident(self.metrics.clone(), false);
        *opened = Some((service.clone(), keeper));
        Ok(service)
    }

    /// The service for the root that a call has `given`, or else for the served one.
    async fn service_for(
        &self,
        given: Option<Value>,
        peer: &Peer<RoleServer>,
    ) -> Result<Service, Unavailable> {
        let served = self.service(peer).await?.current()?;
        let given = match given {
            None | Some(Value::Null) => return Ok(served),
            Some(Value::String(given)) => given,
            Some(_) => {
                return Err(Unavailable::usage(
                    "`root` must be a text",
                    "give a folder's path",
                ));
            }
        };
        let served_root = &served.settings().root;
        let folder = roots::folder_named(&given, served_root)?;
        let mut root = roots::root_within(served_root, &folder);
        // A client over HTTP is on any machine, so its roots say nothing of what it may read here.
        if root.is_none() && matches!(*self.source, Source::Roots(..)) {
            let listed = client_roots(peer).await;
            let mut allowed = listed
                .iter()
                .filter_map(|listed| roots::root_around(listed));
            root = allowed.find_map(|allowed| roots::root_within(&allowed, &folder));
        }
        served.for_root(&root.ok_or_else(|| roots::not_served(&given, served_root))?)
    }

    async fn answer(
        &self,
        call: CallToolRequestParams,
        peer: &Peer<RoleServer>,
    ) -> Result<CallToolResult, Unavailable> {
        let mut arguments = call.arguments.unwrap_or_default();
        let root = arguments.remove(roots::ARGUMENT);
        let service = self.service_for(root, peer).await?;
        if self.style == Style::Compact {
            compact::choose_mode(&call.name, &mut arguments, &service);
        }
        let request = self.catalog.request(&call.name, &arguments)?;
        let page = request.page;
        let envelope = self
            .metrics
            .observe(&call.name, service.answer(request))
            .await;
        Ok(self.reply(&envelope, page, Some(&service.settings().root)))
    }

    fn reply(&self, envelope: &Envelope, page: Page, root: Option<&Path>) -> CallToolResult {
        match self.style {
            Style::Full => reply::of(envelope, root),
            Style::Compact => compact::reply(envelope, page),
        }
    }

    fn has_tool(&self, name: &str) -> bool {
        let is_offered = self.style == Style::Full || compact::has_tool(name);
        is_offered && operation_named(&*self.catalog, name).is_some()
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                "intel-query",
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(match self.style {
                Style::Full => tools::INSTRUCTIONS,
                Style::Compact => compact::INSTRUCTIONS,
            })
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(match self.style {
            Style::Full => tools::tools(&*self.catalog),
            Style::Compact => compact::tools(&*self.catalog),
        }))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.has_tool(&call.name) {
            let message = format!("there is no tool `{}`; list the tools", call.name);
            return Err(ErrorData::invalid_params(message, None));
        }
        // Dropping the answer's future stops its work.
        let answered = tokio::select! {
            answered = self.answer(call, &context.peer) => answered,
            () = context.ct.cancelled() => Err(Unavailable::new("the call was cancelled", "ask again")),
        };
        let refusal = |why| self.reply(&Envelope::Unavailable(why), Page::default(), None);
        Ok(answered.unwrap_or_else(refusal).into())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        if let Source::Roots(_, opened) = &*self.source {
            opened.lock().await.take();
        }
    }
}

/// Serves one client on standard input and output, until it goes away.
pub async fn serve_stdio(catalog: Arc<dyn Catalog>, open: Opener) -> Result<(), Unavailable> {
    serve_in_style(Style::Full, catalog, open).await
}

/// The same, with a few tools whose replies are terse text.
pub async fn serve_compact_stdio(
    catalog: Arc<dyn Catalog>,
    open: Opener,
) -> Result<(), Unavailable> {
    serve_in_style(Style::Compact, catalog, open).await
}

async fn serve_in_style(
    style: Style,
    catalog: Arc<dyn Catalog>,
    open: Opener,
) -> Result<(), Unavailable> {
    let source = Arc::new(Source::Roots(open, Mutex::new(None)));
    let handler = Handler {
        style,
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

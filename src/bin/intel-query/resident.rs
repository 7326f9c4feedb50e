//! The commands that stay: `mcp`, `serve`, `ui`, `watch`, `tui`, and the Python module's.

use std::io::{self, IsTerminal};
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use clap::Subcommand;
use query::{Action, Progress, Service, Unavailable};
use serve::Commands;
use settings::{Environment, Flags};

use crate::open::open_service;
use crate::output::complain;
use crate::{browser, pipe};

#[derive(Subcommand)]
pub enum ResidentVerb {
    /// Serve coding agents over MCP, on standard input and output
    Mcp {
        /// Offer eight tools, led by explore, that reply in terse text and not in JSON
        #[arg(long)]
        compact: bool,
    },
    /// Serve every query over HTTP, MCP over streamable HTTP, and the pages under /ui
    Serve {
        /// The address; any but loopback needs INTEL_QUERY_SERVE_TOKEN
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878", value_parser = address)]
        listen: SocketAddr,
    },
    /// Open the repository's map, symbols, changes, plans and docs in the browser
    Ui {
        /// The address; by default 127.0.0.1:7879, or any free port if that is taken
        #[arg(long, value_name = "ADDR", value_parser = address)]
        listen: Option<SocketAddr>,
        /// Only print the address
        #[arg(long)]
        no_open: bool,
    },
    /// Keep the graph caught up, and spare other commands their check
    Watch,
    /// Search, inspect and ask in the terminal
    Tui,
    #[command(name = "internal-pipe", hide = true)]
    Pipe,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = match text.parse::<u16>() {
        Ok(port) => Some(SocketAddr::from(([127, 0, 0, 1], port))),
        Err(_) => text
            .to_socket_addrs()
            .ok()
            .and_then(|all| all.min_by_key(SocketAddr::is_ipv6)),
    };
    found.ok_or("write it as HOST:PORT, such as 127.0.0.1:7878")
}

/// One line on stderr for each heal.
struct Journal;

impl Progress for Journal {
    fn healed(&self, name: &str, action: Option<Action>, took: Duration) {
        let message = match action {
            Some(Action::Generated) => format!("built in {took:.0?}"),
            Some(_) => format!("refreshed in {took:.0?}"),
            None => "the refresh failed; `intel-query refresh` says why".to_owned(),
        };
        complain(name, &message);
    }
}

impl ResidentVerb {
    pub fn run(self, flags: Flags) -> Result<(), Unavailable> {
        let failed = |error: io::Error| Unavailable::new(error.to_string(), "try again");
        let open = move |folder: Option<_>| -> Result<Service, Unavailable> {
            let mut environment = Environment::of_process();
            if flags.root.is_none()
                && let Some(folder) = folder
            {
                environment.current_dir = folder;
            }
            open_service(flags.clone(), environment, true)
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(failed)?;
        let outcome = runtime.block_on(async {
            match self {
                Self::Mcp { compact: true } => {
                    serve::serve_compact_stdio(Arc::new(Commands::default()), Box::new(open))
                        .await?
                }
                Self::Mcp { compact: false } => {
                    serve::serve_stdio(Arc::new(Commands::default()), Box::new(open)).await?
                }
                Self::Serve { listen } => {
                    let server =
                        serve::Server::bind(listen, Arc::new(Commands::default()), open(None)?)
                            .await?;
                    complain(
                        "listening",
                        &format!("http://{}", server.address().map_err(failed)?),
                    );
                    server.run().await;
                }
                Self::Ui { listen, no_open } => {
                    let server = browser::bind(listen, open(None)?).await?;
                    let url = browser::url_of(server.address().map_err(failed)?);
                    complain("pages", &url);
                    if !no_open {
                        browser::open(url);
                    }
                    server.run().await;
                }
                Self::Watch => {
                    let (service, _keeper) = open(None)?.resident(Arc::new(Journal), true);
                    complain("watching", &service.settings().root.display().to_string());
                    serve::shutdown_signal().await;
                }
                Self::Tui if !io::stdout().is_terminal() || !io::stdin().is_terminal() => {
                    return Err(Unavailable::usage(
                        "`tui` needs a terminal",
                        "use `search`, `show` or `ask` in a pipe",
                    ));
                }
                Self::Tui => {
                    let (service, _keeper) = open(None)?.resident(Arc::new(()), true);
                    tui::run(service).map_err(failed)?;
                }
                Self::Pipe => pipe::serve(|| open(None)).await,
            }
            Ok(())
        });
        // A refresh that is cut off leaves the old graph, so nothing is worth waiting for.
        runtime.shutdown_background();
        outcome
    }
}

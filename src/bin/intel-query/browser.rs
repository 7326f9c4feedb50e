//! Where `ui` listens, and how it opens the browser.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use query::{Service, Unavailable};
use serve::{Commands, Server};

use crate::output::complain;

/// The same port each time keeps bookmarks and open tabs working.
const USUAL_PORT: u16 = 7879;

pub async fn bind(listen: Option<SocketAddr>, service: Service) -> Result<Server, Unavailable> {
    let bind = |address| Server::bind(address, Arc::new(Commands::default()), service.clone());
    if let Some(address) = listen {
        return bind(address).await;
    }
    // The pages of another repository may have the port.
    match bind((Ipv4Addr::LOCALHOST, USUAL_PORT).into()).await {
        Ok(server) => Ok(server),
        Err(_) => bind((Ipv4Addr::LOCALHOST, 0).into()).await,
    }
}

/// The first page of a server that listens on `address`.
pub fn url_of(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}/ui")
}

/// A browser in the terminal returns only when it is closed, so it gets a thread of its own.
pub fn open(url: String) {
    std::thread::spawn(move || {
        if let Err(error) = webbrowser::open(&url) {
            complain(
                "warning",
                &format!("no browser could be opened ({error}); open {url} in one"),
            );
        }
    });
}

//! The process behind the Python module. It reads a call on each line of standard input, and writes
//! its envelope as a line of standard output.
//!
//! A client waits for each answer, so the end of the input means that it is gone, and ends all work.

use std::io::{self, BufRead, Write};
use std::sync::Arc;

use query::{CommandEntry, Envelope, Keeper, Offered, Service, Unavailable};
use query::{command_list, json_line};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::{mpsc, oneshot};

use crate::section_package::SectionCall;

/// One line of the input.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    Query {
        command: String,
        arguments: Map<String, Value>,
    },
    HealSectionPackage(SectionCall),
}

struct Server<Open> {
    open: Open,
    /// The first query opens it, so that a failure is that query's answer and the next tries again.
    opened: Option<(Service, Keeper)>,
}

/// Answers calls in turn, until the client is gone or a signal comes.
pub async fn serve(open: impl Fn() -> Result<Service, Unavailable>) {
    let (line_sender, mut lines) = mpsc::unbounded_channel();
    let (end_sender, end_of_input) = oneshot::channel::<()>();
    // A thread of its own sees the end of the input even while a call is under way.
    std::thread::spawn(move || {
        for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
            if line_sender.send(line).is_err() {
                break;
            }
        }
        drop(end_sender);
    });
    let mut server = Server { open, opened: None };
    let answering = async {
        while let Some(line) = lines.recv().await {
            let reply = match server.answer(&line).await {
                Ok(reply) => reply,
                Err(why) => json_line(&Envelope::Unavailable(why)).unwrap_or_default(),
            };
            if write_line(reply).await.is_err() {
                break;
            }
        }
    };
    tokio::select! {
        () = answering => {}
        _ = end_of_input => {}
        () = serve::shutdown_signal() => {}
    }
}

/// Writes on another thread, so that a signal is heard while a client doesn't read.
async fn write_line(mut line: String) -> io::Result<()> {
    line.push('\n');
    let write = move || {
        let mut stdout = io::stdout().lock();
        stdout.write_all(line.as_bytes())?;
        stdout.flush()
    };
    tokio::task::spawn_blocking(write).await?
}

impl<Open: Fn() -> Result<Service, Unavailable>> Server<Open> {
    async fn answer(&mut self, line: &[u8]) -> Result<String, Unavailable> {
        let call = serde_json::from_slice(line).map_err(|error| {
            Unavailable::usage(
                format!("the call can't be read: {error}"),
                "use the Python module and the binary of one version",
            )
        })?;
        match call {
            Call::Query { command, arguments } => {
                let request = entry_named(&command)?.unbounded_request(&arguments)?;
                to_line(&self.service()?.answer(request).await)
            }
            Call::HealSectionPackage(call) => {
                let healed = tokio::task::spawn_blocking(move || call.answer()).await;
                to_line(&healed.map_err(internal_error)??)
            }
        }
    }

    fn service(&mut self) -> Result<Service, Unavailable> {
        if let Some((service, _)) = &self.opened {
            return Ok(service.clone());
        }
        let service = (self.open)()?.waiting_for_first_build();
        let (service, keeper) = service.resident(Arc::new(()), false);
        self.opened = Some((service.clone(), keeper));
        Ok(service)
    }
}

/// The queries that HTTP has, and `refresh`, which alone builds the costly classes.
fn is_offered(entry: &&CommandEntry) -> bool {
    entry.offered() != Offered::CommandLine || entry.name() == "refresh"
}

fn entry_named(name: &str) -> Result<&'static CommandEntry, Unavailable> {
    if let Some(entry) = CommandEntry::named(name).filter(is_offered) {
        return Ok(entry);
    }
    let offered = command_list().iter().filter(is_offered);
    let names: Vec<_> = offered.map(CommandEntry::name).collect();
    Err(Unavailable::usage(
        format!("`{name}` is no query"),
        format!("use one of {}", names.join(", ")),
    ))
}

fn to_line(envelope: &impl Serialize) -> Result<String, Unavailable> {
    json_line(envelope).map_err(internal_error)
}

fn internal_error(error: impl std::error::Error) -> Unavailable {
    let hint = "this is a bug in intel-query; please report it with the call that you made";
    Unavailable::new(format!("internal error: {error}"), hint)
}

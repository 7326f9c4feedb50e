//! How the command line asks a resident process what has changed: one line of JSON each way, on a
//! socket in the state folder. Any failure only means a sweep.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::net::{AddressFamily, SocketAddrUnix, SocketType};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use staleness::{Class, WatchReport};

use crate::fingerprints::{CODE_FINGERPRINT, PLAN_FINGERPRINT};
use crate::workspace::Workspace;

/// The name of the socket, and of its lock, in the state folder.
pub(crate) const NAME: &str = "watch";
/// A process that is stopped still accepts connections, so no read or write waits longer than this.
const IO_TIMEOUT: Duration = Duration::from_millis(250);
const LONGEST_MESSAGE: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) enum Question {
    Changes {
        class: Class,
        state: String,
        needs_suspects: bool,
    },
    Report,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Unchanged,
    Suspects(Vec<String>),
    Report(WatchReport),
}

/// A question, and who asks it. Another version or another root gets no reply.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    version: String,
    root: PathBuf,
    pub question: Question,
}

impl Request {
    pub fn is_for(&self, root: &Path) -> bool {
        self.version == version() && self.root == root
    }
}

fn version() -> String {
    [CODE_FINGERPRINT, PLAN_FINGERPRINT].concat()
}

pub(crate) fn path(workspace: &Workspace) -> PathBuf {
    workspace.state.file(NAME, "sock")
}

/// Calls `open` with the socket's path, or a short way to it: an address holds about 100 bytes.
pub(crate) fn at_socket<T>(
    workspace: &Workspace,
    open: impl Fn(&Path) -> io::Result<T>,
) -> io::Result<T> {
    match open(&path(workspace)) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            let folder = File::open(workspace.state_folder())?;
            let short_path = format!("/proc/self/fd/{}/{NAME}.sock", folder.as_raw_fd());
            open(Path::new(&short_path))
        }
        opened => opened,
    }
}

pub(crate) fn send(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    stream.set_write_timeout(Some(IO_TIMEOUT))?;
    let line = serde_json::to_string(message)? + "\n";
    stream.write_all(line.as_bytes())
}

pub(crate) fn receive<T: DeserializeOwned>(stream: &UnixStream) -> io::Result<T> {
    stream.set_read_timeout(Some(IO_TIMEOUT))?;
    let mut line = String::new();
    BufReader::new(stream.take(LONGEST_MESSAGE)).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// Fails at once where a plain `connect` would wait for room in the queue of a stopped process.
fn connect(path: &Path) -> io::Result<UnixStream> {
    let address = SocketAddrUnix::new(path).map_err(|_| io::ErrorKind::InvalidInput)?;
    let socket = rustix::net::socket(AddressFamily::UNIX, SocketType::STREAM, None)?;
    let stream = UnixStream::from(socket);
    stream.set_nonblocking(true)?;
    rustix::net::connect(&stream, &address)?;
    stream.set_nonblocking(false)?;
    Ok(stream)
}

/// The reply of a resident process, if there is one and it answers.
pub(super) fn ask(workspace: &Workspace, question: Question) -> Option<Reply> {
    fs::symlink_metadata(path(workspace)).ok()?;
    let request = Request {
        version: version(),
        root: workspace.settings().root.clone(),
        question,
    };
    let exchange = || -> io::Result<Reply> {
        let stream = at_socket(workspace, connect)?;
        send(&stream, &request)?;
        receive(&stream)
    };
    match exchange() {
        Ok(reply) => {
            tracing::debug!("a resident process answered");
            Some(reply)
        }
        Err(error) => {
            tracing::debug!(%error, "the socket gave no reply, so the files are swept");
            None
        }
    }
}

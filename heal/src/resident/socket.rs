//! How the command line asks a resident process what has changed: one line of JSON each way, on a
//! socket in the state folder. Any failure only means a sweep.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use graph::sqlite::{CODE_SCHEMA, Opened, PLAN_SCHEMA, Snapshot};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use staleness::{Class, WatchReport};

use super::state_name;
use crate::Workspace;
use crate::lock::Lock;
use crate::manifest::PackedManifest;

const NAME: &str = "watch";
/// A process that is stopped still accepts connections.
const PATIENCE: Duration = Duration::from_millis(250);
const LONGEST_MESSAGE: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(super) enum Question {
    Changes {
        class: Class,
        state: String,
        needs_suspects: bool,
    },
    Report,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Unchanged,
    Suspects(Vec<String>),
    Report(WatchReport),
}

/// Another version or another root gets no reply.
#[derive(Serialize, Deserialize)]
struct Letter {
    version: String,
    root: PathBuf,
    question: Question,
}

/// Calls `open` with the socket's path, or a short way to it: an address holds about 100 bytes.
fn at_socket<T>(workspace: &Workspace, open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    match open(&workspace.state.file(NAME, "sock")) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            let folder = File::open(workspace.state_folder())?;
            open(Path::new(&format!(
                "/proc/self/fd/{}/{NAME}.sock",
                folder.as_raw_fd()
            )))
        }
        opened => opened,
    }
}

fn send(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

fn receive<T: DeserializeOwned>(stream: &UnixStream) -> io::Result<T> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let mut line = String::new();
    BufReader::new(stream.take(LONGEST_MESSAGE)).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// Fails at once where a plain `connect` would wait for room in the queue of a stopped process.
fn connect(path: &Path) -> io::Result<UnixStream> {
    use rustix::net::{AddressFamily, SocketAddrUnix, SocketType};
    let address = SocketAddrUnix::new(path).map_err(|_| io::ErrorKind::InvalidInput)?;
    let stream = UnixStream::from(rustix::net::socket(
        AddressFamily::UNIX,
        SocketType::STREAM,
        None,
    )?);
    stream.set_nonblocking(true)?;
    rustix::net::connect(&stream, &address)?;
    stream.set_nonblocking(false)?;
    Ok(stream)
}

pub(super) fn ask(workspace: &Workspace, question: Question) -> Option<Reply> {
    fs::symlink_metadata(workspace.state.file(NAME, "sock")).ok()?;
    let stream = at_socket(workspace, connect).ok()?;
    let letter = Letter {
        version: extract::FINGERPRINT.to_owned(),
        root: workspace.settings().root.clone(),
        question,
    };
    send(&stream, &letter)
        .and_then(|()| receive(&stream))
        .inspect(|_| tracing::debug!("a resident process answered"))
        .ok()
}

/// The socket, while this process is the one that answers on it.
pub(super) struct Post {
    path: PathBuf,
    inode: u64,
    listener: UnixListener,
    _lock: Lock,
}

impl Post {
    /// `None` if another process has it, or there is no state folder yet.
    pub fn open(workspace: &Workspace) -> Option<Self> {
        let lock = Lock::try_take(&workspace.state.file(NAME, "lock")).ok()??;
        let path = workspace.state.file(NAME, "sock");
        drop(fs::remove_file(&path));
        let listener = at_socket(workspace, |path| UnixListener::bind(path)).ok()?;
        let (accepting, workspace) = (listener.try_clone().ok()?, workspace.clone());
        let serve = move || {
            for stream in accepting.incoming().map_while(Result::ok) {
                if let Some(reply) = receive(&stream)
                    .ok()
                    .and_then(|letter| reply_to(&workspace, letter))
                {
                    drop(send(&stream, &reply));
                }
            }
        };
        std::thread::Builder::new().spawn(serve).ok()?;
        Some(Self {
            inode: fs::symlink_metadata(&path).ok()?.ino(),
            path,
            listener,
            _lock: lock,
        })
    }

    /// False once the state folder has been deleted.
    pub fn is_reachable(&self) -> bool {
        fs::symlink_metadata(&self.path).is_ok_and(|socket| socket.ino() == self.inode)
    }
}

impl Drop for Post {
    fn drop(&mut self) {
        // This ends the thread that accepts.
        let _ = rustix::net::shutdown(&self.listener, rustix::net::Shutdown::Both);
        if self.is_reachable() {
            drop(fs::remove_file(&self.path));
        }
    }
}

fn reply_to(workspace: &Workspace, letter: Letter) -> Option<Reply> {
    let watch = workspace
        .watch
        .as_ref()
        .filter(|watch| letter.version == extract::FINGERPRINT && letter.root == watch.root())?;
    let Question::Changes {
        class,
        state,
        needs_suspects,
    } = letter.question
    else {
        return Some(Reply::Report(watch.report()));
    };
    if !needs_suspects && watch.certifies(class, &state) {
        return Some(Reply::Unchanged);
    }
    let schema = if class == Class::Code {
        &CODE_SCHEMA
    } else {
        &PLAN_SCHEMA
    };
    match Snapshot::open(&workspace.state.file(class, "db"), schema).ok()? {
        Opened::Ready(stored)
            if state_name(stored.revision()) == state && watch.report().uses_events =>
        {
            Some(Reply::Suspects(
                PackedManifest::of(&stored).ok()?.suspects(watch).ok()?.0,
            ))
        }
        _ => None,
    }
}

//! Tells other processes what this one's watch has seen.

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;

use staleness::{Class, Watch};

use crate::entry::{Lock, notes};
use crate::stores::PackedManifest;
use crate::watch::socket::{self, Question, Reply, Request};
use crate::watch::state_name;
use crate::workspace::Workspace;

/// The socket, while this process is the one that answers on it.
pub(super) struct Listener {
    path: PathBuf,
    inode: u64,
    socket: UnixListener,
    _lock: Lock,
}

impl Listener {
    /// `None` if another process has the socket, or there is no state folder yet.
    pub fn open(workspace: &Workspace) -> io::Result<Option<Self>> {
        let lock = match Lock::try_take(&workspace.state.file(socket::NAME, "lock")) {
            Ok(Some(lock)) => lock,
            Ok(None) => return Ok(None),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error),
        };
        let path = socket::path(workspace);
        // A process that was killed leaves its socket behind. If that stays, `bind` says so.
        let _ = fs::remove_file(&path);
        let socket = socket::at_socket(workspace, |path| UnixListener::bind(path))?;
        fs::set_permissions(&path, fs::Permissions::from_mode(staleness::PRIVATE_FILE))?;
        let accepting = socket.try_clone()?;
        let workspace = workspace.clone();
        std::thread::Builder::new().spawn(move || {
            for stream in accepting.incoming().map_while(Result::ok) {
                if let Err(error) = answer(&workspace, &stream) {
                    tracing::debug!(%error, "a question on the socket went unanswered");
                }
            }
        })?;
        Ok(Some(Self {
            inode: fs::symlink_metadata(&path)?.ino(),
            path,
            socket,
            _lock: lock,
        }))
    }

    /// False once the state folder has been deleted.
    pub fn is_reachable(&self) -> bool {
        fs::symlink_metadata(&self.path).is_ok_and(|socket| socket.ino() == self.inode)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // This ends the thread that accepts.
        if let Err(error) = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both) {
            tracing::debug!(%error, "the socket was not shut down");
        }
        if self.is_reachable() {
            notes::remove(&self.path);
        }
    }
}

fn answer(workspace: &Workspace, stream: &UnixStream) -> io::Result<()> {
    let request: Request = socket::receive(stream)?;
    let watch = match &workspace.watch {
        Some(watch) if request.is_for(watch.root()) => watch,
        _ => return Err(io::Error::other("it is from another version or root")),
    };
    let reply = match request.question {
        Question::Report => Reply::Report(watch.report()),
        Question::Changes {
            class,
            state,
            needs_suspects,
        } => {
            if !needs_suspects && watch.certifies(class, &state) {
                Reply::Unchanged
            } else {
                Reply::Suspects(suspects(workspace, watch, class, &state)?)
            }
        }
    };
    socket::send(stream, &reply)
}

/// The folders that may have changed since `class` was stored in `state`.
fn suspects(
    workspace: &Workspace,
    watch: &Watch,
    class: Class,
    state: &str,
) -> io::Result<Vec<String>> {
    if !watch.report().uses_events {
        return Err(io::Error::other("the watch gets no events"));
    }
    let stored = match workspace.open_latest(class).map_err(io::Error::other)? {
        Some(stored) if state_name(stored.revision()) == state => stored,
        _ => return Err(io::Error::other("the store has moved on")),
    };
    let manifest = PackedManifest::of(&stored).map_err(io::Error::other)?;
    let (folders, _) = manifest.suspects(watch).map_err(io::Error::other)?;
    Ok(folders)
}

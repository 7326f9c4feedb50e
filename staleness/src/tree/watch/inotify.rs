//! Events from Linux's inotify.

use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::Event;
use crate::is_on_shared_file_system;

pub(super) struct Events(OwnedFd);

impl Events {
    pub fn new() -> Result<Self, String> {
        let opened = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK);
        opened.map(Self).map_err(|error| {
            format!("inotify is not available ({error}); raise fs.inotify.max_user_instances")
        })
    }

    /// Watches `folder`, and returns its number; `None` if it is gone or can't be read. An error
    /// means that events can't be relied on anywhere in the tree.
    pub fn add(&self, folder: &Path) -> Result<Option<i32>, String> {
        if is_on_shared_file_system(folder) {
            let reason = "it is on a network or shared file system, where events can be missed";
            return Err(reason.to_owned());
        }
        let changes = WatchFlags::MODIFY
            | WatchFlags::ATTRIB
            | WatchFlags::CLOSE_WRITE
            | WatchFlags::CREATE
            | WatchFlags::DELETE
            | WatchFlags::MOVE;
        let own = WatchFlags::DELETE_SELF
            | WatchFlags::MOVE_SELF
            | WatchFlags::ONLYDIR
            | WatchFlags::DONT_FOLLOW;
        match inotify::add_watch(&self.0, folder, changes | own) {
            Ok(number) => Ok(Some(number)),
            Err(Errno::NOSPC | Errno::NOMEM) => Err(
                "the limit on watches was reached; raise fs.inotify.max_user_watches".to_owned(),
            ),
            Err(error) => {
                tracing::debug!("{} is not watched: {error}", folder.display());
                Ok(None)
            }
        }
    }

    pub fn remove(&self, number: i32) {
        // The kernel has dropped the watch of a deleted folder already.
        let _ = inotify::remove_watch(&self.0, number);
    }

    /// Takes the events that have been queued since the last call.
    pub fn take_waiting(&self) -> Result<Vec<Event>, String> {
        // A writer that never rests must not keep us here. This is more than the queue held on entry.
        let queued = rustix::io::ioctl_fionread(&self.0)
            .map_or(usize::MAX, |bytes| bytes as usize / size_of::<[u32; 4]>());
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(&self.0, &mut buffer);
        let mut events = Vec::new();
        while events.len() < queued || !reader.is_buffer_empty() {
            match reader.next() {
                Ok(event) => events.push(translate(&event)),
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => {}
                Err(error) => return Err(format!("events can't be read ({error})")),
            }
        }
        Ok(events)
    }
}

fn translate(event: &inotify::Event<'_>) -> Event {
    if event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
        return Event::Overflow;
    }
    match event.file_name() {
        Some(name) if event.events().contains(ReadFlags::ISDIR) => {
            Event::Subfolder(event.wd(), name.to_string_lossy().into_owned())
        }
        Some(_) => Event::Inside(event.wd()),
        None => Event::Itself(event.wd()),
    }
}

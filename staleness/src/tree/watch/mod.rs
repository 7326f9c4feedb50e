//! Spares a resident process the sweep, and still misses no write.
//!
//! A folder is *vouched for* once its stamps have been checked while it was being watched, and until
//! an event names it. Each question first reads all waiting events. The kernel queues an event inside
//! the call that causes it, so that read is the barrier: no write that has returned can be missed.

#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod inotify;

use std::collections::{BTreeMap, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Class;
use crate::tree::listing::current_record;
use crate::tree::manifest::{Folder, Manifest, RepositoryRecord, SkipReason, join};
use crate::tree::sweep;
use inotify::Events;

/// Each class has stamps of its own for a folder, and a refresh makes new ones.
const RECORDS_PER_FOLDER: usize = 4;

/// What happened, by the number of a watched folder.
#[cfg_attr(
    not(target_os = "linux"),
    expect(dead_code, reason = "only inotify makes events")
)]
pub(crate) enum Event {
    /// A file in it changed.
    Inside(i32),
    /// The folder of this name in it changed.
    Subfolder(i32, String),
    /// The folder itself changed.
    Itself(i32),
    /// Some events were lost.
    Overflow,
}

/// How changes are noticed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WatchReport {
    /// Whether events stand in for the sweep.
    pub uses_events: bool,
    /// Why they don't, so that every query sweeps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How many folders are watched.
    pub folders: usize,
    /// How often events were lost. Each time, the next query swept.
    pub overflows: u64,
}

/// A point in the stream of events. Two are equal only if nothing happened in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment(u64);

/// A stored state that was found to match the work tree.
struct Certificate {
    state: String,
    moment: Moment,
    /// These are compared on every query, because no watch looks into `.git` or at the user's
    /// ignore rules.
    repositories: Vec<(String, Option<RepositoryRecord>)>,
}

/// A folder that is being watched.
struct Watched {
    /// The kernel's number for the watch.
    number: i32,
    /// The hashes of the folder's records that have been found to match it, since its last event.
    verified_records: Vec<u64>,
}

struct State {
    /// The source of events, or the reason why there is none.
    events: Result<Events, String>,
    folders: BTreeMap<String, Watched>,
    paths: HashMap<i32, String>,
    certificates: BTreeMap<Class, Certificate>,
    moment: Moment,
    /// The device and inode of the root.
    root_identity: Option<(u64, u64)>,
    overflows: u64,
}

/// Watches the folders of one work tree that its manifests list.
pub struct Watch {
    root: PathBuf,
    state: Mutex<State>,
}

impl State {
    /// Stops watching `path` and all below it: they may be other folders now.
    fn forget(&mut self, path: &str) {
        let prefix = join(path, "");
        let below = self
            .folders
            .range(prefix.clone()..)
            .map(|(below, _)| below)
            .take_while(|below| below.starts_with(&prefix));
        let mut subtree: Vec<_> = below.cloned().collect();
        subtree.push(path.to_owned());
        for gone in subtree {
            if let Some(Watched { number, .. }) = self.folders.remove(&gone)
                && let Ok(events) = &self.events
            {
                self.paths.remove(&number);
                events.remove(number);
            }
        }
    }

    fn apply(&mut self, event: Event) {
        let number = match event {
            Event::Inside(number) | Event::Subfolder(number, _) | Event::Itself(number) => number,
            Event::Overflow => {
                tracing::debug!("events were lost, so the next query sweeps");
                self.overflows += 1;
                self.moment.0 += 1;
                self.forget("");
                return;
            }
        };
        let Some(path) = self.paths.get(&number).cloned() else {
            return;
        };
        self.moment.0 += 1;
        if let Some(watched) = self.folders.get_mut(&path) {
            watched.verified_records.clear();
        }
        match event {
            Event::Subfolder(_, name) => self.forget(&join(&path, &name)),
            Event::Itself(_) => self.forget(&path),
            _ => {}
        }
    }

    /// Watches the folder `path` from now on, if it can be watched and is not yet.
    fn start_watching(&mut self, root: &Path, path: &str) {
        if self.folders.contains_key(path) {
            return;
        }
        let Ok(events) = &self.events else {
            return;
        };
        match events.add(&root.join(path)) {
            // One folder under two paths, by a bind mount, has one number. The second is left to the sweep.
            Ok(Some(number)) if !self.paths.contains_key(&number) => {
                self.moment.0 += 1;
                self.paths.insert(number, path.to_owned());
                let watched = Watched {
                    number,
                    verified_records: Vec::new(),
                };
                self.folders.insert(path.to_owned(), watched);
            }
            Ok(_) => {}
            Err(reason) => self.give_up(reason),
        }
    }

    /// Whether the record with this `hash` is known to match the folder `path`.
    fn vouches_for(&self, path: &str, hash: u64) -> bool {
        let watched = self.folders.get(path);
        watched.is_some_and(|watched| watched.verified_records.contains(&hash))
    }

    fn apply_waiting_events(&mut self) {
        let Ok(source) = &self.events else {
            return;
        };
        match source.take_waiting() {
            Ok(events) => {
                for event in events {
                    self.apply(event);
                }
            }
            Err(reason) => self.give_up(reason),
        }
    }

    fn give_up(&mut self, reason: String) {
        tracing::debug!("every query sweeps from now on: {reason}");
        self.events = Err(reason);
        self.folders.clear();
        self.paths.clear();
        self.certificates.clear();
    }
}

impl Watch {
    /// A watch of the tree at `root`. Folders are added as manifests name them, so ignored ones never are.
    pub fn new(root: PathBuf) -> Self {
        let state = State {
            events: Events::new(),
            folders: BTreeMap::new(),
            paths: HashMap::new(),
            certificates: BTreeMap::new(),
            moment: Moment::default(),
            root_identity: None,
            overflows: 0,
        };
        Self {
            root,
            state: Mutex::new(state),
        }
    }

    /// The folder that is watched.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The state, once every write that has returned is in it.
    fn after_barrier(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.apply_waiting_events();
        // No event tells of a folder above the root that was replaced.
        let identity = std::fs::metadata(&self.root)
            .ok()
            .map(|root| (root.dev(), root.ino()));
        if state.root_identity != identity {
            state.root_identity = identity;
            state.forget("");
            state.moment.0 += 1;
        }
        state
    }

    /// The present point in the stream of events.
    pub fn moment(&self) -> Moment {
        self.after_barrier().moment
    }

    /// Whether events are in use, and how many folders they cover.
    pub fn report(&self) -> WatchReport {
        let state = self.after_barrier();
        WatchReport {
            uses_events: state.events.is_ok(),
            reason: state.events.as_ref().err().cloned(),
            folders: state.folders.len(),
            overflows: state.overflows,
        }
    }

    /// Has the next question sweep, for changes that cause no event.
    pub fn doubt_everything(&self) {
        let mut state = self.after_barrier();
        state.certificates.clear();
        for watched in state.folders.values_mut() {
            watched.verified_records.clear();
        }
    }

    /// Whether `stored`, which names a state of `class`, matched the tree and nothing has happened since.
    pub fn certifies(&self, class: Class, stored: &str) -> bool {
        let state = self.after_barrier();
        let Some(certificate) = state.certificates.get(&class) else {
            return false;
        };
        if certificate.state != stored || certificate.moment != state.moment {
            return false;
        }
        let repositories = certificate.repositories.clone();
        // Other queries need not wait while git's files are read.
        drop(state);
        repositories
            .iter()
            .all(|(path, earlier)| self.is_repository_unchanged(path, earlier.as_ref()))
    }

    fn is_repository_unchanged(&self, path: &str, earlier: Option<&RepositoryRecord>) -> bool {
        match (earlier, current_record(&self.root, path)) {
            (Some(earlier), Some(now)) => earlier.rules == now.rules && now.has_index_of(earlier),
            (None, None) => true,
            _ => false,
        }
    }

    /// What a sweep would give, and the moment until which that holds, if events cover all of it.
    ///
    /// `records` are a manifest's paths, each with a hash of its folder. Few need checking, and
    /// only those are asked of `load`, by position.
    pub fn suspects<Error>(
        &self,
        records: &[(&str, u64)],
        load: impl Fn(usize) -> Result<Folder, Error>,
    ) -> Result<(Vec<String>, Option<Moment>), Error> {
        let mut state = self.after_barrier();
        let mut unvouched = Vec::new();
        for (position, &(path, hash)) in records.iter().enumerate() {
            if !state.vouches_for(path, hash) {
                // The watch starts before the check, so that no write falls between them.
                state.start_watching(&self.root, path);
                unvouched.push((path, hash, load(position)?));
            }
        }
        let folders = Vec::from_iter(unvouched.iter().map(|(path, _, folder)| (*path, folder)));
        let findings = sweep::check(&self.root, &folders);
        // No event tells that the one who asks may read more than the last one.
        let has_unreadable = folders.iter().any(|(_, folder)| folder.has_unreadable());
        for (path, hash, _) in unvouched {
            if let Some(Watched {
                verified_records, ..
            }) = state.folders.get_mut(path)
                && !findings.contains_key(path)
            {
                verified_records.truncate(RECORDS_PER_FOLDER - 1);
                verified_records.insert(0, hash);
            }
        }
        let has_hard_links = findings.values().any(|finding| finding.has_hard_links);
        let is_all_watched = !has_hard_links && !has_unreadable;
        let holds_until = is_all_watched.then_some(state.moment);
        Ok((sweep::changed(findings), holds_until))
    }

    /// Notes that a scan from `moment` found no change to `stored`, and gave `manifest`.
    pub fn certify(&self, class: Class, stored: String, moment: Moment, manifest: &Manifest) {
        let mut state = self.after_barrier();
        let mut was_all_watched = true;
        for (path, folder) in manifest.folders() {
            let is_readable = folder.skipped != Some(SkipReason::Unreadable);
            if is_readable && !state.folders.contains_key(path) {
                was_all_watched = false;
                state.start_watching(&self.root, path);
            }
        }
        if !was_all_watched || state.moment != moment {
            return;
        }
        let repositories = manifest
            .folders()
            .filter(|(path, folder)| path.is_empty() || folder.repository.is_some())
            .map(|(path, folder)| (path.to_owned(), folder.repository.as_deref().cloned()))
            .collect();
        let certificate = Certificate {
            state: stored,
            moment,
            repositories,
        };
        state.certificates.insert(class, certificate);
    }
}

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
use crate::tree::listing::work_tree_for;
use crate::tree::manifest::{Folder, Manifest, RepositoryRecord, join};
use crate::tree::sweep;
use inotify::Events;

/// Each class has stamps of its own for a folder, and a refresh makes new ones.
const VOUCHERS_PER_FOLDER: usize = 4;

/// What happened, by the number of a watched folder.
pub(crate) enum Event {
    /// To a file in it.
    Inside(i32),
    /// To this folder in it.
    Subfolder(i32, String),
    /// To the folder itself.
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
    /// No watch looks into `.git`, or at the user's ignore rules.
    repositories: Vec<(String, Option<RepositoryRecord>)>,
}

struct Watched {
    number: i32,
    vouchers: Vec<u64>,
}

struct State {
    /// Or why there are none.
    events: Result<Events, String>,
    folders: BTreeMap<String, Watched>,
    paths: HashMap<i32, String>,
    certificates: BTreeMap<Class, Certificate>,
    moment: Moment,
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
        for gone in Vec::from_iter(below.cloned().chain([path.to_owned()])) {
            if let (Some(Watched { number, .. }), Ok(events)) =
                (self.folders.remove(&gone), &self.events)
            {
                self.paths.remove(&number);
                events.remove(number);
            }
        }
    }

    fn apply(&mut self, event: Event) {
        let (Event::Inside(number) | Event::Subfolder(number, _) | Event::Itself(number)) = event
        else {
            self.overflows += 1;
            self.moment.0 += 1;
            return self.forget("");
        };
        let Some(path) = self.paths.get(&number).cloned() else {
            return;
        };
        self.moment.0 += 1;
        if let Some(watched) = self.folders.get_mut(&path) {
            watched.vouchers.clear();
        }
        match event {
            Event::Subfolder(_, name) => self.forget(&join(&path, &name)),
            Event::Itself(_) => self.forget(&path),
            _ => {}
        }
    }

    /// Whether `path` was being watched already. If not, it is from now on, if it can be.
    fn ensure(&mut self, root: &Path, path: &str) -> bool {
        if self.folders.contains_key(path) {
            return true;
        }
        match self
            .events
            .as_ref()
            .map(|events| events.add(&root.join(path)))
        {
            // One folder under two paths, by a bind mount, has one number. The second is left to the sweep.
            Ok(Ok(Some(number))) if !self.paths.contains_key(&number) => {
                self.moment.0 += 1;
                self.paths.insert(number, path.to_owned());
                self.folders.insert(
                    path.to_owned(),
                    Watched {
                        number,
                        vouchers: Vec::new(),
                    },
                );
            }
            Ok(Err(reason)) => self.give_up(reason),
            _ => {}
        }
        false
    }

    fn give_up(&mut self, reason: String) {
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
        match state.events.as_ref().map(Events::waiting) {
            Ok(Ok(events)) => events.into_iter().for_each(|event| state.apply(event)),
            Ok(Err(reason)) => state.give_up(reason),
            Err(_) => {}
        }
        // No event tells of a folder above the root that was replaced.
        let identity = std::fs::metadata(&self.root)
            .ok()
            .map(|root| (root.dev(), root.ino()));
        if std::mem::replace(&mut state.root_identity, identity) != identity {
            state.forget("");
            state.moment.0 += 1;
        }
        state
    }

    /// The present.
    pub fn moment(&self) -> Moment {
        self.after_barrier().moment
    }

    /// How it is doing.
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
        state
            .folders
            .values_mut()
            .for_each(|watched| watched.vouchers.clear());
    }

    /// Whether `stored`, which names a state of `class`, matched the tree and nothing has happened since.
    pub fn certifies(&self, class: Class, stored: &str) -> bool {
        let repositories = {
            let state = self.after_barrier();
            let holds = |certificate: &&Certificate| {
                certificate.state == stored && certificate.moment == state.moment
            };
            state
                .certificates
                .get(&class)
                .filter(holds)
                .map(|certificate| certificate.repositories.clone())
        };
        let is_the_same = |(path, earlier): (String, Option<RepositoryRecord>)| match (
            earlier,
            work_tree_for(&self.root, &path).map(|tree| tree.record(&self.root.join(&path))),
        ) {
            (Some(earlier), Some(now)) => earlier.rules == now.rules && now.has_index_of(&earlier),
            (earlier, now) => earlier == now,
        };
        repositories.is_some_and(|all| all.into_iter().all(is_the_same))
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
            if !(state.folders.get(path)).is_some_and(|watched| watched.vouchers.contains(&hash)) {
                // First the watch and then the look, so that no write falls between them.
                state.ensure(&self.root, path);
                unvouched.push((path, hash, load(position)?));
            }
        }
        let folders = Vec::from_iter(unvouched.iter().map(|(path, _, folder)| (*path, folder)));
        let findings = sweep::check(&self.root, &folders);
        for (path, hash, _) in unvouched {
            if let Some(Watched { vouchers, .. }) = state.folders.get_mut(path)
                && !findings.contains_key(path)
            {
                vouchers.truncate(VOUCHERS_PER_FOLDER - 1);
                vouchers.insert(0, hash);
            }
        }
        let is_all_watched = findings.values().all(|finding| !finding.has_hard_links);
        Ok((
            sweep::changed(findings),
            is_all_watched.then_some(state.moment),
        ))
    }

    /// Notes that a scan from `moment` found no change to `stored`, and gave `manifest`.
    pub fn certify(&self, class: Class, stored: String, moment: Moment, manifest: &Manifest) {
        let mut state = self.after_barrier();
        let readable = manifest
            .folders()
            .filter(|(_, folder)| folder.skipped != Some(crate::SkipReason::Unreadable));
        let unwatched = readable
            .filter(|(path, _)| !state.ensure(&self.root, path))
            .count();
        if unwatched == 0 && state.moment == moment {
            let starts = manifest
                .folders()
                .filter(|(path, folder)| path.is_empty() || folder.repository.is_some());
            let repositories = starts
                .map(|(path, folder)| (path.to_owned(), folder.repository.as_deref().cloned()))
                .collect();
            state.certificates.insert(
                class,
                Certificate {
                    state: stored,
                    moment,
                    repositories,
                },
            );
        }
    }
}

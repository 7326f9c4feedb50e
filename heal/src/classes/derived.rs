//! What the high-latency classes share: a store with one record for each file of the classes below.
//!
//! They open those classes for themselves, and only for as long as they read. A snapshot held
//! through an hour's build would keep the log of every code heal from being emptied.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use graph::sqlite::{DERIVED_SCHEMA, FileStamp, Revision, Snapshot, Transaction};
use graph::{Name, StoreError};
use serde::{Deserialize, Serialize};
use staleness::{Change, Class, Content, Digest, Freshness};

use super::file_store::successor_of;
use crate::entry::notes::Notes;
use crate::entry::{Check, Comparison, Found, Job, Outdated};
use crate::error::HealError;
use crate::stores::{basis_of, departure_from, stored_manifest, written_basis};
use crate::workspace::Workspace;

pub(super) type Stamps = BTreeMap<Name, FileStamp>;

/// The open stores of the classes below.
pub(super) type Sources<'a> = [(Class, &'a Snapshot)];

/// The head of each of the classes below.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Heads(BTreeMap<Class, String>);

impl Heads {
    /// The heads of the views that a caller holds.
    pub fn of_views<'a>(views: impl IntoIterator<Item = (Class, &'a Freshness)>) -> Self {
        let with_head = |(class, view): (Class, &Freshness)| Some((class, view.head.clone()?));
        Self(views.into_iter().filter_map(with_head).collect())
    }

    /// Whether one of these differs from that of its class in `latest`.
    fn differ_from(&self, latest: &Self) -> bool {
        let mut heads = self.0.iter();
        heads.any(|(class, head)| latest.0.get(class) != Some(head))
    }

    /// When the first of `sources` moved on from these heads, if that is known.
    fn first_departure(&self, sources: &Sources<'_>) -> Option<SystemTime> {
        let mut departures = Vec::new();
        for (class, source) in sources {
            let head = self.0.get(class)?;
            if source.revision().head != *head {
                departures.push(departure_from(source, head)?);
            }
        }
        departures.into_iter().min()
    }
}

/// The state of the classes below that a record was made from.
#[derive(Clone)]
pub(super) struct Basis {
    heads: Heads,
    git_sha: Option<String>,
    seen_at: SystemTime,
}

impl Basis {
    pub fn of(sources: &Sources<'_>) -> Self {
        let mut heads = Heads::default();
        for (class, source) in sources {
            heads.0.insert(*class, source.revision().head.clone());
        }
        let first = sources.first();
        Self {
            heads,
            git_sha: first.and_then(|(_, source)| source.revision().git_sha.clone()),
            seen_at: SystemTime::now(),
        }
    }
}

/// The digest of each file that `source` read and `is_wanted`.
pub(super) fn content_stamps(
    source: &Snapshot,
    is_wanted: impl Fn(&str) -> bool,
) -> graph::Result<Stamps> {
    let manifest = stored_manifest(source)?;
    let stamp = |(path, content): (String, Content)| match content {
        Content::Hashed(digest) if is_wanted(&path) => Some((path.into(), digest.0)),
        _ => None,
    };
    Ok(manifest.files().filter_map(stamp).collect())
}

/// The files whose stamps differ, sorted by path. All count as changed `at`.
fn changes_between(old: &Stamps, new: &Stamps, at: Option<SystemTime>) -> Vec<Change> {
    let added = new.keys().filter(|path| !old.contains_key(*path));
    let mut changes = Vec::new();
    for path in old.keys().chain(added) {
        if old.get(path) != new.get(path) {
            changes.push(Change {
                path: path.to_string(),
                is_deleted: !new.contains_key(path),
                is_new: !old.contains_key(path),
                size: 0,
                at,
            });
        }
    }
    changes.sort_by(|left, right| left.path.cmp(&right.path));
    changes
}

/// What a refresh must do to reach `inputs`.
pub(super) struct Backlog {
    inputs: Stamps,
    pub to_make: Vec<(Name, FileStamp)>,
    gone: Vec<Name>,
    pub starts_empty: bool,
    basis: Basis,
}

pub(super) struct DerivedStore<'a> {
    pub workspace: &'a Workspace,
    pub class: Class,
    /// The fingerprint of the code that decides what the store holds.
    pub fingerprint: String,
    /// The heads of the classes below in the caller's views. Empty if it holds none.
    pub heads_in_use: Heads,
}

impl DerivedStore<'_> {
    fn path(&self) -> PathBuf {
        self.workspace.state.store(self.class)
    }

    fn notes(&self) -> Notes {
        Notes::new(&self.workspace.state, self.class.name())
    }

    pub fn is_from_other_version(&self, stored: &Revision) -> bool {
        stored.extractor != self.fingerprint
    }

    /// The latest state of `class`, which this one depends on.
    pub fn source(&self, class: Class) -> Result<Box<Snapshot>, HealError> {
        let latest = self.workspace.open_latest(class);
        latest
            .map_err(HealError::of_dependency)?
            .ok_or_else(|| HealError::Other(format!("the {class} class is missing")))
    }

    pub fn open(&self, mut check: Check) -> Result<Found<Box<Snapshot>>, HealError> {
        let notes = self.notes();
        let was_damaged = notes.has_damage();
        check.suspects_damage |= was_damaged;
        let found = Found::at(&self.path(), &DERIVED_SCHEMA, check)?;
        match &found {
            Found::Stored(stored, _) if check.suspects_damage => stored.check_bulk()?,
            // If it were taken for a class that nobody has asked for, it would never come back by
            // itself. The note is read twice, as another process may write or clear it meanwhile.
            Found::Nothing if was_damaged || notes.has_damage() => {
                return Err(StoreError::Damaged("its rebuild has not finished".to_owned()).into());
            }
            _ => {}
        }
        // Another version's store is only ever served stale, and none of it is used again.
        if matches!(&found, Found::Stored(_, revision) if self.is_from_other_version(revision)) {
            return Ok(found);
        }
        found.if_trusted(&self.workspace.state)
    }

    pub fn discard(&self) -> Result<(), HealError> {
        self.notes().keep_damage();
        Ok(Transaction::discard_damaged(&self.path())?)
    }

    /// `inputs` is asked only if `sources` have moved on.
    pub fn compare(
        &self,
        stored: &Snapshot,
        sources: &Sources<'_>,
        inputs: impl FnOnce() -> graph::Result<Stamps>,
    ) -> Result<Comparison<Basis>, HealError> {
        let basis = Basis::of(sources);
        let stored_heads: Heads = basis_of(stored.revision());
        let has_moved = stored_heads != basis.heads;
        let mut changes = Vec::new();
        if has_moved {
            let old = stored.stamps()?;
            let new = inputs().map_err(HealError::of_dependency)?;
            changes = changes_between(&old, &new, stored_heads.first_departure(sources));
        }
        let is_from_other_version = self.is_from_other_version(stored.revision());
        Ok(Comparison {
            changes,
            outdated: is_from_other_version.then_some(Outdated::OTHER_VERSION),
            is_ahead: self.heads_in_use.differ_from(&basis.heads),
            cost: Duration::MAX,
            has_new_keys: has_moved,
            detail: basis,
        })
    }

    /// Records that nothing of this class changed on the way to `basis`.
    pub fn store_new_heads(&self, stored: &Revision, basis: &Basis) -> Result<(), HealError> {
        let revision = Revision {
            serial: stored.serial.wrapping_add(1),
            basis: written_basis(&basis.heads)?,
            ..stored.clone()
        };
        Ok(Transaction::begin(&self.path())?.commit(&revision)?)
    }

    /// The stored records, if `job` may use them again.
    pub fn reusable(&self, job: &Job<'_, Basis>) -> Result<Option<Box<Snapshot>>, HealError> {
        match job.previous {
            Some(previous) if !job.is_forced && !self.is_from_other_version(previous) => {
                Ok(self.workspace.open_latest(self.class)?)
            }
            _ => Ok(None),
        }
    }

    pub fn backlog(
        &self,
        job: &Job<'_, Basis>,
        basis: Basis,
        inputs: Stamps,
    ) -> Result<Backlog, HealError> {
        let stored = match self.reusable(job)? {
            Some(stored) => stored.stamps()?,
            None => Stamps::new(),
        };
        let mut to_make = Vec::new();
        for (path, stamp) in &inputs {
            if stored.get(path) != Some(stamp) {
                to_make.push((path.clone(), *stamp));
            }
        }
        let starts_empty = stored.is_empty();
        let gone = stored.into_keys().filter(|path| !inputs.contains_key(path));
        Ok(Backlog {
            to_make,
            starts_empty,
            gone: gone.collect(),
            inputs,
            basis,
        })
    }

    /// Commits the records that `write` puts. `selection` is what else they depend on.
    pub fn commit(
        &self,
        backlog: &Backlog,
        previous: Option<&Revision>,
        selection: &str,
        write: impl FnOnce(&Transaction) -> Result<(), HealError>,
    ) -> Result<(), HealError> {
        let transaction = if backlog.starts_empty {
            Transaction::begin_empty(&self.path(), &DERIVED_SCHEMA)?
        } else {
            Transaction::begin(&self.path())?
        };
        for path in &backlog.gone {
            transaction.remove_record(path)?;
        }
        write(&transaction)?;
        let mut listing = selection.as_bytes().to_vec();
        for (path, stamp) in &backlog.inputs {
            listing.extend(path.bytes().chain([0]).chain(*stamp));
        }
        Ok(transaction.commit(&Revision {
            head: Digest::of(&listing).to_string(),
            git_sha: backlog.basis.git_sha.clone(),
            indexed_at: backlog.basis.seen_at,
            extractor: self.fingerprint.clone(),
            selection: selection.to_owned(),
            basis: written_basis(&backlog.basis.heads)?,
            ..successor_of(previous)
        })?)
    }
}

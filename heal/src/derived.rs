//! What the high-latency classes share: a store with one record for each file of the classes below.
//!
//! They open those classes for themselves, and only for as long as they read. A snapshot held
//! through an hour's build would keep the log of every code heal from being emptied.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use graph::sqlite::{
    CODE_SCHEMA, DERIVED_SCHEMA, FileStamp, PLAN_SCHEMA, Revision, Snapshot, Transaction,
};
use graph::{Name, StoreError};
use staleness::{Change, Class, Content, Digest};

use crate::manifest::stored_manifest;
use crate::notes::Notes;
use crate::target::{Comparison, Found, SOME_TIME_AGO};
use crate::{Demand, HealError, Healer};

pub(crate) type Stamps = BTreeMap<Name, FileStamp>;

/// The state of the classes below that a record was made from.
#[derive(Clone)]
pub(crate) struct Basis {
    heads: String,
    git_sha: Option<String>,
    seen_at: SystemTime,
}

impl Basis {
    pub fn of(sources: &[&Snapshot]) -> Self {
        Self {
            heads: Vec::from_iter(sources.iter().map(|source| &*source.revision().head)).join(" "),
            git_sha: sources
                .first()
                .and_then(|source| source.revision().git_sha.clone()),
            seen_at: SystemTime::now(),
        }
    }
}

/// The digest of each file that `source` read and `is_wanted`.
pub(crate) fn content_stamps(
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

/// What a refresh must do to reach `inputs`.
pub(crate) struct Backlog {
    inputs: Stamps,
    pub to_make: Vec<(Name, FileStamp)>,
    gone: Vec<Name>,
    pub starts_empty: bool,
    basis: Basis,
}

pub(crate) struct DerivedStore<'a> {
    pub healer: &'a Healer<'a>,
    pub class: Class,
    /// The heads of the classes below in the caller's views. Empty if it holds none.
    pub heads_in_use: Vec<String>,
}

impl DerivedStore<'_> {
    fn path(&self) -> PathBuf {
        self.healer.workspace.state.file(self.class, "db")
    }

    pub fn is_forced(&self) -> bool {
        self.healer.demand == Demand::Refresh { force: true }
    }

    /// The latest state of `class`, which is `code` or `plan`.
    pub fn source(&self, class: Class) -> Result<Box<Snapshot>, HealError> {
        let schema = if class == Class::Code {
            &CODE_SCHEMA
        } else {
            &PLAN_SCHEMA
        };
        match Snapshot::open(&self.healer.workspace.state.file(class, "db"), schema)
            .map_err(HealError::of_dependency)?
        {
            graph::sqlite::Opened::Ready(snapshot) => Ok(snapshot),
            _ => Err(HealError::Other(format!("the {class} class is missing"))),
        }
    }

    pub fn open(&self) -> Result<Found<Box<Snapshot>>, HealError> {
        let mut healer = self.healer.clone();
        let notes = Notes::new(&healer.workspace.state, self.class.name());
        let was_damaged = notes.has_damage();
        if was_damaged {
            healer.suspect_damage();
        }
        let found = healer.open_store(&self.path(), &DERIVED_SCHEMA)?;
        match &found {
            Found::Stored(stored, _) if healer.suspects_damage => stored.check_bulk()?,
            // Taken for a class that nobody has asked for, it would never come back by itself.
            // The note is read twice, as another process may write or clear it meanwhile.
            Found::Nothing if was_damaged || notes.has_damage() => {
                return Err(StoreError::Damaged("its rebuild has not finished".to_owned()).into());
            }
            _ => {}
        }
        Ok(found)
    }

    pub fn discard(&self) -> Result<(), HealError> {
        Notes::new(&self.healer.workspace.state, self.class.name()).keep_damage();
        Ok(Transaction::discard_damaged(&self.path())?)
    }

    /// `inputs` is asked only if `sources` have moved on.
    pub fn compare(
        &self,
        stored: &Snapshot,
        sources: &[&Snapshot],
        inputs: impl FnOnce() -> graph::Result<Stamps>,
    ) -> Result<Comparison<Basis>, HealError> {
        let (basis, revision) = (Basis::of(sources), stored.revision());
        let has_moved = basis.heads != revision.basis;
        let mut changes = Vec::new();
        if has_moved {
            let departures = sources
                .iter()
                .zip(revision.basis.split(' '))
                .filter(|(source, head)| source.revision().head != *head);
            let at = departures
                .map(|(source, head)| source.departure_from(head).ok().flatten())
                .min()
                .flatten();
            let (old, new) = (
                stored.stamps()?,
                inputs().map_err(HealError::of_dependency)?,
            );
            let paths = old
                .keys()
                .chain(new.keys().filter(|path| !old.contains_key(*path)));
            changes.extend(
                paths
                    .filter(|path| old.get(*path) != new.get(*path))
                    .map(|path| Change {
                        path: path.to_string(),
                        is_deleted: !new.contains_key(path),
                        is_new: !old.contains_key(path),
                        size: 0,
                        at,
                    }),
            );
            changes.sort_by(|left, right| left.path.cmp(&right.path));
        }
        // Read beside older views of the classes below, it could lose results without a flag.
        let is_ahead = self.healer.demand == Demand::Query
            && (sources.iter().zip(&self.heads_in_use))
                .any(|(source, head)| source.revision().head != *head);
        Ok(Comparison {
            changes,
            outdated_since: (revision.extractor != extract::FINGERPRINT)
                .then_some(SOME_TIME_AGO)
                .or(is_ahead.then_some(basis.seen_at)),
            cost: Duration::MAX,
            is_untidy: has_moved,
            detail: basis,
        })
    }

    /// Records that nothing of this class changed on the way to `basis`.
    pub fn tidy(&self, stored: &Revision, basis: &Basis) -> Result<(), HealError> {
        let revision = Revision {
            serial: stored.serial.wrapping_add(1),
            basis: basis.heads.clone(),
            ..stored.clone()
        };
        Ok(Transaction::begin(&self.path())?.commit(&revision)?)
    }

    pub fn backlog(
        &self,
        previous: Option<&Revision>,
        basis: Basis,
        inputs: Stamps,
    ) -> Result<Backlog, HealError> {
        let is_usable =
            !self.is_forced() && previous.is_some_and(|old| old.extractor == extract::FINGERPRINT);
        let stored = match is_usable.then(|| self.open()).transpose()? {
            Some(Found::Stored(stored, _)) => stored.stamps()?,
            _ => Stamps::new(),
        };
        let outdated = inputs
            .iter()
            .filter(|(path, stamp)| stored.get(*path) != Some(stamp));
        Ok(Backlog {
            to_make: outdated
                .map(|(path, stamp)| (path.clone(), *stamp))
                .collect(),
            starts_empty: stored.is_empty(),
            gone: stored
                .into_keys()
                .filter(|path| !inputs.contains_key(path))
                .collect(),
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
        let transaction = match backlog.starts_empty {
            true => Transaction::begin_empty(&self.path(), &DERIVED_SCHEMA)?,
            false => Transaction::begin(&self.path())?,
        };
        backlog
            .gone
            .iter()
            .try_for_each(|path| transaction.remove_record(path))?;
        write(&transaction)?;
        let mut listing = selection.as_bytes().to_vec();
        for (path, stamp) in &backlog.inputs {
            listing.extend(path.bytes().chain([0]).chain(*stamp));
        }
        Ok(transaction.commit(&Revision {
            serial: previous.map_or(0, |old| old.serial.wrapping_add(1)),
            generation: previous.map_or(0, |old| old.generation).saturating_add(1),
            head: Digest::of(&listing).to_string(),
            git_sha: backlog.basis.git_sha.clone(),
            indexed_at: backlog.basis.seen_at,
            extractor: extract::FINGERPRINT.to_owned(),
            selection: selection.to_owned(),
            basis: backlog.basis.heads.clone(),
        })?)
    }
}

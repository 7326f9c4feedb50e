//! Opens the stores in a state folder, and the manifests in them.

use std::path::Path;
use std::time::SystemTime;

use graph::sqlite::{
    Blob, CODE_SCHEMA, DERIVED_SCHEMA, Opened, PLAN_SCHEMA, Provenance, Revision, Schema, Snapshot,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use staleness::{Class, Manifest, Moment, Watch, parallel};

use crate::error::HealError;
use crate::workspace::Workspace;

const FOLDERS_PER_BATCH: usize = 256;

/// The tables of the store of `class`.
pub(crate) fn schema_of(class: Class) -> &'static Schema {
    match class {
        Class::Code => &CODE_SCHEMA,
        Class::Plan => &PLAN_SCHEMA,
        _ => &DERIVED_SCHEMA,
    }
}

/// The store of `class` at `path`, unless there is none that this version reads.
pub(crate) fn open_at(path: &Path, class: Class) -> graph::Result<Option<Box<Snapshot>>> {
    match Snapshot::open(path, schema_of(class))? {
        Opened::Ready(snapshot) => Ok(Some(snapshot)),
        Opened::Empty | Opened::OtherFormat(_) => Ok(None),
    }
}

impl Workspace {
    /// The latest state of `class`, fresh or not, for something that is derived from it.
    pub(crate) fn open_latest(&self, class: Class) -> graph::Result<Option<Box<Snapshot>>> {
        let Some(store) = open_at(&self.state.store(class), class)? else {
            return Ok(None);
        };
        let is_trusted = self.state.provenance_of(&store)? == Provenance::Here;
        Ok(is_trusted.then_some(store))
    }
}

/// What `revision` took from the classes that it depends on. What can't be read counts as nothing,
/// which makes the class stale.
pub(crate) fn basis_of<Basis: DeserializeOwned + Default>(revision: &Revision) -> Basis {
    serde_json::from_str(&revision.basis).unwrap_or_default()
}

/// `basis` in the form that a revision keeps.
pub(crate) fn written_basis(basis: &impl Serialize) -> Result<String, HealError> {
    serde_json::to_string(basis).map_err(|error| HealError::Other(error.to_string()))
}

/// When the content of `store` first moved on from `head`, if that is known.
pub(crate) fn departure_from(store: &Snapshot, head: &str) -> Option<SystemTime> {
    // An unknown time opens the stale window early, so an error here is on the safe side.
    store.departure_from(head).ok().flatten()
}

/// A manifest as a store holds it. A large one takes long enough to unpack that this is put off.
pub(crate) struct PackedManifest(Vec<(String, Blob)>);

impl PackedManifest {
    pub fn of(snapshot: &Snapshot) -> graph::Result<Self> {
        snapshot.folders().map(Self)
    }

    pub fn unpack(&self) -> graph::Result<Manifest> {
        let batches: Vec<_> = self.0.chunks(FOLDERS_PER_BATCH).collect();
        let mut folders = Vec::with_capacity(self.0.len());
        parallel::for_each(
            &batches,
            || (),
            |(), batch| -> graph::Result<Vec<_>> {
                let unpack = |(path, blob): &(String, Blob)| Ok((path.clone(), blob.unpack()?));
                batch.iter().map(unpack).collect()
            },
            |_, unpacked| -> graph::Result<()> {
                folders.extend(unpacked?);
                Ok(())
            },
        )?;
        Ok(folders.into_iter().collect())
    }

    /// See [`Watch::suspects`].
    pub fn suspects(&self, watch: &Watch) -> graph::Result<(Vec<String>, Option<Moment>)> {
        let records = Vec::from_iter(self.0.iter().map(|(path, blob)| (&**path, blob.hash())));
        watch.suspects(&records, |position| self.0[position].1.unpack())
    }
}

/// The manifest that `snapshot` was built from.
pub(crate) fn stored_manifest(snapshot: &Snapshot) -> graph::Result<Manifest> {
    PackedManifest::of(snapshot)?.unpack()
}

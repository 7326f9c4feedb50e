//! A manifest as a store holds it. A large one takes long enough to unpack that it is put off.

use graph::sqlite::{Blob, Snapshot};
use staleness::{Manifest, Moment, Watch, parallel};

const FOLDERS_PER_BATCH: usize = 256;

pub(crate) struct PackedManifest(Vec<(String, Blob)>);

impl PackedManifest {
    pub fn of(snapshot: &Snapshot) -> graph::Result<Self> {
        snapshot.folders().map(Self)
    }

    pub fn unpack(&self) -> graph::Result<Manifest> {
        let mut folders = Vec::with_capacity(self.0.len());
        parallel::for_each(
            &Vec::from_iter(self.0.chunks(FOLDERS_PER_BATCH)),
            || (),
            |(), batch| -> graph::Result<Vec<_>> {
                let unpack = |(path, blob): &(String, Blob)| Ok((path.clone(), blob.unpack()?));
                batch.iter().map(unpack).collect()
            },
            |_, batch| batch.map(|batch| folders.extend(batch)),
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

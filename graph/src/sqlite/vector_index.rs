//! The vectors of one state of a repository, in a derived store, and the scan for the nearest.

use std::collections::HashMap;

use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::derived::{BULK, checked_bulk};
use super::names::name_at;
use super::{Blob, FileStamp, Snapshot, Transaction};
use crate::{Name, Result, StoreError, Vector};

const OTHER_MODEL: &str =
    "the stored vectors are of another model; run `intel-query refresh --class embedding --force`";

/// What a vector stands for. A file's record lists these in the order of its vectors.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Embedded {
    /// The id of a symbol or passage, after its path and `#`.
    pub id: Name,
    /// Its kind.
    pub kind: Name,
}

/// A symbol or passage, and how near it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    /// Its file.
    pub path: Name,
    /// Its id within the file.
    pub id: Name,
    /// From -1 to 1.
    pub cosine: f32,
}

/// What a scan found.
#[derive(Debug, Default)]
pub struct Nearest {
    /// Nearest first.
    pub neighbours: Vec<Neighbour>,
    /// The mean cosine of all that was looked at: what this model gives to unrelated texts.
    pub mean: f32,
}

/// Which entries a scan looks at.
#[derive(Clone, Copy)]
pub struct ScanFilter<'a> {
    /// By path.
    pub admits_file: &'a dyn Fn(&str) -> bool,
    /// By kind. It costs a read for each file with a candidate.
    pub admits_kind: Option<&'a dyn Fn(&str) -> bool>,
}

impl Transaction {
    /// In a derived store: writes the vectors of the file at `path`.
    pub fn put_vectors(
        &self,
        path: &str,
        stamp: &FileStamp,
        entries: &[Embedded],
        vectors: &[Vector],
    ) -> Result<()> {
        let bytes = Vec::from_iter(vectors.iter().map(|vector| &*vector.0)).concat();
        self.put_record(path, stamp, &Blob::pack(entries)?)?;
        self.put_bulk(path, vectors.len(), &bytes)
    }
}

/// The vectors in a snapshot that was opened with [`super::DERIVED_SCHEMA`].
#[derive(Debug)]
pub struct VectorIndex(pub Box<Snapshot>);

impl VectorIndex {
    fn entries(&self, path: &str) -> Result<Vec<Embedded>> {
        let record = self.0.record(path)?;
        Ok(record.map(|(entries, _)| entries).unwrap_or_default())
    }

    /// The vector of `id` in the file at `path`, if it has one.
    pub fn vector_of(&self, path: &str, id: &str) -> Result<Option<Vector>> {
        let Some(position) = self.entries(path)?.iter().position(|entry| entry.id == id) else {
            return Ok(None);
        };
        let select = format!("{BULK} WHERE path = ?");
        let connection = &self.0.connection;
        let found = connection.query_row(&select, [path], |row| Ok(vector_at(row, position)));
        found.optional()?.unwrap_or(Ok(None))
    }

    /// The `count` entries nearest to `probe`; of equals, the first in the tree.
    pub fn nearest(&self, probe: &Vector, count: usize, filter: ScanFilter<'_>) -> Result<Nearest> {
        let mut select = self.0.connection.prepare(BULK)?;
        let mut rows = select.query([])?;
        let mut best = Vec::new();
        // No entry below this cosine can be among the best any more.
        let mut floor = f32::MIN;
        let mut cosines = Vec::new();
        let mut sum = 0.0;
        let mut seen = 0;
        while let Some(row) = rows.next()? {
            let path = name_at(row, 0)?;
            if !(filter.admits_file)(&path) {
                continue;
            }
            let (entry_count, bytes) = checked_bulk(row)?;
            if bytes.len() != entry_count * probe.0.len() {
                return Err(StoreError::Failed(OTHER_MODEL.to_owned()));
            }
            cosines.clear();
            probe.cosines(bytes, &mut cosines);
            sum += f64::from(cosines.iter().sum::<f32>());
            seen += cosines.len();
            // The file's entries are read only once it has a candidate.
            let mut entries = None;
            let candidates = cosines
                .iter()
                .enumerate()
                .filter(|(_, cosine)| **cosine >= floor);
            for (position, &cosine) in candidates {
                if let Some(admits) = filter.admits_kind {
                    let entries = match &entries {
                        Some(entries) => entries,
                        None => entries.insert(self.entries(&path)?),
                    };
                    let entry = entries.get(position);
                    if !entry.is_some_and(|entry| admits(&entry.kind)) {
                        continue;
                    }
                }
                best.push(Candidate {
                    cosine,
                    path: path.clone(),
                    position,
                });
            }
            if best.len() > count.saturating_mul(2) {
                keep_best(&mut best, count);
                floor = best.last().map_or(floor, |last| last.cosine);
            }
        }
        keep_best(&mut best, count);
        Ok(Nearest {
            neighbours: self.identify(best)?,
            mean: (sum / seen.max(1) as f64) as f32,
        })
    }

    /// Looks up which symbol or passage each of `candidates` is.
    fn identify(&self, candidates: Vec<Candidate>) -> Result<Vec<Neighbour>> {
        let mut entries_by_path = HashMap::new();
        let mut neighbours = Vec::new();
        for Candidate {
            cosine,
            path,
            position,
        } in candidates
        {
            if !entries_by_path.contains_key(&path) {
                entries_by_path.insert(path.clone(), self.entries(&path)?);
            }
            if let Some(entries) = entries_by_path.get(&path)
                && let Some(entry) = entries.get(position)
            {
                let id = entry.id.clone();
                neighbours.push(Neighbour { path, id, cosine });
            }
        }
        Ok(neighbours)
    }
}

/// A vector that may be among the nearest.
struct Candidate {
    cosine: f32,
    path: Name,
    /// Its position among the vectors of its file.
    position: usize,
}

/// Sorts `candidates`, nearest first, and keeps `count` of them.
fn keep_best(candidates: &mut Vec<Candidate>, count: usize) {
    candidates.sort_unstable_by(|a, b| {
        let by_place = || (&a.path, a.position).cmp(&(&b.path, b.position));
        b.cosine.total_cmp(&a.cosine).then_with(by_place)
    });
    candidates.truncate(count);
}

/// The vector at `position` in a row of [`BULK`].
fn vector_at(row: &rusqlite::Row<'_>, position: usize) -> Result<Option<Vector>> {
    let (count, bytes) = checked_bulk(row)?;
    let width = (bytes.len() / count.max(1)).max(1);
    let vector = bytes.chunks(width).nth(position);
    Ok(vector.map(|bytes| Vector(bytes.to_vec())))
}

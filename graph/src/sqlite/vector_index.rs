//! The vectors of one state of a repository, in a derived store, and the scan for the nearest.

use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::code_reader::name_at;
use super::derived::{BULK, checked_bulk};
use super::{Blob, FileStamp, Snapshot, Transaction};
use crate::{Name, Result, StoreError, Vector};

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
        Ok(self
            .0
            .record(path)?
            .map(|(entries, _)| entries)
            .unwrap_or_default())
    }

    /// The vector of `id` in the file at `path`, if it has one.
    pub fn vector_of(&self, path: &str, id: &str) -> Result<Option<Vector>> {
        let Some(position) = self.entries(path)?.iter().position(|entry| entry.id == id) else {
            return Ok(None);
        };
        let pick = |row: &rusqlite::Row<'_>| {
            Ok(checked_bulk(row).map(|(count, bytes)| {
                bytes
                    .chunks((bytes.len() / count.max(1)).max(1))
                    .nth(position)
                    .map(|bytes| Vector(bytes.to_vec()))
            }))
        };
        let row = self
            .0
            .connection
            .query_row(&format!("{BULK} WHERE path = ?"), [path], pick)
            .optional()?;
        row.unwrap_or(Ok(None))
    }

    /// The `count` entries nearest to `probe`; of equals, the first in the tree.
    pub fn nearest(&self, probe: &Vector, count: usize, filter: ScanFilter<'_>) -> Result<Nearest> {
        let mut select = self.0.connection.prepare(BULK)?;
        let mut rows = select.query([])?;
        let (mut best, mut cosines, mut floor) =
            (Vec::<(f32, Name, usize)>::new(), Vec::new(), f32::MIN);
        let keep_best = |best: &mut Vec<(f32, Name, usize)>| {
            best.sort_unstable_by(|a, b| {
                b.0.total_cmp(&a.0)
                    .then_with(|| (&a.1, a.2).cmp(&(&b.1, b.2)))
            });
            best.truncate(count);
        };
        let (mut sum, mut seen) = (0.0, 0);
        while let Some(row) = rows.next()? {
            let path = name_at(row, 0)?;
            if !(filter.admits_file)(&path) {
                continue;
            }
            let (entry_count, bytes) = checked_bulk(row)?;
            if bytes.len() != entry_count * probe.0.len() {
                return Err(StoreError::Failed("the stored vectors are of another model; run `intel-query refresh --class embedding --force`".to_owned()));
            }
            cosines.clear();
            probe.cosines(bytes, &mut cosines);
            sum += f64::from(cosines.iter().sum::<f32>());
            seen += cosines.len();
            let mut entries = None;
            for (position, &cosine) in cosines
                .iter()
                .enumerate()
                .filter(|(_, cosine)| **cosine >= floor)
            {
                if let Some(admits) = filter.admits_kind {
                    let entries = match &mut entries {
                        Some(entries) => entries,
                        none => none.insert(self.entries(&path)?),
                    };
                    if !entries
                        .get(position)
                        .is_some_and(|entry| admits(&entry.kind))
                    {
                        continue;
                    }
                }
                best.push((cosine, path.clone(), position));
            }
            if best.len() > count.saturating_mul(2) {
                keep_best(&mut best);
                floor = best.last().map_or(floor, |last| last.0);
            }
        }
        keep_best(&mut best);
        let mut entries = std::collections::HashMap::new();
        let mut neighbours = Vec::new();
        for (cosine, path, position) in best {
            if !entries.contains_key(&path) {
                entries.insert(path.clone(), self.entries(&path)?);
            }
            let id = entries.get(&path).and_then(|entries| entries.get(position));
            neighbours.extend(id.map(|entry| Neighbour {
                id: entry.id.clone(),
                path,
                cosine,
            }));
        }
        Ok(Nearest {
            neighbours,
            mean: (sum / seen.max(1) as f64) as f32,
        })
    }
}

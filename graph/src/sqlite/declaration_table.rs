//! Declarations in memory, packed tightly: the Linux kernel has millions.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::blob::unpack;
use super::code_rows::FileRow;
use crate::{Name, Result, StoreError};

/// Rows in a bucket, on average: about one cache line of them.
const BUCKET_SIZE: usize = 2;

#[derive(Debug)]
struct Row {
    key: u64,
    file: FileRow,
    /// Where its value lies among the packed values.
    value: Range<usize>,
}

/// Packed values by key and file, in the order that they came.
#[derive(Debug, Default)]
pub(super) struct DeclarationRows {
    rows: Vec<Row>,
    values: Vec<u8>,
}

impl DeclarationRows {
    pub fn push(&mut self, key: u64, file: FileRow, value: &[u8]) {
        let start = self.values.len();
        self.values.extend_from_slice(value);
        let value = start..self.values.len();
        self.rows.push(Row { key, file, value });
    }

    /// Makes them searchable. `paths` has the files' paths.
    pub fn into_table(mut self, paths: FxHashMap<FileRow, Name>) -> DeclarationTable {
        self.rows
            .sort_unstable_by_key(|row| (row.key as i64, row.file));
        let buckets = self.rows.len() / BUCKET_SIZE + 1;
        let mut starts = Vec::with_capacity(buckets + 1);
        for (position, row) in self.rows.iter().enumerate() {
            starts.resize(bucket_of(row.key, buckets) + 1, position);
        }
        starts.resize(buckets + 1, self.rows.len());
        DeclarationTable {
            declared: self,
            starts,
            paths,
        }
    }
}

/// Keys are hashes, so they spread evenly. Buckets follow SQLite's order, in which they have a sign.
fn bucket_of(key: u64, buckets: usize) -> usize {
    ((u128::from(key ^ (1 << 63)) * buckets as u128) >> 64) as usize
}

/// Declarations that many threads can look up at once.
#[derive(Debug)]
pub struct DeclarationTable {
    declared: DeclarationRows,
    /// Where each bucket's rows start, and where the last one's end.
    starts: Vec<usize>,
    paths: FxHashMap<FileRow, Name>,
}

impl DeclarationTable {
    /// What is declared under `key`, and by which file.
    pub fn get<T: DeserializeOwned>(&self, key: u64) -> impl Iterator<Item = Result<(&Name, T)>> {
        let bucket = bucket_of(key, self.starts.len() - 1);
        let rows = &self.declared.rows[self.starts[bucket]..self.starts[bucket + 1]];
        rows.iter().filter(move |row| row.key == key).map(|row| {
            let orphan = || StoreError::Damaged("a declaration has no file".to_owned());
            let path = self.paths.get(&row.file).ok_or_else(orphan)?;
            Ok((path, unpack(&self.declared.values[row.value.clone()])?))
        })
    }

    pub(super) fn len(&self) -> usize {
        self.declared.rows.len()
    }

    /// The row at `position` in the store's order.
    pub(super) fn row(&self, position: usize) -> (i64, FileRow, &[u8]) {
        let Row { key, file, value } = &self.declared.rows[position];
        (*key as i64, *file, &self.declared.values[value.clone()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sqlite::Blob;

    #[test]
    fn keys_are_found_at_both_ends_and_on_both_sides_of_the_sign() {
        let keys = [u64::MAX, 0, 1 << 63, (1 << 63) - 1, 7, 7, 1 << 62];
        let mut rows = DeclarationRows::default();
        for key in keys {
            rows.push(key, 1, Blob::pack(&key).unwrap().as_bytes());
        }
        let table = rows.into_table(FxHashMap::from_iter([(1, "a.py".into())]));
        for key in keys.into_iter().chain([8]) {
            let found = Vec::from_iter(table.get::<u64>(key).map(|row| row.unwrap().1));
            assert_eq!(
                found,
                Vec::from_iter(keys.into_iter().filter(|one| *one == key))
            );
        }
    }
}

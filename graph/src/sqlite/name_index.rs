//! Finds the symbol names that contain a text, without reading them all.
//!
//! A file's names are stored in small groups. Each group has a Bloom filter of the trigrams of its
//! names in lower case. The filters are a fraction of the names' size, and one test rules a group
//! out. An edit rewrites only its own file's rows, which an inverted index could not do as cheaply.

use std::collections::BTreeSet;

use rusqlite::{Connection, params};

use super::Transaction;
use super::code_rows::FileRow;
use crate::{Name, Result};

const NAMES_PER_GROUP: usize = 32;
const FILTER_BYTES: usize = 128;
const TRIGRAM: usize = 3;
/// No source file has this in it.
const SEPARATOR: &str = "\0";

/// The place in a filter of each trigram of `text`: a byte, and a mask for it.
fn bits_of(text: &str) -> impl Iterator<Item = (usize, u8)> {
    text.as_bytes().windows(TRIGRAM).map(|trigram| {
        let number = u32::from_le_bytes([trigram[0], trigram[1], trigram[2], 0]);
        // Fibonacci hashing spreads the number over the high bits.
        let bit = (number.wrapping_mul(0x9E37_79B1) >> 16) as usize % (FILTER_BYTES * 8);
        (bit / 8, 1 << (bit % 8))
    })
}

fn key_of_group(file: FileRow, position: usize) -> i64 {
    i64::from(file) << 31 | position as i64
}

/// One file's rows of the index.
#[derive(Debug, Default)]
pub(super) struct NameGroups {
    /// The filter of each group, one after another.
    filters: Vec<u8>,
    groups: Vec<String>,
}

impl NameGroups {
    pub fn of(names: &BTreeSet<Name>) -> Self {
        let names: Vec<&str> = names.iter().map(|name| &**name).collect();
        let mut index = Self::default();
        for group in names.chunks(NAMES_PER_GROUP) {
            let mut filter = [0; FILTER_BYTES];
            for name in group {
                for (byte, mask) in bits_of(&name.to_lowercase()) {
                    filter[byte] |= mask;
                }
            }
            index.filters.extend(filter);
            index.groups.push(group.join(SEPARATOR));
        }
        index
    }

    /// Replaces the rows of `file` with these.
    pub fn store(&self, transaction: &Transaction, file: FileRow) -> Result<()> {
        let first = key_of_group(file, 0);
        let end = key_of_group(file + 1, 0);
        transaction.execute(
            "DELETE FROM name_groups WHERE id >= ? AND id < ?",
            params![first, end],
        )?;
        if self.groups.is_empty() {
            return transaction.execute("DELETE FROM name_filters WHERE file = ?", params![file]);
        }
        for (position, group) in self.groups.iter().enumerate() {
            let key = key_of_group(file, position);
            transaction.execute("INSERT INTO name_groups VALUES (?, ?)", params![key, group])?;
        }
        transaction.execute(
            "INSERT OR REPLACE INTO name_filters VALUES (?, ?)",
            params![file, self.filters],
        )
    }
}

/// The names to `keep` among those that may have one of `pieces`, which are in lower case.
pub(super) fn names_with(
    connection: &Connection,
    pieces: &[&str],
    keep: &mut dyn FnMut(&str) -> bool,
) -> Result<Vec<Name>> {
    let wanted: Vec<Vec<_>> = pieces
        .iter()
        .map(|piece| bits_of(piece).collect())
        .collect();
    let mut read_group = connection.prepare("SELECT names FROM name_groups WHERE id = ?")?;
    let mut read_filters = connection.prepare("SELECT file, filters FROM name_filters")?;
    let mut rows = read_filters.query([])?;
    let mut names = BTreeSet::<Name>::new();
    while let Some(row) = rows.next()? {
        let filters = row.get_ref(1)?.as_blob().map_err(rusqlite::Error::from)?;
        for (position, filter) in filters.chunks_exact(FILTER_BYTES).enumerate() {
            let is_set = |&(byte, mask): &(usize, u8)| filter[byte] & mask != 0;
            if !wanted.iter().any(|bits| bits.iter().all(is_set)) {
                continue;
            }
            let key = key_of_group(row.get(0)?, position);
            let group: String = read_group.query_row([key], |row| row.get(0))?;
            let kept = group.split(SEPARATOR).filter(|name| keep(name));
            names.extend(kept.map(Name::from));
        }
    }
    Ok(names.into_iter().collect())
}

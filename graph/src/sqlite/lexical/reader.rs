//! Reads one snapshot of the index.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::OptionalExtension;

use super::catalog::{Catalog, CatalogFile, UnitDetails, UnitRow, UnitShape};
use super::postings::{Entry, FILES_PER_BLOCK, FileId, Posting, key_of, runs_of};
use crate::sqlite::blob::decode;
use crate::sqlite::names::name_at;
use crate::sqlite::{Blob, Snapshot};
use crate::terms::{Field, Term, identifiers};
use crate::{Name, Result, StoreError};

/// What filters and ties need of a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LexicalUnit {
    /// Its place.
    pub row: UnitRow,
    /// Its file.
    pub path: Name,
    /// Its first line.
    pub line: u32,
    /// Its kind.
    pub kind: Name,
    /// Its file's language.
    pub language: Name,
}

/// The index in a snapshot that was opened with [`super::LEXICAL_SCHEMA`].
#[derive(Debug)]
pub struct LexicalIndex(pub Box<Snapshot>);

fn out_of_place() -> StoreError {
    StoreError::Damaged("the index points at a unit that it lacks".to_owned())
}

impl LexicalIndex {
    /// All files and units.
    pub fn catalog(&self) -> Result<Catalog> {
        Catalog::read(&self.0.connection)
    }

    /// Every posting of `term`. Those of one file follow each other. Each is within `catalog`, which
    /// must be this snapshot's.
    pub fn postings(&self, catalog: &Catalog, term: Term) -> Result<Vec<Posting>> {
        let select = "SELECT value FROM postings WHERE key = ?";
        let mut select = self.0.connection.prepare_cached(select)?;
        let mut postings = Vec::new();
        for (block, positions) in (0..).zip(catalog.positions.chunks(FILES_PER_BLOCK)) {
            let mut rows = select.query([key_of(block, term)])?;
            let Some(row) = rows.next()? else {
                continue;
            };
            let row = row.get_ref(0)?.as_blob().map_err(rusqlite::Error::from)?;
            for run in runs_of(row)? {
                let Some(&Some(file)) = positions.get(run.slot as usize) else {
                    return Err(out_of_place());
                };
                decode_run(catalog, file, run.entries, &mut postings)?;
            }
        }
        Ok(postings)
    }

    /// The details of each unit of `file`, in source order.
    pub fn details_in(&self, file: &CatalogFile) -> Result<Vec<UnitDetails>> {
        let details = self.details_of_file(file.id)?;
        if details.len() != file.units.len() {
            return Err(out_of_place());
        }
        Ok(details)
    }

    fn details_of_file(&self, file: FileId) -> Result<Vec<UnitDetails>> {
        let select = "SELECT value FROM details WHERE file = ?";
        let mut select = self.0.connection.prepare_cached(select)?;
        let blob: Blob = select.query_row([file], |row| row.get(0))?;
        blob.unpack()
    }

    fn details_at(&self, row: UnitRow) -> Result<UnitDetails> {
        let mut details = self.details_of_file(row.file)?.into_iter();
        details.nth(row.position).ok_or_else(out_of_place)
    }

    /// The units that have any of `words`, with a score that is higher for more and rarer words,
    /// highest first. The `ranking` crate has the order that `search` gives.
    pub fn search(&self, words: &[String]) -> Result<Vec<(UnitRow, f64)>> {
        let catalog = self.catalog()?;
        let identifiers = words.iter().flat_map(|word| identifiers(word));
        let terms: BTreeSet<_> = identifiers.flat_map(Term::words_of).collect();
        let mut scores = BTreeMap::<UnitRow, f64>::new();
        for term in terms {
            let mut postings = self.postings(&catalog, term)?;
            postings.retain(|posting| Field::OF_UNITS.contains(&posting.field));
            let rarity = (catalog.units.len() as f64 / postings.len() as f64).ln_1p();
            for posting in postings {
                let row = catalog.files[posting.file].row_of(posting.unit);
                *scores.entry(row).or_default() += rarity * f64::from(posting.count).ln_1p();
            }
        }
        let mut matches = Vec::from_iter(scores);
        matches.sort_by(|left, right| right.1.total_cmp(&left.1));
        Ok(matches)
    }

    /// The unit at `row`.
    pub fn unit(&self, row: UnitRow) -> Result<LexicalUnit> {
        let select = "SELECT path, language, shapes FROM files WHERE id = ?";
        let mut select = self.0.connection.prepare_cached(select)?;
        let (path, language, shapes): (_, _, Vec<u8>) = select.query_row([row.file], |file| {
            Ok((name_at(file, 0)?, name_at(file, 1)?, file.get(2)?))
        })?;
        let shapes: Vec<UnitShape> = decode(&shapes)?;
        let shape = shapes.get(row.position).ok_or_else(out_of_place)?;
        Ok(LexicalUnit {
            row,
            path,
            line: self.details_at(row)?.line,
            kind: shape.kind.name().into(),
            language,
        })
    }

    /// The unit with this id, if there still is one.
    pub fn unit_named(&self, id: &str) -> Result<Option<LexicalUnit>> {
        let select = "SELECT id FROM files WHERE path = ?";
        let mut select = self.0.connection.prepare_cached(select)?;
        // A path may itself hold a `#`, so each one may be where it ends.
        let separators = id.match_indices('#').map(|(at, _)| at);
        for end in separators.chain([id.len()]) {
            let file = select.query_row([&id[..end]], |row| row.get(0));
            let Some(file) = file.optional()? else {
                continue;
            };
            let details = self.details_of_file(file)?;
            if let Some(position) = details.iter().position(|unit| unit.id == id) {
                return self.unit(UnitRow { file, position }).map(Some);
            }
        }
        Ok(None)
    }

    /// The id, name, context and last line of the unit at `row`.
    pub fn details(&self, row: UnitRow) -> Result<(String, String, Vec<String>, u32)> {
        let details = self.details_at(row)?;
        Ok((details.id, details.name, details.context, details.end_line))
    }
}

/// Appends the postings in the `entries` of the file at the position `file`.
fn decode_run(
    catalog: &Catalog,
    file: usize,
    mut entries: &[u8],
    postings: &mut Vec<Posting>,
) -> Result<()> {
    let units = &catalog.files[file].units;
    while !entries.is_empty() {
        let Entry { unit, field, count } = Entry::take_from(&mut entries)?;
        let unit = units.start + unit as usize;
        if unit >= units.end && Field::OF_UNITS.contains(&field) {
            return Err(out_of_place());
        }
        postings.push(Posting {
            file,
            unit,
            field,
            count,
        });
    }
    Ok(())
}

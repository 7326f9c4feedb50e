//! The full-text index: BM25 over symbols and passages, in SQLite's FTS5.

use std::collections::HashMap;

use rusqlite::{OptionalExtension, params};

use super::names::name_at;
use super::{Blob, Schema, Snapshot, Transaction};
use crate::words::words;
use crate::{Name, Result, TextUnit};

/// The schema of `lexical.db`.
pub static LEXICAL_SCHEMA: Schema = Schema {
    version: 2,
    page_size: 4096,
    // `files.words` keeps what went into the index, so that it can be taken out exactly. FTS5's
    // own deletes leave the counts behind BM25 off, and a healed index would rank unlike a new one.
    tables: "
        CREATE TABLE files (path TEXT PRIMARY KEY, stamp INTEGER NOT NULL, first_unit INTEGER NOT NULL, words BLOB NOT NULL);
        CREATE TABLE units (id INTEGER PRIMARY KEY, path TEXT NOT NULL, line INTEGER NOT NULL, kind TEXT NOT NULL, language TEXT NOT NULL, key INTEGER NOT NULL);
        CREATE INDEX units_by_key ON units (key);
        CREATE TABLE details (id INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE VIRTUAL TABLE words USING fts5(name, signature, doc, body, content='', tokenize='porter unicode61');",
    blobs: &[("files", "words"), ("details", "value")],
};

/// A word counts for most in a name, and for least in a body.
const SCORE: &str = "-bm25(words, 6.0, 2.0, 2.0, 1.0)";

/// What the tables `units` and `details` hold of one unit.
#[derive(Debug)]
struct PackedUnit {
    line: u32,
    kind: String,
    key: i64,
    details: Blob,
}

/// One file's units, ready to store.
#[derive(Debug)]
pub struct PackedUnits {
    units: Vec<PackedUnit>,
    /// The words of each unit's name, signature, doc comment and body.
    columns: Vec<[String; 4]>,
    packed_columns: Blob,
}

impl PackedUnits {
    /// Cuts `units` into words.
    pub fn new(units: Vec<TextUnit>) -> Result<Self> {
        let columns_of = |unit: &TextUnit| {
            let around = format!("{} {}", unit.context.join(" "), unit.signature);
            [&unit.name, &around, &unit.doc, &unit.body].map(|text| words(text).join(" "))
        };
        let columns: Vec<_> = units.iter().map(columns_of).collect();
        let pack = |unit: TextUnit| {
            Ok(PackedUnit {
                line: unit.line,
                kind: unit.kind,
                key: key_of(&unit.id),
                details: Blob::pack(&(unit.id, unit.name, unit.context, unit.end_line))?,
            })
        };
        Ok(Self {
            units: units.into_iter().map(pack).collect::<Result<_>>()?,
            packed_columns: Blob::pack(&columns)?,
            columns,
        })
    }
}

/// A refresh of `lexical.db` under way.
#[derive(Debug)]
pub struct LexicalWriter(pub Transaction);

impl LexicalWriter {
    /// The stamp that each indexed file was put with.
    pub fn stamps(&self) -> Result<HashMap<Name, i64>> {
        let mut select = self.0.connection.prepare("SELECT path, stamp FROM files")?;
        let rows = select.query_map([], |row| Ok((name_at(row, 0)?, row.get(1)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Takes the indexed file at `path` out.
    pub fn remove(&self, path: &str) -> Result<()> {
        let mut delete = self
            .0
            .connection
            .prepare_cached("DELETE FROM files WHERE path = ? RETURNING first_unit, words")?;
        let (first, columns): (i64, Blob) =
            delete.query_row([path], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let columns: Vec<[String; 4]> = columns.unpack()?;
        let delete_words = "INSERT INTO words (words, rowid, name, signature, doc, body)
                            VALUES ('delete', ?, ?, ?, ?, ?)";
        for (id, [name, signature, doc, body]) in (first..).zip(columns) {
            self.0
                .execute(delete_words, params![id, name, signature, doc, body])?;
            self.0
                .execute("DELETE FROM units WHERE id = ?", params![id])?;
            self.0
                .execute("DELETE FROM details WHERE id = ?", params![id])?;
        }
        Ok(())
    }

    /// Adds the file at `path`, which is not in the index.
    pub fn add(&self, path: &str, language: &str, stamp: i64, file: &PackedUnits) -> Result<()> {
        let mut next = self
            .0
            .connection
            .prepare_cached("SELECT coalesce(max(id), 0) + 1 FROM units")?;
        let first: i64 = next.query_row([], |row| row.get(0))?;
        self.0.execute(
            "INSERT INTO files VALUES (?, ?, ?, ?)",
            params![path, stamp, first, file.packed_columns],
        )?;
        let units = file.units.iter().zip(&file.columns);
        for (id, (unit, columns)) in (first..).zip(units) {
            let [name, signature, doc, body] = columns;
            self.0.execute(
                "INSERT INTO units VALUES (?, ?, ?, ?, ?, ?)",
                params![id, path, unit.line, unit.kind, language, unit.key],
            )?;
            self.0.execute(
                "INSERT INTO details VALUES (?, ?)",
                params![id, unit.details],
            )?;
            self.0.execute(
                "INSERT INTO words (rowid, name, signature, doc, body) VALUES (?, ?, ?, ?, ?)",
                params![id, name, signature, doc, body],
            )?;
        }
        Ok(())
    }
}

fn key_of(id: &str) -> i64 {
    xxhash_rust::xxh3::xxh3_64(id.as_bytes()) as i64
}

/// A unit's place in one snapshot. Those of one file are in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitRow(i64);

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

/// The index in a snapshot that was opened with [`LEXICAL_SCHEMA`].
#[derive(Debug)]
pub struct LexicalIndex(pub Box<Snapshot>);

const UNITS: &str = "SELECT id, path, line, kind, language FROM units";

fn unit_of(row: &rusqlite::Row<'_>) -> rusqlite::Result<LexicalUnit> {
    Ok(LexicalUnit {
        row: UnitRow(row.get(0)?),
        path: name_at(row, 1)?,
        line: row.get(2)?,
        kind: name_at(row, 3)?,
        language: name_at(row, 4)?,
    })
}

impl LexicalIndex {
    /// The units that have any of `words`, with their BM25 scores, highest first.
    pub fn search(&self, words: &[String]) -> Result<Vec<(UnitRow, f64)>> {
        // Each word is quoted, so that nothing a user types is an operator.
        let quote = |word: &String| format!("\"{}\"", word.replace('"', ""));
        let quoted: Vec<_> = words.iter().map(quote).collect();
        let any = quoted.join(" OR ");
        if any.is_empty() {
            return Ok(Vec::new());
        }
        let mut select = self.0.connection.prepare(&format!(
            "SELECT rowid, {SCORE} FROM words WHERE words MATCH ?"
        ))?;
        let rows = select.query_map([any], |row| {
            Ok((UnitRow(row.get(0)?), row.get::<_, f64>(1)?))
        })?;
        let mut matches: Vec<_> = rows.collect::<rusqlite::Result<_>>()?;
        matches.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        Ok(matches)
    }

    /// The unit at `row`.
    pub fn unit(&self, row: UnitRow) -> Result<LexicalUnit> {
        let mut select = self
            .0
            .connection
            .prepare_cached(&format!("{UNITS} WHERE id = ?"))?;
        Ok(select.query_row([row.0], unit_of)?)
    }

    /// The unit with this id, if there still is one.
    pub fn unit_named(&self, id: &str) -> Result<Option<LexicalUnit>> {
        let mut select = self
            .0
            .connection
            .prepare_cached(&format!("{UNITS} WHERE key = ?"))?;
        Ok(select.query_row([key_of(id)], unit_of).optional()?)
    }

    /// The id, name, context and last line of the unit at `row`.
    pub fn details(&self, row: UnitRow) -> Result<(String, String, Vec<String>, u32)> {
        let mut select = self
            .0
            .connection
            .prepare_cached("SELECT value FROM details WHERE id = ?")?;
        select
            .query_row([row.0], |row| row.get::<_, Blob>(0))?
            .unpack()
    }
}

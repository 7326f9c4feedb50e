//! What the index knows of each file and unit, apart from their terms.

use std::ops::Range;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::postings::FileId;
use crate::sqlite::blob::decode;
use crate::sqlite::names::name_at;
use crate::terms::Field;
use crate::{Name, Result, SymbolKind, TextUnit};

/// What a unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitKind {
    /// A symbol, or the code of a file outside its symbols.
    Code(SymbolKind),
    /// A passage of a document.
    Passage,
}

impl UnitKind {
    /// The kind that has this name.
    pub fn named(name: &str) -> Self {
        name.parse().map_or(Self::Passage, Self::Code)
    }

    /// The name used in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Code(kind) => kind.name(),
            Self::Passage => TextUnit::PASSAGE,
        }
    }
}

/// What scoring needs of every unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitShape {
    /// What it is.
    pub kind: UnitKind,
    /// Whether its name, or that of a symbol around it, marks it as a test.
    pub is_named_as_test: bool,
    /// How many terms each of [`Field::OF_UNITS`] has.
    pub(super) lengths: [u32; Field::OF_UNITS.len()],
}

impl UnitShape {
    /// How many terms it has in `field`.
    pub fn length(&self, field: Field) -> u32 {
        self.lengths.get(field as usize).copied().unwrap_or(0)
    }
}

/// What a hit shows of a unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitDetails {
    /// A symbol's id, a file's path, or a page's path and the passage's heading.
    pub id: String,
    /// A symbol's name, or a passage's heading.
    pub name: String,
    /// A symbol's qualified name, or the headings above a passage.
    pub context: Vec<String>,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
}

/// A unit's place in one snapshot. Those of one file are in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitRow {
    pub(super) file: FileId,
    /// The unit's position in its file.
    pub(super) position: usize,
}

/// An indexed file.
#[derive(Clone, Debug)]
pub struct CatalogFile {
    pub(super) id: FileId,
    /// Its path from the root.
    pub path: Name,
    /// Its language.
    pub language: Name,
    /// Whether it says that a program wrote it.
    pub is_generated: bool,
    /// The positions of its units in the catalog.
    pub units: Range<usize>,
}

/// All files and units of one snapshot. Their order depends on the index's history.
#[derive(Debug, Default)]
pub struct Catalog {
    /// The files.
    pub files: Vec<CatalogFile>,
    /// The units of each file in turn.
    pub units: Vec<UnitShape>,
    /// The position in `files` of each id.
    pub(super) positions: Vec<Option<usize>>,
}

impl Catalog {
    pub(super) fn read(connection: &Connection) -> Result<Self> {
        let mut catalog = Self::default();
        let mut select = connection
            .prepare("SELECT id, path, language, is_generated, shapes FROM files ORDER BY id")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let id: FileId = row.get(0)?;
            let shapes = row.get_ref(4)?.as_blob().map_err(rusqlite::Error::from)?;
            let first = catalog.units.len();
            catalog.units.extend(decode::<Vec<UnitShape>>(shapes)?);
            catalog.positions.resize(id as usize, None);
            catalog.positions.push(Some(catalog.files.len()));
            catalog.files.push(CatalogFile {
                id,
                path: name_at(row, 1)?,
                language: name_at(row, 2)?,
                is_generated: row.get(3)?,
                units: first..catalog.units.len(),
            });
        }
        Ok(catalog)
    }
}

impl CatalogFile {
    /// The place of its unit that is at `unit` in the catalog.
    pub fn row_of(&self, unit: usize) -> UnitRow {
        UnitRow {
            file: self.id,
            position: unit.saturating_sub(self.units.start),
        }
    }
}

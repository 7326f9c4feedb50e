//! What speaks for each unit and file, before it is scaled and weighed.

use graph::sqlite::Catalog;
use graph::terms::Field;

/// So many pasted lines are a block of code.
pub(crate) const LINES_IN_A_BLOCK: f32 = 3.0;
/// So many quoted phrases are a message of five words, or a longer one that tests repeat.
const PHRASES_IN_A_MESSAGE: f32 = 2.5;

/// A BM25 score, for the whole text and for its title alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bm25 {
    pub whole: f32,
    pub title: f32,
}

impl Bm25 {
    pub fn add(&mut self, weight: Self, share: f32) {
        self.whole += weight.whole * share;
        self.title += weight.title * share;
    }

    pub fn raise_to(&mut self, other: Self) {
        self.whole = self.whole.max(other.whole);
        self.title = self.title.max(other.title);
    }
}

/// What speaks for one unit. [`crate::Signal`] describes the fields that have a signal's name.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnitEvidence {
    /// The unit's position in the catalog.
    pub unit: usize,
    /// Its file's position.
    pub file: usize,
    /// The scores of each of [`Field::OF_UNITS`].
    pub fields: [Bm25; Field::OF_UNITS.len()],
    /// The summed rarity of those words of the title that it has.
    pub covered: f32,
    /// How many terms of its name the text has.
    pub name_terms: u32,
    pub named: f32,
    pub is_named_in_title: bool,
    pub qualified: f32,
    pub frame: f32,
    /// The line of its innermost frame. In a report of another version it may lie elsewhere.
    pub frame_line: Option<u32>,
    /// How many of its phrases the text quotes. One that others have too counts for less.
    pub phrases: f32,
    /// The same, for whole lines.
    pub lines: f32,
    /// How many phrases of the title its string literals have.
    pub title_phrases: u32,
    /// How many of the best hits call it. A lower hit counts for less.
    pub callers: f32,
    pub meaning: f32,
}

impl UnitEvidence {
    /// Whether it is surely the innermost frame of a trace, or the text has a block of its code.
    pub fn is_pointed_at(&self) -> bool {
        self.frame >= 1.0 || self.lines >= LINES_IN_A_BLOCK
    }

    /// Whether the text has so much of its string literals that this can't be chance.
    pub fn is_surely_quoted(&self) -> bool {
        self.phrases >= PHRASES_IN_A_MESSAGE
    }
}

/// What speaks for all units of one file.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileEvidence {
    pub text: Bm25,
    pub folder: Bm25,
    /// How many terms of its name the text has.
    pub name_terms: u32,
    /// How surely the text has its path, or its module's name.
    pub named: f32,
    /// How many names in the text it defines. One that others define too counts for less.
    pub definitions: f32,
    pub importers: usize,
}

impl FileEvidence {
    /// Whether the text has a path that can mean no other file.
    pub fn is_pointed_at(&self) -> bool {
        self.named >= 1.0
    }
}

/// The evidence for one question.
pub(crate) struct Evidence {
    /// Each unit that anything speaks for. These are the matches.
    pub units: Vec<UnitEvidence>,
    /// Each file of the catalog.
    pub files: Vec<FileEvidence>,
    /// For each unit of the catalog, its position in `units`.
    positions: Vec<Option<u32>>,
    /// The summed rarity of all words of the title.
    pub title_rarity: f32,
}

impl Evidence {
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            units: Vec::new(),
            files: vec![FileEvidence::default(); catalog.files.len()],
            positions: vec![None; catalog.units.len()],
            title_rarity: 0.0,
        }
    }

    /// The evidence for `unit` of `file`, which becomes a match if it was none.
    pub fn of_unit(&mut self, file: usize, unit: usize) -> &mut UnitEvidence {
        let position = *self.positions[unit].get_or_insert(self.units.len() as u32) as usize;
        if position == self.units.len() {
            self.units.push(UnitEvidence {
                unit,
                file,
                ..UnitEvidence::default()
            });
        }
        &mut self.units[position]
    }

    /// Where only its path speaks for a file, makes its first unit a match.
    pub fn add_files_found_by_path(&mut self, catalog: &Catalog) {
        for (file, indexed) in catalog.files.iter().enumerate() {
            let of_file = &self.files[file];
            let is_found =
                of_file.name_terms > 0 || of_file.folder.whole > 0.0 || of_file.named > 0.0;
            let positions = &self.positions[indexed.units.clone()];
            if is_found && !positions.is_empty() && positions.iter().all(Option::is_none) {
                self.of_unit(file, indexed.units.start);
            }
        }
    }

    /// The evidence for `unit`, if it is a match.
    pub fn of_match(&mut self, unit: usize) -> Option<&mut UnitEvidence> {
        let position = self.positions[unit]?;
        Some(&mut self.units[position as usize])
    }
}

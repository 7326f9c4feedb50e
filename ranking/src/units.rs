//! The index as one search sees it: its catalog, and the details that were read so far.

use std::collections::hash_map::Entry;

use graph::sqlite::{Catalog, LexicalIndex, Posting, UnitDetails};
use graph::terms::{Field, Term};
use graph::{NodeId, Result};
use rustc_hash::FxHashMap;

/// Files and units are named by their positions in the catalog.
pub(crate) struct Units<'a> {
    index: &'a LexicalIndex,
    pub catalog: &'a Catalog,
    /// How many terms the text of each file has.
    pub file_lengths: Vec<u64>,
    details: FxHashMap<usize, Vec<UnitDetails>>,
    files_by_path: FxHashMap<&'a str, usize>,
}

impl<'a> Units<'a> {
    pub fn new(index: &'a LexicalIndex, catalog: &'a Catalog) -> Self {
        let paths = catalog.files.iter().map(|file| &*file.path);
        let mut file_lengths = Vec::new();
        for file in &catalog.files {
            let shapes = catalog.units[file.units.clone()].iter();
            let lengths = shapes.map(|shape| shape.length(Field::Doc) + shape.length(Field::Body));
            file_lengths.push(lengths.map(u64::from).sum());
        }
        Self {
            file_lengths,
            index,
            catalog,
            details: FxHashMap::default(),
            files_by_path: paths.zip(0..).collect(),
        }
    }

    pub fn postings(&self, term: Term) -> Result<Vec<Posting>> {
        self.index.postings(self.catalog, term)
    }

    /// The units of the file at the position `file`, each after its position in the catalog.
    pub fn of_file(&mut self, file: usize) -> Result<impl Iterator<Item = (usize, &UnitDetails)>> {
        let positions = self.catalog.files[file].units.clone();
        Ok(positions.zip(self.details_in(file)?))
    }

    pub fn details(&mut self, file: usize, unit: usize) -> Result<&UnitDetails> {
        let first = self.catalog.files[file].units.start;
        Ok(&self.details_in(file)?[unit - first])
    }

    /// The node of `unit` in the code graph.
    pub fn node(&mut self, file: usize, unit: usize) -> Result<NodeId> {
        let path = &self.catalog.files[file].path;
        Ok(NodeId::parse(path, &self.details(file, unit)?.id))
    }

    /// The positions of the file and the unit of `node`, if it is indexed.
    pub fn find(&mut self, node: &NodeId) -> Result<Option<(usize, usize)>> {
        let Some(&file) = self.files_by_path.get(&*node.path) else {
            return Ok(None);
        };
        let id = node.to_string();
        let found = self.of_file(file)?.find(|(_, details)| details.id == id);
        Ok(found.map(|(unit, _)| (file, unit)))
    }

    fn details_in(&mut self, file: usize) -> Result<&[UnitDetails]> {
        Ok(match self.details.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.index.details_in(&self.catalog.files[file])?),
        })
    }
}

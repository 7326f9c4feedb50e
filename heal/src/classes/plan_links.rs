//! The second half of a refresh of the `plan` class: link the documents that a change can affect.

use std::collections::BTreeSet;

use documents::{ChangedNames, LinkIndex, Lookups, MentionResolver, Pointers};
use graph::sqlite::{PlanWriter, SqliteCodeGraph};
use graph::{CodeGraph, Name};
use staleness::{Scan, parallel};

use crate::entry::Monitor;
use crate::error::HealError;
use crate::progress::Phase;

/// What the first half did to the documents.
#[derive(Default)]
pub(super) struct Edits {
    pub written: BTreeSet<Name>,
    /// These are no documents now, and some never were.
    pub removed: Vec<Name>,
}

/// How the code graph's symbols compare with those that the stored links were made against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Symbols {
    Same,
    Changed,
    /// There are no stored links, or another version made those symbols.
    Unrelated,
}

/// The linking of one refresh.
pub(super) struct Linking<'a> {
    pub writer: &'a PlanWriter,
    pub code: &'a SqliteCodeGraph,
    pub scan: &'a Scan,
    pub monitor: Monitor<'a>,
}

impl Linking<'_> {
    /// Brings all links up to date, and returns how many documents that took.
    pub fn run(&self, edits: Edits, symbols: Symbols) -> Result<usize, HealError> {
        let file_changes = self.scan.changes();
        if symbols == Symbols::Same && file_changes.is_empty() && edits.written.is_empty() {
            return Ok(0);
        }
        let mut index: LinkIndex = self.writer.link_index()?;
        let mut to_link = edits.written;
        if symbols == Symbols::Unrelated || index.is_empty() {
            index = LinkIndex::new(&self.outlines()?);
            to_link = self.writer.document_paths()?;
        } else {
            for path in &edits.removed {
                index.remove_document(path);
            }
            let mut changed = ChangedNames::default();
            for change in file_changes {
                if change.is_new || change.is_deleted {
                    changed.add_file(&change.path);
                }
            }
            if symbols == Symbols::Changed {
                self.follow_code(&mut index, &mut changed)?;
            }
            to_link.extend(index.documents_affected_by(&changed));
        }
        let count = to_link.len();
        if count > 0 {
            self.link(to_link, &mut index)?;
        }
        self.writer.put_link_index(&index)?;
        Ok(count)
    }

    fn outlines(&self) -> Result<Vec<(Name, u64)>, HealError> {
        self.code.file_outlines().map_err(HealError::of_dependency)
    }

    fn follow_code(
        &self,
        index: &mut LinkIndex,
        changed: &mut ChangedNames,
    ) -> Result<(), HealError> {
        let outlines = self.outlines()?;
        let symbols = self
            .code
            .symbols_in(&index.changed_files(&outlines))
            .map_err(HealError::of_dependency)?;
        index.follow_code(&outlines, &symbols, changed);
        Ok(())
    }

    fn link(&self, paths: BTreeSet<Name>, index: &mut LinkIndex) -> Result<(), HealError> {
        let mut documents = Vec::<(Pointers, Name)>::new();
        for path in paths {
            documents.push((self.writer.pointers(&path)?, path));
        }
        let names: BTreeSet<_> = documents
            .iter()
            .flat_map(|(pointers, _)| pointers.names())
            .collect();
        let symbols = self
            .code
            .symbols_named(&Vec::from_iter(names))
            .map_err(HealError::of_dependency)?;
        index.add_symbols(&symbols);
        let files = self.scan.manifest().files();
        let inputs = files.filter(|(_, content)| content.is_input());
        let resolver = MentionResolver::new(inputs.map(|(path, _)| path).collect(), symbols);
        self.monitor.progress.begin(Phase::Linking, documents.len());
        parallel::for_each(
            &documents,
            || (),
            |(), (pointers, path)| {
                let links = resolver.link(path, pointers);
                (Lookups::new(path, pointers, &links), links)
            },
            |(_, path), (lookups, links)| {
                index.put_document(path, lookups);
                self.writer.put_links(path, &links)?;
                self.monitor.step()
            },
        )
    }
}

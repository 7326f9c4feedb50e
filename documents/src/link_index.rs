//! Which documents must be linked again when symbols or files come and go.
//!
//! A document's links depend only on the symbols and files that have the last names that it looks
//! up. So the index keeps those names for each document, and for each source file the symbols that
//! linking has seen. All are kept as hashes, because the whole index is read and written at once.

use std::collections::{BTreeMap, BTreeSet};

use graph::{DocumentLinks, Name, Symbol};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Pointers;
use crate::resolver::last_name;

/// The hash of a last name. A collision only links a document that didn't need it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Key(u32);

impl Key {
    fn of_symbol(name: &str) -> Self {
        Self(xxh3_64_with_seed(name.as_bytes(), 1) as u32)
    }

    fn of_place(name: &str) -> Self {
        Self(xxh3_64_with_seed(name.as_bytes(), 2) as u32)
    }
}

/// A symbol's name, and a hash of all else that a link takes from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct SeenSymbol(Key, u64);

impl SeenSymbol {
    fn of(symbol: &Symbol) -> Self {
        let parts = [
            &symbol.id.symbol,
            &*symbol.qualified_name,
            symbol.kind.name(),
        ];
        let add = |hash, part: &str| xxh3_64_with_seed(part.as_bytes(), hash);
        Self(Key::of_symbol(&symbol.name), parts.into_iter().fold(0, add))
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct SeenFile {
    /// The code graph's hash of the file's symbols.
    outline: u64,
    /// It has at least every symbol whose name some document looks up.
    symbols: BTreeSet<SeenSymbol>,
}

/// What one document's links depend on.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Lookups(Vec<Key>);

impl Lookups {
    /// Those of the document at `path`, whose `pointers` gave `links`.
    pub fn new(path: &str, pointers: &Pointers, links: &DocumentLinks) -> Self {
        let mut keys = Vec::from_iter(pointers.names().map(|name| Key::of_symbol(&name)));
        for name in pointers.place_names(path) {
            keys.push(Key::of_place(&name));
        }
        // An edge says whether its target exists, and a symbol can lead to any file.
        for edge in &links.edges {
            keys.push(Key::of_place(last_name(&edge.target)));
        }
        keys.sort_unstable();
        keys.dedup();
        Self(keys)
    }
}

/// The last names whose meanings may have changed.
#[derive(Debug, Default)]
pub struct ChangedNames(FxHashSet<Key>);

impl ChangedNames {
    /// Notes that the file at `path` has come or gone, as the folders above it may have.
    pub fn add_file(&mut self, path: &str) {
        self.0.extend(path.split('/').map(Key::of_place));
    }
}

/// What the stored links rest on.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LinkIndex {
    documents: BTreeMap<Name, Lookups>,
    /// The source files, by the hashes of their paths.
    files: BTreeMap<u64, SeenFile>,
}

fn path_hash(path: &str) -> u64 {
    xxh3_64(path.as_bytes())
}

impl LinkIndex {
    /// An index of no documents, for source files with these `outlines`.
    pub fn new(outlines: &[(Name, u64)]) -> Self {
        let mut index = Self::default();
        for (path, outline) in outlines {
            index.files.entry(path_hash(path)).or_default().outline = *outline;
        }
        index
    }

    /// Whether it knows of no document.
    pub fn is_empty(&self) -> bool {
        self.documents.is_empty()
    }

    /// The files among `outlines` whose symbols are not those that were last seen.
    pub fn changed_files(&self, outlines: &[(Name, u64)]) -> Vec<Name> {
        let mut changed = Vec::new();
        for (path, outline) in outlines {
            let seen = self.files.get(&path_hash(path));
            if seen.is_none_or(|seen| seen.outline != *outline) {
                changed.push(path.clone());
            }
        }
        changed
    }

    /// Moves on to the files with these `outlines`, and adds the names that differ to `changed`.
    /// `symbols` are all those of [`Self::changed_files`].
    pub fn follow_code(
        &mut self,
        outlines: &[(Name, u64)],
        symbols: &[Symbol],
        changed: &mut ChangedNames,
    ) {
        let mut before = std::mem::replace(&mut self.files, Self::new(outlines).files);
        self.add_symbols(symbols);
        for (hash, file) in &mut self.files {
            let old = before.remove(hash).unwrap_or_default();
            if old.outline == file.outline {
                *file = old;
            } else {
                let differing = old.symbols.symmetric_difference(&file.symbols);
                changed.0.extend(differing.map(|symbol| symbol.0));
            }
        }
        for gone in before.values() {
            changed.0.extend(gone.symbols.iter().map(|symbol| symbol.0));
        }
    }

    /// The documents that look up one of the `changed` names.
    pub fn documents_affected_by(&self, changed: &ChangedNames) -> Vec<Name> {
        let mut affected = Vec::new();
        for (path, lookups) in &self.documents {
            if lookups.0.iter().any(|key| changed.0.contains(key)) {
                affected.push(path.clone());
            }
        }
        affected
    }

    /// Notes the `symbols` that documents are being linked against.
    pub fn add_symbols(&mut self, symbols: &[Symbol]) {
        for symbol in symbols {
            let file = self.files.entry(path_hash(&symbol.id.path)).or_default();
            file.symbols.insert(SeenSymbol::of(symbol));
        }
    }

    /// Adds or replaces the document at `path`.
    pub fn put_document(&mut self, path: &Name, lookups: Lookups) {
        self.documents.insert(path.clone(), lookups);
    }

    /// Removes the document at `path`, if it is there.
    pub fn remove_document(&mut self, path: &str) {
        self.documents.remove(path);
    }
}

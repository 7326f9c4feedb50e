//! A file's part of the code graph, packed for the store. This is done on all cores.

use std::collections::BTreeSet;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Blob;
use super::code_rows::{
    FACTS, LINK_DETAILS, Posting, REACH, SOURCES, SYMBOLS, posting_of_lookup, posting_of_overrider,
    posting_of_routes, posting_of_target, posting_of_unresolved, posting_of_word,
};
use super::detail_rows::DetailRows;
use super::link_rows::LinkRows;
use super::name_index::NameGroups;
use crate::reach::Reach;
use crate::{EdgeKind, LinkDetails, Links, Name, Result, Symbol};

/// One extracted file, ready to store. Packing is the costly part, and needs no store.
#[derive(Debug)]
pub struct PackedFile {
    pub(super) language: Option<&'static str>,
    pub(super) is_partial: bool,
    pub(super) symbol_count: usize,
    pub(super) line_count: usize,
    /// A hash of the symbols' ids and kinds.
    pub(super) outline: u64,
    /// A hash of the declarations.
    pub(super) declared: u64,
    pub(super) names: BTreeSet<Name>,
    pub(super) name_groups: NameGroups,
    pub(super) declarations: Vec<(u64, Blob)>,
    pub(super) rows: Vec<(&'static str, Blob)>,
    /// The postings of a text file's words, sorted.
    pub(super) words: Vec<Posting>,
}

impl PackedFile {
    /// A file that only declares things for the linker, such as `Cargo.toml`.
    pub fn project_file(declarations: &[(u64, impl Serialize)], is_partial: bool) -> Result<Self> {
        let mut packed = Vec::with_capacity(declarations.len());
        let mut declared = 0;
        for (key, value) in declarations {
            let value = Blob::pack(value)?;
            declared = xxh3_64_with_seed(value.as_bytes(), declared ^ key);
            packed.push((*key, value));
        }
        Ok(Self {
            language: None,
            is_partial,
            symbol_count: 0,
            line_count: 0,
            outline: 0,
            declared,
            names: BTreeSet::new(),
            name_groups: NameGroups::default(),
            declarations: packed,
            rows: Vec::new(),
            words: Vec::new(),
        })
    }

    /// A text file that is not parsed. It can be found by its `words`.
    pub fn text_file<'w>(words: impl IntoIterator<Item = &'w str>) -> Result<Self> {
        let declarations: [(u64, ()); 0] = [];
        Ok(Self::project_file(&declarations, false)?.with_words(words))
    }

    /// Lets a file that is no source be found by its `words`.
    pub fn with_words<'w>(mut self, words: impl IntoIterator<Item = &'w str>) -> Self {
        self.words = words.into_iter().map(posting_of_word).collect();
        self.words.sort_unstable();
        self.words.dedup();
        self
    }

    /// Makes it a source file of the graph, with the `facts` from which it is linked.
    pub fn with_source(
        mut self,
        language: &'static str,
        text: &str,
        symbols: &[Symbol],
        facts: &impl Serialize,
    ) -> Result<Self> {
        self.language = Some(language);
        self.symbol_count = symbols.len();
        let outline: Vec<_> = symbols
            .iter()
            .map(|symbol| (&symbol.id, symbol.kind))
            .collect();
        self.outline = Blob::pack(&outline)?.hash();
        self.line_count = text.lines().count();
        self.names = symbols.iter().map(|symbol| symbol.name.clone()).collect();
        self.name_groups = NameGroups::of(&self.names);
        self.rows = vec![
            (SOURCES, Blob::pack(text)?),
            (SYMBOLS, Blob::pack(symbols)?),
            (FACTS, Blob::pack(facts)?),
        ];
        Ok(self)
    }
}

/// One linked file, ready to store.
#[derive(Debug)]
pub struct PackedLinks {
    pub(super) links: Blob,
    pub(super) edge_count: usize,
    pub(super) unresolved_count: usize,
    pub(super) postings: Vec<Posting>,
    pub(super) wanted: Vec<Name>,
    pub(super) rows: Vec<(&'static str, Blob)>,
}

impl PackedLinks {
    /// Packs the links of a file, and the keys that the linker looked up for them.
    pub fn new(links: &Links, lookups: &[u64]) -> Result<Self> {
        let targets = links.edges.iter().map(|edge| posting_of_target(&edge.to));
        let unresolved = links.unresolved.iter();
        let mut postings: Vec<_> = targets
            .chain(unresolved.map(|call| posting_of_unresolved(&call.name)))
            .chain(lookups.iter().copied().map(posting_of_lookup))
            .collect();
        for edge in &links.edges {
            if edge.kind == EdgeKind::Overrides && edge.from.path != edge.path {
                postings.push(posting_of_overrider(&edge.from));
            }
        }
        postings.sort_unstable();
        postings.dedup();
        Ok(Self {
            links: Blob::pack(&LinkRows::new(links))?,
            edge_count: links.edges.len(),
            unresolved_count: links.unresolved.len(),
            postings,
            wanted: Vec::new(),
            rows: Vec::new(),
        })
    }

    /// Adds what else linking the file found.
    pub fn with_details(mut self, details: &LinkDetails, reach: &Reach) -> Result<Self> {
        let names = details.unresolved_uses.iter().map(|used| &used.name);
        self.postings
            .extend(names.map(|name| posting_of_unresolved(name)));
        if !details.routes.is_empty() {
            self.postings.push(posting_of_routes());
        }
        self.postings.sort_unstable();
        self.postings.dedup();
        self.wanted.clone_from(&details.wanted);
        self.rows = vec![
            (LINK_DETAILS, Blob::pack(&DetailRows::new(details))?),
            (REACH, Blob::pack(reach)?),
        ];
        Ok(self)
    }
}

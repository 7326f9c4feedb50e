//! The symbols that the most files use.

use std::cmp::Reverse;

use graph::{CodeGraph, Name, NodeId, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use super::report::Hub;
use crate::code::{Reader, is_constructor};
use crate::failure::Result;
use crate::roles::Roles;
use crate::structure::FileLinks;

const HUBS: usize = 10;
/// Some of the most used are fields or the like, so more are looked at than are shown.
const CANDIDATES_AT_ONCE: usize = 16;
const MOST_CANDIDATES: usize = 160;
const SYMBOLS_OF_A_PART: usize = 4;

/// Each used symbol, as its file and its id, with how many other files use it. The most used is first.
pub(super) struct Users<'a>(Vec<(usize, &'a Name, usize)>);

impl<'a> Users<'a> {
    pub fn count(links: &'a [FileLinks]) -> Self {
        let mut counts = FxHashMap::<_, usize>::default();
        for (file, id) in links.iter().flat_map(|file| &file.symbols) {
            *counts.entry((*file, id)).or_default() += 1;
        }
        let mut all = Vec::from_iter(
            counts
                .into_iter()
                .map(|((file, id), count)| (file, id, count)),
        );
        all.sort_unstable_by_key(|&(file, id, count)| (Reverse(count), file, id));
        Self(all)
    }

    /// The names of the most used definitions in `files`, which are sorted.
    pub fn most_used_in(&self, files: &[usize]) -> Vec<String> {
        let mut names = Vec::new();
        for (file, id, _) in &self.0 {
            if files.binary_search(file).is_err() {
                continue;
            }
            // A member adds little to a type that is named already.
            let id = id.split('~').next().unwrap_or_default();
            let (owner, name) = id.rsplit_once('.').unwrap_or(("", id));
            if names
                .iter()
                .any(|known| owner.split('.').any(|part| part == known))
            {
                continue;
            }
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
            if names.len() == SYMBOLS_OF_A_PART {
                break;
            }
        }
        names
    }

    pub fn hubs(&self, code: &Reader<'_>, roles: &Roles) -> Result<Vec<Hub>> {
        let mut chosen = Vec::<Symbol>::new();
        let mut counts = Vec::new();
        let candidates = &self.0[..self.0.len().min(MOST_CANDIDATES)];
        for batch in candidates.chunks(CANDIDATES_AT_ONCE) {
            if chosen.len() == HUBS {
                break;
            }
            let node = |(file, id, _): &(usize, &Name, usize)| {
                NodeId::new(roles.files()[*file].path.clone(), (*id).clone())
            };
            let symbols = code
                .store()?
                .symbols(&Vec::from_iter(batch.iter().map(node)))?;
            for candidate in batch {
                let id = node(candidate);
                if let Some(symbol) = symbols.iter().find(|symbol| symbol.id == id)
                    && chosen.len() < HUBS
                    && adds_to(&chosen, symbol)
                {
                    chosen.push(symbol.clone());
                    counts.push(candidate.2);
                }
            }
        }
        let hits = code.symbol_hits(&chosen)?.into_iter();
        Ok(hits
            .zip(counts)
            .map(|(hit, users)| Hub { hit, users })
            .collect())
    }
}

/// Whether `symbol` tells a newcomer something that those already `chosen` don't.
fn adds_to(chosen: &[Symbol], symbol: &Symbol) -> bool {
    use SymbolKind::{Field, Module, Property, Variant};
    if matches!(symbol.kind, Field | Property | Variant | Module) || is_constructor(&symbol.id) {
        return false;
    }
    let owner = symbol
        .id
        .symbol
        .rsplit_once('.')
        .map_or("", |(owner, _)| owner);
    !chosen.iter().any(|known| {
        let is_its_owner = known.id.symbol == owner && known.kind.is_type();
        is_its_owner || known.qualified_name == symbol.qualified_name
    })
}

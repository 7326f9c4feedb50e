//! The public face of linking. It picks each file's language, which [`link`] knows nothing of.

use graph::Name;

use crate::facts::Facts;
use crate::languages;
use crate::link::{self, Cache, Declarations, Linked};

/// Declarations kept decoded between files. Past this many the cache starts over: a larger one
/// misses the processor's cache more often than it saves a lookup.
const CACHED_KEYS: usize = 28_000;

/// Links files against one fixed set of declarations. Use one for each thread.
pub struct Linker<'a> {
    declarations: &'a dyn Declarations,
    cache: Cache,
}

impl<'a> Linker<'a> {
    /// A linker that reads `declarations`.
    pub fn new(declarations: &'a dyn Declarations) -> Self {
        Self {
            declarations,
            cache: Cache::default(),
        }
    }

    /// Links the source file at `path`.
    pub fn link(&mut self, path: &Name, facts: &Facts) -> Linked {
        let Some(rules) = languages::rules_for(path) else {
            return Linked::default();
        };
        if self.cache.len() > CACHED_KEYS {
            self.cache.clear();
        }
        link::link_file(self.declarations, &mut self.cache, rules, path, facts)
    }
}

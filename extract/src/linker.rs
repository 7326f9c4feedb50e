//! The public face of linking. It picks each file's language, which [`link`] knows nothing of.

use graph::reach::Reach;
use graph::{LinkDetails, Name};

use crate::facts::Facts;
use crate::languages::{rules_for, rules_named};
use crate::link::{self, Cache, Declarations, Linked, LinkedFile, Promise, Rules, Site};
use crate::reach;
use crate::ties::FileTies;

/// Declarations kept decoded between files. Past this many the cache starts over: a larger one
/// misses the processor's cache more often than it saves a lookup.
const CACHED_KEYS: usize = 28_000;

/// Links files against one fixed set of declarations. Use one for each thread.
pub struct Linker<'a> {
    declarations: &'a dyn Declarations,
    cache: Cache,
}

/// All that a store keeps of linking one file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct FullyLinked {
    /// Its edges, and the look-ups that all three parts rest on.
    pub linked: Linked,
    /// What it could not resolve.
    pub details: LinkDetails,
    /// What may run once something in it has.
    pub reach: Reach,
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
        self.link_in_full(path, facts).linked
    }

    /// The same, with what is found besides edges.
    pub fn link_in_full(&mut self, path: &Name, facts: &Facts) -> FullyLinked {
        let Some(file) = self.link_file(path, facts) else {
            return FullyLinked::default();
        };
        let reach = reach::rules_of(&facts.language, path, facts, &file);
        let LinkedFile {
            links,
            details,
            lookups,
            ..
        } = file;
        FullyLinked {
            linked: Linked { links, lookups },
            details,
            reach,
        }
    }

    /// The edges that lead from the source file at `path` into the repositories that its
    /// [`Declarations::neighbours`] give.
    pub fn ties(&mut self, path: &Name, facts: &Facts) -> FileTies {
        match self.link_file(path, facts) {
            Some(file) => FileTies::of(facts, file),
            None => FileTies::default(),
        }
    }

    fn link_file(&mut self, path: &Name, facts: &Facts) -> Option<LinkedFile> {
        let rules = self.prepare(facts)?;
        Some(link::link_file(
            self.declarations,
            &mut self.cache,
            rules,
            rules_for,
            path,
            facts,
        ))
    }

    /// Each place in the source file at `path` that names something, with what it means.
    pub fn sites(&mut self, path: &Name, facts: &Facts) -> Vec<Site> {
        match self.prepare(facts) {
            Some(rules) => link::sites_of(
                self.declarations,
                &mut self.cache,
                rules,
                rules_for,
                path,
                facts,
            ),
            None => Vec::new(),
        }
    }

    /// Each place in the source file at `path` that needs a type to have certain members.
    pub fn promises(&mut self, path: &Name, facts: &Facts) -> Vec<Promise> {
        match self.prepare(facts) {
            Some(rules) => {
                link::promises_of(self.declarations, &mut self.cache, rules, path, facts)
            }
            None => Vec::new(),
        }
    }

    /// Makes room for the file with these `facts`, and returns the rules of its language.
    fn prepare(&mut self, facts: &Facts) -> Option<&'static dyn Rules> {
        if self.cache.len() > CACHED_KEYS {
            self.cache.clear();
        }
        rules_named(&facts.language)
    }
}

//! What the linker knows of a standard library: a short file of signatures in the language itself.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Item;
use crate::{Declaration, Extractor};

/// As the name of a standard type, it stands for the module that has them all.
pub(crate) const PRELUDE_MODULE: &str = "<prelude>";

pub(crate) struct Prelude {
    /// It starts with [`super::NO_FILE`], and has the language's extension.
    pub path: &'static str,
    text: &'static str,
    declarations: OnceLock<FxHashMap<u64, Vec<Declaration>>>,
}

impl Prelude {
    pub const fn new(path: &'static str, text: &'static str) -> Self {
        Self {
            path,
            text,
            declarations: OnceLock::new(),
        }
    }

    pub fn module(&self) -> Item {
        Item::file(self.path)
    }

    pub(super) fn lookup(&self, key: u64) -> &[Declaration] {
        let extract = || match Extractor::default().extract(self.path, self.text) {
            Some(file) => file.declarations.into_iter().collect(),
            None => FxHashMap::default(),
        };
        self.declarations
            .get_or_init(extract)
            .get(&key)
            .map_or(&[], Vec::as_slice)
    }
}

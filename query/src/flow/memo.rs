//! Answers that are worked out once for a request.

use std::cell::RefCell;
use std::hash::Hash;

use graph::Result;
use rustc_hash::FxHashMap;

/// The answer for each key that has been asked about. Answers should be cheap to clone.
pub(super) struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    /// The answer for `key`, which `find` works out the first time.
    pub fn get(&self, key: &K, find: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(known) = self.0.borrow().get(key) {
            return Ok(known.clone());
        }
        let found = find()?;
        self.0.borrow_mut().insert(key.clone(), found.clone());
        Ok(found)
    }

    /// The same, for an answer that needs no store.
    pub fn get_or(&self, key: &K, find: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(key) {
            return known.clone();
        }
        let found = find();
        self.0.borrow_mut().insert(key.clone(), found.clone());
        found
    }
}

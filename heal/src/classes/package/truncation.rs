//! The bounds of a stored package. They don't depend on any budget.

use std::collections::BTreeMap;

/// The most characters of a title, a goal or the like.
pub(super) const LONGEST_TEXT: usize = 600;
/// The most callers, callees or tests of one symbol.
pub(super) const MOST_NEIGHBOURS: usize = 5;

/// Counts what is left out of each list.
#[derive(Default)]
pub(super) struct Truncation(BTreeMap<String, usize>);

impl Truncation {
    pub fn count(&mut self, list: &str, left_out: usize) {
        if left_out > 0 {
            *self.0.entry(list.to_owned()).or_default() += left_out;
        }
    }

    /// The first `most` of `all`.
    pub fn keep<T>(&mut self, list: &str, most: usize, all: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut all = all.into_iter();
        let kept = all.by_ref().take(most).collect();
        self.count(list, all.count());
        kept
    }

    /// The first `most` characters of `text`.
    pub fn text(&mut self, text: &str, most: usize) -> String {
        String::from_iter(self.keep("characters", most, text.chars()))
    }

    pub fn into_counts(self) -> BTreeMap<String, usize> {
        self.0
    }
}

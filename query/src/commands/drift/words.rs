//! Which words a file has, in a form small enough to keep for every version that was read.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// With these, about one absent word in 25,000 seems to be there.
const BYTES_PER_WORD: usize = 3;
const PROBES: u64 = 8;

/// A hash that is the same in every run.
pub(super) fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The identifiers and other words of `text`.
pub(super) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    pieces.filter(|piece| !piece.is_empty())
}

/// A Bloom filter of the words of one text. It spares reading the files that can't define a name.
#[derive(Clone)]
pub(super) struct WordFilter(Rc<[u8]>);

impl WordFilter {
    pub fn of(text: &str) -> Self {
        let words: FxHashSet<u64> = words_of(text).map(digest).collect();
        let mut bytes = vec![0; words.len() * BYTES_PER_WORD + 8];
        for word in words {
            for probe in 0..PROBES {
                let (position, mask) = bit(word, probe, bytes.len());
                bytes[position] |= mask;
            }
        }
        Self(bytes.into())
    }

    /// Whether the text may have the word whose [`digest`] is `word`.
    pub fn may_have(&self, word: u64) -> bool {
        (0..PROBES).all(|probe| {
            let (position, mask) = bit(word, probe, self.0.len());
            self.0.get(position).is_some_and(|bits| bits & mask != 0)
        })
    }
}

/// The byte and the bit for one probe of `word`, in a filter of `length` bytes.
fn bit(word: u64, probe: u64, length: usize) -> (usize, u8) {
    let step = word.rotate_left(32) | 1;
    let hash = word.wrapping_add(step.wrapping_mul(probe));
    let position = ((hash >> 32) * length as u64) >> 32;
    (position as usize, 1 << ((hash >> 16) & 7))
}

// Filters are most of the kept file, and derived code would copy them byte by byte.
impl Serialize for WordFilter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for WordFilter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(<&[u8]>::deserialize(deserializer)?.into()))
    }
}

/// The share of their items that two sets have in common, from 0 to 1.
pub(super) fn likeness(left: &FxHashSet<&str>, right: &FxHashSet<&str>) -> f64 {
    let shared = left.intersection(right).count();
    2.0 * shared as f64 / (left.len() + right.len()).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_has_all_of_its_words_and_hardly_any_other() {
        let text: String = (0..500)
            .map(|number| format!("name_{number}(); "))
            .collect();
        let filter = WordFilter::of(&text);
        let has = |number: &i32| filter.may_have(digest(format!("name_{number}").as_str()));
        assert_eq!((0..500).filter(has).count(), 500);
        assert!((500..20_500).filter(has).count() < 20);
    }
}

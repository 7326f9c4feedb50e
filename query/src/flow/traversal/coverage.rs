//! Which fields have been followed from each place, so that none is followed from there twice.

use std::hash::Hash;

use graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::passing::Fields;

/// The fields that have been followed from one place.
#[derive(Default)]
struct Followed {
    single: FxHashSet<Name>,
    /// If all but some have been followed, those that have not.
    all_but: Option<Vec<Name>>,
}

pub(super) struct Coverage<Place>(FxHashMap<Place, Followed>);

impl<Place> Default for Coverage<Place> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Place: Eq + Hash> Coverage<Place> {
    /// Records that `fields` arrive at `place`. Returns what to follow from there, if any is new.
    ///
    /// Sets of exceptions are merged, because the paths to one place can bring every combination.
    pub fn add(&mut self, place: Place, fields: Fields) -> Option<Fields> {
        let followed = self.0.entry(place).or_default();
        match fields {
            Fields::Only(field) => {
                let exceptions = followed.all_but.as_ref();
                let is_covered = exceptions.is_some_and(|names| !names.contains(&field));
                let is_new = !is_covered && followed.single.insert(field.clone());
                is_new.then_some(Fields::Only(field))
            }
            Fields::AllBut(mut exceptions) => {
                if let Some(earlier) = &followed.all_but {
                    exceptions.retain(|name| earlier.contains(name));
                    if exceptions.len() == earlier.len() {
                        return None;
                    }
                }
                followed.all_but = Some(exceptions.clone());
                Some(Fields::AllBut(exceptions))
            }
        }
    }
}

//! Chooses among overloads without losing those that other builds have in their place.

use super::{Item, Resolver, Values, merge};
use crate::declaration::{Key, Slot, Statement};

impl Resolver<'_> {
    /// The best of `candidates` in the usual build, and the best of those in other builds.
    pub(super) fn best_of_each_build(&mut self, candidates: Values, given: &[Values]) -> Values {
        let (dormant, active): (Values, Values) = candidates
            .iter()
            .cloned()
            .partition(|candidate| self.is_dormant(&candidate.item));
        if dormant.is_empty() || self.is_dormant(&Item::file(self.path.clone())) {
            return self.best_of_each_branch(candidates, given);
        }
        let chosen = self.best_of_each_branch(active, given);
        if chosen.is_empty() {
            return self.best_fitting(candidates, given);
        }
        merge(chosen, self.best_fitting(dormant, given))
    }

    /// The best of `candidates`. If it stands in one branch of an `#if`, the best in the other
    /// branches belongs to another build.
    fn best_of_each_branch(&mut self, mut candidates: Values, given: &[Values]) -> Values {
        let chosen = self.best_fitting(candidates.clone(), given);
        let [best] = &chosen[..] else {
            return chosen;
        };
        let Some(branch) = self.branch_of(&best.item) else {
            return chosen;
        };
        candidates.retain(|rival| {
            rival.item.path == best.item.path
                && self
                    .branch_of(&rival.item)
                    .is_some_and(|other| other != branch)
        });
        if candidates.is_empty() || self.skip_other_build() {
            return chosen;
        }
        merge(chosen, self.best_fitting(candidates, given))
    }

    fn branch_of(&mut self, function: &Item) -> Option<u8> {
        let declared = self.lookup(Key::new(&function.path, &function.id, Slot::Branch, ""));
        let (_, declaration) = declared.first()?;
        match declaration.0 {
            Statement::Range(branch, _) => Some(branch),
            _ => None,
        }
    }
}

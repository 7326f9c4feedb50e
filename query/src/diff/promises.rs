//! Finds the places that need a member which a diff takes away, though they don't name it.

use std::collections::{BTreeMap, HashMap, HashSet};

use extract::{Duty, Facts, Linker, Promise, Site};
use graph::{Name, NodeId};

use super::pairing::Pairing;
use crate::results::changes::ChangeKind;

/// What a diff does to the members that types must have.
pub(super) struct Losses<'a> {
    pairing: &'a Pairing,
    /// The names that a symbol loses and no other gains. One that does may stand in for it.
    names: HashSet<&'a Name>,
    /// The old ids of the symbols that differ. Such a one may no longer ask for a member.
    changed: HashSet<&'a NodeId>,
}

impl<'a> Losses<'a> {
    pub fn new(pairing: &'a Pairing) -> Self {
        use ChangeKind::{Added, Cosmetic, Deleted, Moved, Renamed};
        let mut names = HashSet::new();
        let mut gained = HashSet::new();
        let mut changed = HashSet::new();
        for change in &pairing.changes {
            if matches!(change.kind, Deleted | Renamed) {
                names.extend(change.before.iter().map(|symbol| &symbol.name));
            }
            if matches!(change.kind, Added | Moved | Renamed) {
                gained.extend(change.after.iter().map(|symbol| &symbol.name));
            }
            if change.kind != Cosmetic {
                changed.extend(change.before.iter().map(|symbol| &symbol.id));
            }
        }
        names.retain(|name| !gained.contains(name));
        Self {
            pairing,
            names,
            changed,
        }
    }

    /// The promises of one file. Most diffs take nothing away, and needn't pay for them.
    pub fn promises_in(&self, linker: &mut Linker<'_>, path: &Name, facts: &Facts) -> Vec<Promise> {
        if self.names.is_empty() {
            return Vec::new();
        }
        linker.promises(path, facts)
    }

    fn is_at_risk(&self, duty: &Duty) -> bool {
        let mut declarations = duty.required_by.iter();
        self.names.contains(&duty.name) && declarations.all(|id| !self.changed.contains(id))
    }

    fn is_kept(&self, duty: &Duty, promise: &Promise) -> bool {
        let required_by = duty.required_by.as_ref();
        let required_by = required_by.and_then(|id| self.pairing.new_id(id));
        let mut duties = promise.duties.iter();
        duties.any(|new| new.name == duty.name && new.required_by.as_ref() == required_by)
    }

    /// The promises that are still made after the diff, and lack a member that kept them before.
    /// Each comes with the old id of that member.
    pub fn broken(&self, before: &[Promise], after: &[Promise]) -> Vec<(Site, NodeId)> {
        let mut at_risk = HashMap::<_, BTreeMap<&Name, &Duty>>::new();
        for old in before {
            let Some(from) = self.pairing.new_id(&old.from) else {
                continue;
            };
            for duty in old.duties.iter().filter(|duty| self.is_at_risk(duty)) {
                let duties = at_risk.entry((from, &old.types)).or_default();
                let kept = duties.entry(&duty.name).or_insert(duty);
                // A type may implement a generic trait many times. The member that went is blamed.
                if self.changed.contains(&duty.member) {
                    *kept = duty;
                }
            }
        }
        let mut broken = Vec::new();
        for new in after {
            let Some(duties) = at_risk.get(&(&new.from, &new.types)) else {
                continue;
            };
            for duty in duties.values() {
                if !self.is_kept(duty, new) {
                    broken.push((Site::lacking(new, duty), duty.member.clone()));
                }
            }
        }
        broken
    }
}

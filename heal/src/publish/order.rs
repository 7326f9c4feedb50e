//! Which of two commits is the newer. Descent decides where it is known, and only otherwise do clocks.

use std::cmp::Ordering;
use std::collections::HashSet;

use neo4j::Lineage;

/// How many earlier commits the server remembers.
const MOST_EARLIER: usize = 2000;

/// Where our commit stands beside one on the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Same,
    Newer,
    /// Theirs descends from ours, or has replaced it before.
    Superseded,
    /// No descent is known, and ours was committed first.
    CommittedEarlier,
    /// No descent is known, the times are equal, and theirs could descend from ours.
    Unknown,
}

impl Order {
    /// `shows_descent` says whether our clone shows the second commit to descend from the first.
    pub fn of(
        ours: &Lineage,
        theirs: &Lineage,
        shows_descent: impl Fn(&str, &str) -> bool,
    ) -> Self {
        let precedes = |first: &Lineage, second: &Lineage| {
            second.earlier.contains(&first.commit) || shows_descent(&first.commit, &second.commit)
        };
        if ours.commit == theirs.commit {
            return Self::Same;
        }
        if precedes(theirs, ours) {
            return Self::Newer;
        }
        if precedes(ours, theirs) {
            return Self::Superseded;
        }
        match ours.times.cmp(&theirs.times) {
            Ordering::Greater => Self::Newer,
            Ordering::Less => Self::CommittedEarlier,
            Ordering::Equal if theirs.is_cut_off => Self::Unknown,
            // Ours is none of their ancestors, so it is a descendant or a rewrite.
            Ordering::Equal => Self::Newer,
        }
    }

    /// Why ours is not sent over the commit `theirs`, if it is not.
    pub fn objection(self, theirs: &str) -> Option<String> {
        let relation = match self {
            Self::Same | Self::Newer => return None,
            Self::Superseded => "which comes after this commit",
            Self::CommittedEarlier => {
                "which was committed later, and this clone shows no descent between the two"
            }
            Self::Unknown => {
                "which was committed in the same second, and the clones are too shallow to show \
                 which is newer"
            }
        };
        Some(format!("the server has {theirs}, {relation}"))
    }
}

/// `ours`, remembering the commits that it has `replaced`, and what was known to come before those.
pub(super) fn inheriting(ours: &Lineage, replaced: &[&Lineage]) -> Lineage {
    let mut heir = ours.clone();
    heir.earlier = replaced.iter().map(|other| other.commit.clone()).collect();
    heir.earlier.extend_from_slice(&ours.earlier);
    for other in replaced {
        heir.earlier.extend_from_slice(&other.earlier);
        if other.commit == ours.commit {
            heir.times = heir.times.min(other.times);
            heir.is_cut_off &= other.is_cut_off;
        }
    }
    let mut seen = HashSet::from([ours.commit.clone()]);
    heir.earlier.retain(|commit| seen.insert(commit.clone()));
    heir.earlier.truncate(MOST_EARLIER);
    heir
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A commit as a shallow clone knows it.
    fn commit(name: &str, parent: &str, times: [u64; 2]) -> Lineage {
        Lineage {
            commit: name.to_owned(),
            times,
            earlier: vec![parent.to_owned()],
            is_cut_off: true,
        }
    }

    fn order(ours: &Lineage, theirs: &Lineage) -> Order {
        Order::of(ours, theirs, |_, _| false)
    }

    #[test]
    fn descent_beats_the_clocks() {
        let parent = commit("b", "a", [9, 9]);
        let child = commit("c", "b", [1, 1]);
        assert_eq!(order(&child, &parent), Order::Newer);
        assert_eq!(order(&parent, &child), Order::Superseded);
        let distant = commit("z", "y", [1, 1]);
        assert_eq!(order(&distant, &parent), Order::CommittedEarlier);
        let in_full_clone = |earlier: &str, _: &str| earlier == "b";
        assert_eq!(Order::of(&distant, &parent, in_full_clone), Order::Newer);
    }

    #[test]
    fn of_commits_rebased_in_one_second_the_later_authored_is_newer() {
        let first = commit("b", "a", [9, 1]);
        let third = commit("d", "c", [9, 3]);
        assert_eq!(order(&third, &first), Order::Newer);
        assert_eq!(order(&first, &third), Order::CommittedEarlier);
    }

    #[test]
    fn at_equal_times_ours_is_sent_only_if_it_can_be_no_ancestor() {
        let ours = commit("d", "c", [9, 9]);
        let mut theirs = commit("b", "a", [9, 9]);
        assert_eq!(order(&ours, &theirs), Order::Unknown);
        theirs.is_cut_off = false;
        assert_eq!(order(&ours, &theirs), Order::Newer);
    }

    #[test]
    fn a_commit_that_was_replaced_stays_older_whatever_its_time() {
        let dropped = commit("x", "a", [99, 99]);
        let rewrite = inheriting(&commit("b", "a", [1, 1]), &[&dropped]);
        let next = inheriting(&commit("c", "b", [2, 2]), &[&rewrite]);
        assert_eq!(next.earlier, ["b", "x", "a"]);
        assert_eq!(order(&dropped, &next), Order::Superseded);
    }
}

//! One question's matches, and putting them in order.

use std::collections::BTreeSet;

use graph::sqlite::UnitKind;
use graph::{CodeGraph, NodeId, Result};

use crate::evidence::Evidence;
use crate::hit::{Admits, Hit, Nearby};
use crate::roles::Role;
use crate::scoring::Scorer;
use crate::signals::{Signal, Signals};
use crate::units::Units;

/// The calls of this many of the best hits count.
const CALLING_HITS: usize = 10;
/// Each place lower divides a caller's vote by this much more.
const VOTE_DECAY: f32 = 0.5;
/// The importers of this many of the best files are counted.
const COUNTED_FILES: usize = 40;
/// This many tests, and as many passages, are given beside the ranking.
const HITS_OF_A_ROLE: usize = 3;
/// Each must have this [`Signal::Coverage`].
const ENOUGH_COVERAGE: f32 = 0.55;
/// How many hits a search gives by default.
const FIRST_PAGE: usize = 10;
/// The last this many of them may be lifted there.
const MOST_LIFTED: usize = 3;

/// A match, in an order.
#[derive(Clone, Copy)]
pub(crate) struct Scored {
    /// Its position in the evidence.
    pub at: usize,
    pub score: f32,
    /// The value of [`Signal::Repeat`].
    repeat: f32,
    /// The value of [`Signal::Lift`].
    lift: f32,
}

/// One question's matches, while they are put in order.
pub(crate) struct Matches<'a> {
    pub units: Units<'a>,
    pub evidence: Evidence,
    pub weights: Signals,
    pub admits: Admits<'a>,
}

impl Matches<'_> {
    fn signals(&self, at: usize, scorer: &Scorer<'_>) -> Signals {
        let unit = &self.evidence.units[at];
        scorer.signals(unit, &self.evidence.files[unit.file])
    }

    /// The matches that the filter admits, best first.
    pub fn in_order(&self, scorer: &Scorer<'_>) -> Vec<Scored> {
        let catalog = self.units.catalog;
        let mut order = Vec::new();
        for (at, unit) in self.evidence.units.iter().enumerate() {
            if (self.admits)(&catalog.files[unit.file], catalog.units[unit.unit].kind) {
                order.push(Scored {
                    at,
                    score: self.signals(at, scorer).weighted_sum(&self.weights),
                    repeat: 0.0,
                    lift: 0.0,
                });
            }
        }
        self.sort(&mut order);
        order
    }

    /// The same, with the two signals that depend on the order itself.
    pub fn in_final_order(&self, scorer: &Scorer<'_>) -> Vec<Scored> {
        let mut order = self.in_order(scorer);
        self.spread(&mut order);
        self.lift(&mut order, scorer);
        order
    }

    /// Ties go by path and line, because the catalog's own order depends on its history.
    fn sort(&self, order: &mut [Scored]) {
        let place = |scored: &Scored| {
            let unit = &self.evidence.units[scored.at];
            (&self.units.catalog.files[unit.file].path, unit.unit)
        };
        order.sort_unstable_by(|left, right| {
            let by_score = right.score.total_cmp(&left.score);
            by_score.then_with(|| place(left).cmp(&place(right)))
        });
    }

    /// Puts each further hit in a file a little lower.
    fn spread(&self, order: &mut [Scored]) {
        let mut hits_in_file = vec![0_u32; self.evidence.files.len()];
        for scored in order.iter_mut() {
            let hits = &mut hits_in_file[self.evidence.units[scored.at].file];
            *hits += 1;
            scored.repeat = (*hits as f32).log2();
            scored.score += scored.repeat * self.weights[Signal::Repeat];
        }
        self.sort(order);
    }

    /// Brings the first few places that the text surely points at onto the first page. The many
    /// other words of a long text could otherwise outweigh any one pointer.
    fn lift(&self, order: &mut [Scored], scorer: &Scorer<'_>) {
        let kept = FIRST_PAGE - MOST_LIFTED;
        let Some(last_kept) = order.get(kept - 1) else {
            return;
        };
        let floor = last_kept.score.next_up();
        let mut seen_files = vec![false; self.evidence.files.len()];
        let mut pointed = Vec::new();
        for (place, scored) in order.iter().enumerate() {
            let unit = &self.evidence.units[scored.at];
            let stands_for_file =
                !seen_files[unit.file] && self.evidence.files[unit.file].is_pointed_at();
            seen_files[unit.file] = true;
            // A test quotes the same messages as the code that it tests.
            let is_quoted = unit.is_surely_quoted() && scorer.role_of(unit) != Some(Role::Test);
            let is_pointed_at = stands_for_file || is_quoted || unit.is_pointed_at();
            if is_pointed_at && place >= kept {
                pointed.push(place);
            }
        }
        if pointed.is_empty() {
            return;
        }
        for place in pointed.into_iter().take(MOST_LIFTED) {
            let scored = &mut order[place];
            scored.lift = (floor - scored.score) / self.weights[Signal::Lift];
            scored.score = floor;
        }
        self.sort(order);
    }

    /// The first few functions and passages of `role` that are about the question.
    pub fn best_of_role(&self, role: Role, order: &[Scored], scorer: &Scorer<'_>) -> Vec<Scored> {
        let is_wanted = |scored: &&Scored| {
            let unit = &self.evidence.units[scored.at];
            let is_readable = match self.units.catalog.units[unit.unit].kind {
                UnitKind::Code(kind) => kind.is_function(),
                UnitKind::Passage => true,
            };
            let is_about_it = unit.covered >= ENOUGH_COVERAGE * self.evidence.title_rarity;
            is_about_it && is_readable && scorer.role_of(unit) == Some(role)
        };
        let wanted = order.iter().filter(is_wanted);
        wanted.take(HITS_OF_A_ROLE).copied().collect()
    }

    /// Notes the matches that the best of `order` call.
    pub fn note_calls(&mut self, order: &[Scored], graph: &dyn CodeGraph) -> Result<()> {
        let mut best = Vec::new();
        for scored in order.iter().take(CALLING_HITS) {
            let unit = &self.evidence.units[scored.at];
            best.push(self.units.node(unit.file, unit.unit)?);
        }
        let calls = graph.calls_from(&best)?.edges;
        for (place, caller) in best.iter().enumerate() {
            let own_calls = calls.iter().filter(|call| call.from == *caller);
            let mut callees: BTreeSet<_> = own_calls.map(|call| &call.to).collect();
            callees.remove(caller);
            for callee in callees {
                if let Some((_, unit)) = self.units.find(callee)?
                    && let Some(evidence) = self.evidence.of_match(unit)
                {
                    evidence.callers += (1.0 + VOTE_DECAY * place as f32).recip();
                }
            }
        }
        Ok(())
    }

    /// Notes how many files import each of the best files of `order`.
    pub fn note_importers(&mut self, order: &[Scored], graph: &dyn CodeGraph) -> Result<()> {
        let mut counted = BTreeSet::new();
        for scored in order {
            let file = self.evidence.units[scored.at].file;
            if counted.insert(file) {
                let node = NodeId::file(self.units.catalog.files[file].path.clone());
                self.evidence.files[file].importers = graph.count_users(&node)?;
            }
            if counted.len() == COUNTED_FILES {
                break;
            }
        }
        Ok(())
    }

    pub fn note_nearby(&mut self, nearby: &[Nearby]) -> Result<()> {
        for Nearby { node, nearness } in nearby {
            if let Some((file, unit)) = self.units.find(node)? {
                self.evidence.of_unit(file, unit).meaning = *nearness;
            }
        }
        Ok(())
    }

    pub fn hit(
        &mut self,
        scored: Scored,
        scorer: &Scorer<'_>,
        by_words: Option<(usize, f32)>,
    ) -> Result<Hit> {
        let mut signals = self.signals(scored.at, scorer);
        signals[Signal::Repeat] = scored.repeat;
        signals[Signal::Lift] = scored.lift;
        let catalog = self.units.catalog;
        let unit = &self.evidence.units[scored.at];
        let details = self.units.details(unit.file, unit.unit)?.clone();
        let is_within = |line: &u32| (details.line..=details.end_line).contains(line);
        Ok(Hit {
            pointed_line: unit.frame_line.filter(is_within),
            path: catalog.files[unit.file].path.clone(),
            kind: catalog.units[unit.unit].kind,
            details,
            score: scored.score,
            signals,
            by_words,
        })
    }
}

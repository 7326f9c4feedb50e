//! Puts the matches in order: first by the index alone, and then with what the graph says of the best.

use std::collections::BTreeSet;

use graph::sqlite::{CatalogFile, LexicalIndex, UnitDetails, UnitKind};
use graph::{CodeGraph, Name, NodeId, Result};

use crate::evidence::Evidence;
use crate::mentions::note_mentions;
use crate::places::note_places;
use crate::question::Question;
use crate::roles::Role;
use crate::scoring::Scorer;
use crate::signals::{Signal, Signals};
use crate::units::Units;
use crate::words::note_words;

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

/// Whether units of a kind in a file may be hits.
pub type Admits<'a> = &'a dyn Fn(&CatalogFile, UnitKind) -> bool;

/// A unit whose vector is near the question's.
#[derive(Clone, Debug)]
pub struct Nearby {
    /// The symbol or passage.
    pub node: NodeId,
    /// From 0, for one as near as many others, to 1 for the same meaning.
    pub nearness: f32,
}

/// A symbol or passage in a ranking.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Its file.
    pub path: Name,
    /// What it is.
    pub kind: UnitKind,
    /// Its id, name and lines.
    pub details: UnitDetails,
    /// The sum of its weighted signals.
    pub score: f32,
    /// Its signals.
    pub signals: Signals,
    /// The line in it that a stack frame or a `path:line` points at.
    pub pointed_line: Option<u32>,
    /// Its rank, from 1, and its score without vectors. It has none if only its vector matches.
    pub by_words: Option<(usize, f32)>,
}

/// The start of a ranking.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ranking {
    /// The hits, best first.
    pub best: Vec<Hit>,
    /// The best few test functions that have most of the title's words, wherever they rank.
    pub tests: Vec<Hit>,
    /// The same, for passages.
    pub passages: Vec<Hit>,
    /// How long the whole ranking is.
    pub total: usize,
    /// How long it would be without vectors.
    pub by_words_total: usize,
}

/// What a ranking is made from.
#[derive(Clone, Copy)]
pub struct Ranker<'a> {
    /// The full-text index.
    pub index: &'a LexicalIndex,
    /// The graph of the same files.
    pub graph: &'a dyn CodeGraph,
    /// The filter.
    pub admits: Admits<'a>,
    /// What a search by meaning found. It may be empty.
    pub nearby: &'a [Nearby],
}

/// A match, in an order.
#[derive(Clone, Copy)]
struct Scored {
    /// Its position in the evidence.
    at: usize,
    score: f32,
    /// The value of [`Signal::Repeat`].
    repeat: f32,
}

/// One question's matches, while they are put in order.
struct Matches<'a> {
    units: Units<'a>,
    evidence: Evidence,
    weights: Signals,
    admits: Admits<'a>,
}

impl Ranker<'_> {
    /// The best `count` hits for `question`. A longer ranking starts with the same ones.
    pub fn rank(&self, question: &Question<'_>, count: usize) -> Result<Ranking> {
        let catalog = self.index.catalog()?;
        let mut matches = Matches {
            units: Units::new(self.index, &catalog),
            evidence: Evidence::new(&catalog),
            weights: Signals::weights(question.length()),
            admits: self.admits,
        };
        note_words(question, &matches.units, &mut matches.evidence)?;
        note_mentions(question, &matches.units, &mut matches.evidence)?;
        note_places(question, &mut matches.units, &mut matches.evidence)?;

        let mut scorer = Scorer::new(question, &matches.units, &matches.evidence);
        let by_index = matches.in_order(&scorer);
        matches.note_calls(&by_index, self.graph)?;
        matches.note_importers(&by_index, self.graph)?;
        let mut order = matches.spread(matches.in_order(&scorer));

        let by_words_total = order.len();
        let mut by_words = vec![None; matches.evidence.units.len()];
        for (rank, scored) in (1..).zip(&order) {
            by_words[scored.at] = Some((rank, scored.score));
        }
        if !self.nearby.is_empty() {
            matches.note_nearby(self.nearby)?;
            scorer = Scorer::new(question, &matches.units, &matches.evidence);
            order = matches.spread(matches.in_order(&scorer));
        }

        let tests = matches.best_of_role(Role::Test, &order, &scorer);
        let passages = matches.best_of_role(Role::Page, &order, &scorer);
        let mut hits_of = |chosen: &[Scored]| -> Result<Vec<Hit>> {
            let mut hits = Vec::new();
            for scored in chosen {
                let by_words = by_words.get(scored.at).copied().flatten();
                hits.push(matches.hit(*scored, &scorer, by_words)?);
            }
            Ok(hits)
        };
        Ok(Ranking {
            best: hits_of(&order[..count.min(order.len())])?,
            tests: hits_of(&tests)?,
            passages: hits_of(&passages)?,
            total: order.len(),
            by_words_total,
        })
    }
}

impl Matches<'_> {
    fn signals(&self, at: usize, scorer: &Scorer<'_>) -> Signals {
        let unit = &self.evidence.units[at];
        scorer.signals(unit, &self.evidence.files[unit.file])
    }

    /// The matches that the filter admits, best first.
    fn in_order(&self, scorer: &Scorer<'_>) -> Vec<Scored> {
        let catalog = self.units.catalog;
        let mut order = Vec::new();
        for (at, unit) in self.evidence.units.iter().enumerate() {
            if (self.admits)(&catalog.files[unit.file], catalog.units[unit.unit].kind) {
                order.push(Scored {
                    at,
                    score: self.signals(at, scorer).weighted_sum(&self.weights),
                    repeat: 0.0,
                });
            }
        }
        self.sort(&mut order);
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

    /// `order`, with each further hit in a file a little lower.
    fn spread(&self, mut order: Vec<Scored>) -> Vec<Scored> {
        let mut hits_in_file = vec![0_u32; self.evidence.files.len()];
        for scored in &mut order {
            let hits = &mut hits_in_file[self.evidence.units[scored.at].file];
            *hits += 1;
            scored.repeat = (*hits as f32).log2();
            scored.score += scored.repeat * self.weights[Signal::Repeat];
        }
        self.sort(&mut order);
        order
    }

    /// The first few functions and passages of `role` that are about the question.
    fn best_of_role(&self, role: Role, order: &[Scored], scorer: &Scorer<'_>) -> Vec<Scored> {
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
    fn note_calls(&mut self, order: &[Scored], graph: &dyn CodeGraph) -> Result<()> {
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
    fn note_importers(&mut self, order: &[Scored], graph: &dyn CodeGraph) -> Result<()> {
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

    fn note_nearby(&mut self, nearby: &[Nearby]) -> Result<()> {
        for Nearby { node, nearness } in nearby {
            if let Some((file, unit)) = self.units.find(node)? {
                self.evidence.of_unit(file, unit).meaning = *nearness;
            }
        }
        Ok(())
    }

    fn hit(
        &mut self,
        scored: Scored,
        scorer: &Scorer<'_>,
        by_words: Option<(usize, f32)>,
    ) -> Result<Hit> {
        let mut signals = self.signals(scored.at, scorer);
        signals[Signal::Repeat] = scored.repeat;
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

//! The steps of a ranking: first by the index alone, and then with what the graph says of the best.

use graph::sqlite::LexicalIndex;
use graph::{CodeGraph, Result};

use crate::evidence::Evidence;
use crate::hit::{Admits, Hit, Nearby};
use crate::matches::{Matches, Scored};
use crate::mentions::note_mentions;
use crate::places::note_places;
use crate::question::Question;
use crate::roles::Role;
use crate::scoring::Scorer;
use crate::signals::Signals;
use crate::units::Units;
use crate::words::note_words;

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
        matches.evidence.add_files_found_by_path(&catalog);

        let mut scorer = Scorer::new(question, &matches.units, &matches.evidence);
        let by_index = matches.in_order(&scorer);
        matches.note_calls(&by_index, self.graph)?;
        matches.note_importers(&by_index, self.graph)?;
        let mut order = matches.in_final_order(&scorer);

        let by_words_total = order.len();
        let mut by_words = vec![None; matches.evidence.units.len()];
        for (rank, scored) in (1..).zip(&order) {
            by_words[scored.at] = Some((rank, scored.score));
        }
        if !self.nearby.is_empty() {
            matches.note_nearby(self.nearby)?;
            scorer = Scorer::new(question, &matches.units, &matches.evidence);
            order = matches.in_final_order(&scorer);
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

//! Each retriever's order, and their fusion.

use std::collections::BTreeMap;

use graph::sqlite::{LexicalIndex, LexicalUnit, Neighbour};

use super::filter::Filter;
use crate::results::search::{Placing, Retrieval, rounded};

/// How many hits of each retriever are fused. It is fixed, so that pages agree with each other.
pub(super) const POOL: usize = 200;
/// The constant of reciprocal rank fusion.
const K: f64 = 60.0;

/// A symbol or passage in a ranking.
pub(super) struct Ranked {
    pub unit: LexicalUnit,
    pub score: f64,
    pub retrieval: Retrieval,
}

pub(super) struct Ranking {
    /// The name of the mode that made it.
    pub mode: &'static str,
    /// The start of the ranking, best first.
    pub best: Vec<Ranked>,
    /// How long the whole ranking is.
    pub total: usize,
}

impl Ranking {
    /// The first `count` matches by BM25.
    pub fn by_words(
        index: &LexicalIndex,
        sought: &[String],
        filter: &Filter<'_>,
        count: usize,
    ) -> graph::Result<Self> {
        let matches = index.search(sought)?;
        let mut units = Vec::<(f64, LexicalUnit)>::new();
        for &(row, score) in &matches {
            // Ties are read whole, because their order in the index depends on its history.
            let is_tie = units.last().is_some_and(|(last, _)| *last == score);
            // Under a filter, every match must be read to count those that pass.
            if filter.is_open() && units.len() >= count && !is_tie {
                break;
            }
            let unit = index.unit(row)?;
            if filter.admits(&unit) {
                units.push((score, unit));
            }
        }
        let total = if filter.is_open() {
            matches.len()
        } else {
            units.len()
        };
        units.sort_by(|(a_score, a), (b_score, b)| {
            let by_place = || (&a.path, a.row).cmp(&(&b.path, b.row));
            b_score.total_cmp(a_score).then_with(by_place)
        });
        let mut best = Vec::new();
        for (rank, (score, unit)) in (1..).zip(units).take(count) {
            best.push(Ranked {
                unit,
                score: rounded(score),
                retrieval: Retrieval {
                    lexical: Some(Placing::new(rank, score)),
                    ..Retrieval::default()
                },
            });
        }
        Ok(Self {
            mode: "lexical",
            best,
            total,
        })
    }

    /// Those of `neighbours` that still exist, where they are now.
    pub fn by_meaning(index: &LexicalIndex, neighbours: &[Neighbour]) -> graph::Result<Self> {
        let mut best = Vec::new();
        for Neighbour { path, id, cosine } in neighbours {
            let Some(unit) = index.unit_named(&format!("{path}#{id}"))? else {
                continue;
            };
            let placing = Placing::new(best.len() + 1, f64::from(*cosine));
            best.push(Ranked {
                unit,
                score: placing.score,
                retrieval: Retrieval {
                    vector: Some(placing),
                    ..Retrieval::default()
                },
            });
        }
        Ok(Self {
            mode: "vector",
            total: best.len(),
            best,
        })
    }

    /// One ranking from both, by reciprocal rank fusion.
    pub fn fused(by_words: Self, by_meaning: Self) -> Self {
        let place = |ranked: &Ranked| (ranked.unit.path.clone(), ranked.unit.row);
        let mut by_place = BTreeMap::new();
        for ranked in by_words.best {
            by_place.insert(place(&ranked), ranked);
        }
        for ranked in by_meaning.best {
            let placing = ranked.retrieval.vector;
            let merged = by_place.entry(place(&ranked)).or_insert(ranked);
            merged.retrieval.vector = placing;
        }
        let mut best = Vec::from_iter(by_place.into_values());
        for ranked in &mut best {
            ranked.score = fused_score(&ranked.retrieval);
        }
        best.sort_by(|a, b| b.score.total_cmp(&a.score));
        Self {
            mode: "hybrid",
            total: best.len(),
            best,
        }
    }
}

fn fused_score(retrieval: &Retrieval) -> f64 {
    let placings = retrieval.lexical.iter().chain(&retrieval.vector);
    let shares = placings.map(|placing| (K + placing.rank as f64).recip());
    rounded(shares.sum())
}

//! Each retriever's order, and their fusion.

use std::collections::BTreeMap;

use graph::sqlite::{LexicalIndex, LexicalUnit, Neighbour};

use super::filter::Filter;
use super::results::{Placing, Retrieval, rounded};

/// How many hits of each retriever are fused. Fixed, so that pages agree with each other.
pub(super) const POOL: usize = 200;
/// The constant of reciprocal rank fusion.
const K: f64 = 60.0;

pub(super) struct Ranked {
    pub unit: LexicalUnit,
    pub score: f64,
    pub retrieval: Retrieval,
}

/// The first `count` matches by BM25, and how many there are.
pub(super) fn by_words(
    index: &LexicalIndex,
    sought: &[String],
    filter: &Filter<'_>,
    count: usize,
) -> graph::Result<(Vec<Ranked>, usize)> {
    let matches = index.search(sought)?;
    let mut units = Vec::<(f64, LexicalUnit)>::new();
    for &(row, score) in &matches {
        // Ties are read whole: their order in the index depends on its history.
        if filter.is_open()
            && units.len() >= count
            && units.last().is_none_or(|last| last.0 != score)
        {
            break;
        }
        units.extend(
            Some(index.unit(row)?)
                .filter(|unit| filter.admits(unit))
                .map(|unit| (score, unit)),
        );
    }
    let total = if filter.is_open() {
        matches.len()
    } else {
        units.len()
    };
    units.sort_by(|a, b| {
        b.0.total_cmp(&a.0)
            .then_with(|| (&a.1.path, a.1.row).cmp(&(&b.1.path, b.1.row)))
    });
    let ranked = (1..)
        .zip(units)
        .take(count)
        .map(|(rank, (score, unit))| Ranked {
            unit,
            score: rounded(score),
            retrieval: Retrieval {
                lexical: Some(Placing::new(rank, score)),
                ..Retrieval::default()
            },
        });
    Ok((ranked.collect(), total))
}

/// Those of `neighbours` that still exist, where they are now.
pub(super) fn by_meaning(
    index: &LexicalIndex,
    neighbours: &[Neighbour],
) -> graph::Result<Vec<Ranked>> {
    let mut ranked = Vec::new();
    for Neighbour { path, id, cosine } in neighbours {
        if let Some(unit) = index.unit_named(&format!("{path}#{id}"))? {
            let placing = Placing::new(ranked.len() + 1, f64::from(*cosine));
            ranked.push(Ranked {
                unit,
                score: placing.score,
                retrieval: Retrieval {
                    vector: Some(placing),
                    ..Retrieval::default()
                },
            });
        }
    }
    Ok(ranked)
}

pub(super) fn fused(by_words: Vec<Ranked>, by_meaning: Vec<Ranked>) -> Vec<Ranked> {
    let mut all = BTreeMap::<_, Ranked>::new();
    for one in by_words.into_iter().chain(by_meaning) {
        let vector = one.retrieval.vector;
        all.entry((one.unit.path.clone(), one.unit.row))
            .or_insert(one)
            .retrieval
            .vector = vector;
    }
    let mut all = Vec::from_iter(all.into_values());
    for one in &mut all {
        let placings = one.retrieval.lexical.iter().chain(&one.retrieval.vector);
        one.score = rounded(
            placings
                .map(|placing| (K + placing.rank as f64).recip())
                .sum(),
        );
    }
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    all
}

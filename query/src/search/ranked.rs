//! The order of the hits in each mode.

use std::collections::HashMap;

use graph::sqlite::{LexicalIndex, Nearest, UnitDetails, UnitKind};
use graph::{CodeGraph, Name, NodeId};
use ranking::{Hit, Question, Ranker, Signals};

use super::filter::Filter;
use super::meaning::nearby;
use crate::results::search::{Placing, Retrieval, rounded};

/// A symbol or passage in a ranking.
pub(crate) struct Ranked {
    pub path: Name,
    pub kind: UnitKind,
    pub details: UnitDetails,
    pub score: f64,
    pub retrieval: Retrieval,
    /// A ranking by vectors alone has none.
    pub signals: Option<Signals>,
    /// The line in it that the question points at.
    pub pointed_line: Option<u32>,
}

impl Ranked {
    /// Its node in the code graph, unless it is a passage.
    pub fn node(&self) -> Option<NodeId> {
        if self.kind == UnitKind::Passage {
            return None;
        }
        Some(NodeId::parse(&self.path, &self.details.id))
    }

    fn of_hit(hit: Hit, by_meaning: &HashMap<&str, Placing>) -> Self {
        let by_words = hit.by_words;
        Self {
            retrieval: Retrieval {
                lexical: by_words.map(|(rank, score)| Placing::new(rank, score.into())),
                vector: by_meaning.get(&*hit.details.id).copied(),
                ..Retrieval::default()
            },
            path: hit.path,
            kind: hit.kind,
            details: hit.details,
            score: rounded(hit.score.into()),
            signals: Some(hit.signals),
            pointed_line: hit.pointed_line,
        }
    }
}

pub(super) struct Ranking {
    /// The name of the mode that made it.
    pub mode: &'static str,
    /// The start of the ranking, best first.
    pub best: Vec<Ranked>,
    pub tests: Vec<Ranked>,
    pub passages: Vec<Ranked>,
    /// How long the whole ranking is.
    pub total: usize,
}

impl Ranking {
    /// The first `count` matches. The `nearest` vectors are one signal among the others.
    pub fn by_signals(
        index: &LexicalIndex,
        graph: &dyn CodeGraph,
        question: &Question<'_>,
        filter: &Filter<'_>,
        nearest: Option<&Nearest>,
        count: usize,
    ) -> graph::Result<Self> {
        let nearby = nearest.map(nearby).unwrap_or_default();
        let ranker = Ranker {
            index,
            graph,
            admits: &|file, kind| filter.admits(file, kind),
            nearby: &nearby,
        };
        let ranking = ranker.rank(question, count)?;
        if let Some(nearest) = nearest
            && ranking.by_words_total == 0
        {
            // No word matches, and what a hit is must not outweigh the only evidence that there is.
            let mut by_meaning = Self::by_meaning(index, nearest)?;
            by_meaning.mode = "hybrid";
            return Ok(by_meaning);
        }

        let ids: Vec<_> = nearby.iter().map(|near| near.node.to_string()).collect();
        let neighbours = nearest.into_iter().flat_map(|nearest| &nearest.neighbours);
        let mut placings = HashMap::new();
        for (rank, (id, neighbour)) in (1..).zip(ids.iter().zip(neighbours)) {
            placings.insert(id.as_str(), Placing::new(rank, neighbour.cosine.into()));
        }
        let convert = |hits: Vec<Hit>| {
            let ranked = hits.into_iter().map(|hit| Ranked::of_hit(hit, &placings));
            ranked.collect()
        };
        Ok(Self {
            mode: if nearest.is_some() {
                "hybrid"
            } else {
                "lexical"
            },
            best: convert(ranking.best),
            tests: convert(ranking.tests),
            passages: convert(ranking.passages),
            total: ranking.total,
        })
    }

    /// Those of the `nearest` that still exist, where they are now.
    pub fn by_meaning(index: &LexicalIndex, nearest: &Nearest) -> graph::Result<Self> {
        let mut best = Vec::new();
        for neighbour in &nearest.neighbours {
            let id = format!("{}#{}", neighbour.path, neighbour.id);
            let Some(unit) = index.unit_named(&id)? else {
                continue;
            };
            let (id, name, context, end_line) = index.details(unit.row)?;
            let placing = Placing::new(best.len() + 1, neighbour.cosine.into());
            best.push(Ranked {
                path: unit.path,
                kind: UnitKind::named(&unit.kind),
                details: UnitDetails {
                    id,
                    name,
                    context,
                    line: unit.line,
                    end_line,
                },
                score: placing.score,
                retrieval: Retrieval {
                    vector: Some(placing),
                    ..Retrieval::default()
                },
                signals: None,
                pointed_line: None,
            });
        }
        Ok(Self {
            mode: "vector",
            total: best.len(),
            best,
            tests: Vec::new(),
            passages: Vec::new(),
        })
    }
}

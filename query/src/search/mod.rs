//! Finding symbols and passages by their words and their meaning.

mod corpus;
pub(crate) mod filter;
pub(crate) mod neighbours;
mod probe;
mod ranking;
pub(crate) mod text;

use graph::Vector;
use graph::sqlite::{Nearest, VectorIndex};
use heal::{Session, embedding_model};
use staleness::Class;

pub(crate) use corpus::Corpus;
use filter::Filter;
use ranking::{POOL, Ranking};

use crate::failure::{Result, not_ready};
use crate::limits::not_blank;
use crate::options::{SearchFilter, SearchMode};
use crate::page::{List, Page};
use crate::results::search::SearchResults;
use crate::unavailable::Unavailable;

/// A search that is done, and the graphs that it read.
pub(crate) struct Search<'a> {
    pub corpus: Corpus<'a>,
    pub results: SearchResults,
    /// The words of the question that were looked for.
    pub sought: Vec<String>,
    /// How far the nearest vector stands out from the rest, from 0 to 1.
    pub contrast: f32,
}

impl<'a> Search<'a> {
    /// Finds the `page` of the best hits for `question`.
    pub fn run(
        session: &'a Session<'a>,
        question: &str,
        mode: SearchMode,
        filter: &SearchFilter,
        page: Page,
    ) -> Result<Self> {
        let question = not_blank("text", question)?;
        let filter = Filter::new(filter)?;
        if mode != SearchMode::Lexical {
            probe::prepare(session.workspace());
        }
        let mut corpus = Corpus::new(session)?;
        let nearest = nearest_to(session, question, mode, &filter)?;
        let mut model = None;
        if nearest.is_some() {
            corpus.embedding = Some(session.embedding());
            let settings = session.workspace().settings();
            model = Some(embedding_model(settings).name().to_owned());
        }

        let index = corpus.lexical_index()?;
        let sought = text::sought_words(question);
        let ranking = match &nearest {
            None => Ranking::by_words(index, &sought, &filter, page.end())?,
            Some(nearest) if mode == SearchMode::Vector => {
                Ranking::by_meaning(index, &nearest.neighbours)?
            }
            Some(nearest) => Ranking::fused(
                Ranking::by_words(index, &sought, &filter, POOL)?,
                Ranking::by_meaning(index, &nearest.neighbours)?,
            ),
        };

        let mut hits = Vec::new();
        let numbered = (1..).zip(ranking.best);
        for (rank, mut ranked) in numbered.skip(page.offset).take(page.limit()) {
            ranked.retrieval.model.clone_from(&model);
            if let Some(hit) = corpus.hit(rank, ranked, &sought)? {
                hits.push(hit);
            }
        }
        let results = SearchResults {
            list: List {
                results: hits,
                total: ranking.total,
                truncated: page.end() < ranking.total,
            },
            mode: ranking.mode,
            target: None,
            suggestions: None,
        };
        Ok(Self {
            corpus,
            results,
            sought,
            contrast: nearest.as_ref().map_or(0.0, contrast_of),
        })
    }
}

/// The vectors nearest to `question`, unless the search does without vectors.
fn nearest_to(
    session: &Session<'_>,
    question: &str,
    mode: SearchMode,
    filter: &Filter<'_>,
) -> Result<Option<Nearest>> {
    if mode == SearchMode::Lexical {
        return Ok(None);
    }
    match index_and_probe(session, question) {
        Ok((index, probe)) => Ok(Some(filter.nearest(index, &probe, POOL)?)),
        Err(why) if mode == SearchMode::Vector => Err(why.into()),
        Err(Unavailable { reason, hint, .. }) => {
            session.leave_out(Class::Embedding);
            session.warn(format!("this search is lexical only: {reason}; {hint}"));
            Ok(None)
        }
    }
}

/// The stored vectors and that of `question`, or why they can't be had.
fn index_and_probe<'s>(
    session: &'s Session<'_>,
    question: &str,
) -> std::result::Result<(&'s VectorIndex, Vector), Unavailable> {
    let embedding = session.embedding();
    let Some(index) = &embedding.view else {
        return Err(not_ready(Class::Embedding, &embedding.freshness));
    };
    Ok((index, probe::embed(session, question)?))
}

fn contrast_of(nearest: &Nearest) -> f32 {
    let Some(best) = nearest.neighbours.first() else {
        return 0.0;
    };
    (best.cosine - nearest.mean) / (1.0 - nearest.mean)
}

//! Finding symbols and passages by their words and their meaning.

mod corpus;
pub(crate) mod filter;
mod meaning;
pub(crate) mod neighbours;
mod probe;
mod ranked;
pub(crate) mod text;

use graph::terms::identifiers;
use heal::{Session, embedding_model};
use ranking::{LineMatcher, Question, is_filler};

pub(crate) use corpus::Corpus;
use filter::Filter;
pub(crate) use ranked::Ranked;
use ranked::Ranking;

use crate::code::Reader;
use crate::failure::Result;
use crate::limits::not_blank;
use crate::options::{SearchFilter, SearchMode};
use crate::page::{List, Page};
use crate::results::search::{ScoreExplanation, SearchHit, SearchResults};

/// A hit, and what the ranking knows of it.
pub(crate) struct Found {
    pub hit: SearchHit,
    pub ranked: Ranked,
}

/// A search that is done, and the graphs that it read.
pub(crate) struct Search<'a> {
    pub corpus: Corpus<'a>,
    pub question: Question<'a>,
    /// The hits on the page.
    pub found: Vec<Found>,
    /// The best tests that are about the question, on whatever page.
    pub tests: Vec<Ranked>,
    /// The same, for passages.
    pub passages: Vec<Ranked>,
    /// How long the whole ranking is.
    pub total: usize,
    /// How far the nearest vector stands out from the rest, from 0 to 1.
    pub contrast: f32,
    mode: &'static str,
    page: Page,
}

impl<'a> Search<'a> {
    /// Finds the `page` of the best hits for `text`.
    pub fn run(
        session: &'a Session<'a>,
        text: &'a str,
        mode: SearchMode,
        filter: &SearchFilter,
        page: Page,
    ) -> Result<Self> {
        let question = Question::new(not_blank("text", text)?);
        let filter = Filter::new(filter)?;
        if mode != SearchMode::Lexical {
            probe::prepare(session.workspace());
        }
        let mut corpus = Corpus::new(session)?;
        let nearest = meaning::nearest_to(session, &question, mode, &filter)?;
        let mut model = None;
        if nearest.is_some() {
            corpus.embedding = Some(session.embedding());
            let settings = session.workspace().settings();
            model = Some(embedding_model(settings).name().to_owned());
        }

        let index = corpus.lexical_index()?;
        let graph = corpus.code_graph()?;
        let ranking = match &nearest {
            Some(nearest) if mode == SearchMode::Vector => Ranking::by_meaning(index, nearest)?,
            nearest => Ranking::by_signals(
                index,
                graph,
                &question,
                &filter,
                nearest.as_ref(),
                page.end(),
            )?,
        };

        if ranking.total == 0 {
            let words: Vec<_> = identifiers(question.title())
                .filter(|word| !is_filler(&word.to_lowercase()))
                .collect();
            let code = Reader::new(session, Page::default())?;
            code.note_unsearched(&words, |path| filter.admits_path(path))?;
        }

        let mut found = Vec::new();
        let mut matcher = LineMatcher::new(&question);
        let numbered = (1..).zip(ranking.best);
        for (rank, mut ranked) in numbered.skip(page.offset).take(page.limit()) {
            crate::stopping::check()?;
            ranked.retrieval.model.clone_from(&model);
            if let Some(hit) = corpus.hit(rank, &ranked, &mut matcher)? {
                found.push(Found { hit, ranked });
            }
        }
        Ok(Self {
            corpus,
            question,
            found,
            tests: ranking.tests,
            passages: ranking.passages,
            total: ranking.total,
            contrast: nearest.as_ref().map_or(0.0, meaning::contrast_of),
            mode: ranking.mode,
            page,
        })
    }

    /// The hits on the page.
    pub fn hits(&self) -> impl Iterator<Item = &SearchHit> {
        self.found.iter().map(|found| &found.hit)
    }

    /// What `search` answers, with each hit's signals if it `explains`.
    pub fn into_results(self, explains: bool) -> SearchResults {
        let mut hits = Vec::new();
        for Found { mut hit, ranked } in self.found {
            if explains && let Some(signals) = &ranked.signals {
                let explanation = ScoreExplanation::new(signals, self.question.length());
                hit.retrieval.explanation = Some(explanation);
            }
            hits.push(hit);
        }
        SearchResults {
            list: List {
                results: hits,
                total: self.total,
                truncated: self.page.end() < self.total,
            },
            mode: self.mode,
            target: None,
            suggestions: None,
        }
    }
}

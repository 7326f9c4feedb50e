//! `search`: symbols and passages, by their words and their meaning.

use clap::Args;
use ranking::Signal;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::options::{SearchFilter, SearchMode};
use crate::page::Page;
use crate::repositories::Repositories;
use crate::results::search::{SearchResults, rounded};
use crate::search::Search;

/// It is about what the best match in a repository gets for being the best.
const FULL_HANDICAP: f64 = 8.0;

/// Find symbols and passages by their words and their meaning
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SearchCommand {
    /// Words, names, a question or a whole bug report; - for standard input
    #[arg(required = true)]
    #[schemars(extend("x-one-text" = true))]
    pub text: Vec<String>,
    /// Which retrievers to use
    #[arg(long, default_value = "hybrid")]
    #[serde(default)]
    pub mode: SearchMode,
    /// Which symbols and passages count.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: SearchFilter,
    /// Give the signals that each score is made of
    #[arg(long)]
    #[serde(default)]
    pub explain: bool,
}

impl SearchCommand {
    /// Asks for a hybrid search for `text`, over everything.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: vec![text.into()],
            ..Self::default()
        }
    }
}

impl CommandDefinition for SearchCommand {
    const NAME: &'static str = "search";
    const OFFERED: Offered = Offered::Tool(
        "Find code and docs by words or meaning when you don't know a name, \
         as in \"where do we retry requests\".",
    );
    const TAKES_QUESTION: bool = true;
    type Output = SearchResults;

    fn check_limits(&self) -> Checked {
        limits::question(&self.text)?;
        self.filter.check_limits()
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn question_mut(&mut self) -> Option<&mut Vec<String>> {
        Some(&mut self.text)
    }

    fn run(&self, context: &Context<'_>) -> Result<SearchResults> {
        let text = self.text.join(" ");
        let page = context.page.ranked();
        let search = Search::run(context.session, &text, self.mode, &self.filter, page)?;
        Ok(search.into_results(self.explain))
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        let page = page.ranked();
        let explained = Self {
            explain: true,
            ..self.clone()
        };
        let mut each = explained.ask_each(repositories, page.with_all_before())?;
        for (_, found) in &mut each {
            let handicap = handicap_of(found);
            for hit in &mut found.list.results {
                hit.score = rounded(hit.score - handicap);
                if !self.explain {
                    hit.retrieval.explanation = None;
                }
            }
        }
        Ok(Combined::one(SearchResults::one_ranking(each, page)))
    }
}

/// Scores are relative to the best match in their repository, however poor that is. So in one
/// ranking, a repository's hits lose by how much of the question its best hit lacks.
fn handicap_of(found: &SearchResults) -> f64 {
    let best = found.list.results.first();
    let explanation = best.and_then(|hit| hit.retrieval.explanation.as_ref());
    let coverage = explanation.and_then(|it| it.signals.get(Signal::Coverage.name()));
    coverage.map_or(0.0, |coverage| FULL_HANDICAP * (1.0 - coverage.value))
}

//! `search`: symbols and passages, by their words and their meaning.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::options::{SearchFilter, SearchMode};
use crate::page::Page;
use crate::repositories::Repositories;
use crate::results::search::SearchResults;
use crate::search::Search;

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
        let each = self.ask_each(repositories, page.with_all_before())?;
        Ok(Combined::one(SearchResults::one_ranking(each, page)))
    }
}

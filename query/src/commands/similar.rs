//! `similar`: the definitions nearest in meaning to one.

use clap::Args;
use heal::Demand;
use schemars::JsonSchema;
use serde::Deserialize;
use staleness::Class;

use crate::context::{Context, Scope};
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::{Result, view_of};
use crate::limits::{self, Checked};
use crate::options::SearchFilter;
use crate::page::Page;
use crate::repositories::Repositories;
use crate::results::search::SearchResults;
use crate::search::filter::Filter;
use crate::search::neighbours::Example;

/// List the definitions nearest in meaning to a symbol
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SimilarCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    #[arg(verbatim_doc_comment)]
    pub symbol: String,
    /// Which definitions count.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: SearchFilter,
    /// What `symbol` names, if that was settled in another repository.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) example: Option<Box<Example>>,
}

impl SimilarCommand {
    /// Asks for the definitions that are most like `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
            ..Self::default()
        }
    }

    /// What the symbol names in the first checkout to have it, starting with the current one.
    fn find_example(&self, repositories: &mut Repositories<'_>) -> Result<Option<Example>> {
        let find = |context: &Context<'_>| Example::find(&context.code()?, &self.symbol);
        for name in repositories.checkouts() {
            let read = |scope: Scope<'_>| scope.read(Demand::Query.into(), Page::default(), find);
            if let Some(example) = repositories.read(&name, read)? {
                return Ok(Some(example));
            }
        }
        Ok(None)
    }
}

impl CommandDefinition for SimilarCommand {
    const NAME: &'static str = "similar";
    const OFFERED: Offered = Offered::Http;
    const SCHEMA: &'static str = "search";
    type Output = SearchResults;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)?;
        self.filter.check_limits()
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<SearchResults> {
        let filter = Filter::new(&self.filter)?.without_passages();
        let code = context.code()?;
        // Missing vectors are reported first, because no other name would fare better.
        view_of(Class::Embedding, context.session.embedding())?;
        let example = match &self.example {
            Some(example) => Some(Example::clone(example)),
            None => Example::find(&code, &self.symbol)?,
        };
        let mut hits = Vec::new();
        let mut suggestions = None;
        match &example {
            Some(example) => hits = example.nearest(context.session, &filter)?,
            None => suggestions = Some(code.suggest_symbols(&self.symbol)?),
        }
        Ok(SearchResults {
            list: context.page.ranked().cut(hits),
            mode: "vector",
            target: example.map(|example| example.hit),
            suggestions,
        })
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        // All repositories must compare with one definition, for their scores to make one ranking.
        let mut settled = self.clone();
        if settled.example.is_none() {
            settled.example = self.find_example(repositories)?.map(Box::new);
        }
        let page = page.ranked();
        let each = settled.ask_each(repositories, page.with_all_before())?;
        Ok(Combined::one(SearchResults::one_ranking(each, page)))
    }
}

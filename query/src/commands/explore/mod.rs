//! `explore`: the best code for a question with all that surrounds it, in one text of bounded size.

mod excerpt;
mod layout;
mod lists;
mod surroundings;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use staleness::Class;

use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, BYTES_PER_TOKEN, Checked, SMALLEST_BUDGET};
use crate::options::{SearchFilter, SearchMode};
use crate::page::{List, Page};
use crate::plans::PlanReader;
use crate::report::{MergeRule, Report};
use crate::repositories::Repositories;
use crate::results::search::SearchHit;
use crate::search::Search;
use crate::text::Writer;

const DEFAULT_BUDGET: usize = 4000;
/// Each symbol gets about this many tokens, unless `--limit` says how many to show.
const TOKENS_PER_SYMBOL: usize = 400;
const FEWEST_SYMBOLS: usize = 2;
const MOST_SYMBOLS: usize = 50;
/// This many hits after those that are shown are named.
const NAMED_HITS: usize = 5;

/// Get the best code for a question, with its callers, tests and docs, in one call
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ExploreCommand {
    /// Words, names, a question or a whole bug report; - for standard input
    #[arg(required = true)]
    #[schemars(extend("x-one-text" = true))]
    pub text: Vec<String>,
    /// The most tokens in the text, at four bytes a token [default: 4000]
    #[arg(long, value_name = "TOKENS")]
    #[serde(default)]
    pub budget: Option<usize>,
    /// Which symbols and passages count.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: SearchFilter,
}

/// What an agent should read to answer a question.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Exploration {
    /// The source of the best symbols, what surrounds them, and what was left out.
    pub text: String,
    /// The symbols and passages whose source is in `text`, best first. `total` counts all matches.
    #[serde(flatten)]
    pub list: List<Shown>,
    /// The budget in tokens, which `text` is within.
    pub budget: usize,
}

/// A hit whose source is shown.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Shown {
    /// The symbol or passage.
    #[serde(flatten)]
    pub hit: SearchHit,
    /// The first and last line of each part that is shown.
    pub shown_lines: Vec<[u32; 2]>,
    /// Whether some of its source was left out.
    pub source_truncated: bool,
}

impl ExploreCommand {
    /// Asks about `text`, over everything and within the default budget.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: vec![text.into()],
            ..Self::default()
        }
    }

    fn budget(&self) -> usize {
        self.budget.unwrap_or(DEFAULT_BUDGET)
    }
}

impl CommandDefinition for ExploreCommand {
    const NAME: &'static str = "explore";
    const OFFERED: Offered = Offered::Tool(
        "Start here. Give a question or a whole bug report, and get the source of the best symbols \
         with their callers, tests and docs.",
    );
    const TAKES_QUESTION: bool = true;
    type Output = Exploration;

    fn check_limits(&self) -> Checked {
        limits::budget(self.budget())?;
        limits::question(&self.text)?;
        self.filter.check_limits()
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn question_mut(&mut self) -> Option<&mut Vec<String>> {
        Some(&mut self.text)
    }

    fn run(&self, context: &Context<'_>) -> Result<Exploration> {
        let text = self.text.join(" ");
        let budget = self.budget();
        let usual_count = (budget / TOKENS_PER_SYMBOL).max(FEWEST_SYMBOLS);
        let count = context.page.limit.unwrap_or(usual_count).min(MOST_SYMBOLS);
        let page = Page {
            limit: Some(count + NAMED_HITS),
            offset: context.page.offset,
        };
        // Nobody asked for vectors, so their absence is worth no warning.
        let mode = if context.session.workspace().has_built(Class::Embedding) {
            SearchMode::Hybrid
        } else {
            SearchMode::Lexical
        };
        let search = Search::run(context.session, &text, mode, &self.filter, page)?;
        let wanted = layout::Wanted {
            bytes: budget * BYTES_PER_TOKEN,
            count,
            stops_at_weak_hits: context.page.limit.is_none(),
            offset: page.offset,
        };
        let lay_out = |plans: &PlanReader<'_>| layout::lay_out(&search, plans, wanted);
        let (text, results) = PlanReader::with(context.session, Page::default(), lay_out)?;
        Ok(Exploration {
            text,
            list: List {
                total: search.total,
                truncated: page.offset.saturating_add(results.len()) < search.total,
                results,
            },
            budget,
        })
    }

    /// The repositories share the budget.
    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        let share = self.budget() / repositories.names().len().max(1);
        let each = Self {
            budget: Some(share.max(SMALLEST_BUDGET)),
            ..self.clone()
        };
        each.ask_in_turn(repositories, page)
    }
}

impl Report for Exploration {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        out.lines(&self.text);
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        self.write_text(out);
        out.keep_whole();
    }
}

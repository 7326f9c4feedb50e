//! What defines a command. One module in `commands/` supplies all of it.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use heal::{Answered, Demand, ReadOptions};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::context::{Asked, Context, Scope};
use crate::failure::Result;
use crate::limits::Checked;
use crate::page::{Page, Pager};
use crate::report::{AnyReport, Join, Output, Report};
use crate::repositories::Repositories;
use crate::unavailable::Unavailable;

/// Where a command is offered. Each place includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Offered {
    /// On the command line alone, because it changes something.
    CommandLine,
    /// Over HTTP too.
    Http,
    /// As an MCP tool too, with these words on when to use it. Tools are few, because an agent
    /// pays for each description in every turn.
    Tool(&'static str),
}

/// The form of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "a comment here would be printed in --help")]
pub enum OutputForm {
    Text,
    Json,
}

/// What several repositories answered.
pub enum Combined {
    /// One report for all of them.
    One(Box<dyn AnyReport>),
    /// A report for each, to be merged by its rule.
    Each(Vec<(String, Box<dyn AnyReport>)>),
}

/// A command. The type itself is its arguments, for every front end, and its doc comment is the
/// command's summary.
pub trait CommandDefinition:
    clap::Args
    + DeserializeOwned
    + JsonSchema
    + Clone
    + Debug
    + Eq
    + Send
    + Sync
    + RefUnwindSafe
    + 'static
{
    /// Its name on the command line, in routes and as a tool.
    const NAME: &'static str;
    /// Where it is offered.
    const OFFERED: Offered;
    /// The name of the published schema of its output. Commands with one output share one.
    const SCHEMA: &'static str = Self::NAME;
    /// If false, it needs no root, and `--repo` means nothing to it.
    const IS_ABOUT_A_REPOSITORY: bool = true;
    /// Whether it takes a long question, which [`Self::question_mut`] then gives.
    const TAKES_QUESTION: bool = false;

    /// Its `data`.
    type Output: Output;

    /// Refuses arguments that are too large. It runs before any heal, so a refusal is quick.
    fn check_limits(&self) -> Checked;

    /// Does the work. It may run again, if the session has to heal and retry.
    fn run(&self, context: &Context<'_>) -> Result<Self::Output>;

    /// What it wants of the classes that it reads.
    fn read_options(&self) -> ReadOptions {
        Demand::Query.into()
    }

    /// Whether a repository that is only on the server can't answer it.
    fn needs_checkout(&self) -> bool {
        false
    }

    /// The form that its own flags choose.
    fn output_form(&self) -> Option<OutputForm> {
        None
    }

    /// Whether its own flags ask for text that a pipe should get too, unless `--json` is given.
    fn prefers_text(&self) -> bool {
        false
    }

    /// The words of its question, if it has one that standard input can give.
    fn question_mut(&mut self) -> Option<&mut Vec<String>> {
        None
    }

    /// Asks several repositories. Most commands ask one after the other.
    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_in_turn(repositories, page)
    }

    /// Answers in one repository.
    fn answer_in(
        &self,
        scope: Scope<'_>,
        page: Page,
    ) -> std::result::Result<Answered<Self::Output>, Unavailable> {
        let settings = scope.workspace.settings();
        if self.needs_checkout() && !settings.has_checkout {
            return Err(Unavailable::new(
                format!("this needs a checkout of `{}`", settings.name),
                "clone it, and list it with `intel-query repos add`",
            ));
        }
        scope.read(self.read_options(), page, |context| self.run(context))
    }

    /// Asks each repository for its share of `page`.
    fn ask_in_turn(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        // Where a list's share starts is known only once the repositories before have answered.
        let asked = if Self::Output::IS_JOINED {
            page.with_all_before()
        } else {
            page
        };
        Ok(Combined::each(self.ask_each(repositories, asked)?, page))
    }

    /// Has `answer` give each repository's share of `page` from all of them at once, so that it can
    /// follow the edges between them. Its lists must be those that run on from one to the next.
    fn ask_together(
        &self,
        repositories: &mut Repositories<'_>,
        page: Page,
        answer: impl Fn(&[Asked<'_>]) -> Result<Combined>,
    ) -> Result<Combined> {
        if !repositories.can_be_joined() {
            return self.ask_in_turn(repositories, page);
        }
        Ok(repositories.read_together(self.read_options(), page.with_all_before(), answer)?)
    }

    /// Asks each repository for the same `page`.
    fn ask_each(
        &self,
        repositories: &mut Repositories<'_>,
        page: Page,
    ) -> Result<Vec<(String, Self::Output)>> {
        let mut each = Vec::new();
        for name in repositories.names() {
            let ask = |scope: Scope<'_>| self.answer_in(scope, page);
            if let Some(output) = repositories.read_or_leave_out(&name, ask)? {
                each.push((name, output));
            }
        }
        Ok(each)
    }
}

impl Combined {
    /// Each repository's share of `page`, from `outputs` whose lists start at their first entries.
    pub(crate) fn each<O: Output>(outputs: Vec<(String, O)>, page: Page) -> Self {
        let mut pager = Pager::new(page);
        let mut each = Vec::new();
        for (name, output) in outputs {
            let mut report = output.into_report();
            if O::IS_JOINED {
                report.cut(&mut pager);
            }
            each.push((name, report));
        }
        Self::Each(each)
    }

    /// The same as one report, which `finish` may complete.
    pub(crate) fn merged<R: Report + Join>(
        reports: Vec<(String, R)>,
        page: Page,
        finish: impl FnOnce(&mut R),
    ) -> Self {
        let mut pager = Pager::new(page);
        let mut all: Option<R> = None;
        for (name, mut report) in reports {
            Join::cut(&mut report, &mut pager);
            report.tag(&name);
            match &mut all {
                Some(all) => all.append(report),
                None => all = Some(report),
            }
        }
        if let Some(all) = &mut all {
            finish(all);
        }
        Self::one(all)
    }

    /// The one `output` for all, unless no repository answered.
    pub(crate) fn one(output: Option<impl Output>) -> Self {
        match output {
            Some(output) => Self::One(output.into_report()),
            None => Self::Each(Vec::new()),
        }
    }
}

//! What can be asked.

use std::any::Any;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use heal::Answered;
use schemars::JsonSchema;
use serde::Deserialize;
use settings::parse_duration;

use crate::context::Scope;
use crate::definition::{Combined, CommandDefinition, OutputForm};
use crate::failure::Result;
use crate::limits::Checked;
use crate::page::Page;
use crate::report::{AnyReport, Output};
use crate::repositories::Repositories;
use crate::unavailable::Unavailable;
use crate::values;

mod released;

pub use released::{
    CallView, ChainOptions, Command, FlowOptions, ImpactOptions, ReposChange, SearchOptions,
    StaleOptions, Traversal,
};

/// A command of [`commands`](crate::commands), with its arguments. `Q::Output` is the type of its
/// `data`. Only this crate defines commands.
pub trait Question: CommandDefinition {}

impl<C: CommandDefinition> Question for C {}

/// One question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// What is asked.
    pub command: Command,
    /// Which part of a list to return.
    pub page: Page,
    /// The repositories to ask, by name. Empty for the current one.
    pub repos: Vec<String>,
    /// The TTL for this request, in place of the settings'.
    pub ttl: Option<Duration>,
    /// The same for the timeout.
    pub timeout: Option<Duration>,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        RequestOptions::default().request(command)
    }
}

impl<Q: Question> From<Q> for Request {
    fn from(question: Q) -> Self {
        Command::from(question).into()
    }
}

impl<Q: Question> From<Q> for Command {
    fn from(question: Q) -> Self {
        Self::Defined(DefinedCommand::new(question))
    }
}

/// The arguments that every command takes, from every front end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct RequestOptions {
    /// How long a stale graph is served, flagged, before it is refreshed [default: 0s]
    #[arg(long, global = true, value_name = "DURATION", value_parser = parse_duration)]
    #[serde(deserialize_with = "values::duration")]
    #[schemars(with = "String")]
    pub ttl: Option<Duration>,
    /// How long to wait for locks and refreshes; a bare number is seconds [default: 5s]
    #[arg(long, global = true, value_name = "DURATION", value_parser = parse_duration)]
    #[serde(deserialize_with = "values::duration")]
    #[schemars(with = "String")]
    pub timeout: Option<Duration>,
    /// The repositories to ask, by name, or `all`
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',')]
    #[serde(deserialize_with = "values::comma_separated")]
    pub repo: Vec<String>,
    /// The most results to list [default: 50; 10 for ranked lists]
    #[arg(long, global = true, value_name = "N", visible_alias = "top")]
    pub limit: Option<usize>,
    /// How many results to pass over first
    #[arg(long, global = true, value_name = "N")]
    pub offset: Option<usize>,
}

impl RequestOptions {
    /// The request for `command` with these options.
    pub fn request(self, command: Command) -> Request {
        Request {
            command,
            page: Page {
                limit: self.limit,
                offset: self.offset.unwrap_or(0),
            },
            repos: self.repo,
            ttl: self.ttl,
            timeout: self.timeout,
        }
    }
}

/// Any [`Question`].
#[derive(Clone, Debug)]
pub struct DefinedCommand(pub(crate) Arc<dyn AnyCommand>);

impl DefinedCommand {
    fn new(question: impl Question) -> Self {
        Self(Arc::new(question))
    }

    /// Whether it asks about a repository. If not, it needs no root.
    pub fn is_about_a_repository(&self) -> bool {
        self.0.is_about_a_repository()
    }

    /// The form of output that its own arguments choose.
    pub fn output_form(&self) -> Option<OutputForm> {
        self.0.output_form()
    }

    /// Whether its own arguments ask for text, where nothing else chooses a form.
    pub fn prefers_text(&self) -> bool {
        self.0.prefers_text()
    }

    /// Whether its question is `-`, which on a command line stands for standard input.
    pub fn wants_input(&self) -> bool {
        self.0.wants_input()
    }

    /// The same command with `text` as its question, if it has one.
    pub fn with_question(&self, text: String) -> Self {
        Self(self.0.with_question(text))
    }
}

impl PartialEq for DefinedCommand {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Eq for DefinedCommand {}

/// A [`CommandDefinition`] of any type.
pub(crate) trait AnyCommand: Any + Debug + Send + Sync + RefUnwindSafe {
    fn equals(&self, other: &dyn Any) -> bool;
    fn is_about_a_repository(&self) -> bool;
    fn output_form(&self) -> Option<OutputForm>;
    fn prefers_text(&self) -> bool;
    fn wants_input(&self) -> bool;
    fn with_question(&self, text: String) -> Arc<dyn AnyCommand>;
    fn check_limits(&self) -> Checked;
    fn answer_in(
        &self,
        scope: Scope<'_>,
        page: Page,
    ) -> std::result::Result<Answered<Box<dyn AnyReport>>, Unavailable>;
    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined>;
}

impl<C: CommandDefinition> AnyCommand for C {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn is_about_a_repository(&self) -> bool {
        C::IS_ABOUT_A_REPOSITORY
    }

    fn output_form(&self) -> Option<OutputForm> {
        CommandDefinition::output_form(self)
    }

    fn prefers_text(&self) -> bool {
        CommandDefinition::prefers_text(self)
    }

    fn wants_input(&self) -> bool {
        let mut command = self.clone();
        command.question_mut().is_some_and(|words| *words == ["-"])
    }

    fn with_question(&self, text: String) -> Arc<dyn AnyCommand> {
        let mut command = self.clone();
        if let Some(words) = command.question_mut() {
            *words = vec![text];
        }
        Arc::new(command)
    }

    fn check_limits(&self) -> Checked {
        CommandDefinition::check_limits(self)
    }

    fn answer_in(
        &self,
        scope: Scope<'_>,
        page: Page,
    ) -> std::result::Result<Answered<Box<dyn AnyReport>>, Unavailable> {
        let answered = CommandDefinition::answer_in(self, scope, page)?;
        Ok(answered.map(Output::into_report))
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        CommandDefinition::across(self, repositories, page)
    }
}

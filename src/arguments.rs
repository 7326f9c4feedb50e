//! The commands and flags, and the request that each stands for.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use query::{Class, Command, Page, ReposChange, Request, SymbolKind, Traversal};
use settings::{Flags, parse_duration};

use crate::call_arguments::{CallVerb, View};
use crate::flow_arguments::FlowVerb;
use crate::plan_arguments::PlanVerb;
use crate::resident::ResidentVerb;
use crate::search_arguments::{Filter, Retrieval};

pub const WORKER_COMMAND: &str = "internal-worker";

pub const NAMING: &str =
    "A symbol is named as name, Type.name, Type::name, path:name or path:line.";

/// Answers questions about a repository's code. Every answer is fresh, or says that it isn't.
#[derive(Parser)]
#[command(name = "intel-query", version, args_override_self = true, after_help = NAMING)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Verb,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The repository [default: the nearest git work tree, else the current folder]
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Where to keep the graph [default: .intel in the root]
    #[arg(long, global = true, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// Print one line of JSON [default in a pipe]
    #[arg(long, global = true)]
    json: bool,
    /// Print text [default on a terminal]
    #[arg(long, global = true)]
    human: bool,
    /// How long a stale graph is served, flagged, before it is refreshed [default: 0s]
    #[arg(long, global = true, value_name = "DURATION", value_parser = parse_duration)]
    ttl: Option<Duration>,
    /// How long to wait for locks and refreshes; a bare number is seconds [default: 5s]
    #[arg(long, global = true, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// The repositories to ask, by name, or `all`
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',')]
    pub repo: Vec<String>,
    /// The most results to list [default: 50; 10 for ranked lists]
    #[arg(long, global = true, value_name = "N", visible_alias = "top")]
    limit: Option<usize>,
    /// How many results to pass over first
    #[arg(long, global = true, value_name = "N")]
    offset: Option<usize>,
}

impl Global {
    pub fn flags(&self) -> Flags {
        Flags {
            root: self.root.clone(),
            state_dir: self.state_dir.clone(),
            ttl: self.ttl,
            timeout: self.timeout,
        }
    }

    pub fn request(&self, command: Command) -> Request {
        Request {
            page: self.page(),
            repos: self.repo.clone(),
            ..command.into()
        }
    }

    pub fn page(&self) -> Page {
        Page {
            limit: self.limit,
            offset: self.offset.unwrap_or(0),
        }
    }
}

#[derive(Subcommand)]
pub enum Verb {
    /// List what calls a symbol
    Callers(Walk),
    /// List what a symbol calls
    Callees(Walk),
    #[command(flatten)]
    Call(CallVerb),
    /// List the uses of a type or value
    References(Around),
    /// List what implements, extends or overrides a symbol
    Implementations {
        #[command(flatten)]
        around: Around,
        /// Go down at most this many levels [default: all]
        #[arg(long, value_name = "N", value_parser = at_least_one)]
        depth: Option<NonZeroUsize>,
    },
    /// List the files that import a file
    Importers {
        /// The file's path, or the end of it
        path: String,
    },
    /// Find symbols whose names contain a text, ignoring case
    Symbols {
        /// Part of a name
        text: String,
        /// Only symbols of this kind
        #[arg(long, value_parser = one_of(SymbolKind::ALL, SymbolKind::name))]
        kind: Option<SymbolKind>,
    },
    /// Find symbols and passages by their words and their meaning
    Search {
        /// Words, names or a question; any word may match
        #[arg(required = true)]
        text: Vec<String>,
        #[command(flatten)]
        retrieval: Retrieval,
    },
    /// List the definitions nearest in meaning to a symbol
    Similar {
        #[arg(help = NAMING)]
        symbol: String,
        #[command(flatten)]
        filter: Filter,
    },
    /// Answer a question in words, with citations
    Ask {
        /// The question
        #[arg(required = true)]
        question: Vec<String>,
        #[command(flatten)]
        retrieval: Retrieval,
    },
    /// List the symbols of the files whose paths contain a text
    FileSymbols {
        /// Part of a path
        fragment: String,
    },
    /// Show a symbol's signature, doc comment and source
    Show {
        #[arg(help = NAMING)]
        symbol: String,
    },
    #[command(flatten)]
    Flow(FlowVerb),
    #[command(flatten)]
    Plan(PlanVerb),
    /// Report how fresh each class is, without refreshing
    Status,
    /// Refresh now, whatever the TTL
    Refresh {
        /// A class to refresh; may be repeated [default: code and plan]
        #[arg(long, value_parser = one_of(&Class::ALL, Class::name), value_delimiter = ',')]
        class: Vec<Class>,
        /// Refresh every class
        #[arg(long)]
        all: bool,
        /// Process every file anew, changed or not
        #[arg(long)]
        force: bool,
        /// Claim this repository's name on the server from the checkout that has it
        #[arg(long)]
        take_over: bool,
    },
    /// Rebuild the graph aside and compare it with the stored one
    Verify,
    /// Print the whole graph as JSON Lines
    Export {
        /// The class to print
        #[arg(long, default_value = "code", value_parser = one_of(&[Class::Code, Class::Plan], Class::name))]
        class: Class,
    },
    /// Run a read-only Cypher query on the Neo4j back end
    Cypher {
        /// The query; $repo is this repository's name
        query: String,
        /// A parameter; the value is JSON, or else text
        #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
        param: Vec<(String, String)>,
    },
    /// Keep the list of repositories that --repo can name
    Repos {
        #[command(subcommand)]
        verb: Option<ReposVerb>,
    },
    #[command(flatten)]
    Resident(ResidentVerb),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    #[command(name = WORKER_COMMAND, hide = true)]
    Worker,
}

#[derive(Subcommand)]
pub enum ReposVerb {
    /// List a checkout under a name
    Add { name: String, path: PathBuf },
    /// Show the list, and what else the server has
    List,
    /// Take a name off the list. Its files and graph stay.
    Remove { name: String },
}

#[derive(Args)]
pub struct Around {
    #[arg(help = NAMING)]
    symbol: String,
    /// Only results in files that match this glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    path: Vec<String>,
}

#[derive(Args)]
pub struct Walk {
    #[command(flatten)]
    around: Around,
    /// Follow calls this many steps
    #[arg(long, value_name = "N", default_value = "1", value_parser = at_least_one)]
    depth: NonZeroUsize,
    #[command(flatten)]
    view: View,
}

impl From<Walk> for Traversal {
    fn from(walk: Walk) -> Self {
        Self {
            view: walk.view.into(),
            ..walk.around.into_traversal(walk.depth)
        }
    }
}

impl Around {
    fn into_traversal(self, depth: NonZeroUsize) -> Traversal {
        Traversal {
            symbol: self.symbol,
            depth: depth.get(),
            paths: self.path,
            view: query::CallView::default(),
        }
    }
}

/// What the program is to do.
pub enum Task {
    Ask(Command),
    Export(Class),
    Complete(clap_complete::Shell),
    Stay(ResidentVerb),
    Work,
}

impl Verb {
    pub fn into_task(self) -> Task {
        Task::Ask(match self {
            Self::Callers(walk) => Command::Callers(walk.into()),
            Self::Callees(walk) => Command::Callees(walk.into()),
            Self::Call(verb) => verb.into(),
            Self::References(around) => {
                Command::References(around.into_traversal(NonZeroUsize::MIN))
            }
            Self::Implementations { around, depth } => {
                Command::Implementations(around.into_traversal(depth.unwrap_or(NonZeroUsize::MAX)))
            }
            Self::Importers { path } => Command::Importers { path },
            Self::Symbols { text, kind } => Command::Symbols { text, kind },
            Self::FileSymbols { fragment } => Command::FileSymbols { fragment },
            Self::Search { text, retrieval } => Command::Search(retrieval.of(&text)),
            Self::Ask {
                question,
                retrieval,
            } => Command::Ask(retrieval.of(&question)),
            Self::Similar { symbol, filter } => Command::Similar {
                symbol,
                filter: filter.into(),
                example: None,
            },
            Self::Show { symbol } => Command::Show { symbol },
            Self::Plan(verb) => verb.into_command(),
            Self::Flow(verb) => verb.into(),
            Self::Status => Command::Status,
            Self::Refresh {
                class,
                all,
                force,
                take_over,
            } => Command::Refresh {
                classes: if all { Class::ALL.to_vec() } else { class },
                force,
                take_over,
            },
            Self::Cypher { query, param } => Command::Cypher {
                query,
                parameters: param,
            },
            Self::Repos { verb } => Command::Repos(match verb {
                Some(ReposVerb::Add { name, path }) => Some(ReposChange::Add { name, path }),
                Some(ReposVerb::Remove { name }) => Some(ReposChange::Remove { name }),
                Some(ReposVerb::List) | None => None,
            }),
            Self::Verify => Command::Verify,
            Self::Export { class } => return Task::Export(class),
            Self::Completions { shell } => return Task::Complete(shell),
            Self::Resident(verb) => return Task::Stay(verb),
            Self::Worker => return Task::Work,
        })
    }
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim_start_matches('$').to_owned(), value.to_owned()))
}

pub fn at_least_one(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "give a whole number of 1 or more")
}

/// Accepts the names of `values`, and offers them to help and completions.
pub fn one_of<T>(
    values: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Copy + Send + Sync + std::str::FromStr<Err = String> + 'static,
{
    PossibleValuesParser::new(values.iter().copied().map(name)).try_map(|text| text.parse())
}

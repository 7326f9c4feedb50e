//! The command line's grammar: the list of commands, and the few that only this program has.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, FromArgMatches, Subcommand};
use query::{Class, Command, CommandEntry, RequestOptions, command_list};
use settings::Flags;

use crate::open::WORKER_COMMAND;
use crate::resident::ResidentVerb;

const ABOUT: &str =
    "Answers questions about a repository's code. Every answer is fresh, or says that it isn't";
const NAMING: &str = "A symbol is named as name, Type.name, Type::name, path:name or path:line.";

/// What the program is to do.
pub enum Task {
    /// A command of the list, which gives an envelope.
    Ask(Command),
    Own(OwnVerb),
}

// These give no envelope, so no other front end has them.
#[derive(Subcommand)]
pub enum OwnVerb {
    /// Print the whole graph as JSON Lines
    Export {
        /// The class to print
        #[arg(long, default_value = "code", value_parser = exported_class())]
        class: Class,
    },
    #[command(flatten)]
    Resident(ResidentVerb),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command into a folder
    Man {
        /// The folder, which is made if it is missing
        folder: PathBuf,
    },
    #[command(name = WORKER_COMMAND, hide = true)]
    Worker,
}

fn exported_class() -> impl TypedValueParser<Value = Class> {
    let names = [Class::Code, Class::Plan].map(Class::name);
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Class>())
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
    #[command(flatten)]
    pub request: RequestOptions,
}

impl Global {
    pub fn flags(&self) -> Flags {
        Flags {
            root: self.root.clone(),
            state_dir: self.state_dir.clone(),
            ttl: self.request.ttl,
            timeout: self.request.timeout,
        }
    }
}

/// The parser of the whole command line.
pub fn parser() -> clap::Command {
    let listed = command_list().iter().map(CommandEntry::parser);
    let parser = clap::Command::new("intel-query").subcommands(listed);
    let parser = OwnVerb::augment_subcommands(parser);
    Global::augment_args(parser)
        .about(ABOUT)
        .long_about(None)
        .after_help(NAMING)
        .version(env!("CARGO_PKG_VERSION"))
        .args_override_self(true)
        .subcommand_required(true)
        .arg_required_else_help(true)
}

pub fn parse(words: &[OsString]) -> Result<(Task, Global), clap::Error> {
    let error = match parse_exactly(words) {
        Ok(parsed) => return Ok(parsed),
        Err(error) => error,
    };
    // A question that is piped in needs no `-`.
    if error.kind() == ErrorKind::MissingRequiredArgument
        && !io::stdin().is_terminal()
        && let Ok((Task::Ask(command), global)) = parse_exactly(&[words, &["-".into()]].concat())
        && command.clone().into_defined().wants_input()
    {
        return Ok((Task::Ask(command), global));
    }
    Err(error)
}

fn parse_exactly(words: &[OsString]) -> Result<(Task, Global), clap::Error> {
    let matches = parser().try_get_matches_from(words)?;
    let global = Global::from_arg_matches(&matches)?;
    if let Some((name, own_matches)) = matches.subcommand()
        && let Some(entry) = CommandEntry::named(name)
    {
        return Ok((Task::Ask(entry.parse(own_matches)?), global));
    }
    Ok((Task::Own(OwnVerb::from_arg_matches(&matches)?), global))
}

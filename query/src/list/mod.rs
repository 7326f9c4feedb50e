//! The one list of commands, from which every front end and the schemas are made.

use std::sync::OnceLock;
use std::time::Duration;

use clap::ArgMatches;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::definition::{CommandDefinition, Offered};
use crate::json_arguments::Parameters;
use crate::request::{Command, Request, RequestOptions};
use crate::unavailable::Unavailable;

const LONGEST_PAGE: usize = 1000;
const LONGEST_TIMEOUT: Duration = Duration::from_secs(120);

// `build.rs` makes `COMMANDS` from the lines of `commands/mod.rs`.
include!(concat!(env!("OUT_DIR"), "/command_list.rs"));

/// Every command, in the order in which `--help` lists them.
pub fn command_list() -> &'static [CommandEntry] {
    &COMMANDS
}

/// One command, as a front end needs it.
#[derive(Debug)]
pub struct CommandEntry {
    name: &'static str,
    offered: Offered,
    takes_question: bool,
    schema_name: &'static str,
    add_arguments: fn(clap::Command) -> clap::Command,
    from_matches: fn(&ArgMatches) -> Result<Command, clap::Error>,
    from_json: fn(&Value) -> serde_json::Result<Command>,
    make_parameters: fn() -> Parameters,
    parameters: OnceLock<Parameters>,
    output_schema: fn() -> Schema,
}

/// The JSON Schema of `T` as we print it.
pub(crate) fn schema_of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    settings.into_generator().into_root_schema_for::<T>()
}

impl CommandEntry {
    const fn of<C: CommandDefinition>() -> Self {
        Self {
            name: C::NAME,
            offered: C::OFFERED,
            takes_question: C::TAKES_QUESTION,
            schema_name: C::SCHEMA,
            add_arguments: C::augment_args,
            from_matches: |matches| C::from_arg_matches(matches).map(Command::from),
            from_json: |json| C::deserialize(json).map(Command::from),
            make_parameters: || Parameters::default().and::<C>().and::<RequestOptions>(),
            parameters: OnceLock::new(),
            output_schema: schema_of::<C::Output>,
        }
    }

    /// The command called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        command_list().iter().find(|entry| entry.name == name)
    }

    /// Its name on the command line, in routes and as a tool.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Where it is offered.
    pub fn offered(&self) -> Offered {
        self.offered
    }

    /// Whether it takes a question of up to [`crate::LONGEST_QUESTION`] bytes.
    pub fn takes_question(&self) -> bool {
        self.takes_question
    }

    /// One line on what it does.
    pub fn summary(&self) -> String {
        let parser = self.parser();
        let about = parser.get_about().map(ToString::to_string);
        about.unwrap_or_default()
    }

    /// The parser of its own arguments on the command line.
    pub fn parser(&self) -> clap::Command {
        (self.add_arguments)(clap::Command::new(self.name))
    }

    /// The command with the arguments that [`Self::parser`] matched.
    pub fn parse(&self, matches: &ArgMatches) -> Result<Command, clap::Error> {
        (self.from_matches)(matches)
    }

    /// The JSON Schema of its arguments, those of every command included.
    pub fn arguments_schema(&self) -> Map<String, Value> {
        self.parameters().schema()
    }

    /// The request of a client that sent these arguments as JSON. A server is shared, so the page
    /// and the timeout are bounded.
    pub fn request(&self, given: &Map<String, Value>) -> Result<Request, Unavailable> {
        let mut request = self.unbounded_request(given)?;
        request.page.limit = request.page.limit.map(|limit| limit.min(LONGEST_PAGE));
        request.timeout = request.timeout.map(|timeout| timeout.min(LONGEST_TIMEOUT));
        Ok(request)
    }

    /// The same for a client that has the process to itself, with any page and timeout.
    pub fn unbounded_request(&self, given: &Map<String, Value>) -> Result<Request, Unavailable> {
        let parse = || -> Result<Request, String> {
            let arguments = self.parameters().conform(given)?;
            let command = (self.from_json)(&arguments).map_err(|error| error.to_string())?;
            let options = RequestOptions::deserialize(&arguments);
            let options = options.map_err(|error| error.to_string())?;
            Ok(options.request(command))
        };
        parse().map_err(|reason| {
            let names = self.parameters().names().join(", ");
            Unavailable::usage(reason, format!("`{}` takes {names}", self.name))
        })
    }

    fn parameters(&self) -> &Parameters {
        self.parameters.get_or_init(self.make_parameters)
    }

    pub(crate) fn schema_name(&self) -> &'static str {
        self.schema_name
    }

    pub(crate) fn output_schema(&self) -> Schema {
        (self.output_schema)()
    }
}

#[cfg(test)]
mod tests;

//! The commands as operations with JSON arguments, for MCP and HTTP. They go through the same
//! parser as the command line, so the front ends can't drift apart.

use std::any::TypeId;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};
use query::{Request, Unavailable};
use serde_json::{Map, Value, json};
use serve::{Catalog, Operation};

use crate::arguments::{Arguments, Task};
use crate::output::reason_of;

/// These change something, or give no envelope.
const NOT_SERVED: [&str; 8] = [
    "refresh",
    "export",
    "completions",
    "help",
    "mcp",
    "serve",
    "watch",
    "tui",
];
/// The other global flags choose the repository and the output, which is up to the server.
const SERVED_GLOBALS: [&str; 5] = ["limit", "offset", "repo", "ttl", "timeout"];
const LONGEST_PAGE: usize = 1000;
const LONGEST_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Commands {
    parser: Mutex<clap::Command>,
    operations: Vec<Operation>,
    /// For each operation.
    arguments: Vec<Vec<Arg>>,
}

fn schema_of(argument: &Arg) -> Value {
    let values = Vec::from_iter(
        argument
            .get_possible_values()
            .iter()
            .map(|value| value.get_name().to_owned()),
    );
    let is_number = [TypeId::of::<usize>(), TypeId::of::<NonZeroUsize>()]
        .iter()
        .any(|number| argument.get_value_parser().type_id() == *number);
    let mut schema = match argument.get_action() {
        ArgAction::SetTrue => json!({"type": "boolean"}),
        _ if is_number => json!({"type": "integer"}),
        _ if !values.is_empty() => json!({"type": "string", "enum": values}),
        _ => json!({"type": "string"}),
    };
    // The words of a question are a list only to the shell.
    if matches!(argument.get_action(), ArgAction::Append)
        && !matches!(argument.get_id().as_str(), "text" | "question" | "symbol")
    {
        schema = json!({"type": "array", "items": schema});
    }
    schema["description"] = argument
        .get_help()
        .map(|help| help.to_string().replace("; may be repeated", ""))
        .unwrap_or_default()
        .into();
    schema
}

impl Commands {
    pub fn new() -> Self {
        let (mut parser, mut operations, mut arguments) =
            (Arguments::command(), Vec::new(), Vec::new());
        parser.build();
        for command in parser
            .get_subcommands()
            .filter(|command| !command.is_hide_set() && !NOT_SERVED.contains(&command.get_name()))
        {
            let is_served = |argument: &&Arg| {
                argument.get_id() != "help"
                    && (!argument.is_global_set()
                        || SERVED_GLOBALS.contains(&argument.get_id().as_str()))
            };
            let own = Vec::from_iter(command.get_arguments().filter(is_served).cloned());
            let properties = Map::from_iter(
                own.iter()
                    .map(|argument| (argument.get_id().to_string(), schema_of(argument))),
            );
            let required = Vec::from_iter(
                own.iter()
                    .filter(|argument| argument.is_required_set())
                    .map(|argument| argument.get_id().as_str()),
            );
            let schema = [
                ("type", json!("object")),
                ("properties", json!(properties)),
                ("required", json!(required)),
            ];
            operations.push(Operation {
                name: command.get_name().to_owned(),
                summary: command
                    .get_about()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
                arguments: schema
                    .into_iter()
                    .map(|(key, value)| (key.to_owned(), value))
                    .collect(),
            });
            arguments.push(own);
        }
        Self {
            parser: Mutex::new(parser),
            operations,
            arguments,
        }
    }
}

/// The command line for `given`. Values follow `=` or `--`, so that none can be read as a flag.
fn words(known: &[Arg], given: &Map<String, Value>) -> Result<Vec<String>, String> {
    if let Some(unknown) = given
        .keys()
        .find(|name| known.iter().all(|argument| argument.get_id() != *name))
    {
        return Err(format!("there is no argument `{unknown}`"));
    }
    let (mut flags, mut positionals) = (Vec::new(), Vec::new());
    for argument in known {
        let name = argument.get_id().as_str();
        let values = match given.get(name) {
            None | Some(Value::Null) if argument.is_required_set() => {
                return Err(format!("`{name}` is missing"));
            }
            None | Some(Value::Null) => continue,
            Some(Value::Array(values)) => &values[..],
            Some(value) => std::slice::from_ref(value),
        };
        for value in values {
            let text = match value {
                Value::String(text) => text.clone(),
                Value::Number(_) | Value::Bool(_) => value.to_string(),
                _ => {
                    return Err(format!(
                        "`{name}` must be a text, a number or a list of them"
                    ));
                }
            };
            match (argument.get_long(), argument.get_action(), &*text) {
                (None, ..) => positionals.push(text),
                (Some(flag), ArgAction::SetTrue, "true" | "") => flags.push(format!("--{flag}")),
                (Some(_), ArgAction::SetTrue, "false") => {}
                (Some(flag), ..) => flags.push(format!("--{flag}={text}")),
            }
        }
    }
    flags.extend((!positionals.is_empty()).then(|| "--".to_owned()));
    Ok([flags, positionals].concat())
}

impl Catalog for Commands {
    fn operations(&self) -> &[Operation] {
        &self.operations
    }

    fn request(&self, name: &str, given: &Map<String, Value>) -> Result<Request, Unavailable> {
        let position = self
            .operations
            .iter()
            .position(|operation| operation.name == name);
        let known = position.map_or(&[][..], |position| &self.arguments[position]);
        let refusal = |reason| {
            Unavailable::usage(
                reason,
                format!(
                    "`{name}` takes {}",
                    Vec::from_iter(known.iter().map(|argument| argument.get_id().as_str()))
                        .join(", ")
                ),
            )
        };
        let line = ["intel-query".to_owned(), name.to_owned()]
            .into_iter()
            .chain(words(known, given).map_err(refusal)?);
        let matches = self
            .parser
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .try_get_matches_from_mut(line);
        let Arguments { command, global } = matches
            .and_then(|matches| Arguments::from_arg_matches(&matches))
            .map_err(|error| refusal(reason_of(&error)))?;
        let (Some(_), Task::Ask(command)) = (position, command.into_task()) else {
            return Err(refusal(format!("`{name}` is not served")));
        };
        let (flags, mut request) = (global.flags(), global.request(command));
        request.page.limit = request.page.limit.map(|limit| limit.min(LONGEST_PAGE));
        Ok(Request {
            ttl: flags.ttl,
            timeout: flags.timeout.map(|timeout| timeout.min(LONGEST_TIMEOUT)),
            ..request
        })
    }
}

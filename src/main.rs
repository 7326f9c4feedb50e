//! The command line. It parses and prints; the `query` service does the rest.

mod arguments;
mod call_arguments;
mod catalog;
mod flow_arguments;
mod output;
mod plan_arguments;
mod progress;
mod resident;
mod search_arguments;
mod text;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use query::{Command, ExportError, Service, Unavailable, WorkerCommand, Workspace};
use settings::{Environment, Settings};

use crate::arguments::{Arguments, Task, Verb, WORKER_COMMAND};
use crate::output::Output;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    let mut output = Output::chosen_by(&words);
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(error) => return output.usage_error(&error),
    };
    if let Verb::Plan(verb) = &arguments.command
        && let Some(is_json) = verb.asks_for_json()
    {
        output.is_json = is_json;
    }
    start_logging();
    run(arguments, &mut output).unwrap_or_else(|unavailable| output.unavailable(unavailable))
}

fn run(
    Arguments { command, global }: Arguments,
    output: &mut Output,
) -> Result<ExitCode, Unavailable> {
    let runtime = tokio::runtime::Builder::new_current_thread().build();
    let runtime = runtime.map_err(|error| Unavailable::new(error.to_string(), "try again"))?;
    let mut open = |needs_a_root| {
        let environment = Environment::of_process();
        let service = open_service(global.flags(), environment.clone(), needs_a_root)?;
        output.locate(&service.settings().root, &environment.current_dir);
        Ok::<_, Unavailable>(service)
    };
    match command.into_task() {
        Task::Ask(command) => {
            let needs_a_root = global.repo.is_empty() && !matches!(command, Command::Repos(_));
            let envelope = runtime.block_on(open(needs_a_root)?.answer(global.request(command)));
            Ok(output.envelope(&envelope, global.page()))
        }
        Task::Export(_) if !global.repo.is_empty() => Err(Unavailable::usage(
            "an export is of one checkout",
            "name it with --root, not --repo",
        )),
        Task::Export(class) => match runtime.block_on(open(true)?.export(class, io::stdout())) {
            Ok(warnings) => {
                warnings.iter().for_each(|warning| output::warn(warning));
                Ok(ExitCode::SUCCESS)
            }
            Err(ExportError::Output(error)) => Ok(output::after_failed_write(&error)),
            Err(ExportError::Unavailable(unavailable)) => Err(unavailable),
        },
        Task::Complete(shell) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "intel-query", &mut script);
            Ok(output::print(&script, ExitCode::SUCCESS))
        }
        Task::Stay(verb) => {
            // The standard output of `mcp` is for its protocol alone.
            output.is_json &= !matches!(verb, resident::ResidentVerb::Mcp);
            verb.run(global.flags()).map(|()| ExitCode::SUCCESS)
        }
        Task::Work => Ok(ExitCode::from(u8::from(!query::run_worker()))),
    }
}

fn open_service(
    flags: settings::Flags,
    environment: Environment,
    needs_a_root: bool,
) -> Result<Service, Unavailable> {
    let load = if needs_a_root {
        Settings::load
    } else {
        Settings::load_anywhere
    };
    let settings = load(&flags, &environment)?;
    for warning in &settings.environment_warnings {
        output::warn(warning);
    }
    let mut workspace = Workspace::new(settings);
    if let Ok(program) = std::env::current_exe() {
        let arguments = vec![WORKER_COMMAND.into()];
        workspace = workspace.with_worker(WorkerCommand { program, arguments });
    }
    if io::stderr().is_terminal() {
        workspace = workspace.with_progress(Arc::new(progress::Bar::default()));
    }
    Ok(Service::new(workspace).with_sources(flags, environment))
}

/// Logs go to stderr, at the level in `INTEL_QUERY_LOG`.
fn start_logging() {
    let Some(level) = std::env::var("INTEL_QUERY_LOG")
        .ok()
        .filter(|level| !level.is_empty())
    else {
        return;
    };
    match level.parse::<tracing_subscriber::filter::LevelFilter>() {
        Ok(level) => tracing_subscriber::fmt()
            .with_max_level(level)
            .with_writer(io::stderr)
            .init(),
        Err(error) => output::warn(&format!("INTEL_QUERY_LOG is not applied: {error}")),
    }
}

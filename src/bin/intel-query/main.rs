//! The command line. It parses and prints; the `query` service does the rest.

mod arguments;
mod browser;
mod input;
mod open;
mod output;
mod pipe;
mod progress;
mod resident;
mod section_package;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use query::{Class, Command, ExportError, OutputForm, Service, Unavailable};
use settings::Environment;
use tokio::runtime::Runtime;
use tracing_subscriber::filter::LevelFilter;

use crate::arguments::{Global, OwnVerb, Task};
use crate::open::open_service;
use crate::output::Output;
use crate::resident::ResidentVerb;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    let mut output = Output::chosen_by(&words);
    let (task, global) = match arguments::parse(&words) {
        Ok(parsed) => parsed,
        Err(error) => return output.usage_error(&error),
    };
    // A worker's stderr is a file in the state folder, and nobody is there to ask for a log.
    let is_worker = matches!(task, Task::Own(OwnVerb::Worker));
    start_logging(is_worker.then_some(LevelFilter::INFO));
    run(task, global, &mut output).unwrap_or_else(|unavailable| output.unavailable(unavailable))
}

fn run(task: Task, global: Global, output: &mut Output) -> Result<ExitCode, Unavailable> {
    match task {
        Task::Ask(command) => ask(command, global, output),
        Task::Own(OwnVerb::Export { class }) => export(class, &global, output),
        Task::Own(OwnVerb::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut arguments::parser(), "intel-query", &mut script);
            Ok(output::print(&script, ExitCode::SUCCESS))
        }
        Task::Own(OwnVerb::Man { folder }) => write_man_pages(&folder),
        Task::Own(OwnVerb::Resident(verb)) => {
            // The standard output of `mcp` is for its protocol alone.
            if matches!(verb, ResidentVerb::Mcp { .. }) {
                output.is_json = false;
            }
            verb.run(global.flags())?;
            Ok(ExitCode::SUCCESS)
        }
        Task::Own(OwnVerb::Worker) => {
            let is_fresh = query::run_worker();
            Ok(if is_fresh {
                ExitCode::SUCCESS
            } else {
                ExitCode::FAILURE
            })
        }
    }
}

fn ask(command: Command, global: Global, output: &mut Output) -> Result<ExitCode, Unavailable> {
    let mut command = command.into_defined();
    if command.wants_input() {
        command = command.with_question(input::read_question()?);
    }
    if let Some(form) = command.output_form() {
        output.is_json = form == OutputForm::Json;
    }
    if command.prefers_text() && !output.is_chosen {
        output.is_json = false;
    }
    let needs_a_root = command.is_about_a_repository() && global.request.repo.is_empty();
    let service = open(&global, needs_a_root, output)?;
    let request = global.request.request(Command::Defined(command));
    let page = request.page;
    let envelope = runtime()?.block_on(service.answer(request));
    Ok(output.envelope(&envelope, page))
}

fn export(class: Class, global: &Global, output: &mut Output) -> Result<ExitCode, Unavailable> {
    if !global.request.repo.is_empty() {
        return Err(Unavailable::usage(
            "an export is of one checkout",
            "name it with --root, not --repo",
        ));
    }
    let service = open(global, true, output)?;
    match runtime()?.block_on(service.export(class, io::stdout())) {
        Ok(warnings) => {
            for warning in &warnings {
                output::warn(warning);
            }
            Ok(ExitCode::SUCCESS)
        }
        Err(ExportError::Output(error)) => Ok(output::after_failed_write(&error)),
        Err(ExportError::Unavailable(unavailable)) => Err(unavailable),
    }
}

fn write_man_pages(folder: &Path) -> Result<ExitCode, Unavailable> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(arguments::parser(), folder))
        .map_err(|error| {
            let reason = format!("can't write man pages to {}: {error}", folder.display());
            Unavailable::new(reason, "name a folder that you may write to")
        })?;
    Ok(ExitCode::SUCCESS)
}

fn open(global: &Global, needs_a_root: bool, output: &mut Output) -> Result<Service, Unavailable> {
    let environment = Environment::of_process();
    let current_dir = environment.current_dir.clone();
    let service = open_service(global.flags(), environment, needs_a_root)?;
    output.locate(&service.settings().root, &current_dir);
    Ok(service)
}

fn runtime() -> Result<Runtime, Unavailable> {
    let built = tokio::runtime::Builder::new_current_thread().build();
    built.map_err(|error| Unavailable::new(error.to_string(), "try again"))
}

/// Logs go to stderr, at the level in `INTEL_QUERY_LOG`, or else at `default`.
fn start_logging(default: Option<LevelFilter>) {
    let mut level = default;
    let given = std::env::var("INTEL_QUERY_LOG").unwrap_or_default();
    if !given.is_empty() {
        match given.parse() {
            Ok(given) => level = Some(given),
            Err(error) => output::warn(&format!("INTEL_QUERY_LOG is not applied: {error}")),
        }
    }
    if let Some(level) = level {
        tracing_subscriber::fmt()
            .with_max_level(level)
            .with_writer(io::stderr)
            .init();
    }
}

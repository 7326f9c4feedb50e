//! Opens the service as this program wants it: with its worker, and a progress bar.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use query::{Service, Unavailable, WorkerCommand, Workspace};
use settings::{Environment, Flags, Settings};

use crate::output::warn;
use crate::progress::Bar;

pub const WORKER_COMMAND: &str = "internal-worker";

pub fn open_service(
    flags: Flags,
    environment: Environment,
    needs_a_root: bool,
) -> Result<Service, Unavailable> {
    let settings = if needs_a_root {
        Settings::load(&flags, &environment)?
    } else {
        Settings::load_anywhere(&flags, &environment)?
    };
    for warning in &settings.environment_warnings {
        warn(warning);
    }
    let mut workspace = Workspace::new(settings);
    if let Ok(program) = std::env::current_exe() {
        let arguments = vec![WORKER_COMMAND.into()];
        workspace = workspace.with_worker(WorkerCommand { program, arguments });
    }
    if io::stderr().is_terminal() {
        workspace = workspace.with_progress(Arc::new(Bar::default()));
    }
    Ok(Service::new(workspace).with_sources(flags, environment))
}

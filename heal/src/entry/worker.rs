//! The detached process, or a resident process's thread, that finishes a refresh too large for a
//! query's timeout.
//!
//! The query hands over the lock that it holds as the worker's standard input. The lock is so
//! never free in between, and no second refresh can start.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use settings::Settings;
use staleness::{Class, Latency, PRIVATE_FILE};

use super::lock::Lock;
use super::target::Part;
use crate::state::StateFolder;
use crate::workspace::{Launcher, WorkerCommand, Workspace};

/// The job is not an argument, which other users could read: settings can hold credentials.
const JOB_VARIABLE: &str = "INTEL_QUERY_WORKER_JOB";
const LOW_PRIORITY: i32 = 15;

/// Carries out a job, and returns whether its target is fresh afterwards.
pub(crate) type JobRunner = fn(&WorkerJob, &Workspace, Option<Lock>) -> bool;

/// Which target a worker is to heal.
#[derive(Serialize, Deserialize)]
pub(crate) struct WorkerJob {
    pub class: Class,
    pub part: Part,
    pub suspects_damage: bool,
}

impl WorkerJob {
    fn name(&self) -> &'static str {
        self.part.name(self.class)
    }

    fn file(&self, workspace: &Workspace, extension: &str) -> PathBuf {
        let stem = self.part.file_stem(self.class, workspace.settings());
        workspace.state.file(stem, extension)
    }

    /// On Linux this holds for the calling thread, and those that it starts.
    fn lower_priority(&self) {
        if self.class.latency() == Latency::High
            && let Err(error) = rustix::process::nice(LOW_PRIORITY)
        {
            tracing::debug!(%error, "the worker keeps its priority");
        }
    }

    /// Runs the job that this process was started for.
    pub fn run_as_process(run_job: JobRunner) -> bool {
        let given = std::env::var(JOB_VARIABLE).unwrap_or_default();
        let parsed = serde_json::from_str::<(Self, Settings, StateFolder)>(&given);
        let Ok((job, settings, state)) = parsed else {
            tracing::error!("the worker was given no job that it can read");
            return false;
        };
        // In a session of its own, closing the terminal or Ctrl-C there doesn't end it.
        if let Err(error) = rustix::process::setsid() {
            tracing::debug!(%error, "the worker stays in its parent's session");
        }
        job.lower_priority();
        tracing::info!(pid = std::process::id(), "{}: a worker begins", job.name());
        let mut workspace = Workspace::new(settings);
        workspace.state = state;
        let lock_path = job.file(&workspace, "lock");
        let inherited = io::stdin().as_fd().try_clone_to_owned();
        let lock = inherited.and_then(|file| Lock::adopt(file.into(), &lock_path));
        run_job(&job, &workspace, lock.ok().flatten())
    }
}

/// A worker that has been started.
pub(super) struct Worker(mpsc::Receiver<Result<(), String>>);

impl Worker {
    pub fn start(
        launcher: &Launcher,
        workspace: &Workspace,
        job: WorkerJob,
        run_job: JobRunner,
        lock: &Lock,
    ) -> io::Result<Self> {
        let lock = lock.0.try_clone()?;
        let (sender, receiver) = mpsc::channel();
        match launcher {
            Launcher::Thread => {
                let workspace = workspace.clone();
                thread::Builder::new()
                    .spawn(move || sender.send(run_on_thread(&job, run_job, &workspace, lock)))?;
            }
            Launcher::Process(command) => {
                let child = spawn(command, workspace, &job, lock)?;
                // The thread also reaps the worker, if this process outlives it.
                let waiting = thread::Builder::new().spawn(move || sender.send(wait_for(child)));
                if let Err(error) = waiting {
                    tracing::debug!(%error, "nothing waits for the worker");
                }
            }
        }
        Ok(Self(receiver))
    }

    /// How the worker ended, or `None` if it is still running at `deadline`.
    pub fn wait_until(self, deadline: Instant) -> Option<Result<(), String>> {
        let time_left = deadline.saturating_duration_since(Instant::now());
        self.0.recv_timeout(time_left).ok()
    }
}

fn run_on_thread(
    job: &WorkerJob,
    run_job: JobRunner,
    workspace: &Workspace,
    lock: File,
) -> Result<(), String> {
    if cfg!(target_os = "linux") {
        job.lower_priority();
    }
    if run_job(job, workspace, Some(Lock(lock))) {
        Ok(())
    } else {
        Err("the background refresh failed".to_owned())
    }
}

fn spawn(
    command: &WorkerCommand,
    workspace: &Workspace,
    job: &WorkerJob,
    lock: File,
) -> io::Result<Child> {
    let given = serde_json::to_string(&(job, workspace.settings(), &workspace.state))?;
    Command::new(&command.program)
        .args(&command.arguments)
        .env(JOB_VARIABLE, given)
        .stdin(lock)
        .stdout(Stdio::null())
        .stderr(new_log(workspace, job))
        .spawn()
}

/// The file `<name>.log` in the state folder. It holds the last worker's log alone, so it can't grow.
fn new_log(workspace: &Workspace, job: &WorkerJob) -> Stdio {
    let path = job.file(workspace, "log");
    // A new file is made, because a clone could bring a link here that leads anywhere. If the old
    // one can't be removed, that fails too, and says why.
    let _ = fs::remove_file(&path);
    let mut private_file = File::options();
    private_file.write(true).create_new(true).mode(PRIVATE_FILE);
    match private_file.open(&path) {
        Ok(log) => log.into(),
        Err(error) => {
            tracing::warn!(log = %path.display(), %error, "the worker runs without a log");
            Stdio::null()
        }
    }
}

fn wait_for(mut child: Child) -> Result<(), String> {
    match child.wait() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("the background refresh ended with {status}")),
        Err(error) => Err(format!("the background refresh was lost: {error}")),
    }
}

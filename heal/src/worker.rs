//! The detached process, or a resident process's thread, that finishes a refresh too large for a query's timeout.
//!
//! The query hands over the lock that it holds as the worker's standard input. The lock is so
//! never free in between, and no second refresh can start.

use std::ffi::OsString;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use settings::Settings;
use staleness::{Class, Latency};

use crate::lock::Lock;
use crate::target::{Part, Target};
use crate::{Demand, Healer, State, Workspace};

/// Not an argument, which other users could read: settings can hold credentials.
const JOB_VARIABLE: &str = "INTEL_QUERY_WORKER_JOB";
const LOW_PRIORITY: i32 = 15;

/// How to start a process that calls [`run_worker`].
#[derive(Clone, Debug)]
pub struct WorkerCommand {
    /// The executable.
    pub program: PathBuf,
    /// The arguments that lead it to [`run_worker`].
    pub arguments: Vec<OsString>,
}

#[derive(Clone, Debug)]
pub(crate) enum Launcher {
    Process(WorkerCommand),
    Thread,
}

#[derive(Serialize, Deserialize)]
struct WorkerJob {
    class: Class,
    part: Part,
    suspects_damage: bool,
}

impl WorkerJob {
    /// Whether the class is fresh afterwards.
    fn run(&self, workspace: &Workspace, lock: Option<Lock>) -> bool {
        let mut healer = workspace.healer(Demand::Fresh);
        healer.suspects_damage = self.suspects_damage;
        healer.heal_for_worker(self.class, self.part, lock) == State::Fresh
    }

    /// On Linux this holds for the calling thread, and those that it starts.
    fn lower_priority(&self) {
        if self.class.latency() == Latency::High {
            let _ = rustix::process::nice(LOW_PRIORITY);
        }
    }
}

pub(crate) struct Worker(mpsc::Receiver<Result<(), String>>);

impl Worker {
    pub fn start(
        launcher: &Launcher,
        healer: &Healer<'_>,
        target: &impl Target,
        lock: &Lock,
    ) -> io::Result<Self> {
        let job = WorkerJob {
            class: target.class(),
            part: target.part(),
            suspects_damage: healer.suspects_damage,
        };
        let ((sender, receiver), lock, thread) = (
            mpsc::channel(),
            lock.0.try_clone()?,
            std::thread::Builder::new(),
        );
        let Launcher::Process(command) = launcher else {
            let workspace = healer.workspace.clone();
            thread.spawn(move || {
                if cfg!(target_os = "linux") {
                    job.lower_priority();
                }
                sender.send(
                    job.run(&workspace, Some(Lock(lock)))
                        .then_some(())
                        .ok_or("the background refresh failed".to_owned()),
                )
            })?;
            return Ok(Self(receiver));
        };
        let mut settings = healer.workspace.settings().clone();
        settings.state_dir = Some(healer.workspace.state_folder().to_owned());
        let mut child = Command::new(&command.program)
            .args(&command.arguments)
            .env(JOB_VARIABLE, serde_json::to_string(&(job, settings))?)
            .stdin(lock)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        // The thread also reaps the worker, if this process outlives it.
        drop(thread.spawn(move || {
            sender.send(match child.wait() {
                Ok(status) if status.success() => Ok(()),
                Ok(status) => Err(format!("the background refresh ended with {status}")),
                Err(error) => Err(format!("the background refresh was lost: {error}")),
            })
        }));
        Ok(Self(receiver))
    }

    /// How the worker ended, or `None` if it is still running at `deadline`.
    pub fn wait_until(self, deadline: Instant) -> Option<Result<(), String>> {
        self.0
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            .ok()
    }
}

/// The worker's whole job. Returns whether the class is fresh afterwards.
pub fn run_worker() -> bool {
    let job = std::env::var(JOB_VARIABLE).ok();
    let Some((job, settings)) =
        job.and_then(|json| serde_json::from_str::<(WorkerJob, Settings)>(&json).ok())
    else {
        return false;
    };
    // Its own session, so that closing the terminal or Ctrl-C there doesn't end it. The refresh is
    // right without this, or without the lower priority.
    let _ = rustix::process::setsid();
    job.lower_priority();
    let workspace = Workspace::new(settings);
    let inherited = io::stdin().as_fd().try_clone_to_owned();
    let lock_path = workspace.state.file(job.part.name(job.class), "lock");
    let lock = inherited.and_then(|file| Lock::adopt(file.into(), &lock_path));
    job.run(&workspace, lock.ok().flatten())
}

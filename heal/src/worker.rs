//! The detached process that finishes a refresh too large for a query's timeout.
//!
//! The query hands over the lock that it holds as the worker's standard input. The lock is so
//! never free in between, and no second refresh can start.

use std::ffi::OsString;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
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

#[derive(Serialize, Deserialize)]
struct WorkerJob {
    settings: Settings,
    class: Class,
    part: Part,
    suspects_damage: bool,
}

pub(crate) struct Worker(mpsc::Receiver<io::Result<ExitStatus>>);

impl Worker {
    pub fn start(
        command: &WorkerCommand,
        healer: &Healer<'_>,
        target: &impl Target,
        lock: &Lock,
    ) -> io::Result<Self> {
        let mut settings = healer.workspace.settings().clone();
        settings.state_dir = Some(healer.workspace.state_folder().to_owned());
        let job = WorkerJob {
            settings,
            class: target.class(),
            part: target.part(),
            suspects_damage: healer.suspects_damage,
        };
        let mut child = Command::new(&command.program)
            .args(&command.arguments)
            .env(JOB_VARIABLE, serde_json::to_string(&job)?)
            .stdin(lock.0.try_clone()?)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        // The thread also reaps the worker, if this process outlives it.
        let (sender, receiver) = mpsc::channel();
        drop(std::thread::Builder::new().spawn(move || sender.send(child.wait())));
        Ok(Self(receiver))
    }

    /// How the worker ended, or `None` if it is still running at `deadline`.
    pub fn wait_until(self, deadline: Instant) -> Option<Result<(), String>> {
        let left = deadline.saturating_duration_since(Instant::now());
        Some(match self.0.recv_timeout(left).ok()? {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("the background refresh ended with {status}")),
            Err(error) => Err(format!("the background refresh was lost: {error}")),
        })
    }
}

/// The worker's whole job. Returns whether the class is fresh afterwards.
pub fn run_worker() -> bool {
    let job = std::env::var(JOB_VARIABLE).ok();
    let Some(job) = job.and_then(|json| serde_json::from_str::<WorkerJob>(&json).ok()) else {
        return false;
    };
    // Its own session, so that closing the terminal or Ctrl-C there doesn't end it. The refresh is
    // right without this, or without the lower priority.
    let _ = rustix::process::setsid();
    if job.class.latency() == Latency::High {
        let _ = rustix::process::nice(LOW_PRIORITY);
    }
    let workspace = Workspace::new(job.settings);
    let inherited = io::stdin().as_fd().try_clone_to_owned();
    let lock_path = workspace.state.file(job.part.name(job.class), "lock");
    let lock = inherited.and_then(|file| Lock::adopt(file.into(), &lock_path));
    let mut healer = workspace.healer(Demand::Fresh);
    healer.suspects_damage = job.suspects_damage;
    healer.heal_for_worker(job.class, job.part, lock.ok().flatten()) == State::Fresh
}

//! One repository, and the classes that can be healed in it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use settings::{Backend, Settings};
use staleness::{Class, Watch};

use crate::progress::Progress;
use crate::state::StateFolder;

/// How to start a process that calls [`run_worker`](crate::run_worker).
#[derive(Clone, Debug)]
pub struct WorkerCommand {
    /// The executable.
    pub program: PathBuf,
    /// The arguments that lead it to [`run_worker`](crate::run_worker).
    pub arguments: Vec<OsString>,
}

/// Where a refresh runs that is too large for a query.
#[derive(Clone, Debug)]
pub(crate) enum Launcher {
    Process(WorkerCommand),
    Thread,
}

/// A repository with its settings. It holds nothing open, so it never goes out of date.
#[derive(Clone)]
pub struct Workspace {
    settings: Settings,
    pub(crate) state: StateFolder,
    launcher: Option<Launcher>,
    pub(crate) watch: Option<Arc<Watch>>,
    pub(crate) progress: Arc<dyn Progress>,
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Workspace({})", self.settings.root.display())
    }
}

impl Workspace {
    /// A workspace whose refreshes all run in this process, and report no progress.
    pub fn new(settings: Settings) -> Self {
        Self {
            state: StateFolder::locate(&settings),
            settings,
            launcher: None,
            watch: None,
            progress: Arc::new(()),
        }
    }

    /// Lets queries hand large refreshes to a detached process, if the settings allow it.
    pub fn with_worker(mut self, command: WorkerCommand) -> Self {
        self.launcher = Some(Launcher::Process(command));
        self
    }

    /// Makes it a resident process's: events stand in for the sweep, and large refreshes run on
    /// threads, so that they end with the process.
    pub fn watched(mut self) -> Self {
        self.watch = Some(Arc::new(Watch::new(self.settings.root.clone())));
        self.launcher = Some(Launcher::Thread);
        self
    }

    /// Reports the progress of heals to `progress`.
    pub fn with_progress(mut self, progress: Arc<dyn Progress>) -> Self {
        self.progress = progress;
        self
    }

    /// The same repository with its state in `folder` and no server, for a rebuild aside.
    pub fn with_state_in(&self, folder: &Path) -> Self {
        let mut settings = self.settings.clone();
        settings.state_dir = Some(folder.to_owned());
        settings.backend = Backend::Sqlite;
        Self::new(settings).with_progress(Arc::clone(&self.progress))
    }

    /// Other settings, perhaps of another repository, with the same worker and progress.
    pub fn for_other(&self, settings: Settings) -> Self {
        Self {
            state: StateFolder::locate(&settings),
            watch: self
                .watch
                .clone()
                .filter(|watch| watch.root() == settings.root),
            launcher: self.launcher.clone(),
            progress: Arc::clone(&self.progress),
            settings,
        }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Where stores and locks are kept.
    pub fn state_folder(&self) -> &Path {
        self.state.path()
    }

    /// Whether `class` has a store, in whatever state. Only a hint: a heal says what it holds.
    pub fn has_built(&self, class: Class) -> bool {
        self.state.store(class).exists()
    }

    /// How to hand a refresh over, if that is allowed. A thread ends with this process, so it
    /// needs no permission.
    pub(crate) fn launcher(&self) -> Option<&Launcher> {
        match &self.launcher {
            Some(Launcher::Process(_)) if !self.settings.background => None,
            launcher => launcher.as_ref(),
        }
    }
}

//! One repository, and the classes that can be healed in it.

use std::path::Path;
use std::sync::Arc;

use settings::{Backend, Settings};
use staleness::Watch;

use crate::state::StateFolder;
use crate::worker::Launcher;
use crate::{Demand, Healer, Progress, WorkerCommand};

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
        (settings.state_dir, settings.backend) = (Some(folder.to_owned()), Backend::Sqlite);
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
    pub fn has_built(&self, class: staleness::Class) -> bool {
        self.state.file(class, "db").exists()
    }

    /// A healer for one request. Its deadline starts now.
    pub fn healer(&self, demand: Demand) -> Healer<'_> {
        Healer::new(self, demand)
    }

    pub(crate) fn detached_worker(&self) -> Option<&Launcher> {
        self.launcher
            .as_ref()
            .filter(|launcher| self.settings.background || matches!(launcher, Launcher::Thread))
    }
}

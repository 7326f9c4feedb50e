//! One repository, and the classes that can be healed in it.

use std::path::Path;
use std::sync::Arc;

use settings::{Backend, Settings};

use crate::state::StateFolder;
use crate::{Demand, Healer, Progress, WorkerCommand};

/// A repository with its settings. It holds nothing open, so it never goes out of date.
#[derive(Clone)]
pub struct Workspace {
    settings: Settings,
    pub(crate) state: StateFolder,
    worker: Option<WorkerCommand>,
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
            worker: None,
            progress: Arc::new(()),
        }
    }

    /// Lets queries hand large refreshes to a detached process, if the settings allow it.
    pub fn with_worker(mut self, command: WorkerCommand) -> Self {
        self.worker = Some(command);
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

    /// Another repository, with the same worker and progress.
    pub fn for_other(&self, settings: Settings) -> Self {
        Self {
            state: StateFolder::locate(&settings),
            settings,
            ..self.clone()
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

    pub(crate) fn detached_worker(&self) -> Option<&WorkerCommand> {
        self.worker.as_ref().filter(|_| self.settings.background)
    }
}

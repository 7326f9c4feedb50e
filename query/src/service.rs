//! Takes a request to the command that answers it.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use heal::{Keeper, Progress, Workspace};
use settings::{Environment, Flags, Settings};
use staleness::Class;

use crate::context::Scope;
use crate::data::Data;
use crate::envelope::{Answer, Envelope};
use crate::export::{self, ExportError};
use crate::limits::{self, MOST_CHOICES};
use crate::page::Page;
use crate::repositories::{Repositories, Sources};
use crate::request::{Question, Request};
use crate::unavailable::Unavailable;

/// Answers questions about a repository, and those listed beside it. Cloning is cheap, and clones
/// may run at once.
#[derive(Clone, Debug)]
pub struct Service {
    workspace: Workspace,
    sources: Option<Arc<Sources>>,
    is_resident: bool,
}

impl Service {
    /// A service for `workspace`.
    pub fn new(workspace: Workspace) -> Self {
        Self {
            workspace,
            sources: None,
            is_resident: false,
        }
    }

    /// Gives it the flags and environment to open other repositories with.
    pub fn with_sources(mut self, flags: Flags, environment: Environment) -> Self {
        self.sources = Some(Arc::new(Sources { flags, environment }));
        self
    }

    /// Makes it a resident process's, until the [`Keeper`] is dropped. It then watches the tree, and
    /// reads the settings anew for each request. If it `builds`, it waits for no query to do so.
    pub fn resident(mut self, progress: Arc<dyn Progress>, builds: bool) -> (Self, Keeper) {
        self.workspace = self.workspace.with_progress(progress).watched();
        self.is_resident = true;
        let service = self.clone();
        let current = move || match service.for_request(None, None) {
            Ok(service) => Some(service.workspace),
            Err(error) => {
                tracing::warn!(%error, "nothing is kept caught up under these settings");
                None
            }
        };
        (self, Keeper::start(current, builds))
    }

    /// The settings that it was started with.
    pub fn settings(&self) -> &Settings {
        self.workspace.settings()
    }

    /// The service under the settings that hold for one request.
    fn for_request(
        &self,
        ttl: Option<Duration>,
        timeout: Option<Duration>,
    ) -> Result<Self, Unavailable> {
        let Some(sources) = &self.sources else {
            return Ok(self.clone());
        };
        let ttl = ttl.or(sources.flags.ttl);
        let timeout = timeout.or(sources.flags.timeout);
        let has_same_flags = ttl == sources.flags.ttl && timeout == sources.flags.timeout;
        if has_same_flags && !self.is_resident {
            return Ok(self.clone());
        }
        let flags = Flags {
            root: Some(self.settings().root.clone()),
            ttl,
            timeout,
            ..sources.flags.clone()
        };
        let mut settings = Settings::load(&flags, &sources.environment)?;
        settings.has_checkout = self.settings().has_checkout;
        // A client has a deadline of its own, so even a first build must not hold it up.
        settings.bounds_first_build |= self.is_resident;
        let environment = sources.environment.clone();
        Ok(Self {
            workspace: self.workspace.for_other(settings),
            sources: Some(Arc::new(Sources { flags, environment })),
            is_resident: self.is_resident,
        })
    }

    fn scope(&self) -> Scope<'_> {
        let environment = self.sources.as_ref().map(|sources| &sources.environment);
        Scope {
            workspace: &self.workspace,
            user_file: environment.and_then(|environment| environment.user_file.as_deref()),
            started: Instant::now(),
        }
    }

    /// Answers `question` about this repository, on this thread, with data of its own type.
    pub fn ask<Q: Question>(
        &self,
        question: &Q,
        page: Page,
    ) -> Result<Answer<Q::Output>, Unavailable> {
        question.check_limits()?;
        let service = self.for_request(None, None)?;
        question.answer_in(service.scope(), page).map(Answer::from)
    }

    /// Answers `request` on this thread.
    pub fn answer_blocking(&self, request: &Request) -> Envelope {
        let service = self.for_request(request.ttl, request.timeout);
        match service.and_then(|service| service.answer_now(request)) {
            Ok(answer) => Envelope::Ok(Box::new(answer)),
            Err(unavailable) => Envelope::Unavailable(unavailable),
        }
    }

    fn answer_now(&self, request: &Request) -> Result<Answer, Unavailable> {
        let command = request.command.clone().into_defined().0;
        limits::list("repository", &request.repos, MOST_CHOICES)?;
        command.check_limits()?;
        if request.repos.is_empty() || !command.is_about_a_repository() {
            let answered = command.answer_in(self.scope(), request.page)?;
            return Ok(answered.map(Data::of).into());
        }
        let sources = self.sources.as_deref();
        let mut repositories = Repositories::open(self.scope(), sources, &request.repos)?;
        let combined = command.across(&mut repositories, request.page)?;
        Ok(repositories.finish(Data::from(combined))?.into())
    }

    /// Answers `request`. The work runs on tokio's blocking pool.
    pub async fn answer(&self, request: Request) -> Envelope {
        let service = self.clone();
        let answered = tokio::task::spawn_blocking(move || service.answer_blocking(&request)).await;
        answered.unwrap_or_else(|error| Envelope::Unavailable(crashed(&error)))
    }

    /// Heals `class`, whatever the TTL and timeout, and writes it to `out` as JSON Lines.
    /// Returns any warnings.
    pub async fn export(
        &self,
        class: Class,
        mut out: impl Write + Send + 'static,
    ) -> Result<Vec<String>, ExportError> {
        let workspace = self.workspace.clone();
        let work = move || export::write(&workspace, class, &mut out);
        let written = tokio::task::spawn_blocking(work).await;
        written.unwrap_or_else(|error| Err(ExportError::Unavailable(crashed(&error))))
    }
}

fn crashed(error: &tokio::task::JoinError) -> Unavailable {
    let hint = "this is a bug in intel-query; please report it with the command that you ran";
    Unavailable::new(format!("internal error: {error}"), hint)
}

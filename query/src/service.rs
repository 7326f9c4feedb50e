//! Takes a request to the command that answers it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use heal::{Demand, Keeper, Progress, Workspace};
use settings::{Environment, Flags, Settings};
use staleness::cancellation::Cancellation;
use staleness::{Class, Digest};
use tokio::sync::Semaphore;

use crate::context::{Context, Scope};
use crate::data::Data;
use crate::envelope::{Answer, Envelope};
use crate::export::{self, ExportError};
use crate::failure::view_of;
use crate::limits::{self, MOST_CHOICES};
use crate::page::Page;
use crate::repositories::{Repositories, Sources};
use crate::request::{Question, Request};
use crate::unavailable::Unavailable;

/// More queries at once would only share the same cores, and each holds memory.
const MOST_QUERIES_AT_ONCE: usize = 16;
/// A bound on tokio's blocking pool would not do. Standard input is read there too, so a full pool
/// could not hear that its queries have been cancelled.
static RESIDENT_TURNS: Semaphore = Semaphore::const_new(MOST_QUERIES_AT_ONCE);

/// Answers questions about a repository, and those listed beside it. Cloning is cheap, and clones
/// may run at once.
#[derive(Clone, Debug)]
pub struct Service {
    workspace: Workspace,
    sources: Option<Arc<Sources>>,
    is_resident: bool,
    waits_for_first_build: bool,
}

impl Service {
    /// A service for `workspace`.
    pub fn new(workspace: Workspace) -> Self {
        Self {
            workspace,
            sources: None,
            is_resident: false,
            waits_for_first_build: false,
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

    /// Lets a resident process's queries wait for a first build, as those of the command line do.
    /// It suits a client that has no deadline, and whose end would cut the build off.
    pub fn waiting_for_first_build(mut self) -> Self {
        self.waits_for_first_build = true;
        self
    }

    /// The settings that it was started with.
    pub fn settings(&self) -> &Settings {
        self.workspace.settings()
    }

    /// Whether vectors have been built, so that a hybrid search has some to use.
    pub fn has_vectors(&self) -> bool {
        self.workspace.has_built(Class::Embedding)
    }

    /// The service for the root that this one's stands for now, which differs if that is a link
    /// that has been moved.
    pub fn current(&self) -> Result<Self, Unavailable> {
        self.for_request(None, None)
    }

    /// The same service for another `root`, with that one's own settings.
    pub fn for_root(&self, root: &Path) -> Result<Self, Unavailable> {
        if root == self.settings().root {
            return Ok(self.clone());
        }
        let Sources {
            mut flags,
            mut environment,
        } = self.sources.as_deref().cloned().unwrap_or_default();
        flags.root = Some(root.to_owned());
        environment.variables.remove("INTEL_QUERY_NAME");
        let mut settings = Settings::load(&flags, &environment)?;
        // One folder for all would make them overwrite each other.
        if let Some(shared) = &mut settings.state_dir {
            let name = Digest::of(root.as_os_str().as_encoded_bytes()).to_string();
            shared.extend(["roots", &name]);
            flags.state_dir = Some(shared.clone());
        }
        Ok(Self {
            workspace: self.workspace.for_other(settings),
            sources: Some(Arc::new(Sources { flags, environment })),
            is_resident: self.is_resident,
            waits_for_first_build: self.waits_for_first_build,
        })
    }

    /// The text of the Markdown page at `path` as it was indexed, which the lines of hits refer to.
    pub fn indexed_page(&self, path: &str) -> Result<Answer<String>, Unavailable> {
        let service = self.current()?;
        let read = |context: &Context<'_>| {
            let plans = view_of(Class::Plan, context.session.plan())?;
            Ok(plans.source(path)?)
        };
        let answered = service
            .scope()
            .read(Demand::Look.into(), Page::default(), read);
        answered.map(Answer::from)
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
        // A root that was named may be a link, which can be moved while the process stays.
        let root = match &sources.flags.root {
            Some(named) if self.is_resident => named,
            _ => &self.settings().root,
        };
        let flags = Flags {
            root: Some(root.clone()),
            ttl,
            timeout,
            ..sources.flags.clone()
        };
        let mut settings = Settings::load(&flags, &sources.environment)?;
        settings.has_checkout = self.settings().has_checkout;
        // A client has a deadline of its own, so even a first build must not hold it up.
        settings.bounds_first_build |= self.is_resident && !self.waits_for_first_build;
        let environment = sources.environment.clone();
        Ok(Self {
            workspace: self.workspace.for_other(settings),
            sources: Some(Arc::new(Sources { flags, environment })),
            is_resident: self.is_resident,
            waits_for_first_build: self.waits_for_first_build,
        })
    }

    fn scope(&self) -> Scope<'_> {
        let environment = self.sources.as_ref().map(|sources| &sources.environment);
        Scope {
            workspace: &self.workspace,
            user_file: environment.and_then(|environment| environment.user_file.as_deref()),
            environment,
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

    /// Answers `request`. The work runs on tokio's blocking pool, and stops if this is dropped.
    pub async fn answer(&self, request: Request) -> Envelope {
        let service = self.clone();
        let (cancellation, _guard) = Cancellation::with_guard();
        let turn = if self.is_resident {
            RESIDENT_TURNS.acquire().await.ok()
        } else {
            None
        };
        let work = move || {
            let envelope = cancellation.apply_to(|| service.answer_blocking(&request));
            drop(turn);
            envelope
        };
        let answered = tokio::task::spawn_blocking(work).await;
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

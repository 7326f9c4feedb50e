//! A repository to ask.

use std::path::{Path, PathBuf};
use std::time::Duration;

use query::{Answer, Envelope, Page, Question, Request, Service, Unavailable, Workspace};
use settings::{Environment, Flags, Settings};

/// What to use in place of a repository's settings. Each field is the flag of the same name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// Where to keep the graph.
    pub state_dir: Option<PathBuf>,
    /// How long a stale graph is served, flagged, before it is refreshed.
    pub ttl: Option<Duration>,
    /// How long to wait for another process's refresh.
    pub timeout: Option<Duration>,
}

/// A repository's graph. It holds no file open, cloning is cheap, and clones may ask at once.
///
/// Every call blocks, and every refresh runs in this process.
#[derive(Clone, Debug)]
pub struct Repository {
    service: Service,
}

impl Repository {
    /// Opens the git work tree around `folder`, or else `folder` itself, as the command line would
    /// there. The settings files and the environment are read now.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Unavailable> {
        Self::open_with(folder, OpenOptions::default())
    }

    /// The same, with `options` in place of the settings.
    ///
    /// ```
    /// use intel_query::commands::symbols::SymbolsCommand;
    /// use intel_query::{OpenOptions, Repository};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let file = folder.path().join("shop.py");
    /// std::fs::write(&file, "def tax(): pass\n")?;
    /// let mut options = OpenOptions::default();
    /// options.ttl = Some(std::time::Duration::from_secs(3600));
    /// let repository = Repository::open_with(folder.path(), options)?;
    /// assert!(!repository.ask(&SymbolsCommand::new("tax"))?.stale);
    ///
    /// // Within the TTL, the old graph answers and says that it is old.
    /// std::fs::write(&file, "def duty(): pass\n")?;
    /// assert!(repository.ask(&SymbolsCommand::new("tax"))?.stale);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_with(folder: impl AsRef<Path>, options: OpenOptions) -> Result<Self, Unavailable> {
        let folder = folder.as_ref();
        let mut environment = Environment::of_process();
        let flags = Flags {
            root: None,
            // A relative path starts from the process's folder, not from `folder`.
            state_dir: options
                .state_dir
                .map(|dir| environment.current_dir.join(dir)),
            ttl: options.ttl,
            timeout: options.timeout,
        };
        environment.current_dir = folder.canonicalize().map_err(|error| {
            let reason = format!("{} can't be opened: {error}", folder.display());
            Unavailable::new(reason, "give a folder of the repository")
        })?;
        let workspace = Workspace::new(Settings::load(&flags, &environment)?);
        Ok(Self {
            service: Service::new(workspace).with_sources(flags, environment),
        })
    }

    /// The folder that is indexed. The paths in answers start from it.
    pub fn root(&self) -> &Path {
        &self.service.settings().root
    }

    /// Answers `question`, which is one of the [`commands`](crate::commands). A list has its first
    /// page.
    pub fn ask<Q: Question>(&self, question: &Q) -> Result<Answer<Q::Output>, Unavailable> {
        self.ask_for_page(question, Page::default())
    }

    /// The same, with this `page` of a list.
    pub fn ask_for_page<Q: Question>(
        &self,
        question: &Q,
        page: Page,
    ) -> Result<Answer<Q::Output>, Unavailable> {
        self.service.ask(question, page)
    }

    /// Answers `request`, which may name other repositories, with the envelope that the command
    /// line prints.
    ///
    /// ```
    /// use intel_query::commands::symbols::SymbolsCommand;
    /// use intel_query::{Envelope, Repository, TextOptions};
    ///
    /// let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("shop.py"), "def tax(): pass\n")?;
    /// let repository = Repository::open(folder.path())?;
    ///
    /// let Envelope::Ok(answer) = repository.answer(&SymbolsCommand::new("tax").into()) else {
    ///     return Err("there is no answer".into());
    /// };
    /// let text = answer.to_text(&TextOptions::default());
    /// assert_eq!(text, "shop.py:1  function shop.tax\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn answer(&self, request: &Request) -> Envelope {
        self.service.answer_blocking(request)
    }
}

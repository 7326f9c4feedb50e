//! The repositories that one request asks. Each heals on its own, and their receipts are joined.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use heal::{Answered, Gap, GapKind, Gathering, ReadOptions, Session, Workspace};
use settings::{Backend, Environment, Flags, Settings};

use crate::context::{Asked, Context, Scope};
use crate::page::Page;
use crate::stopping;
use crate::unavailable::Unavailable;

type Result<T> = std::result::Result<T, Unavailable>;

/// Each holds files or a connection open, and many systems let a process have only 1,024.
const MOST_JOINED: usize = 100;

/// What the settings of other repositories are loaded with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    pub flags: Flags,
    pub environment: Environment,
}

/// The repositories that `--repo` names, and what has been read in them so far.
pub struct Repositories<'a> {
    home: Scope<'a>,
    sources: Option<&'a Sources>,
    names: Vec<String>,
    gathering: Gathering,
    /// Why each of those that are left out gave no answer.
    failures: Vec<Unavailable>,
}

impl<'a> Repositories<'a> {
    /// The repositories that are `given` by name, as seen from the current one, `home`.
    pub(crate) fn open(
        home: Scope<'a>,
        sources: Option<&'a Sources>,
        given: &[String],
    ) -> Result<Self> {
        let mut repositories = Self {
            home,
            sources,
            names: Vec::new(),
            gathering: Gathering::default(),
            failures: Vec::new(),
        };
        for name in given {
            match name.trim() {
                "" => {}
                "all" => repositories.add_all(),
                name => repositories.names.push(name.to_owned()),
            }
        }
        let mut seen = BTreeSet::new();
        repositories.names.retain(|name| seen.insert(name.clone()));
        repositories.check_names()?;
        Ok(repositories)
    }

    fn settings(&self) -> &'a Settings {
        self.home.workspace.settings()
    }

    /// Adds the current repository, the listed ones, and those that are only on the server.
    fn add_all(&mut self) {
        let settings = self.settings();
        let is_listed = settings.repos.values().any(|root| *root == settings.root);
        if settings.has_checkout && !is_listed {
            self.names.push(settings.name.clone());
        }
        self.names.extend(settings.repos.keys().cloned());
        let on_server = names_on_server(self.home.workspace).unwrap_or_else(|warning| {
            self.gathering.warn(warning);
            Vec::new()
        });
        // A listed checkout can go by another name on the server.
        let mut known = BTreeSet::new();
        for name in &self.names {
            if let Ok(workspace) = self.workspace_named(name) {
                known.insert(workspace.settings().name.clone());
            }
        }
        let remote = on_server.into_iter().filter(|name| !known.contains(name));
        self.names.extend(remote);
    }

    fn check_names(&self) -> Result<()> {
        let settings = self.settings();
        if self.names.is_empty() {
            return Err(Unavailable::new(
                "there is no repository to ask",
                "add one with `intel-query repos add NAME PATH`",
            ));
        }
        let is_unknown =
            |name: &&String| !settings.repos.contains_key(*name) && **name != settings.name;
        if settings.backend == Backend::Sqlite
            && let Some(unknown) = self.names.iter().find(is_unknown)
        {
            return Err(Unavailable::new(
                format!("no repository is named `{unknown}`"),
                "see `intel-query repos list`, or add it with `repos add`",
            ));
        }
        Ok(())
    }

    /// Their names, in the order to ask them in.
    pub(crate) fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    /// The names of the repositories that have a checkout here: the current one, whether it is
    /// asked or not, and then the others.
    pub(crate) fn checkouts(&self) -> Vec<String> {
        let settings = self.settings();
        let listed = settings
            .repos
            .iter()
            .find(|(_, root)| **root == settings.root);
        let home = match listed {
            Some((name, _)) if !self.names.contains(&settings.name) => name,
            _ => &settings.name,
        };
        let mut names = vec![home.clone()];
        names.extend(self.names.iter().filter(|name| *name != home).cloned());
        names.retain(|name| {
            let workspace = self.workspace_named(name);
            workspace.is_ok_and(|workspace| workspace.settings().has_checkout)
        });
        names
    }

    /// Has `read` read in the repository `name`, and keeps the receipt.
    pub(crate) fn read<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(Scope<'_>) -> Result<Answered<T>>,
    ) -> Result<T> {
        let workspace = self.workspace_named(name)?;
        let answered = read(Scope {
            workspace: &workspace,
            ..self.home
        })?;
        Ok(self.gathering.include(name, answered))
    }

    /// The same, but a repository that can't answer is left out, and the answer says so.
    pub(crate) fn read_or_leave_out<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(Scope<'_>) -> Result<Answered<T>>,
    ) -> Result<Option<T>> {
        match self.read(name, read) {
            Ok(value) => Ok(Some(value)),
            Err(why) => self.leave_out(name, why).map(|()| None),
        }
    }

    /// Whether edges between them can be followed. That takes two, and all of them open at once.
    pub(crate) fn can_be_joined(&mut self) -> bool {
        let count = self.names.len();
        if count > MOST_JOINED {
            let hint = format!(
                "edges between repositories are followed among at most {MOST_JOINED}; name fewer"
            );
            let gap = Gap::new(GapKind::Limit, count, hint);
            self.gathering.note_gap(gap);
        }
        (2..=MOST_JOINED).contains(&count)
    }

    /// Has `read` read in all of them at once, and keeps the receipts.
    pub(crate) fn read_together<T>(
        &mut self,
        mut options: ReadOptions,
        page: Page,
        read: impl Fn(&[Asked<'_>]) -> crate::failure::Result<T>,
    ) -> Result<T> {
        let mut opened = Vec::new();
        for name in self.names() {
            match self.workspace_named(&name) {
                Ok(workspace) => opened.push((name, workspace)),
                Err(why) => self.leave_out(&name, why)?,
            }
        }
        options.started = Some(self.home.started);
        let home = self.home;
        let read_sessions = |sessions: &[Session<'_>]| -> crate::failure::Result<_> {
            let mut asked = Vec::new();
            for ((name, _), session) in opened.iter().zip(sessions) {
                asked.push(Asked {
                    name: name.into(),
                    context: Context {
                        session,
                        page,
                        user_file: home.user_file,
                        environment: home.environment,
                    },
                    failure: OnceCell::new(),
                });
            }
            let value = read(&asked)?;
            let failures = asked.into_iter().map(|one| one.failure.into_inner());
            Ok((value, Vec::from_iter(failures)))
        };
        let limit = self.settings().work_timeout;
        let gathering = &mut self.gathering;
        let (value, failures) = stopping::within(limit, || {
            Ok(gathering.read_together(&opened, options, read_sessions)?)
        })?;
        for ((name, _), failure) in opened.iter().zip(failures) {
            if let Some(why) = failure {
                self.leave_out(name, why)?;
            }
        }
        Ok(value)
    }

    /// Records that the repository `name` gave no answer. A fault of the request ends all.
    fn leave_out(&mut self, name: &str, why: Unavailable) -> Result<()> {
        if why.is_usage_error {
            return Err(why);
        }
        self.gathering.leave_out(name, &why.reason, &why.hint);
        self.failures.push(why);
        Ok(())
    }

    /// `value` with the joined receipt, unless every repository was left out.
    pub(crate) fn finish<T>(self, value: T) -> Result<Answered<T>> {
        let are_all_left_out = self.failures.len() == self.names.len();
        match self.failures.into_iter().next() {
            Some(first) if are_all_left_out => Err(first),
            _ => Ok(self.gathering.finish(value)),
        }
    }

    /// The current repository, a listed one, or else one that is only on the server.
    fn workspace_named(&self, name: &str) -> Result<Workspace> {
        let home = self.home.workspace;
        let own = home.settings();
        match own.repos.get(name) {
            Some(root) if *root != own.root || !own.has_checkout => {
                let Sources {
                    mut flags,
                    mut environment,
                } = self.sources.cloned().unwrap_or_default();
                flags.root = Some(root.clone());
                environment.variables.remove("INTEL_QUERY_NAME");
                let mut settings = Settings::load(&flags, &environment).map_err(|error| {
                    let mut why = Unavailable::from(error);
                    if !root.exists() {
                        why.hint = format!("put it back, or run `intel-query repos remove {name}`");
                    }
                    why
                })?;
                // One folder for all would make them overwrite each other.
                settings.state_dir = settings
                    .state_dir
                    .map(|shared| shared.join("repos").join(name));
                Ok(home.for_other(settings))
            }
            None if name != own.name || !own.has_checkout => {
                let mut settings = own.clone();
                settings.name = name.to_owned();
                settings.has_checkout = false;
                settings.state_dir = Some(home.state_folder().to_owned());
                settings.file_warnings.clear();
                Ok(home.for_other(settings))
            }
            _ => Ok(home.clone()),
        }
    }
}

/// The repositories that the server has, if there is one; or the warning that it can't say.
pub(crate) fn names_on_server(workspace: &Workspace) -> std::result::Result<Vec<String>, String> {
    if workspace.settings().backend != Backend::Neo4j {
        return Ok(Vec::new());
    }
    workspace.repositories_on_server().map_err(|trouble| {
        let reason = trouble.reason;
        format!("repositories with no checkout here are left out: {reason}")
    })
}

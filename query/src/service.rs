//! Takes a request through the heal entry to the code that answers it.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use graph::StoreError;
use heal::{Demand, Healer, Keeper, Progress, ServerTrouble, Workspace};
use settings::{Environment, Flags, Settings};
use staleness::Class;

use crate::code::Reader;
use crate::failure::{Failure, Result};
use crate::plans::PlanReader;
use crate::{Answer, Command, Data, Envelope, ExportError, Page, Request, Unavailable};
use crate::{cypher, export, flow, limits, plans, search, status, verify};

const RETRIES: usize = 2;

/// Answers questions about a repository, and those listed beside it. Cloning is cheap, and clones may run at once.
#[derive(Clone, Debug)]
pub struct Service {
    pub(crate) workspace: Workspace,
    /// What the settings of other repositories are loaded with.
    pub(crate) sources: Option<Arc<(Flags, Environment)>>,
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
        self.sources = Some(Arc::new((flags, environment)));
        self
    }

    /// Makes it a resident process's, until the [`Keeper`] is dropped. It then watches the tree, and
    /// reads the settings anew for each request. If it `builds`, it waits for no query to do so.
    pub fn resident(mut self, progress: Arc<dyn Progress>, builds: bool) -> (Self, Keeper) {
        self.workspace = self.workspace.with_progress(progress).watched();
        self.is_resident = true;
        let service = self.clone();
        (
            self,
            Keeper::start(
                move || Some(service.for_request(None, None).ok()?.workspace),
                builds,
            ),
        )
    }

    /// The settings that it was started with.
    pub fn settings(&self) -> &Settings {
        self.workspace.settings()
    }

    fn for_request(
        &self,
        ttl: Option<Duration>,
        timeout: Option<Duration>,
    ) -> std::result::Result<Self, Unavailable> {
        let (mut flags, environment) = match self.sources.as_deref() {
            Some((flags, environment)) if self.is_resident || ttl.or(timeout).is_some() => {
                (flags.clone(), environment)
            }
            _ => return Ok(self.clone()),
        };
        (flags.ttl, flags.timeout) = (ttl.or(flags.ttl), timeout.or(flags.timeout));
        flags.root = Some(self.settings().root.clone());
        let mut settings = Settings::load(&flags, environment)?;
        settings.has_checkout = self.settings().has_checkout;
        // A client has a deadline of its own, so even a first build must not hold it up.
        settings.bounds_first_build |= self.is_resident;
        Ok(Self {
            workspace: self.workspace.for_other(settings),
            sources: Some(Arc::new((flags, environment.clone()))),
            ..*self
        })
    }

    /// Answers `request` on this thread.
    pub fn answer_blocking(&self, request: &Request) -> Envelope {
        match self
            .for_request(request.ttl, request.timeout)
            .and_then(|service| service.answer_now(request))
        {
            Ok(answer) => Envelope::Ok(Box::new(answer)),
            Err(unavailable) => Envelope::Unavailable(unavailable),
        }
    }

    fn answer_now(&self, request: &Request) -> std::result::Result<Answer, Unavailable> {
        limits::check(request)?;
        match &request.command {
            Command::Repos(change) => self.repos(change.as_ref(), request.page),
            _ if !request.repos.is_empty() => self.answer_across(request),
            command => answer_in(&self.workspace, command, request.page, Instant::now()),
        }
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
    ) -> std::result::Result<Vec<String>, ExportError> {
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

/// Answers in one repository, within the timeout counted from `started`.
pub(crate) fn answer_in(
    workspace: &Workspace,
    command: &Command,
    page: Page,
    started: Instant,
) -> std::result::Result<Answer, Unavailable> {
    let settings = workspace.settings();
    let needs_files = matches!(
        command,
        Command::Refresh { .. }
            | Command::Verify
            | Command::Package { .. }
            | Command::Stale(_)
            | Command::Cfg { .. }
            | Command::Slice { .. }
            | Command::Flows(_)
            | Command::Search(_)
            | Command::Ask(_)
            | Command::Similar { .. }
            | Command::Touching { .. }
            | Command::Impact(crate::ImpactOptions { diff: Some(_), .. })
    );
    if needs_files && !settings.has_checkout {
        return Err(Unavailable::new(
            format!("this needs a checkout of `{}`", settings.name),
            "clone it, and list it with `intel-query repos add`",
        ));
    }
    let mut healer = workspace.healer(match *command {
        Command::Status => Demand::Look,
        Command::Refresh { force, .. } => Demand::Refresh { force },
        Command::Verify => Demand::Fresh,
        _ => Demand::Query,
    });
    healer.count_from(started);
    if let Command::Refresh {
        take_over: true, ..
    } = command
    {
        healer.take_over();
    }
    let mut answer = with_retries(workspace, &mut healer, command, page)?;
    if let Some(trouble) = healer.server_trouble() {
        if trouble.is_conflict && matches!(command, Command::Refresh { .. }) {
            return Err(trouble.into());
        }
        answer.warnings.push(answered_locally(trouble));
    }
    answer
        .warnings
        .splice(..0, settings.file_warnings.iter().cloned());
    Ok(answer)
}

pub(crate) fn answered_locally(trouble: ServerTrouble) -> String {
    format!(
        "{}. This answer is from the local store; {}",
        trouble.reason, trouble.hint
    )
}

/// Heals and reads again if a read met damage, or a server that failed or moved on meanwhile.
fn with_retries(
    workspace: &Workspace,
    healer: &mut Healer<'_>,
    command: &Command,
    page: Page,
) -> Result<Answer> {
    let mut outcome = dispatch(workspace, healer, command, page);
    for _ in 0..RETRIES {
        match &outcome {
            Err(Failure::Store(StoreError::Server(cause))) => drop(healer.give_up_server(cause)),
            _ if healer.has_met_damage() => healer.suspect_damage(),
            Err(Failure::Unavailable(_)) => return outcome,
            _ if !healer.reads_hold() => {
                healer.avoid_server(!matches!(command, Command::Cypher { .. }))
            }
            Err(Failure::Store(StoreError::Damaged(_))) => healer.suspect_damage(),
            _ => return outcome,
        }
        outcome = dispatch(workspace, healer, command, page);
    }
    outcome.and_then(|answer| match healer.reads_hold() {
        true => Ok(answer),
        false => Err(Unavailable::new(
            "the graph on the server keeps changing",
            "ask again in a moment",
        )
        .into()),
    })
}

fn dispatch(
    workspace: &Workspace,
    healer: &Healer<'_>,
    command: &Command,
    page: Page,
) -> Result<Answer> {
    let about_code = |ask: &dyn Fn(&Reader<'_>) -> Result<Data>| {
        let healed = healer.code();
        let reader = Reader::new(workspace, &healed, page)?;
        let data = ask(&reader)?;
        let warnings = [healed.warnings.clone(), reader.into_warnings()].concat();
        Ok(Answer::new(
            data,
            BTreeMap::from([(Class::Code, healed.freshness)]),
            warnings,
        ))
    };
    let about_plans =
        |ask: &dyn Fn(&PlanReader<'_>) -> Result<Data>| plans::answer(workspace, healer, page, ask);
    match command {
        Command::Cypher { query, parameters } => {
            cypher::run(workspace, healer, query, parameters, page)
        }
        Command::Repos(_) => {
            Err(Unavailable::usage("`repos` is about no one repository", "leave out --repo").into())
        }
        Command::Search(options) => search::run(workspace, healer, options, page),
        Command::Ask(options) => search::ask::run(workspace, healer, options, page),
        Command::Similar {
            symbol,
            filter,
            example,
        } => search::similar::run(
            workspace,
            healer,
            (symbol, example.as_deref()),
            filter,
            page,
        ),
        Command::Cfg { symbol, format } => {
            flow::answer(workspace, healer, page, &|flow| flow.cfg(symbol, *format))
        }
        Command::Slice {
            place,
            is_forward,
            is_local,
        } => flow::answer(workspace, healer, page, &|flow| {
            flow.slice(place, *is_forward, *is_local)
        }),
        Command::Flows(options) => {
            flow::answer(workspace, healer, page, &|flow| flow.flows(options))
        }
        Command::Plans => about_plans(&|plans| plans.list()),
        Command::PlanStatus { plan } => about_plans(&|plans| plans.status(plan)),
        Command::Blocks { id } => about_plans(&|plans| plans.blocks(id)),
        Command::BugsFor { plan, only_open } => about_plans(&|plans| plans.bugs(plan, *only_open)),
        Command::SymbolPlans { symbol } => about_plans(&|plans| plans.symbol_plans(symbol)),
        Command::Dag { plan, format } => about_plans(&|plans| plans.dag(plan, *format)),
        Command::Package { plan, section } => {
            about_plans(&|plans| plans.package(plan, section.as_deref()))
        }
        Command::Stale(options) => about_plans(&|plans| plans.stale(options)),
        Command::Touching { paths, since } => {
            about_plans(&|plans| plans.touching(paths, since.as_deref()))
        }
        Command::Status => status::report(workspace, healer, page),
        Command::Refresh { classes, .. } => status::refresh(healer, classes),
        Command::Verify => verify::compare_with_rebuild(workspace, healer, page),
        Command::Symbols { text, kind } => {
            about_code(&|code| code.symbols(text, *kind).map(Data::Symbols))
        }
        Command::FileSymbols { fragment } => {
            about_code(&|code| code.file_symbols(fragment).map(Data::Symbols))
        }
        Command::Show { symbol } => about_code(&|code| code.show(symbol).map(Data::Definitions)),
        Command::Callers(walk) => about_code(&|code| code.callers(walk).map(Data::Calls)),
        Command::Callees(walk) => about_code(&|code| code.callees(walk).map(Data::Calls)),
        Command::Impact(options) => about_plans(&|plans| plans.impact(options)),
        Command::Path(options) => {
            about_code(&|code| Ok(Data::Chain(Box::new(code.chain(options)?))))
        }
        Command::References(walk) => about_code(&|code| code.references(walk).map(Data::Uses)),
        Command::Implementations(walk) => {
            about_code(&|code| code.implementations(walk).map(Data::Uses))
        }
        Command::Importers { path } => about_code(&|code| code.importers(path).map(Data::Uses)),
    }
}

//! Takes a request through the heal entry to the code that answers it.

use std::collections::BTreeMap;
use std::io::Write;

use graph::StoreError;
use heal::{Demand, Healer, Workspace};
use staleness::Class;

use crate::code::Reader;
use crate::failure::{Failure, Result};
use crate::plans::PlanReader;
use crate::{Answer, Command, Data, Envelope, ExportError, Request, Unavailable};
use crate::{export, plans, status, verify};

/// Answers questions about one repository. Cloning is cheap, and clones may run at once.
#[derive(Clone, Debug)]
pub struct Service {
    workspace: Workspace,
}

impl Service {
    /// A service for `workspace`.
    pub fn new(workspace: Workspace) -> Self {
        Self { workspace }
    }

    /// Answers `request`. The work runs on tokio's blocking pool.
    pub async fn answer(&self, request: Request) -> Envelope {
        let workspace = self.workspace.clone();
        let answered = tokio::task::spawn_blocking(move || answer(&workspace, &request)).await;
        match answered.unwrap_or_else(|error| Err(crashed(&error))) {
            Ok(answer) => Envelope::Ok(Box::new(answer)),
            Err(unavailable) => Envelope::Unavailable(unavailable),
        }
    }

    /// Heals `class`, whatever the TTL and timeout, and writes it to `out` as JSON Lines.
    pub async fn export(
        &self,
        class: Class,
        mut out: impl Write + Send + 'static,
    ) -> std::result::Result<(), ExportError> {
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

fn answer(workspace: &Workspace, request: &Request) -> std::result::Result<Answer, Unavailable> {
    let settings = workspace.settings();
    if let Some(other) = request
        .repos
        .iter()
        .find(|name| **name != settings.name && *name != "all")
    {
        let hint = format!("this repository is named `{}`", settings.name);
        return Err(Unavailable::new(
            format!("no repository is named `{other}`"),
            hint,
        ));
    }
    let mut healer = workspace.healer(match request.command {
        Command::Status => Demand::Look,
        Command::Refresh { force, .. } => Demand::Refresh { force },
        Command::Verify => Demand::Fresh,
        _ => Demand::Query,
    });
    let mut answer = match dispatch(workspace, &healer, request) {
        Err(Failure::Store(StoreError::Damaged(_))) => {
            healer.suspect_damage();
            dispatch(workspace, &healer, request)
        }
        outcome => outcome,
    }?;
    answer
        .warnings
        .splice(..0, settings.file_warnings.iter().cloned());
    Ok(answer)
}

fn dispatch(workspace: &Workspace, healer: &Healer<'_>, request: &Request) -> Result<Answer> {
    let page = request.page;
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
    match &request.command {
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
        Command::References(walk) => about_code(&|code| code.references(walk).map(Data::Uses)),
        Command::Implementations(walk) => {
            about_code(&|code| code.implementations(walk).map(Data::Uses))
        }
        Command::Importers { path } => about_code(&|code| code.importers(path).map(Data::Uses)),
    }
}

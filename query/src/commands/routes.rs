//! `routes`.

use std::collections::HashMap;

use clap::Args;
use graph::naming::is_test_path;
use graph::routes::{Route, UNKNOWN_PART};
use graph::{NodeId, StoreError, Symbol};
use heal::GapKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::Reader;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::List;
use crate::report::{MergeRule, Report, entry};
use crate::results::mark::Mark;
use crate::text::{BOLD, PLAIN, Writer, counted};

/// List the HTTP routes, with their full paths and their handlers
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct RoutesCommand {
    /// Only routes with this in their method and path, or in their handler's name, ignoring case
    pub text: Option<String>,
}

/// One address of a route.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RouteEntry {
    /// Its method and its full path, as in `GET /users/{id}`. Other commands take this as a symbol.
    pub route: String,
    /// The id of its symbol.
    pub id: String,
    /// The name of its handler. Null if that is written in the route itself, or is not known.
    pub handler: Option<String>,
    /// The id of that handler.
    pub handler_id: Option<String>,
    /// The line that declares the route.
    pub line: u32,
    /// Its file, and how fresh it is.
    #[serde(flatten)]
    pub mark: Mark,
}

entry!(RouteEntry, mark.repo);

impl CommandDefinition for RoutesCommand {
    const NAME: &'static str = "routes";
    const OFFERED: Offered = Offered::Tool(
        "List HTTP routes with their handlers. Give one, such as `GET /users/{id}`, to `callers` \
         or `impact` for the code and tests that request it.",
    );
    type Output = List<RouteEntry>;

    fn check_limits(&self) -> Checked {
        limits::text("text", self.text.as_deref().unwrap_or_default())
    }

    fn run(&self, context: &Context<'_>) -> Result<List<RouteEntry>> {
        let code = context.code()?;
        let wanted = self.text.as_deref().unwrap_or_default().to_lowercase();
        let mut routes = code.routes()?.to_vec();
        routes.retain(|route| {
            let handler = route.handler.as_ref().map_or("", |handler| &handler.symbol);
            let spellings = [&spelled(route), handler];
            let mut spellings = spellings.iter();
            spellings.any(|spelling| spelling.to_lowercase().contains(&wanted))
        });
        routes.sort_by_key(|route| is_test_path(&route.id.path));
        note_gaps(&code, &routes)?;
        code.page
            .cut(routes)
            .convert(|shown| describe(&code, &shown))
    }
}

fn spelled(route: &Route) -> String {
    format!("{} {}", route.method, route.path)
}

fn note_gaps(code: &Reader<'_>, routes: &[Route]) -> Result<()> {
    let is_partly_known = |route: &&Route| route.path.contains(UNKNOWN_PART);
    let count = routes.iter().filter(is_partly_known).count();
    let hint = format!(
        "a part of the path of {} is computed as the program runs, and is shown as `{UNKNOWN_PART}`",
        counted(count, "route")
    );
    code.note_gap(GapKind::Unresolved, count, hint);
    if code.view.local().is_none() {
        let hint = "without a checkout, paths lack the prefixes that other files give them, and \
                    handlers are not listed; clone it, and list it with `intel-query repos add`";
        code.note_gap(GapKind::Unread, 1, hint.to_owned());
        return Ok(());
    }
    code.note_missing_files()
}

fn describe(code: &Reader<'_>, routes: &[Route]) -> Result<Vec<RouteEntry>> {
    let mut ids: Vec<NodeId> = routes.iter().map(|route| route.id.clone()).collect();
    ids.extend(routes.iter().filter_map(|route| route.handler.clone()));
    let mut symbols = HashMap::<NodeId, Symbol>::new();
    for symbol in code.view.nearest().symbols(&ids)? {
        symbols.insert(symbol.id.clone(), symbol);
    }
    let files = code.files(routes.iter().map(|route| &route.id.path))?;
    let mut entries = Vec::new();
    for route in routes {
        let missing = || StoreError::Damaged(format!("a route has no symbol: {}", route.id));
        let symbol = symbols.get(&route.id).ok_or_else(missing)?;
        let handler = route.handler.as_ref().and_then(|id| symbols.get(id));
        entries.push(RouteEntry {
            route: spelled(route),
            id: route.id.to_string(),
            handler: handler.map(|handler| handler.name.to_string()),
            handler_id: handler.map(|handler| handler.id.to_string()),
            line: symbol.line,
            mark: files.mark(&route.id.path)?,
        });
    }
    Ok(entries)
}

impl Report for List<RouteEntry> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for entry in &self.results {
            out.stale_tag(entry.mark.stale).put(BOLD, &entry.route);
            if let Some(handler) = &entry.handler {
                out.put(PLAIN, &format!("  {handler}"));
            }
            out.put(PLAIN, "  ")
                .place(&entry.mark.path, entry.line)
                .end();
        }
        out.list_end_or(
            self,
            "No route was found. The manual's page on routes lists the frameworks that are read.",
        );
    }
}

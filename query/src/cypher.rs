//! `cypher`: a user's own read-only query.

use std::collections::BTreeMap;

use heal::{Healer, Workspace};
use neo4j::ServerError;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use settings::Backend;
use staleness::Class;

use crate::failure::{Result, view_of};
use crate::{Answer, Data, Page, Unavailable};

const MOST_ROWS: usize = 10_000;

/// The rows of a Cypher query.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Table {
    /// The names of the columns. Empty if the query gave no row.
    pub columns: Vec<String>,
    /// Each row's values, in the order of the columns.
    pub rows: Vec<Vec<Value>>,
    /// Whether more rows follow.
    pub truncated: bool,
}

pub(crate) fn run(
    workspace: &Workspace,
    healer: &Healer<'_>,
    query: &str,
    given: &[(String, String)],
    page: Page,
) -> Result<Answer> {
    let settings = workspace.settings();
    if settings.backend != Backend::Neo4j {
        return Err(Unavailable::new(
            "Cypher needs the Neo4j back end",
            "set `backend = \"neo4j\"` and NEO4J_URI",
        )
        .into());
    }
    // Before any build, so that a server that is down is reported at once.
    healer.server()?;
    healer.require_server();
    let code = healer.code();
    view_of(Class::Code, &code)?;
    let plan = healer.plan(&code);

    let mut parameters = Map::from_iter([("repo".to_owned(), settings.name.as_str().into())]);
    let typed = |text: &String| serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into());
    parameters.extend(given.iter().map(|(name, text)| (name.clone(), typed(text))));
    let table = healer
        .server()?
        .table(
            query,
            parameters.into(),
            page.offset,
            page.limit().min(MOST_ROWS),
        )
        .map_err(refusal)?;
    let data = Data::Table(Table {
        columns: table.columns,
        rows: table.rows,
        truncated: table.truncated,
    });
    let freshness = BTreeMap::from([(Class::Code, code.freshness), (Class::Plan, plan.freshness)]);
    Ok(Answer::new(
        data,
        freshness,
        [code.warnings, plan.warnings].concat(),
    ))
}

fn refusal(error: ServerError) -> Unavailable {
    let code = match &error {
        ServerError::Rejected { code, .. } => code,
        _ => "",
    };
    if code.contains("AccessMode") || code.contains("Forbidden") {
        Unavailable::new(
            format!("`cypher` is read-only: {error}"),
            "edit the files; the graph follows them",
        )
    } else if code.contains("TimedOut") || matches!(error, ServerError::Silent) {
        Unavailable::new("the query ran out of time", "narrow it, or raise --timeout")
    } else {
        Unavailable::new(
            format!("the query failed: {error}"),
            "correct it; docs/neo4j.md has the schema and examples",
        )
    }
}

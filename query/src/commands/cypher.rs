//! `cypher`.

use clap::Args;
use neo4j::ServerError;
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use settings::Backend;
use staleness::Class;

use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::{Result, view_of};
use crate::limits::{self, Checked};
use crate::page::Page;
use crate::report::{MergeRule, Report};
use crate::repositories::Repositories;
use crate::text::{BOLD, PLAIN, Writer, counted};
use crate::unavailable::Unavailable;

/// In bytes, for the query and for each parameter.
const LONGEST_TEXT: usize = 64 << 10;
const MOST_ROWS: usize = 10_000;
const WIDEST_COLUMN: usize = 60;

/// Run a read-only Cypher query on the Neo4j back end
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CypherCommand {
    /// The query; $repo is this repository's name
    pub query: String,
    /// A parameter; the value is JSON, or else text
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    #[serde(default, deserialize_with = "names_and_values")]
    #[schemars(with = "Vec<String>")]
    pub param: Vec<(String, String)>,
}

impl CypherCommand {
    /// Runs `query`, with no parameters but `$repo`.
    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            param: Vec::new(),
        }
    }
}

fn name_and_value(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim_start_matches('$').to_owned(), value.to_owned()))
}

fn names_and_values<'de, D: Deserializer<'de>>(
    json: D,
) -> std::result::Result<Vec<(String, String)>, D::Error> {
    let parse = |text: &String| {
        let invalid = |advice| D::Error::custom(format!("invalid value `{text}`: {advice}"));
        name_and_value(text).map_err(invalid)
    };
    Vec::<String>::deserialize(json)?
        .iter()
        .map(parse)
        .collect()
}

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

impl CommandDefinition for CypherCommand {
    const NAME: &'static str = "cypher";
    const OFFERED: Offered = Offered::Http;
    type Output = Table;

    fn check_limits(&self) -> Checked {
        limits::within("query", &self.query, LONGEST_TEXT)?;
        for (_, value) in &self.param {
            limits::within("parameter", value, LONGEST_TEXT)?;
        }
        Ok(())
    }

    fn run(&self, context: &Context<'_>) -> Result<Table> {
        bring_server_up_to_date(context)?;
        let mut parameters = Map::new();
        parameters.insert("repo".to_owned(), context.settings().name.as_str().into());
        for (name, text) in &self.param {
            let value = serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into());
            parameters.insert(name.clone(), value);
        }
        let page = context.page;
        let limit = page.limit().min(MOST_ROWS);
        let server = context.session.server()?;
        let table = server.table(&self.query, parameters.into(), page.offset, limit);
        let table = table.map_err(refusal)?;
        Ok(Table {
            columns: table.columns,
            rows: table.rows,
            truncated: table.truncated,
        })
    }

    /// All are healed, and the query then runs once. It may read any of them, so none is left out.
    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        let mut names = repositories.names();
        let Some(last) = names.pop() else {
            return Ok(Combined::one(None::<Table>));
        };
        for name in names {
            repositories.read(&name, |scope| {
                scope.read(self.read_options(), page, bring_server_up_to_date)
            })?;
        }
        let table = repositories.read(&last, |scope| self.answer_in(scope, page))?;
        Ok(Combined::one(Some(table)))
    }
}

fn bring_server_up_to_date(context: &Context<'_>) -> Result<()> {
    if context.settings().backend != Backend::Neo4j {
        let hint = "set `backend = \"neo4j\"` and NEO4J_URI";
        return Err(Unavailable::new("Cypher needs the Neo4j back end", hint).into());
    }
    let session = context.session;
    // This comes before any build, so that a server that is down is reported at once.
    session.server()?;
    view_of(Class::Code, session.code())?;
    session.plan();
    // The heals may have lost the server.
    session.server()?;
    Ok(())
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

fn cell_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

impl Report for Table {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        let mut lines = vec![self.columns.clone()];
        for row in &self.rows {
            lines.push(row.iter().map(cell_text).collect());
        }
        let mut widths = vec![0; self.columns.len()];
        for line in &lines {
            for (width, cell) in widths.iter_mut().zip(line) {
                *width = cell.chars().count().clamp(*width, WIDEST_COLUMN);
            }
        }
        for (number, line) in lines.iter().enumerate() {
            if line.is_empty() {
                continue;
            }
            let pad = |(cell, width): (&String, &usize)| format!("{cell:width$}  ");
            let text: String = line.iter().zip(&widths).map(pad).collect();
            let style = if number == 0 { BOLD } else { PLAIN };
            out.put(style, text.trim_end()).end();
        }
        let mut summary = counted(self.rows.len(), "row");
        if self.truncated {
            summary += "; raise --limit for more";
        }
        out.note(&summary);
    }
}

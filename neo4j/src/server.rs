//! A connection whose every call has a deadline. The driver alone can wait for ever.

use std::cell::Cell;
use std::time::{Duration, Instant};

use graph::StoreError;
use neo4rs::{BoltType, ConfigBuilder, Graph, Query};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::administration;
use crate::columns::in_written_order;
use crate::values::{from_bolt, to_bolt};

/// The most that one call may take when there is no deadline.
const LONGEST_CALL: Duration = Duration::from_secs(120);
/// The driver applies its timeout to every reply. This one is out of the way, so that ours decides.
const DRIVER_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
const FETCH_SIZE: usize = 10_000;
/// The most JSON that a user's query may return.
const LARGEST_TABLE: usize = 8 << 20;

/// Where a server is, and how to log in.
#[derive(Clone, Copy)]
pub struct Address<'a> {
    /// Such as `neo4j+s://graph.example.com`.
    pub uri: &'a str,
    /// The user.
    pub user: &'a str,
    /// The password.
    pub password: &'a str,
    /// The database, if not the server's default.
    pub database: Option<&'a str>,
}

impl Address<'_> {
    /// The address without any credentials in it, which is safe to show.
    pub fn shown(&self) -> String {
        let (scheme, rest) = self.uri.split_once("://").unwrap_or(("bolt", self.uri));
        let host = rest.rsplit('@').next().unwrap_or(rest);
        format!(
            "{scheme}://{}",
            host.split(['/', '?', '#']).next().unwrap_or(host)
        )
    }
}

/// Why a call failed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ServerError {
    /// There is no connection to be had.
    #[error("it can't be reached ({0})")]
    Unreachable(String),
    /// The deadline passed.
    #[error("it did not answer in time")]
    Silent,
    /// The login was refused.
    #[error("it refused the user name or password")]
    Refused,
    /// Another checkout owns the repository's name.
    #[error("the name belongs to the checkout at {0}")]
    Owned(String),
    /// The server refused a statement.
    #[error("{message} ({code})")]
    Rejected {
        /// Neo4j's status code.
        code: String,
        /// Its message.
        message: String,
    },
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

impl From<neo4rs::Error> for ServerError {
    fn from(error: neo4rs::Error) -> Self {
        use neo4rs::Error::{AuthenticationError, IOError, Neo4j};
        match error {
            AuthenticationError(_) => Self::Refused,
            Neo4j(error)
                if error.code().contains("Security.Unauthorized")
                    || error.code().contains("RateLimit") =>
            {
                Self::Refused
            }
            Neo4j(error) => Self::Rejected {
                code: error.code().to_owned(),
                message: error.message().to_owned(),
            },
            IOError { detail } => Self::Unreachable(detail.to_string()),
            other => Self::Unreachable(other.to_string()),
        }
    }
}

impl From<ServerError> for StoreError {
    fn from(error: ServerError) -> Self {
        Self::Server(error.to_string())
    }
}

impl From<StoreError> for ServerError {
    fn from(error: StoreError) -> Self {
        Self::Other(error.to_string())
    }
}

pub(crate) type Result<T> = std::result::Result<T, ServerError>;

/// The rows of a user's query.
#[derive(Debug, Default)]
pub struct Table {
    /// The names of the columns. The driver knows them only if there is a row.
    pub columns: Vec<String>,
    /// Each row's values, in the order of the columns.
    pub rows: Vec<Vec<Value>>,
    /// Whether there were more.
    pub truncated: bool,
}

/// A connection to one server. It connects at the first call.
pub struct Server {
    graph: Graph,
    runtime: Option<Runtime>,
    deadline: Cell<Option<Instant>>,
}

impl std::fmt::Debug for Server {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Server")
    }
}

impl Drop for Server {
    /// A name lookup may still be hanging, and must not be waited for.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Server {
    /// Prepares a connection to `address`.
    pub fn new(address: Address<'_>) -> Result<Self> {
        let uri = address.shown();
        let host = uri.split_once("://").map_or("", |(_, host)| host);
        if host.is_empty() || host.starts_with(':') {
            return Err(ServerError::Other("its address has no host".to_owned()));
        }
        let mut config = ConfigBuilder::new()
            .uri(uri)
            .user(address.user)
            .password(address.password);
        if let Some(database) = address.database {
            config = config.db(database);
        }
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let runtime = runtime.map_err(|error| ServerError::Other(error.to_string()))?;
        let config = config.connection_timeout(DRIVER_TIMEOUT);
        let config = config.fetch_size(FETCH_SIZE).build()?;
        let graph = runtime.block_on(async { Graph::connect(config) })?;
        Ok(Self {
            graph,
            runtime: Some(runtime),
            deadline: Cell::new(None),
        })
    }

    /// Makes later calls fail with [`ServerError::Silent`] at `deadline`.
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        self.deadline.set(deadline);
    }

    fn time_left(&self) -> Duration {
        self.deadline.get().map_or(LONGEST_CALL, |end| {
            end.saturating_duration_since(Instant::now())
        })
    }

    /// Runs `call` to its end, or until the deadline.
    fn wait<T>(&self, call: impl Future<Output = neo4rs::Result<T>>) -> Result<T> {
        let runtime = self.runtime.as_ref().ok_or(ServerError::Silent)?;
        let outcome =
            runtime.block_on(async { tokio::time::timeout(self.time_left(), call).await });
        Ok(outcome.map_err(|_| ServerError::Silent)??)
    }

    /// The column `row` of a query that only reads.
    pub(crate) fn read<T: DeserializeOwned>(
        &self,
        cypher: &str,
        parameters: Value,
    ) -> Result<Vec<T>> {
        let rows = self.wait(async {
            let mut stream = self.graph.execute_read(query(cypher, parameters)).await?;
            let mut rows = Vec::new();
            while let Some(row) = stream.next().await? {
                rows.push(cell(&row, "row"));
            }
            Ok(rows)
        })?;
        let unexpected =
            |error| ServerError::Other(format!("it holds something unexpected: {error}"));
        rows.into_iter()
            .map(|row| serde_json::from_value(row).map_err(unexpected))
            .collect()
    }

    /// Runs one statement in a transaction of its own, and returns how many rows it gave.
    pub fn write(&self, cypher: &str, parameters: Value) -> Result<usize> {
        let counts = self.write_all(vec![(cypher.to_owned(), parameters)], |_, _| true)?;
        Ok(counts.into_iter().flatten().sum())
    }

    /// Runs `statements` in one transaction, and returns how many rows each gave. Gives up with
    /// `None`, and changes nothing, if `is_expected` refuses the position and count of one.
    ///
    /// The transaction is explicit because the driver would otherwise retry for a minute.
    pub(crate) fn write_all(
        &self,
        statements: Vec<(String, Value)>,
        is_expected: impl Fn(usize, usize) -> bool,
    ) -> Result<Option<Vec<usize>>> {
        self.wait(async {
            let mut transaction = self.graph.start_txn().await?;
            let mut counts = Vec::new();
            for (cypher, parameters) in statements {
                let mut stream = transaction.execute(query(&cypher, parameters)).await?;
                let mut count = 0;
                while stream.next(transaction.handle()).await?.is_some() {
                    count += 1;
                }
                if !is_expected(counts.len(), count) {
                    transaction.rollback().await?;
                    return Ok(None);
                }
                counts.push(count);
            }
            transaction.commit().await?;
            Ok(Some(counts))
        })
    }

    /// Runs a user's query in read mode, which the server enforces, unless it administers the
    /// server. The server also ends it at the deadline. Gives at most `limit` rows, after passing over `offset`.
    pub fn table(
        &self,
        cypher: &str,
        parameters: Value,
        offset: usize,
        limit: usize,
    ) -> Result<Table> {
        if let Some(command) = administration::command_in(cypher) {
            return Err(ServerError::Rejected {
                code: "Neo.ClientError.Security.Forbidden".to_owned(),
                message: format!("`{command}` is about the server, and not about the graph"),
            });
        }
        let milliseconds = i64::try_from(self.time_left().as_millis())
            .unwrap_or(i64::MAX)
            .max(1);
        self.wait(async {
            let query = query(cypher, parameters).extra("tx_timeout", milliseconds);
            let mut stream = self.graph.execute_read(query).await?;
            let mut table = Table::default();
            let mut passed = 0;
            let mut size = 0;
            while let Some(row) = stream.next().await? {
                if table.columns.is_empty() {
                    let columns = row.keys().iter().map(|key| key.value.clone()).collect();
                    table.columns = in_written_order(columns, cypher);
                }
                if passed < offset {
                    passed += 1;
                    continue;
                }
                let values: Vec<_> = table
                    .columns
                    .iter()
                    .map(|column| cell(&row, column))
                    .collect();
                size += values
                    .iter()
                    .map(|value| value.to_string().len())
                    .sum::<usize>();
                table.truncated = table.rows.len() == limit || size > LARGEST_TABLE;
                if table.truncated {
                    // Dropping the connection with the stream ends the query.
                    break;
                }
                table.rows.push(values);
            }
            Ok(table)
        })
    }
}

fn query(cypher: &str, parameters: Value) -> Query {
    match to_bolt(parameters) {
        BoltType::Map(parameters) => neo4rs::query(cypher).with_params(parameters),
        _ => neo4rs::query(cypher),
    }
}

fn cell(row: &neo4rs::Row, column: &str) -> Value {
    row.get(column).map_or(Value::Null, from_bolt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shown_address_has_no_credentials() {
        let shown = |uri| {
            Address {
                uri,
                user: "",
                password: "",
                database: None,
            }
            .shown()
        };
        assert_eq!(
            shown("neo4j+s://me:p@ss/word@host:7687/x?password=p"),
            "neo4j+s://host:7687"
        );
        assert_eq!(shown("me:secret@host"), "bolt://host");
    }
}

//! The public items of `neo4j`.

use std::fmt::Debug;
use std::rc::Rc;
use std::time::{Instant, SystemTime};

use neo4j::{Address, Mirror, RepoState, Server, ServerError, ServerGraph, Stamp, Table};
use serde_json::Value;

use crate::checks::{any, implements, unit_variants, variant_fields};

fn address_type<'a>() {
    implements!(Address<'static>: Copy, Send, Sync);
    let _ = Address {
        uri: any::<&'a str>(),
        user: any::<&'a str>(),
        password: any::<&'a str>(),
        database: any::<Option<&'a str>>(),
    };
    let _: fn(&Address<'a>) -> String = Address::shown;
}

fn mirror_type<'a>() {
    let _: fn(
        &Mirror<'a>,
        &graph::sqlite::SqliteCodeGraph,
        &dyn Fn(usize, usize),
    ) -> Result<(), ServerError> = Mirror::send_code;
    let _: fn(
        &'a Server,
        &'a str,
        &RepoState,
        &'static str,
        &str,
        bool,
    ) -> Result<Mirror<'a>, ServerError> = Mirror::begin;
    let _: fn(&Mirror<'a>) -> Result<(), ServerError> = Mirror::distrust;
    let _: fn(Mirror<'a>, &Stamp) -> Result<(), ServerError> = Mirror::commit;
    let _: fn(
        &Mirror<'a>,
        &dyn graph::PlanGraph,
        &dyn graph::CodeGraph,
    ) -> Result<(), ServerError> = Mirror::send_plans;
}

fn repo_state_type() {
    implements!(RepoState: Clone, Debug, Default, Eq, Send, Sync);
    let _: fn(&RepoState) -> bool = RepoState::exists;
    let _: fn(&RepoState) -> Option<&str> = RepoState::owner;
    let _: fn(&RepoState) -> bool = RepoState::has_our_schema;
    let _: fn(&RepoState, &str) -> Option<Stamp> = RepoState::last_stamp;
    let _: fn(&RepoState, &str) -> Option<Stamp> = RepoState::stamp;
}

fn server_type() {
    implements!(Server: Send, Debug);
    let _: fn(&Server, &str) -> Result<RepoState, ServerError> = Server::repo;
    let _: fn(&Server) -> Result<Vec<String>, ServerError> = Server::repo_names;
    let _: fn(Address<'_>) -> Result<Server, ServerError> = Server::new;
    let _: fn(&Server, Option<Instant>) = Server::set_deadline;
    let _: fn(&Server, &str, Value) -> Result<usize, ServerError> = Server::write;
    let _: fn(&Server, &str, Value, usize, usize) -> Result<Table, ServerError> = Server::table;
}

fn server_error_type() {
    implements!(ServerError: Clone, std::error::Error, From<graph::StoreError>, Send, Sync);
    unit_variants!(ServerError: Silent, Refused);
    let _: fn(String) -> ServerError = ServerError::Unreachable;
    let _: fn(String) -> ServerError = ServerError::Owned;
    variant_fields!(ServerError::Rejected {
        code: String,
        message: String
    });
    let _: fn(String) -> ServerError = ServerError::Other;
}

fn server_graph_type() {
    implements!(ServerGraph: Clone, Debug);
    let _: fn(Rc<Server>, &str) -> ServerGraph = ServerGraph::new;
}

fn stamp_type(it: Stamp) {
    implements!(Stamp: Clone, Debug, Eq, Send, Sync);
    let _: String = it.head;
    let _: String = it.fingerprint;
    let _: u64 = it.generation;
    let _: Option<String> = it.git_sha;
    let _: SystemTime = it.indexed_at;
    let _: fn(&graph::sqlite::Revision) -> Stamp = Stamp::of;
}

fn table_type(it: Table) {
    implements!(Table: Debug, Default, Send, Sync);
    let _: Vec<String> = it.columns;
    let _: Vec<Vec<Value>> = it.rows;
    let _: bool = it.truncated;
}

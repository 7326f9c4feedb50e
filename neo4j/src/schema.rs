//! Labels, constraints and indexes. `docs/neo4j.md` describes them for users.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use graph::{EdgeKind, NodeId};
use serde_json::json;

use crate::server::{Result, Server, ServerError};

/// Part of every fingerprint and digest, so that a change to what is sent sends everything again.
pub(crate) const VERSION: u32 = 1;

const LABELS: [&str; 8] = [
    "File",
    "Symbol",
    "Plan",
    "PlanSection",
    "WorkItem",
    "Bug",
    "Doc",
    "Asset",
];
const NODE_INDEXES: [(&str, &[&str]); 10] = [
    ("File", &["repo"]),
    ("Symbol", &["repo", "name"]),
    ("UnresolvedCalls", &["repo", "name"]),
    ("Plan", &["repo"]),
    ("PlanSection", &["repo"]),
    ("Doc", &["repo"]),
    ("Asset", &["repo"]),
    ("WorkItem", &["repo", "plan"]),
    ("WorkItem", &["owner"]),
    ("Bug", &["owner"]),
];
/// The relationships of the code class, as alternatives in a pattern.
pub(crate) static CODE_TYPES: LazyLock<String> = LazyLock::new(|| any_type_of(EdgeKind::ALL));
/// The relationships of the plan class. Each has the `uid` of the node that owns it.
pub(crate) const PLAN_TYPES: [&str; 9] = [
    "HAS_SECTION",
    "HAS_ITEM",
    "HAS_BUG",
    "DEPENDS_ON",
    "SUPERSEDES",
    "RESOLVES",
    "HINT_NEEDS",
    "MENTIONS_CODE",
    "DOCUMENTS",
];

/// A node's id, made unique among repositories. The length keeps two pairs from spelling alike.
pub(crate) fn uid(repo: &str, id: impl std::fmt::Display) -> String {
    format!("{}:{repo}/{id}", repo.len())
}

pub(crate) fn label_of(node: &NodeId) -> &'static str {
    if node.is_file() { "File" } else { "Symbol" }
}

/// The relationship type of an edge of this `kind`, such as `CALLS`.
pub(crate) fn type_of(kind: EdgeKind) -> String {
    kind.name().to_uppercase()
}

/// The part of a pattern that matches each of `kinds`, such as `CALLS|IMPORTS`.
pub(crate) fn any_type_of(kinds: &[EdgeKind]) -> String {
    let types: Vec<_> = kinds.iter().copied().map(type_of).collect();
    types.join("|")
}

/// Times are stored as nanoseconds since 1970.
pub(crate) fn nanos(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH)
        .map_or(0, |age| i64::try_from(age.as_nanos()).unwrap_or(i64::MAX))
}

pub(crate) fn time(nanos: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_nanos(nanos)
}

/// Makes the constraints and indexes that the server lacks.
pub(crate) fn ensure(server: &Server) -> Result<()> {
    let unique = LABELS
        .iter()
        .map(|label| (*label, "uid"))
        .chain([("Repo", "name")]);
    let constraints = unique.map(|(label, property)| {
        (
            "CONSTRAINT",
            format!("{label}_{property}"),
            format!("(n:{label}) REQUIRE n.{property} IS UNIQUE"),
        )
    });
    let on_nodes = NODE_INDEXES.iter().map(|(label, properties)| {
        (
            "INDEX",
            format!("{label}_{}", properties.join("_")),
            format!("(n:{label}) ON (n.{})", properties.join(", n.")),
        )
    });
    let owned = PLAN_TYPES.iter().chain(&["IMPLEMENTS"]);
    let on_edges = owned.map(|kind| {
        (
            "INDEX",
            format!("{kind}_owner"),
            format!("()-[e:{kind}]-() ON (e.owner)"),
        )
    });

    let existing: Vec<String> = server.read(
        "SHOW INDEXES YIELD name, state WHERE state = 'ONLINE' RETURN name AS row",
        json!({}),
    )?;
    let mut all: Vec<_> = constraints.chain(on_nodes).chain(on_edges).collect();
    all.retain(|(_, name, _)| !existing.contains(&format!("intel_{name}")));
    for (kind, name, definition) in &all {
        let statement = format!("CREATE {kind} intel_{name} IF NOT EXISTS FOR {definition}");
        let mut attempts = (0..5).map(|_| server.write(&statement, json!({})));
        // Another client may be making the same one.
        let is_a_race = |outcome: &Result<usize>| matches!(outcome, Err(ServerError::Rejected { code, .. }) if code.contains("Schema") || code.contains("Transient"));
        attempts
            .find(|outcome| !is_a_race(outcome))
            .unwrap_or_else(|| server.write(&statement, json!({})))?;
    }
    if !all.is_empty() {
        server.write("CALL db.awaitIndexes()", json!({}))?;
    }
    Ok(())
}

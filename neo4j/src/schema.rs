//! Labels, constraints and indexes. `docs/neo4j.md` describes them for users.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use graph::{EdgeKind, NodeId};
use serde_json::json;

use crate::server::{Result, Server, ServerError};

/// This is part of every fingerprint and digest, so that a change to what is sent sends everything again.
pub(crate) const VERSION: u32 = 1;

/// The most bytes of text that a key of Neo4j's indexes holds.
const LONGEST_KEY: usize = 8164;

const LABELS: [&str; 9] = [
    "File",
    "ProjectFile",
    "Symbol",
    "Plan",
    "PlanSection",
    "WorkItem",
    "Bug",
    "Doc",
    "Asset",
];
const NODE_INDEXES: [(&str, &[&str]); 11] = [
    ("File", &["repo"]),
    ("ProjectFile", &["repo"]),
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
/// The kinds of edge that a file may own though they start in another.
pub(crate) const FOREIGN_KINDS: [EdgeKind; 2] = [EdgeKind::Implements, EdgeKind::Overrides];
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
    let uid = format!("{}:{repo}/{id}", repo.len());
    if uid.len() <= LONGEST_KEY {
        return uid;
    }
    // No other uid starts with this sign.
    format!("#{:032x}", xxhash_rust::xxh3::xxh3_128(uid.as_bytes()))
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

/// A constraint or an index.
struct Definition {
    name: String,
    /// The statement that makes it.
    statement: String,
}

impl Definition {
    fn new(kind: &str, name: &str, subject: &str) -> Self {
        let name = format!("intel_{name}");
        let statement = format!("CREATE {kind} {name} IF NOT EXISTS FOR {subject}");
        Self { name, statement }
    }

    fn unique(label: &str, property: &str) -> Self {
        let subject = format!("(n:{label}) REQUIRE n.{property} IS UNIQUE");
        Self::new("CONSTRAINT", &format!("{label}_{property}"), &subject)
    }

    fn node_index(label: &str, properties: &[&str]) -> Self {
        let name = format!("{label}_{}", properties.join("_"));
        let subject = format!("(n:{label}) ON (n.{})", properties.join(", n."));
        Self::new("INDEX", &name, &subject)
    }

    fn owner_index(relationship: &str) -> Self {
        let subject = format!("()-[e:{relationship}]-() ON (e.owner)");
        Self::new("INDEX", &format!("{relationship}_owner"), &subject)
    }
}

fn definitions() -> Vec<Definition> {
    let mut all = Vec::new();
    for label in LABELS {
        all.push(Definition::unique(label, "uid"));
    }
    all.push(Definition::unique("Repo", "name"));
    for (label, properties) in NODE_INDEXES {
        all.push(Definition::node_index(label, properties));
    }
    for relationship in PLAN_TYPES {
        all.push(Definition::owner_index(relationship));
    }
    for kind in FOREIGN_KINDS {
        all.push(Definition::owner_index(&type_of(kind)));
    }
    all
}

/// Makes the constraints and indexes that the server lacks.
pub(crate) fn ensure(server: &Server) -> Result<()> {
    let existing: Vec<String> = server.read(
        "SHOW INDEXES YIELD name, state WHERE state = 'ONLINE' RETURN name AS row",
        json!({}),
    )?;
    let mut missing = definitions();
    missing.retain(|definition| !existing.contains(&definition.name));
    for definition in &missing {
        create(server, definition)?;
    }
    if !missing.is_empty() {
        server.write("CALL db.awaitIndexes()", json!({}))?;
    }
    Ok(())
}

/// Tries again if another client seems to be making the same one.
fn create(server: &Server, definition: &Definition) -> Result<()> {
    const RETRIES: usize = 5;
    let is_race = |code: &str| code.contains("Schema") || code.contains("Transient");
    let mut retries = 0;
    loop {
        match server.write(&definition.statement, json!({})) {
            Ok(_) => return Ok(()),
            Err(ServerError::Rejected { code, .. }) if is_race(&code) && retries < RETRIES => {
                retries += 1;
            }
            Err(error) => return Err(error),
        }
    }
}

//! The `Repo` node: who owns a name, and which state of each class the server holds.

use std::time::SystemTime;

use graph::sqlite::Revision;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::schema::{self, VERSION};
use crate::server::{Result, Server};

/// Which state of one class the server holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// The digest of the content.
    pub head: String,
    /// A hash of all else that decides what is stored: the extractor, the schema and the refresh.
    pub fingerprint: String,
    /// The owner's count of refreshes.
    pub generation: u64,
    /// The commit that the owner had checked out.
    pub git_sha: Option<String>,
    /// When the owner last refreshed.
    pub indexed_at: SystemTime,
}

impl Stamp {
    /// The stamp of a server that mirrors `local`.
    pub fn of(local: &Revision) -> Self {
        let details = format!(
            "{VERSION} {} {} {}",
            local.extractor,
            local.basis,
            schema::nanos(local.indexed_at)
        );
        Self {
            head: local.head.clone(),
            fingerprint: format!("{:016x}", xxh3_64(details.as_bytes())),
            generation: local.generation,
            git_sha: local.git_sha.clone(),
            indexed_at: local.indexed_at,
        }
    }

    pub(crate) fn properties(&self, class: &str) -> Map<String, Value> {
        let values = [
            ("head", json!(self.head)),
            ("fingerprint", json!(self.fingerprint)),
            ("generation", json!(self.generation)),
            ("git_sha", json!(self.git_sha)),
            ("indexed_at", json!(schema::nanos(self.indexed_at))),
            ("writer", Value::Null),
        ];
        values
            .into_iter()
            .map(|(name, value)| (format!("{class}_{name}"), value))
            .collect()
    }
}

/// One repository's node, as it was when it was read. Any write to a class changes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RepoState(Map<String, Value>);

impl RepoState {
    /// Whether the server has the repository at all.
    pub fn exists(&self) -> bool {
        !self.0.is_empty()
    }

    /// The host and path of the checkout that writes it.
    pub fn owner(&self) -> Option<&str> {
        self.0.get("owner")?.as_str()
    }

    /// Whether it was written in the schema that this version reads.
    pub fn has_our_schema(&self) -> bool {
        self.0.get("schema") == Some(&json!(VERSION))
    }

    /// The last state of `class` that was written whole, even if another is being written over it.
    pub fn last_stamp(&self, class: &str) -> Option<Stamp> {
        let get = |name: &str| self.0.get(&format!("{class}_{name}"));
        let text = |name| get(name).and_then(Value::as_str).map(str::to_owned);
        Some(Stamp {
            head: text("head")?,
            fingerprint: text("fingerprint").unwrap_or_default(),
            generation: get("generation")?.as_u64()?,
            git_sha: text("git_sha"),
            indexed_at: schema::time(get("indexed_at")?.as_u64()?),
        })
    }

    /// The state of `class`, unless a write has begun and not ended.
    pub fn stamp(&self, class: &str) -> Option<Stamp> {
        let is_being_written = self.0.contains_key(&format!("{class}_writer"));
        if is_being_written {
            return None;
        }
        self.last_stamp(class)
    }
}

impl Server {
    /// The state of the repository `name`.
    pub fn repo(&self, name: &str) -> Result<RepoState> {
        let mut found = self.read(
            "MATCH (r:Repo {name: $name}) RETURN properties(r) AS row",
            json!({"name": name}),
        )?;
        Ok(RepoState(found.pop().unwrap_or_default()))
    }

    /// The names of all repositories, sorted.
    pub fn repo_names(&self) -> Result<Vec<String>> {
        self.read(
            "MATCH (r:Repo) RETURN r.name AS row ORDER BY row",
            json!({}),
        )
    }
}

//! The `Repo` node: who owns a name, and which state of each class the server holds.

use std::time::SystemTime;

use graph::sqlite::{Revision, SqliteCodeGraph};
use serde::Deserialize;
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

/// The owner of a published repository. That of a checkout has a colon in it.
pub const PUBLISHED: &str = "published";

/// One repository's node, as it was when it was read. Any write to a class changes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct RepoState(Map<String, Value>);

impl RepoState {
    /// Whether the server has the repository at all.
    pub fn exists(&self) -> bool {
        !self.0.is_empty()
    }

    pub(crate) fn property(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.property(name)?.as_str()
    }

    /// What was written with the code's stamp under `name`. An older version that writes the code
    /// leaves the summary behind, which then no longer counts.
    fn summary(&self, name: &str) -> Option<&Value> {
        if self.property("code_summary_of")? != self.property("code_fingerprint")? {
            return None;
        }
        self.property(name)
    }

    /// The fingerprint of the extractor that sent the code. `None` if that was a version which sends
    /// neither project files nor the digests of texts.
    pub fn code_sender(&self) -> Option<&str> {
        self.summary("code_sender")?.as_str()
    }

    pub(crate) fn boundary(&self) -> Option<&str> {
        self.summary("code_boundary")?.as_str()
    }

    /// The project files that links rest on, and that were not sent because they are hidden.
    pub fn withheld_files(&self) -> Vec<&str> {
        let paths = self.summary("code_withheld").and_then(Value::as_array);
        paths
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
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

/// What the `Repo` node says of a code graph besides its stamp. It is written with that stamp, by a
/// checkout and by a publisher alike, and read through `RepoState::summary`.
pub(crate) fn code_summary(local: &SqliteCodeGraph) -> Result<Map<String, Value>> {
    let mut summary = Map::new();
    for (name, value) in [
        ("code_sender", json!(local.0.revision().extractor)),
        ("code_withheld", json!(local.withheld_project_files()?)),
    ] {
        summary.insert(name.to_owned(), value);
    }
    Ok(summary)
}

impl Server {
    /// Makes the constraints and indexes, unless `found` shows that this version has written here.
    pub(crate) fn prepare(&self, found: &RepoState) -> Result<()> {
        if found.has_our_schema() && found.code_sender().is_some() {
            return Ok(());
        }
        schema::ensure(self)
    }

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

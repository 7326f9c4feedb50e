//! The settings of one repository, from four layers: flags beat the environment, which beats the
//! project's `intel.toml`, which beats the user's `config.toml`.

mod error;
mod inputs;
mod keys;
mod layers;
mod models;
mod path_filter;
mod registry;
mod root;
mod server;
mod value;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use staleness::Class;

pub use error::SettingsError;
pub use inputs::{Environment, Flags};
pub use models::{DEFAULT_EMBEDDING_MODEL, ModelSettings, Temperature};
pub use path_filter::{Globs, PathFilter};
pub use registry::{add_repo, is_repo_name, remove_repo};
pub use server::{Secret, ServerSettings};
pub use value::parse_duration;

/// The name of the project's settings file, in the root.
pub const PROJECT_FILE: &str = "intel.toml";

/// Everything that can be set, with the layers applied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The folder that is indexed: absolute, with links resolved.
    pub root: PathBuf,
    /// This repository's name.
    pub name: String,
    /// Where state is kept, if not in the usual place.
    pub state_dir: Option<PathBuf>,
    /// How long a stale class is served before a query refreshes it.
    pub freshness_ttl: Duration,
    /// Exceptions to `freshness_ttl`.
    pub class_ttls: BTreeMap<Class, Duration>,
    /// One deadline for all of a query's waiting.
    pub timeout: Duration,
    /// How long a query's own work may take, heals and waiting aside.
    pub work_timeout: Duration,
    /// Whether the timeout was given as a flag, so that it bounds even a model's answer.
    pub timeout_is_firm: bool,
    /// Whether the timeout holds even when there is nothing to serve yet.
    pub bounds_first_build: bool,
    /// Whether a query may start a detached refresh.
    pub background: bool,
    /// The age in days past which a result that can age is flagged. Zero turns that off.
    pub stale_threshold_days: u64,
    /// Where the graph is kept.
    pub backend: Backend,
    /// The server, for the `neo4j` back end.
    pub neo4j: ServerSettings,
    /// The model behind the `embedding` class.
    pub embedding: ModelSettings,
    /// The model that writes answers for `ask`.
    pub ask: ModelSettings,
    /// How long that model may take.
    pub ask_timeout: Duration,
    /// How freely that model writes, if that is not left to its server.
    pub ask_temperature: Option<Temperature>,
    /// The most tokens that it may write, if that is not left to its server.
    pub ask_max_tokens: Option<u64>,
    /// What the embedding model is given before a question, if not what its files say.
    pub query_prefix: Option<String>,
    /// The same before each text that is searched.
    pub document_prefix: Option<String>,
    /// The bearer token that `serve` asks for.
    pub serve_token: Option<Secret>,
    /// The user's list of repositories, by name.
    pub repos: BTreeMap<String, PathBuf>,
    /// False for a repository that is only on the server. `root` then means nothing.
    pub has_checkout: bool,
    /// If not empty, only paths that match one of these globs are indexed.
    pub include: Vec<String>,
    /// Paths that match one of these globs are not indexed.
    pub exclude: Vec<String>,
    /// Larger files are skipped.
    pub max_file_size: u64,
    /// Folders that hold plans, besides those found by convention.
    pub plan_dirs: Vec<String>,
    /// Whether a section's package is written into its plan's folder.
    pub packages_beside_plans: bool,
    /// Globs of pages that record the past, and so can't go stale.
    pub archival_pages: Vec<String>,
    /// Globs of generated files, whose commits say nothing about a page.
    pub generated_targets: Vec<String>,
    /// What was wrong with the environment, and not applied. These go to stderr.
    #[serde(skip)]
    pub environment_warnings: Vec<String>,
    /// Keys in settings files that were not applied. These go into the answer.
    #[serde(skip)]
    pub file_warnings: Vec<String>,
}

/// Where the graph is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Backend {
    /// In files under the state folder.
    Sqlite,
    /// In those files, and mirrored to a Neo4j server, which answers the queries.
    Neo4j,
}

impl Backend {
    /// The name used in settings and answers.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sqlite => "sqlite",
            Self::Neo4j => "neo4j",
        }
    }
}

impl Settings {
    /// The defaults for the repository at `root`, which must be absolute.
    pub fn defaults(root: PathBuf) -> Self {
        let name = root.file_name().unwrap_or("root".as_ref());
        Self {
            name: name.to_string_lossy().into_owned(),
            root,
            state_dir: None,
            freshness_ttl: Duration::ZERO,
            class_ttls: BTreeMap::new(),
            timeout: Duration::from_secs(5),
            work_timeout: Duration::from_secs(120),
            timeout_is_firm: false,
            bounds_first_build: false,
            background: true,
            stale_threshold_days: 30,
            backend: Backend::Sqlite,
            neo4j: ServerSettings::default(),
            embedding: ModelSettings::default(),
            ask: ModelSettings::default(),
            ask_timeout: models::DEFAULT_ASK_TIMEOUT,
            ask_temperature: None,
            ask_max_tokens: None,
            query_prefix: None,
            document_prefix: None,
            serve_token: None,
            repos: BTreeMap::new(),
            has_checkout: true,
            include: Vec::new(),
            exclude: Vec::new(),
            max_file_size: 2 << 20,
            plan_dirs: Vec::new(),
            packages_beside_plans: false,
            archival_pages: Vec::new(),
            generated_targets: Vec::new(),
            environment_warnings: Vec::new(),
            file_warnings: Vec::new(),
        }
    }

    /// The TTL of `class`.
    pub fn ttl(&self, class: Class) -> Duration {
        *self.class_ttls.get(&class).unwrap_or(&self.freshness_ttl)
    }

    /// The age rule: what can age is stale at `now` if it was indexed strictly before this time.
    pub fn aged_before(&self, now: SystemTime) -> Option<SystemTime> {
        let threshold = Duration::from_secs(self.stale_threshold_days.saturating_mul(24 * 3600));
        if threshold.is_zero() {
            return None;
        }
        now.checked_sub(threshold)
    }

    /// Sets the TTL of every class.
    pub fn set_ttl(&mut self, ttl: Duration) {
        self.freshness_ttl = ttl;
        self.class_ttls.clear();
    }
}

#[cfg(test)]
mod tests;

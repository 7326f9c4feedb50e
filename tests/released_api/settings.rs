//! The public items of `settings`.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use settings::{
    Backend, DEFAULT_EMBEDDING_MODEL, Environment, Flags, Globs, ModelSettings, PROJECT_FILE,
    PathFilter, Secret, ServerSettings, Settings, SettingsError, add_repo, is_repo_name,
    parse_duration, remove_repo,
};

use crate::checks::{any, implements, unit_variants, variant_fields};

fn functions_and_constants() {
    let _: &str = DEFAULT_EMBEDDING_MODEL;
    let _: &str = PROJECT_FILE;
    let _: fn(&Path, &str, &str) -> Result<(), SettingsError> = add_repo;
    let _: fn(&str) -> bool = is_repo_name;
    let _: fn(&str) -> Result<Duration, String> = parse_duration;
    let _: fn(&Path, &str) -> Result<(), SettingsError> = remove_repo;
}

fn backend_type() {
    implements!(Backend: Copy, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    unit_variants!(Backend: Sqlite, Neo4j);
    let _: fn(Backend) -> &'static str = Backend::name;
}

fn environment_type() {
    implements!(Environment: Clone, Debug, Default, Send, Sync);
    let _ = Environment {
        current_dir: any::<PathBuf>(),
        home: any::<Option<PathBuf>>(),
        user_file: any::<Option<PathBuf>>(),
        variables: any::<BTreeMap<String, String>>(),
    };
    let _: fn() -> Environment = Environment::of_process;
}

fn flags_type() {
    implements!(Flags: Clone, Debug, Default, Send, Sync);
    let _ = Flags {
        root: any::<Option<PathBuf>>(),
        state_dir: any::<Option<PathBuf>>(),
        ttl: any::<Option<Duration>>(),
        timeout: any::<Option<Duration>>(),
    };
}

fn globs_type() {
    implements!(Globs: Clone, Debug, Send, Sync);
    let _: fn(&Globs, &str) -> bool = Globs::matches;
}

fn call_globs_new(patterns: &[impl AsRef<str>]) -> Result<Globs, String> {
    Globs::new(patterns)
}

fn model_settings_type(it: ModelSettings) {
    implements!(ModelSettings: Clone, Debug, Default, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Option<String> = it.model;
    let _: Option<Secret> = it.endpoint;
    let _: Option<Secret> = it.api_key;
}

fn path_filter_type() {
    implements!(PathFilter: Clone, Debug, Send, Sync);
    let _: fn(&Settings) -> Result<PathFilter, String> = PathFilter::new;
    let _: fn(&PathFilter, &str) -> bool = PathFilter::excludes;
    let _: fn(&PathFilter, &str) -> bool = PathFilter::admits;
}

fn secret_type() {
    implements!(Secret: Clone, Default, Eq, Serialize, DeserializeOwned, Debug, Send, Sync);
    let _: fn(&str) -> Secret = Secret::new;
    let _: fn(&Secret) -> &str = Secret::reveal;
}

fn server_settings_type(it: ServerSettings) {
    implements!(ServerSettings: Clone, Debug, Eq, Serialize, DeserializeOwned, Default, Send, Sync);
    let _: Option<Secret> = it.uri;
    let _: String = it.user;
    let _: Secret = it.password;
    let _: Option<String> = it.database;
}

fn settings_type(it: Settings) {
    implements!(Settings: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: PathBuf = it.root;
    let _: String = it.name;
    let _: Option<PathBuf> = it.state_dir;
    let _: Duration = it.freshness_ttl;
    let _: BTreeMap<staleness::Class, Duration> = it.class_ttls;
    let _: Duration = it.timeout;
    let _: bool = it.timeout_is_firm;
    let _: bool = it.bounds_first_build;
    let _: bool = it.background;
    let _: u64 = it.stale_threshold_days;
    let _: Backend = it.backend;
    let _: ServerSettings = it.neo4j;
    let _: ModelSettings = it.embedding;
    let _: ModelSettings = it.ask;
    let _: Duration = it.ask_timeout;
    let _: Option<Secret> = it.serve_token;
    let _: BTreeMap<String, PathBuf> = it.repos;
    let _: bool = it.has_checkout;
    let _: Vec<String> = it.include;
    let _: Vec<String> = it.exclude;
    let _: u64 = it.max_file_size;
    let _: Vec<String> = it.plan_dirs;
    let _: bool = it.packages_beside_plans;
    let _: Vec<String> = it.archival_pages;
    let _: Vec<String> = it.generated_targets;
    let _: Vec<String> = it.environment_warnings;
    let _: Vec<String> = it.file_warnings;
    let _: fn(&Flags, &Environment) -> Result<Settings, SettingsError> = Settings::load;
    let _: fn(&Flags, &Environment) -> Result<Settings, SettingsError> = Settings::load_anywhere;
    let _: fn(PathBuf) -> Settings = Settings::defaults;
    let _: fn(&Settings, staleness::Class) -> Duration = Settings::ttl;
    let _: fn(&Settings, SystemTime) -> Option<SystemTime> = Settings::aged_before;
    let _: fn(&mut Settings, Duration) = Settings::set_ttl;
}

fn settings_error_type() {
    implements!(SettingsError: std::error::Error, Send, Sync);
    variant_fields!(SettingsError::BadRoot {
        path: PathBuf,
        cause: String
    });
    variant_fields!(SettingsError::BroadRoot { path: PathBuf });
    variant_fields!(SettingsError::Unreadable {
        file: PathBuf,
        cause: String
    });
    variant_fields!(SettingsError::Unwritable {
        file: PathBuf,
        cause: String
    });
    variant_fields!(SettingsError::Invalid {
        file: PathBuf,
        line: usize,
        problem: String
    });
    let _: fn(&SettingsError) -> &'static str = SettingsError::hint;
}

//! What the settings take from the command line and from the process.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

/// The settings that have a flag.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// `--root`
    pub root: Option<PathBuf>,
    /// `--state-dir`
    pub state_dir: Option<PathBuf>,
    /// `--ttl`
    pub ttl: Option<Duration>,
    /// `--timeout`
    pub timeout: Option<Duration>,
}

/// What the settings take from the process.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// The folder that relative flags start from, and the root is looked for from.
    pub current_dir: PathBuf,
    /// The user's home folder.
    pub home: Option<PathBuf>,
    /// The user's settings file, which need not exist.
    pub user_file: Option<PathBuf>,
    /// The environment variables.
    pub variables: BTreeMap<String, String>,
}

impl Environment {
    /// The environment of this process.
    pub fn of_process() -> Self {
        let text = |raw: std::ffi::OsString| raw.to_string_lossy().into_owned();
        let variables = std::env::vars_os().map(|(name, value)| (text(name), text(value)));
        Self {
            current_dir: std::env::current_dir().unwrap_or_else(|_| ".".into()),
            home: dirs::home_dir(),
            user_file: dirs::config_dir().map(|folder| folder.join("intel-query/config.toml")),
            variables: variables.collect(),
        }
    }
}

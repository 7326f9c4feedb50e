//! How to reach the Neo4j server.

use serde::{Deserialize, Serialize};

/// Text that must appear in no log or message.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// Wraps `text`.
    pub fn new(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// The text, for the one place that needs it.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Secret")
    }
}

/// The `neo4j` settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerSettings {
    /// The address. People put passwords in these.
    pub uri: Option<Secret>,
    /// The user.
    pub user: String,
    /// The password.
    pub password: Secret,
    /// The database, if not the server's default.
    pub database: Option<String>,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            uri: None,
            user: "neo4j".to_owned(),
            password: Secret::default(),
            database: None,
        }
    }
}

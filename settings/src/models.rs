//! Which models to use, and where they are.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Secret;

/// The `embedding` or `ask` settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelSettings {
    /// The model's name. For embeddings in process, also a folder's absolute path.
    pub model: Option<String>,
    /// An OpenAI-compatible server. Without one, nothing leaves the machine.
    pub endpoint: Option<Secret>,
    /// The server's bearer token.
    pub api_key: Option<Secret>,
}

/// A model's temperature, from 0 to 2.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Temperature(f64);

// It is never NaN.
impl Eq for Temperature {}

impl Temperature {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(value) if (0.0..=2.0).contains(&value) => Ok(Self(value)),
            _ => Err(format!("`{text}` is not a number from 0 to 2")),
        }
    }

    /// The number.
    pub fn value(self) -> f64 {
        self.0
    }
}

/// The embedding model if none is set.
pub const DEFAULT_EMBEDDING_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

pub(crate) const DEFAULT_ASK_TIMEOUT: Duration = Duration::from_secs(120);

impl ModelSettings {
    pub(crate) fn set_model(&mut self, name: &str) -> Result<(), String> {
        if name.starts_with('.') {
            return Err("give a folder as an absolute path".to_owned());
        }
        if let Some(rest) = name.strip_prefix("~/")
            && let Some(home) = dirs::home_dir()
        {
            self.model = Some(home.join(rest).display().to_string());
        } else {
            self.model = Some(name.to_owned());
        }
        Ok(())
    }

    pub(crate) fn set_endpoint(&mut self, url: &str) -> Result<(), String> {
        let host = url.strip_prefix("http://").or(url.strip_prefix("https://"));
        if host.is_none_or(|host| host.is_empty() || host.contains(char::is_whitespace)) {
            return Err("give an address such as \"http://localhost:11434/v1\"".to_owned());
        }
        self.endpoint = Some(Secret::new(url));
        Ok(())
    }
}

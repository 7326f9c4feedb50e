//! Why there is no answer.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unavailable {
    /// The cause.
    pub reason: String,
    /// The next step.
    pub hint: String,
    /// Whether the request itself was at fault.
    #[serde(skip)]
    pub is_usage_error: bool,
}

impl Unavailable {
    /// A sound request that can't be answered now.
    pub fn new(reason: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            hint: hint.into(),
            is_usage_error: false,
        }
    }

    /// A request that is wrong as it stands.
    pub fn usage(reason: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            is_usage_error: true,
            ..Self::new(reason, hint)
        }
    }
}

impl From<settings::SettingsError> for Unavailable {
    fn from(error: settings::SettingsError) -> Self {
        Self::new(error.to_string(), error.hint())
    }
}

impl From<heal::ServerTrouble> for Unavailable {
    fn from(trouble: heal::ServerTrouble) -> Self {
        Self::new(trouble.reason, trouble.hint)
    }
}

impl From<history::HistoryError> for Unavailable {
    fn from(error: history::HistoryError) -> Self {
        Self::new(error.to_string(), error.hint())
    }
}

impl fmt::Display for Unavailable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.reason, self.hint)
    }
}

impl std::error::Error for Unavailable {}

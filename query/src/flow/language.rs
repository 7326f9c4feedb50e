//! The groups of languages whose code can call each other.

use graph::paths::extension;

/// A language, with those that share its library.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    JavaScript,
    Rust,
    Go,
    Java,
    C,
    Other,
}

impl Language {
    /// The language of the file at `path`.
    pub fn of(path: &str) -> Self {
        match extension(path) {
            "py" | "pyi" | "pyw" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Self::JavaScript,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "java" | "kt" => Self::Java,
            _ if matches!(extract::language_name(path), Some("c" | "cpp")) => Self::C,
            _ => Self::Other,
        }
    }
}

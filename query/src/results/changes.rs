//! What a diff changes and breaks, as results.

use graph::SymbolKind;
use schemars::JsonSchema;
use serde::Serialize;

use crate::report::entry;

/// What a diff does to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is new.
    Added,
    /// It is gone.
    Deleted,
    /// Its code stands under another name.
    Renamed,
    /// Its code stands in another file or type.
    Moved,
    /// Its head differs, and perhaps its body.
    Signature,
    /// Only its body, value or decorators differ.
    Body,
    /// Only its comments or layout differ, which affects nothing.
    Cosmetic,
}

impl ChangeKind {
    /// The name used in JSON and text.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Deleted => "deleted",
            Self::Renamed => "renamed",
            Self::Moved => "moved",
            Self::Signature => "signature",
            Self::Body => "body",
            Self::Cosmetic => "cosmetic",
        }
    }
}

/// A symbol that a diff changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// Its id, or the one that it had if it is deleted.
    pub id: String,
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Its file.
    pub path: String,
    /// The line of its name. That of a deleted symbol is in the earlier version.
    pub line: u32,
    /// What the diff does to it.
    pub change: ChangeKind,
    /// The id that it had, if it is renamed or moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

/// A use that worked before a diff and no longer does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Broken {
    /// Its file.
    pub path: String,
    /// Its line.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// The name that is used.
    pub name: String,
    /// The id of the symbol or file that uses it.
    pub user: String,
    /// What happened to the definition that it meant.
    pub why: String,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

entry!(Change, repo);
entry!(Broken, repo);

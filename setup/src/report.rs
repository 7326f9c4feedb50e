//! What `setup` did, or would do.

use schemars::JsonSchema;
use serde::Serialize;

use crate::agent::Agent;

/// What `setup` is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Show what connecting would change, and write nothing.
    Preview,
    /// Connect the agents.
    Write,
    /// Take out what connecting added.
    Remove,
}

/// The files and their changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SetupReport {
    /// What was asked for. Only in a preview are the changes not yet made.
    pub mode: Mode,
    /// The agents that it is about.
    pub agents: Vec<ChosenAgent>,
    /// Their files. A removal lists only those that had something of intel-query.
    pub files: Vec<FileChange>,
    /// What else the user should know. The envelope carries these.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// An agent that was named or found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ChosenAgent {
    /// Its name for `--agent`.
    pub name: Agent,
    /// The path that showed that it is in use, if that is why it was chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_by: Option<String>,
    /// What the user must do in the agent once the files are written. A removal has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_step: Option<String>,
}

/// The change to one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FileChange {
    /// Its path from the root, with links followed.
    pub path: String,
    /// The chosen agents that read it.
    pub agents: Vec<Agent>,
    /// What intel-query has in it.
    pub content: Content,
    /// What happens to it.
    pub action: Action,
    /// The text that is added (`+`) and removed (`-`), under `@@ line N @@`. It has no context,
    /// because the text around it can hold secrets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Why it is kept, and the next step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// What intel-query has in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Content {
    /// The entry of the MCP server.
    Server,
    /// The skill, which is the whole file.
    Skill,
    /// A marked block of instructions.
    Instructions,
}

/// What happens to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// It is made.
    Create,
    /// A part of it changes.
    Update,
    /// It is deleted, because `setup` made all of it.
    Delete,
    /// It is already as it should be.
    Unchanged,
    /// It stays, because the user changed our part or another agent needs it. `note` says which.
    Kept,
}

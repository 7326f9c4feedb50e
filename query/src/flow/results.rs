//! The results of `cfg`, `slice` and `flows`.

use graph::flow::{Branch, StatementKind};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Mark, Matches};

/// What a question about flow found.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "{T}Flow")]
pub struct FlowAnswer<T> {
    /// The results.
    #[serde(flatten)]
    pub matches: Matches<T>,
    /// The limits that were hit, any of which may have left results out.
    pub limits: Vec<String>,
    /// With `--format`: the whole graph, for Graphviz or Mermaid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
}

/// A statement, with its text as it was analysed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Step {
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// The text of its first line. In `cfg`, only its own part of that.
    pub code: String,
    /// The id of the symbol or file that it is in.
    pub function: String,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// A node of a control-flow graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ControlNode {
    /// Its number in this answer.
    pub id: u32,
    /// What it is.
    pub kind: StatementKind,
    /// Its place.
    #[serde(flatten)]
    pub step: Step,
    /// What may run next.
    pub successors: Vec<Successor>,
    /// The nodes that decide whether it runs.
    pub controlled_by: Vec<u32>,
    /// The definitions that reach the variables that it uses.
    pub definitions: Vec<Reaching>,
}

/// An edge of a control-flow graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Successor {
    /// The node that it leads to.
    pub id: u32,
    /// When it is taken.
    pub when: Branch,
}

/// A definition that reaches a use.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Reaching {
    /// The variable.
    pub variable: String,
    /// The node that defines it.
    pub id: u32,
    /// That node's line.
    pub line: u32,
}

/// One way from a call of the source to a call of the sink: the shortest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Flow {
    /// The line of the source's call.
    pub line: u32,
    /// Its file. It is stale if any step is.
    #[serde(flatten)]
    pub mark: Mark,
    /// Each line on the way, from the source to the sink.
    pub steps: Vec<Step>,
}

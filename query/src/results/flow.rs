//! What the results of `cfg`, `slice` and `flows` share.

use schemars::JsonSchema;
use serde::Serialize;

use super::mark::Mark;
use crate::page::Matches;
use crate::report::{Extent, Join, Tag, entry};
use crate::text::{BOLD, Writer};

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

entry!(Step, mark.repo);

impl Step {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        out.stale_tag(self.mark.stale)
            .place(&self.mark.path, self.line)
            .line(&format!("  {}", self.code));
    }
}

impl<T> FlowAnswer<T> {
    /// Writes what follows the results.
    pub(crate) fn write_end(&self, out: &mut Writer<'_>) {
        out.matches_end(&self.matches);
        for limit in &self.limits {
            out.put(BOLD, "Limit: ").line(limit);
        }
    }
}

impl<T: Tag> Tag for FlowAnswer<T> {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
    }
}

impl<T: Tag> Join for FlowAnswer<T> {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.limits.extend(other.limits);
    }

    fn extent(&self) -> Extent {
        self.matches.extent()
    }
}

//! What the results of `cfg`, `slice` and `flows` share.

use schemars::JsonSchema;
use serde::Serialize;

use super::mark::Mark;
use crate::page::{Matches, Pager};
use crate::report::{Join, Tag, entry};
use crate::text::{BOLD, DIM, PLAIN, Writer};

/// The most places that could not be followed that the text form lists.
const UNRESOLVED_SHOWN: usize = 10;

/// What a question about flow found.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "{T}Flow")]
pub struct FlowAnswer<T> {
    /// The results.
    #[serde(flatten)]
    pub matches: Matches<T>,
    /// The limits that were hit, any of which may have left results out.
    pub limits: Vec<String>,
    /// The places where a value may go on, or come from, unseen. Paged like the results.
    pub unresolved: Vec<UnfollowedPlace>,
    /// How many such places there are.
    pub unresolved_count: usize,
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

/// Why a value could not be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UnfollowedReason {
    /// The call picks a field or the code to run only when the program runs.
    Reflection,
    /// The callee is the repository's, but has no flow graph and no known implementation.
    NoBody,
    /// A function is called through a variable, or is handed to other code.
    FunctionValue,
    /// The call is tied to nothing, and the repository has something of that name.
    UnknownCallee,
    /// The property's getter or setter calls something.
    Accessor,
    /// The value is put into an object that a call returned, and that other code may have too.
    SharedObject,
    /// The value is thrown out of its function.
    Exception,
}

impl UnfollowedReason {
    fn in_words(self) -> &'static str {
        match self {
            Self::Reflection => "reflection",
            Self::NoBody => "no body to follow",
            Self::FunctionValue => "a function as a value",
            Self::UnknownCallee => "unknown callee",
            Self::Accessor => "a property",
            Self::SharedObject => "a shared object",
            Self::Exception => "thrown to a caller",
        }
    }
}

/// A place where a value may go on, or come from, in a way that is not modelled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnfollowedPlace {
    /// The name that is called or used there, if there is one.
    pub name: String,
    /// Why the value could not be followed.
    pub reason: UnfollowedReason,
    /// Its line.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// The id of the symbol or file that it is in.
    pub function: String,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

entry!(UnfollowedPlace, mark.repo);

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
        if !self.unresolved.is_empty() {
            self.write_unresolved(out);
        }
    }

    fn write_unresolved(&self, out: &mut Writer<'_>) {
        out.blank_line();
        out.line("Not followed:");
        for place in self.unresolved.iter().take(UNRESOLVED_SHOWN) {
            out.put(PLAIN, "    ")
                .stale_tag(place.mark.stale)
                .place(&place.mark.path, place.line)
                .put(PLAIN, &format!("  {}", place.text))
                .put(DIM, &format!("  ({})", place.reason.in_words()))
                .end();
        }
        if self.unresolved_count > UNRESOLVED_SHOWN {
            out.note("    --json lists more");
        }
    }
}

impl<T: Tag> Tag for FlowAnswer<T> {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.unresolved.tag(repo);
    }
}

impl<T: Tag> Join for FlowAnswer<T> {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.limits.extend(other.limits);
        self.unresolved.extend(other.unresolved);
        self.unresolved_count += other.unresolved_count;
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.matches.cut(pager);
        pager.cut("unresolved", &mut self.unresolved, self.unresolved_count);
    }
}

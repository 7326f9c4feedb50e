//! The result of `drift`, its merge rule and its text.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::page::List;
use crate::report::{MergeRule, Report, entry};
use crate::results::mark::Mark;
use crate::text::{BOLD, DIM, PLAIN, Writer};

/// What has happened to the code that a line names.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DriftKind {
    /// It has been deleted.
    Gone,
    /// It has another name.
    Renamed,
    /// It is in another file, type or folder.
    Moved,
    /// Its parameters or its result have changed.
    Signature,
    /// It has been deleted, and the line is in a ticked item.
    TickedButGone,
    /// An open item asks for it, and it exists by now.
    OpenButBuilt,
}

impl DriftKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Gone,
        Self::Renamed,
        Self::Moved,
        Self::Signature,
        Self::TickedButGone,
        Self::OpenButBuilt,
    ];

    /// The name used in flags and JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gone => "gone",
            Self::Renamed => "renamed",
            Self::Moved => "moved",
            Self::Signature => "signature",
            Self::TickedButGone => "ticked-but-gone",
            Self::OpenButBuilt => "open-but-built",
        }
    }
}

impl FromStr for DriftKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|kind| kind.name() == text);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|kind| kind.name()).collect();
            format!("use one of {}", names.join(", "))
        })
    }
}

/// A line that the code has left behind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Drift {
    /// The page.
    pub referrer: String,
    /// The line there.
    pub line: u32,
    /// The name or path as written. For a link, the path from the root that it leads to.
    pub mention: String,
    /// What has happened.
    pub kind: DriftKind,
    /// The hash of the commit that did it. Null if the change is uncommitted.
    pub commit: Option<String>,
    /// The first line of that commit's message.
    pub subject: Option<String>,
    /// The id of the symbol, file or folder that the line means.
    pub target: String,
    /// Its id today. Null if it is gone.
    pub now: Option<String>,
    /// For `signature`: the head when the line was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_signature: Option<String>,
    /// For `signature`: the head today.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_signature: Option<String>,
    /// The text of the line, cut if it is long.
    pub text: String,
    /// The page, and how fresh it is.
    #[serde(flatten)]
    pub mark: Mark,
}

entry!(Drift, mark.repo);

impl Report for List<Drift> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for drift in &self.results {
            drift.write(out);
        }
        out.list_end_or(self, "No page or open plan has drifted from the code.");
    }
}

impl Drift {
    fn write(&self, out: &mut Writer<'_>) {
        out.stale_tag(self.mark.stale)
            .place(&self.referrer, self.line)
            .put(PLAIN, &format!("  `{}`  ", self.mention))
            .put(BOLD, self.kind.name());
        match &self.now {
            Some(now) => out.line(&format!(", now {now}")),
            None => out.line(&format!(", was {}", self.target)),
        }
        if let Some(old) = &self.old_signature
            && let Some(new) = &self.new_signature
        {
            out.line(&format!("    - {old}"));
            out.line(&format!("    + {new}"));
        }
        match &self.commit {
            Some(commit) => out
                .put(DIM, &format!("    {commit:.8} "))
                .line(self.subject.as_deref().unwrap_or_default()),
            None => out.note("    uncommitted"),
        }
    }
}

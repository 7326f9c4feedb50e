//! Plans, their parts and pages as results.

use graph::{Layout, Stage};
use schemars::JsonSchema;
use serde::Serialize;

use super::mark::Mark;
use crate::report::entry;
use crate::text::{BOLD, DIM, PLAIN, Writer, counted};

/// A plan, in figures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlanSummary {
    /// Its name.
    pub plan: String,
    /// The same, for readers of lists.
    pub name: String,
    /// Its full title.
    pub title: String,
    /// How it is laid out.
    pub layout: Layout,
    /// The tool that wrote it, where `layout` is only the nearest one: `backlog-md`, `taskmaster`,
    /// `beads` or `spec-workflow`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<&'static str>,
    /// Its status as written, else as its sections suggest.
    pub status: String,
    /// What that comes down to.
    pub stage: Stage,
    /// How many sections it has.
    pub section_count: usize,
    /// How many are complete.
    pub completed_sections: usize,
    /// How many are neither complete nor dropped.
    pub open_sections: usize,
    /// How many unfinished sections or plans its open sections directly wait for.
    pub blocker_count: usize,
    /// How many bugs it tracks, fixed or not.
    pub bug_count: usize,
    /// How many of those are open.
    pub open_bugs: usize,
    /// Its main file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// A section, or a whole plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlanPart {
    /// `PLAN#SECTION`, or the plan's name.
    pub id: String,
    /// The plan's name.
    pub plan: String,
    /// The section's id within the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// Its title.
    pub title: String,
    /// Its status as written, else as its work items suggest.
    pub status: String,
    /// What that comes down to.
    pub stage: Stage,
    /// The line that matters in its file.
    pub line: u32,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// A part of a plan that mentions something. Its `line` is that of the first mention.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Mentioner {
    /// The section, or the plan if the mention is in no section.
    #[serde(flatten)]
    pub part: PlanPart,
    /// The first mention, as written.
    pub text: String,
    /// How many mentions it has.
    pub mention_count: usize,
    /// If the mention is ambiguous, the ids of the first few things that it could mean.
    pub candidates: Vec<String>,
}

/// A page's pointer to a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Touch {
    /// The page.
    pub referrer: String,
    /// The line of the pointer.
    pub line: u32,
    /// The file.
    pub target: String,
    /// How it points: a class of edge, or `mention` for a plan's partial path.
    pub class: &'static str,
    /// The id of the plan section that the pointer is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// The page again, and its freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

entry!(PlanSummary, mark.repo);
entry!(Mentioner, part.mark.repo);
entry!(Touch, mark.repo);

impl PlanSummary {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        out.stale_tag(self.mark.stale)
            .place(&self.mark.path, 1)
            .put(BOLD, &format!("  {}", self.name))
            .note(&format!(" [{}]", self.status));
        out.line(&format!(
            "    {} of {} complete, {} open; {}; {} open of {}",
            self.completed_sections,
            counted(self.section_count, "section"),
            self.open_sections,
            counted(self.blocker_count, "blocker"),
            self.open_bugs,
            counted(self.bug_count, "bug"),
        ));
    }
}

impl PlanPart {
    /// Writes `path:line  id title [status]`, without ending the line.
    pub(crate) fn write<'w, 'a>(&self, out: &'w mut Writer<'a>) -> &'w mut Writer<'a> {
        out.stale_tag(self.mark.stale)
            .place(&self.mark.path, self.line)
            .put(BOLD, &format!("  {} ", self.id))
            .put(PLAIN, &self.title)
            .put(DIM, &format!(" [{}]", self.status))
    }
}

impl Mentioner {
    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        self.part.write(out).line(&format!("  `{}`", self.text));
    }
}

impl Touch {
    /// Writes `page:line -> target  (class)`, without ending the line.
    pub(crate) fn write<'w, 'a>(&self, out: &'w mut Writer<'a>) -> &'w mut Writer<'a> {
        let remark = match &self.section {
            Some(section) => format!("  ({}, {section})", self.class),
            None => format!("  ({})", self.class),
        };
        out.stale_tag(self.mark.stale)
            .place(&self.referrer, self.line)
            .put(PLAIN, " -> ")
            .path(&self.target)
            .put(DIM, &remark)
    }
}

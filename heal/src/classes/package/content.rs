//! What a package holds. These types are a stored format: fields may be added with a default, and
//! never removed or renamed.

use std::collections::BTreeMap;

use graph::{EdgeClass, Stage, SymbolKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What someone needs before working on one section of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Package {
    /// The plan's name.
    pub plan: String,
    /// The section.
    pub section: SectionSummary,
    /// What it is for.
    pub goal: String,
    /// How to tell that it is done.
    pub success_criteria: Vec<String>,
    /// Its tasks and bugs that are not done.
    pub open_items: Vec<OpenItem>,
    /// The unfinished sections that it depends on directly.
    pub blockers: Vec<SectionSummary>,
    /// How much of it is done. A package of the first release lacks this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finished: Option<FinishedWork>,
    /// Its plan's spec, design and proposal. A package of the first release lacks this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub related: Option<Vec<PlanDocument>>,
    /// The files and folders that its open work mentions.
    pub files: Vec<String>,
    /// The symbols that its open work names, and then those of the text around that.
    pub symbols: Vec<MentionedSymbol>,
    /// Pages outside plans that point at the same code.
    pub docs: Vec<RelatedDoc>,
    /// Other sections that mention the same code.
    pub related_sections: Vec<RelatedSection>,
    /// The mentions in its open work that are not built yet, or are ambiguous.
    pub unresolved: Vec<UnresolvedMention>,
    /// How many entries were left out of each list, to bound the size.
    pub cut: BTreeMap<String, usize>,
}

/// A section, or a whole plan that blocks one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SectionSummary {
    /// `PLAN#ID`
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its status.
    pub status: String,
    /// The file that holds its text.
    pub path: String,
}

/// A task or bug.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OpenItem {
    /// Such as `PLAN#ID/KEY`, or `PLAN!KEY` for a bug.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// All its text, without the work items inside it.
    pub text: String,
    /// How far it is.
    pub stage: Stage,
    /// Its line in the section's file.
    pub line: u32,
    /// The items that it is part of, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<ParentItem>,
    /// The headings above it within the section, joined by ` > `.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subsection: Option<String>,
}

/// A list item that holds an open item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ParentItem {
    /// Its id, unless it is a plain bullet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Its first line.
    pub text: String,
    /// How far it is, unless it is a plain bullet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    /// Its line in the section's file.
    pub line: u32,
}

/// The work of a section that needs no more doing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FinishedWork {
    /// How many tasks and bugs are done or dropped.
    pub items: usize,
    /// How many there are in all.
    pub total: usize,
}

/// A document that says what a plan is to achieve, or how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PlanDocument {
    /// What it is.
    pub kind: PlanDocumentKind,
    /// Its file.
    pub path: String,
    /// Its title, or nothing.
    pub title: String,
}

/// What a [`PlanDocument`] is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlanDocumentKind {
    /// It says why the change is wanted.
    Proposal,
    /// It says what must hold.
    Spec,
    /// It says how to build it.
    Design,
}

impl PlanDocumentKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proposal => "proposal",
            Self::Spec => "spec",
            Self::Design => "design",
        }
    }
}

/// The source of a symbol, or the start of a long one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SymbolSource {
    /// The number of its first line.
    pub line: u32,
    /// Its lines.
    pub text: String,
    /// How many lines of the symbol follow those.
    pub more_lines: usize,
}

/// A symbol, with its neighbours.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MentionedSymbol {
    /// Its id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Its file.
    pub path: String,
    /// Its line.
    pub line: u32,
    /// Its head.
    pub signature: String,
    /// The ids of what calls it, other than tests.
    pub callers: Vec<String>,
    /// The ids of what it calls.
    pub callees: Vec<String>,
    /// The ids of the tests that use it.
    pub tests: Vec<String>,
    /// Its source, if there was room.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SymbolSource>,
    /// Whether only the text around the open work names it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub background: bool,
    /// If its name could mean several symbols, why this one was chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// A page that points at the section's code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RelatedDoc {
    /// The page.
    pub path: String,
    /// The line of its most precise pointer.
    pub line: u32,
    /// The class of that pointer.
    pub class: EdgeClass,
    /// The first few files that both point at.
    pub shared: Vec<String>,
}

/// Another section that mentions the section's code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RelatedSection {
    /// The section.
    #[serde(flatten)]
    pub section: SectionSummary,
    /// The first few files that both mention.
    pub shared: Vec<String>,
}

/// A mention with no single meaning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct UnresolvedMention {
    /// As written.
    pub text: String,
    /// The line of its first use in the section's file.
    pub line: u32,
    /// What it could mean. Empty if it is not built yet.
    pub candidates: Vec<String>,
}

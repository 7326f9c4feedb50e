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
    /// The files and folders that it mentions.
    pub files: Vec<String>,
    /// The symbols that it mentions.
    pub symbols: Vec<MentionedSymbol>,
    /// Pages outside plans that point at the same code.
    pub docs: Vec<RelatedDoc>,
    /// Other sections that mention the same code.
    pub related_sections: Vec<RelatedSection>,
    /// Its mentions that are not built yet, or are ambiguous.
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
    /// Its first line.
    pub text: String,
    /// How far it is.
    pub stage: Stage,
    /// Its line in the section's file.
    pub line: u32,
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

//! The nodes and edges of the plan graph: plans, documents, and their links to code.

use std::collections::BTreeSet;
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::named_enum;
use crate::{Name, NodeId};

named_enum! {
    /// How a plan is laid out in files.
    Layout {
        /// A folder with a Markdown file for each section.
        SectionFiles = "section-files",
        /// A folder with a `plan.json`.
        Json = "plan-json",
        /// Files wrapped in `{% work %}`, `{% spec %}` or `{% bug %}`.
        Tagged = "tagged",
        /// spec-kit's `tasks.md`.
        SpecKit = "spec-kit",
        /// OpenSpec's `tasks.md`.
        OpenSpec = "openspec",
        /// A superpowers plan.
        Superpowers = "superpowers",
        /// Kiro's `tasks.md`.
        Kiro = "kiro",
        /// Any other Markdown file in a folder of plans.
        OneFile = "one-file",
    }
}

named_enum! {
    /// What a status comes down to, whatever its author called it.
    Stage {
        /// Not begun.
        NotStarted = "not-started",
        /// Begun, or in a status that we don't know.
        InProgress = "in-progress",
        /// Done.
        Complete = "complete",
        /// Superseded or abandoned: neither done nor to be done.
        Dropped = "dropped",
    }
}

impl Stage {
    /// Whether work remains.
    pub fn is_open(self) -> bool {
        matches!(self, Self::NotStarted | Self::InProgress)
    }
}

/// Something in a plan's files that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    /// The file.
    pub path: Name,
    /// The line.
    pub line: u32,
    /// What is wrong.
    pub message: String,
}

/// A plan, with all but its work items, which can be many.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// Its folder's or file's name, or its path if another plan has that name. This is its id.
    pub name: Name,
    /// Other names that it gives itself.
    pub aliases: Vec<String>,
    /// Its full title.
    pub title: String,
    /// How it is laid out.
    pub layout: Layout,
    /// Its status as written, else as its sections suggest.
    pub status: String,
    /// What that comes down to.
    pub stage: Stage,
    /// Its folder, or its file if it has no folder of its own.
    pub location: Name,
    /// Its main file.
    pub path: Name,
    /// All its files, sorted.
    pub documents: Vec<Name>,
    /// Its sections, in order.
    pub sections: Vec<Section>,
    /// Its bugs, in order.
    pub bugs: Vec<Bug>,
    /// The relations that its files state, in order.
    pub dependencies: Vec<Dependency>,
    /// What could not be read.
    pub problems: Vec<Problem>,
}

/// A part of a plan that can be worked on and depended on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// `PLAN#KEY`
    pub id: Name,
    /// Its id within the plan, as written.
    pub key: String,
    /// Its slug, and the ids of its subsections.
    pub aliases: Vec<String>,
    /// Its title.
    pub title: String,
    /// Its status as written, else as its work items suggest.
    pub status: String,
    /// What that comes down to.
    pub stage: Stage,
    /// What it is for.
    pub goal: String,
    /// How to tell that it is done.
    pub success_criteria: Vec<String>,
    /// The file that holds its text.
    pub path: Name,
    /// Its first line there.
    pub line: u32,
    /// Its last line there.
    pub end_line: u32,
    /// How many work items it has.
    pub item_count: u32,
    /// How many of them are open.
    pub open_items: u32,
}

/// A task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkItem {
    /// Its section's id, a slash, and its key.
    pub id: Name,
    /// Its own id as written, else its position in the section.
    pub key: String,
    /// Its section's id, or its plan's name if it is in no section.
    pub section: Name,
    /// Its first line.
    pub text: String,
    /// How far it is.
    pub stage: Stage,
    /// Its file.
    pub path: Name,
    /// Its line.
    pub line: u32,
}

/// A tracked bug.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bug {
    /// Its plan's name, `!`, and its key.
    pub id: Name,
    /// Such as `BUG-04-074`.
    pub key: String,
    /// Its section's id, or its plan's name if it is in no section.
    pub section: Name,
    /// What is wrong.
    pub title: String,
    /// As written; empty if it isn't.
    pub severity: String,
    /// Whether it still needs fixing.
    pub is_open: bool,
    /// Its file.
    pub path: Name,
    /// Its line.
    pub line: u32,
}

named_enum! {
    /// How one part of a plan relates to another.
    DependencyKind {
        /// It can't be finished before the other. Only this kind blocks.
        DependsOn = "depends_on",
        /// It replaces the other.
        Supersedes = "supersedes",
        /// It fixes the other.
        Resolves = "resolves",
        /// It would go better after the other.
        HintNeeds = "hint_needs",
    }
}

/// A relation between two parts of plans.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependency {
    /// The relation.
    pub kind: DependencyKind,
    /// The id of the part that depends.
    pub from: Name,
    /// The id of the part that it depends on.
    pub to: Name,
    /// The file that says so.
    pub path: Name,
    /// The line there.
    pub line: u32,
}

/// A Markdown file or `plan.json`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// Its path from the root.
    pub path: Name,
    /// Its title, or nothing.
    pub title: String,
    /// When it was last parsed.
    pub indexed_at: SystemTime,
}

/// A name or path in a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    /// The document.
    pub path: Name,
    /// The line.
    pub line: u32,
    /// As written.
    pub text: String,
    /// The one symbol, file or folder that it means. A folder's path ends in a slash.
    pub target: Option<NodeId>,
    /// If it could mean several, the ids of the first few.
    pub candidates: Vec<String>,
}

named_enum! {
    /// How a page points at a file, the most precise first.
    EdgeClass {
        /// In the front matter's `documents`.
        Declared = "declared",
        /// By a tag that includes or refers to it.
        Embedded = "embedded",
        /// By a link with a description beside it.
        DescribedLink = "described-link",
        /// By its path in backticks.
        Prose = "prose",
        /// By the name of one of its symbols in backticks.
        Symbol = "symbol",
    }
}

/// All the ways in which one page points at one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DocumentEdge {
    /// The page.
    pub referrer: Name,
    /// The first line of the most precise class.
    pub line: u32,
    /// The file. Only a declared target can be a folder, and then ends in a slash.
    pub target: Name,
    /// The most precise class.
    pub class: EdgeClass,
    /// Whether the target is there. If not, only history can tell whether it ever was.
    pub exists: bool,
    /// The ids in the file of the symbols that are named.
    pub symbols: Vec<Name>,
    /// The ranges of lines that are named. With no symbols either, the whole file is meant.
    pub ranges: Vec<(u32, u32)>,
}

/// What one document points at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DocumentLinks {
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    /// Sorted by target.
    pub edges: Vec<DocumentEdge>,
}

impl DocumentLinks {
    /// The path of every file and folder that is pointed at.
    pub fn targets(&self) -> BTreeSet<&str> {
        let mentioned = self
            .mentions
            .iter()
            .filter_map(|mention| Some(&*mention.target.as_ref()?.path));
        mentioned
            .chain(self.edges.iter().map(|edge| &*edge.target))
            .collect()
    }
}

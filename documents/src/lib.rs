//! Pages and `plan.json` to facts, plans and passages.
//!
//! As with code, [`extract_document`] reads one file alone and resolves nothing. Then
//! [`MentionResolver`] links what it points at, and [`PlanFolders`] assembles plans from the
//! outlines. [`passage_units`], [`searched_units`] and [`symbol_units`] cut text into what search
//! looks at. Nothing here does I/O.

mod code_names;
mod data;
mod format;
mod hint;
mod line_starts;
mod lines;
mod link_index;
mod markdown;
mod markup;
mod mention;
mod passages;
mod plans;
mod remarks;
mod resolver;
mod searched;
mod tags;
mod tracker_data;
mod whole_items;
mod wording;

use graph::{DependencyKind, EdgeClass, Stage, paths};
use serde::{Deserialize, Serialize};

pub use code_names::WrittenName;
pub(crate) use data::Data;
pub use format::Format;
pub(crate) use line_starts::LineStarts;
pub use link_index::{ChangedNames, LinkIndex, Lookups};
pub(crate) use markdown::split_front_matter;
pub use passages::{embedded_text, passage_units, symbol_units};
pub use plans::{Assembly, PlanFolders, PlanTool, is_plan_data};
pub use resolver::MentionResolver;
pub use searched::searched_units;
pub(crate) use tags::Tag;
pub use whole_items::{ItemExtent, ItemSource, SectionItems, Subsection, WholeItem};

/// A digest of the code and libraries that decide what is stored of documents, plans and passages.
pub const FINGERPRINT: &str =
    fingerprint::Fingerprint::of(&[env!("FINGERPRINT"), graph::FINGERPRINT]).as_str();

pub(crate) const PLAN_JSON: &str = "plan.json";

/// Whether the file at `path` is read for the plan class.
pub fn is_document(path: &str) -> bool {
    Format::of(path).is_some() || paths::file_name(path) == PLAN_JSON || is_plan_data(path)
}

/// Whether a file that [`is_document`] admits is plain text after all, now that it is read.
pub fn is_plain_text(path: &str, text: &str) -> bool {
    paths::extension(path).eq_ignore_ascii_case("txt") && !markup::rst::has_markup(text)
}

/// All that one document says.
#[derive(Debug, Default)]
pub struct DocumentFacts {
    /// Its title, or nothing.
    pub title: String,
    /// Its structure.
    pub outline: Outline,
    /// What it points at.
    pub pointers: Pointers,
}

/// A document's structure, from which plans are assembled.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The front matter, or all of a `plan.json`.
    pub(crate) data: Data,
    pub(crate) headings: Vec<Heading>,
    pub(crate) tasks: Vec<Task>,
    /// The `{% work %}` or like tag that wraps it.
    pub(crate) wrapper: Option<Tag>,
    pub(crate) relations: Vec<Relation>,
    /// The lines that may state a dependency in words.
    pub(crate) remarks: Vec<remarks::Remark>,
    /// The lines that begin with `Goal:` or `Purpose:`, without that.
    pub(crate) goals: Vec<(u32, String)>,
    pub(crate) line_count: u32,
    pub(crate) problems: Vec<(u32, String)>,
}

impl Outline {
    /// The text of the first heading at the top level.
    pub(crate) fn first_heading(&self) -> Option<&str> {
        let heading = self.headings.iter().find(|heading| heading.level == 1)?;
        Some(&heading.text)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Heading {
    pub level: u8,
    pub text: String,
    pub line: u32,
}

/// A list item with a checkbox, or with the id of a `plan.json` work item.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Task {
    /// `None` if it has no checkbox.
    pub stage: Option<Stage>,
    pub indent: u32,
    pub text: String,
    pub line: u32,
}

/// A dependency as written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Relation {
    pub kind: DependencyKind,
    /// Whether the other part depends on this one.
    pub is_reversed: bool,
    pub other: String,
    pub line: u32,
}

impl Relation {
    /// A relation from the part that states it to `other`.
    pub fn to(other: &str, kind: DependencyKind, line: u32) -> Self {
        Self {
            kind,
            is_reversed: false,
            other: other.to_owned(),
            line,
        }
    }
}

/// What a document points at, unresolved.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Pointers {
    /// Code spans and other mentions, each with its line.
    pub(crate) mentions: Vec<(u32, String)>,
    /// How to look up those mentions of which the markup says more than their spelling.
    pub(crate) hints: hint::Hints,
    pub(crate) files: Vec<FilePointer>,
    /// A generated page changes with its sources or not at all, so it gets no edges.
    pub(crate) is_generated: bool,
}

/// A path that is written as one, and needs no guessing from its spelling.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FilePointer {
    pub class: EdgeClass,
    /// The paths from the root that it may mean, likeliest first.
    pub choices: Vec<String>,
    pub range: Option<(u32, u32)>,
    pub line: u32,
}

/// Reads the document at `path`.
pub fn extract_document(path: &str, text: &str) -> DocumentFacts {
    let mut facts = DocumentFacts::default();
    facts.outline.line_count = text.lines().count().max(1) as u32;
    if paths::file_name(path) == PLAN_JSON {
        facts.outline.data = Data::from_json(text, &mut facts.outline.problems);
    } else if is_plan_data(path) {
        tracker_data::read(path, text, &mut facts);
    } else {
        match Format::of(path) {
            Some(Format::ReStructuredText) => markup::rst::read(path, text, &mut facts),
            Some(Format::AsciiDoc) => markup::asciidoc::read(path, text, &mut facts),
            Some(Format::Markdown) | None => markdown::read(path, text, &mut facts),
        }
    }
    facts
}

//! What `cycles` gives, and its text.

use graph::ImportKind;
use graph::paths::folders_above;
use schemars::JsonSchema;
use serde::Serialize;

use crate::page::{Matches, Pager};
use crate::report::{Join, MergeRule, Report, Tag, entry};
use crate::results::mark::Mark;
use crate::text::{BOLD, DIM, PLAIN, Writer, counted, first_of};

/// In characters.
const ROOM_FOR_MEMBERS: usize = 160;
const MOST_CUTS_SHOWN: usize = 20;

/// The circles of imports, the largest first.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Cycles {
    /// The circles.
    #[serde(flatten)]
    pub matches: Matches<Cycle>,
    /// The imports that lie on circles, and were not counted.
    pub left_out: LeftOut,
}

/// How many imports of each kind were not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LeftOut {
    /// Those of types alone. `--types` counts them.
    pub types: usize,
    /// Those inside functions, and dynamic ones. `--deferred` counts them.
    pub deferred: usize,
}

/// Files, folders or parts of which each imports all the others, directly or not.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Cycle {
    /// Their paths, sorted. Go's files are always taken by the package.
    pub members: Vec<String>,
    /// The files that hold the imports between them, sorted.
    pub files: Vec<String>,
    /// How many such imports there are.
    pub import_count: usize,
    /// Without these imports, no circle is left.
    pub cut: Vec<CutImport>,
    /// Whether no smaller cut exists. If false, this is the best that a bounded search has found.
    pub is_fewest: bool,
    /// No cut has fewer imports than this.
    pub at_least: usize,
    /// Whether one of the `files` has changed since it was indexed.
    pub stale: bool,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

entry!(Cycle, repo);

/// An import to cut. Where a language needs no import, it is the first use.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CutImport {
    /// Its file, and how fresh that is.
    #[serde(flatten)]
    pub mark: Mark,
    /// Its line.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// The path of the file, or the Go package, that it takes.
    pub to: String,
    /// When it takes effect.
    pub timing: Timing,
    /// The members of a circle that only this cut opens, in order, from the one that holds it.
    pub circle: Vec<String>,
}

/// When an import takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Timing {
    /// When its file is loaded or compiled.
    Eager,
    /// Later, if at all: it is inside a function, or is dynamic.
    Deferred,
    /// Never, because it is of types alone.
    Types,
}

impl Timing {
    pub(super) fn of(kind: ImportKind) -> Self {
        match kind {
            ImportKind::Deferred => Self::Deferred,
            ImportKind::Types => Self::Types,
            _ => Self::Eager,
        }
    }
}

impl Tag for Cycles {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
    }
}

impl Join for Cycles {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.left_out.types += other.left_out.types;
        self.left_out.deferred += other.left_out.deferred;
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.matches.cut(pager);
    }
}

impl Report for Cycles {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        if let Some(similar) = &self.matches.suggestions {
            return out.no_source_at(similar);
        }
        for cycle in &self.matches.list.results {
            cycle.write(out);
            out.end();
        }
        out.list_end_or(&self.matches.list, "No circle of imports.");
        for (count, kind, flag) in [
            (self.left_out.types, "of types alone", "--types"),
            (
                self.left_out.deferred,
                "inside functions or dynamic",
                "--deferred",
            ),
        ] {
            if count > 0 {
                let imports = counted(count, "import");
                out.note(&format!(
                    "Not counted, though on circles: {imports} {kind}; see {flag}"
                ));
            }
        }
    }
}

impl Cycle {
    /// The folder that all members are in, with its slash.
    fn shared_prefix(&self) -> String {
        let first = self.members.first().map_or("", String::as_str);
        let mut prefixes = folders_above(first).map(|folder| format!("{folder}/"));
        let is_shared = |prefix: &String| self.members.iter().all(|path| path.starts_with(prefix));
        prefixes.find(is_shared).unwrap_or_default()
    }

    fn write(&self, out: &mut Writer<'_>) {
        let prefix = self.shared_prefix();
        let short = |path: &String| path.strip_prefix(&prefix).unwrap_or(path).to_owned();
        let noun = if self.members == self.files {
            "file"
        } else {
            "part"
        };
        out.stale_tag(self.stale)
            .put(BOLD, &counted(self.members.len(), noun));
        if !prefix.is_empty() {
            out.put(PLAIN, &format!(" in {prefix}"));
        }
        let names: Vec<_> = self.members.iter().map(short).collect();
        out.line(&format!(": {}", first_of(&names, ROOM_FOR_MEMBERS)));

        let mut claim = "the fewest that will do".to_owned();
        if !self.is_fewest {
            claim = format!("a good cut; the fewest is at least {}", self.at_least);
        }
        out.line(&format!(
            "  Cut {} of {} imports ({claim}):",
            self.cut.len(),
            self.import_count
        ));
        let shown = &self.cut[..self.cut.len().min(MOST_CUTS_SHOWN)];
        for (position, import) in shown.iter().enumerate() {
            out.put(PLAIN, "    ").place(&import.mark.path, import.line);
            out.put(PLAIN, &format!("  {}", import.text));
            out.put(DIM, &format!("  → {}", short(&import.to)));
            match import.timing {
                Timing::Eager => out.end(),
                Timing::Deferred => out.note("  (deferred)"),
                Timing::Types => out.note("  (types)"),
            }
            let is_last_on_circle = shown
                .get(position + 1)
                .is_none_or(|next| next.circle != import.circle);
            if is_last_on_circle && import.circle.len() > 2 {
                let way = import.circle.iter().chain(import.circle.first()).map(short);
                out.put(DIM, "        closes ")
                    .note(&Vec::from_iter(way).join(" → "));
            }
        }
        if self.cut.len() > shown.len() {
            out.note(&format!(
                "    and {} more; --json has all",
                self.cut.len() - shown.len()
            ));
        }
    }
}

//! Calls and other uses as results.

use graph::{Confidence, EdgeKind};
use schemars::JsonSchema;
use serde::Serialize;

use super::mark::Mark;
use super::symbols::{Hit, write_targets};
use crate::page::Matches;
use crate::report::{Extent, Join, MergeRule, Report, Tag, entry};
use crate::text::{DIM, PLAIN, Writer, counted};

const LINES_SHOWN: usize = 5;
const UNRESOLVED_SHOWN: usize = 5;

/// A caller or callee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Call {
    /// The symbol at the other end.
    #[serde(flatten)]
    pub hit: Hit,
    /// The file that the calls are written in.
    pub call_path: String,
    /// The lines of the calls: the first hundred.
    pub call_lines: Vec<u32>,
    /// The text of those lines.
    pub call_text: Vec<String>,
    /// How many lines have such a call.
    pub call_count: usize,
    /// How the surest of the calls was resolved.
    pub confidence: Confidence,
    /// How many calls away from a target it is.
    pub depth: usize,
    /// The ids of the symbols, one step nearer to the target, that it was reached from.
    pub via: Vec<String>,
    /// Whether it only calls a trait's, interface's or base class's method, and so may run another
    /// implementation.
    pub dispatch: bool,
    /// The ids of such methods that it calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub through: Vec<String>,
}

/// A call that could not be tied to a definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct UnresolvedSite {
    /// The name that is called.
    pub name: String,
    /// The id of the symbol or file that calls it.
    pub caller: String,
    /// The line of the call.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// The callers or callees of a symbol.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Calls {
    /// One result for each symbol.
    #[serde(flatten)]
    pub matches: Matches<Call>,
    /// The definitions that the name matched: the first fifty.
    pub targets: Vec<Hit>,
    /// How many it matched.
    pub target_count: usize,
    /// For `callers`, the calls of that name that are tied to nothing; for `callees`, those that
    /// the targets make. Paged like the results.
    pub unresolved: Vec<UnresolvedSite>,
    /// How many of those there are.
    pub unresolved_count: usize,
    /// With `--format`, the results as a diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
}

/// A symbol or file that uses, implements or imports something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Use {
    /// The symbol or file.
    #[serde(flatten)]
    pub hit: Hit,
    /// How it relates to the target.
    pub relations: Vec<EdgeKind>,
    /// The file that the uses are written in.
    pub use_path: String,
    /// The lines of the uses: the first hundred.
    pub use_lines: Vec<u32>,
    /// The text of those lines.
    pub use_text: Vec<String>,
    /// How many lines have such a use.
    pub use_count: usize,
    /// How the surest of the uses was resolved.
    pub confidence: Confidence,
    /// How many steps away from a target it is.
    pub depth: usize,
}

/// The references, implementations or importers of something.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Uses {
    /// One result for each symbol or file.
    #[serde(flatten)]
    pub matches: Matches<Use>,
    /// What the name or path matched: the first fifty.
    pub targets: Vec<Hit>,
    /// How many it matched.
    pub target_count: usize,
}

entry!(Call, hit.mark.repo);
entry!(UnresolvedSite, mark.repo);
entry!(Use, hit.mark.repo);

/// Writes what qualifies a result, in brackets, and ends its line.
fn write_remarks(
    out: &mut Writer<'_>,
    mut remarks: Vec<String>,
    confidence: Confidence,
    depth: usize,
) {
    if confidence == Confidence::Inferred {
        remarks.push("inferred".to_owned());
    }
    if depth > 1 {
        remarks.push(format!("depth {depth}"));
    }
    if !remarks.is_empty() {
        out.put(DIM, &format!("  ({})", remarks.join(", ")));
    }
    out.end();
}

fn write_lines(out: &mut Writer<'_>, path: &str, numbers: &[u32], text: &[String], count: usize) {
    for (number, text) in numbers.iter().zip(text).take(LINES_SHOWN) {
        out.put(PLAIN, "    ")
            .place(path, *number)
            .line(&format!("  {text}"));
    }
    if count > LINES_SHOWN {
        out.note(&format!("    and {} more", count - LINES_SHOWN));
    }
}

impl Call {
    /// Writes the symbol at the other end, on one line. Its distance is only worth giving with the
    /// way there.
    pub(crate) fn write_symbol(&self, out: &mut Writer<'_>, shows_way: bool) {
        let mut remarks = Vec::new();
        if shows_way {
            remarks.push(format!("via {}", self.via.join(" and ")));
        }
        if self.dispatch {
            remarks.push(format!("dispatched through {}", self.through.join(" and ")));
        }
        let depth = if shows_way { self.depth } else { 1 };
        write_remarks(self.hit.write(out), remarks, self.confidence, depth);
    }

    /// Writes the symbol, and the lines of its calls.
    pub(crate) fn write(&self, out: &mut Writer<'_>, shows_way: bool) {
        self.write_symbol(out, shows_way);
        let path = &self.call_path;
        write_lines(
            out,
            path,
            &self.call_lines,
            &self.call_text,
            self.call_count,
        );
    }
}

impl Calls {
    fn write_unresolved(&self, out: &mut Writer<'_>) {
        out.blank_line();
        let count = counted(self.unresolved_count, "call");
        out.line(&format!("{count} could not be tied to a definition:"));
        for site in self.unresolved.iter().take(UNRESOLVED_SHOWN) {
            out.put(PLAIN, "    ")
                .stale_tag(site.mark.stale)
                .place(&site.mark.path, site.line)
                .line(&format!("  {}", site.text));
        }
        if self.unresolved_count > UNRESOLVED_SHOWN {
            out.note("    --json lists more");
        }
    }
}

impl Report for Calls {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        if let Some(diagram) = &self.diagram {
            return out.lines(diagram);
        }
        write_targets(out, &self.targets, self.target_count);
        for call in &self.matches.list.results {
            call.write(out, self.target_count > 1 || call.depth > 1);
        }
        out.matches_end(&self.matches);
        if self.unresolved_count > 0 {
            self.write_unresolved(out);
        }
    }
}

impl Tag for Calls {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.targets.tag(repo);
        self.unresolved.tag(repo);
    }
}

impl Join for Calls {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.targets.extend(other.targets);
        self.target_count += other.target_count;
        self.unresolved.extend(other.unresolved);
        self.unresolved_count += other.unresolved_count;
    }

    fn extent(&self) -> Extent {
        self.matches.extent()
    }
}

impl Report for Uses {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        write_targets(out, &self.targets, self.target_count);
        for found in &self.matches.list.results {
            let relations = found.relations.iter().map(|kind| kind.name().to_owned());
            let out = found.hit.write(out);
            write_remarks(out, relations.collect(), found.confidence, found.depth);
            let path = &found.use_path;
            write_lines(
                out,
                path,
                &found.use_lines,
                &found.use_text,
                found.use_count,
            );
        }
        out.matches_end(&self.matches);
    }
}

impl Tag for Uses {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.targets.tag(repo);
    }
}

impl Join for Uses {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.targets.extend(other.targets);
        self.target_count += other.target_count;
    }

    fn extent(&self) -> Extent {
        self.matches.extent()
    }
}
